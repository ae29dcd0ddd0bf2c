"""Loads armdraw's C++ plugins into the driver's controller manager."""

from collections.abc import Mapping
from typing import Any

from armdraw_common.errors import Refusal
from armdraw_controllers.parameters import PLUGIN_PACKAGE
from armdraw_core import names
from armdraw_model.identity import is_real, robot_address
from armdraw_schemes.driver.robot_view import RobotView

GUARD_TYPE = f"{PLUGIN_PACKAGE}/GuardedPositionController"

SOURCE_PLUGINS = (
    f"Build {PLUGIN_PACKAGE}, as ./armdraw does, and source it where the driver starts."
)
NO_GUARD = (
    f"The driver could not load {GUARD_TYPE}. Without it, if armdraw were killed, Play would pull "
    f"a jogged arm back. {SOURCE_PLUGINS}"
)


async def load_plugin(
    robot: RobotView, name: str, plugin: str, parameters: Mapping[str, Any]
) -> bool:
    """Load a controller of the type ``plugin``, and tell whether the driver now has it."""
    if await robot.port.define(name, plugin, parameters):
        await robot.port.change("load", name)
    # A first load can outlast the wait for its answer, so the list decides.
    return await robot.controllers.look() and name in robot.controllers.listed


async def position_controller(robot: RobotView) -> tuple[str, tuple[str, ...]]:
    """Name the controller to stream positions to, and say what the user should know of it.

    Behind ur_robot_driver that is the guard, which reads the forward controller's topic.

    Raises:
        Refusal: A physical robot's driver cannot load the guard.
    """
    forward, guard = names.FORWARD_POSITION_CONTROLLER, names.GUARDED_POSITION_CONTROLLER
    if robot_address(robot.description) is None:
        return forward, ()
    given = {"joints": robot.cell.arm.joint_names, "commands_topic": names.commands_topic(forward)}
    if guard in robot.controllers.listed or await load_plugin(robot, guard, GUARD_TYPE, given):
        await robot.controllers.configure([guard])  # So that it listens before it is activated.
        return guard, ()
    if is_real(robot.description):
        raise Refusal(f"{NO_GUARD} Or use --scheme ik.")
    return forward, (f"{NO_GUARD} A physical robot would refuse this drawing.",)
