"""How a cell differs from the one that a run was drawn in."""

from xml.etree import ElementTree

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_metrics.run import Run
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

LEAST_SHIFT, LEAST_TURN = 2e-5, 1e-4
"""What is too small to show in the ink, m and rad."""


def cell_changes(run: Run, cell: Cell) -> list[str]:
    """Say, in a clause each, what would put new ink elsewhere than the run's."""
    same_arm = cell.arm.name == run.arm.name
    pen = _moved(run, cell, "pen_tip", "the pen's tip") if same_arm else []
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
    return _moved(run, cell, "paper", "the paper") + ["the paper's size has changed"] * resized


def _moved(run: Run, cell: Cell, link: str, part: str) -> list[str]:
    change = se3.inverse(_origin(run.urdf, link)) @ _origin(cell.urdf(), link)
    shift, turn = np.linalg.norm(change[:3, 3]), np.linalg.norm(se3.so3_log(change[:3, :3]))
    if shift <= LEAST_SHIFT and turn <= LEAST_TURN:
        return []
    moved = f"moved by {1000 * shift:.2f} mm and turned by {np.degrees(turn):.2f}°"
    return [f"{part} has {moved} in the cell file"]


def _origin(urdf: str, link: str) -> Array:
    """Return a link's pose (4, 4) in its parent."""
    origin = ElementTree.fromstring(urdf).find(f"joint/child[@link='{link}']/../origin")
    keys = {} if origin is None else origin.attrib
    xyz, rpy = (np.array(keys.get(key, "0 0 0").split(), dtype=float) for key in ("xyz", "rpy"))
    return se3.make_pose(xyz, se3.from_rpy(rpy))
