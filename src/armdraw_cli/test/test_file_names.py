"""A user's file names reach the terminal as text, and a file to save is checked first."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from armdraw_cli.cli import make_app
from armdraw_common.errors import Refusal

RELEASED = Path(__file__).resolve().parents[3] / "testing/released/88c885d"
RED = "\x1b[31m"


def output_of(*words):
    # With color, the runner keeps the escape sequences that it would otherwise strip.
    return CliRunner().invoke(make_app(words[0]), words, catch_exceptions=False, color=True).output


@pytest.mark.parametrize(
    "line", ["report run{}", "gait --example --out {}", "lab pd-vs-ct --duration 0.1 --out {}"]
)
def test_no_control_character_is_printed(line, tmp_path, monkeypatch, plots):
    monkeypatch.chdir(tmp_path)
    summary = shutil.copytree(RELEASED / "run-aborted", tmp_path / f"run{RED}") / "summary.json"
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"reason": RED}))
    output = output_of(*line.format(RED).split())
    assert "\x1b" not in output
    assert r"\x1b[31m/report.html" in output


def test_tune_refuses_a_cell_file_that_it_could_not_save_before_it_moves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.access", lambda *_: False)  # Permissions do not bind root.
    with pytest.raises(Refusal, match="cannot be written"):
        output_of("tune", "--cell", "cell.yaml", "--fast")
    assert not list(tmp_path.iterdir())
