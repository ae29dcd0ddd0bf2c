"""The bar at the foot of the page: the state, what to do next, and the buttons that do it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from armdraw_common.printing import shell_word
from armdraw_core import names
from armdraw_core.reports import JobStatus, Phase, Status
from armdraw_viewer.colour_names import in_words

MOVING = (Phase.APPROACHING, Phase.DRAWING, Phase.STALLED)
STOPPABLE = (*MOVING, Phase.PAUSED, Phase.PLANNING, Phase.UNARMED)

ENDINGS = {
    Status.DONE: "Finished",
    Status.FLAWED: "Flawed: the drawing is bad",
    Status.CANCELLED: "Stopped",
    Status.REFUSED: "Refused: nothing moved",
    Status.ABORTED: "Aborted: the drawing is not finished",
}
BEFORE_RESUMING = {
    Status.FLAWED: "Read the report, and mend the cause. ",
    Status.ABORTED: "Clear the cause. ",
}
_HEADINGS = {Phase.IDLE: "Ready", Phase.UNARMED: "Waiting to be armed"}


@dataclass(frozen=True)
class Button:
    """Something that the user can do now. A press counts only while its button is offered.

    Attributes:
        about: The run, job or preview that it acts on. So a late click, or the second of two,
            acts on nothing that the user has not seen.
        look: Only a ``main`` button may move the arm. It never stands where Stop does.
    """

    label: str
    about: object
    action: Callable[[], object]
    look: Literal["main", "plain", "stop"] = "plain"

    @property
    def key(self) -> str:
        """What the page sends back when it is pressed."""
        return f"{self.label} {self.about}"

    def shown(self) -> dict[str, str]:
        """Describe it for the page."""
        return {"label": self.label, "key": self.key, "look": self.look}


@dataclass
class Step:
    """What the bar shows.

    Attributes:
        tone: A phase or a status, for the bar's colour.
        message: The cause, or what the graph has to say.
        facts: Small print.
        progress: From 0 to 1, or None for no bar.
        swatch: The colour of the pen to put in.
        alert: Something else that needs attention meanwhile.
    """

    heading: str
    advice: str = ""
    tone: str = "idle"
    message: str = ""
    facts: list[str] = field(default_factory=list)
    progress: float | None = None
    swatch: str = ""
    alert: str = ""
    buttons: list[Button] = field(default_factory=list)

    def shown(self) -> dict[str, Any]:
        """Describe it for the page."""
        return vars(self) | {"buttons": [button.shown() for button in self.buttons]}


def run_step(drawing: JobStatus, worst: float, call: Callable[[str], None], own: bool) -> Step:
    """Put the graph's status into words.

    Args:
        worst: The ink's largest distance from the strokes so far, m.
        call: Calls a Trigger service by its name.
        own: The page sent this drawing, and so can arm it.
    """
    phase, ended = drawing.phase, drawing.outcome if drawing.phase is Phase.IDLE else None
    heading = ENDINGS[ended] if ended else _HEADINGS.get(phase, phase.value.capitalize())
    step = Step(heading, tone=(ended or phase).value, message=in_words(drawing.message))
    if drawing.strokes and ended is not Status.REFUSED:
        step.progress = drawing.progress
        step.facts.append(f"Stroke {drawing.stroke} of {drawing.strokes}, {drawing.progress:.0%}")
    if drawing.pen and not ended and drawing.pen not in drawing.message:
        verb = "Pen to have in" if phase in (Phase.PAUSED, Phase.UNARMED) else "Pen in use"
        step.facts.append(f"{verb}: {in_words(drawing.pen)}")
    # A bad drawing's error may look good.
    if worst and drawing.directory and drawing.stroke and ended not in BEFORE_RESUMING:
        step.facts.append(f"Largest error: {1e3 * worst:.3f} mm")

    def offer(label: str, service: str, about: object) -> None:
        step.buttons.append(Button(label, about, partial(call, service), "main"))

    if phase in STOPPABLE:
        step.buttons.append(Button("Stop", "", partial(call, names.STOP), "stop"))
    if ended:
        step.advice = _after(ended, drawing.directory)
    elif phase in MOVING:
        step.advice = "Keep your hands away from the arm."
        offer("Pause", names.PAUSE, "")
    elif phase is Phase.PAUSED:
        step.advice = "Take your hands away from the arm, then press Continue."
        if drawing.pen and drawing.pen in drawing.message:
            step.heading, step.message = step.message.removesuffix("."), ""
            step.advice = f"Put that pen in. {step.advice}"
        offer("Continue", names.CONTINUE, (drawing.directory, drawing.pen))
    elif phase is Phase.UNARMED:
        arm = "press Arm" if own else "arm it where the drawing was started"
        step.advice = f"Check the plan. Stand clear, with the emergency stop in reach, and {arm}."
        if own:  # A run that rehearses is armed several times.
            offer("Arm", names.ARM, (drawing.directory, drawing.progress))
    return step


def _after(ended: Status, directory: str) -> str:
    """Say what to do after a drawing that another program sent."""
    if ended is Status.DONE:
        return "The sheet can be taken."
    if ended is Status.REFUSED:
        return "Do as it says, and draw again."
    if not directory:
        return "Nothing was drawn."
    return BEFORE_RESUMING.get(ended, "") + how_to_resume(directory)


def how_to_resume(directory: str) -> str:
    """Say how a run's sheet is finished from the command line."""
    command = f"armdraw resume {shell_word(directory)}"
    return f"Leave the sheet where it is. To draw what is missing, run: {command}"
