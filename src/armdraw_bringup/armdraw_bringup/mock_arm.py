"""How ros2_control is started on its mock hardware, for an arm that is no UR."""

import json
from pathlib import Path

from armdraw_bringup.installed import how_to_install, package_prefix
from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_model.cell import Cell

BROADCASTER, FOLLOWER = "joint_state_broadcaster", names.TRAJECTORY_CONTROLLERS[1]
"""Each is the name of a controller, and of its package."""

Command = list[str]


def require_ros2_control() -> None:
    """Refuse unless all that mock hardware needs is installed."""
    for package in ("controller_manager", "robot_state_publisher", BROADCASTER, FOLLOWER):
        if not package_prefix(package):
            raise Refusal(f"Mock hardware needs ROS 2. {how_to_install(package)}")


def mock_commands(cell: Cell, folder: Path) -> tuple[list[Command], list[Command]]:
    """Write the parameters into ``folder``. Return the commands that stay, and those that end."""
    nodes = {
        "robot_state_publisher": {"robot_description": cell.urdf(meshes=True)},
        "controller_manager": {
            "update_rate": cell.arm.rate_hz,
            BROADCASTER: {"type": f"{BROADCASTER}/JointStateBroadcaster"},
            FOLLOWER: {"type": f"{FOLLOWER}/JointTrajectoryController"},
        },
        FOLLOWER: {
            "joints": cell.arm.joint_names,
            "command_interfaces": ["position"],
            "state_interfaces": ["position"],
        },
    }
    file = folder / "mock.yaml"
    document = {node: {"ros__parameters": given} for node, given in nodes.items()}
    file.write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
    parameters = ["--ros-args", "--params-file", str(file)]
    spawner = [_program("controller_manager", "spawner"), "--controller-manager-timeout", "60"]
    return [
        [_program("robot_state_publisher", "robot_state_publisher"), *parameters],
        [_program("controller_manager", "ros2_control_node"), *parameters],
    ], [[*spawner, BROADCASTER], [*spawner, FOLLOWER, "--inactive", "--param-file", str(file)]]


def _program(package: str, name: str) -> str:
    return f"{package_prefix(package)}/lib/{package}/{name}"
