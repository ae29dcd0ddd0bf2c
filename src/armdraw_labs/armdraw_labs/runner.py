"""Run a lab and write its folder: summary.json, report.html and the data as CSV."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from armdraw_common.errors import Refusal, RunFailure
from armdraw_common.validation import flag_of
from armdraw_labs.catalog import LABS, load_lab
from armdraw_labs.options import LabOptions
from armdraw_labs.outcome import Outcome, meanings_table, results_table
from armdraw_metrics.reports.page import Section, own_style, write_page
from armdraw_metrics.storage.run_folder import check_free, new_folder
from armdraw_metrics.storage.tables import write_csv

FORMAT_VERSION = 1


def run_lab(
    name: str, options: Mapping[str, Any] | None = None, out: Path | None = None
) -> tuple[Outcome, Path]:
    """Return what the lab found and the folder that it wrote: ``out``, or a new one in runs/."""
    lab = load_lab(name)
    checked = _check(lab.Options, options or {})
    if out is not None:
        check_free(out)
    with own_style():
        outcome = lab.run(checked)
    folder = new_folder(out, name)
    for path in (folder / f"{table}.csv" for table in outcome.tables):
        if path.exists():
            raise Refusal(f"{path} exists, and is never overwritten. Give --out another folder.")
    try:
        _write(folder, name, checked, outcome)
    except OSError as error:
        raise RunFailure(f"Cannot write the lab's results to {folder}: {error}") from None
    return outcome, folder


def typed(value: object) -> str:
    """Return an option's value as it is typed."""
    if isinstance(value, list):
        return ",".join(map(typed, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _check(options_type: type[LabOptions], options: Mapping[str, Any]) -> LabOptions:
    try:
        return options_type.model_validate(options)
    except ValidationError as error:
        problem = error.errors()[0]
        message = problem["msg"].removeprefix("Value error, ").replace(" after validation", "")
        if not problem["loc"]:
            raise Refusal(message) from None
        name = str(problem["loc"][0])
        if name not in options_type.model_fields:
            raise Refusal(f"This lab has no option {flag_of(name)}.") from None
        default = typed(getattr(options_type(), name))
        value = typed(options.get(name, problem["input"]))
        raise Refusal(f"{flag_of(name)} {value}: {message}. The default is {default}.") from None


def _breakable(value: str) -> str:
    """Let a long list wrap between its numbers, and not inside one."""
    return value.replace(",", ", ") if len(value) > 30 else value


def _write(folder: Path, name: str, options: LabOptions, outcome: Outcome) -> None:
    for table, columns in outcome.tables.items():
        write_csv(folder / f"{table}.csv", columns)
    settings = [
        [flag_of(field), _breakable(typed(getattr(options, field))), info.description]
        for field, info in type(options).model_fields.items()
        if field not in options.idle()
    ]
    sections = [
        Section("The experiment", outcome.experiment),
        Section("Results", table=results_table(outcome.results, outcome.terms)),
        Section("What the figures mean", table=meanings_table(outcome.results, outcome.terms)),
        *outcome.sections,
        Section("Settings", table=[["option", "value", "meaning"], *settings]),
    ]
    write_page(folder / "report.html", LABS[name], outcome.finding, sections)
    summary = {
        "format_version": FORMAT_VERSION,
        "status": "done",
        "lab": name,
        "settings": options.model_dump(mode="json"),
        "finding": outcome.finding,
        "results": outcome.results,
    }
    text = json.dumps(summary, indent=2, allow_nan=False)
    (folder / "summary.json").write_text(text + "\n", encoding="utf-8")
