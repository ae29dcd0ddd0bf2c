"""What a reader must know before trusting a run's figures: how it ended, and what it left out."""

import shlex

from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.storage.summary import Summary


def ending(summary: Summary) -> str:
    """Say how a run ended, unless it is done."""
    if summary["status"] == "done":
        return ""
    reason = str(summary.get("reason") or "").strip().rstrip(".")
    return f"was {summary['status']}" + (f": {reason}." if reason else ".")


def notes(summary: Summary) -> list[str]:
    """Say that a run was a remainder or rehearsed a fault, and repeat the notices it was given."""
    sentences = []
    if summary.get("remainder_of"):
        sentences.append(
            f"This run draws only the remainder that {summary['remainder_of']} left undrawn. "
            "Its plots and figures cover that remainder, not the whole drawing."
        )
    if summary.get("fault"):
        kind, _, after = str(summary["fault"]).partition("@")
        sentences.append(
            f"This run was a rehearsal of a fault. --fault told the simulator to stage {kind} "
            f"{after} s after the pen first touched the paper."
        )
    return sentences + list(map(str, summary.get("notices", [])))


def warning(run: Measures) -> str:
    """Say why a run is not done or lacks ink, and how to draw the rest."""
    sentences, summary = [], run.run.summary
    share = summary["drawn_share"]
    if ended := ending(summary):
        sentences.append(f"This run {ended}")
    if run.rehearsal:
        sentences.append(
            "It was a rehearsal in the air: the plots show the tip, as there is no ink."
        )
    elif not len(run.times):
        sentences.append("No joint state was logged.")
    elif not len(run.lines) and run.run.strokes and summary["status"] != "flawed":
        sentences.append("The pen never touched the paper, so there is no ink and no path error.")
    elif share is not None:
        length, (x, y) = 1e3 * run.strokes.lengths().sum(), 1e3 * run.lines.points[-1]
        sentences.append(
            f"It drew {share * length:.0f} of {length:.0f} mm. The ink ends at ({x:.1f}, {y:.1f}) "
            "mm from the sheet's centre, where the plot has a cross."
        )
    inked = summary.get("inked_share")
    skipped = share is None and inked is not None and inked < 0.995 and not summary.get("ramp")
    if skipped and summary.get("controller", "servo") == "servo":
        if summary["status"] == "done":
            sentences.append(f"The pen touched only {inked:.1%} of the line.")
        sentences.append("For an uneven sheet, run armdraw probe, or set a press depth or --force.")
    if skipped or (share is not None and share < 1):
        folder = shlex.quote(str(run.run.folder.absolute()))
        sentences.append(f"\nTo draw the rest, run: armdraw resume {folder}")
    return " ".join(sentences)
