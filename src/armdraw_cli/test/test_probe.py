"""armdraw probe, in this process, and what becomes of its map."""

import json

import numpy as np
import pytest

from armdraw_cli.cli import make_app
from armdraw_cli.diagnosis.cell import check_cell
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.target import Target
from armdraw_metrics.measuring.probing import fit_touch
from armdraw_model import load_cell
from armdraw_model.cell_file import update_cell_file
from armdraw_model.teach import PaperFit

TAUGHT = """\
format_version: 1
pen: {tip_m: [0, 0, 0.12], taught: on a robot}
paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, 0], taught: on a robot}
"""
MAP = {"x_m": [-0.1, 0.1], "y_m": [-0.1, 0.1], "z_m": [[0, 0.001], [0, 0.001]]}


def probe(*words):
    make_app("probe")(["probe", *map(str, words)], standalone_mode=False)


@pytest.mark.parametrize(
    ("sensor", "within"), [(["--wrench", "load_cell"], 5e-5), ([], 7e-5)], ids=["sensor", "key"]
)
def test_probing_finds_the_sheet(tmp_path, monkeypatch, sensor, within):
    monkeypatch.setattr("armdraw_schemes.touch.feeling.STEP_TIME", 0.1)  # A quicker person.
    monkeypatch.setattr("armdraw_cli.commands.probe.REACTION", 0.03)
    monkeypatch.setattr("armdraw_metrics.storage.run_folder.write_report", lambda _: None)
    rows = [f"{x},{y},{3 + 0.02 * x + 0.01 * y}" for x in (-10, 10) for y in (-10, 10)]
    (tmp_path / "sheet.csv").write_text("\n".join(["x_mm,y_mm,z_mm", *rows]))
    # At a UR5's 125 Hz, this noise averages out as an e-Series' does at 500 Hz.
    keys = "surface: sheet.csv\nservo_lag_s: 0.01\nforce_noise_n: 0.1"
    (plant := tmp_path / "plant.yaml").write_text(keys)
    cell, out = tmp_path / "cell.yaml", tmp_path / "out"
    stale = MAP | {"x_m": [0.05, 0.1], "z_m": [[-0.01, -0.01]] * 2}  # It must not guide the pen.
    update_cell_file(cell, paper={"height_map": stale})
    small = ["--paper", "30x30", "--grid", "2x2", "--fast"]
    probe("--cell", cell, "--plant", plant, "--out", out, *small, *sensor)
    probed = load_cell(cell)
    true = 0.003 + np.array([[-0.15, 0.05], [-0.05, 0.15]]) / 1000
    assert probed.height_map.z == pytest.approx(true, abs=within)
    assert probed.taught_where == "in simulation"
    results = json.loads((out / "summary.json").read_text())["results"]
    assert results["residual_mm"] < 2000 * within
    assert results["pen_stiffness_n_m"] == (pytest.approx(1000, rel=0.1) if sensor else None)
    assert (out / "height_map.png").exists()


def test_a_map_that_fails_its_check_is_not_stored(tmp_path, monkeypatch):
    monkeypatch.setattr("armdraw_metrics.reports.report.write_report", lambda _: None)
    monkeypatch.setattr(
        "armdraw_metrics.reports.probing_report.write_probing_report", lambda *_: ""
    )
    rows = [f"{x},{y},{4 if x else 4.5}" for x in (-5, 0, 5) for y in (-10, 10)]
    (tmp_path / "sheet.csv").write_text("\n".join(["x_mm,y_mm,z_mm", *rows]))
    (plant := tmp_path / "plant.yaml").write_text("surface: sheet.csv\nforce_spike_n: 8")
    given = ["--paper", "30x30", "--grid", "2x2", "--fast", "--wrench", "load_cell"]
    with pytest.raises(RunFailure, match=r"checked it by 0\.(4[5-9]|5[0-5]) mm.*unchanged"):
        probe("--cell", tmp_path / "cell.yaml", "--plant", plant, "--out", tmp_path / "out", *given)
    assert not (tmp_path / "cell.yaml").exists()


@pytest.mark.parametrize("stiffness", [300, 1000, 20_000])
def test_a_touch_is_found_through_noise_and_bias(stiffness):
    z = np.linspace(0.003, 0.0004 - 1.5 / stiffness, 1500)
    noise = np.random.default_rng(0).normal(0.3, 0.2, len(z))
    surface, k = fit_touch(z, stiffness * np.maximum(0.0004 - z, 0) + noise)
    assert surface == pytest.approx(0.0004, abs=0.07 / stiffness + 1e-5)
    assert k == pytest.approx(stiffness, rel=0.2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--grid", "1x5"], "from 2 to 40"),
        (["--grid", "many"], "such as 9x7"),
        (["--margin", "40"], "Lower --margin"),
        (["--robot", "planar2"], "cannot move its pen"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, words, cause):
    with pytest.raises(Refusal, match=cause):
        probe("--cell", tmp_path / "cell.yaml", "--out", tmp_path / "out", *words)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["probe", "tune"])
@pytest.mark.parametrize("text", [TAUGHT, TAUGHT.partition("paper")[0]], ids=["whole", "pen"])
def test_a_rehearsal_never_writes_into_a_robots_cell(tmp_path, command, text):
    (file := tmp_path / "cell.yaml").write_text(text)
    words = [command, "--cell", str(file), "--out", str(tmp_path / "out")]
    with pytest.raises(Refusal, match="taught on a robot"):
        make_app(command)(words, standalone_mode=False)
    assert file.read_text() == text and not (tmp_path / "out").exists()


def test_doctor_warns_of_fits_and_press_depth_and_teaching_drops_the_map(tmp_path):
    (file := tmp_path / "cell.yaml").write_text(TAUGHT)

    def warnings():
        findings = check_cell(load_cell(file), str(file), Target.SIM)
        return {finding.subject for finding in findings if finding.level == "warning"}

    assert warnings() == {"press depth"}
    update_cell_file(file, pen={"press_depth_m": 0.001}, paper={"residual_m": 0.0025})
    assert warnings() == {"paper"}
    update_cell_file(file, paper={"height_map": MAP | {"residual_m": 0.0004}})
    assert warnings() == {"map"}
    cell = load_cell(file)
    fit = PaperFit(cell.paper_in_base, cell.paper_size, 0.0, np.zeros(3))
    update_cell_file(file, paper=fit.section())
    assert load_cell(file).height_map is None
    assert not warnings()


def test_a_map_that_is_no_grid_is_refused(tmp_path):
    with pytest.raises(Refusal, match="same number of heights"):
        update_cell_file(tmp_path / "c.yaml", paper={"height_map": MAP | {"z_m": [[0, 0], [0]]}})
