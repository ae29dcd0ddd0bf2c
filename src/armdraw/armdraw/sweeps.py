"""One drawing under many gains or options."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from armdraw.arguments import What, as_option, settings_from
from armdraw.results import Place, Result, Scratch
from armdraw.simulating_trials import read_subjects, simulate_all
from armdraw.simulation import in_one_process
from armdraw.trials import Trial, expand
from armdraw_bringup.outcome import RunOutcome
from armdraw_common.errors import Refusal
from armdraw_metrics.exports.figures import export_plots
from armdraw_metrics.reports.page import as_svg, notebook_html
from armdraw_metrics.reports.sweep_report import sweep_figure, write_sweep
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.summary import figures_of
from armdraw_trajectories.reference import Reference

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Sweep:
    """The trials of a sweep, in the order of their values.

    Attributes:
        varied: The names of what was varied.
        rows: For each trial its values, ``status``, figures and ``reason``, by name.
        results: Each trial's run, or None where the drawing was refused.
    """

    def __init__(
        self,
        title: str,
        trials: Sequence[Trial],
        outcomes: Sequence[RunOutcome],
        scratch: Scratch | None = None,
    ) -> None:
        self._title, self.varied = title, list(trials[0].values)
        self.results = [Result(o.directory, scratch) if o.directory else None for o in outcomes]
        self.rows: list[dict[str, Any]] = [
            trial.shown
            | {"status": outcome.status}
            | figures_of(result.summary if result else {})
            | {"reason": outcome.message}
            for trial, outcome, result in zip(trials, outcomes, self.results, strict=True)
        ]

    def __getitem__(self, column: str) -> list[Any]:
        """Return one column of ``rows``."""
        return [row[column] for row in self.rows]

    def best(self, figure: str = "J_e") -> dict[str, Any]:
        """Return the row with the lowest value of a figure, among the trials that were done."""
        done = [row for row in self.rows if row["status"] == "done" and row[figure] is not None]
        if not done:
            raise Refusal(f"No trial was done with a {figure}. Look at the rows' reasons.")
        return min(done, key=lambda row: row[figure])

    def plot(self) -> "Figure":
        """Plot the costs against the value, with flawed and aborted trials marked."""
        return sweep_figure(self.rows, self.varied)

    def save(self, folder: Place | None = None) -> Path:
        """Write sweep.csv, the report and each trial's run folder, and return where."""
        target = run_folder.new_folder(folder and Path(folder), f"sweep {self._title}")
        for index, result in enumerate(self.results):
            if result:
                result.folder = run_folder.copy_run(result.folder, trial_folder(target, index))
        self.write_report(target)
        return target

    def export(self, file: Place) -> Path:
        """Write the plot as a new .pdf or .svg file."""
        scratch = Scratch()
        self.write_report(scratch.path)
        return export_plots(scratch.path, Path(file))[0]

    def write_report(self, folder: Path) -> None:
        """Write sweep.csv, summary.json and report.html beside the trials' run folders."""
        runs = [(each.folder, each.summary) if each else None for each in self.results]
        write_sweep(folder, f"Sweep: {self._title}", self.rows, self.varied, runs)

    def __repr__(self) -> str:
        done = self["status"].count("done")
        return f"<Sweep of {', '.join(self.varied)}: {done} of {len(self.rows)} trials done>"

    def _repr_html_(self) -> str:
        table = [[*self.rows[0]], *([*row.values()] for row in self.rows)]
        return notebook_html([], as_svg(self.plot()), 860, table)


def sweep(
    what: What | Reference,
    vary: Mapping[str, Iterable[Any]],
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[str], object] | None = None,
    **options: Any,
) -> Sweep:
    """Simulate once for each combination of values. A trial that fails does not end the others.

    Args:
        vary: Values to try, by the name of an option, a gain or a key of the plant:
            ``{"kp": [100, 400, 900]}``. A folder stands for the laws in its Python files.
        jobs: How many trials run at once. Default: one for each core.
        time_limit: The most that one trial may take, s. Default: by its progress.
        progress: Gets a line of text as each trial ends, as ``print`` would.
        options: As for ``simulate``.

    Raises:
        Refusal: A value or an option is wrong. No trial has run then.
    """
    listed = isinstance(vary, Mapping) and all(
        isinstance(each, Iterable) and not isinstance(each, str) for each in vary.values()
    )
    if not (vary and listed):
        raise Refusal("Give vary as lists of values by name, such as {'kp': [100, 400]}.")
    if time_limit is not None and not time_limit > 0:
        raise Refusal(f"time_limit is {time_limit}. Give a number of seconds, or leave it out.")
    with settings_from(options) as settings, contextlib.ExitStack() as loans:
        values = {name: [as_option(name, each, loans) for each in vary[name]] for name in vary}
        trials = expand(in_one_process(settings), values)
        subjects = read_subjects(what, trials)
        title = subjects[0].what
        scratch = None if settings.out else Scratch()
        folder = scratch.path if scratch else run_folder.new_folder(settings.out, title)
        folders = [trial_folder(folder, index) for index in range(len(trials))]
        say = progress or (lambda line: None)
        outcomes = simulate_all(trials, subjects, folders, jobs, time_limit, say)
    swept = Sweep(title, trials, outcomes, scratch)
    if not scratch:
        swept.write_report(folder)
    return swept


def trial_folder(folder: Path, index: int) -> Path:
    """Return where a sweep keeps a trial's run."""
    return folder / f"trial-{index + 1:03}"
