"""The part of a drawing job that learns: it rehearses, corrects, and keeps what it has learnt."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol, TypeVar

from armdraw_artwork.drawing import Drawing
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.pen_path import PenPath
from armdraw_core.reports import Leg, MotionResult, Status
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.learning import reuse
from armdraw_trajectories.learning.course import MARGINS, Course
from armdraw_trajectories.learning.learner import Learner
from armdraw_trajectories.order import Order
from armdraw_trajectories.timing.heights import Heights

LONGEST = 3600.0
"""The longest drawing that is learnt, s."""

ATTEMPTS = 3
"""How often a rehearsal may run to its end and yet not count."""

DISTURBED = "The robot was paused, slowed or not heard during the rehearsal"

Result = TypeVar("Result")


class Runner(Protocol):
    """What rehearsals need of their job."""

    notices: list[str]

    async def work(self, work: Callable[[], Result]) -> Result:
        """Do slow work."""

    async def send(self, leg: Leg) -> MotionResult:
        """Have the scheme check or follow a leg. Raise ``RunFailure`` if it will not."""

    async def objection(self, leg: Leg) -> str:
        """Return why the scheme's check refuses a leg, or nothing."""


class Rehearsals:
    """Call ``prepare`` before anything moves, and then ``run``."""

    learner: Learner

    def __init__(
        self, job: Runner, order: Order, graph_settings: Mapping[str, Any], cell: Cell
    ) -> None:
        self._job, self._order, self._cell = job, order, cell
        self._fits = reuse.circumstances(order, graph_settings, cell)

    async def prepare(self, sections: list[Drawing], paths: list[PenPath]) -> None:
        """Have each pen's rehearsal checked, and any earlier corrections too."""
        job, order, self._paths = self._job, self._order, paths
        require_short(paths)
        folder = order.options.learnt
        learnt = await job.work(partial(reuse.read_fitting, order, self._fits)) if folder else None
        courses = [await self._course(*pen) for pen in zip(sections, paths, strict=True)]
        self.learner = Learner(courses)
        if learnt:
            if whole := not order.drawing.remainder_of:
                reuse.require_same_paths(learnt, folder, [course.tips for course in courses])
            await job.work(partial(self.learner.reuse, learnt, folder, whole))
        elif order.command:
            self.learner.take(order.command)
        if self.learner.corrects and (objection := await self._objection(rehearsal=False)):
            raise Refusal(objection)

    async def run(self, folder: str) -> None:
        """Rehearse as often as is asked and of use. What is learnt is written into ``folder``."""
        job, learner, count = self._job, self.learner, self._order.options.learn
        while len(learner.trials) < count and not learner.stopped:
            pens = zip(self._paths, learner.corrections, strict=True)
            await job.work(partial(learner.add, [await self._rehearse(*pen) for pen in pens]))
            number, error = len(learner.trials), learner.trials[-1]["max"]
            job.notices.append(f"Trial {number} of {count}: the path error is {error:.3f} mm.")
            if number == count:
                learner.conclude()
            if not learner.stopped:
                await self._correct(rehearsed=number < count)
            await self._save(folder)
        if not count:
            await self._save(folder)
        job.notices.append(learner.outcome)

    async def for_rest(self, rest: Drawing, path: PenPath) -> Array | None:
        """Return the correction for what is left after a pause. That has had no rehearsal."""
        if not self.learner.corrects:
            return None
        job, course = self._job, await self._course(rest, path)
        for margin in MARGINS:
            correction = await job.work(partial(self.learner.carried_over, course, margin))
            if not (objection := await job.objection(Leg(path, True, correction=correction))):
                return correction
        raise RunFailure(objection)

    async def _correct(self, rehearsed: bool) -> None:
        """Choose the next command. Any may be kept, so it must pass on the paper too."""
        for margin in MARGINS:
            await self._job.work(partial(self.learner.correct, margin))
            objection = await self._objection(False) or (rehearsed and await self._objection(True))
            if not objection:
                return
        self.learner.keep_best(str(objection))

    async def _course(self, section: Drawing, path: PenPath) -> Course:
        checked = await self._job.send(Leg(path, check_only=True, rehearsal=True))
        await self._job.work(bool)  # This raises if the check was cancelled.
        assert checked.tips is not None and checked.joints is not None
        surface = Heights.of(self._order.options, self._cell).surface
        return Course(section, checked.tips, checked.joints, self._cell, surface)

    async def _rehearse(self, path: PenPath, correction: Array | None) -> Array:
        """Follow a path in the air until it has once run undisturbed."""
        spoilt = 0
        while spoilt < ATTEMPTS:
            followed = await self._job.send(Leg(path, rehearsal=True, correction=correction))
            if followed.tips is not None:
                return followed.tips
            if followed.status is Status.DONE:
                spoilt += 1
                self._job.notices.append(f"{DISTURBED}, so it does not count.")
        raise RunFailure(f"{DISTURBED}, {ATTEMPTS} times. Close other programs, or lower --speed.")

    async def _objection(self, rehearsal: bool) -> str:
        for path, correction in zip(self._paths, self.learner.corrections, strict=True):
            if objection := await self._job.objection(Leg(path, True, rehearsal, correction)):
                return objection
        return ""

    async def _save(self, folder: str) -> None:
        try:
            await self._job.work(lambda: self.learner.record(self._fits).write(folder))
        except OSError as error:
            raise RunFailure(f"Cannot write the run in {folder}: {error.strerror}.") from error


def require_short(paths: list[PenPath]) -> None:
    """Refuse a drawing that is too long to learn."""
    if (duration := sum(path.duration for path in paths)) > LONGEST:
        raise Refusal(
            f"The drawing takes {duration / 60:.0f} minutes, and at most {LONGEST / 60:.0f} can be "
            "learnt. Split it, or use `armdraw tune`."
        )
