"""What ``armdraw doctor`` makes of the installation, a cell and a driver's state."""

import importlib
import math
import resource
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from rich.console import Console
from rich.text import Text

from armdraw_bringup.driver_command import DriverOptions, driver_command
from armdraw_bringup.other_arms import require_driver
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_common.printing import printable, shell_word
from armdraw_controllers.plugins import controller_names
from armdraw_core import driver_timing, names, realtime
from armdraw_core.robot_status import START_PROGRAM
from armdraw_core.target import Target
from armdraw_model import load_cell
from armdraw_model.cell import Cell
from armdraw_model.cell_advice import advice_on
from armdraw_model.identity import is_mock, require_software
from armdraw_model.resources import data_path
from armdraw_schemes.driver.controllers import find_trajectory
from armdraw_schemes.driver.driver_port import Listed
from armdraw_schemes.planning.check import require_taught

ROS_MODULES = (
    *("rclpy.experimental", "armdraw_interfaces.action", "control_msgs.action"),
    *("controller_manager_msgs.srv", "ur_dashboard_msgs.msg", "ur_msgs.srv"),
)
LIBRARIES = ("mujoco", "pinocchio", "scipy", "matplotlib", "xacro")
SHIPPED = ("config/plant/ideal.yaml", "launch/draw.launch.py", "urdf/ur_family.yaml")

REINSTALL = "In a checkout, delete .venv and run ./armdraw. Under ROS, build and source again."
START_DRIVER = (
    "Start ur_robot_driver, or another arm's ros2_control, and check that ROS_DOMAIN_ID is the "
    "same for both."
)

GRANT_PRIORITY = (
    "Run these, then log out and in: sudo groupadd -f realtime; sudo usermod -aG realtime $USER; "
    "echo '@realtime - rtprio 99' | sudo tee /etc/security/limits.d/realtime.conf"
)
MEND_STALLS = (
    "Close other programs, plug the charger in and choose the performance power mode. If stalls "
    "remain, install a low-latency kernel, and use no virtual machine."
)

TIMED_FOR = 2.0
"""How long this computer's stalls are measured for, s."""

STALL_MARGIN = 4.0
"""A drawing may meet stalls this many times as long as the longest in so short a sample."""

OLDEST_SOFTWARE = {3: 15, 5: 11, 10: 7}
"""For each major version of PolyScope, the oldest minor version that we advise."""

COLOURS = {"ok": "green", "note": "dim", "warning": "yellow", "problem": "bold red"}


class Finding(NamedTuple):
    """One check's result. A ``problem`` would stop a drawing, and a ``warning`` would not."""

    level: Literal["ok", "note", "warning", "problem"]
    subject: str
    text: str
    fix: str = ""


@dataclass(frozen=True)
class DriverState:
    """What a driver says of itself. None stands for a topic or a service that is silent.

    Attributes:
        joint_states: Whether the arm's joint states keep coming.
        managers: How many controller managers there are.
        simulated: Whether it is our plant.
        controllers: The loaded controllers, by name.
        frozen: Whether the joint states only repeat the last readings.
        holding: The active controllers that keep a target for the joints.
        released: Those that ``doctor`` has just deactivated.
        software: The major and minor version of the robot's software.
    """

    joint_states: bool
    managers: int
    simulated: bool
    description: str
    controllers: dict[str, Listed] | None
    program_running: bool | None
    robot_mode: str | None
    safety_mode: str | None
    speed_percent: float | None
    frozen: bool = False
    holding: tuple[str, ...] = ()
    released: tuple[str, ...] = ()
    software: tuple[int, int] | None = None

    @property
    def halted(self) -> bool:
        """Whether the robot follows no command now, so that a person may jog it."""
        playing = self.program_running and self.speed_percent != 0 and not self.frozen
        return not (playing or is_mock(self.description))


def show(findings: Iterable[Finding]) -> int:
    """Print each finding as it comes, and return the number of problems."""
    console, problems = Console(highlight=False, soft_wrap=True), 0
    for level, subject, text, fix in findings:
        console.print(
            Text.assemble((f"{level:<8}", COLOURS[level]), f"{subject:<16}{printable(text)}")
        )
        if fix:
            console.print(Text(f"{'':<24}{printable(fix)}"))
        problems += level == "problem"
    return problems


def check_computer(target: Target) -> Iterator[Finding]:
    """Measure how this computer would keep the driver's time. That matters only on a robot."""
    priority, stalls = realtime.has_realtime_priority(), realtime.measure_stalls(TIMED_FOR)
    for finding in judge_computer(priority, max(stalls)):
        yield (
            finding
            if target.may_be_physical or finding.level == "ok"
            else finding._replace(level="note")
        )


def judge_computer(priority: bool, stall: float) -> Iterator[Finding]:
    """Say what a computer is fit for, given its longest ``stall``, s, and how to mend it."""
    if priority:
        yield Finding("ok", "priority", "The driver would get real-time priority.")
    else:
        limit = resource.getrlimit(resource.RLIMIT_RTPRIO)[0]
        text = f"The driver asks for real-time priority {realtime.DRIVER_PRIORITY}, and"
        if 0 <= limit < realtime.DRIVER_PRIORITY:
            yield Finding("warning", "priority", f"{text} your limit is {limit}.", GRANT_PRIORITY)
        else:
            fix = "Run outside any container or service that forbids real-time scheduling."
            yield Finding("warning", "priority", f"{text} the system refuses it.", fix)
    measured = f"The longest in {TIMED_FOR:g} s was {1000 * stall:.1f} ms."
    calm = STALL_MARGIN * stall < driver_timing.STREAMING_TIMEOUT
    played = driver_timing.PLAYBACK_TIMEOUT
    if calm and priority:
        yield Finding("ok", "stalls", f"{measured} Fit for every scheme, pen force and torque.")
    elif stall < played:
        text = (
            f"{measured} Fit for ik with --playback robot, which outlasts {1000 * played:g} ms. "
            "Under another scheme, pen force or torque, one stall may end the drawing."
        )
        yield Finding("warning", "stalls", text, "" if calm else MEND_STALLS)
    else:
        yield Finding("warning", "stalls", f"{measured} Fit for simulation only.", MEND_STALLS)


def check_modules(subject: str, modules: tuple[str, ...]) -> Finding:
    """Import modules, as one that is there may still fail to load."""
    for module in modules:
        try:
            importlib.import_module(module)
        except (ImportError, OSError) as error:
            return Finding("problem", subject, f"{module} does not load: {error}.", REINSTALL)
    return Finding("ok", subject, ", ".join(module.split(".")[0] for module in modules))


def check_installation(target: Target) -> Iterator[Finding]:
    """Check all that is installed beside ROS's Python modules."""
    yield check_modules("libraries", LIBRARIES)
    try:
        for file in SHIPPED:
            data_path(file)
    except Refusal as refusal:
        yield Finding("problem", "installation", str(refusal))
        return
    if plugins := controller_names():
        yield Finding("ok", "installation", f"Torque plugins: {', '.join(plugins)}")
    else:
        yield Finding("problem", "installation", "No torque plugin is registered.", REINSTALL)
    try:
        driver_command(DriverOptions(), load_cell())
        yield Finding("ok", "ur_robot_driver", "Installed.")
    except Refusal as refusal:
        text = "Not installed. Only --target mock or virtual, and --robot-ip, need it here."
        yield Finding(
            "problem" if target.uses_driver and not target.may_be_physical else "note",
            "ur_robot_driver",
            text,
            f"{refusal}",
        )
    if shutil.which("rviz2"):
        yield Finding("ok", "RViz", "Installed.")
    else:
        yield Finding("note", "RViz", "Not installed.", "Watch in a browser with --view.")


def check_cell(cell: Cell, file: str, target: Target) -> Iterator[Finding]:
    """Check that a cell suits the target, and that the arm reaches its sheet."""
    size = " x ".join(f"{1000 * side:.0f}" for side in cell.paper_size)
    text = f"{file or 'The default cell'}: {cell.arm.name}, {size} mm of paper."
    try:
        cell.arm.robot.require("draws")
        if target.uses_driver:
            require_driver(Settings(target=target), cell)
        if target.may_be_physical:
            require_taught(cell)
        yield Finding("ok", "cell", text)
    except Refusal as refusal:
        yield Finding("problem", "cell", text, str(refusal))
    try:
        if target.may_be_physical:
            cell.require_taught_on_robot()
    except Refusal as refusal:  # The calibration's check makes it a problem for a physical robot.
        yield Finding("warning", "teaching", "This cell serves for a rehearsal only.", str(refusal))
    yield from (Finding("warning", *advice) for advice in advice_on(cell))
    places = np.array([[x, y, 0] for x in (-0.5, 0, 0.5) for y in (-0.5, 0, 0.5)])
    q = cell.joints_for(cell.upright_poses(places * [*cell.paper_size, 0]), cell.arm.home)
    missed, fix = np.isnan(q[:, 0]), "Move the paper nearer in the cell file."
    if target.may_be_physical:
        options = f"--target robot --only paper --cell {shell_word(file or 'cell.yaml')}"
        fix = f"Move the sheet nearer, and run `armdraw teach {options}`."
    if missed.all():
        yield Finding("problem", "reach", "The sheet is out of the arm's reach.", fix)
    elif missed.any():
        yield Finding("warning", "reach", "Part of the sheet is out of the arm's reach.", fix)


def check_calibration(cell: Cell, description: str) -> Finding:
    """Check the geometry that a drawing would use, given the driver's URDF if there is one."""
    try:
        cell = cell.with_description(description) if description else cell
    except Refusal as refusal:
        return Finding("problem", "calibration", str(refusal))
    if not cell.arm.robot.series:
        return Finding("ok", "calibration", "The geometry is that of the arm's file.")
    if not cell.nominal:
        source = cell.calibration_file or f"/{names.ROBOT_DESCRIPTION}"
        return Finding("ok", "calibration", f"From {source}.")
    return Finding(
        "warning",
        "calibration",
        "The model is the nominal one, so a real pen may be off by millimetres.",
        "Run `armdraw teach --target robot`, which fetches the robot's own.",
    )


def check_driver(
    state: DriverState, trajectory_controller: str, of_ur: bool = True
) -> Iterator[Finding]:
    """Check a driver that is running. Only a UR's tells of a program, modes and a slider."""
    if state.managers > 1:
        yield Finding("problem", "driver", "Two drivers share this ROS domain.", "Stop one.")
    elif not state.joint_states:
        fix = "Check the robot's network, and that the driver has no tf_prefix."
        yield Finding("problem", "driver", "The arm's joint states are not coming.", fix)
    elif state.frozen and of_ur:
        fix = "Check the robot's cable, then restart the driver."
        yield Finding("problem", "driver", "The arm's joint states are frozen.", fix)
    elif not state.description:
        fix = "Start the driver with its launch file, which runs robot_state_publisher."
        yield Finding("problem", "driver", f"Nothing publishes /{names.ROBOT_DESCRIPTION}.", fix)
    else:
        source = "the simulated plant" if state.simulated else "a driver"
        yield Finding("ok", "driver", f"Joint states and a description come from {source}.")
    yield _check_controllers(state.controllers, trajectory_controller)
    if not of_ur:
        return
    if (
        state.controllers
        and (forward := names.FORWARD_POSITION_CONTROLLER) not in state.controllers
    ):
        yield Finding(
            "warning", "controllers", f"{forward} is not loaded.", "Load it, or use ik only."
        )
    yield from _check_targets(state)
    yield _check_program(state.program_running, is_mock(state.description))
    power_on = "Power the robot on and release its brakes."
    yield _check_mode("robot mode", state.robot_mode, ("running",), power_on)
    clear = "Clear it on the teach pendant."
    yield _check_mode("safety mode", state.safety_mode, ("normal", "reduced"), clear)
    if state.program_running or not state.halted:  # A stopped program has no speed to report.
        yield _check_slider(state.speed_percent)


def _check_controllers(listed: dict[str, Listed] | None, given: str) -> Finding:
    subject = "controllers"
    if listed is None:
        return Finding("problem", subject, "No controller manager answers.", START_DRIVER)
    try:
        name = find_trajectory(listed, given)
    except Refusal as refusal:
        return Finding("problem", subject, "None of them can draw.", str(refusal))
    return Finding("ok", subject, f"{name} is loaded. A drawing activates it.")


def _check_targets(state: DriverState) -> Iterator[Finding]:
    subject, restart = "controllers", "Start the driver with activate_joint_controller:=false."
    for name in state.released:
        text = f"{name} kept a target while the arm could be jogged. It is now deactivated."
        yield Finding("warning", subject, text, restart)
    for name in state.holding:
        text = (
            f"{name} is active. After Pause and a jog, Play would pull the arm back to its target."
        )
        fix = f"Before you jog, run: ros2 control switch_controllers --deactivate {name}"
        yield Finding("warning", subject, text, fix)


def check_model(cell: Cell, software: tuple[int, int]) -> Finding:
    """Check that the robot's software is of the series that the cell's arm belongs to."""
    try:
        require_software(cell.arm.robot, *software)
    except Refusal as refusal:
        return Finding("problem", "model", str(refusal))
    major, minor = software
    if minor < OLDEST_SOFTWARE.get(major, 0):
        text = f"PolyScope {major}.{minor} lacks readings that some releases of the driver need."
        return Finding("warning", "model", text, f"Update to {major}.{OLDEST_SOFTWARE[major]}.")
    return Finding("ok", "model", f"PolyScope {major}.{minor} suits a {cell.arm.name}.")


def check_rclpy(version: str) -> Iterator[Finding]:
    """Warn of the releases of rclpy that are known to break actions."""
    if version in ("7.1.8", "7.1.9"):
        text = f"rclpy {version} can send an action's result empty, which aborts a drawing."
        yield Finding("warning", "ROS", text, "Update rclpy's package.")


def _check_program(running: bool | None, mock: bool) -> Finding:
    if running:
        return Finding("ok", "program", "External Control is running.")
    if running is None and mock:
        return Finding("note", "program", "Not reported, as on mock hardware.")
    text = "It has not run yet." if running is None else "It has stopped."
    return Finding("problem", "program", text, START_PROGRAM)


def _check_mode(subject: str, mode: str | None, fine: tuple[str, ...], fix: str) -> Finding:
    if mode is None:
        return Finding("note", subject, "Not reported, as on mock hardware.")
    if mode in fine:
        return Finding("ok", subject, f"{mode.capitalize()}.")
    return Finding("problem", subject, f"{mode.capitalize()}.", fix)


def _check_slider(percent: float | None) -> Finding:
    subject = "speed slider"
    if percent is None or math.isnan(percent):
        return Finding("note", subject, "Not reported, so it is taken to be at 100%.")
    if percent <= 0:
        fix = "Continue the program if it is paused or stopped, and raise the slider."
        return Finding("problem", subject, "Speed scaling is 0%, so nothing would move.", fix)
    if percent < 99.5:
        text = f"At {percent:.3g}%, so a drawing takes {100 / percent:.1f} times as long."
        return Finding(
            "warning", subject, text, "Raise it on the teach pendant when you are ready."
        )
    return Finding("ok", subject, "At 100%.")
