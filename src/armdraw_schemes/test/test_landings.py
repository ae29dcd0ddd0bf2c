"""Slow landings keep the path's line and limits, and slow only what they must."""

import numpy as np
import pytest

from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_model import load_cell
from armdraw_schemes.planning.joint_plan import make_plan
from armdraw_schemes.planning.landings import with_slow_landings
from armdraw_schemes.touch.force_guard import ForceGuard
from armdraw_schemes.touch.force_sensor import DRIFT, ForceSensor, PenFailure
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import load_drawing

CELL = load_cell(robot="ur5e")


@pytest.mark.parametrize("speed", [0.0015, 0.007])
def test_only_landings_away_from_the_ink_are_slow(speed):
    options = DrawingOptions(size=80)
    path = plan_path(load_drawing("text:it   H", options, CELL.paper_size), options, CELL)
    slowed = with_slow_landings(CELL, path, speed, first_only=False)
    make_plan(CELL, slowed.path, CELL.arm.home)
    times = np.arange(0, slowed.path.duration, 0.002)
    tips, velocities, _ = slowed.path.position.sample(times)
    assert tips == pytest.approx(path.position.sample(slowed.asked_time(times))[0], abs=2e-4)
    falling = (velocities[:, 2] < 0) & (tips[:, 2] < 0.004) & (tips[:, 2] > 0.001)
    landing = slowed.path.strokes_begun(times)
    fastest = [
        -velocities[falling & (landing == n), 2].min() for n in range(len(path.stroke_times))
    ]
    starts = path.position.sample(path.stroke_times[:, 0])[0]
    for number, start in enumerate(starts):
        ink = tips[slowed.path.pen_down(times) & (landing <= number)]
        gap = np.linalg.norm(ink - start, axis=1).min(initial=1)
        assert fastest[number] < 1.05 * speed or gap < 0.03
        assert fastest[number] > 0.02 or gap > 0.01
    assert min(fastest) < 0.01 < max(fastest)
    assert np.diff(slowed.path.stroke_times) == pytest.approx(np.diff(path.stroke_times), abs=0.06)


@pytest.mark.parametrize("speed", [0.0012, 0.008])
def test_a_pen_that_turns_between_strokes_lands_within_the_wrists_limits(speed):
    options = DrawingOptions()
    path = plan_path(load_drawing("calibration", options, CELL.paper_size), options, CELL)
    slowed = with_slow_landings(CELL, path, speed, first_only=False).path
    make_plan(CELL, slowed, CELL.arm.home)
    assert path.duration < np.ptp(slowed.stroke_times) < 120


def test_the_drift_of_a_long_stroke_is_no_force_but_a_push_after_it_is():
    q = CELL.joints_for(CELL.upright_poses([[0, 0, 0]]), CELL.arm.home)[0]
    sensor, noise = ForceSensor(float), np.random.default_rng(0)
    guard = ForceGuard(CELL, sensor, CELL.arm.home, feeling=False)

    def feel(time, push=0.0):
        sensor.hear(noise.normal(DRIFT * time, 0.2, 3) + np.array([push, 0, 0]), time)
        guard.check(time, time, q)

    for time in np.arange(0, 3600, 0.5):
        feel(time)
    feel(3600, 12), feel(3600.1, 12)
    with pytest.raises(PenFailure, match="limit is 10 N"):
        feel(3600.2, 12)


@pytest.mark.parametrize("strokes", [np.empty((0, 2)), np.array([[1.0, 2.0]])])
def test_a_path_with_no_stroke_or_far_too_long_is_left_to_the_plans_check(strokes):
    hover = Spline(np.array([0, 1e12 if len(strokes) else 1]), np.ones((2, 3)), np.zeros((2, 3)))
    path = PenPath(hover, strokes)
    assert with_slow_landings(CELL, path, 0.007, first_only=False).path is path
