"""A day in the lab, with the real ur_robot_driver on the virtual robot.

The driver listens on every interface, so these tests run only where there is none but loopback.
"""

import contextlib
import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from control_msgs.action import FollowJointTrajectory
from sensor_msgs.msg import JointState

from armdraw_bringup.installed import package_prefix
from armdraw_model import load_cell
from armdraw_ros.conversions import seconds
from armdraw_virtual.pendant import Pendant

pytestmark = pytest.mark.usefixtures("real_driver")
needs_plugins = pytest.mark.skipif(
    not package_prefix("armdraw_ros2_controllers"),
    reason="armdraw_ros2_controllers is not built and sourced.",
)

MOST = 0.001
"""How far Play may move a joint, rad."""

ROBOT = ("--target", "robot", "--cell", "taught.yaml")
SLOW = ("draw", "circle", "--size", 40, "--speed", 10, *ROBOT, "--yes", "--out", "run")
DRIVER = ("ros2", "launch", "ur_robot_driver", "ur_control.launch.py", "robot_ip:=127.0.0.1")


@pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
def test_batman_is_drawn_on_the_virtual_target(armdraw, scheme):
    options = ("--target", "virtual", "--scheme", scheme, "--yes", "--out", "run")
    summary = armdraw("draw", "batman", *options).finish().summary()
    print(scheme, summary["path_error_mm"], summary["draw_time_s"])
    assert summary["path_error_mm"]["max"] <= 0.15


@needs_plugins
def test_the_virtual_target_listens_on_loopback_only(armdraw, observer):
    def listening():
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        return {int(row[1][9:], 16): row[1][:8] for row in rows if row[3] == "0A"}

    command = armdraw("up", "--target", "virtual")
    observer.until(lambda: listening().keys() >= {50001, 50002, 50003, 50004} or command.ended)
    assert not command.ended and set(listening().values()) == {"0100007F"}  # 127.0.0.1


def kill_at_once(command):
    for number in (signal.SIGSTOP, signal.SIGKILL):  # So that none outlives another.
        for process in command.processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, number)


class Lab:
    """A virtual robot, and a driver that somebody has started with its default arguments."""

    robot = "ur5"

    @pytest.fixture(scope="class")
    @classmethod
    def pendant(cls, shared_armdraw, observer):
        observer.cell = load_cell(robot=cls.robot)
        robot = shared_armdraw("virtual-robot", "--robot", cls.robot, "--timeout", 5)
        observer.until(lambda: "listens" in robot.output)
        arguments = (
            f"ur_type:={cls.robot}",
            "launch_rviz:=false",
            "controller_spawner_timeout:=60",
        )
        driver = shared_armdraw(*arguments, program=DRIVER)
        observer.until(
            lambda: driver.output.count("spawner-") and driver.output.count("finished cleanly") >= 2
        )
        cls.driver = driver
        with Pendant() as pendant:
            yield pendant

    @pytest.fixture
    def playing(self, pendant):
        if pendant.status().state != "playing":
            pendant.play()

    def play(self, pendant, observer):
        """Clear everything, press Play, and return the most that a joint then moves, rad."""
        if not pendant.status().plugged:
            pendant.plug_cable()
            pendant.wait_until(lambda now: now.state == "stopped")
        if pendant.status().protective_stopped:
            pendant.unlock()
        before, seen = np.array(pendant.status().q), []
        pendant.play()
        end = observer.stamp + 1.5
        observer.until(lambda: seen.append(pendant.status()) or observer.stamp > end)
        assert "torque" not in {status.mode for status in seen}
        return np.abs([status.q for status in seen] - before).max()

    def halt_jog_and_play(self, command, pendant, observer, halt):
        observer.until_drawing(0.03)
        getattr(pendant, halt)()
        observer.until(lambda: not observer.active_controllers())
        pendant.jog_pen(z=0.03)
        summary = command.finish(1).summary()
        assert self.play(pendant, observer) < MOST
        assert not observer.active_controllers()
        return summary["reason"]


class TestUr5(Lab):
    def test_doctor_releases_the_controller_that_is_active_before_the_first_play(
        self, armdraw, pendant, observer
    ):
        stale = observer.active_controllers()
        output = armdraw("doctor", *ROBOT).finish(1).output
        assert ("now deactivated" in output) == bool(stale)
        assert "It has not run yet" in output
        assert "slider" not in output
        assert "PolyScope 3.15 suits a ur5" in output
        assert not observer.active_controllers()

    def test_a_drawing_that_was_approved_before_the_first_play_does_not_start(
        self, armdraw, pendant, observer
    ):
        pendant.jog_pen(z=0.02)
        command = armdraw(*SLOW)
        observer.until(lambda: "has not run yet" in observer.status.message or command.ended)
        assert self.play(pendant, observer) < MOST
        assert "was not armed" in command.finish(2).output

    @pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
    @pytest.mark.parametrize(
        ("halt", "cause"),
        [
            ("stop", "program has stopped"),
            ("pause", "was moved"),
            ("protective_stop", "protective"),
        ],
    )
    @pytest.mark.usefixtures("playing")
    def test_play_moves_nothing_after_a_jog(self, armdraw, pendant, observer, scheme, halt, cause):
        observer.forget()
        command = armdraw(*SLOW, "--scheme", scheme)
        assert cause in self.halt_jog_and_play(command, pendant, observer, halt)

    @pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
    @pytest.mark.usefixtures("playing")
    def test_play_after_a_mere_pause_goes_on(self, armdraw, pendant, observer, scheme):
        observer.forget()
        command = armdraw(*SLOW, "--scheme", scheme, "--speed", 25)
        observer.until_drawing(0.2)
        pendant.pause()
        observer.until(lambda: not observer.active_controllers())
        pendant.play()
        assert command.finish().summary()["path_error_mm"]["max"] <= 0.15

    @needs_plugins
    @pytest.mark.parametrize("halt", ["pause", "stop"])
    @pytest.mark.usefixtures("playing")
    def test_play_moves_nothing_after_a_stream_was_killed(self, armdraw, pendant, observer, halt):
        observer.forget()
        command = armdraw(*SLOW, "--scheme", "resolved-rate")
        observer.until_drawing(0.03)
        kill_at_once(command)
        assert observer.active_controllers() == {"guarded_position_controller"}
        getattr(pendant, halt)()
        pendant.jog_pen(z=0.03)
        moved = self.play(pendant, observer)
        print("Play moved a joint by", moved)
        assert moved < MOST

    @pytest.mark.usefixtures("playing")
    def test_a_splice_under_the_slider_makes_no_step(self, armdraw, pendant, observer):
        """The first splice comes 15 s into the plan. The controller's feedback has its commands."""
        observer.forget()
        command, heard = armdraw(*SLOW, "--size", 200, "--speed", 20), []
        observer.until_drawing(0.38)
        pendant.set_slider(0.3)
        observer.travel(0.5)
        topic = "/scaled_joint_trajectory_controller/follow_joint_trajectory/_action/feedback"
        observer.node.create_subscription(
            FollowJointTrajectory.Impl.FeedbackMessage, topic, heard.append, 100
        )
        observer.until(lambda: heard and heard[-5:][0].goal_id != heard[0].goal_id)
        before = [message.feedback for message in heard]
        pendant.set_slider(1.0)
        assert observer.call("/stop").success
        command.finish(130)
        tips = observer.cell.pen_pose(np.array([each.desired.positions for each in before]))[
            :, :3, 3
        ]
        times = np.diff([seconds(each.header.stamp) for each in before])
        excess = np.linalg.norm(np.diff(tips, axis=0), axis=1) - 0.3 * 0.02 * times
        print("The command's largest step beyond its pace, mm:", 1000 * excess.max())
        assert excess.max() < 1e-4

    @pytest.mark.usefixtures("playing")
    def test_the_robot_idles_while_armdraw_starts(self, armdraw, pendant, observer):
        """An idle robot waits 1 s for the driver, and one that is commanded only 40 ms."""
        stamps, modes = [], set()
        observer.node.create_subscription(
            JointState,
            "/joint_states",
            lambda each: stamps.append(seconds(each.header.stamp)),
            999,
        )
        observer.travel(5.0)
        alone, command = len(stamps), armdraw("draw", "batman", *ROBOT)
        observer.until(lambda: modes.add(pendant.status().mode) or command.ended)
        assert "was not armed" in command.finish(2).output
        gaps = np.diff(stamps)
        print("The driver's longest cycle, s:", gaps[:alone].max(), "then", gaps[alone:].max())
        assert modes == {"idle"}

    @pytest.mark.usefixtures("playing")
    def test_teach_switches_freedrive_on_and_off(self, armdraw, pendant, observer):
        reader, writer = os.pipe()
        with open(reader) as keys, open(writer, "w"):  # noqa: PTH123
            command = armdraw("teach", *ROBOT, "--freedrive", stdin=keys)
            observer.until(lambda: pendant.status().freedrive or command.ended)
            pendant.jog_pen(z=0.01)
        assert "input ended" in command.finish(2).output
        assert not pendant.status().freedrive
        assert observer.travel() < MOST

    @pytest.mark.usefixtures("playing")
    def test_a_pulled_cable_is_named(self, armdraw, pendant, observer):
        observer.forget()
        command = armdraw(*SLOW)
        observer.until_drawing(0.03)
        pendant.pull_cable()
        assert "frozen" in command.finish(1).summary()["reason"]
        assert "frozen" in armdraw("doctor", *ROBOT).finish(1).output
        pendant.plug_cable()
        pendant.stop()
        pendant.jog_pen(z=0.03)
        assert self.play(pendant, observer) < MOST


CHAIN = {"torque_law", "torque_trajectory_controller"}


def under(law):
    return "--robot", "ur5e", "--controller", law, "--hardware-torque"


@needs_plugins
class TestUr5e(Lab):
    robot = "ur5e"

    @pytest.fixture(autouse=True)
    def playing(self, pendant, observer):
        observer.forget()
        if pendant.status().state != "playing":
            pendant.play()

    @pytest.mark.parametrize("law", ["computed-torque", "adaptive"])
    @pytest.mark.parametrize("stall", [0.0, 0.07])
    def test_the_plugin_draws_the_square(self, armdraw, observer, law, stall):
        command = armdraw("draw", "square", *ROBOT, *under(law), "--yes", "--out", "run")
        [loop] = [n for n, words in self.driver.processes().items() if "control_node" in words[0]]
        observer.until_drawing(0.0)
        while stall and observer.status.phase == "drawing" and not command.ended:
            os.kill(loop, signal.SIGSTOP)
            time.sleep(stall)
            os.kill(loop, signal.SIGCONT)
            observer.travel(0.5)
        command.finish()
        print(law, command.summary()["path_error_mm"])
        assert "as the C++ plugin" in command.output
        assert command.summary()["path_error_mm"]["max"] <= 0.5
        assert not observer.active_controllers()

    def test_stop_and_play_bring_no_effort_controller_back(self, armdraw, pendant, observer):
        command = armdraw(*SLOW, *under("computed-torque"))
        assert "program has stopped" in self.halt_jog_and_play(command, pendant, observer, "stop")

    def test_the_arm_stays_held_when_all_of_armdraw_is_killed(self, armdraw, pendant, observer):
        command = armdraw(*SLOW, *under("adaptive"), "--speed", 25)
        observer.until_drawing(0.5)
        kill_at_once(command)
        seen, end = [], observer.stamp + 8
        observer.until(lambda: seen.append(pendant.status()) or observer.stamp > end)
        heights = load_cell(command.folder / "taught.yaml", "ur5e").pen_pose([s.q for s in seen])
        assert heights[:, 2, 3].min() > -0.0005 and heights[-1, 2, 3] > 0.003
        assert {status.mode for status in seen} == {"torque"}
        assert observer.active_controllers() == CHAIN
        assert observer.travel() < MOST / 10

        pendant.stop()
        observer.until(lambda: not observer.active_controllers())
        pendant.jog_pen(z=0.03)
        assert self.play(pendant, observer) < MOST
        assert not observer.active_controllers()

    def test_the_launch_example_loads_a_chain_that_holds_the_arm(self, armdraw, pendant, observer):
        for name in sorted(CHAIN, reverse=True):  # An earlier test may have left them.
            armdraw("control", "unload_controller", name, program=["ros2"]).process.wait(60)
        example = ("launch", "armdraw_ros2_controllers", "ur5e.launch.xml", "law:=pd-gravity")
        assert "finished cleanly" in armdraw(*example, program=["ros2"]).finish().output
        assert not observer.active_controllers() & CHAIN
        before = pendant.status().q
        others = [word for name in observer.active_controllers() for word in ("--deactivate", name)]
        switch = ("control", "switch_controllers", "--strict", *others, "--activate", *CHAIN)
        assert armdraw(*switch, program=["ros2"]).process.wait(60) == 0
        pendant.wait_until(lambda now: now.mode == "torque")
        assert observer.travel() < MOST / 10
        assert pendant.status().q == pytest.approx(before, abs=MOST)
