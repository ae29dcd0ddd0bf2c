"""What a picture of the sheet showed, in words and as the report's sections."""

from collections.abc import Iterator

from armdraw_metrics.reports.page import Section
from armdraw_metrics.storage.inspection import MAP, SHEET, Inspection
from armdraw_metrics.storage.run import Run

MOST_GAPS = 10
"""The report lists so many of the longest."""

DOUBTS = {
    "paper": "Paper is not cut exactly to size",
    "edges": "The sheet's edges are not straight",
    "lens": "The lens distorts, and the sheet may not lie flat",
    "pixels": "Pixels and blur",
}


def findings(found: Inspection) -> list[str]:
    """Sum up an inspection in a few sentences."""
    error, left, gaps = found.path_error_mm, found.residual_mm, found.gaps
    x, y, turn, growth = (
        round(value, 2) + 0.0
        for value in (*found.shift_mm, found.turn_deg, 100 * (found.scale - 1))
    )
    lines = [
        f"The ink's path error is {error.max:.2f} mm at most, and {error.rms:.2f} mm RMS. The "
        f"method is uncertain by {found.uncertainty_mm:.2f} mm.",
        f"As a whole, the ink is shifted by ({x:+.2f}, {y:+.2f}) mm, turned by "
        f"{turn:+.2f}° and scaled by {growth:+.2f}%. Beyond that, it strays by "
        f"{left.max:.2f} mm at most.",
        f"{found.inked_share:.1%} of the line is inked, with {len(gaps) or 'no'} "
        f"gap{'s' * (len(gaps) != 1)}.",
    ]
    if found.shading_cover is not None:
        lines[-1] += f" Ink covers {found.shading_cover:.0%} of the dense shading."
    if found.upright != "known":
        lines.append(
            "The drawing looks the same with the sheet turned, so the picture's own top was taken "
            "for the sheet's. If it is not, the shift and the gaps lie the other way."
        )
    return lines


def inspection_headlines(run: Run, found: Inspection) -> dict[str, str]:
    """Return the report's headline figures, which are the sheet's once that has been measured."""
    joints = run.summary.get("path_error_mm")
    return {
        "On the sheet, max": f"{found.path_error_mm.max:.2f} mm",
        "On the sheet, RMS": f"{found.path_error_mm.rms:.2f} mm",
        "Uncertainty": f"{found.uncertainty_mm:.2f} mm",
        "Inked": f"{round(100 * found.inked_share, 1):g}%",
        "By the joints, max": f"{joints['max']:.2f} mm" if joints else "–",
    }


def inspection_sections(run: Run, found: Inspection | None) -> Iterator[Section]:
    """Yield the sections of an inspected run."""
    if found is None:
        return
    sheet, error_map = (
        (f.read_bytes() if f.is_file() else None) for f in (run.folder / SHEET, run.folder / MAP)
    )
    joints, share = run.summary.get("path_error_mm") or {}, run.summary.get("inked_share")
    beside: list[list[object]] = [
        ["Figure", "By the picture", "By the joints"],
        ["Path error, max, mm", found.path_error_mm.max, joints.get("max")],
        ["Path error, RMS, mm", found.path_error_mm.rms, joints.get("rms")],
        ["Inked share", found.inked_share, share],
    ]
    text = f"This is {found.picture}, flattened. The sheet's edges alone place the ink."
    if found.ignored_marks:
        text += f" Marks that were taken for dust or tape: {found.ignored_marks}."
    yield Section("The sheet", "\n\n".join([*findings(found), text]), sheet, beside)
    longest = sorted(found.gaps, key=lambda gap: gap.from_mm - gap.to_mm)[:MOST_GAPS]
    gaps: list[list[object]] = [
        [gap.stroke, round(gap.to_mm - gap.from_mm, 1), *(round(at, 1) for at in gap.at_mm)]
        for gap in longest
    ]
    yield Section(
        "The sheet's error and gaps",
        "The ink's middle line has the colour of its distance from the strokes."
        + " The table lists the longest gaps, and armdraw resume draws them all." * bool(gaps),
        error_map,
        [["Stroke", "Gap, mm", "x, mm", "y, mm"], *gaps] if gaps else None,
    )
    parts = [[DOUBTS.get(cause, cause), size] for cause, size in found.uncertainty_parts_mm.items()]
    yield Section(
        "The picture's uncertainty",
        f"These estimates add up, as the root of their squares, to {found.uncertainty_mm:.2f} mm. "
        "A smaller error may be the picture's, and not the arm's.",
        table=[["Cause", "Uncertainty, mm"], *parts],
    )
