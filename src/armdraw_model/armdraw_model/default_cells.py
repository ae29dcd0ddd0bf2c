"""What a cell is where no file says otherwise: its pen, its sheet and the arm's home."""

import functools
from dataclasses import replace

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model import se3, sheet_search
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.cell import UPRIGHT, Cell
from armdraw_model.clearance import clearances
from armdraw_model.described.arm import DescribedArm
from armdraw_model.paper import paper_size
from armdraw_model.robots import ur_family
from armdraw_model.ur import URArm

START_HEIGHTS = (0.08, 0.04, 0.16)  # m above the sheet's centre, in the order that they are tried
_TIP_ROOM, _ROOM = 0.02, 0.01  # m: for the tip at a start, and for any other part

Triple = tuple[float, float, float]


def default_cell(arm: Arm) -> Cell:
    """Return the simulator's cell, with A4 paper or as much of that as a small arm can draw on.

    A UR holds a 120 mm pen over a sheet on the table, whose reader faces the robot. The planar
    arms' sheet stands in their plane.
    """
    if isinstance(arm, DescribedArm):
        return found_cell(arm)
    if isinstance(arm, URArm):
        pen = se3.make_pose((0, 0, 0.12))
        distance = ur_family()[arm.name]["paper_distance"]
        paper = se3.make_pose((-distance, 0, 0), se3.from_rpy((0, 0, -np.pi / 2)).round())
    else:
        pen = se3.make_pose(rotation=UPRIGHT)
        centre = (1.2, 0, 0.4) if arm.robot.draws else (1, 0, 0)
        paper = se3.make_pose(centre, arm.origins[0, :3, :3])
    return Cell(arm, pen, paper, paper_size("A4"))


@functools.lru_cache(maxsize=8)
def found_cell(
    arm: DescribedArm,
    tip: Triple | None = None,
    rpy: Triple | None = None,
    paper: tuple[float, ...] | None = None,
) -> Cell:
    """Return the cell of an arm from a file, around what a cell file gives of it.

    That is the pen's tip and rotation in ``tool0``, and the paper's pose in ``base``, flattened.
    """
    from armdraw_model.described import pens  # No other arm needs coal.

    if arm.lacks:
        raise Refusal(arm.lacks)
    arm.robot.require("draws", "Two joints draw only if their axes are parallel.")
    held = [pens.pen_along(arm, se3.from_rpy(rpy))] if rpy else pens.likely_pens(arm)
    held = [se3.make_pose(tip, pen[:3, :3]) if tip else pen for pen in held]
    lever = (arm.tool_in_link @ held[0])[:2, 3]
    if arm.dof == 2 and np.hypot(*lever) < 0.01 * arm.reach:
        raise Refusal(
            f"The pen of the {arm.name} is on the axis of its last joint, which so cannot move it. "
            "Give the last link its length: as 'tool: {xyz: [LENGTH, 0, 0]}' in a modified DH "
            "table, or as pen.tip_m in the cell file."
        )
    placed = np.eye(4) if paper is None else np.reshape(paper, (4, 4))
    cells = [Cell(arm, pen, placed, paper_size("A4")) for pen in held]
    if paper is None:
        is_open = arm.dof in (3, 4) and not (arm.is_planar or tip or rpy)
        others = pens.pens_across(arm) if is_open else []
        cell = sheet_search.with_sheet(cells, [replace(cells[0], pen_in_tool=p) for p in others])
        return cell if rpy else _with_yaw_in_reach(cell)
    cells = [replace(cell, table_height=cell.default_table_height) for cell in cells]
    return sheet_search.with_home(cells) if len(cells) > 1 and arm.dof < 5 else cells[0]


def _with_yaw_in_reach(cell: Cell) -> Cell:
    """Turn the pen's frame round, if a pose with no yaw would be nearly half a turn from home."""
    if cell.arm.dof < 6 or cell.pen_pose(cell.arm.home)[:3, 0] @ UPRIGHT[0] > -0.2:
        return cell
    return replace(cell, pen_in_tool=cell.pen_in_tool @ np.diag([-1.0, -1.0, 1.0, 1.0]))


def with_clear_start(cell: Cell) -> Cell:
    """Return the cell with the arm's home, or with another if that does not suit the sheet."""
    if not cell.arm.closed_form:
        return sheet_search.with_home([cell])
    return replace(cell, arm=replace(cell.arm, home=_clear_start(cell)))


def _clear_start(cell: Cell) -> Array:
    """Return the arm's home, or if that is not clear in this cell, a pose in front of the sheet."""
    arm = cell.arm

    def room(q: Array) -> float:
        return min(map(float, clearances(cell, q).values()))

    if not cell.can_lift or (cell.pen_pose(arm.home)[2, 3] > _TIP_ROOM and room(arm.home) > _ROOM):
        return arm.home
    pens = cell.upright_poses([(0, 0, height) for height in (0.0, *START_HEIGHTS)])
    poses = arm.ik_batch(cell.paper_in_base @ pens @ se3.inverse(cell.pen_in_tool))
    poses = arm.home + se3.wrap(poses - arm.home)
    poses += 2 * np.pi * ((poses < arm.lower).astype(int) - (poses > arm.upper))
    usual = int(arm.branch(arm.home))
    for branch in sorted(range(poses.shape[1]), key=lambda other: (other ^ usual).bit_count()):
        touching, *above = poses[:, branch]
        for q in above if room(touching) > 0 else ():
            if ((q > arm.lower) & (q < arm.upper)).all() and room(q) > _ROOM:
                return np.array(q)
    return arm.home
