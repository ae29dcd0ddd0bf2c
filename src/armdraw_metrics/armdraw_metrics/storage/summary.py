"""summary.json: its keys, and reading and writing it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from armdraw_common.errors import Refusal
from armdraw_core.target import Target
from armdraw_metrics.storage.files import write_text
from armdraw_metrics.storage.inputs import versions
from armdraw_model.cell import Cell

Summary = dict[str, Any]

FORMAT_VERSION = 1
STATUSES = ("done", "flawed", "cancelled", "aborted")
COMPLETE = STATUSES[:2]
"""The statuses of a run whose motion came to its end."""

PLANNED = ("pen_down_mm", "pen_up_mm", "planned_time_s")
MEASURED = (
    "draw_time_s",
    "paused_s",
    "path_error_mm",
    "air_error_mm",
    "ink_error_mm",
    "orientation_error_deg",
    "inked_share",
    "drawn_share",
    "J_e",
    "J_max",
    "J_tau",
    "peak_speed_mm_s",
    "peak_accel_mm_s2",
    "joint_travel_rad",
    "compute_ms",
    "samples",
)
DESCRIPTIVE = (
    "format_version",
    "kind",
    "status",
    "reason",
    "paper_size_mm",
    "pen_changes",
    "cost_window",
    "label",
    "learning",
    "in_effect",
    "limits",
    "stroke_points",
    "versions",
)
OF_THE_DRAWING = ("notices", "remainder_of", "rotations", "heights", "sources", "pen_colors")


def new_summary(
    kind: str,
    pens: Sequence[str],
    settings: Mapping[str, Any],
    plan: Mapping[str, Any],
    cell: Cell,
) -> Summary:
    """Describe a ``run`` or a ``plan`` before anything is measured."""
    own = {"format_version": FORMAT_VERSION, "kind": kind, "status": "done", "reason": ""}
    return {
        **own,  # To come first in the file.
        **settings,
        **dict.fromkeys(PLANNED),
        **plan,
        **dict.fromkeys(MEASURED),
        **own,
        "cost_window": "path",
        "limits": _limits(
            cell, feels=any(map(settings.get, ("force", "by_key", "feels_for_paper")))
        ),
        "versions": versions(),
        "robot": cell.arm.name,
        "paper_size_mm": [round(1e3 * float(side), 6) for side in cell.paper_size],
        "pen_changes": [
            {"name": pen, "first_stroke": number}
            for number, pen in enumerate(pens)
            if number == 0 or pen != pens[number - 1]
        ],
    }


def _limits(cell: Cell, feels: bool) -> dict[str, float]:
    """Return what a good drawing stays within. A pen that ``feels`` for the paper goes deeper."""
    safety = cell.safety
    return {
        "path_error_mm": round(1e3 * safety.max_path_error, 6),
        "depth_mm": round(1e3 * cell.max_depth(feels), 6),
        "force_n": safety.max_force,
    }


def settings_of(summary: Summary) -> Summary:
    """Pick out the settings."""
    others = (*DESCRIPTIVE, *OF_THE_DRAWING, *PLANNED, *MEASURED)
    return {key: value for key, value in summary.items() if key not in others}


def error_of(summary: Summary) -> dict[str, float]:
    """Return the ``max`` and ``rms`` that every page gives for a run, mm, or nothing without ink.

    Of an interrupted run only the ink is judged, as its path error measures the missing part.
    """
    keys = ("ink_error_mm", "path_error_mm", "air_error_mm")
    return next(filter(None, map(summary.get, keys)), {})


def compute_of(summary: Summary, kind: str = "median") -> float | None:
    """Return the ``median`` or the ``p99`` of the compute per cycle, ms."""
    return (summary.get("compute_ms") or {}).get(kind)


def figures_of(summary: Summary) -> dict[str, float | None]:
    """Pick the figures by which runs are compared. One that a run lacks is None."""
    error, turn = error_of(summary), summary.get("orientation_error_deg") or {}
    return {
        **{cost: summary.get(cost) for cost in ("J_e", "J_max", "J_tau")},
        "max_error_mm": error.get("max"),
        "rms_error_mm": error.get("rms"),
        "max_orientation_deg": turn.get("max"),
        "rms_orientation_deg": turn.get("rms"),
        "draw_time_s": summary.get("draw_time_s"),
        "compute_ms": compute_of(summary),
    }


def is_simulation(summary: Summary) -> bool:
    """Tell whether our own plant moved the arm, with no driver."""
    return summary.get("target") in [target for target in Target if not target.uses_driver]


def pens_of(summary: Summary, strokes: int) -> list[str]:
    """Name the pen of each of so many strokes."""
    changes = {pen["first_stroke"]: pen["name"] for pen in summary.get("pen_changes", [])}
    pens: list[str] = []
    for number in range(strokes):
        pens.append(changes.get(number, pens[-1] if pens else ""))
    return pens


def write_summary(folder: Path, summary: Summary) -> None:
    """Replace the file in one step, so that a reader never finds half of it."""
    write_text(folder / "summary.json", json.dumps(summary, indent=2, default=str) + "\n")


def write_results(folder: Path, kind: str, **parts: object) -> None:
    """Write the summary of a folder that holds an experiment of some ``kind``, not one run."""
    write_summary(folder, {"format_version": FORMAT_VERSION, "kind": kind, **parts})


def read_summary(folder: Path) -> Summary:
    """Read the summary of a run, refusing any other folder."""
    path = folder / "summary.json"
    if not path.is_file():
        cause = "it has no summary.json" if folder.is_dir() else "there is no such folder"
        raise Refusal(
            f"{folder} is not a run folder: {cause}. Give a folder that `armdraw draw` wrote."
        )
    try:
        summary = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot read {path} as JSON: {error}. Restore the file.") from error
    version = summary.get("format_version") if isinstance(summary, dict) else None
    if not isinstance(version, int):
        raise Refusal(f"{path} has no format_version. Give a folder that `armdraw draw` wrote.")
    if version > FORMAT_VERSION:
        raise Refusal(
            f"{folder} has format_version {version}, and this armdraw reads up to "
            f"{FORMAT_VERSION}. Update armdraw."
        )
    if summary.get("kind") == "plan":
        raise Refusal(f"{folder} holds a plan: nothing was drawn. Open its drawing.svg.")
    if "results" in summary or summary.get("kind") == "tuning":
        raise Refusal(
            f"{folder} holds the results of an experiment, not one run. Open its report.html, "
            "or give the folder of a single run."
        )
    _check_values(path, summary)
    return summary


def _is_triple(value: object) -> bool:
    return isinstance(value, list) and [isinstance(x, int | float) for x in value] == [True] * 3


def _check_values(path: Path, summary: Summary) -> None:
    paper, pens = summary.get("paper_size_mm"), summary.get("pen_changes", [])
    notices, heights = summary.get("notices", []), summary.get("heights", [])
    turns = summary.get("rotations", [])
    valid = {
        "status": summary.get("status") in STATUSES,
        "robot": isinstance(summary.get("robot"), str),
        "paper_size_mm": isinstance(paper, list)
        and len(paper) == 2
        and all(isinstance(side, int | float) and side > 0 for side in paper),
        "pen_changes": isinstance(pens, list)
        and all(isinstance(pen, dict) and {"name", "first_stroke"} <= set(pen) for pen in pens),
        "pen_colors": isinstance(summary.get("pen_colors", {}), dict),
        "heights": isinstance(heights, list) and all(isinstance(z, int | float) for z in heights),
        "rotations": isinstance(turns, list)
        and len(turns) % 2 == 0
        and all(map(_is_triple, turns)),
        "in_effect": isinstance(summary.get("in_effect", {}), dict),
        "notices": isinstance(notices, list) and all(isinstance(each, str) for each in notices),
    }
    for key in (*PLANNED, "speed", "accel", "tolerance", "margin", "samples", "stroke_points"):
        valid[key] = isinstance(summary.get(key), int | float | None)
    for key, is_valid in valid.items():
        if not is_valid:
            raise Refusal(f"{path} has no valid {key}. Restore the file as armdraw wrote it.")
