"""What a scheme knows of the robot: its joints, its description, and whether it may move."""

import math
from collections.abc import Callable, Sequence

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_core.robot_status import PAUSED, START_PROGRAM, RobotStatus
from armdraw_core.state_monitor import StateMonitor
from armdraw_core.stepper import Stepper
from armdraw_model.cell import Cell
from armdraw_model.identity import is_mock, is_real, require_software, robot_address
from armdraw_schemes.driver.controllers import Controllers
from armdraw_schemes.driver.driver_port import DriverPort
from armdraw_schemes.parameters import SchemeParameters
from armdraw_schemes.planning.check import require_taught
from armdraw_schemes.touch.force_sensor import SILENT, ForceSensor

NO_DRIVER = (
    "Start ur_robot_driver or give --robot-ip, or start another arm's ros2_control. Check that "
    "ROS_DOMAIN_ID is the same for both."
)
NOT_STARTED = "The driver or the plant is still starting. If it cannot, its own messages say why."
STATES_LOST = "The robot's joint states stopped coming. Check the driver and its network."
STATES_FROZEN = (
    "The robot's joint states are frozen, so the driver has lost the robot. Check its cable, "
    "then restart the driver."
)

PATIENCE_ON_A_ROBOT, PATIENCE_IN_SIMULATION = 0.5, 2.0
"""How long the joint states may be silent, s."""


def readings_jitter(description: str, steady_readings: bool) -> bool:
    """Tell whether a robot's readings have noise, so that exact repeats mean they are frozen.

    Mock hardware's have none. With ``steady_readings``, the user says the same of this robot.
    """
    return not (steady_readings or is_mock(description))


class RobotView:
    """The driver, or the plant in its place.

    Attributes:
        cell: The cell, with the robot's own geometry once ``description`` has come.
        q: The newest joint angles in chain order, rad.
        stamp: Their time on the robot's clock, s.
        on_state: Is called for each new joint state, with the time since the last, s.
        on_stop: Is called with the cause when the robot stops.
    """

    def __init__(
        self, parameters: SchemeParameters, cell: Cell, port: DriverPort, stepper: Stepper
    ) -> None:
        self.parameters, self.port = parameters, port
        self.cell = self._configured = cell
        if parameters.target.may_be_physical:
            require_taught(self.cell)
        self.description = ""
        self.q: list[float] = []
        self.stamp = 0.0
        self.on_state: Callable[[float], None] = lambda elapsed: None
        self.on_stop: Callable[[str], None] = lambda cause: None
        self.status = RobotStatus(lambda cause: self.on_stop(cause))
        self.controllers = Controllers(port, stepper, self.status, parameters.trajectory_controller)
        self.patience = PATIENCE_ON_A_ROBOT if parameters.real else PATIENCE_IN_SIMULATION
        self._states = StateMonitor(parameters.fast, stepper.clock)
        self._mock, self._jitters = False, not parameters.steady_readings
        self._has_program = True
        self.sensor = ForceSensor(lambda: stepper.listened)

    @property
    def sensor_topic(self) -> str:
        """The topic of the sensor that feels the pen, or empty if there is none."""
        topic = self.parameters.wrench
        has_own = self.cell.arm.robot.has_force_sensor and not self._mock
        return topic if topic != names.WRENCH or has_own else ""

    @property
    def scaling(self) -> float:
        """The robot's speed scaling, 0 to 1."""
        return self.status.scaling

    @property
    def frozen(self) -> bool:
        """Whether the driver repeats its last readings."""
        return self._states.frozen

    @property
    def loss(self) -> str:
        """Why the joint states count as lost, or empty if they are coming."""
        if self._states.silence <= self.patience:
            return ""
        return STATES_FROZEN if self.frozen else STATES_LOST

    @property
    def halted(self) -> bool:
        """Whether the robot is known to be stopped or paused, so that a person may jog it."""
        return bool(self.status.stop) or self.status.paused

    @property
    def notices(self) -> tuple[str, ...]:
        """What the user should know before the arm moves."""
        return tuple(self.cell.warnings) if self.parameters.target.may_be_physical else ()

    def describe(self, description: str) -> None:
        """Take the robot's URDF. One of another arm is a ``Refusal``."""
        self.cell = self._configured.with_description(description)
        self.description, self._mock = description, is_mock(description)
        # Another maker's driver tells of no program, and its encoders may stand quite still.
        of_ur = bool(self.cell.arm.robot.series) or robot_address(description) is not None
        self._has_program = not self._mock and (of_ur or not self.parameters.target.uses_driver)
        self._jitters = of_ur and readings_jitter(description, self.parameters.steady_readings)
        self.sensor.noisy |= self.parameters.real and self._jitters and is_real(description)

    def hear_state(self, stamp: float, q: list[float], readings: object = None) -> None:
        """Take a joint state of ``stamp``, s. ``readings`` is all that its sensors gave."""
        sensed = self.parameters.real and self._jitters
        if math.isfinite(sum(q)) and self._states.hear(stamp, readings if sensed else None):
            elapsed = stamp - self.stamp
            self.q, self.stamp = q, stamp
            if self.parameters.playback == "robot":
                self.sensor.excused_until = self._states.awake_at
            self.on_state(elapsed)

    def hear_force(self, force: Sequence[float]) -> None:
        """Take the sensor's force in its own axes, N."""
        if self.q:  # Until then there is no clock to time it by.
            self.sensor.hear(force, self.stamp)

    async def find_sensor_axes(self) -> None:
        """Learn the axes of the arm's own sensor: those of the TCP that is set on the pendant."""
        if self.sensor_topic != names.WRENCH:
            return
        if (tcp_in_base := await self.port.tcp_axes()) is None:
            raise Refusal(
                f"Nothing publishes /{names.TCP_POSE}, so the force's direction is not known. "
                "Activate the driver's tcp_pose_broadcaster."
            )
        self.sensor.in_tool = self.cell.arm.fk(self.q)[:3, :3].T @ tcp_in_base

    async def find_obstacle(self, needs: Callable[[], Sequence[str]]) -> str:
        """Say why the arm cannot be commanded now through the controllers that ``needs`` names."""
        advice = NOT_STARTED if self.parameters.driver_is_ours else NO_DRIVER
        if self.frozen:
            return STATES_FROZEN
        if self.loss:
            return f"No joint states of a {self.cell.arm.name} are coming. {advice}"
        if not (self.parameters.target.uses_driver or self.port.identified()):
            return "A node with no name publishes joint states. Use another ROS_DOMAIN_ID."
        if not self.description:
            return f"Nothing publishes /{names.ROBOT_DESCRIPTION}. {advice}"
        if not (self.port.reachable and await self.controllers.look()):
            return f"There is no controller manager. {advice}"
        if obstacle := self._find_halt():
            return obstacle
        fault = self.sensor.fault(self.stamp) or ("" if self.sensor.settled else SILENT)
        if fault and (self.sensor_topic or self.parameters.force):
            return fault
        if not self.controllers.trajectory:
            return self.controllers.why_no_trajectory
        for name in set(needs()) - self.controllers.listed.keys():
            return f"The driver has not loaded {name}. Load it, or use --scheme ik."
        return ""

    async def require_model(self, torque: bool) -> None:
        """Refuse a robot whose software is another series', or too old for ``torque``."""
        if version := await self.port.software_version():
            require_software(self.cell.arm.robot, *version, torque)

    def _find_halt(self) -> str:
        """A robot that has a program must be known to run it."""
        status = self.status
        if status.stop or not self._has_program:
            return status.stop
        if status.program_running is None:
            return f"The robot's program has not run yet. {START_PROGRAM}"
        if not status.scaling_known:
            return "The driver reports no speed scaling. Activate speed_scaling_state_broadcaster."
        return f"{PAUSED} Press Play, or raise the slider." if status.paused else ""
