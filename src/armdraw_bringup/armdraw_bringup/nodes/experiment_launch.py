"""Reads the controller experiment's description for ros2 launch."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import LogInfo, OpaqueFunction

from armdraw_bringup.domain import claim_domain
from armdraw_bringup.experiment import REFERENCE, Experiment
from armdraw_bringup.nodes.launch_parts import NodeGroup, declare_arguments, read_arguments
from armdraw_bringup.processes import describe_exit
from armdraw_bringup.terminal import print_table
from armdraw_common.errors import RunFailure
from armdraw_common.printing import one_line
from armdraw_labs.lab import results_table
from armdraw_metrics.page import cell_text
from armdraw_metrics.run_folder import finish_run


def experiment_launch() -> LaunchDescription:
    """Describe a launch that runs each law's stage in turn, and then reports."""
    start = OpaqueFunction(function=lambda context: ExperimentLaunch(context).advance(context))
    return LaunchDescription([*declare_arguments(Experiment), start])


class ExperimentLaunch:
    """An exception here makes the launch's status non-zero."""

    def __init__(self, context: LaunchContext) -> None:
        self._experiment = read_arguments(Experiment, context)
        self._domain = claim_domain(attach=False, simulated=True)
        self._folder = self._experiment.prepare()
        self._laws = iter(self._experiment.controllers)
        self._ending, self._law, self._failure = False, "", ""

    def advance(self, context: LaunchContext) -> list[Action]:
        """Start the next stage, or report after the last."""
        if context.is_shutdown:
            return []
        if self._failure:
            if (self._folder / self._law / "summary.json").exists():
                finish_run(self._folder / self._law, "aborted", self._failure)
            raise RunFailure(f"{self._law} did not finish. {self._failure}")
        self._law = next(self._laws, "")
        if self._law:
            nodes = self._experiment.describe(self._law, self._folder)
            self._stage, self._ending = NodeGroup(nodes, self._on_exit, self.advance), False
            return [LogInfo(msg=f"Running {self._law}."), *self._stage.start()]
        self._domain.close()
        table = results_table(self._experiment.report(self._folder))
        print_table([[cell_text(cell) for cell in row] for row in table])
        print(f"Report      {one_line(self._folder / 'report.html')}", flush=True)
        return []

    def _on_exit(self, name: str, status: int, context: LaunchContext) -> list[Action]:
        if not self._ending:
            self._ending = True
            if name != REFERENCE or status:
                self._failure = describe_exit(name, status)
            self._stage.stop(context)
        return []
