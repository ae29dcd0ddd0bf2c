"""What the page says of a drawing's status, and which buttons can be pressed."""

from dataclasses import dataclass
from typing import Any

from armdraw_common.printing import shell_word
from armdraw_core.reports import Phase, Status
from armdraw_viewer.colour_names import in_words

MOVING = (Phase.APPROACHING, Phase.DRAWING, Phase.STALLED)
BUTTONS = {
    "pause": MOVING,
    "continue": (Phase.PAUSED,),
    "stop": (*MOVING, Phase.PAUSED, Phase.PLANNING, Phase.UNARMED),
}
"""The service of each button, and the phases in which it can be pressed."""

ENDINGS = {
    Status.DONE: "Finished",
    Status.FLAWED: "Flawed: the drawing is bad",
    Status.CANCELLED: "Stopped",
    Status.REFUSED: "Refused: nothing moved",
    Status.ABORTED: "Aborted: the drawing is not finished",
}
_HEADINGS = {Phase.IDLE: "Ready", Phase.UNARMED: "Waiting to be armed"}


@dataclass(frozen=True)
class DrawState:
    """The newest ``DrawStatus``, which explains the fields."""

    phase: Phase = Phase.IDLE
    progress: float = 0.0
    stroke: int = 0
    strokes: int = 0
    message: str = ""
    pen: str = ""
    outcome: Status | None = None
    directory: str = ""


def status_text(drawing: DrawState, title: str, worst: float, own: bool) -> dict[str, Any]:
    """Put a status into words.

    Args:
        worst: The ink's largest distance from the strokes so far, m.
        own: The page sent this drawing, and so can arm it and resume it.
    """
    ended = drawing.outcome if drawing.phase is Phase.IDLE else None
    begun = bool(drawing.directory and drawing.stroke)
    lines = [in_words(drawing.message), title if drawing.directory else ""]
    if drawing.strokes and ended is not Status.REFUSED:
        lines.append(f"Stroke {drawing.stroke} of {drawing.strokes}, {drawing.progress:.0%}")
    if drawing.pen and not ended:
        verb = "Pen to have in" if drawing.phase in (Phase.PAUSED, Phase.UNARMED) else "Pen in use"
        lines.append(f"{verb}: {in_words(drawing.pen)}")
    if worst and begun and ended not in (Status.ABORTED, Status.FLAWED):  # It may look good.
        lines.append(f"Largest error: {1e3 * worst:.3f} mm")
    heading = _HEADINGS.get(drawing.phase, drawing.phase.value.capitalize())
    return {
        "heading": ENDINGS[ended] if ended else heading,
        "tone": (ended or drawing.phase).value,
        "progress": drawing.progress,
        "lines": [line for line in lines if line],
        "advice": _advice(drawing, ended, own),
    }


def _advice(drawing: DrawState, ended: Status | None, own: bool) -> str:
    """Say what to do next."""
    if drawing.phase is Phase.UNARMED:
        arm = "press Arm" if own else "arm it where the drawing was started"
        return f"Check the plan. Stand clear, with the emergency stop in reach, and {arm}."
    if drawing.phase is Phase.PAUSED:
        return "Take your hands away from the arm, then press Continue."
    if ended is Status.DONE:
        return "The sheet can be taken."
    if ended is Status.REFUSED:
        return "Do as it says, and draw again."
    if not ended:
        return ""
    if not drawing.directory:
        return "Nothing was drawn."
    how = "press Resume" if own else f"run: armdraw resume {shell_word(drawing.directory)}"
    first = "Clear the cause, and leave" if ended is Status.ABORTED else "Leave"
    if ended is Status.FLAWED:
        first = "Read the report, and mend the cause. Leave"
    return f"{first} the sheet where it is. To draw what is missing, {how}" + "." * own
