"""One joint's loop under any law, for the labs that measure its responses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from armdraw_common import plugins
from armdraw_common.errors import Refusal, RunFailure
from armdraw_common.options import option
from armdraw_controllers.gains import read_gains
from armdraw_controllers.plugins import load_controller
from armdraw_labs.options import COMMAS, LabOptions
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.dynamics import Dynamics
from armdraw_plant.drives import FASTEST_COMMAND, Servo
from armdraw_plant.physics import STEP, Physics
from armdraw_plant.plant_settings import PlantSettings, load_plant_settings

Names = Annotated[list[str], Field(min_length=1, max_length=8), COMMAS]

SERVO = (
    "The law servo is the simulated robot's own position loop, which gets a command in each of "
    "the driver's cycles. The other laws set the torques every 1 ms."
)


class LoopOptions(LabOptions):
    """Which loops are measured."""

    controllers: Names = option(
        ["servo", "pd-gravity", "computed-torque"], "servo, installed laws, or file.py:Class."
    )
    gains: str = option("", "For each law but servo: kp=900,kd=60, or pd.kp=900 for one alone.")
    plants: Names = option(["ideal"], "Each is ideal, realistic or a plant file.")
    robot: str = option("ur5", "The arm, which stands in its home pose.")
    joint: int = option(1, "The joint, counted from 1 at the base.", ge=1)

    def loops(self) -> dict[str, "JointLoop"]:
        """Set up each law on each plant, by the name of its case."""
        cell, gains = load_cell(robot=self.robot), read_gains(self.gains)
        if self.joint > cell.arm.dof:
            raise Refusal(f"--joint is {self.joint}, and the {cell.arm.name} has {cell.arm.dof}.")
        laws = {plugins.short_name(law): law for law in self.controllers}
        plants = {Path(plant).stem: plant for plant in self.plants}
        if len(laws) * len(plants) < len(self.controllers) * len(self.plants):
            raise Refusal("Two laws or two plants have the same name. Give each once.")
        if "servo" in gains or (gains and [*laws] == ["servo"]):
            raise Refusal("servo has no --gains. Name another law with --controllers.")
        shared = {key: value for key, value in gains.items() if key not in laws}
        return {
            f"{name}-{label}" if plants.keys() - {label} else name: JointLoop(
                cell, load_plant_settings(plant), law, shared | gains.get(name, {}), self.joint - 1
            )
            for name, law in laws.items()
            for label, plant in plants.items()
        }


class Response(NamedTuple):
    """The joint at each 1 ms step, each (n,).

    Attributes:
        angle: Measured at the step's start, from the home pose, rad.
        asked: The law's torque, N m.
        applied: That with the injected torque, within the motor's limit, N m.
        saturated: Whether any motor was at its limit.
    """

    angle: Array
    asked: Array
    applied: Array
    saturated: Array


class _Tapped(Physics):
    """A plant that adds a torque to one joint's, and keeps a row of a ``Response`` each step."""

    joint: int
    injected: Array
    rows: list[tuple[float, float, float, bool]]

    def step(self, torque: ArrayLike) -> Array:
        joint, whole = self.joint, np.array(torque)
        angle, asked = self.measure()[0][joint], whole[joint]
        whole[joint] += self.injected[len(self.rows)]
        applied = super().step(whole)
        self.rows.append((angle, asked, applied[joint], bool((applied != whole).any())))
        return applied


@dataclass(frozen=True)
class JointLoop:
    """A law that holds the home pose on a plant, and the ``joint`` that is studied, from 0."""

    cell: Cell
    plant: PlantSettings
    law: str
    gains: dict[str, Any]
    joint: int

    @property
    def cycle(self) -> int:
        """The number of steps from one of its commands to the next."""
        return round(1 / (self.cell.arm.rate_hz * STEP)) if self.law == "servo" else 1

    def respond(self, command: Array, injected: Array) -> Response:
        """Run from rest, for as many whole cycles as ``injected`` covers.

        Args:
            command: The joint's angle from home, its rate and its acceleration, (3, n + 1).
            injected: Added to the law's torque in each step, (n,), N m.
        """
        arm, dynamics, cycle = self.cell.arm, Dynamics(self.cell), self.cycle
        physics = _Tapped(self.cell, self.plant)
        physics.joint, physics.injected, physics.rows = self.joint, injected, []
        wanted = command.T[..., None] * np.eye(arm.dof)[self.joint]
        wanted[:, 0] += arm.home
        try:
            if self.law == "servo":
                self._check_jump(command[0, ::cycle])
                servo = Servo(arm, physics, dynamics, self.plant, cycle)
                for step in range(0, len(injected) - cycle + 1, cycle):
                    servo.cycle(np.vstack([wanted[step, :2], wanted[step + cycle, :2]]))
            else:
                law = load_controller(self.law, dynamics, arm.name, STEP, self.gains)
                for reference in wanted[:-1]:
                    physics.step(law.torque(*physics.measure(), *reference))
        except RunFailure as failure:
            raise RunFailure(f"Under {self.law}: {failure}") from failure
        angle, asked, applied, saturated = np.array(physics.rows).T
        return Response(angle - arm.home[self.joint], asked, applied, saturated > 0)

    def _check_jump(self, angles: Array) -> None:
        if np.abs(np.diff(angles)).max() > (most := FASTEST_COMMAND * self.cycle * STEP):
            raise Refusal(
                f"The {self.cell.arm.name}'s servo ignores a command that jumps by over {most:g} "
                "rad. Give a smaller one, or leave servo out of --controllers."
            )
