"""The published descriptions in PyPI's example-robot-data. Without it, a test skips."""

import importlib.metadata
from pathlib import Path

import pytest

from armdraw_model.cell_file import update_cell_file

PUBLISHED = {
    "Panda": ("panda_description/urdf/panda.urdf", "panda_link8"),
    "Kinova Jaco 2": ("kinova_description/robots/kinova.urdf", "j2s6s200_end_effector"),
    "xArm 7": ("xarm_description/urdf/xarm7.urdf", "link_eef"),
    "SO-100": ("so_arm_description/urdf/so100.urdf", "gripper"),
    "SO-101": ("so_arm_description/urdf/so101.urdf", "gripper_frame_link"),
}
"""Each arm's file and flange."""


def published_file(file: str) -> Path:
    """Return the path of one of the package's files."""
    try:
        data = importlib.metadata.distribution("example-robot-data")
    except importlib.metadata.PackageNotFoundError:
        pytest.skip("example-robot-data is not installed")
    return Path(str(data.locate_file(f"cmeel.prefix/share/example-robot-data/robots/{file}")))


def published_cell(folder: Path, name: str) -> Path:
    """Write the cell file of an arm, with no setting but its flange."""
    file, flange = PUBLISHED[name]
    update_cell_file(
        path := folder / f"{name}.yaml", robot=str(published_file(file)), flange=flange
    )
    return path
