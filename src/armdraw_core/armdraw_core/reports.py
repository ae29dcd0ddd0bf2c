"""What the scheme, the drawing server and the logger tell each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from armdraw_core.pen_path import PenPath
from armdraw_model.arrays import Array

GO_ON = " Once the robot's program runs, arm the robot again to finish the drawing."
"""Ends the message of a motion that was aborted only because the driver was late."""


class Phase(str, Enum):
    """What a drawing is doing now, as ``DrawStatus`` names it."""

    IDLE = "idle"
    PLANNING = "planning"
    UNARMED = "unarmed"
    APPROACHING = "approaching"
    DRAWING = "drawing"
    STALLED = "stalled"
    PAUSED = "paused"
    STOPPING = "stopping"
    REPORTING = "reporting"


class Status(str, Enum):
    """How a motion or a drawing ended.

    ``FLAWED`` means that the motion ended but the drawing is bad. ``REFUSED`` means that nothing
    moved.
    """

    DONE = "done"
    FLAWED = "flawed"
    REFUSED = "refused"
    CANCELLED = "cancelled"
    ABORTED = "aborted"


@dataclass
class JobStatus:
    """What a drawing is doing now, or how the last one ended. ``DrawStatus`` explains it."""

    phase: Phase = Phase.IDLE
    progress: float = 0.0
    stroke: int = 0
    strokes: int = 0
    message: str = ""
    pen: str = ""
    waited: bool = False
    outcome: Status | None = None
    directory: str = ""


@dataclass(frozen=True)
class Progress:
    """How a motion is getting on.

    Attributes:
        reached: How far along its path the pen is, s. It is negative on the way to the path.
        waited: The robot was stopped or paused when the motion was asked for. Somebody has
            pressed Play since, so an approval from before that must not start the arm.
    """

    phase: Phase = Phase.PLANNING
    message: str = ""
    reached: float = -1.0
    waited: bool = False


@dataclass(frozen=True)
class MotionResult:
    """How a motion ended. After a check, ``message`` says what the check found.

    Attributes:
        tips: Where the tip was at a rehearsal's sample times, less the rehearsal's height, (n, 3),
            m. None unless all of it ran at the plan's pace. After its check, where it is to be.
        joints: After a rehearsal's check, the plan's angles at those times, (n, dof), rad.
    """

    status: Status
    message: str = ""
    notices: tuple[str, ...] = ()
    moved: bool = False
    reached: float = -1.0
    waited: bool = False
    tips: Array | None = None
    joints: Array | None = None


@dataclass
class Leg:
    """One pen path that the scheme is asked to check or to follow.

    Whoever asks may set ``cancel_asked``. The scheme sets ``progress``, and at last ``result``.

    Attributes:
        rehearsal: Follow the path in the air, and measure it. The logger gets no reference for it.
        correction: What to add to the command. The arm is still judged against ``path``.
    """

    path: PenPath
    check_only: bool = False
    rehearsal: bool = False
    correction: Array | None = None
    cancel_asked: bool = False
    progress: Progress = field(default_factory=Progress)
    result: MotionResult | None = None

    @property
    def learns(self) -> bool:
        """Whether it is a rehearsal, or has a correction."""
        return self.rehearsal or self.correction is not None


class References(NamedTuple):
    """Where the plan wanted the arm at n joint states.

    Attributes:
        times: The states' stamps, s on the robot's clock.
        plan_times: s along the pen path.
        positions: (n, dof), rad.
        compute_times: The processor time that the scheme spent on each, s.
    """

    times: ArrayLike
    plan_times: ArrayLike
    positions: ArrayLike
    pen_down: ArrayLike
    compute_times: ArrayLike


@dataclass(frozen=True)
class RunStart:
    """What the logger needs to open a run folder.

    Attributes:
        directory: Empty for a new one under runs/.
        settings: Flat, for the top level of summary.json.
        plan: ``pen_down_mm``, ``pen_up_mm`` and ``planned_time_s``.
        strokes: Each (n, 2) in the ``paper`` frame, m.
    """

    directory: str
    settings: Mapping[str, Any]
    plan: Mapping[str, Any]
    strokes: Sequence[Array]
    pens: Sequence[str]


@dataclass(frozen=True)
class RunEnd:
    """A closed run: where it is, its summary, and what went wrong with its files, if anything."""

    directory: str
    summary: Mapping[str, Any] = field(default_factory=dict)
    failure: str = ""
