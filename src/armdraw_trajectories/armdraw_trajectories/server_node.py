"""The drawing server: plans a /draw goal, has it checked whole, and sees it through."""

import json
import math
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from armdraw_interfaces.action import Draw, FollowPenPath
from armdraw_interfaces.msg import DrawStatus
from armdraw_interfaces.msg import PenPath as PenPathMessage
from armdraw_interfaces.srv import FinishRun, StartRun
from rclpy.action import ActionClient
from rclpy.action.server import ServerGoalHandle
from std_msgs.msg import String
from std_srvs.srv import Trigger

from armdraw_model.errors import Refusal, RunFailure
from armdraw_model.pen_path import PenPath
from armdraw_ros import names, qos
from armdraw_ros.cell_source import configured_cell
from armdraw_ros.conversions import pen_path_to_message, strokes_to_messages
from armdraw_ros.goal_server import GoalServer
from armdraw_ros.node import Abandoned, GraphNode, SchemeMonitor, run_node
from armdraw_trajectories.conversions import drawing_from_goal, options_from_goal
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import plan_figures, rest_of, split_by_pen

Result: TypeAlias = Draw.Result

STARTUP = 60.0
"""How long the other nodes may take to appear, s."""

REPORTING = 300.0
"""How long the logger may take over a run's report, s."""


@dataclass
class Job:
    """One goal's state."""

    goal: ServerGoalHandle
    status: DrawStatus = field(default_factory=lambda: DrawStatus(phase=DrawStatus.PLANNING))
    notices: list[str] = field(default_factory=list)
    directory: str = ""
    alarm: str = ""
    stop: bool = False
    paused: bool = False
    moved: bool = False
    time_left: float = 1.0
    total_time: float = 1.0


class DrawingServer(GraphNode):
    """Serves /draw, one goal at a time, with /pause, /continue and /stop."""

    def __init__(self) -> None:
        super().__init__("drawing_server")
        self._cell = configured_cell(self)
        self._defaults = DrawingOptions.model_validate_json(self.setting("options", "{}"))
        self._graph_settings = json.loads(self.setting("graph_settings", "{}"))
        self._job: Job | None = None
        self._told: tuple[object, ...] = ()
        self._scheme = SchemeMonitor(self)
        self._follow = ActionClient(self, FollowPenPath, names.FOLLOW_PEN_PATH)
        self._arm = self.create_client(Trigger, names.ARM)
        self._start_run = self.create_client(StartRun, names.START_RUN)
        self._finish_run = self.create_client(FinishRun, names.FINISH_RUN)
        self._pen_path = self.create_publisher(PenPathMessage, names.PEN_PATH, qos.LATCHED)
        self._status = self.create_publisher(DrawStatus, names.DRAW_STATUS, qos.LATCHED)
        self.create_subscription(String, names.ALARM, self._hear_alarm, qos.EVERY)
        self._offer(names.PAUSE, "paused", True)
        self._offer(names.CONTINUE, "paused", False)
        self._offer(names.STOP, "stop", True)
        self.create_timer(0.1, self._tell)
        self._server = GoalServer(self, Draw, names.DRAW, self._execute)

    def can_exit(self) -> bool:
        return not self._server.open_goals

    def _offer(self, service: str, flag: str, value: bool) -> None:
        def serve(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            if self._job:
                setattr(self._job, flag, value)
            response.success = self._job is not None
            response.message = "" if self._job else "Nothing is being drawn."
            return response

        self.create_service(Trigger, service, serve)

    def _hear_alarm(self, alarm: String) -> None:
        if self._job and not self._job.alarm:
            self._job.alarm = alarm.data

    def _tell(self) -> None:
        job = self._job
        status = job.status if job else DrawStatus(phase=DrawStatus.IDLE)
        if (news := (status.phase, status.progress, status.message)) != self._told:
            self._told = news
            self._status.publish(status)
        if job:
            notices, job.notices = job.notices, []
            feedback = Draw.Feedback(status=status, notices=notices, directory=job.directory)
            job.goal.publish_feedback(feedback)

    def _cancelled(self, job: Job) -> bool:
        return self.stopping or job.stop or job.goal.is_cancel_requested

    async def _execute(self, goal: ServerGoalHandle) -> Result:
        nan = math.nan
        result = Result(path_error_max_mm=nan, path_error_rms_mm=nan, draw_time_s=nan)
        if self._job:
            result.status = Result.REFUSED
            result.message = "Another drawing is under way. Wait for it, or cancel it."
            return result
        self._job = job = Job(goal)
        try:
            result.status = Result.DONE if await self._draw(job) else Result.CANCELLED
        except (Refusal, RunFailure) as error:
            result.status, result.message = Result.ABORTED, str(error)
            if self._cancelled(job) and (not job.moved or isinstance(error, Abandoned)):
                result.status, result.message = Result.CANCELLED, ""
            elif not job.moved:
                result.status = Result.REFUSED
        finally:
            await self._close_run(job, result)
            self._tell()
            self._job = None
        return result

    async def _draw(self, job: Job) -> bool:
        """Plan, check and draw. False if it was cancelled."""
        request, cell = job.goal.request, self._cell
        options = options_from_goal(request, self._defaults).for_cell(cell)
        drawing = await self.in_thread(
            lambda: drawing_from_goal(request, options, cell.paper_size, cell)
        )
        job.notices += drawing.notices
        sections = split_by_pen(drawing)
        paths = [await self._plan(job, section, options) for section in sections]
        job.status.strokes = len(drawing.strokes)
        job.total_time = job.time_left = sum(path.duration for path in paths)
        for path in paths:
            checked = await self._send(job, path, check_only=True)
            if self._cancelled(job):
                return False
        job.notices += checked.notices
        await self._open_run(job, drawing, options, paths)
        for number, (section, path) in enumerate(zip(sections, paths, strict=True)):
            job.time_left -= path.duration
            job.paused |= number > 0
            if not number and len(sections) > 1:
                job.notices.append(f"The first pen is {section.pens[0]}.")
            why = f"Change to the pen for {section.pens[0]}." if number else ""
            if not await self._draw_section(job, section, path, options, why):
                return False
        job.status.progress = 1.0
        return True

    async def _plan(self, job: Job, drawing: Drawing, options: DrawingOptions) -> PenPath:
        return await self.in_thread(
            lambda: plan_path(drawing, options, self._cell), lambda: self._cancelled(job)
        )

    async def _draw_section(
        self, job: Job, section: Drawing, path: PenPath, options: DrawingOptions, why: str
    ) -> bool:
        """Draw with one pen, planning the rest anew after each pause. False if cancelled."""
        first_stroke = job.status.stroke
        strokes = len(section.strokes)
        while True:
            if job.paused:
                job.status.phase, job.status.message = DrawStatus.PAUSED, why
                await self.until(lambda: not job.paused or job.alarm or self._cancelled(job))
            if self._cancelled(job):
                return False
            job.status.stroke = first_stroke + strokes - len(section.strokes)
            followed = await self._send(job, path)
            rest = rest_of(section, path, followed.reached)
            if rest is None:
                job.status.stroke = first_stroke + strokes
                return True
            if self._cancelled(job):
                return False
            section, path, why = rest, await self._plan(job, rest, options), ""

    async def _send(self, job: Job, path: PenPath, check_only: bool = False) -> Any:
        """Have the scheme check or follow a path. Return its result if done or cancelled."""
        await self._until(job, self._follow.server_is_ready, STARTUP, "No scheme node is running.")
        message, first_stroke, arming = pen_path_to_message(path), job.status.stroke, job.moved
        if not check_only:
            self._pen_path.publish(message)

        def relay(update: Any) -> None:
            feedback, status = update.feedback, job.status
            if arming and feedback.phase == DrawStatus.UNARMED:
                self._arm.call_async(Trigger.Request())  # The user armed it, and said to continue.
                return
            status.phase, status.message = feedback.phase, feedback.message
            job.moved |= feedback.phase in (DrawStatus.APPROACHING, DrawStatus.DRAWING)
            if feedback.reached >= 0:
                left = job.time_left + path.duration - feedback.reached
                status.progress = max(status.progress, 1 - left / job.total_time)
                status.stroke = first_stroke + int(path.strokes_begun(feedback.reached))

        goal = FollowPenPath.Goal(path=message, check_only=check_only)
        answer = self._follow.send_goal_async(goal, relay)
        await self._until(job, answer.done, STARTUP, "The scheme node does not answer.")
        outcome = answer.result().get_result_async()

        def over() -> bool:
            return bool(outcome.done() or self._scheme.lost)

        await self.until(lambda: over() or self._cancelled(job) or (job.paused and not check_only))
        withdrawn = not over()
        if withdrawn:
            answer.result().cancel_goal_async()
            await self.until(over)
        if not outcome.done():
            raise RunFailure(job.alarm or "The node that commands the arm died or hangs.")
        result = outcome.result().result
        job.moved = arming or result.moved
        job.stop |= result.status == Result.CANCELLED and not withdrawn  # By someone else.
        if result.status not in (Result.DONE, Result.CANCELLED):
            where = f" It had begun stroke {job.status.stroke} of {job.status.strokes}."
            raise RunFailure((job.alarm or result.message) + (where if job.status.stroke else ""))
        return result

    async def _until(self, job: Job, condition: Any, timeout: float, failure: str) -> None:
        """Wait for a condition, but fail on an alarm, a shutdown or the timeout."""
        await self.until(lambda: job.alarm or self.stopping or condition(), timeout)
        if job.alarm or not condition():
            raise RunFailure(job.alarm or failure)

    async def _open_run(
        self, job: Job, drawing: Drawing, options: DrawingOptions, paths: list[PenPath]
    ) -> None:
        await self._until(job, self._start_run.service_is_ready, STARTUP, "No logger is running.")
        settings = {"what": job.goal.request.what or "strokes"} | self._graph_settings
        request = StartRun.Request(
            directory=job.goal.request.out,
            settings_json=json.dumps(settings | options.model_dump() | drawing.record()),
            plan_json=json.dumps(plan_figures(drawing, paths)),
            strokes=strokes_to_messages(drawing.strokes, drawing.pens),
        )
        answer = self._start_run.call_async(request)
        await self.until(lambda: answer.done() or job.alarm, STARTUP)
        if not answer.done() or not answer.result().ok:
            raise Refusal(
                answer.result().message if answer.done() else "The logger does not answer."
            )
        job.directory = answer.result().directory

    async def _close_run(self, job: Job, result: Result) -> None:
        if not job.directory:
            return
        job.status.phase, job.status.message = DrawStatus.REPORTING, ""
        status = result.status if result.status in (Result.DONE, Result.CANCELLED) else "aborted"
        request = FinishRun.Request(status=status, reason=result.message, discard=not job.moved)
        answer = self._finish_run.call_async(request)
        logging = self._finish_run.service_is_ready
        await self.until(lambda: answer.done() or job.alarm or not logging(), REPORTING)
        await self.until(answer.done, 10.0)  # The logger may have died, or may answer yet.
        if not job.moved:
            job.directory = ""
            return
        result.directory = job.directory
        if not answer.done() or not answer.result().ok:
            failure = answer.result().message if answer.done() else "The logger does not answer."
            result.status, result.message = Result.ABORTED, result.message or failure
            return
        summary = json.loads(answer.result().summary_json)
        error = summary["path_error_mm"] or {}
        for name, value in (
            ("path_error_max_mm", error.get("max")),
            ("path_error_rms_mm", error.get("rms")),
            ("draw_time_s", summary["draw_time_s"]),
        ):
            setattr(result, name, math.nan if value is None else float(value))


def main() -> None:
    """Run the node."""
    run_node(DrawingServer)


if __name__ == "__main__":
    main()
