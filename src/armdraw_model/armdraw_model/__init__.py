"""Kinematics, dynamics and the cell: the robot, its pen and the paper. No ROS."""

from dataclasses import replace
from pathlib import Path

from armdraw_model.catalog import DEFAULT_ROBOT
from armdraw_model.cell import Cell
from armdraw_model.default_cells import default_cell, with_clear_start
from armdraw_model.paper import paper_size
from armdraw_model.robots import load_arm

__all__ = ["load_arm", "load_cell"]


def load_cell(
    path: str | Path | None = None, robot: str | Path | None = None, paper: str | None = None
) -> Cell:
    """Return the cell in a cell file, or the simulator's.

    ``robot``, a name or a file, must agree with the cell's; with neither, it is the ur5. ``paper``
    (A4, A3, letter or WxH in mm) replaces the file's size, about the same centre. It cannot enlarge
    a sheet that was taught on a robot.
    """
    if path is None:
        cell = default_cell(load_arm(robot or DEFAULT_ROBOT))
        if paper is None:
            return cell
        cell = replace(cell, paper_size=paper_size(paper))
        return cell if cell.arm.closed_form else with_clear_start(cell)
    from armdraw_model.cell_file import read_cell  # pydantic is slow to import

    return read_cell(Path(path), robot, paper)
