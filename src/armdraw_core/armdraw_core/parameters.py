"""What the nodes' parameter models are built from. Each node has one model of its own."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from armdraw_model.cell import Cell, load_cell

Target = Literal["sim", "mock", "virtual", "robot"]


def has_robot_rules(target: str) -> bool:
    """Tell whether a target follows a real robot's rules, such as arming and short time-outs."""
    return target in ("virtual", "robot")


class NodeParameters(BaseModel):
    """Every field is a read-only ROS parameter. By default, a node assumes a real arm."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    target: Target = "robot"
    fast: bool = False

    @property
    def real(self) -> bool:
        """Whether the arm is under a real robot's rules."""
        return has_robot_rules(self.target)


class CellParameters(NodeParameters):
    """The parameters of a node that needs the cell. An empty one takes its default."""

    cell: str = ""
    robot: str = ""
    paper: str = ""

    def load_cell(self) -> Cell:
        """Load the cell that these parameters give."""
        return load_cell(self.cell or None, robot=self.robot or None, paper=self.paper or None)
