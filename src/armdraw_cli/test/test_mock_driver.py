"""The graph on the real ur_robot_driver and ros2_control, with mock hardware."""

import signal

import numpy as np
import pytest
from controller_manager_msgs.srv import SwitchController

from armdraw_bringup.driver_command import driver_installed
from armdraw_model import load_cell
from armdraw_schemes.laws.catalog import SHIPPED

pytestmark = pytest.mark.skipif(
    not driver_installed(), reason="ur_robot_driver is not installed, or its ROS is not sourced."
)

ROBOT = ("--target", "robot", "--cell", "taught.yaml")


@pytest.mark.parametrize("scheme", SHIPPED)
def test_batman_is_drawn(armdraw, scheme):
    command = armdraw("draw", "batman", "--target", "mock", "--scheme", scheme, "--out", "run")
    summary = command.finish().summary()
    assert (summary["target"], summary["J_tau"]) == ("mock", None)
    assert summary["path_error_mm"]["max"] <= 0.2


def test_ctrl_c_lifts_the_pen_before_the_driver_stops(armdraw, observer):
    command = armdraw("draw", "circle", "--target", "mock", "--out", "run")
    observer.until(lambda: "drawing [##" in command.output)
    command.process.send_signal(signal.SIGINT)
    assert command.finish(130).summary()["status"] == "cancelled"
    assert command.trace()["pen_z_m"][-1] > 0.015


def test_the_driver_does_not_outlive_its_node(armdraw, observer):
    command = armdraw("up", "--arm-only", "--target", "mock")
    observer.until(lambda: any("ros2_control_node" in w[0] for w in command.processes().values()))
    command.signal("armdraw_bringup.nodes.driver", signal.SIGKILL)
    observer.until(lambda: not command.processes())
    assert "driver node was ended by SIGKILL" in command.finish(1).output


class TestAttached:
    """A driver that is running already, as in a lab."""

    @pytest.fixture(scope="class", autouse=True)
    def driver(self, shared_armdraw, observer):
        shared_armdraw("up", "--arm-only", "--target", "mock")
        observer.until(lambda: observer.q is not None)
        service, held = (
            "/controller_manager/switch_controller",
            ["scaled_joint_trajectory_controller"],
        )
        observer.until(
            lambda: (
                observer.call(service, SwitchController, activate_controllers=held, strictness=2).ok
            )
        )
        observer.move_to(observer.cell.arm.home)

    def test_the_parts_of_a_long_drawing_join_without_a_jump(self, armdraw):
        command = armdraw("draw", "circle", "--speed", 8, *ROBOT, "--yes", "--out", "run").finish()
        assert command.summary()["draw_time_s"] > 30
        assert command.summary()["path_error_mm"]["max"] <= 0.1
        ink = command.trace()[command.trace()["pen_down"] > 0]
        steps = np.hypot(np.diff(ink["pen_x_m"]), np.diff(ink["pen_y_m"]))
        # Mock hardware shows a command one cycle late, and cycles differ in length.
        cycles = np.diff(ink["time_s"])
        assert (steps[1:] < 0.008 * (np.maximum(cycles[1:], cycles[:-1]) + 0.016)).all()

    @pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
    def test_a_pause_lifts_the_pen_and_the_controller_is_released(self, armdraw, observer, scheme):
        options = ("--scheme", scheme, "--speed", 25, "--yes", "--out", "run")
        command = armdraw("draw", "circle", *ROBOT, *options)
        observer.until(lambda: "drawing [##" in command.output or command.ended)
        assert not command.ended, command.output
        assert observer.call("/pause").success
        observer.until(lambda: "Paused" in command.output)
        assert observer.travel(0.2) < 1e-5
        assert observer.height > 0.015
        assert observer.call("/continue").success
        assert command.finish().summary()["path_error_mm"]["max"] <= 0.1
        assert not observer.active_controllers()

    def test_tune_finds_that_mock_hardware_has_no_lag(self, armdraw, tmp_path):
        armdraw("tune", *ROBOT, "--yes", "--out", "run").finish()
        tuning = load_cell(tmp_path / "taught.yaml").tuning
        assert np.abs(tuning.lag + tuning.delay).max() < 0.02
