"""armdraw doctor."""

import contextlib
import dataclasses
import importlib.metadata
import os
from collections.abc import Iterator

import typer

from armdraw_bringup.domain import given_domain, has_participants
from armdraw_bringup.settings import Settings
from armdraw_cli.diagnosis.cell import check_calibration, check_cell
from armdraw_cli.diagnosis.computer import (
    ROS_MODULES,
    check_computer,
    check_installation,
    check_modules,
    check_rclpy,
)
from armdraw_cli.diagnosis.driver import START_DRIVER, DriverState, check_driver, check_model
from armdraw_cli.diagnosis.findings import Finding, show
from armdraw_cli.flags import all_but, with_settings
from armdraw_common.errors import Refusal
from armdraw_model.cell import Cell
from armdraw_model.robots import UR_JOINTS

PATIENCE = 5.0
"""How long a driver that is there may take to answer, s."""


@with_settings(*all_but("target", "cell", "robot", "trajectory_controller", "steady_readings"))
def command(settings: Settings) -> None:
    """Check this computer, the cell and the robot's driver, and say what to do. Nothing moves.

    On a robot that is stopped or paused, it deactivates a controller that keeps a stale target.
    The exit status is 0 if the target has all that it needs, and else 1.

    Example: armdraw doctor --target robot --cell cell.yaml
    """
    target = settings.target
    if problems := show(_examine(settings)):
        print(f"\nNot ready for --target {target}: {problems} problem{'s' * (problems > 1)}.")
        raise typer.Exit(1)
    print(f"\nReady for --target {target}.")


def _examine(settings: Settings) -> Iterator[Finding]:
    yield (ros := check_modules("ROS", ROS_MODULES))
    yield from check_installation(settings.target)
    yield from check_computer(settings.target)
    cell = None
    try:
        cell = settings.load_cell()
        yield from check_cell(cell, settings.cell, settings.target)
    except Refusal as refusal:
        yield Finding("problem", "cell", str(refusal))
    try:
        domain = given_domain() or 0
    except Refusal as refusal:
        yield Finding("problem", "ROS", str(refusal))
        return
    if ros.level == "ok":
        for found in importlib.metadata.distributions(name="rclpy"):
            yield from check_rclpy(found.version)
        yield from _examine_domain(settings, cell, domain)


def _examine_domain(settings: Settings, cell: Cell | None, domain: int) -> Iterator[Finding]:
    """Check the domain's driver. Only a robot needs one, so for other targets it is just noted."""
    real = settings.target.may_be_physical
    if not real:
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    of_ur = not cell or bool(cell.arm.robot.series)
    state = _survey(settings, cell) if real or has_participants(domain) else None
    findings: list[Finding] = []
    if state:
        findings += check_driver(state, settings.trajectory_controller, of_ur)
    elif real:
        text = (
            f"None in ROS domain {domain}, so controllers, program, modes and slider are unknown."
        )
        findings.append(Finding("problem", "driver", text, START_DRIVER))
    else:
        text = f"None on this computer in ROS domain {domain}, and {settings.target} needs none."
        fix = "To check a robot's controllers, program, modes and calibration, add --target robot."
        findings.append(Finding("note", "driver", text, fix))
    if cell and state and state.software and of_ur:
        findings.append(check_model(cell, state.software))
    if cell and (real or state):
        findings.append(check_calibration(cell, state.description if state else ""))
    for finding in findings:
        yield finding if real or finding.level == "ok" else finding._replace(level="note")
    if state and not real and given_domain() is not None:
        text = f"A simulation will not share ROS domain {domain} with that arm."
        yield Finding("warning", "ROS", text, "Unset ROS_DOMAIN_ID, or set it to another number.")


def _survey(settings: Settings, cell: Cell | None) -> DriverState | None:
    from armdraw_cli.nodes.listener import Listener  # Only once ROS is known to load.

    joints = cell.arm.joint_names if cell else UR_JOINTS
    with contextlib.closing(Listener(joints, PATIENCE, steady=settings.steady_readings)) as arm:
        state = arm.survey()
        if cell and not cell.arm.robot.series:  # It has no Pause, after which Play would pull it.
            return state
        if state and state.holding and state.halted and settings.target.may_be_physical:
            return dataclasses.replace(state, holding=(), released=tuple(arm.release()))
        return state
