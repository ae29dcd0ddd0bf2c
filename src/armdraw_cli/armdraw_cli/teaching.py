"""The dialogue of ``armdraw teach``: what to touch, and what goes into the cell file."""

import dataclasses
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import UPRIGHT, Cell
from armdraw_model.cell_advice import poor_fit
from armdraw_model.cell_file import update_cell_file
from armdraw_model.teach import CORNERS, fit_paper, fit_pen

AVERAGING = 0.3
"""A touch is the mean of the joint states of this long, s."""

STILL = 5e-4
"""The most that a joint may turn during a touch, rad: 0.25 mm at half a metre."""

TILT = np.radians(30)

FEWEST_JOINTS = 5
"""With fewer, an arm cannot hold its pen on one point in enough ways to find the tip."""

Fit = TypeVar("Fit")


class Touch(NamedTuple):
    """What the user is asked for, and how a rehearsal does it.

    Attributes:
        place: The tip on the sheet, as shares of its width and height from the centre.
        tilt: The pen's rotation vector from upright, in the paper's axes, rad.
        spin: How far the last joint is turned besides, rad.
    """

    request: str
    place: tuple[float, float] = (0.0, 0.0)
    tilt: tuple[float, float, float] = (0.0, 0.0, 0.0)
    spin: float = 0.0


PIVOT_TOUCHES = (
    Touch("the point, with the pen upright"),
    Touch("the point, with the pen leaning 30° to the left", tilt=(0, -TILT, 0)),
    Touch("the point, with the pen leaning 30° to the right", tilt=(0, TILT, 0)),
    Touch("the point, with the pen leaning 30° toward you", tilt=(TILT, 0, 0)),
    Touch("the point, with the pen leaning 30° away from you", tilt=(-TILT, 0, 0)),
)
_TURNED = "the point, with the last joint turned 60° {} and the pen leaning 30° {}"
FIVE_JOINT_TOUCHES = (
    PIVOT_TOUCHES[0],
    *PIVOT_TOUCHES[3:],
    Touch(_TURNED.format("one way", "toward you"), tilt=(TILT, 0, 0), spin=2 * TILT),
    Touch(_TURNED.format("the other way", "away"), tilt=(-TILT, 0, 0), spin=-2 * TILT),
)
"""Five joints can seldom lean the pen sideways."""
CORNER_TOUCHES = tuple(
    Touch(f"the {name} corner", (0.5 - ("left" in name), 0.5 - ("bottom" in name)))
    for name in CORNERS
)
POSE_TOUCHES = {
    "start": Touch("the start, on the paper or above it", (-0.15, 0.15)),
    "target": Touch("the target, likewise", (0.15, -0.15), (TILT / 3, 0, 0)),
}

ON_THE_PAPER = 0.001
"""A pose that is taught this near to the sheet is on it, m. So is one that presses the pen."""


class Person:
    """Moves the arm by hand, and presses Enter. ``watch`` gives joint angles over a time, s."""

    def __init__(self, watch: Callable[[float], Array]) -> None:
        self._watch = watch

    def touch(self, touch: Touch, label: str) -> Array:
        """Return the joint angles (dof,), rad, of a touch, asking until the arm is at rest."""
        while True:
            ask(f"{label} Touch {touch.request}, let go, and press Enter. ")
            try:
                return self.measure()
            except Refusal as refusal:
                print(f"Not recorded. {refusal}")

    def measure(self) -> Array:
        """Return the mean joint angles of an arm at rest."""
        q = self._watch(AVERAGING)
        if (turn := np.ptp(q, axis=0).max()) > STILL:
            raise Refusal(f"The arm is moving: a joint turned by {np.degrees(turn):.2f}°.")
        return q.mean(axis=0)

    def choose_again(self, refusal: Refusal, count: int) -> Sequence[int]:
        """Return the indices of the touches to repeat, after a fit that was refused."""
        print(f"Not saved. {refusal}")
        numbers = {str(index + 1): index for index in range(count)}
        while True:
            answer = ask(f"Which touches will you repeat? Numbers 1 to {count}, or Enter for all: ")
            words = answer.replace(",", " ").split()
            if numbers.keys() >= set(words):
                return [numbers[word] for word in words or numbers]


class Rehearsal(Person):
    """Jogs the simulated arm in the person's place. Only it knows the ``true`` pen and paper."""

    def __init__(
        self, watch: Callable[[float], Array], jog: Callable[[Array], None], true: Cell
    ) -> None:
        super().__init__(watch)
        self._jog, self._true = jog, true

    def touch(self, touch: Touch, label: str) -> Array:
        if sys.stdin.isatty():
            ask(f"{label} Press Enter, and the simulated arm touches {touch.request}. ")
        else:
            print(f"{label} The simulated arm touches {touch.request}.")
        true = self._true
        tip = [*np.multiply(touch.place, true.paper_size), 0.0]
        poses = true.upright_poses([tip], [touch.tilt])
        if true.arm.robot.series:
            q = se3.wrap(true.joints_for(poses, true.arm.home)[0])
        else:
            q = _touching(true, poses[0], touch.spin)
        if np.isnan(q).any():
            raise Refusal(f"The simulated arm cannot reach {touch.request}. Use a smaller --paper.")
        self._jog(q)
        return self.measure()

    def choose_again(self, refusal: Refusal, count: int) -> Sequence[int]:
        raise refusal


def _touching(cell: Cell, pose: Array, spin: float) -> Array:
    """Return joints that put the tip at ``pose``, leaning as near it as the arm can. Else NaN."""
    from scipy.optimize import least_squares  # It is too slow for --help.

    arm = cell.arm
    wanted = np.clip(arm.home + spin * np.eye(arm.dof)[-1], arm.lower, arm.upper)
    weights = np.append(np.full(arm.dof - 1, 0.01), 1.0 if spin else 0.01)

    def misses(q: Array, firmness: float) -> Array:
        miss = cell.pen_pose(q)[:3] - pose[:3]
        return np.concatenate([firmness * miss[:, 3], miss[:, 2], weights * (q - wanted)])

    q = wanted
    for firmness in (1e1, 1e3):
        q = least_squares(misses, q, bounds=(arm.lower, arm.upper), args=[firmness]).x
    return q if np.abs(misses(q, 1.0)[:3]).max() < 1e-5 else np.full(arm.dof, np.nan)


@dataclasses.dataclass
class Lesson:
    """Teaches a cell's parts. Each is saved as soon as it fits, with the ``extra`` sections."""

    file: Path
    cell: Cell
    person: Person
    extra: dict[str, object]

    def pen(self) -> Array:
        """Teach the pen, and return its tip in ``tool0``, m."""
        print("\nThe pen. Choose one fixed, sharp point, such as a pin's head taped to the table.")
        touches = FIVE_JOINT_TOUCHES if self.cell.arm.dof == FEWEST_JOINTS else PIVOT_TOUCHES
        fit = self._fitted(touches, lambda q: fit_pen(self.cell.arm, q))
        self._save("pen", fit.section(), fit.residual, f"tip at {_mm(fit.tip)} in tool0")
        return fit.tip

    def paper(self, tip: Array) -> None:
        """Teach the paper, touched by a pen with this ``tip`` in ``tool0``, m."""
        print("\nThe paper. Tape it down. Left, right, top and bottom are as its reader sees them.")
        fit = self._fitted(CORNER_TOUCHES, lambda q: fit_paper(self.cell.arm, tip, q))
        size = " x ".join(f"{1000 * side:.1f}" for side in fit.size)
        found = f"{size} mm, centre at {_mm(fit.paper_in_base[:3, 3])} in base"
        self._save("paper", fit.section(), fit.residual, found)
        if self.cell.height_map:
            print("The old sheet's height map is dropped. Make a new one with `armdraw probe`.")

    def poses(self) -> None:
        """Teach the two poses of place-and-draw."""
        print("\nThe poses. Hold the pen as it is to stand at each end of place-and-draw.")
        poses = {}
        for number, (name, touch) in enumerate(POSE_TOUCHES.items(), start=1):
            pose = self.cell.pen_pose(self.person.touch(touch, f"[{number}/2]"))
            height = float(self.cell.height_of(pose[:3, 3]))
            if height < -self.cell.pen_travel:
                raise Refusal(
                    f"The pen is {-1000 * height:.1f} mm under the cell's paper, so the paper or "
                    "the pen has changed. Teach them again: leave out --only."
                )
            position = np.append(pose[:2, 3], height * (height > ON_THE_PAPER))
            rpy = se3.to_rpy(pose[:3, :3] @ UPRIGHT)
            poses[name] = {"position_m": position.round(7) + 0.0, "rpy_rad": rpy.round(6) + 0.0}
            turned = ", ".join(f"{angle:.2f}" for angle in np.degrees(rpy).round(2) + 0.0)
            print(f"The {name}: {_mm(position)} on the paper, turned by ({turned})°.")
        update_cell_file(self.file, **self.extra | {"poses": poses})
        print(f"Saved the poses to {one_line(self.file)}.", flush=True)

    def _fitted(self, touches: Sequence[Touch], fit: Callable[[Array], Fit]) -> Fit:
        q = np.empty((len(touches), self.cell.arm.dof))
        wanted: Sequence[int] = range(len(touches))
        while True:
            for index in wanted:
                q[index] = self.person.touch(touches[index], f"[{index + 1}/{len(touches)}]")
            try:
                return fit(q)
            except Refusal as refusal:
                wanted = self.person.choose_again(refusal, len(touches))

    def _save(self, part: str, section: dict[str, object], residual: float, found: str) -> None:
        print(f"The {part}: {found}. Residual {1000 * residual:.3f} mm RMS.")
        if advice := poor_fit(part, residual, self.cell.taught_where == "on a robot"):
            print(f"Warning: {advice.text} {advice.fix}")
        section = section | {"taught": self.cell.taught_where}
        update_cell_file(self.file, **self.extra | {part: section})
        print(f"Saved the {part} to {one_line(self.file)}.", flush=True)


def _mm(point: Array) -> str:
    return f"({', '.join(f'{value:.2f}' for value in (1000 * point).round(2) + 0.0)}) mm"


def ask(question: str) -> str:
    """Return the line that the user types."""
    try:
        return input(question)
    except EOFError:
        print()
        raise Refusal(
            "The input ended before an answer came. What was saved is kept. Run this in a "
            "terminal. If only the pen is taught, `teach --only paper` goes on from there."
        ) from None
