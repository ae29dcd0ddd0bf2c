"""How ur_robot_driver is started."""

import os
import shutil
from pathlib import Path

from armdraw_model.cell import Cell
from armdraw_model.errors import Refusal


def driver_installed() -> bool:
    """Tell whether a sourced ROS installation has ur_robot_driver."""
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    found = any((Path(prefix) / "share" / "ur_robot_driver").is_dir() for prefix in prefixes)
    return found and shutil.which("ros2") is not None


def driver_command(cell: Cell, mock: bool, robot_ip: str) -> list[str]:
    """Return the command line that starts the driver. Mock hardware gets a loopback address."""
    if not driver_installed():
        raise Refusal(
            "Starting the driver needs ROS 2 Jazzy with ur_robot_driver. Install "
            "ros-jazzy-ur-robot-driver and source /opt/ros/jazzy/setup.bash, or use docker/."
        )
    arguments = {
        "ur_type": cell.arm.name,
        "robot_ip": "127.0.0.1" if mock else robot_ip,
        "use_mock_hardware": str(mock).lower(),
        "activate_joint_controller": "false",  # It would keep its target while the arm is jogged.
        "launch_rviz": "false",
        "controller_spawner_timeout": "60",
    }
    if cell.calibration_file:
        arguments["kinematics_params_file"] = str(cell.calibration_file)
    launch = ["ros2", "launch", "--noninteractive", "ur_robot_driver", "ur_control.launch.py"]
    return launch + [f"{name}:={value}" for name, value in arguments.items()]
