"""Checks of a running driver, and of its robot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from armdraw_cli.diagnosis.findings import Finding
from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_core.robot_status import START_PROGRAM
from armdraw_model.cell import Cell
from armdraw_model.identity import is_mock, require_software
from armdraw_schemes.driver.controllers import find_trajectory
from armdraw_schemes.driver.driver_port import Listed

START_DRIVER = (
    "Start ur_robot_driver, or another arm's ros2_control, and check that ROS_DOMAIN_ID is the "
    "same for both."
)

OLDEST_SOFTWARE = {3: 15, 5: 11, 10: 7}
"""For each major version of PolyScope, the oldest minor version that we advise."""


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
