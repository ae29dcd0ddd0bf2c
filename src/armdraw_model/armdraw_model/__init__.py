"""Kinematics, dynamics and the cell: the robot, its pen and the paper. No ROS."""

from armdraw_model.arm import load_arm
from armdraw_model.cell import load_cell

__all__ = ["load_arm", "load_cell"]
