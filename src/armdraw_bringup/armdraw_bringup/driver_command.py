"""How ur_robot_driver is started, and the virtual robot that it may connect to."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from armdraw_bringup.installed import how_to_install, package_prefix
from armdraw_common.errors import Refusal
from armdraw_common.options import Need, option
from armdraw_controllers.parameters import PLUGIN_PACKAGE
from armdraw_core.parameters import Playback
from armdraw_core.target import Target
from armdraw_model.cell import Cell
from armdraw_model.identity import on_this_computer
from armdraw_plant.parameters import PlantOptions

LOOPBACK = "127.0.0.1"

LOOPBACK_LIBRARY = "libarmdraw_loopback.so"
"""Preloaded into the driver, this keeps its ports on loopback."""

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

STARTED_BY_US = Need(
    "a driver that armdraw starts, as with --target robot and --robot-ip",
    lambda options, _: options.starts_driver,
)


class DriverOptions(PlantOptions):
    """How the driver is started.

    Its arguments can name files to run, so a run folder, which may be anyone's, never gives them.
    """

    robot_ip: str = option(
        "",
        "Start the driver for this robot. Without it, use a running one.",
        needs=Need("--target robot", lambda options, _: options.target.may_be_physical),
        inherited_by=["resume"],
        varies=False,
    )
    headless: bool = option(
        False,
        "Have the driver start the robot's program itself. Needs Remote Control mode.",
        needs=STARTED_BY_US,
        inherited_by=[],
        varies=False,
    )
    driver_args: str = option(
        "",
        "More launch arguments for the driver, as 'NAME:=VALUE ...'.",
        needs=STARTED_BY_US,
        inherited_by=[],
        varies=False,
    )
    real_timeouts: bool = option(
        False,
        "The virtual robot ends its program when the driver is late, as a real one does.",
        needs=Need("--target virtual", lambda options, _: options.target is Target.VIRTUAL),
        varies=False,
    )

    @property
    def attaches(self) -> bool:
        """Whether the graph uses a driver that is running already."""
        return self.target.may_be_physical and not self.robot_ip

    @property
    def starts_driver(self) -> bool:
        """Whether the graph starts ur_robot_driver itself."""
        return self.target.uses_driver and not self.attaches


class DriverParameters(DriverOptions):
    """The driver's node is also told the ``playback``, as the robot's changes how it starts."""

    playback: Playback | None = None


def driver_installed() -> bool:
    """Tell whether ur_robot_driver can be started."""
    return bool(package_prefix("ur_robot_driver") and shutil.which("ros2"))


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


def driver_command(options: DriverOptions, cell: Cell) -> list[str]:
    """Return the command line that starts the driver. Only a robot's address is not loopback."""
    passed_through = parse_driver_args(options.driver_args)
    if not driver_installed():
        raise Refusal(f"Starting the driver needs ROS 2. {how_to_install('ur_robot_driver')}")
    arguments = {
        "ur_type": cell.arm.name,
        "robot_ip": options.robot_ip or LOOPBACK,
        "use_mock_hardware": str(options.target is Target.MOCK).lower(),
        "headless_mode": str(options.headless).lower(),
        "activate_joint_controller": "false",
        "launch_rviz": "false",
        "controller_spawner_timeout": "60",
    }
    if cell.calibration_file:  # xacro would look for a relative path in its own folder.
        arguments["kinematics_params_file"] = str(Path(cell.calibration_file).absolute())
    launch = ["ros2", "launch", "--noninteractive", "ur_robot_driver", "ur_control.launch.py"]
    return launch + [f"{name}:={value}" for name, value in (arguments | passed_through).items()]


def loopback_environment(options: DriverOptions) -> dict[str, str]:
    """Return the variables that close the driver's ports to the network, if its robot is here.

    Without our library they stay open, and this says so.
    """
    given = parse_driver_args(options.driver_args).get("reverse_ip")
    addresses = (options.robot_ip or LOOPBACK, given or LOOPBACK)
    if options.target is Target.MOCK or not all(map(on_this_computer, addresses)):
        return {}
    if not package_prefix(PLUGIN_PACKAGE):
        print(
            "Warning: the driver's ports 50001 to 50004 are open to the network, with no password. "
            f"Build {PLUGIN_PACKAGE} and source it, as ./armdraw does, to keep them on loopback.",
            file=sys.stderr,
        )
        return {}
    # By its bare name, as LD_PRELOAD splits a path at its spaces.
    return {"LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {LOOPBACK_LIBRARY}".strip()}


def virtual_robot_command(options: DriverOptions) -> list[str]:
    """Return the command line that starts the virtual robot. It presses Play unless headless."""
    own = options.model_dump(include={"robot", "cell", "plant", "start"})
    words = [f"--{name}={value}" for name, value in own.items() if value]
    patience = 0.0 if options.real_timeouts else VIRTUAL_PATIENCE
    timing = [f"--timeout={patience}", *["--play"] * (not options.headless)]
    return [sys.executable, "-m", "armdraw_virtual", *words, *timing]
