"""What the plant and ur_robot_driver on mock hardware must both do."""

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from std_msgs.msg import Float64, String

from armdraw_ros import qos
from armdraw_ros.conversions import seconds

SCALED, PLAIN = "scaled_joint_trajectory_controller", "joint_trajectory_controller"
FORWARD = "forward_position_controller"
SUCCEEDED, CANCELED = (GoalStatus.STATUS_SUCCEEDED, 0), (GoalStatus.STATUS_CANCELED, 0)
ABORTED = GoalStatus.STATUS_ABORTED
MOVE = np.array([0.05, -0.04, 0.03, 0.02, -0.06, 0.01])
REST = np.zeros(6)


@pytest.fixture(scope="module", params=["plant", "mock"])
def started(request, run_plant, run_mock):
    with {"plant": run_plant, "mock": run_mock}[request.param]() as client:
        client.until(lambda: {SCALED, PLAIN, FORWARD} <= client.controllers().keys())
        client.until(lambda: SCALED in client.active() and client.states)
        client.until(lambda: client.controllers()[FORWARD].state == "inactive")
        client.home = client.q
        yield client


@pytest.fixture
def driver(started):
    """The client, with the arm at rest where it began, under the scaled controller."""
    assert started.switch([SCALED], [PLAIN, FORWARD], strict=False)
    started.catch_up()
    if not np.allclose(started.q, started.home, rtol=0, atol=1e-6):
        assert started.send(started.goal((0.2, started.home, REST))).end() == SUCCEEDED
        started.reach(started.home)
    return started


def test_joint_states_come_at_125_hz_sorted_by_name(driver):
    start = driver.now
    driver.let_pass(0.4)
    assert np.median(np.diff(driver.trace(start)[0])) == pytest.approx(0.008, rel=0.1)
    assert driver.states[-1].name == sorted(driver.joints)
    assert driver.states[-1].header.frame_id == "base_link"


def test_speed_scaling_is_in_percent(driver):
    scalings = driver.listen(Float64, "/speed_scaling_state_broadcaster/speed_scaling")
    assert driver.until(lambda: scalings)[-1].data == 100


def test_the_description_is_latched(driver):
    descriptions = driver.listen(String, "/robot_description", qos.LATCHED)
    assert 'name="tool0"' in driver.until(lambda: descriptions)[0].data


FLAWS = {
    "a joint missing": lambda t: t.joint_names.pop(),
    "an unknown joint": lambda t: t.joint_names.__setitem__(0, "knee_joint"),
    "no points": lambda t: t.points.clear(),
    "too few positions": lambda t: t.points[0].positions.pop(),
    "too few velocities": lambda t: t.points[0].velocities.pop(),
    "efforts": lambda t: t.points[0].effort.extend(REST),
    "times out of order": lambda t: t.points.reverse(),
    "a time twice": lambda t: t.points.append(t.points[-1]),
    "a moving last point": lambda t: t.points[-1].velocities.__setitem__(2, 2e-7),
    "an end in the past": lambda t: setattr(t.header.stamp, "nanosec", 1),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flawed_goal_is_rejected(driver, flaw):
    goal = driver.goal((0.05, driver.home, REST), (0.1, driver.home, REST))
    FLAWS[flaw](goal.trajectory)
    assert not driver.send(goal).accepted


def test_a_last_velocity_below_float_epsilon_is_accepted(driver):
    goal = driver.goal((0.05, driver.home, REST), (0.1, driver.home, REST + 1e-7))
    assert driver.send(goal).end() == SUCCEEDED


def test_an_inactive_controller_has_a_server_that_rejects(driver):
    assert not driver.send(driver.goal((0.1, driver.home)), PLAIN).accepted


def test_joints_are_taken_by_name_and_the_last_point_is_held(driver):
    goal = driver.goal((0.3, (driver.home + MOVE)[::-1]))
    goal.trajectory.joint_names.reverse()
    assert driver.send(goal).end() == SUCCEEDED
    driver.reach(driver.home + MOVE)


@pytest.mark.parametrize(
    ("derivatives", "shape"),
    [(0, [1, 0]), (1, [-2, 3, 0, 0]), (2, [6, -15, 10, 0, 0, 0])],
    ids=["linear", "cubic", "quintic"],
)
def test_interpolation_depends_on_the_derivatives_given(driver, derivatives, shape):
    rests = [REST] * derivatives
    sent = driver.send(driver.goal((0, driver.home, *rests), (0.8, driver.home + MOVE, *rests)))
    assert sent.end() == SUCCEEDED
    assert len(sent.feedback) >= 4
    for feedback in sent.feedback:
        share = np.polyval(shape, min(seconds(feedback.desired.time_from_start) / 0.8, 1))
        assert feedback.joint_names == driver.joints
        assert feedback.desired.positions == pytest.approx(driver.home + share * MOVE, abs=1e-6)


def test_a_first_point_at_time_zero_past_the_path_tolerance_aborts(driver):
    far = driver.home + 0.25
    assert driver.send(driver.goal((0, far), (0.5, far))).end() == (ABORTED, -4)
    driver.let_pass(0.05)
    assert driver.q == pytest.approx(driver.home, abs=1e-5)


@pytest.mark.parametrize(("path", "end"), [(0.005, (ABORTED, -4)), (-0.005, SUCCEEDED)])
def test_a_goal_sets_its_tolerances_unless_they_are_invalid(driver, path, end):
    # The driver may judge a goal's first cycle by the last goal's tolerances, so those are reset.
    assert driver.send(driver.goal((0.05, driver.home))).end() == SUCCEEDED
    near = driver.home + 0.01
    assert driver.send(driver.goal((0, near), (0.1, near), path=path)).end() == end


def test_missing_the_goal_tolerance_after_the_goal_time_aborts(driver):
    if "plant" not in driver.node.get_node_names():
        pytest.skip("Mock hardware is exactly at any command a cycle later, so it cannot miss.")
    goal = driver.goal((0, driver.home + MOVE), goal=1e-9, goal_time=1e-4)
    status, code = driver.send(goal).end()
    assert (status, code) == (ABORTED, -5)


def test_a_cancelled_goal_ends_with_code_zero_and_the_arm_holds(driver):
    sent = driver.send(driver.goal((30, driver.home + 10 * MOVE)))
    driver.until(lambda: driver.q[0] > driver.home[0] + 0.002)
    sent.cancel()
    assert sent.end() == CANCELED
    driver.let_pass(0.3)
    held = driver.q
    driver.let_pass(0.1)
    assert driver.q == pytest.approx(held, abs=1e-6)
    assert driver.home[0] + 0.002 < held[0] < driver.home[0] + 0.25


def test_a_new_goal_aborts_the_running_one(driver):
    first = driver.send(driver.goal((30, driver.home + MOVE)))
    driver.until(lambda: first.feedback)
    second = driver.send(driver.goal((0.3, driver.home - MOVE)))
    assert (first.end(), second.end()) == ((ABORTED, -1), SUCCEEDED)
    driver.reach(driver.home - MOVE)


def test_goals_with_one_stamp_splice_without_a_seam(driver):
    driver.catch_up()
    stamp = driver.now + 0.5
    times = np.linspace(0, 2, 41)
    phases = np.pi * times[:, None] / 2
    positions, rates = driver.home + MOVE * (1 - np.cos(phases)), MOVE * np.sin(phases) * np.pi / 2
    points = list(zip(times, positions, rates, strict=True))
    first = driver.send(driver.goal(*points[:30], (times[30], positions[30], REST), stamp=stamp))
    driver.until(lambda: driver.now > stamp + 0.3)
    second = driver.send(driver.goal(*points[4:], stamp=stamp))
    assert (first.end(), second.end()) == ((ABORTED, -1), SUCCEEDED)
    stamps, q = driver.trace(stamp)
    expected = driver.home + MOVE * (1 - np.cos(np.pi * np.minimum(stamps - stamp, 2)[:, None] / 2))
    # A driver on the wall clock is late by its longest cycle, at up to 0.1 rad/s.
    assert np.abs(q - expected).max() < 0.1 * np.diff(stamps).max()


def test_deactivation_aborts_the_goal(driver):
    sent = driver.send(driver.goal((30, driver.home + MOVE)))
    driver.until(lambda: sent.feedback)
    assert driver.switch(deactivate=[SCALED])
    assert sent.end() == (ABORTED, -1)


def test_the_plain_controller_follows_once_it_is_active(driver):
    assert driver.switch([PLAIN], [SCALED])
    assert driver.send(driver.goal((0.2, driver.home + MOVE, REST)), PLAIN).end() == SUCCEEDED
    driver.reach(driver.home + MOVE)


def test_the_list_gives_types_states_and_claims(driver):
    listed = driver.controllers()
    assert listed[SCALED].type == "ur_controllers/ScaledJointTrajectoryController"
    assert listed[PLAIN].type == "joint_trajectory_controller/JointTrajectoryController"
    assert listed[SCALED].claimed_interfaces == [f"{joint}/position" for joint in driver.joints]
    assert (listed[FORWARD].state, listed[FORWARD].claimed_interfaces) == ("inactive", [])
    assert listed["joint_state_broadcaster"].state == "active"


@pytest.mark.parametrize(
    ("activate", "deactivate", "strict", "ok"),
    [
        ([FORWARD], [], True, False),
        ([SCALED], [], True, False),
        ([], [FORWARD], True, False),
        (["unknown"], [SCALED], True, False),
        (["unknown"], [], False, False),
        ([SCALED], [FORWARD], False, True),
    ],
)
def test_a_switch_that_cannot_be_made_changes_nothing(driver, activate, deactivate, strict, ok):
    assert driver.switch(activate, deactivate, strict) == ok
    assert driver.active() & {SCALED, PLAIN, FORWARD} == {SCALED}


def test_the_forward_controller_holds_its_last_finite_command_in_chain_order(driver):
    assert driver.switch([FORWARD], [SCALED])
    target = driver.home + MOVE / 10
    driver.until(lambda: driver.command(target) or abs(driver.q[0] - driver.home[0]) > 1e-4)
    driver.reach(target)
    driver.command([np.nan, *driver.home[1:]])
    driver.let_pass(0.2)
    assert driver.q == pytest.approx(target, abs=1e-6)


def test_a_command_from_before_activation_moves_nothing(driver):
    driver.command(driver.home + MOVE)
    driver.let_pass(0.2)
    assert driver.switch([FORWARD], [SCALED])
    driver.let_pass(0.2)
    assert driver.q == pytest.approx(driver.home, abs=1e-5)
