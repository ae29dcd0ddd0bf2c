"""From a plant that the cell is wrong about, through a picture, to the report and the cell file."""

import json
import shutil

import numpy as np
import pytest
import typer
from PIL import ExifTags, Image
from scipy.spatial.transform import Rotation

import armdraw
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.settings import Settings
from armdraw_cli.commands import calibrate, export, inspect, resume
from armdraw_common.errors import Refusal
from armdraw_inspection import calibrating
from armdraw_inspection.true_sheet import true_ink
from armdraw_metrics.storage.run import load_run
from armdraw_model import load_cell
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.robot import SimulatedRobot
from sheet_pictures import drawn_sheet, scan

A6 = (0.148, 0.105)
TIP, PAPER, YAW = (0.001, -0.001, 0.1205), (-0.4988, -0.0016, 0), np.radians(-90.5)
CELL = """\
# The bench by the window.
format_version: 1
pen:
  tip_m: [0, 0, 0.12]  # By a ruler.
paper:
  size_m: [0.148, 0.105]
  height_map: {x_m: [-0.07, 0.07], y_m: [-0.05, 0.05], z_m: [[-0.0004, 0], [-0.0002, 0.0002]]}
"""


@pytest.fixture(scope="module")
def pattern(tmp_path_factory):
    """A folder with the pattern's run, its cell and plant, and the scan that it exports."""
    folder = tmp_path_factory.mktemp("pattern")
    (folder / "cell.yaml").write_text(CELL)
    truth = {"pen_tip_m": TIP, "paper_position_m": PAPER, "paper_rpy_rad": (0, 0, YAW)}
    (folder / "plant.yaml").write_text(json.dumps(truth))
    files = {name: str(folder / f"{name}.yaml") for name in ("cell", "plant")}
    armdraw.simulate("calibration", speed=100, accel=2000, **files).save(folder / "run")
    export.command(folder / "run", [folder / "scan.png"])
    return folder


def test_calibrate_finds_the_true_pen_and_paper_and_keeps_the_map_on_the_table(pattern, tmp_path):
    file = shutil.copy(pattern / "cell.yaml", tmp_path)
    old = load_cell(file)
    calibrate.command(pattern / "run", pattern / "scan.png", file)
    new = load_cell(file)
    assert new.pen_in_tool[:3, 3] == pytest.approx(TIP, abs=5e-5)
    assert new.paper_in_base[:2, 3] == pytest.approx(PAPER[:2], abs=5e-5)
    assert Rotation.from_matrix(new.paper_in_base[:3, :3]).as_rotvec() == pytest.approx(
        (0, 0, YAW), abs=5e-4
    )
    assert new.taught_where == "in simulation"
    assert all(comment in (tmp_path / "cell.yaml").read_text() for comment in ("window.", "ruler."))
    # Joints that touched the sheet by the old cell still do by the new one.
    places = np.array([[-0.06, -0.04], [0.05, 0.03], [0.06, -0.04]])
    touches = old.upright_poses(np.column_stack([places, old.height_map.at(places)]))
    tips = new.pen_pose(old.joints_for(touches, old.arm.home))[:, :3, 3]
    assert new.height_of(tips) == pytest.approx(0, abs=2e-6)
    with pytest.raises(Refusal, match="calibrated already"):
        calibrate.command(pattern / "run", pattern / "scan.png", file)


def test_a_refused_calibration_leaves_the_cell_alone(pattern, tmp_path):
    run, file = load_run(pattern / "run"), tmp_path / "cell.yaml"
    far = [line + np.array([0.012, 0]) for line in true_ink(run).split()]
    scan(drawn_sheet(far, A6, 100), 20).save(tmp_path / "far.png")
    real = CELL.replace("pen:", "pen:\n  taught: on a robot").replace(
        "paper:", "paper:\n  taught: on a robot"
    )
    for text, cause in ((CELL, "too large"), (real, "taught on a robot")):
        file.write_text(text)
        with pytest.raises(Refusal, match=cause):
            calibrating.calibrate(run, "far.png", (tmp_path / "far.png").read_bytes(), file)
        assert file.read_text() == text


def test_the_report_shows_a_dry_stroke_that_the_joints_miss_and_resume_draws_it(
    pattern, tmp_path, monkeypatch
):
    folder = shutil.copytree(pattern / "run", tmp_path / "run")
    strokes, picture, exif = load_run(folder).strokes, tmp_path / "<b>.jpg", Image.Exif()
    exif[ExifTags.Base.Orientation] = 5  # The file holds a mirror image.
    page = scan(drawn_sheet(strokes[:3] + strokes[4:], A6, 150), 20)
    page.transpose(Image.Transpose.TRANSPOSE).save(picture, exif=exif)
    inspect.command(folder, picture)
    found = json.loads((folder / "inspection.json").read_text())
    assert found["inked_share"] == pytest.approx(11 / 12, abs=0.005)
    assert (
        found["path_error_mm"]["max"]
        > 10
        > 0.4
        > found["uncertainty_mm"]
        > found["residual_mm"]["rms"]
    )
    report = (folder / "report.html").read_text()
    assert all(part in report for part in ("By the joints", "data:image/jpeg", "&lt;b&gt;.jpg"))

    calls = []
    monkeypatch.setattr(
        resume, "run_drawing", lambda *call: calls.append(call) or RunOutcome("done")
    )
    with pytest.raises(typer.Exit):
        resume.command.__wrapped__(folder, Settings())
    [stroke] = calls[0][1].drawing.strokes
    assert stroke == pytest.approx(strokes[3], abs=1e-6)


@pytest.mark.parametrize("hidden", [True, False])
def test_the_exported_ink_is_the_plants_and_the_run_never_learns_the_truth(tmp_path, hidden):
    plant = tmp_path / "plant.yaml"
    keys = {"pen_tip_m": TIP, "origin_error_m": 3e-4, "origin_errors_hidden": hidden, "seed": 2}
    plant.write_text(json.dumps(keys | {"paper_position_m": (-0.5, 0.002, 0.001)}))
    run = load_run(armdraw.simulate("square", size=5, plant=str(plant)).save(tmp_path / "run"))
    cell = load_cell()
    assert (cell.with_description(run.urdf).nominal) == hidden
    assert run.summary["path_error_mm"]["max"] < 0.3
    physics = SimulatedRobot(cell, load_plant_settings(plant), "servo", cell.arm.home, True).physics
    ink = true_ink(run).points
    for q in run.trace.stack(cell.arm.joint_names, run.flags("pen_down"))[::10]:
        physics.place(q)
        assert (
            np.linalg.norm(ink - physics.link_pose("pen_tip", "paper")[:2, 3], axis=1).min() < 1e-7
        )
