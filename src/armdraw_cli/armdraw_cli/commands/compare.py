"""armdraw compare."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from armdraw.law_files import LawFile, open_folders
from armdraw.simulating_trials import read_subjects, simulate_all
from armdraw.sweeps import Sweep, trial_folder
from armdraw.trials import Trial, expand
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.preflight import summarise
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import print_table
from armdraw_cli.flags import What, Yes, with_settings
from armdraw_cli.running import run_drawing
from armdraw_cli.value_lists import read_vary
from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line, printable
from armdraw_common.signals import interrupts_noted
from armdraw_metrics.reports.comparison import write_comparison
from armdraw_metrics.reports.page import cell_text
from armdraw_metrics.storage import run_folder
from armdraw_model.cell import Cell
from armdraw_schemes.laws.catalog import SHIPPED
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.order import Order
from armdraw_trajectories.sources import load_drawing

Schemes = Annotated[
    list[str] | None,
    typer.Option("--scheme", "--schemes", help="Schemes, with commas. Default: all, or ik."),
]
Controllers = Annotated[
    list[str] | None,
    typer.Option(
        "--controller",
        "--controllers",
        help="Controllers, with commas, or a folder with one in each .py file. Default: servo.",
    ),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUES",
        help="Sweep an option, a gain or a key of the plant: kp=100,400,900, or "
        "FIRST:LAST:COUNT, or that with :log.",
    ),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, help="Trials at once. Default: one for each core.")
]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        min=0.1,
        help="The most that one trial may take, s. Default: until it has stood still for about "
        "20 s, or runs 20 times slower than the arm.",
    ),
]

NEAR_SINGULARITY = (
    "A circle on paper so far from the robot that, at its far side, the elbow is within "
    "{angle} rad of straight. There the pen can hardly move away from the robot: the "
    "resolved-rate scheme damps that direction, and the transpose converges slowly along it."
)


@with_settings()
def command(
    what: What,
    settings: Settings,
    scheme: Schemes = None,
    controller: Controllers = None,
    yes: Yes = False,
    vary: Vary = None,
    jobs: Jobs = None,
    time_limit: TimeLimit = None,
) -> None:
    """Draw with several schemes, controllers or gains, and write one table and one report.

    A simulation runs as with --fast, unless you watch it with --view.

    Example: armdraw compare batman --controller pd,pd-gravity,computed-torque,adaptive

    Example: armdraw compare square --controller pd --vary kp=1000:100000:9:log

    Example: armdraw compare square --controller students/ --vary payload_kg=0,1,2
    """
    given = {"scheme": scheme, "controller": controller}
    laws = {role: open_folders(role, _listed(names)) for role, names in given.items()}
    varied = read_vary(vary or [])
    for role in laws.keys() & varied.keys():
        if laws[role]:
            raise Refusal(f"--{role} and --vary {role} both choose it. Leave one out.")
    several = {
        role: names
        for role, names in laws.items()
        if names[1:] or any(isinstance(name, LawFile) for name in names)
    }
    everything = not (varied or laws["scheme"] or several)
    if everything:
        several["scheme"] = [*SHIPPED]
    fixed = {role: names[0] for role, names in laws.items() if names and role not in several}
    settings = settings.changed(**fixed).hurried()
    if (jobs or time_limit) and not settings.in_one_process:
        flag = "--jobs" if jobs else "--time-limit"
        raise Refusal(f"{flag} is for simulations with no graph. Here the trials take turns.")
    trials = expand(settings, (several | varied) or {"scheme": [settings.scheme]})
    if everything:
        textbook = resolve(trials[-1].spec.settings.changed(transpose_steps=1))
        trials.append(Trial({"scheme": "jacobian-transpose, 1 step"}, textbook))
    orders = read_subjects(what, trials)
    for notice in dict.fromkeys(notice for order in orders for notice in order.drawing.notices):
        print(f"Note: {printable(notice)}")
    folder = run_folder.new_folder(settings.out, f"compare {Path(what).stem}")
    bench = Bench(yes, jobs, time_limit)
    if varied:
        _sweep(bench, what, trials, orders, folder)
    else:
        _compare(bench, what, trials, orders, folder, everything)


def _listed(options: list[str] | None) -> list[str]:
    """Split at commas, and at spaces too, except in a file's name."""
    parts = [part.strip() for option in options or [] for part in _split(option, ",")]
    return list(
        dict.fromkeys(n for part in parts for n in ([part] if ":" in part else _split(part)))
    )


def _split(text: str, at: str | None = None) -> list[str]:
    return [text] if os.path.exists(text) else text.split(at)  # noqa: PTH110 (Path's can raise.)


class Bench:
    """Runs trials: fast simulations on all cores, and any others in turn, each on a graph."""

    def __init__(self, yes: bool, jobs: int | None, time_limit: float | None) -> None:
        self._yes, self._limits = yes, (jobs, time_limit)

    def run(
        self, trials: Sequence[Trial], orders: Sequence[Order], folders: Sequence[Path]
    ) -> list[RunOutcome]:
        """Run each trial into its folder. Only a simulation goes on after one has failed."""
        if not trials[0].spec.settings.in_one_process:
            return [
                self._on_a_graph(trial.spec, replace(order, out=str(folder)))
                for trial, order, folder in zip(trials, orders, folders, strict=True)
            ]
        print(summarise(trials[0].spec, orders[0]).rpartition(" (")[0])
        with interrupts_noted() as interrupts:
            return simulate_all(trials, orders, folders, *self._limits, _say, lambda: interrupts)

    def _on_a_graph(self, spec: RunSpec, order: Order) -> RunOutcome:
        outcome, folder = run_drawing(spec, order, self._yes), Path(order.out)
        if outcome.interrupted:
            outcome.announce()
            raise KeyboardInterrupt
        simulated = not spec.target.uses_driver and outcome.directory
        harmless = outcome.status == "flawed" and not spec.target.may_be_physical
        if harmless or (simulated and outcome.status == "aborted"):
            print(f"{folder.name} was {outcome.status}. {printable(outcome.message)}")
        elif outcome.status != "done":
            _give_up(outcome, folder.parent)
        return outcome


def _say(line: str) -> None:
    print(one_line(line), flush=True)


def _give_up(outcome: RunOutcome, folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()
    raise typer.Exit(outcome.announce())


def _require_a_row(trials: list[Trial], outcomes: list[RunOutcome], folder: Path) -> None:
    """Give up if nothing moved, unless that is a finding about files that were handed in."""
    if not any(each.directory for each in outcomes) and not any(t.with_files for t in trials):
        _give_up(outcomes[0], folder)


def _sweep(bench: Bench, what: str, trials: list[Trial], orders: list[Order], folder: Path) -> None:
    folders = [trial_folder(folder, index) for index in range(len(trials))]
    outcomes = bench.run(trials, orders, folders)
    _require_a_row(trials, outcomes, folder)
    sweep = Sweep(what, trials, outcomes)
    sweep.write_report(folder)
    columns = [name for name in sweep.rows[0] if name != "reason"]
    print_table([columns, *([cell_text(row[name]) for name in columns] for row in sweep.rows)])
    print(f"Table       {one_line(folder / 'sweep.csv')}")
    print(f"Report      {one_line(folder / 'report.html')}")
    if "done" not in sweep["status"]:
        raise typer.Exit(1)


def _compare(
    bench: Bench,
    what: str,
    trials: list[Trial],
    orders: list[Order],
    folder: Path,
    everything: bool,
) -> None:
    from armdraw_cli.singular_cell import ELBOW_ANGLE  # It is too slow for --help.

    runs = _folders(trials, folder)
    outcomes = bench.run(trials, orders, [*runs.values()])
    _require_a_row(trials, outcomes, folder)
    extra, cell = [], trials[0].spec.cell
    if everything and not trials[0].spec.target.uses_driver and cell.arm.robot.series:
        singular = _near_singularity(bench, cell, trials, folder / "near-singularity")
        extra.append(("Near a singularity", NEAR_SINGULARITY.format(angle=ELBOW_ANGLE), singular))
    endings = {label: (o.status, o.message) for label, o in zip(runs, outcomes, strict=True)}
    table, advice = write_comparison(folder, runs, f"Comparison: {what}", extra, endings)
    print_table(table)
    print(*map(one_line, advice.splitlines()), sep="\n")
    print(f"Report      {one_line(folder / 'report.html')}")
    stopped = [not (o.complete or t.with_files) for t, o in zip(trials, outcomes, strict=True)]
    if any(stopped) or not any(outcome.status == "done" for outcome in outcomes):
        raise typer.Exit(1)


def _folders(trials: list[Trial], folder: Path) -> dict[str, Path]:
    """Give each trial a label and a folder of its own, even if two files' classes share a name."""
    runs: dict[str, Path] = {}
    for number, trial in enumerate(trials, start=1):
        label = ", ".join(trial.shown.values())
        label += f" {number}" * (label in runs)
        place = folder / re.sub(r"\W+", "-", label)[:100]
        runs[label] = Path(f"{place}-{number}") if place in runs.values() else place
    return runs


def _near_singularity(
    bench: Bench, cell: Cell, trials: list[Trial], folder: Path
) -> dict[str, Path]:
    from armdraw_cli.singular_cell import write_singular_cell

    folder.mkdir()
    file = folder / "cell.yaml"
    circle = load_drawing("circle", DrawingOptions(), (0.297, 0.21))
    write_singular_cell(file, cell.arm.name, circle.strokes[0])
    plain = dict.fromkeys([*DrawingOptions.model_fields, "paper", "start", "fault", "out"])
    specs = [resolve(each.spec.settings.changed(**plain, cell=str(file))) for each in trials]
    trials = [Trial(each.values, spec) for each, spec in zip(trials, specs, strict=True)]
    runs = _folders(trials, folder)
    bench.run(trials, [spec.order("circle", circle) for spec in specs], [*runs.values()])
    return runs
