"""``armdraw lab``: the list, each lab's help, and options reaching the lab."""

import json

import pytest
from typer.testing import CliRunner

from armdraw_cli.cli import make_app
from armdraw_labs.catalog import LABS, load_lab


def armdraw(*words):
    result = CliRunner().invoke(make_app("lab"), words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_alone_it_lists_the_labs():
    assert [line.split()[0] for line in armdraw("lab").splitlines()[: len(LABS)]] == list(LABS)


@pytest.mark.parametrize("name", LABS)
def test_each_help_has_an_example_with_valid_options(name):
    assert f"Example: armdraw lab {name}" in armdraw("lab", name, "--help")
    options_type = load_lab(name).Options
    words = options_type.__doc__.split(f"armdraw lab {name}")[1].replace("--no-gravity", "").split()
    fields = [word[2:].replace("-", "_") for word in words[::2]]
    options_type.model_validate(dict(zip(fields, words[1::2], strict=True)))


def test_options_reach_the_lab(tmp_path, monkeypatch, plots):
    monkeypatch.chdir(tmp_path)
    options = ["--kp", "50,40", "--no-gravity", "--start", "-1,0", "--duration", "0.2"]
    output = armdraw("lab", "pd-vs-ct", *options)
    (file,) = tmp_path.glob("runs/*/summary.json")
    summary = json.loads(file.read_text())
    assert summary["settings"]["kp"] == [50, 40]
    assert summary["settings"]["start"] == [-1, 0]
    assert summary["results"]["pd"] == summary["results"]["pd-gravity"]
    assert f"{summary['results']['pd']['J_e']:.4g}" in output
