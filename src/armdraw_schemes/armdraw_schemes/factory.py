"""Builds the scheme's logic from its parameters, for its node and for one process alike."""

from collections.abc import Callable

from armdraw_core.reports import References
from armdraw_core.stepper import Stepper
from armdraw_core.supervisor import Supervisor
from armdraw_model.cell import Cell
from armdraw_schemes.commanding.commander import Commander
from armdraw_schemes.commanding.player import Player
from armdraw_schemes.commanding.streamer import Streamer
from armdraw_schemes.commanding.torque_sender import TorqueSender
from armdraw_schemes.commanding.trajectory_sender import TrajectorySender
from armdraw_schemes.driver.driver_port import DriverPort
from armdraw_schemes.driver.robot_view import RobotView
from armdraw_schemes.motion import Motion
from armdraw_schemes.parameters import SchemeOptions, SchemeParameters


def commander_type(options: SchemeOptions) -> type[Commander]:
    """Choose what commands the joints."""
    if options.scheme != "ik":
        return Streamer
    if options.playback == "robot":
        return Player
    if options.law_in_driver:
        from armdraw_schemes.commanding.native_sender import (
            NativeSender,  # It imports Pinocchio, slowly.
        )

        return NativeSender
    return TorqueSender if options.hardware_torque else TrajectorySender


def make_motion(
    parameters: SchemeParameters,
    cell: Cell,
    port: DriverPort,
    supervisor: Supervisor,
    stepper: Stepper,
    send_references: Callable[[References], None],
) -> tuple[RobotView, Motion]:
    """Return what is told of the robot, and what moves it. Refuse a law that cannot start."""
    robot = RobotView(parameters, cell, port, stepper)
    commander = commander_type(parameters)(robot, stepper)
    return robot, Motion(commander, supervisor, stepper, send_references)
