"""What a release offered still works, and what it stored still opens. released/ has both."""

import importlib
import inspect
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer.main
import yaml

from armdraw_cli.cli import make_app
from armdraw_metrics.remainder import missing_strokes
from armdraw_metrics.run_folder import finish_run, load_run
from armdraw_model import load_cell

pytestmark = pytest.mark.parametrize(
    "release", sorted(Path(__file__).with_name("released").iterdir()), ids=lambda path: path.name
)


def fault_of(line):
    """Say what is wrong with a line of api.txt, module:name(parameters), if anything is."""
    module, name, released = re.fullmatch(r"(.+):([\w.]+)(?:\((.*)\))?", line).groups()
    try:
        thing = importlib.import_module(module)
        for part in name.split("."):
            fields = getattr(thing, "__dataclass_fields__", {})
            thing = fields[part] if part in fields else getattr(thing, part)
    except (ImportError, AttributeError) as error:
        return f"{line}: {error}"
    if released is None:
        return None
    wanted = released.split(",") if released else []
    parameters = [
        parameter
        for parameter in inspect.signature(thing).parameters.values()
        if parameter.name != "self"
        and parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    ]
    kept, added = parameters[: len(wanted)], parameters[len(wanted) :]
    if [each.name for each in kept] != wanted or any(each.default is each.empty for each in added):
        return f"{line}: it now takes {inspect.signature(thing)}"
    return None


def test_every_name_is_where_it_was_and_takes_what_it_took(release):
    lines = (release / "api.txt").read_text().split()
    assert len(lines) > 500
    assert [fault for line in lines if (fault := fault_of(line))] == []


def test_every_command_has_the_flags_that_it_had(release):
    commands = typer.main.get_command(make_app()).commands
    for line in (release / "flags.txt").read_text().splitlines():
        name, *flags = line.split()
        offered = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert set(flags) - {"--help"} <= offered, name


def test_a_moved_module_is_the_new_one_and_still_runs_as_a_program(release):
    old, new = map(
        importlib.import_module, ("armdraw_bringup.viewer.robot", "armdraw_viewer.robot")
    )
    assert old is new
    command = [sys.executable, "-m", "armdraw_bringup.cli", "--version"]
    assert subprocess.check_output(command, text=True).startswith("armdraw ")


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
