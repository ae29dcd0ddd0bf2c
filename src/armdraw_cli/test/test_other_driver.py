"""An arm that is no UR, on the real ros2_control with mock hardware."""

import json
import signal

import numpy as np
import pytest
from controller_manager_msgs.srv import ListControllers

from armdraw_bringup.installed import package_prefix
from armdraw_model import load_cell, se3
from armdraw_model.cell_file import update_cell_file
from lab_arm import GRIPPER, JOINTS, write_lab_arm

pytestmark = pytest.mark.skipif(
    not package_prefix("joint_trajectory_controller"),
    reason="ros2_controllers is not installed, or its ROS is not sourced.",
)

FOLLOWER = "joint_trajectory_controller/JointTrajectoryController"


def test_the_target_mock_starts_ros2_control(armdraw, tmp_path):
    options = ("--cell", write_lab_arm(tmp_path), "--target", "mock", "--out", "run")
    assert armdraw("draw", "square", *options).finish().summary()["path_error_mm"]["max"] <= 0.2


def lab_parameters(cell):
    """The lab's own names, the joints from the wrist down, and a controller for the gripper."""
    joints = "".join(
        f"""<joint name="{name}"><command_interface name="position"/>
        <state_interface name="position"><param name="initial_value">{start}</param>
        </state_interface></joint>"""
        for name, start in zip((GRIPPER, *JOINTS), (0.01, *cell.arm.home + 0.05), strict=True)
    )
    hardware = "<hardware><plugin>mock_components/GenericSystem</plugin></hardware>"
    control = f'<ros2_control name="lab" type="system">{hardware}{joints}</ros2_control></robot>'
    position = {"command_interfaces": ["position"], "state_interfaces": ["position"]}
    nodes = {
        "robot_state_publisher": {
            "robot_description": cell.arm.file.read_text().replace("</robot>", control)
        },
        "controller_manager": {
            "update_rate": 100,
            "states": {"type": "joint_state_broadcaster/JointStateBroadcaster"},
            "hand": {"type": FOLLOWER},
            "limb": {"type": FOLLOWER},
        },
        "hand": {"joints": [GRIPPER], **position},
        "limb": {"joints": JOINTS[::-1], **position},
    }
    return json.dumps({node: {"ros__parameters": given} for node, given in nodes.items()})


def states(observer):
    listed = observer.call("/controller_manager/list_controllers", ListControllers).controller
    return {each.name: each.state for each in listed}


class TestALabsOwnDriver:
    @pytest.fixture(scope="class")
    def robot(self, shared_armdraw, observer, tmp_path_factory):
        """Start the driver, and give the options that draw with it."""
        file = write_lab_arm(folder := tmp_path_factory.mktemp("lab"))
        observer.cell = cell = load_cell(file)
        pen, paper = cell.pen_in_tool, cell.paper_in_base
        update_cell_file(
            file,
            pen={"tip_m": pen[:3, 3]},
            paper={
                "frame": "base",
                "position_m": paper[:3, 3],
                "rpy_rad": se3.to_rpy(paper[:3, :3]),
            },
            safety={"speed_cap_m_s": 0.04},
        )
        (parameters := folder / "driver.yaml").write_text(lab_parameters(cell))
        for package, program, arguments in [
            ("robot_state_publisher", "robot_state_publisher", ["--ros-args", "--params-file"]),
            ("controller_manager", "ros2_control_node", ["--ros-args", "--params-file"]),
            ("controller_manager", "spawner", ["states", "hand", "limb", "--param-file"]),
        ]:
            path = package_prefix(package) / "lib" / package / program
            shared_armdraw(*arguments, parameters, program=["timeout", "-k", "5", "0", path])
        observer.until(lambda: states(observer).get("limb") == "active")
        return "--target", "robot", "--cell", file

    def test_doctor_finds_its_controller(self, armdraw, robot):
        assert "limb is loaded" in armdraw("doctor", *robot).finish().output

    def test_nothing_moves_unarmed(self, armdraw, observer, robot):
        observer.travel(0.1)
        before = observer.q
        assert "not armed" in armdraw("draw", "square", *robot).finish(2).output
        assert observer.travel(0.1) == 0
        assert np.array_equal(observer.q, before)

    def test_it_draws_within_the_cap_and_only_the_arm_is_released(self, armdraw, observer, robot):
        summary = armdraw("draw", "batman", *robot, "--yes", "--out", "run").finish().summary()
        assert summary["path_error_mm"]["max"] <= 0.2
        assert summary["draw_time_s"] > summary["pen_down_mm"] / 40
        assert states(observer) == {"states": "active", "hand": "active", "limb": "inactive"}

    def test_the_watchdog_stops_it_when_the_scheme_dies(self, armdraw, observer, robot):
        command = armdraw("draw", "circle", *robot, "--speed", 10, "--yes", "--out", "run")
        observer.until(lambda: observer.height < 5e-4 or command.ended)
        command.signal("armdraw_schemes.nodes.scheme", signal.SIGKILL)
        assert command.finish(1).summary()["status"] == "aborted"
        assert observer.travel(0.3) == 0
        assert states(observer) == {"states": "active", "hand": "active", "limb": "inactive"}
