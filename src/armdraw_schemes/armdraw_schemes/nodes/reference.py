"""Tells the logger where the plan wanted the arm, a batch of joint states at a time."""

import numpy as np
from armdraw_interfaces.msg import Reference
from rclpy.node import Node

from armdraw_model.arrays import Array
from armdraw_ros import names, qos
from armdraw_ros.conversions import floats
from armdraw_schemes.joint_plan import JointPlan

BATCH = 0.1
"""How much of the robot's time one message covers, s."""


class ReferenceLog:
    """Collects joint states with their times on the plan's clock."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(Reference, names.REFERENCE, qos.EVERY)
        self._rows: list[tuple[float, ...]] = []

    def add(self, stamp: float, clock: float, q: list[float], compute_time: float) -> bool:
        """Note a joint state, and tell whether the batch is full."""
        self._rows.append((stamp, clock, compute_time, *q))
        return stamp - self._rows[0][0] >= BATCH

    def publish(self, plan: JointPlan) -> Array:
        """Send the batch, and return its measured joint angles, (n, dof)."""
        rows, self._rows = np.array(self._rows), []
        if not len(rows):
            return rows
        clocks = rows[:, 1]
        self._publisher.publish(
            Reference(
                times=floats(rows[:, 0]),
                plan_times=floats(plan.path_time(clocks)),
                positions=floats(plan.joints.sample(clocks)[0]),
                pen_down=plan.pen_down(clocks).tolist(),
                compute_times=floats(rows[:, 2]),
            )
        )
        return rows[:, 3:]
