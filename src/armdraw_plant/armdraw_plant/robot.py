"""The simulated robot below the driver: its motors, its brakes and its sensors."""

import numpy as np

from armdraw_common.errors import RunFailure
from armdraw_controllers.gains import GainsSource
from armdraw_controllers.plugins import controller_type, load_controller
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.dynamics import Dynamics
from armdraw_model.identity import PLANT_MARK
from armdraw_model.se3 import from_rpy, make_pose
from armdraw_plant.description import with_origin_errors, with_true_pen_and_paper
from armdraw_plant.drives import EffortDrive, PluginDrive, Servo
from armdraw_plant.force_sensor import ForceSensor
from armdraw_plant.physics import STEP, Physics
from armdraw_plant.plant_settings import PlantSettings


class SimulatedRobot:
    """Each of ``follow``, ``push`` and ``brake`` takes one driver cycle.

    Attributes:
        urdf: The robot as it describes itself, with ur_description's meshes if they are installed.
        q, v: The state measured at the end of the last cycle, (dof,), rad and rad/s.
        torque: That cycle's mean motor torque, (dof,), N m. It is zero under the brakes.
        spent: That cycle's mean of τᵀτ, N² m², and the time that a plugin took in it, s.
        plugin: The torque plugin, or None under the servo.
        tcp_in_tool: The pose (4, 4) of the TCP that is set on the pendant.
        has_moved: Whether any command has asked for motion yet.
        failure: Why the brakes are on for good, or empty.
    """

    def __init__(
        self,
        cell: Cell,
        settings: PlantSettings,
        controller: str,
        start: Array,
        gravity: bool,
        gains: GainsSource = None,
    ) -> None:
        if controller != "servo" and controller_type(controller).feels_for_paper:
            settings = settings.with_contact()
        told = cell.urdf(meshes=True)
        self.urdf = told if settings.origin_errors_hidden else with_origin_errors(told, settings)
        self.urdf += PLANT_MARK
        true_model = with_true_pen_and_paper(with_origin_errors(cell.urdf(), settings), settings)
        self.physics = Physics(cell, settings, gravity, start, true_model)
        self.sensor = ForceSensor(settings)
        self._has_sensor = cell.arm.robot.has_force_sensor
        self._cell, self._force_zero = cell, np.zeros(6)
        self.tcp_in_tool = make_pose(rotation=from_rpy(settings.tcp_rpy_rad))
        self._steps = round(1 / (cell.arm.rate_hz * STEP))
        self._averaging = np.full(self._steps, 1 / self._steps)
        dynamics = Dynamics(cell, gravity=gravity)
        self.servo = Servo(cell.arm, self.physics, dynamics, settings, self._steps)
        self._effort = EffortDrive(self.physics, dynamics, settings, self._steps)
        self.plugin = None
        self._position_drive: Servo | PluginDrive = self.servo
        if controller != "servo":
            self.plugin = load_controller(controller, dynamics, cell.arm.name, STEP, gains or None)
            self._position_drive = PluginDrive(self.physics, self.plugin, self._steps)
        self._controller = controller
        self._least_motion = 10 * settings.position_noise_rad + 1e-9
        self.has_moved, self._braked = False, True
        self.failure = ""
        self.torque = np.zeros(cell.arm.dof)
        self.spent = (0.0, 0.0)
        self.place(start)

    def place(self, q: Array) -> None:
        """Move the arm to ``q``, rad, at once."""
        self.physics.place(q)
        self.q, self.v = self.physics.measure()
        self._placed = q
        self._driving: Servo | PluginDrive | EffortDrive | None = None

    def release(self, v: Array) -> None:
        """Let go of the brakes where the arm stands, with the joints turning at ``v``, rad/s."""
        self._begin()
        self.physics.place(self._placed, v)

    def follow(self, span: Array) -> None:
        """Follow a cycle's reference, (4, dof). A plugin gets a braked arm once that moves."""
        if self._braked and np.abs(span[::2] - self._placed).max() > self._least_motion:
            self._begin()
        if self.plugin and self._braked:
            self.brake()
        else:
            if self.plugin and self._has_sensor:
                self.plugin.law.measured_force = self._measure_force()
            self._drive(self._position_drive, span)

    def push(self, torque: Array) -> None:
        """Apply a torque command, (dof,), N m, on top of gravity."""
        self._begin()
        self._drive(self._effort, torque)

    def brake(self) -> None:
        """Stand still with the motors off."""
        self.physics.brake(self._steps)
        self.q, self.v = self.physics.measure()
        self.torque, self.spent = np.zeros_like(self.q), (0.0, 0.0)
        if self._driving:
            self._driving, self._braked, self._placed = None, True, self.q

    def tcp_pose(self) -> Array:
        """Return the pose (4, 4) of the pendant's TCP in ``base``."""
        return self.physics.tool_pose() @ self.tcp_in_tool

    def read_wrench(self, outside: bool = False) -> Array | None:
        """Read the force sensor, if a reading is due: N and N m on ``tool0``, (6,).

        They are in the TCP's axes, as the driver's are. An ``outside`` sensor's are in ``tool0``'s.
        """
        self._has_sensor |= outside
        reading = self.sensor.read(self.physics.wrench(), self.physics.time)
        if reading is None or outside:
            return reading
        return (reading.reshape(2, 3) @ self.tcp_in_tool[:3, :3]).ravel()

    def zero_sensor(self) -> None:
        """Make the force sensor read its present load as zero."""
        self.sensor.zero(self.physics.wrench(), self.physics.time)
        self._force_zero = np.zeros(6)

    def _measure_force(self) -> Array:
        """Return the newest reading less the one at the first motion, in the axes of ``paper``."""
        reading = self.sensor.newest(self.physics.wrench, self.physics.time, self._steps * STEP)
        tool_in_paper = self._cell.paper_in_base[:3, :3].T @ self._cell.arm.fk(self.q)[:3, :3]
        return tool_in_paper @ (reading - self._force_zero)[:3]

    def _begin(self) -> None:
        if not self.has_moved:
            self._force_zero = self.sensor.steady(self.physics.wrench(), self.physics.time)
            self.physics.restart_noise()
        self.has_moved, self._braked = True, False

    def _drive(self, drive: Servo | PluginDrive | EffortDrive, command: Array) -> None:
        if self.failure:
            return self.brake()
        if drive is not self._driving:
            self._driving = drive
            self.servo.reset(self.q)
            self._effort.reset()
        try:
            applied = np.concatenate(drive.cycle(command))
            self.torque = self._averaging.dot(applied.reshape(self._steps, -1))
            computing = drive.computing if isinstance(drive, PluginDrive) else 0.0
            self.spent = (float(applied.dot(applied)) / self._steps, computing)
            self.q, self.v = self.physics.measure()
        except RunFailure as failure:
            named = f" {self._controller} " in f" {failure} "
            self.failure = str(failure) if named else f"Under {self._controller}: {failure}"
            self.physics.place(self.q)
            self.brake()
