"""The scheme and the logger, by their actions and services."""

import json
from typing import Any

import numpy as np
from armdraw_interfaces.action import FollowPenPath
from armdraw_interfaces.msg import PenPath
from armdraw_interfaces.srv import FinishRun, StartRun
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_core.reports import Leg, MotionResult, Phase, Progress, RunEnd, RunStart, Status
from armdraw_core.supervisor import LAST_REPLY, Role
from armdraw_ros import qos
from armdraw_ros.conversions import floats, pen_path_to_message, points_from, strokes_to_messages
from armdraw_ros.node import GraphNode


class JobLink:
    """A ``JobPort``."""

    def __init__(self, node: GraphNode) -> None:
        self._node = node
        self._follow = ActionClient(node, FollowPenPath, names.FOLLOW_PEN_PATH)
        self._arm = node.create_client(Trigger, names.ARM)
        self._start_run = node.create_client(StartRun, names.START_RUN)
        self._finish_run = node.create_client(FinishRun, names.FINISH_RUN)
        self._pen_path = node.create_publisher(PenPath, names.PEN_PATH, qos.LATCHED)

    def scheme_ready(self) -> bool:
        return self._follow.server_is_ready() and not self._node.supervisor.gone(Role.SCHEME)

    def send(self, leg: Leg) -> None:
        self._node.start(self._carry(leg))

    async def _carry(self, leg: Leg) -> None:
        """Send a leg's goal and wait for its end. A cancel is passed on once it is accepted."""

        def hear(update: Any) -> None:
            told = update.feedback
            leg.progress = Progress(Phase(told.phase), told.message, told.reached, told.waited)

        path = pen_path_to_message(leg.path)
        if not leg.check_only:
            self._pen_path.publish(path)
        goal = FollowPenPath.Goal(path=path, check_only=leg.check_only, rehearsal=leg.rehearsal)
        goal.correction = floats([] if leg.correction is None else leg.correction)
        answer = self._follow.send_goal_async(goal, hear)
        await self._node.until(answer.done)
        ended = answer.result().get_result_async()
        await self._node.until(lambda: ended.done() or leg.cancel_asked)
        if not ended.done():
            answer.result().cancel_goal_async()
            await self._node.until(ended.done)
        told = ended.result().result
        tips = points_from(told.tips)
        leg.result = MotionResult(
            Status(told.status or Status.ABORTED),
            told.message if told.status else "The scheme's result is empty. Run `armdraw doctor`.",
            tuple(told.notices),
            told.moved,
            told.reached,
            told.waited,
            tips,
            np.reshape(told.joints, (len(tips), -1)) if tips is not None and told.joints else None,
        )

    def arm(self) -> None:
        self._arm.call_async(Trigger.Request())

    def logger_ready(self) -> bool:
        return self._start_run.service_is_ready() and not self._node.supervisor.gone(Role.LOGGER)

    async def start_run(self, start: RunStart) -> str:
        request = StartRun.Request(
            directory=start.directory,
            settings_json=json.dumps(start.settings),
            plan_json=json.dumps(start.plan),
            strokes=strokes_to_messages(start.strokes, start.pens),
        )
        answer = await self._ask_logger(self._start_run, request)
        if answer is None or not answer.ok:
            raise Refusal(answer.message if answer else "The logger does not answer.")
        return str(answer.directory)

    async def finish_run(self, status: Status, reason: str, discard: bool) -> RunEnd | None:
        request = FinishRun.Request(status=status.value, reason=reason, discard=discard)
        answer = await self._ask_logger(self._finish_run, request)
        if answer is None:
            return None
        return RunEnd(answer.directory, json.loads(answer.summary_json or "{}"), answer.message)

    async def _ask_logger(self, client: Any, request: Any) -> Any:
        """Wait for as long as the logger lives, since a long run's report takes minutes."""
        answer = client.call_async(request)
        await self._node.until(lambda: answer.done() or self._node.supervisor.gone(Role.LOGGER))
        return answer.result() if await self._node.until(answer.done, LAST_REPLY) else None
