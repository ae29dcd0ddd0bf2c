"""What the page says of a drawing's status, and which buttons can be pressed."""

from dataclasses import dataclass
from typing import Any

from armdraw_common.printing import shell_word
from armdraw_core.reports import Phase, Status
from armdraw_viewer.pens import in_words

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
class News:
    """The newest ``DrawStatus``, which explains the fields."""

    phase: Phase = Phase.IDLE
    progress: float = 0.0
    stroke: int = 0
    strokes: int = 0
    message: str = ""
    pen: str = ""
    outcome: Status | None = None
    directory: str = ""


def tell(news: News, title: str, worst: float, own: bool) -> dict[str, Any]:
    """Put a status into words.

    Args:
        worst: The ink's largest distance from the strokes so far, m.
        own: The page sent this drawing, and so can arm it and resume it.
    """
    ended = news.outcome if news.phase is Phase.IDLE else None
    begun = bool(news.directory and news.stroke)
    lines = [title if news.directory else "", in_words(news.message)]
    if news.strokes and ended is not Status.REFUSED:
        lines.append(f"Stroke {news.stroke} of {news.strokes}, {news.progress:.0%}")
    if news.pen and not ended:
        verb = "Pen to have in" if news.phase in (Phase.PAUSED, Phase.UNARMED) else "Pen in use"
        lines.append(f"{verb}: {in_words(news.pen)}")
    if worst and begun and ended is not Status.ABORTED:  # There, it would pass for a good result.
        lines.append(f"Largest error: {1e3 * worst:.3f} mm")
    heading = _HEADINGS.get(news.phase, news.phase.value.capitalize())
    return {
        "heading": ENDINGS[ended] if ended else heading,
        "tone": (ended or news.phase).value,
        "progress": news.progress,
        "lines": [line for line in lines if line],
        "advice": _advice(news, ended, own),
    }


def _advice(news: News, ended: Status | None, own: bool) -> str:
    """Say what to do next."""
    if news.phase is Phase.UNARMED:
        arm = "press Arm" if own else "arm it where the drawing was started"
        return f"Check the plan. Stand clear, with the emergency stop in reach, and {arm}."
    if news.phase is Phase.PAUSED:
        return "Take your hands away from the arm, then press Continue."
    if ended is Status.DONE:
        return "The sheet can be taken."
    if ended is Status.FLAWED:
        return "Read the report, and mend the cause before the next drawing."
    if ended is Status.REFUSED:
        return "Do as it says, and draw again."
    if not ended:
        return ""
    if not news.directory:
        return "Nothing was drawn."
    how = "press Resume" if own else f"run: armdraw resume {shell_word(news.directory)}"
    first = "Clear the cause, and leave" if ended is Status.ABORTED else "Leave"
    return f"{first} the sheet where it is. To draw the rest, {how}" + "." * own
