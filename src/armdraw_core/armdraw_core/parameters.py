"""The options that all nodes share.

A package declares the options of its own node. That node takes each as a read-only ROS parameter,
and ``armdraw_bringup.settings`` gathers them all for the command, Python and the launch files.
"""

import json
from typing import Literal

from pydantic import BaseModel

from armdraw_common.options import Need, Options, option
from armdraw_core.target import Target
from armdraw_model import load_cell
from armdraw_model.catalog import robot_names
from armdraw_model.cell import Cell

ON_THE_PLANT = Need("--target sim", lambda options, _: not options.target.uses_driver)

Playback = Literal["robot", "computer"]
"""Which of the two turns the plan's knots into motion."""

Parameters = dict[str, str | float | int | bool]


def as_parameters(options: BaseModel, only_given: bool = False) -> Parameters:
    """Return options as ROS takes them: a mapping as JSON, and nothing for None."""
    values = options.model_dump(mode="json", exclude_unset=only_given, exclude_none=True)
    return {k: json.dumps(v) if isinstance(v, dict) else v for k, v in values.items()}


class TargetOptions(Options):
    """What a node talks to. Unless it is told, a node assumes a real arm."""

    target: Target = Target.ROBOT
    fast: bool = option(
        False,
        "Simulate as fast as the machine can.",
        needs=ON_THE_PLANT,
        with_reference=True,
        inherited_by=["rerun"],
        varies=False,
    )

    @property
    def real(self) -> bool:
        """Whether the arm is under a real robot's rules."""
        return self.target.has_robot_rules


class CellOptions(TargetOptions):
    """The options of a node that needs the cell."""

    robot: str = option(
        "",
        f"The arm: {', '.join(robot_names('draws'))}, or a URDF, xacro or DH file. "
        "Default: the cell file's, else ur5.",
        with_reference=True,
    )
    cell: str = option("", "A cell file: robot, pen, paper, safety, tuning.", with_reference=True)
    paper: str = option(
        "", "A4, A4-portrait, letter, WxH in mm... Default: the cell file's, else A4."
    )

    def load_cell(self) -> Cell:
        """Load the cell that these options give."""
        return load_cell(self.cell or None, robot=self.robot or None, paper=self.paper or None)
