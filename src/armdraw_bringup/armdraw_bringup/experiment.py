"""PD against computed torque over the graph: a stage for each law, then one report.

A stage is the plant with the law in its loop, the logger, and a node that sends the reference.
It is over when that node exits, which it does with status 0 once the logger has the run.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from pydantic import Field

from armdraw_bringup.domain import claim_domain
from armdraw_bringup.processes import NodeSpec, Processes
from armdraw_bringup.terminal import print_table
from armdraw_common.errors import Refusal, RunFailure, exit_on_error
from armdraw_common.printing import one_line
from armdraw_common.signals import STOP_SIGNALS, interrupts_noted
from armdraw_common.validation import validated
from armdraw_controllers.plugins import load_controller
from armdraw_core import names
from armdraw_core.parameters import Parameters
from armdraw_labs.options import COMMAS, Angle, Gain, JointGains, LabOptions, Seconds
from armdraw_labs.outcome import Results, meanings_table, results_table
from armdraw_labs.wording import compared
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.measuring.tracking import COST_UNITS
from armdraw_metrics.reports import plots
from armdraw_metrics.reports.page import Section, cell_text, write_page
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.run import load_run
from armdraw_metrics.storage.summary import FORMAT_VERSION, write_summary
from armdraw_model import load_cell
from armdraw_model.dynamics import Dynamics

ROBOT = "planar2"
LAWS = ("pd", "pd-gravity", "computed-torque")
REFERENCE = "sine_reference"


class Experiment(LabOptions):
    """The 2-link arm starts at rest at 0 and follows (A sin ωt, A cos ωt) under each law."""

    controllers: Annotated[list[str], Field(min_length=1), COMMAS] = Field(
        default=list(LAWS), description="The torque plugins. Any others keep their own gains."
    )
    kp: JointGains = Field(default=[100, 80], description="Kp of each joint.")
    kd: JointGains = Field(default=[20, 16], description="Kd of each joint.")
    gravity: bool = Field(default=True, description="Whether the arm has weight.")
    amplitude: Angle = Field(default=0.5, description="A, rad.")
    frequency: Gain = Field(default=0.5, le=20, description="ω, rad/s.")
    duration: Seconds = Field(default=10, ge=0.1, description="How long each law runs, s.")
    fast: bool = Field(default=False, description="Simulate as fast as the machine can.")
    out: str = Field(default="", description="The folder. Default: a new one under runs/.")

    def prepare(self) -> Path:
        """Refuse a plugin that cannot run, and make the folder."""
        if len(set(self.controllers)) < len(self.controllers):
            raise Refusal("A controller is listed twice. Name each once.")
        gains, dynamics = {"kp": self.kp, "kd": self.kd}, Dynamics(load_cell(robot=ROBOT))
        for law in self.controllers:
            load_controller(law, dynamics, ROBOT, 0.001, gains if law in LAWS else None)
            if self.out:
                run_folder.check_free(Path(self.out, law))
        return run_folder.new_folder(self.out, "compare-controllers")

    def run_stage(self, law: str, folder: Path, cancel: Callable[[], object] = bool) -> None:
        """Run one law to its end, or until ``cancel`` holds."""
        with Processes(self.describe(law, folder), echo=True) as nodes:
            while not ((death := nodes.death()) or cancel()):
                time.sleep(0.02)
            finished = nodes.running[REFERENCE].status == 0
        if death and not finished:
            if (folder / law / "summary.json").exists():
                run_folder.finish_run(folder / law, "aborted", death[1])
            raise RunFailure(f"{law} did not finish. {death[1]}")

    def describe(self, law: str, folder: Path) -> list[NodeSpec]:
        """List the nodes of one law's stage. Its run goes to ``folder / law``."""
        shared: Parameters = {"robot": ROBOT, "fast": self.fast}
        plant: Parameters = {
            "controller": law,
            "gains": json.dumps({"kp": self.kp, "kd": self.kd}) if law in LAWS else "",
            "gravity": self.gravity,
            "start": "0,0",
            "followers": f"{REFERENCE},metrics_logger",
        }
        record = {"what": "sines", "target": "sim", "controller": law, "gravity": self.gravity}
        reference: Parameters = {
            "amplitude": float(self.amplitude),
            "frequency": float(self.frequency),
            "duration": float(self.duration),
            "out": str(folder / law),
            "settings": json.dumps(record),
        }
        logger: Parameters = {"torque_known": True}
        return [
            NodeSpec(names.PLANT, "armdraw_plant.plant_node", shared | plant),
            NodeSpec("metrics_logger", "armdraw_metrics.logger_node", shared | logger),
            NodeSpec(REFERENCE, "armdraw_bringup.nodes.sine_reference", shared | reference),
        ]

    def report(self, folder: Path) -> Results:
        """Gather the logger's figures into summary.json and report.html, and return them."""
        runs = {law: Measures(load_run(folder / law)) for law in self.controllers}
        results = {law: {key: runs[law].run.summary[key] for key in COST_UNITS} for law in runs}
        settings = self.model_dump(exclude={"out"})
        summary = {"format_version": FORMAT_VERSION, "status": "done", "settings": settings}
        write_summary(folder, summary | {"results": results})
        sampling = (
            "The logger measures from /joint_states, which come every 8 ms, each with the mean "
            "torque of its cycle. `armdraw lab pd-vs-ct` takes every 1 ms step, so its figures "
            "differ a little."
        )
        sections = [
            Section("Results", sampling, table=results_table(results)),
            Section("What the figures mean", table=meanings_table(results)),
            Section("Tracking error", figure=plots.tracking_figure(runs)),
            *(
                Section(f"Torques under {law}", figure=plots.torque_figure(run))
                for law, run in runs.items()
            ),
            Section("Settings", table=[["argument", "value"], *map(list, settings.items())]),
        ]
        title = "Controllers on the two-link arm, over the graph"
        write_page(folder / "report.html", title, _finding(results), sections)
        return results


def _finding(results: Results) -> str:
    (first, baseline), *others = results.items()
    return " ".join(
        [
            f"Under {first}, J_e is {baseline['J_e']:.3g} rad² s.",
            *(
                f"Under {law} it is {compared(costs['J_e'], baseline['J_e'])} that."
                for law, costs in others
            ),
        ]
    )


def main() -> None:
    """Run the experiment whose options the first argument has, as JSON."""
    with exit_on_error(), interrupts_noted(STOP_SIGNALS) as interrupts:
        experiment = validated(Experiment, json.loads(sys.argv[1]))
        with claim_domain(attach=False, simulated=True):
            folder = experiment.prepare()
            for law in experiment.controllers:
                print(f"Running {law}.")
                experiment.run_stage(law, folder, lambda: interrupts)
                if interrupts:
                    return
        table = results_table(experiment.report(folder))
        print_table([[cell_text(cell) for cell in row] for row in table])
        print(f"Report      {one_line(folder / 'report.html')}")


if __name__ == "__main__":
    main()
