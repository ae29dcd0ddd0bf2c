"""Every option of a run, described once for the command line and the launch files."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, field_validator

from armdraw_bringup.driver_command import LOOPBACK, driver_command
from armdraw_bringup.force_options import check_force
from armdraw_bringup.laws import Laws, plain
from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_controllers.gains import as_text, names_a_file, read_gains
from armdraw_core.parameters import Target, has_robot_rules
from armdraw_model.catalog import DrawingRobotName
from armdraw_model.cell import Cell, load_cell
from armdraw_model.identity import on_this_computer
from armdraw_schemes.catalog import SHIPPED
from armdraw_trajectories.options import DrawingOptions

SCHEMES = SHIPPED

SIMULATION_ONLY = ("plant", "start", "fault", "fast")
DRIVER_ONLY = ("headless", "driver_args")


class Settings(DrawingOptions):
    """A drawing's options, and those of the graph that draws it."""

    by_key: ClassVar[bool] = False
    """Whether the pen comes down in steps at each stroke, until the user says that it touches."""

    robot: DrawingRobotName | None = Field(
        default=None, description="The arm. Default: the cell file's, else ur5."
    )
    scheme: str = Field(
        default="ik",
        description="How the pen's path becomes joint commands: ik, resolved-rate, "
        "jacobian-transpose, or your own, as file.py:Class.",
    )
    force: float | None = Field(
        default=None,
        ge=1,
        le=50,
        description="resolved-rate: hold the pen on the paper with this force, N.",
    )
    wrench: str = Field(
        default="",
        pattern=r"^(/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*)?$",
        description="The WrenchStamped topic of an outside force sensor, in the flange's axes.",
    )
    transpose_steps: int | None = Field(
        default=None,
        ge=1,
        le=1000,
        description="jacobian-transpose: steps in a cycle. 1 is the textbook law.",
    )
    controller: str = Field(
        default="servo",
        description="servo (the robot's own position loop), or a torque plugin: pd, pd-gravity, "
        "computed-torque, adaptive, or your own, as file.py:Class.",
    )
    gains: str = Field(
        default="", description="For the controller and the scheme: kp=900,kd=60, or a YAML file."
    )
    hardware_torque: bool = Field(
        default=False,
        description="Opt in to running the torque plugin through the driver's effort controller. "
        "e-Series only. With --target sim, rehearse that.",
    )
    target: Target = Field(
        default="sim",
        description="The simulated plant; the driver on mock hardware, on the virtual robot, or on "
        "a robot.",
    )
    robot_ip: str = Field(
        default="", description="Start the driver for this robot. Without it, use a running one."
    )
    headless: bool = Field(
        default=False,
        description="Have the driver start the robot's program itself. Needs Remote Control mode.",
    )
    driver_args: str = Field(
        default="", description="More launch arguments for the driver, as 'NAME:=VALUE ...'."
    )
    steady_readings: bool = Field(
        default=False,
        description="The robot's readings have no noise, as URSim's. Never take them for frozen.",
    )
    trajectory_controller: str = Field(
        default="", description="The driver's trajectory controller. Default: the scaled one."
    )
    plant: str = Field(
        default="ideal",
        description="ideal, realistic, warped, or a YAML file of changes to realistic.",
    )
    paper: str = Field(
        default="",
        description="A4, A4-portrait, letter, WxH in mm... Default: the cell file's, else A4.",
    )
    cell: str = Field(default="", description="A cell file: robot, pen, paper, safety, tuning.")
    untuned: bool = Field(default=False, description="Ignore the cell file's tuning.")
    start: str = Field(default="", description="The simulated arm's first joint angles, rad.")
    fault: str = Field(
        default="",
        description="Rehearse KIND@SECONDS after the pen first touches: protective-stop, "
        "speed-slider, lost-states, program-stop, cable, stall, lost-force or frozen-force.",
    )
    fast: bool = Field(default=False, description="Simulate as fast as the machine can.")
    namespace: str = Field(
        default="",
        pattern=r"^(/?[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*)?/?$",
        description="Run the graph under this ROS namespace, such as left, beside other graphs.",
    )
    view: bool = Field(default=False, description="Watch live in a browser.")
    out: str = Field(default="", description="The run folder. Default: a new one under runs/.")

    @field_validator("gains", mode="before")
    @classmethod
    def _gains_as_text(cls, gains: object) -> object:
        return as_text(gains) if isinstance(gains, Mapping) else gains

    @field_validator("namespace")
    @classmethod
    def _absolute(cls, namespace: str) -> str:
        return f"/{namespace.strip('/')}".rstrip("/")

    @property
    def real(self) -> bool:
        """Whether the arm is under a real robot's rules."""
        return has_robot_rules(self.target)

    @property
    def attaches(self) -> bool:
        """Whether the graph uses a driver that is running already."""
        return self.target == "robot" and not self.robot_ip

    @property
    def starts_driver(self) -> bool:
        """Whether the graph starts ur_robot_driver itself."""
        return self.target != "sim" and not self.attaches

    def drawing_options(self) -> DrawingOptions:
        """Return only the drawing's options. They still know which of them were given."""
        own = set(DrawingOptions.model_fields)
        return DrawingOptions(**self.model_dump(include=own, exclude_unset=True))

    def laws(self, cell: Cell) -> Laws:
        """Find the scheme and the controller, and give each its gains."""
        laws = Laws(self.scheme, self.controller, self.gains, cell.arm.name)
        if self.transpose_steps:
            laws.given["scheme"]["steps"] = self.transpose_steps
        return laws

    def with_drawing(self, options: DrawingOptions) -> "Settings":
        """Return these settings with another drawing's options."""
        return self.model_copy(update=options.model_dump())

    def record(self, cell: Cell) -> dict[str, Any]:
        """Return the settings as summary.json keeps them."""
        kept = self.for_cell(cell).model_dump(exclude={"out", "view", "namespace"})
        # The opt-in gets another name, so that a resumed run does not inherit it.
        kept["effort_controller"] = kept.pop("hardware_torque")
        for name in ("cell", "plant", "gains"):  # Absolute, so that a run resumes from anywhere.
            if kept[name] not in ("", "ideal", "realistic", "warped"):
                kept[name] = str(Path(kept[name]).expanduser().absolute())
        if self.gains and not names_a_file(self.gains):
            kept["gains"] = plain(read_gains(self.gains))
        kept |= {role: plugins.absolute(kept[role]) for role in ("scheme", "controller")}
        kept |= self.laws(cell).in_effect(cell, self.hardware_torque)
        size = "x".join(f"{1000 * side:g}" for side in cell.paper_size)
        return kept | {"robot": cell.arm.name, "paper": self.paper or size}

    def checked_cell(self) -> Cell:
        """Refuse settings that are wrong or do not go together, and load their cell."""
        self._check_target()
        cell = load_cell(self.cell or None, self.robot, self.paper or None)
        cell.arm.robot.require("draws")
        if self.hardware_torque or (self.controller != "servo" and self.target != "sim"):
            self._check_hardware_torque(cell)
        if self.target in ("sim", "virtual"):
            self._check_simulation(cell)
        if self.target != "sim":
            cell.arm.robot.require("has_driver", "Use --target sim, or a UR arm.")
        if self.target == "robot" and self.robot_ip and not on_this_computer(self.robot_ip):
            cell.require_taught_on_robot()
        if self.starts_driver:
            address = self.robot_ip or LOOPBACK
            driver_command(cell, self.target == "mock", address, self.headless, self.driver_args)
        if self.target == "robot":
            from armdraw_schemes.check import require_taught

            require_taught(cell)
        if self.untuned or self.hardware_torque:  # The tuning is of the robot's position loop.
            cell = dataclasses.replace(cell, tuning=None)
        self.for_cell(cell)
        self.laws(cell).in_effect(cell, self.hardware_torque)
        check_force(self, cell)
        return cell

    def _check_target(self) -> None:
        given = {
            name
            for name, field in Settings.model_fields.items()
            if getattr(self, name) != field.default
        }
        simulated = {"sim": SIMULATION_ONLY, "virtual": ("plant", "start")}.get(self.target, ())
        for name in given.intersection(SIMULATION_ONLY).difference(simulated):
            raise Refusal(f"--{name} is for the simulated plant. Leave it out, or use sim.")
        if self.robot_ip and self.target in ("sim", "virtual"):
            raise Refusal("--robot-ip names a real robot. Add --target robot, or leave it out.")
        for name in () if self.starts_driver else given.intersection(DRIVER_ONLY):
            raise Refusal(
                f"--{name.replace('_', '-')} is for a driver that armdraw starts. Give --target "
                "robot with --robot-ip, or leave it out."
            )
        if self.namespace and self.starts_driver:
            raise Refusal(
                "The driver's launch file takes no namespace. Start the driver in the namespace "
                "yourself, and use --target robot with no --robot-ip."
            )
        if self.transpose_steps and self.scheme != "jacobian-transpose":
            raise Refusal("--transpose-steps needs --scheme jacobian-transpose.")

    def _check_simulation(self, cell: Cell) -> None:
        from armdraw_plant.plant_settings import load_plant_settings
        from armdraw_plant.rehearsal import parse_fault, parse_start

        load_plant_settings(self.plant)
        parse_start(self.start, cell.arm)
        parse_fault(self.fault)

    def _check_hardware_torque(self, cell: Cell) -> None:
        if self.controller == "servo":
            raise Refusal("--hardware-torque is for a torque plugin. Name one with --controller.")
        if self.target == "mock":
            raise Refusal(
                "Mock hardware ignores torque, so the arm would not move. Use --controller servo, "
                "or rehearse with --target sim --robot ur5e --hardware-torque."
            )
        from armdraw_controllers.hardware_law import HardwareLaw

        HardwareLaw(cell, self.controller, self.laws(cell).given["controller"])
        if self.scheme != "ik":
            raise Refusal(
                f"{self.scheme} streams positions, and the torque node follows whole "
                "trajectories. Use --scheme ik."
            )
        if not self.hardware_torque:
            raise Refusal(
                "A torque plugin takes the place of the robot's own position loop. Read "
                "docs/torque-on-hardware.md, then opt in with --hardware-torque."
            )
