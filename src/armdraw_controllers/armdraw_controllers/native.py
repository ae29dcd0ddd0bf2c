"""The shipped laws as ros2_control plugins, in C++: their types, and their ROS parameters."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from armdraw_controllers.controller import Gains
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_core.names import TORQUE_LAW
from armdraw_model.mounting import STANDARD_GRAVITY, pose_in_root

TRAJECTORY_TYPE = "joint_trajectory_controller/JointTrajectoryController"
SPEED_SCALING = "speed_scaling/speed_scaling_factor"
PROGRAM_RUNNING = "gpio/program_running"
"""Two state interfaces of ur_robot_driver."""

Parameters = dict[str, Any]
"""ROS parameters by their dotted names."""


def law_parameters(law: HardwareLaw, description: str = "") -> Parameters:
    """Return the parameters with which the plugin runs ``law`` on ur_robot_driver.

    The root of the driver's ``description`` is taken to be level, unless the cell has a mounting.
    """
    limits, gravity = law.limits, {}
    if not np.array_equal(law.mounting, np.eye(3)):
        down = pose_in_root(description, "base_link")[:3, :3] @ -law.mounting[2]
        gravity["model.gravity"] = (STANDARD_GRAVITY * down).round(6).tolist()
    return {
        **gravity,
        "joints": list(law.arm.joint_names),
        "model.rotor_inertia": law.dynamics.rotor_inertia.tolist(),
        "robot.adds_gravity": True,
        "robot.speed_scaling_interface": SPEED_SCALING,
        "robot.program_running_interface": PROGRAM_RUNNING,
        "limits.torque_nm": limits.torque_nm.tolist(),
        "limits.saturation_s": limits.saturation_s,
        "limits.speed_rad_s": limits.speed_rad_s.tolist(),
        "limits.error_rad": limits.error_rad.tolist(),
        **_gain_parameters(law.fresh().gains),
    }


def trajectory_parameters(law: HardwareLaw) -> Parameters:
    """Return the parameters with which the stock trajectory controller runs in front of it."""
    joints = list(law.arm.joint_names)
    # The law's own limit acts first. Then the goal must end too, as the arm no longer follows it.
    tolerances = zip(joints, (1.5 * law.limits.error_rad).tolist(), strict=True)
    return {
        "joints": joints,
        "command_joints": [f"{TORQUE_LAW}/{joint}" for joint in joints],
        "command_interfaces": ["position", "velocity", "acceleration"],
        "state_interfaces": ["position", "velocity"],
        "speed_scaling.state_interface": SPEED_SCALING,
        "constraints.goal_time": 1.0,
        **{
            f"constraints.{joint}.{kind}": tolerance
            for joint, tolerance in tolerances
            for kind in ("trajectory", "goal")
        },
    }


def _gain_parameters(gains: Gains) -> Parameters:
    parameters: Parameters = {}
    for key, value in gains:
        if not isinstance(value, Mapping):
            parameters[f"gains.{key}"] = np.asarray(value).tolist()
        elif value:  # ROS has no mapping among its types, and cannot tell an empty list's type.
            parameters[f"gains.{key}.names"] = list(value)
            parameters[f"gains.{key}.values"] = list(value.values())
    return parameters
