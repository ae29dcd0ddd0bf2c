"""The studio's node: the live view, and a client of /draw for the jobs that are chosen on it."""

from armdraw_bringup.nodes.draw_caller import NO_SERVER, DrawCaller
from armdraw_bringup.preflight import plan_motion
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_core.reports import Status
from armdraw_ros.node import run_node
from armdraw_trajectories.order import Order
from armdraw_viewer.studio.jobs import Job
from armdraw_viewer.studio.plans import Planner
from armdraw_viewer.studio.studio import Studio
from armdraw_viewer.viewer_node import Viewer


class StudioNode(Viewer):
    """Sends each job that the studio starts as a goal, and tells it the result."""

    def __init__(self) -> None:
        super().__init__()
        spec = resolve(Settings.model_validate_json(self.setting("settings", "{}")))
        self._caller = DrawCaller(self)
        planner = Planner(
            spec.cell,
            spec.options,
            lambda drawing, options: plan_motion(spec, Order("", drawing, options))[0],
        )
        self.live.studio = Studio(planner, self.stepper, self._see_through, spec.settings.real)

    async def _see_through(self, job: Job) -> tuple[Status, str, str]:
        plan = job.plan
        result = await self._caller.call(
            Order(plan.title, plan.drawing, plan.options, ask_for_pen=plan.new_pen),
            lambda feedback: setattr(job, "directory", feedback.directory),
            give_up=lambda: self.stopping,
        )
        if result is None:
            return Status.ABORTED, NO_SERVER, ""
        return Status(result.status), result.message, result.directory


def main() -> None:
    """Run the node."""
    run_node(StudioNode)


if __name__ == "__main__":
    main()
