"""The studio's node: the live view, and a client of /draw for the jobs that are chosen on it."""

from armdraw_interfaces.action import Draw
from rclpy.action import ActionClient

from armdraw_bringup.nodes.client import ACCEPTING, NO_SERVER
from armdraw_bringup.preflight import check_motion
from armdraw_bringup.settings import Settings
from armdraw_core.reports import Status
from armdraw_core.supervisor import LAST_REPLY, Role
from armdraw_ros import names
from armdraw_ros.node import run_node
from armdraw_trajectories.conversions import drawing_to_goal
from armdraw_viewer.studio.jobs import Job
from armdraw_viewer.studio.plans import Planner
from armdraw_viewer.studio.studio import Studio
from armdraw_viewer.viewer_node import Viewer


class StudioNode(Viewer):
    """Sends each job that the studio starts as a goal, and tells it the result."""

    def __init__(self) -> None:
        super().__init__()
        settings = Settings.model_validate_json(self.setting("settings", "{}"))
        self._draw = ActionClient(self, Draw, names.DRAW)
        cell = settings.checked_cell()
        planner = Planner(
            cell,
            settings.drawing_options(),
            lambda drawing, options: check_motion(drawing, cell, settings.with_drawing(options)),
        )
        self.live.studio = Studio(planner, self.stepper, self._see_through, settings.real)

    async def _see_through(self, job: Job) -> tuple[Status, str, str]:
        silent = Status.ABORTED, NO_SERVER, ""
        if not await self.until(self._draw.server_is_ready, ACCEPTING) or self.stopping:
            return silent
        goal = drawing_to_goal(job.plan.drawing, job.plan.title, "", job.plan.options)
        goal.ask_for_pen = job.plan.new_pen
        answer = self._draw.send_goal_async(
            goal, lambda update: setattr(job, "directory", update.feedback.directory)
        )
        if not await self.until(answer.done, ACCEPTING):
            return silent
        reply = answer.result().get_result_async()
        await self.until(lambda: reply.done() or self.supervisor.gone(Role.SERVER))
        if not await self.until(reply.done, LAST_REPLY):
            return silent
        result = reply.result().result
        return Status(result.status), result.message, result.directory

    def close(self) -> None:
        super().close()
        self._draw.destroy()  # destroy_node leaves it, and with it our place in the ROS domain.


def main() -> None:
    """Run the node."""
    run_node(StudioNode)


if __name__ == "__main__":
    main()
