"""What the robot reports over RTDE: the type of every field, and the values that are not zero."""

import itertools
from collections.abc import Sequence

import numpy as np
import pinocchio

from armdraw_virtual.control_box import ControlBox, State

ROBOT_RUNNING = 7
SAFETY_NORMAL, SAFETY_PROTECTIVE_STOP = 1, 3

TORQUE_PER_AMPERE = 10.0
"""An assumed motor constant, N m/A, the same for every joint."""

FLICKER = np.array([[1e-6], [0.01]])
"""The noise on reported angles, rad, and currents, A, one sigma. It is there on every plant,
because it is all that tells an arm at rest from readings that have frozen."""


def _registers(side: str) -> dict[str, str]:
    return (
        {f"{side}_int_register_{n}": "INT32" for n in range(48)}
        | {f"{side}_double_register_{n}": "DOUBLE" for n in range(48)}
        | {f"{side}_bit_register_{n}": "BOOL" for n in range(64, 128)}
        | {f"{side}_bit_registers{bits}": "UINT32" for bits in ("0_to_31", "32_to_63")}
    )


def _typed(**names_by_type: str) -> dict[str, str]:
    return {name: kind for kind, names in names_by_type.items() for name in names.split()}


INPUT_TYPES = _registers("input") | _typed(
    UINT8="""standard_digital_output standard_digital_output_mask configurable_digital_output
        configurable_digital_output_mask tool_digital_output tool_digital_output_mask
        standard_analog_output_mask standard_analog_output_type""",
    UINT32="speed_slider_mask",
    DOUBLE="speed_slider_fraction standard_analog_output_0 standard_analog_output_1",
    VECTOR6D="external_force_torque",
)

OUTPUT_TYPES = (_registers("input") | _registers("output")) | _typed(
    INT32="robot_mode safety_mode safety_status tool_output_voltage",
    UINT32="""runtime_state robot_status_bits safety_status_bits analog_io_types tool_mode
        tool_analog_input_types""",
    UINT64="actual_digital_input_bits actual_digital_output_bits",
    DOUBLE="""timestamp speed_scaling target_speed_fraction payload actual_execution_time
        actual_momentum actual_main_voltage actual_robot_voltage actual_robot_current io_current
        standard_analog_input0 standard_analog_input1 standard_analog_output0
        standard_analog_output1 tool_analog_input0 tool_analog_input1 tool_output_current
        tool_temperature tcp_force_scalar""",
    VECTOR3D="payload_cog actual_tool_accelerometer",
    VECTOR6D="""actual_q actual_qd actual_current actual_current_as_torque actual_joint_voltage
        actual_TCP_pose actual_TCP_speed actual_TCP_force target_q target_qd target_qdd
        target_current target_moment target_TCP_pose target_TCP_speed tcp_offset
        joint_control_output joint_temperatures ft_raw_wrench payload_inertia""",
    VECTOR6INT32="joint_mode",
)

Readings = dict[str, Sequence[float]]
"""Each field's numbers, by name. A single number is a sequence of one."""


class Sensors:
    """Reads a control box, once a cycle."""

    def __init__(self, box: ControlBox) -> None:
        self._box = box
        self._flicker = itertools.cycle(FLICKER * np.random.default_rng(0).normal(size=(997, 2, 6)))
        self._tool_pose: list[float] = []
        self._posed_at: object = None
        self._tool_axes = np.eye(3)
        self._wrench = np.zeros(6)

    def read(self) -> Readings:
        """Return the fields that the virtual robot models. All others are zero."""
        box, plant = self._box, self._box.motion.plant
        if not (box.motion.at_rest and self._posed_at is box.motion.aim):
            pose = plant.tcp_pose()
            self._tool_pose = pose[:3, 3].tolist() + pinocchio.log3(pose[:3, :3]).tolist()
            self._tool_axes = pose[:3, :3]
            self._posed_at = box.motion.aim if box.motion.at_rest else None
        angle_noise, current_noise = next(self._flicker)
        safety = SAFETY_PROTECTIVE_STOP if box.protective_stopped else SAFETY_NORMAL
        return {
            "timestamp": [box.time],
            "actual_q": (plant.q + angle_noise).tolist(),
            "actual_qd": plant.v.tolist(),
            "actual_current": (plant.torque / TORQUE_PER_AMPERE + current_noise).tolist(),
            "actual_TCP_pose": self._tool_pose,
            "target_TCP_pose": self._tool_pose,  # The driver turns the tool's force by this.
            **self._force(),
            "runtime_state": [box.state],
            "speed_scaling": [box.scaling],
            "target_speed_fraction": [box.slider],
            "robot_mode": [ROBOT_RUNNING],
            "robot_status_bits": [0b11 if box.state == State.PLAYING else 0b01],  # Playing, power.
            "safety_mode": [safety],
            "safety_status": [safety],
            "safety_status_bits": [1 << (safety - 1)],
            **box.settings,
        }

    def _force(self) -> Readings:
        """An e-Series feels a sheet that pushes back. It reports that in the axes of ``base``."""
        plant = self._box.motion.plant
        if not (plant.physics.pen and self._box.cell.arm.robot.has_force_sensor):
            return {}
        if (reading := plant.read_wrench()) is not None:
            self._wrench = reading
        in_base = self._wrench.reshape(2, 3) @ self._tool_axes.T
        return {"actual_TCP_force": in_base.ravel().tolist()}
