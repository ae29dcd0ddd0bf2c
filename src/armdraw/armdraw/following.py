"""A user's joint reference on the simulated arm. No planner or scheme takes part."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.run_spec import RunSpec
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_core.reports import RunStart
from armdraw_metrics.recording.contact_log import Witnesses
from armdraw_metrics.recording.recorder import OpenRun
from armdraw_metrics.storage.inputs import read_inputs
from armdraw_model.arm import Arm
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.rehearsal import parse_start
from armdraw_trajectories.learning.learner import GIVEN
from armdraw_trajectories.reference import Reference

LONGEST = 600.0
"""The longest reference, s."""


@dataclass(frozen=True)
class ReferenceOrder:
    """A joint reference, the folder for its run, and what to command if not the reference."""

    reference: Reference
    out: str
    command: Reference | None = None
    what = "reference"

    @classmethod
    def checked(cls, reference: Reference, spec: RunSpec) -> "ReferenceOrder":
        """Refuse a reference that does not fit the arm, and options that would have no effect."""
        for name in spec.settings.unusual:
            if not Settings.uses()[name].with_reference:
                raise Refusal(f"{name} has no effect on a joint reference. Leave it out.")
        _check_motion(reference, spec.cell.arm)
        return cls(reference, spec.settings.out)

    def commanded_by(self, command: object, arm: Arm) -> "ReferenceOrder":
        """Return the order with another motion as its command, or refuse that."""
        if not isinstance(command, Reference):
            raise Refusal("The command for a Reference is another Reference.")
        times, own = self.reference.times[[0, -1]], command.times[[0, -1]]
        if not np.allclose(times, own, rtol=0, atol=1e-9):
            raise Refusal(
                f"The command runs from {own[0]:g} to {own[1]:g} s, and its target from "
                f"{times[0]:g} to {times[1]:g} s. Give both the same span."
            )
        _check_motion(command, arm, "command")
        return replace(self, command=command)


def _check_motion(reference: Reference, arm: Arm, name: str = "reference") -> None:
    if reference.q.shape[1] != arm.dof:
        raise Refusal(
            f"The {name} has {reference.q.shape[1]} joints, and the {arm.name} has {arm.dof}."
        )
    if (outside := ((reference.q < arm.lower) | (reference.q > arm.upper)).any(axis=0)).any():
        raise Refusal(
            f"The {name} takes {arm.joint_names[outside.argmax()]} past its limit. Give radians."
        )
    if not 2 / arm.rate_hz <= reference.duration <= LONGEST:
        raise Refusal(
            f"The reference lasts {reference.duration:g} s. Give from {2 / arm.rate_hz:g} to "
            f"{LONGEST:g} s."
        )


def follow(
    spec: RunSpec, order: ReferenceOrder, report: bool, cancel: Callable[[], object]
) -> RunOutcome:
    """Follow a reference from its own first state, or from rest at the settings' ``start``."""
    from armdraw_plant.robot import SimulatedRobot  # MuJoCo is slow to import.

    settings, cell, arm = spec.settings, spec.cell, spec.cell.arm
    wanted = order.reference.resampled(1 / arm.rate_hz)
    start = parse_start(settings.start, arm) if settings.start else wanted.q[0]
    plant = load_plant_settings(settings.plant)
    robot = SimulatedRobot(cell, plant, spec.controller.name, start, True, spec.controller.given)
    robot.release(np.zeros(arm.dof) if settings.start else wanted.v[0])
    unused = {name for name, use in Settings.uses().items() if not use.with_reference}
    record = {key: value for key, value in spec.record().items() if key not in unused}
    if order.command:
        record["notices"] = [GIVEN]
    run = OpenRun(
        RunStart(order.out, {"what": order.what} | record, {}, [], []),
        cell.with_description(robot.urdf),
        True,
        Witnesses(),
        read_inputs(settings.cell, settings.plant),
    )
    try:
        none = np.zeros(len(wanted.times))
        run.trace.add_references(wanted.times, wanted.times, wanted.q, none, none)
        sent = order.command.resampled(1 / arm.rate_hz) if order.command else wanted
        spans = np.stack([sent.q[:-1], sent.v[:-1], sent.q[1:], sent.v[1:]], axis=1)
        run.trace.states.append([0.0, *robot.q, *robot.torque])
        status = "done"
        for time, span in zip(wanted.times[1:].tolist(), spans, strict=True):
            robot.follow(span)
            if robot.failure or cancel():
                status = "aborted" if robot.failure else "cancelled"
                break
            run.trace.add_effort(time, *robot.spent)
            run.trace.states.append([time, *robot.q.tolist(), *robot.torque.tolist()])
        run.write(np.inf)
        summary = run.finish(status, robot.failure, report)
    finally:
        run.close()
    return RunOutcome(summary["status"], summary["reason"], str(run.folder))
