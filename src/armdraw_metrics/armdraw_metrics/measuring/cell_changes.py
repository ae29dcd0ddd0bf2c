"""How a cell differs from the one that a run was drawn in."""

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_metrics.storage.run import Run
from armdraw_model import se3
from armdraw_model.cell import Cell
from armdraw_model.description import joint_origins

LEAST_SHIFT, LEAST_TURN = 2e-5, 1e-4
"""What is too small to show in the ink, m and rad."""


def cell_changes(run: Run, cell: Cell) -> list[str]:
    """Say, in a clause each, what would put new ink elsewhere than the run's."""
    same_arm = cell.arm.name == run.arm.name
    pen = _moved(run, cell, "tool0-pen_tip", "the pen's tip") if same_arm else []
    return pen + _sheet_changes(run, cell)


def require_same_sheet(run: Run, cell: Cell) -> None:
    """Refuse to add ink to a run's if the cell no longer has the sheet where that run had it."""
    if changes := _sheet_changes(run, cell):
        raise Refusal(
            f"Since that run, {' and '.join(changes)}, so the new ink would not meet the old. If "
            "you taught the half-drawn sheet again where it lies now, add --same-sheet. For a new "
            "sheet, use armdraw rerun."
        )


def _sheet_changes(run: Run, cell: Cell) -> list[str]:
    if cell.arm.name != run.arm.name:
        return [f"the robot has changed from {run.arm.name} to {cell.arm.name}"]
    resized = not np.allclose(cell.paper_size, run.paper_size, atol=1e-5)
    return _moved(run, cell, "base-paper", "the paper") + ["the paper's size has changed"] * resized


def _moved(run: Run, cell: Cell, joint: str, part: str) -> list[str]:
    [then], [now] = (joint_origins(urdf, [joint]) for urdf in (run.urdf, cell.urdf()))
    change = se3.inverse(then) @ now
    shift, turn = np.linalg.norm(change[:3, 3]), np.linalg.norm(se3.so3_log(change[:3, :3]))
    if shift <= LEAST_SHIFT and turn <= LEAST_TURN:
        return []
    moved = f"moved by {1000 * shift:.2f} mm and turned by {np.degrees(turn):.2f}°"
    return [f"{part} has {moved} in the cell file"]
