"""The passthrough controller with the robot's queue of points, and a driver that is held up."""

import numpy as np
import pytest
from scipy.interpolate import BPoly

from armdraw_common.errors import Refusal
from armdraw_controllers.following import CANCELLED, Code, Goal, JointTolerance, resolve_tolerances
from armdraw_controllers.joint_trajectory import JointTrajectory, Waypoint
from armdraw_model import load_cell
from armdraw_plant.controller_manager import PASSTHROUGH, SCALED
from armdraw_plant.driver import SimulatedDriver
from armdraw_plant.plant_settings import PlantSettings

BASE = np.eye(6)[0]


def make_driver(robot="ur5", for_playback=True, active=PASSTHROUGH, **plant):
    settings = PlantSettings(**plant)
    return SimulatedDriver(
        load_cell(robot=robot), settings, active=active, for_playback=for_playback
    )


def swing(count=12, spacing=0.08, dwell=0.32, derivatives=1):
    """Times, and the base's angle with its derivatives, from rest to rest."""
    x, rate = np.linspace(0, np.pi, count), np.pi / (spacing * (count - 1))
    knots = 0.05 * np.array([1 - np.cos(x), rate * np.sin(x), rate**2 * np.sin(2 * x)]).T
    return dwell + spacing * np.arange(count), knots[:, : 1 + derivatives]


def send(driver, times, knots, tolerance=(0.002, 0.1)):
    names, outcomes = driver.arm.joint_names, []
    points = [
        Waypoint(time, driver.arm.home + BASE * q, *(BASE * each for each in rest))
        for time, (q, *rest) in zip(times, knots, strict=True)
    ]
    asked = [JointTolerance(name, *tolerance) for name in names] if tolerance else []
    trajectory = JointTrajectory(names, names, points)
    goal = Goal(trajectory, resolve_tolerances(names), 0.0, outcomes.append, asked)
    driver.followers[PASSTHROUGH].check(goal, driver.time)
    driver.followers[PASSTHROUGH].start(goal)
    return outcomes


def run(driver, duration):
    """Return the base's turn from home after each cycle."""
    cycles = range(round(duration / driver.period))
    return np.array([driver.cycle() or driver.robot.q[0] for _ in cycles]) - driver.arm.home[0]


@pytest.mark.parametrize(("derivatives", "slider"), [(0, 1.0), (1, 1.0), (2, 1.0), (1, 0.7)])
def test_the_robot_plays_scipys_spline_with_no_lag_through_a_stall(derivatives, slider):
    driver = make_driver(servo_lag_s=0.03)
    driver.slider = slider
    times, knots = swing(derivatives=derivatives)
    outcomes = send(driver, times, knots)
    turned = run(driver, 0.4)
    driver.freeze(0.15)
    turned = np.append(turned, run(driver, 1.6))
    curve = BPoly.from_derivatives(times, knots if derivatives else np.pad(knots, ((0, 0), (0, 1))))
    played = slider * driver.period * np.arange(1, len(turned) + 1)
    assert turned == pytest.approx(curve(played.clip(times[0], times[-1])), abs=3e-5)
    assert [outcome.code for outcome in outcomes] == [Code.SUCCESSFUL]


@pytest.mark.parametrize(
    ("robot", "for_playback", "active", "survived", "fatal"),
    [
        ("ur5", True, SCALED, 0.024, 0.04),
        ("ur5e", False, PASSTHROUGH, 0.006, 0.01),
        ("ur5e", True, PASSTHROUGH, 0.38, 0.4),
    ],
)
def test_a_late_driver_ends_the_program(robot, for_playback, active, survived, fatal):
    driver = make_driver(robot, for_playback, active)
    for freeze, running in ((survived, True), (fatal, False)):
        driver.freeze(freeze)
        run(driver, freeze + 0.024)
        assert driver.program_running is running


def test_points_that_come_too_slowly_abort_the_goal_with_the_code_of_success():
    driver = make_driver("ur5e")
    outcomes = send(driver, *swing(count=300, spacing=0.004, dwell=0.08))
    turned = run(driver, 0.3)
    assert [(each.code, each.aborted) for each in outcomes] == [(Code.SUCCESSFUL, True)]
    assert 0 < turned[-1] < 0.05
    assert np.ptp(turned[-10:]) < 1e-6


@pytest.mark.parametrize(("tolerance", "code"), [(None, 0), ((0.002, 0.1), -5)])
def test_a_cancel_by_the_robot_succeeds_unless_a_tolerance_catches_it(tolerance, code):
    driver = make_driver()
    outcomes = send(driver, [0.0, 0.5], [[0.02], [0.05]], tolerance)
    assert np.abs(run(driver, 0.4)).max() < 1e-6
    assert [(each.code, each.aborted) for each in outcomes] == [(code, False)]


def test_a_cancel_is_reported_at_once_and_brakes_in_joint_space():
    driver = make_driver()
    outcomes = send(driver, *swing())
    before, speed = run(driver, 0.76)[-1], driver.robot.v[0]
    with pytest.raises(Refusal, match="cannot replace"):
        send(driver, *swing())
    driver.followers[PASSTHROUGH].hold(CANCELLED)
    assert outcomes == [CANCELLED]
    assert run(driver, 0.3)[-1] - before == pytest.approx(speed**2 / (2 * 4.0), rel=0.03)


def test_after_a_cancel_in_mid_transfer_a_goal_of_that_size_starts_only_after_a_switch():
    driver = make_driver()
    send(driver, *swing())
    run(driver, 0.024)
    for switched in (False, True):
        driver.followers[PASSTHROUGH].hold(CANCELLED)
        run(driver, 0.8)
        if switched:
            driver.switch([PASSTHROUGH], [PASSTHROUGH], strict=True)
        send(driver, *swing())
        assert (run(driver, 0.8)[-1] > 0.01) == switched


def test_queued_points_outlive_a_pause_and_pull_a_jogged_arm_back_at_play():
    driver = make_driver()
    send(driver, *swing())
    run(driver, 0.552)
    driver.paused = True
    driver.switch([], [PASSTHROUGH], strict=True)
    driver.freeze(0.11)
    run(driver, 0.016)
    driver.jog(jogged := driver.robot.q + 0.05 * BASE)
    driver.start_program()
    assert run(driver, 0.4).min() + driver.arm.home[0] < jogged[0] - 0.01
