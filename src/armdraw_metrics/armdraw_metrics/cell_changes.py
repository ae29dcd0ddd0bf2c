"""How a cell differs from the one that a run was drawn in."""

from xml.etree import ElementTree

import numpy as np

from armdraw_metrics.run import Run
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

PARTS = {"pen_tip": "the pen's tip", "paper": "the paper"}

LEAST_SHIFT, LEAST_TURN = 2e-5, 1e-4
"""What is too small to show in the ink, m and rad."""


def cell_changes(run: Run, cell: Cell) -> list[str]:
    """Say, in a clause each, what would put new ink elsewhere than the run's."""
    if cell.arm.name != run.arm.name:
        return [f"the robot has changed from {run.arm.name} to {cell.arm.name}"]
    changes = []
    for link, part in PARTS.items():
        change = se3.inverse(_origin(run.urdf, link)) @ _origin(cell.urdf(), link)
        shift, turn = np.linalg.norm(change[:3, 3]), np.linalg.norm(se3.so3_log(change[:3, :3]))
        if shift > LEAST_SHIFT or turn > LEAST_TURN:
            moved = f"moved by {1000 * shift:.2f} mm and turned by {np.degrees(turn):.2f}°"
            changes.append(f"{part} has {moved} in the cell file")
    if not np.allclose(cell.paper_size, run.paper_size, atol=1e-5):
        changes.append("the paper's size has changed")
    return changes


def _origin(urdf: str, link: str) -> Array:
    """Return a link's pose (4, 4) in its parent."""
    from scipy.spatial.transform import Rotation

    origin = ElementTree.fromstring(urdf).find(f"joint/child[@link='{link}']/../origin")
    keys = {} if origin is None else origin.attrib
    xyz, rpy = (np.array(keys.get(key, "0 0 0").split(), dtype=float) for key in ("xyz", "rpy"))
    return se3.make_pose(xyz, Rotation.from_euler("xyz", rpy).as_matrix())
