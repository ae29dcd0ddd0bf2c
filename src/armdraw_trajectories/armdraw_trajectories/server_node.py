"""The drawing server's node: it carries messages to and from a ``DrawingJob`` for each goal."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from armdraw_interfaces.action import Draw
from armdraw_interfaces.msg import DrawStatus
from rclpy.action.server import ServerGoalHandle
from std_srvs.srv import Trigger

from armdraw_common.validation import validated
from armdraw_core import names
from armdraw_core.reports import Status
from armdraw_core.robot_status import RobotStatus
from armdraw_core.supervisor import Role
from armdraw_ros import qos
from armdraw_ros.goal_server import GoalServer
from armdraw_ros.node import GraphNode, run_node
from armdraw_ros.robot_topics import watch_stops
from armdraw_trajectories.conversions import order_from_goal
from armdraw_trajectories.job import DrawingJob, JobResult
from armdraw_trajectories.nodes.job_link import JobLink
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.parameters import ServerParameters

Result: TypeAlias = Draw.Result

BUSY = JobResult(Status.REFUSED, "Another drawing is under way. Wait for it, or cancel it.")


class DrawingServer(GraphNode):
    """Serves /draw, one goal at a time, with /pause, /continue and /stop."""

    def __init__(self) -> None:
        super().__init__("drawing_server", Role.SERVER)
        parameters = self.read_parameters(ServerParameters)
        self._cell = parameters.load_cell()
        self._defaults = validated(DrawingOptions, parameters.options)
        self._graph_settings = parameters.graph_settings
        self._job: DrawingJob | None = None
        self._goal: ServerGoalHandle | None = None
        self._idle = DrawStatus(phase=DrawStatus.IDLE)
        self._told: DrawStatus | None = None
        self._link = JobLink(self)
        self._status = self.create_publisher(DrawStatus, names.DRAW_STATUS, qos.LATCHED)
        self.on_alarm(self._to_job(DrawingJob.alarm))
        watch_stops(self, RobotStatus(self._to_job(DrawingJob.robot_stopped)))
        self._offer(names.PAUSE, "paused", True)
        self._offer(names.CONTINUE, "paused", False)
        self._offer(names.STOP, "cancelled", True)
        self.create_timer(0.1, self._tell)
        self._server = GoalServer(self, Draw, names.DRAW, self._execute)

    def tick(self) -> None:
        if self._job and self._goal:
            self._job.cancelled |= self.stopping or self._goal.is_cancel_requested

    def can_exit(self) -> bool:
        return not self._server.open_goals

    def _to_job(self, hear: Callable[[DrawingJob, str], None]) -> Callable[[str], None]:
        return lambda cause: hear(self._job, cause) if self._job else None

    def _offer(self, service: str, flag: str, value: bool) -> None:
        def serve(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            if self._job:
                setattr(self._job, flag, value)
            response.success = self._job is not None
            response.message = "" if self._job else "Nothing is being drawn."
            return response

        self.create_service(Trigger, service, serve)

    def _tell(self) -> None:
        job, status = self._job, self._idle
        if job and self._goal:
            status = DrawStatus(
                **vars(job.status) | {"phase": job.status.phase.value, "outcome": ""}
            )
            notices, job.notices = job.notices, []
            feedback = Draw.Feedback(status=status, notices=notices, directory=status.directory)
            self._goal.publish_feedback(feedback)
        if status != self._told:
            self._told = status
            self._status.publish(status)

    async def _execute(self, goal: ServerGoalHandle) -> Result:
        if self._job:
            return _to_message(BUSY)
        read = partial(order_from_goal, goal.request, self._defaults, self._cell)
        self._job = job = DrawingJob(
            read, self._graph_settings, self._cell, self._link, self.supervisor, self.stepper
        )
        self._goal = goal
        result = await job.run()
        self._tell()
        self._job = self._goal = None
        ended = {"outcome": result.status.value, "message": result.message}
        self._idle = DrawStatus(**vars(job.status) | ended | {"phase": DrawStatus.IDLE})
        return _to_message(result)


def _to_message(result: JobResult) -> Result:
    error = result.summary.get("path_error_mm") or {}
    figures = {
        "path_error_max_mm": error.get("max"),
        "path_error_rms_mm": error.get("rms"),
        "draw_time_s": result.summary.get("draw_time_s"),
    }
    return Result(
        status=result.status.value,
        message=result.message,
        directory=result.directory,
        **{name: math.nan if value is None else float(value) for name, value in figures.items()},
    )


def main() -> None:
    """Run the node."""
    run_node(DrawingServer)


if __name__ == "__main__":
    main()
