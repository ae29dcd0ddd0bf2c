"""How ur_robot_driver is started, and the virtual robot that it may connect to."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_model.cell import Cell

LOOPBACK = "127.0.0.1"

VIRTUAL_PATIENCE = 5.0
"""How long our own virtual robot waits for a late command, s. It shares a computer with us."""

OURS = {
    "ur_type": "Give --robot.",
    "robot_ip": "Give --robot-ip.",
    "use_mock_hardware": "Give --target mock.",
    "headless_mode": "Give --headless.",
    "kinematics_params_file": "Name the file as `calibration` in the cell file.",
    "activate_joint_controller": "An active controller would pull a jogged arm back at Play.",
    "tf_prefix": "armdraw finds the joints by their plain names.",
}
"""The driver's arguments that a user cannot pass through, each with what to do or why not."""


def ros_package_installed(name: str) -> bool:
    """Tell whether a sourced ROS installation or workspace has a package."""
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    return any((Path(prefix) / "share" / name).is_dir() for prefix in prefixes)


def driver_installed() -> bool:
    """Tell whether ur_robot_driver can be started."""
    return ros_package_installed("ur_robot_driver") and shutil.which("ros2") is not None


def parse_driver_args(text: str) -> dict[str, str]:
    """Read ``NAME:=VALUE`` words, as ``ros2 launch`` takes them."""
    example = "Give words such as reverse_ip:=192.168.0.2, with spaces between."
    try:
        words = shlex.split(text)
    except ValueError:
        raise Refusal(f"--driver-args has a quote that is not closed. {example}") from None
    arguments = {}
    for word in words:
        if not (found := re.fullmatch(r"(\w+):=(.+)", word)):
            raise Refusal(f"--driver-args has {word!r}, which is no launch argument. {example}")
        if found[1] in OURS:
            raise Refusal(f"--driver-args cannot set {found[1]}. {OURS[found[1]]}")
        arguments[found[1]] = found[2]
    return arguments


def driver_command(
    cell: Cell, mock: bool, robot_ip: str, headless: bool = False, driver_args: str = ""
) -> list[str]:
    """Return the command line that starts the driver. Mock hardware gets a loopback address."""
    passed_through = parse_driver_args(driver_args)
    if not driver_installed():
        raise Refusal(
            "Starting the driver needs ROS 2 Jazzy with ur_robot_driver. Install "
            "ros-jazzy-ur-robot-driver and source /opt/ros/jazzy/setup.bash, or use docker/."
        )
    arguments = {
        "ur_type": cell.arm.name,
        "robot_ip": LOOPBACK if mock else robot_ip,
        "use_mock_hardware": str(mock).lower(),
        "headless_mode": str(headless).lower(),
        "activate_joint_controller": "false",
        "launch_rviz": "false",
        "controller_spawner_timeout": "60",
    }
    if cell.calibration_file:  # xacro would look for a relative path in its own folder.
        arguments["kinematics_params_file"] = str(Path(cell.calibration_file).absolute())
    launch = ["ros2", "launch", "--noninteractive", "ur_robot_driver", "ur_control.launch.py"]
    return launch + [f"{name}:={value}" for name, value in (arguments | passed_through).items()]


def virtual_robot_command(robot: str, cell: str, plant: str, start: str, play: bool) -> list[str]:
    """Return the command line that starts the virtual robot. With ``play`` it presses Play."""
    options = {"robot": robot, "cell": cell, "plant": plant, "start": start}
    words = [f"--{name}={value}" for name, value in options.items() if value]
    timing = [f"--timeout={VIRTUAL_PATIENCE}", *["--play"] * play]
    return [sys.executable, "-m", "armdraw_virtual", *words, *timing]
