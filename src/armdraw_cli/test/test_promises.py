"""A release's flags are still taken, and what it stored opens. testing/released has both."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer.main
import yaml

from armdraw_cli.cli import make_app
from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_metrics.storage.run import load_run
from armdraw_metrics.storage.run_folder import finish_run
from armdraw_model import load_cell

pytestmark = pytest.mark.parametrize(
    "release",
    sorted(Path(__file__).resolve().parents[3].glob("testing/released/*")),
    ids=lambda path: path.name,
)


def test_every_command_has_the_flags_that_it_had(release):
    commands = typer.main.get_command(make_app()).commands
    for line in (release / "flags.txt").read_text().splitlines():
        name, *flags = line.split()
        offered = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert set(flags) - {"--help"} <= offered, name


@pytest.mark.parametrize("name", ["run-done", "run-aborted"])
def test_a_stored_run_opens_whole_and_measures_as_it_did(release, name, tmp_path, plots):
    folder = shutil.copytree(release / name, tmp_path / name)
    stored = json.loads((folder / "summary.json").read_text())
    run = load_run(folder)
    assert len(run.trace["time_s"]) == stored["samples"]
    left = sum(np.linalg.norm(np.diff(s, axis=0), axis=1).sum() for s in missing_strokes(run)[0])
    assert (left > 0.002) == (stored["status"] != "done")
    again = finish_run(folder)
    assert (folder / "report.html").exists()
    for key, value in stored.items():
        assert again[key] == (pytest.approx(value) if isinstance(value, float | dict) else value), (
            key
        )


def test_a_stored_cell_file_opens_whole(release):
    stored, cell = (
        yaml.safe_load((release / "cell.yaml").read_text()),
        load_cell(release / "cell.yaml"),
    )
    assert cell.taught
    assert cell.arm.name == stored["robot"]
    assert np.allclose(cell.pen_in_tool[:3, 3], stored["pen"]["tip_m"])
    assert np.allclose(cell.paper_in_base[:3, 3], stored["paper"]["position_m"])
    assert np.allclose(cell.paper_size, stored["paper"]["size_m"])
    assert np.allclose(cell.tuning.lag, stored["tuning"]["lag_s"])
    assert cell.safety.speed_cap == stored["safety"]["speed_cap_m_s"]
