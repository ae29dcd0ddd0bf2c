"""Goals for a robot that plays the plan itself, and finding that robot on the plan."""

import itertools

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial import KDTree

from armdraw_schemes.commanding import playlist
from armdraw_schemes.planning.joint_plan import make_plan


def plan_for(cell, path):
    return make_plan(cell, path, np.array(cell.arm.home))


def goals_of(cell, plan):
    since, goals = plan.joints.times[0], []
    while since < plan.joints.duration:
        goal, since = playlist.next_goal(cell, plan, since)
        goals.append(goal)
    return goals


def tips(cell, spline, step):
    curve = CubicHermiteSpline(spline.times, spline.values, spline.rates)
    times = np.arange(spline.times[0], spline.duration, step)
    return cell.pen_pose(curve(times))[:, :3, 3], np.abs(curve(times, 2))


@pytest.mark.parametrize(("speed", "accel", "slowed"), [(50, 500, False), (250, 5000, True)])
def test_sparse_points_keep_the_line_and_the_limits(cell, path_of, speed, accel, slowed):
    plan = plan_for(cell, path_of("batman", speed=speed, accel=accel))
    (goal,) = goals_of(cell, plan)
    assert np.diff(goal.times).min() == pytest.approx(0.04)
    played, accelerations = tips(cell, goal, 0.004)
    line = KDTree(tips(cell, plan.joints, 0.0002)[0])
    assert line.query(played[played[:, 2] < 1e-4])[0].max() < 7e-5
    assert (accelerations < 1.05 * cell.arm.max_acceleration).all()
    assert (goal.duration > np.ptp(plan.joints.times) + 0.3) == slowed


@pytest.mark.parametrize(
    ("what", "speed", "lifts"), [("text:IIIIIIII", 3, True), ("circle", 5, False)]
)
def test_a_long_plan_is_cut_into_goals_from_rest_to_rest(cell, path_of, what, speed, lifts):
    plan = plan_for(cell, path_of(what, size=80, speed=speed))
    goals = goals_of(cell, plan)
    assert len(goals) > 1
    assert goals[-1].values[-1] == pytest.approx(plan.joints.values[-1])
    for goal, following in itertools.pairwise(goals):
        assert goal.duration < 33
        assert not goal.rates[[0, -1]].any()
        assert following.values[0] == pytest.approx(goal.values[-1], abs=1e-9)
        assert (cell.pen_pose(goal.values[-1])[2, 3] > 0.002) == lifts


def test_the_arm_is_found_on_a_line_that_it_retraces_through_noise_and_gaps(cell, path_of):
    joints = plan_for(cell, path_of([[0, 0], [0.004, 0]] * 4)).joints
    random = np.random.default_rng(0)
    time = clock = joints.times[0]
    errors = []
    while time < joints.duration:
        q = joints.value_at(time) + random.normal(0, 5e-6, 6)
        clock, misses = playlist.locate(joints, clock, q)
        assert np.abs(misses).max() < 1e-3
        errors.append(clock - time)
        time += random.choice([0.04, 0.04, 0.04, 0.15])
    assert max(errors) < 0.05
    assert np.median(np.abs(errors)) < 0.002
    assert errors[-1] > -0.1
