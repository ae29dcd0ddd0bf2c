"""A cell in which a circle passes near the elbow's singularity, to compare the schemes in."""

import dataclasses
from pathlib import Path

import numpy as np
from scipy.optimize import brentq

from armdraw_model import load_cell, se3
from armdraw_model.arrays import Array
from armdraw_model.cell_file import update_cell_file

ELBOW_ANGLE = 0.05
"""How nearly straight the arm gets, rad."""


def write_singular_cell(path: Path, robot: str, points: Array) -> None:
    """Slide a UR's paper away from it until one of ``points`` (n, 2), m, is barely in reach."""
    cell = load_cell(robot=robot)
    centre, rotation = cell.paper_in_base[:3, 3], cell.paper_in_base[:3, :3]
    poses = cell.upright_poses(np.pad(points, ((0, 0), (0, 1))))

    def spare_angle(stretch: float) -> float:
        moved = dataclasses.replace(cell, paper_in_base=se3.make_pose(stretch * centre, rotation))
        elbow = moved.joints_for(poses, cell.arm.home)[:, 2]
        return float(np.nan_to_num(np.abs(elbow)).min()) - ELBOW_ANGLE

    position = brentq(spare_angle, 1, 3) * centre
    paper = {"frame": "base", "position_m": position, "rpy_rad": se3.to_rpy(rotation)}
    update_cell_file(path, robot=robot, paper=paper)
