"""The graph's own classes, wired to the simulated driver in one process.

It runs what the nodes run, from the same description, so a fault can be tested or a trial
simulated without starting a graph. The clock counts the driver's cycles, so a run repeats exactly.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from armdraw_bringup import graph
from armdraw_bringup.local.driver_link import LocalDriverLink
from armdraw_bringup.local.job_link import LocalJobLink
from armdraw_bringup.local.network import Member, Network
from armdraw_bringup.run_spec import RunSpec
from armdraw_controllers.following import FEEDBACK_PERIOD
from armdraw_controllers.parameters import TorqueParameters
from armdraw_controllers.torque_service import TorqueService
from armdraw_core import names
from armdraw_core.reports import Phase, References
from armdraw_core.robot_status import RobotStatus
from armdraw_core.stepper import Task
from armdraw_core.supervisor import Role
from armdraw_metrics.recording.recorder import Recorder
from armdraw_plant.controller_manager import EFFORT
from armdraw_plant.driver import SimulatedDriver
from armdraw_schemes.factory import make_motion
from armdraw_schemes.laws.catalog import node_name
from armdraw_schemes.states import State
from armdraw_schemes.watchdog import Watchdog
from armdraw_trajectories.job import DrawingJob, JobResult
from armdraw_trajectories.order import Order

WAITING_FOR_THE_SCHEME = {Role.ARM, Role.SERVER, Role.LOGGER, Role.WATCHDOG}


class LocalGraph:
    """A context in which the drawing server, the scheme, the watchdog and the logger run.

    Args:
        driver: The arm, for settings that attach to a running driver. Else it is made here.

    Attributes:
        network: Its ``members`` can be made to hang, and its ``latency`` raised.
        job: The last drawing that was started.
    """

    def __init__(self, spec: RunSpec, driver: SimulatedDriver | None = None) -> None:
        self.spec = spec
        self.driver = driver or graph.plant_parameters(spec).make_driver(spec.cell)
        self.network = network = Network(spec.settings.real)
        self._arm = network.join(names.PLANT, Role.ARM)
        self._server = network.join(graph.SERVER, Role.SERVER)
        self._statuses: list[tuple[Member, RobotStatus]] = []
        self._torque: TorqueService | None = None
        if torque := graph.torque_parameters(spec):
            self._add_torque(torque)
        self._add_logger()
        self._add_scheme()
        self._add_watchdog()
        self._statuses.append((self._server, RobotStatus(self._on_stop)))
        self._server.on_alarm = lambda cause: self.job.alarm(cause) if self.job else None
        self.job: DrawingJob | None = None
        self._told: tuple[bool, bool | None, str, float] = (False, None, "", 0.0)
        self._fed_back_at, self._feedback_period = -math.inf, FEEDBACK_PERIOD

    def __enter__(self) -> "LocalGraph":
        return self

    def __exit__(self, *_: object) -> None:
        self.network.close()
        self.recorder.abandon()

    def hurry(self) -> None:
        """Do less often what guards against a hang, a crash or a drift, which cannot come here."""
        self.recorder.write_period, self.network.ticks_per_watch = 2.0, 10
        self._feedback_period = 0.2

    def _add_torque(self, parameters: TorqueParameters) -> None:
        member = self.network.join(names.TORQUE_CONTROLLER, Role.TORQUE)
        self._torque = TorqueService(
            parameters,
            self.spec.cell,
            member.supervisor,
            member.stepper,
            lambda torque: self.driver.command(EFFORT, torque.tolist()),
            self.network.alarm,
        )
        member.on_tick = self._torque.tick
        self._statuses.append((member, self._torque.status))

    def _add_logger(self) -> None:
        self._logger = member = self.network.join(graph.LOGGER, Role.LOGGER)
        parameters = graph.logger_parameters(self.spec)
        self._torque_known = parameters.torque_known
        self.recorder = Recorder(parameters, member.stepper, self.network.alarm)
        member.on_tick = self.recorder.tick

    def _add_scheme(self) -> None:
        self._scheme = member = self.network.join(node_name(self.spec.scheme.name), Role.SCHEME)
        self._link = LocalDriverLink(self.network, member, self.driver, self._torque)
        self.robot, self.motion = make_motion(
            graph.scheme_parameters(self.spec),
            self.spec.cell,
            self._link,
            member.supervisor,
            member.stepper,
            self._log_references,
        )
        self.robot.describe(self.driver.robot.urdf)
        member.on_tick, member.on_alarm = self.motion.tick, self.motion.fail
        self._statuses.append((member, self.robot.status))

    def _add_watchdog(self) -> None:
        member = self.network.join(graph.WATCHDOG, Role.WATCHDOG)
        link = LocalDriverLink(self.network, member, self.driver, self._torque)
        watchdog = Watchdog(link, member.supervisor, member.stepper, self.network.alarm)
        member.on_tick, member.on_alarm = watchdog.tick, watchdog.halt
        self._statuses.append((member, watchdog.status))

    def _log_references(self, references: References) -> None:
        self._logger.deliver(partial(self.recorder.hear_references, references))

    def _on_stop(self, cause: str) -> None:
        if self.job:
            self.job.robot_stopped(cause)

    def start(self, order: Order) -> Task[JobResult]:
        """Begin a drawing. It goes on with each ``cycle``."""
        link = LocalJobLink(self.network, self.robot, self.motion, self.recorder)
        spec, server = self.spec, self._server
        self.job = DrawingJob(
            lambda: order, spec.record(), spec.cell, link, server.supervisor, server.stepper
        )
        return server.stepper.start(self.job.run())

    def draw(self, order: Order, cancel: Callable[[], object] = bool) -> JobResult:
        """Draw to the end, or until ``cancel`` holds. Pens are changed, and arms armed, at once."""
        task, job = self.start(order), self.job
        assert job is not None
        while not task.done:
            self.cycle()
            job.cancelled |= bool(cancel())
            job.paused &= job.status.phase is not Phase.PAUSED
            self.motion.arm()
        assert task.result is not None
        return task.result

    def cycle(self) -> None:
        """Take one of the robot's cycles, and let the others answer."""
        if not self._arm.hung:
            self.driver.cycle()
            self._tell_pen()
        if self.driver.loop.runs and not self._arm.hung:
            self._tell_status()
            if not self.driver.states_lost:
                self._tell_force()
                self._tell_state()
        idle = WAITING_FOR_THE_SCHEME if self.motion.state is State.MOVING else ()
        self.network.advance(self.driver.period, idle)

    def _tell_status(self) -> None:
        driver = self.driver
        news = (
            driver.protective_stop,
            driver.program_running,
            driver.robot.failure,
            driver.scaling,
        )
        if news == self._told:
            return
        (was_stopped, was_running, had_failed, _), self._told = self._told, news
        for member, status in self._statuses:
            if driver.protective_stop != was_stopped:
                mode = "protective stop" if driver.protective_stop else "normal"
                member.deliver(partial(status.hear_safety_mode, mode))
            if driver.played and driver.program_running != was_running:
                member.deliver(partial(status.hear_program, driver.program_running))
            member.deliver(partial(status.hear_scaling, 100 * driver.scaling))
        if driver.robot.failure and not had_failed:
            self.network.alarm(driver.robot.failure)

    def _tell_pen(self) -> None:
        if pen := self.driver.robot.physics.pen:
            pressed = (pen.depth, pen.crush, float(pen.force[2]))
            self._logger.deliver(partial(self.recorder.hear_pen, self.driver.time, *pressed))

    def _tell_force(self) -> None:
        driver, recorder, sensor = self.driver, self.recorder, self.spec.sensor
        reading = driver.robot.read_wrench(sensor != names.WRENCH) if sensor else None
        if reading is not None:
            force = reading[:3].tolist()
            self._logger.deliver(partial(recorder.hear_force, driver.time, force))
            self.robot.hear_force(force)
            if self._torque:
                self._torque.hear_force(force)

    def _tell_state(self) -> None:
        stamp, (q, v, effort) = self.driver.time, map(np.ndarray.tolist, self.driver.readings)
        torque = effort if self._torque_known else None
        if self._torque_known:
            self._logger.deliver(
                partial(self.recorder.hear_effort, stamp, *self.driver.robot.spent)
            )
        self._logger.deliver(partial(self.recorder.hear_state, stamp, q, torque))
        if self._torque and not self.network.members[Role.TORQUE].hung:
            self._torque.hear_state(stamp, q, v)
        if self._scheme.hung:
            return
        self.robot.hear_state(stamp, q, (q, v, effort))
        if stamp - self._fed_back_at >= self._feedback_period:
            self._fed_back_at = stamp
            self._link.give_feedback()
