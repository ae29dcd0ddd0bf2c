"""The scheme and the logger, as a drawing job reaches them in one process."""

from functools import partial

from armdraw_bringup.local.network import Network
from armdraw_core.reports import Leg, RunEnd, RunStart, Status
from armdraw_core.supervisor import Role
from armdraw_metrics.recording.recorder import Recorder
from armdraw_schemes.driver.robot_view import RobotView
from armdraw_schemes.motion import Motion


class LocalJobLink:
    """A ``JobPort``. The job and the motion share each leg, so it sends no messages."""

    def __init__(
        self, network: Network, robot: RobotView, motion: Motion, recorder: Recorder
    ) -> None:
        self._robot, self._motion, self._recorder = robot, motion, recorder
        self._server, self._scheme, self._logger = (
            network.members[role] for role in (Role.SERVER, Role.SCHEME, Role.LOGGER)
        )

    def scheme_ready(self) -> bool:
        return not self._server.supervisor.gone(Role.SCHEME)

    def send(self, leg: Leg) -> None:
        self._scheme.deliver(partial(self._motion.begin, leg))

    def arm(self) -> None:
        self._scheme.deliver(self._motion.arm)

    def logger_ready(self) -> bool:
        return self._recorder.hears and not self._logger.hung

    async def start_run(self, start: RunStart) -> str:
        return str(self._recorder.open(start, self._robot.cell))

    async def finish_run(self, status: Status, reason: str, discard: bool) -> RunEnd | None:
        lost = partial(self._server.supervisor.gone, Role.LOGGER)
        await self._server.stepper.until(lambda: not self._logger.hung or lost())
        if self._logger.hung:
            return None
        if not discard:
            return self._recorder.close(status.value, reason)
        self._recorder.discard()
        return RunEnd("")
