"""The studio's node: the live view, and a client of /draw for the jobs that are chosen on it."""

from armdraw_bringup.nodes.draw_caller import NO_SERVER, DrawCaller
from armdraw_core.reports import Status
from armdraw_ros.node import run_node
from armdraw_viewer.steps import how_to_resume
from armdraw_viewer.studio.jobs import Job
from armdraw_viewer.studio.plans import Planner
from armdraw_viewer.studio.studio import Studio
from armdraw_viewer.studio.worker import Worker
from armdraw_viewer.viewer_node import Viewer


class StudioNode(Viewer):
    """Sends each job that the studio starts as a goal, and tells it the result."""

    def __init__(self) -> None:
        super().__init__()
        self._caller, self._worker = DrawCaller(self), Worker()
        planner = Planner(self.setting("settings", "{}"))
        self._studio = Studio(planner, self.stepper, self._worker.call, self._see_through)
        self.live.studio = self._studio

    async def _see_through(self, job: Job) -> tuple[Status, str, str]:
        result = await self._caller.call(
            job.plan.order,
            lambda feedback: setattr(job, "directory", feedback.directory),
            give_up=lambda: self.stopping,
        )
        if result is None:
            return Status.ABORTED, NO_SERVER, ""
        return Status(result.status), result.message, result.directory

    def close(self) -> None:
        """Stop the page and the planner's process, and say how a sheet can still be finished."""
        super().close()
        self._worker.close()
        if folder := self._studio.unfinished:
            print(how_to_resume(folder), flush=True)


def main() -> None:
    """Run the node."""
    run_node(StudioNode)


if __name__ == "__main__":
    main()
