"""From splines to the trajectory controller's goals, and from quaternions to rotations."""

import array
from collections.abc import Sequence

import numpy as np
from control_msgs.action import FollowJointTrajectory
from control_msgs.msg import JointTolerance
from trajectory_msgs.msg import JointTrajectoryPoint

from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.se3 import hat
from armdraw_ros.conversions import to_duration
from armdraw_schemes.driver.driver_port import GOAL_TIME


def from_quaternion(xyzw: Array) -> Array:
    """Return the rotation (3, 3) of a unit quaternion."""
    cross = hat(xyzw[:3])
    return np.asarray(np.eye(3) + 2 * (xyzw[3] * cross + cross @ cross))


def trajectory_goal(
    part: Spline,
    joint_names: Sequence[str],
    path_tolerances: Array,
    goal_tolerance: float,
    lead: float = 0.0,
) -> FollowJointTrajectory.Goal:
    """Make a goal that is at the spline's first knot after ``lead``, s. Tolerances are in rad."""
    goal = FollowJointTrajectory.Goal(goal_time_tolerance=to_duration(GOAL_TIME))
    goal.trajectory.joint_names = list(joint_names)
    rates = [*part.rates[:-1].tolist(), [0.0] * len(joint_names)]
    goal.trajectory.points = [
        JointTrajectoryPoint(
            positions=array.array("d", q),
            velocities=array.array("d", rate),
            time_from_start=to_duration(lead + time),
        )
        for time, q, rate in zip(
            (part.times - part.times[0]).tolist(), part.values.tolist(), rates, strict=True
        )
    ]
    for name, tolerance in zip(joint_names, path_tolerances.tolist(), strict=True):
        goal.path_tolerance.append(JointTolerance(name=name, position=tolerance))
        goal.goal_tolerance.append(JointTolerance(name=name, position=goal_tolerance))
    return goal
