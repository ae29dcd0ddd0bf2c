"""The controllers that the plant lists, and the rules for switching between them."""

from collections.abc import Sequence

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_model.catalog import Robot

SCALED, PLAIN = names.TRAJECTORY_CONTROLLERS
POSITION = names.FORWARD_POSITION_CONTROLLER
PASSTHROUGH = names.PASSTHROUGH_CONTROLLER
EFFORT = names.FORWARD_EFFORT_CONTROLLER

MOTION_CONTROLLERS = {
    SCALED: "ur_controllers/ScaledJointTrajectoryController",
    PLAIN: "joint_trajectory_controller/JointTrajectoryController",
    PASSTHROUGH: "ur_controllers/PassthroughTrajectoryController",
    POSITION: "position_controllers/JointGroupPositionController",
    EFFORT: "effort_controllers/JointGroupEffortController",
}
"""Each one's type. They all command every joint, so at most one is active."""

BROADCASTERS = {
    "joint_state_broadcaster": "joint_state_broadcaster/JointStateBroadcaster",
    "io_and_status_controller": "ur_controllers/GPIOController",
    "speed_scaling_state_broadcaster": "ur_controllers/SpeedScalingStateBroadcaster",
}
"""Each one's type. They are always active."""


def after_switch(
    active: str | None,
    activate: Sequence[str],
    deactivate: Sequence[str],
    strict: bool,
    robot: Robot,
) -> str | None:
    """Return the motion controller that a request leaves active, or refuse the whole request.

    Unless it is ``strict``, a controller that is already as asked is passed over, and so is an
    unknown name beside a known one.
    """
    kept = None if active in deactivate else active
    for asked in (activate, deactivate):
        unknown = [name for name in asked if name not in MOTION_CONTROLLERS]
        if unknown and (strict or len(unknown) == len(asked)):
            raise Refusal(f"The plant switches {', '.join(MOTION_CONTROLLERS)}, not {unknown[0]}.")
    if strict:
        if kept in activate:
            raise Refusal(f"{kept} is already active.")
        if idle := [name for name in deactivate if name != active]:
            raise Refusal(f"{idle[0]} is not active.")
    wanted = sorted({kept, *activate} & MOTION_CONTROLLERS.keys(), key=str)
    if len(wanted) > 1:
        raise Refusal(f"{wanted[0]} and {wanted[1]} command the same joints. Deactivate one.")
    if EFFORT in wanted:
        robot.require("takes_torque")
    return wanted[0] if wanted else None


def after_step(name: str, state: str | None, step: str) -> str | None:
    """Return a controller's state after it is loaded, configured or unloaded. None is unloaded."""
    steps = {
        ("load", None): "unconfigured",
        ("configure", "unconfigured"): "inactive",
        ("configure", "inactive"): "inactive",
        ("unload", "unconfigured"): None,
        ("unload", "inactive"): None,
    }
    if name not in MOTION_CONTROLLERS or (step, state) not in steps:
        raise Refusal(f"The plant cannot {step} {name}, which is {state or 'not loaded'}.")
    return steps[step, state]
