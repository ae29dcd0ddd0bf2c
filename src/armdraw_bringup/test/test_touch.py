"""Drawing on a sheet that pushes back: skips, height maps and a set force."""

from dataclasses import replace

import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_metrics.reports.contact_report import contact_sections
from armdraw_metrics.storage.run import PEN
from armdraw_model import load_cell, se3
from armdraw_model.cell_file import update_cell_file
from armdraw_model.default_cells import with_clear_start
from armdraw_model.height_map import HeightMap
from armdraw_plant.parameters import PlantParameters
from armdraw_schemes.planning.joint_plan import make_plan
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.press_pattern import press_pattern
from armdraw_trajectories.sources import load_drawing

LINE = Drawing([np.array([[-0.02, 0], [0.02, 0]])], [""])
DASHES = Drawing([np.array([[x, 0], [x + 0.015, 0]]) for x in (-0.02, 0.005)], ["", ""])
CELL = load_cell(robot="ur5")
ABOVE = CELL.joints_for(CELL.upright_poses([[-0.02, 0, 0.03]]), CELL.arm.home)[0]
NEAR = {"start": ",".join(map(str, ABOVE))}
FORCE = {"scheme": "resolved-rate", "force": 1.5, "wrench": "load_cell"}


def test_a_run_tells_where_it_skipped_and_bottomed_out_and_resume_has_the_skip(bench, sheet):
    graph = bench(plant=sheet(0.6, -0.2, "pen_travel_m: 0.0005"), **NEAR).send(LINE)
    assert "bottomed out" in graph.done("flawed")["reason"]
    assert graph.result().summary["inked_share"] == pytest.approx(0.75, abs=0.02)
    [rest], _ = missing_strokes(graph.run())
    assert rest[:, 0] == pytest.approx([0.0095, 0.02], abs=0.001)
    [section] = contact_sections(Measures(graph.run()))
    lengths = [float(section.text.split(did)[1].split()[0]) for did in ("pen skipped", "out over")]
    assert lengths == pytest.approx([10, 5], abs=1)


def test_a_robot_tells_its_ink_by_its_sensor_or_not_at_all(bench, sheet, tmp_path):
    blind = bench(NEAR, target="robot").send(LINE)
    assert blind.done()["inked_share"] is None
    assert "pen_force_n" not in blind.run().trace

    cell = tmp_path / "pressing.yaml"
    taught = (tmp_path / "taught.yaml").read_text()
    cell.write_text(taught.replace("0.12]", "0.12], press_depth_m: 0.001"))
    driver = PlantParameters(plant=sheet(2, -4), activate_joint_controller=False, **NEAR)
    graph = bench(driver.make_driver(), target="robot", cell=str(cell), wrench="load_cell")
    graph.recorder.hear_pen = lambda *_: None  # A real sheet says nothing.
    summary = graph.send(LINE).done("flawed")
    assert summary["inked_share"] == pytest.approx(0.5, abs=0.1)


def test_a_set_force_follows_a_slope_and_lifts_clear_of_it(bench, sheet):
    graph = bench(plant=sheet(0.5, 3), lift=1, **FORCE, **NEAR).send(DASHES)
    assert graph.done()["inked_share"] == 1
    trace = graph.run().trace
    x, z, drawing = trace["pen_x_m"], trace["pen_z_m"], trace["plan_pen_down"] > 0
    force = 1000 * (np.interp(x, [-0.02, 0.02], [0.0005, 0.003]) - z)
    assert np.abs(force[drawing] - 1.5).max() < 0.4
    assert force.max() < 1.9
    assert force[np.abs(x) < 0.004].max() < -1  # That is 1 mm clear.


@pytest.mark.parametrize(
    ("heights", "more", "fault", "cause"),
    [
        ((-9, -9), "", "", "found no paper down to 5 mm"),
        ((8, 8), "pen_travel_m: 0.0005", "", "the limit is 10 N"),
        ((3, 3), "", "lost-force@0.1", "force sensor is silent"),
    ],
)
def test_a_set_force_stops_for_a_cause(bench, sheet, heights, more, fault, cause):
    graph = bench(plant=sheet(*heights, more), fault=fault, **FORCE, **NEAR).send(LINE)
    result = graph.result()
    assert result.status == "aborted"
    assert cause in result.message
    assert graph.height > -0.0053
    assert graph.driver.active is None


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"robot": "ur5"}, "no force sensor.*--wrench"),
        ({"scheme": "ik"}, "--scheme resolved-rate"),
        ({"air": True}, "--air"),
        ({"force": 6}, "max_force_n"),
        ({"robot": "planar2"}, "cannot move its pen"),
    ],
)
def test_a_force_that_cannot_be_held_is_refused(given, cause):
    with pytest.raises(Refusal, match=cause):
        resolve(Settings(**{"robot": "ur5e", "scheme": "resolved-rate", "force": 1.5} | given))


def wavy(x, y):
    return 0.003 * np.sin(x / 0.04) * np.cos(y / 0.05)


EASEL = se3.make_pose((-0.6, 0, 0.3), se3.from_rpy((-1.1, 0, -np.pi / 2)))


@pytest.mark.parametrize("feels", [False, True], ids=["map", "force"])
def test_on_an_easel_the_pen_keeps_its_depth_from_the_start_of_each_stroke(
    bench, sheet, tmp_path, feels
):
    paper = {"frame": "base", "position_m": EASEL[:3, 3], "rpy_rad": se3.to_rpy(EASEL[:3, :3])}
    heights = {"x_m": [-0.02, 0.02], "y_m": [-0.02, 0.02], "z_m": [[0.001, 0.002]] * 2}
    paper["height_map"] = None if feels else heights
    update_cell_file(file := tmp_path / "easel.yaml", paper=paper, pen={"press_depth_m": 0.0015})
    cell = load_cell(file)
    start = cell.joints_for(cell.upright_poses([[-0.02, 0, 0.03]]), cell.arm.home)[0]
    given = {"cell": str(file), "plant": sheet(1, 2), "start": ",".join(map(str, start))}
    graph = bench(**given, **FORCE if feels else {}).send(DASHES)
    assert graph.done()["inked_share"] == 1
    x, _, z = graph.run().trace.stack(PEN, graph.run().flags("plan_pen_down")).T
    depth = np.interp(x, [-0.02, 0.02], [0.001, 0.002]) - z
    assert depth == pytest.approx(0.0015, abs=0.0004 if feels else 0.0001)


@pytest.mark.parametrize("paper", [CELL.paper_in_base, EASEL], ids=["table", "easel"])
def test_a_plan_follows_the_map_within_the_limits_and_the_check_knows_it(paper):
    x, y = np.linspace(-0.14, 0.14, 29), np.linspace(-0.1, 0.1, 21)
    flat = replace(CELL, press_depth=0.001, paper_in_base=paper)
    cell = replace(flat, height_map=HeightMap(x, y, wavy(*np.meshgrid(x, y))))
    options = DrawingOptions(size=150, speed=100)
    drawing = load_drawing("text:AO", options, cell.paper_size)
    path = plan_path(drawing, options, cell)
    times = np.arange(0, path.duration, 0.001)
    tip, velocity, acceleration = path.position.sample(times)
    height, down = tip[:, 2] - wavy(*tip.T[:2]), path.pen_down(times)
    assert height[down] == pytest.approx(-0.001, abs=2e-5)
    travelling = ~down & (np.hypot(*velocity.T[:2]) > 0.02)
    assert height[travelling].min() > 0.003 - 2e-5
    assert 0.094 < np.linalg.norm(velocity[down], axis=1).max() <= 0.1
    assert np.linalg.norm(acceleration[down], axis=1).max() <= 0.5
    make_plan(cell, path, with_clear_start(cell).arm.home)
    with pytest.raises(Refusal, match="into the paper"):
        make_plan(cell, plan_path(drawing, options, flat), cell.arm.home)


def test_the_press_pattern_presses_as_deep_as_its_marks_say():
    cell = replace(CELL, press_depth=0.002)
    path = plan_path(press_pattern(cell), DrawingOptions(ramp=True), cell)
    first_mark = path.position.sample(path.stroke_times[3].mean())[0]
    assert first_mark[[0, 2]] == pytest.approx([0.4 * 0.297, -0.0018], abs=1e-6)
    line = path.position.sample(np.linspace(*path.stroke_times[0], 50))[0]
    assert line[:, 2] == pytest.approx(-0.002 * (line[:, 0] / 0.297 + 0.5), abs=2e-5)
    with pytest.raises(Refusal, match="press_depth_m"):
        press_pattern(CELL)
