"""Which commander a scheme needs."""

from collections.abc import Mapping
from typing import Any

from armdraw_core.stepper import Stepper
from armdraw_schemes.catalog import law_type, make_law
from armdraw_schemes.commander import Commander
from armdraw_schemes.robot_view import RobotView
from armdraw_schemes.streamer import Streamer
from armdraw_schemes.torque_sender import TorqueSender
from armdraw_schemes.trajectory_sender import TrajectorySender


def sender_type(torque: bool) -> type[TrajectorySender]:
    """Return what sends ``ik``'s joint plan: to the ``torque`` node, or to the driver."""
    return TorqueSender if torque else TrajectorySender


def make_commander(
    scheme: str, torque: bool, gains: Mapping[str, Any], robot: RobotView, stepper: Stepper
) -> Commander:
    """Make a scheme's commander. ``gains`` override its law's defaults."""
    law = law_type(scheme)
    if law is None:
        return sender_type(torque)(robot, stepper)
    return Streamer(robot, stepper, lambda: make_law(scheme, law, robot.cell, gains))
