"""The report of ``armdraw tune``: the fit, and the pen's track before and after."""

from collections.abc import Mapping
from pathlib import Path

from armdraw_metrics.measuring.lag_fit import LagFit
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.reports import plots
from armdraw_metrics.reports.chart import Axis, Chart, Panel
from armdraw_metrics.reports.page import COLOURS, Section, write_page
from armdraw_metrics.storage.run import Run
from armdraw_metrics.storage.summary import write_results


def fit_table(fits: Mapping[str, LagFit]) -> list[list[str]]:
    """List each joint's fit, the header first."""
    return [
        ["Joint", "Lag, ms", "Delay, ms", "Unexplained, µrad rms"],
        *(
            [joint, f"{1e3 * fit.lag:.1f}", f"{1e3 * fit.delay:.1f}", f"{1e6 * fit.residual:.1f}"]
            for joint, fit in fits.items()
        ),
    ]


def write_tuning_report(folder: Path, fits: Mapping[str, LagFit], before: Run, after: Run) -> str:
    """Write report.html and summary.json, and return the sentence that sums them up."""
    runs = {"before": Measures(before), "after": Measures(after)}
    errors = {label: run.error.millimetres() for label, run in runs.items() if run.error}
    finding = (
        f"At {after.summary['speed']:g} mm/s the pen's track was up to "
        f"{errors['before']['max']:.3f} mm from the figure before tuning, and "
        f"{errors['after']['max']:.3f} mm after. The plan itself may use "
        f"{after.summary['tolerance']:g} mm."
    )
    factor = plots.magnification(runs.values())
    sections = [
        Section(
            "The fit",
            "Each joint is taken to follow its command u as τ ẏ(t) + y(t) = u(t − d). The lag τ "
            "and the delay d are fitted to the commands and the joint states of the first run. "
            "The plots show how far each joint trailed its command. A spike there is a stall of "
            "the computer, so the worst 30% of the samples do not count as unexplained.",
            _fit_figure(fits),
            fit_table(fits),
        ),
        Section(
            f"The ink before and after, with its error magnified {factor:g} times",
            "This is the track of the pen's tip, seen from above: the ink that it would leave.",
            plots.ink_figure(runs, factor),
        ),
        Section("The error along the path", figure=plots.error_figure(runs)),
    ]
    headlines = {f"Error {label}": f"{error['max']:.3f} mm" for label, error in errors.items()}
    write_page(folder / "report.html", "Tuning", finding, sections, headlines)
    joints = {
        joint: {"lag_s": fit.lag, "delay_s": fit.delay, "residual_rad": fit.residual}
        for joint, fit in fits.items()
    }
    write_results(folder, "tuning", joints=joints, error_mm=errors)
    return finding


def _fit_figure(fits: Mapping[str, LagFit]) -> Chart:
    panels = []
    for joint, fit in fits.items():
        measured = plots.curve(fit.times, 1e3 * fit.measured, plots.STROKE_COLOUR, "measured", 4)
        fitted = plots.curve(fit.times, 1e3 * fit.modelled, COLOURS[0], "fitted")
        x, y = Axis.around("time, s", [fit.times]), Axis.around("mrad", [measured.y, fitted.y])
        panels.append(Panel([measured, fitted], x, y, joint, height=110))
    return Chart([panels[first : first + 2] for first in range(0, len(panels), 2)])
