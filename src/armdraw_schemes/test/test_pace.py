"""Stops and restarts, by finite differences of the joints that a controller would interpolate."""

import dataclasses

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

from armdraw_common.errors import Refusal
from armdraw_core.spline import Spline
from armdraw_schemes.commanding import parts
from armdraw_schemes.planning.joint_plan import make_plan

STEP = 0.004
LIMITS = [(100, 100), (50, 500), (1000, 5000)]


@pytest.fixture(scope="module", params=LIMITS, ids=str)
def square(request, cell, path_of):
    speed, accel = request.param
    plan = make_plan(cell, path_of("square", size=180, speed=speed, accel=accel), cell.arm.home)
    return plan, accel / 1000


def assert_gentle(cell, joints, accel, start, end):
    times = np.arange(start, end, STEP)
    q = CubicHermiteSpline(joints.times, joints.values, joints.rates)(times)
    assert (np.abs(np.diff(q, 2, axis=0)) / STEP**2 < 1.03 * cell.arm.max_acceleration).all()
    tips = cell.pen_pose(q)[:, :3, 3]
    inking = tips[1:-1, 2] < 1e-6
    in_plane = np.linalg.norm(np.diff(tips[:, :2], 2, axis=0), axis=1) / STEP**2
    assert (in_plane[inking] < 1.05 * accel).all()
    assert (np.abs(np.abs(tips[1:-1][inking, :2]).max(axis=1) - 0.09) < 1e-4).all()


def test_a_stop_anywhere_keeps_to_the_limits_and_the_line_and_lifts(cell, square):
    plan, accel = square
    for at in np.random.default_rng(0).uniform(-1, plan.path.duration, 25):
        stopped = plan.stopped(cell, at)
        rest = stopped.braking_from + stopped.braking_time
        assert at <= stopped.braking_from
        assert_gentle(cell, stopped.joints, accel, at - 0.1, rest)
        assert cell.pen_pose(stopped.joints.values[-1])[2, 3] > 0.017
        assert np.abs(stopped.joints.rates[-1]).max() < 1e-12


def test_a_restart_anywhere_keeps_to_the_limits_and_joins_the_plan(cell, square):
    plan, accel = square
    for at in np.random.default_rng(1).uniform(-1, plan.path.duration, 25):
        q = plan.joints.sample(at)[0]
        restarted = plan.restarted(cell, q, at + 0.05, off_plan=0.001)
        joints, joined = restarted.joints, restarted.on_pace_from
        assert (joints.values[0], joints.rates[0]) == (pytest.approx(q), pytest.approx(0))
        assert_gentle(cell, joints, accel, joints.times[0], min(joined + 0.1, joints.duration))
        later = np.linspace(joined, joints.duration, 20)
        assert joints.sample(later)[0] == pytest.approx(plan.joints.sample(later)[0], abs=1e-9)


def test_the_stop_at_the_end_of_a_part_is_gentle_too(cell, square):
    plan, accel = square
    for length in np.linspace(0.3, 0.7 * plan.path.duration, 10):
        part, last = parts.part_from(plan.commands, 0.6, length, 0.1, plan.stop_for(cell))
        assert not last
        assert_gentle(cell, part, accel, 0.0, part.duration)


@pytest.mark.parametrize("faster", [8, 50, 1e6])
def test_a_path_that_is_too_fast_is_called_so(cell, path_of, faster):
    path = path_of("square", speed=200, accel=2000)
    times, values, rates = dataclasses.astuple(path.position)
    hurried = dataclasses.replace(path, position=Spline(times / faster, values, rates * faster))
    with pytest.raises(Refusal, match="Lower --speed"):
        make_plan(cell, hurried, cell.arm.home)
