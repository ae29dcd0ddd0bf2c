"""The shipped gains draw well enough: the real plan, plugins and plant, in one process."""

from functools import cache

import numpy as np
import pytest

from armdraw_core.pen_path import INK_HEIGHT
from armdraw_labs.simulation import Reference, Rig, clock
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.path_error import path_error
from armdraw_model import load_cell
from armdraw_model.robots import UR_ROBOTS
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_schemes.planning.joint_plan import make_plan
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import load_drawing


@cache
def planned(robot):
    """The UR5 draws the whole of Batman, and the others a small square, after the same approach."""
    cell = load_cell(robot=robot)
    what, size = ("batman", None) if robot == "ur5" else ("square", 30)
    options = DrawingOptions(timing="quintic" if robot == "planar2" else "optimal", size=size)
    drawing = load_drawing(what, options, cell.paper_size)
    path = plan_path(drawing, options, cell)
    joints = make_plan(cell, path, cell.arm.home).joints
    times = clock(joints.times[-1] - joints.times[0])
    reference = Reference(times, *joints.sample(times + joints.times[0]))
    return cell, drawing, reference, path.pen_down(times + joints.times[0])


@cache
def draw(robot, law, plant, payload=0.0):
    """Return the path error, the tip's error, and its height while it should draw, in mm."""
    cell, drawing, reference, drawing_now = planned(robot)
    settings = load_plant_settings(plant).model_copy(update={"payload_kg": payload})
    trace = Rig(cell, settings).run(law, None, reference)
    tip, wanted = (cell.pen_pose(q)[:, :3, 3] for q in (trace.q, reference.q))
    inking = tip[:, 2] < INK_HEIGHT if cell.can_lift else drawing_now
    error = path_error(Lines.from_samples(tip[:, :2], inking), Lines.from_strokes(drawing.strokes))
    return {
        "path": error.millimetres()["max"],
        "tip": 1000 * np.linalg.norm(tip - wanted, axis=1)[drawing_now].max(),
        "height": 1000 * np.abs(tip[drawing_now, 2]).max(),
        "joints": np.abs(trace.error).max(),
    }


@pytest.mark.parametrize("robot", ["ur5", "ur3e", "planar2"])
def test_computed_torque_draws_within_a_tenth_of_a_millimetre(robot):
    assert draw(robot, "computed-torque", "ideal")["path"] < 0.1


@pytest.mark.parametrize(
    ("robot", "payload"), [("ur5", 2.0), ("ur5e", 0.0), ("ur3e", 2.0), ("planar2", 2.0)]
)
def test_adaptive_learns_enough_on_its_way_to_the_paper(robot, payload):
    drawn = draw(robot, "adaptive", "realistic", payload)
    assert drawn["path"] < 0.5
    assert drawn["height"] < 0.25


@pytest.mark.parametrize("robot", ["ur5", "planar2"])
def test_each_law_has_a_reason_to_exist(robot):
    sag, lag, exact = (
        draw(robot, law, "ideal")["tip"] for law in ("pd", "pd-gravity", "computed-torque")
    )
    assert sag > 3 * lag
    assert lag > 3 * exact
    loaded, learnt = (
        draw(robot, law, "realistic", 2.0)["tip"] for law in ("computed-torque", "adaptive")
    )
    assert loaded > 1 > 3 * learnt


@pytest.mark.parametrize("robot", ["ur5", "ur5e", "planar2"])
def test_pd_stays_near_its_reference_under_the_worst_load(robot):
    drawn = draw(robot, "pd", "realistic", 2.0)
    assert drawn["joints"] < 0.1
    assert drawn["tip"] < 20


@pytest.mark.parametrize("robot", sorted({*UR_ROBOTS} - {"ur7e", "ur12e"}))
def test_every_urs_own_gains_settle_a_small_step(robot):
    """The UR7e and UR12e share the row of the UR5e and the UR10e."""
    cell = load_cell(robot=robot)
    reference = Reference.fixed(clock(0.2), cell.arm.home)
    for law in ("pd-gravity", "adaptive"):
        trace = Rig(cell).run(law, None, reference, start=cell.arm.home + 0.001)
        assert np.abs(trace.error[-30:]).max() < 1e-4, law
