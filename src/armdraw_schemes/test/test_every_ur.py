"""The plan and its check on every UR, and under a cell's own joint limits."""

import dataclasses

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

from armdraw_common.errors import Refusal
from armdraw_core.spline import Spline
from armdraw_model import load_cell
from armdraw_model.cell import Box, Safety
from armdraw_model.cell_file import update_cell_file
from armdraw_model.clearance import clearances
from armdraw_model.robots import UR_ROBOTS
from armdraw_schemes.planning.check import check_joints
from armdraw_schemes.planning.joint_plan import make_plan


@pytest.fixture(params=UR_ROBOTS)
def ur(request):
    return load_cell(robot=request.param)


def resampled(plan):
    """Return times, angles, speeds and accelerations by SciPy, between the plan's own samples."""
    joints = plan.joints
    times = np.arange(joints.times[0], joints.duration, 0.007)
    spline = CubicHermiteSpline(joints.times, joints.values, joints.rates)
    return times, spline(times), spline(times, 1), spline(times, 2)


def assert_safe(cell, plan):
    arm, (times, q, speeds, accelerations) = cell.arm, resampled(plan)
    assert ((arm.lower < q) & (q < arm.upper)).all()
    assert (np.abs(speeds) < 1.03 * arm.max_velocity).all()
    assert (np.abs(accelerations) < 1.05 * arm.max_acceleration).all()
    assert all(gap.min() > 0 for gap in clearances(cell, q).values())
    miss = cell.pen_pose(q)[:, :3, 3] - plan.path.position.sample(times)[0]
    assert np.abs(miss[times >= 0]).max() < 5e-5


def test_a_fast_random_stroke_from_a_random_start_keeps_every_limit(ur, path_of):
    random = np.random.default_rng(UR_ROBOTS.index(ur.arm.name))
    stroke = random.uniform(-0.49, 0.49, (4, 2)) * ur.paper_size
    start = ur.arm.home + random.uniform(-0.3, 0.3, 6) * [1, 0, 0, 1, 1, 1] - [0, 0.2, 0, 0, 0, 0]
    assert_safe(ur, make_plan(ur, path_of(stroke, ur, speed=1000, accel=5000), start))


def test_the_check_holds_each_joint_to_this_models_limits(ur):
    arm = ur.arm
    for joint, unit in enumerate(np.eye(6)):

        def passing(speed, acceleration, unit=unit):
            times = np.array([[0], [0.002]])
            q = arm.home + (speed * times + acceleration * times**2 / 2) * unit
            return Spline(times[:, 0], q, (speed + acceleration * times) * unit)

        speed, acceleration = arm.max_velocity[joint], arm.max_acceleration[joint]
        check_joints(ur, passing(0.97 * speed, 0.97 * acceleration))
        with pytest.raises(Refusal, match=f"{arm.joint_names[joint]} passes its speed"):
            check_joints(ur, passing(1.05 * speed, 0))
        with pytest.raises(Refusal, match=f"{arm.joint_names[joint]} passes its acceleration"):
            check_joints(ur, passing(0, 1.05 * acceleration))


def test_a_sheet_out_of_reach_and_a_box_over_it_are_refused(ur, path_of):
    path, centre = path_of([(0, 0), (0.01, 0)], ur), ur.paper_in_base[:3, 3]
    far = ur.paper_in_base.copy()
    far[0, 3] = -np.abs(ur.arm.lengths).sum()
    with pytest.raises(Refusal, match="out of the arm's reach"):
        make_plan(dataclasses.replace(ur, paper_in_base=far), path, ur.arm.home)
    box = Box("lamp", centre + np.array([-0.02, -0.02, 0.15]), centre + np.array([0.02, 0.02, 0.2]))
    joints = make_plan(ur, path, ur.arm.home).joints
    with pytest.raises(Refusal, match="the wrist and the keep-out box"):
        check_joints(dataclasses.replace(ur, safety=Safety(keep_out=(box,))), joints)


def limited(folder, **limits):
    update_cell_file(folder / "cell.yaml", safety={"joint_limits": limits})
    return load_cell(folder / "cell.yaml")


def test_a_drawing_slows_to_a_cells_lower_limits(tmp_path, path_of):
    cell = limited(tmp_path, shoulder_pan_joint={"speed_rad_s": 0.05, "accel_rad_s2": 0.3})
    plan = make_plan(cell, path_of([(-0.05, 0), (0.05, 0)], cell), cell.arm.home)
    assert_safe(cell, plan)
    _, _, speeds, accelerations = resampled(plan)
    assert 0.04 < np.abs(speeds[:, 0]).max() < 0.05
    assert 0.24 < np.abs(accelerations[:, 0]).max() < 0.3


def test_a_drawing_beyond_a_cells_range_is_refused(tmp_path, path_of):
    cell = limited(tmp_path, shoulder_pan_joint={"min_rad": -0.4, "max_rad": 0.0})
    assert_safe(cell, make_plan(cell, path_of([(0, 0), (0.02, 0)], cell), cell.arm.home))
    with pytest.raises(Refusal, match="shoulder_pan_joint reaches its limit"):
        make_plan(cell, path_of([(-0.13, 0), (0.13, 0)], cell), cell.arm.home)
