"""What only the plant does on the graph: its clock, lockstep, frames and rehearsals."""

import signal

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from armdraw_interfaces.msg import Lockstep
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from std_msgs.msg import Bool, Float64, Float64MultiArray, String
from tf2_msgs.msg import TFMessage
from ur_dashboard_msgs.msg import RobotMode, SafetyMode
from ur_msgs.srv import SetSpeedSliderFraction

from armdraw_core import names
from armdraw_core.supervisor import Activity, Role, Sign
from armdraw_model import load_cell
from armdraw_ros import lockstep, qos
from armdraw_ros.conversions import seconds
from armdraw_ros.diagnostics import Diagnostics

SCALED, FORWARD = names.TRAJECTORY_CONTROLLERS[0], names.FORWARD_POSITION_CONTROLLER
SUCCEEDED, ABORTED = (GoalStatus.STATUS_SUCCEEDED, 0), GoalStatus.STATUS_ABORTED
REST = np.zeros(6)


class TestInRealTime:
    @pytest.fixture(scope="class")
    @classmethod
    def plant(cls, run_plant):
        with run_plant(program_running=False) as client:
            running = client.listen(Bool, names.PROGRAM_RUNNING, qos.LATCHED)
            assert not client.send(client.goal((0.1, client.q))).accepted
            client.let_pass(0.1)
            assert not running
            assert client.rehearse(program_running=True)
            assert client.until(lambda: running)[0].data
            yield client

    def test_the_clock_is_that_of_the_joint_states(self, plant):
        clocks = plant.listen(Clock, "/clock")
        plant.until(lambda: len(clocks) >= 20)
        newest = clocks[-1].clock
        plant.until(lambda: plant.now >= seconds(newest))
        assert newest in [state.header.stamp for state in plant.states]
        assert seconds(newest) > 1

    def test_the_frames_lead_from_the_paper_to_the_pen(self, plant):
        static = plant.listen(TFMessage, "/tf_static", qos.LATCHED)
        moving = plant.listen(TFMessage, "/tf")
        plant.until(lambda: static and moving)
        tree = {t.child_frame_id: t for t in static[0].transforms + moving[0].transforms}

        def pose(link):
            if link not in tree:
                return np.eye(4)
            at, turn = tree[link].transform.translation, tree[link].transform.rotation
            local = np.eye(4)
            local[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
            local[:3, 3] = at.x, at.y, at.z
            return pose(tree[link].header.frame_id) @ local

        pen_on_paper = np.linalg.inv(pose("paper")) @ pose("pen_tip")
        assert pen_on_paper == pytest.approx(load_cell().pen_pose(plant.q), abs=1e-6)

    @pytest.mark.parametrize("order", ["chain", "shuffled", "with-gripper"])
    def test_any_joint_order_gives_the_same_angles(self, plant, order):
        q, before = plant.q, plant.states[-1].name
        assert plant.rehearse(joint_order=order)
        plant.until(lambda: plant.states[-1].name != before)
        assert plant.q == pytest.approx(q, abs=1e-7)
        assert len(plant.states[-1].name) == 6 + (order == "with-gripper")

    @pytest.mark.parametrize("bad", [{"jog": "1,2"}, {"joint_order": "x"}, {"speed_slider": 30.0}])
    def test_a_bad_rehearsal_is_refused(self, plant, bad):
        assert not plant.rehearse(**bad)

    def test_the_slider_takes_fractions_but_not_zero(self, plant):
        scalings = plant.listen(Float64, names.SPEED_SCALING)
        for fraction, success, scaling in ((0.3, True, 30), (0.0, False, 30), (1.0, True, 100)):
            asked = {"speed_slider_fraction": fraction}
            answer = plant.call(SetSpeedSliderFraction, names.SET_SPEED_SLIDER, **asked)
            assert answer.success == success
            scalings.clear()
            plant.until(lambda wanted=scaling: scalings and scalings[-1].data == wanted)

    def test_a_protective_stop_is_announced_and_its_goal_resumes(self, plant):
        modes = plant.listen(RobotMode, names.ROBOT_MODE, qos.LATCHED)
        safety = plant.listen(SafetyMode, names.SAFETY_MODE, qos.LATCHED)
        assert plant.rehearse(protective_stop=True)
        sent = plant.send(plant.goal((0.1, plant.q + 0.01, REST)))
        plant.until(lambda: modes and safety and safety[-1].mode == SafetyMode.PROTECTIVE_STOP)
        plant.let_pass(0.3)
        assert modes[-1].mode == RobotMode.RUNNING
        assert not sent.result.done()
        assert plant.rehearse(protective_stop=False)
        assert sent.end() == SUCCEEDED

    @pytest.mark.parametrize("aborts", [False, True])
    def test_a_stopped_program_ends_the_goal_with_or_without_a_result(self, plant, aborts):
        sent = plant.send(plant.goal((30, plant.q + 0.1)))
        assert plant.rehearse(stop_aborts_goal=aborts, program_running=False)
        assert SCALED not in plant.active()
        plant.let_pass(0.2)
        assert sent.end() == (ABORTED, -1) if aborts else not sent.result.done()
        assert plant.rehearse(program_running=True)
        assert SCALED in plant.active()

    def test_a_jogged_arm_stays(self, plant):
        target = plant.q + 0.1
        assert plant.rehearse(jog=",".join(map(str, target)))
        plant.reach(target)
        plant.let_pass(0.1)
        assert plant.q == pytest.approx(target, abs=1e-6)

    def test_the_plant_outlives_the_scheme(self, plant):
        heard, activity = [], Activity.MOVING
        signs = Diagnostics(plant.node, heard.append)
        timer = plant.node.create_timer(0.05, lambda: signs.send(Sign("s", Role.SCHEME, activity)))
        plant.until(lambda: sum(sign.role is Role.ARM for sign in heard) > 4)
        plant.process.send_signal(signal.SIGINT)
        plant.let_pass(0.4)
        assert plant.process.poll() is None
        activity = Activity.GONE
        plant.until(lambda: plant.process.poll() is not None)
        plant.node.destroy_timer(timer)
        assert plant.process.wait(30) == 0


def test_a_fast_plant_waits_for_its_reader_and_for_each_command(run_plant):
    with run_plant(fast=True, followers="reader") as plant:

        def report():
            plant.publish(names.LOCKSTEP, Lockstep(node="reader", time=plant.now))

        def stands():
            """Take the plant's next 30 answers, and tell whether its clock stood meanwhile."""
            before = plant.now
            for _ in range(30):
                plant.controllers()
            return plant.now == before

        home = plant.q
        sent = plant.send(plant.goal((3, home + 0.1, REST)))
        plant.until(stands)
        assert plant.q == pytest.approx(home, abs=1e-7)
        start = plant.now
        report()
        plant.until(lambda: plant.now > start + lockstep.WINDOW - 0.009)
        plant.until(stands)
        assert plant.now <= start + lockstep.WINDOW + 1e-9
        plant.until(lambda: report() or sent.result.done())
        stamps = np.unique(plant.trace(start)[0])  # A plant that is held up repeats its state.
        assert np.diff(stamps) == pytest.approx(0.008)

        plant.publish(names.LOCKSTEP, Lockstep(node="reader", time=1e9))
        assert plant.switch([FORWARD], [SCALED])
        plant.reach(home + 0.1)
        plant.command(home + 0.1)
        plant.until(stands)
        for step in range(1, 40):
            stamp, target = plant.now, home + 0.1 + 1e-5 * step**2
            plant.command(target)
            plant.until(lambda answered=stamp: plant.now > answered)
            assert plant.now == pytest.approx(stamp + 0.008)
            assert plant.q == pytest.approx(target, abs=2e-6)
        plant.let_pass(0.1)


def test_a_plugin_publishes_estimates_and_its_failure_raises_the_alarm(run_plant):
    with run_plant(controller="adaptive") as plant:
        alarms = plant.listen(String, names.ALARM)
        estimates = plant.listen(Float64MultiArray, names.ESTIMATES)
        assert plant.until(lambda: estimates)[0].data
        assert plant.send(plant.goal((0.2, plant.q + 0.01, REST))).end() == SUCCEEDED
        sent = plant.send(plant.goal((0.2, plant.q * np.nan, REST)))
        assert sent.end() == (ABORTED, -1)
        assert "adaptive" in plant.until(lambda: alarms)[0].data
        assert sent.result.result().result.error_string == alarms[0].data
