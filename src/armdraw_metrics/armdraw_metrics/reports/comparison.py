"""One report for several runs of the same drawing."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from armdraw_metrics.measuring.measures import Measures, peak
from armdraw_metrics.reports import findings, plots, report
from armdraw_metrics.reports.circumstances import ending, notes
from armdraw_metrics.reports.page import Link, Section, write_page
from armdraw_metrics.reports.settings_table import shared_and_own
from armdraw_metrics.storage.run import load_run
from armdraw_metrics.storage.run_folder import check_free
from armdraw_metrics.storage.summary import (
    MEASURED,
    Summary,
    compute_of,
    error_of,
    figures_of,
    write_results,
    write_summary,
)
from armdraw_metrics.storage.tables import write_rows

Folders = Mapping[str, Path | str]
"""A run folder for each label. One that holds no run is shown as refused."""

COLUMNS = {
    "Max error, mm": findings.max_error,
    "RMS, mm": lambda run: error_of(run).get("rms"),
    "Orientation, °": lambda run: (run["orientation_error_deg"] or {}).get("max"),
    "RMS, °": lambda run: (run["orientation_error_deg"] or {}).get("rms"),
    "Drawn": lambda run: report.line_share(run) or None,
    "Time, s": lambda run: run["draw_time_s"],
    "Joint travel, rad": lambda run: run["joint_travel_rad"],
    "Compute, ms": lambda run: _compute(run, "median"),
    "p99, ms": lambda run: _compute(run, "p99"),
    "J_e, rad² s": lambda run: run["J_e"],
    "J_max, rad": lambda run: run["J_max"],
    "J_tau, N² m² s": lambda run: run["J_tau"],
}
JOINT_COLUMNS = {
    "Fastest joint, rad/s": lambda run: run["peak_rate_rad_s"],
    "Least manipulability": lambda run: run["least_manipulability"],
}
TIMING = (
    "Orientation is the largest angle by which the pen was off. Time is from the first ink to the "
    "last. Compute is the median time spent on one cycle, and p99 its 99th percentile."
)
PLANNED = (
    "* ik plans before the arm moves. Its figure holds that planning time, spread over the cycles, "
    "and is not the measured length of a cycle."
)
PARTIAL = "An interrupted run's figures cover only what it drew, as in its own report."


def write_comparison(
    folder: Path | str,
    runs: Folders,
    title: str,
    extra: Sequence[tuple[str, str, Folders]] = (),
    endings: Mapping[str, tuple[str, str]] | None = None,
) -> tuple[list[list[object]], str]:
    """Write report.html, summary.json, comparison.csv, and each run's report under its label.

    Returns the table, the header first, and the text that goes under it.

    Args:
        extra: For each other drawing a heading, a text and its runs. These are shown with their
            joint speeds and manipulability too.
        endings: The status and the reason by label, for those that left no run.
    """
    folder = Path(folder)
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    measured, results = _load(runs, folder)
    for label in (endings or {}).keys() - measured.keys():
        results[label].update(zip(("status", "reason"), (endings or {})[label], strict=True))
    table, advice, key = _table(results, COLUMNS), findings.recommendation(results), TIMING
    key += f"\n{PLANNED}" * any(run.get("scheme") == "ik" for run in results.values())
    key += f"\n{PARTIAL}" * any(run.interrupted for run in measured.values())
    sections = [Section("Results", key.replace("\n", "\n\n"), table=table)]
    if schemes := findings.what_each_scheme_is(results):
        sections.append(Section("What each scheme is", schemes))
    if laws := findings.why_each_law(results):
        sections.append(Section("Why each law exists", laws))
    sections += _error_sections(measured)
    if any(run.has_reference.any() for run in measured.values()):
        text = "The length of the vector of planned less measured joint angles."
        sections.append(Section("Joint tracking", text, plots.tracking_figure(measured)))
    lead = findings.ranking(results)
    for run in list(measured.values())[:1]:
        subject = f"{report.name_of(run.run.summary)} on {report.setting_sentence(run.run.summary)}"
        lead = f"Each run draws {subject}. {lead}"
    summaries = {label: run.run.summary for label, run in measured.items()}
    others = {}
    for heading, text, folders in extra:
        measured, own = _load(folders, folder, f", {heading.lower()}")
        others[heading] = own
        text = "\n\n".join([text, findings.ranking(own, with_joints=True), *_endings(own)])
        rates = plots.manipulability_figure(measured, True) if measured else None
        sections += [
            Section(heading, text, table=_table(own, COLUMNS)),
            *_error_sections(measured, f"{heading}: "),
            Section(f"{heading}: the joints", "", rates, _table(own, JOINT_COLUMNS)),
        ]
    told = dict.fromkeys(note for summary in summaries.values() for note in notes(summary))
    sections += [_settings(summaries), report.METHOD]
    lead, warning = f"{advice}\n\n{lead}", "\n".join(_endings(results))
    write_page(folder / "report.html", title, lead, sections, warning=warning, notes=[*told])
    write_results(folder, "comparison", title=title, results=results, extra=others)
    rows = [
        {"run": label, "status": run["status"]} | figures_of(run) | {"reason": run["reason"]}
        for label, run in results.items()
    ]
    write_rows(folder / "comparison.csv", rows)
    return table, f"{key}\n{advice}"


def _load(
    folders: Folders, home: Path, suffix: str = ""
) -> tuple[dict[str, Measures], dict[str, Summary]]:
    measured, results = {}, {}
    for label, folder in folders.items():
        result = dict.fromkeys((*MEASURED, "peak_rate_rad_s", "least_manipulability"))
        if not Path(folder, "summary.json").exists():
            results[label] = result | {"status": "refused", "reason": "nothing moved"}
            continue
        run = measured[label] = Measures(load_run(folder))
        run.run.summary.update(run.figures(), label=label + suffix)
        write_summary(run.run.folder, run.run.summary)
        report.write_report(run)
        result |= run.run.summary | {"folder": os.path.relpath(folder, home)}
        if len(run.times):
            result["peak_rate_rad_s"] = peak(run.fastest_joint)
            result["least_manipulability"] = float(run.manipulability[1].min())
        results[label] = result
    return measured, results


def _compute(run: Summary, kind: str) -> str:
    spent = compute_of(run, kind)
    return report.amount(spent) + "*" * (spent is not None and run.get("scheme") == "ik")


def _endings(results: Mapping[str, Summary]) -> list[str]:
    return [f"{label} {ending(run)}" for label, run in results.items() if ending(run)]


def _table(results: Mapping[str, Summary], columns: Mapping) -> list[list[object]]:
    """Give each run a row, whose label leads to the run's report."""
    rows: list[list[object]] = [["Run", "Status", *columns]]
    for label, run in results.items():
        name = Link(label, f"{run['folder']}/report.html") if "folder" in run else label
        cells = (figure(run) for figure in columns.values())
        shown = (cell if isinstance(cell, str) else report.amount(cell) for cell in cells)
        rows.append([name, run["status"], *shown])
    return rows


def _settings(summaries: Mapping[str, Summary]) -> Section:
    shared, own = shared_and_own(summaries)
    rows: list[Sequence[object]] = [["Setting", "Value", "In"]]
    rows += [[key, value, "every run"] for key, value in shared.items()]
    rows += [[key, value, label] for label, each in own.items() for key, value in each.items()]
    return Section("Settings", table=rows)


def _error_sections(runs: plots.Runs, prefix: str = "") -> Iterator[Section]:
    if not any(run.error for run in runs.values()):
        return
    factor = plots.magnification(runs.values())
    heading = f"the ink, with its error magnified {factor:g} times" if factor > 1 else "the ink"
    for title, figure in (
        (heading, plots.ink_figure(runs, factor)),
        ("the error along the path", plots.error_figure(runs)),
        ("the error of the orientation", plots.orientation_figure(runs)),
    ):
        yield Section(prefix + title if prefix else title.capitalize(), figure=figure)
