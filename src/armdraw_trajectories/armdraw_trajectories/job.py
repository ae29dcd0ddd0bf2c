"""Run one drawing: plan it, have the scheme check and follow it, and have the logger report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from armdraw_artwork.drawing import Drawing
from armdraw_common.errors import Refusal, RunFailure
from armdraw_core.pen_path import PenPath
from armdraw_core.reports import (
    GO_ON,
    JobStatus,
    Leg,
    MotionResult,
    Phase,
    RunEnd,
    RunStart,
    Status,
)
from armdraw_core.stepper import Abandoned, Stepper, next_tick
from armdraw_core.supervisor import HALTING, Role, Supervisor
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.learning.course import with_rests
from armdraw_trajectories.learning.rehearsals import Rehearsals
from armdraw_trajectories.order import Order
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import plan_figures, rest_of, split_by_pen

STARTUP = 60.0
"""How long the other nodes may take to appear, s."""

Result = TypeVar("Result")


class JobPort(Protocol):
    """The scheme and the logger, as a job reaches them."""

    def scheme_ready(self) -> bool:
        """Tell whether the scheme takes legs."""

    def send(self, leg: Leg) -> None:
        """Give the scheme a leg, and keep both sides' fields of it up to date until it ends."""

    def arm(self) -> None:
        """Arm the leg that waits."""

    def logger_ready(self) -> bool:
        """Tell whether the logger takes runs."""

    async def start_run(self, start: RunStart) -> str:
        """Open a run, and return its folder. Raise ``Refusal`` if that fails."""

    async def finish_run(self, status: Status, reason: str, discard: bool) -> RunEnd | None:
        """Close the run. None if the logger is gone."""


@dataclass(frozen=True)
class JobResult:
    """How a drawing ended, with its run folder and that folder's summary if anything moved."""

    status: Status
    message: str = ""
    directory: str = ""
    summary: Mapping[str, Any] = field(default_factory=dict)


class DrawingJob:
    """Runs a drawing as legs, each one pen path.

    A pause cancels the current leg. The rest of the drawing is then planned and checked again.
    So it is after a late driver has ended a leg, but then it needs a new arming. So does each
    rehearsal, and the drawing after them.

    Args:
        read: Reads, places and orders the strokes. It may be slow, and may refuse.
        graph_settings: For summary.json.

    Attributes:
        notices: For the user. Whoever shows them empties the list.
        paused: Set it to lift the pen and wait, and clear it to go on.
        cancelled: Set it to end the drawing gently.
    """

    def __init__(
        self,
        read: Callable[[], Order],
        graph_settings: Mapping[str, Any],
        cell: Cell,
        port: JobPort,
        supervisor: Supervisor,
        stepper: Stepper,
    ) -> None:
        self._read, self._graph_settings, self._cell, self._port = read, graph_settings, cell, port
        self._supervisor, self._stepper = supervisor, stepper
        self.status = JobStatus(Phase.PLANNING)
        self.notices: list[str] = []
        self.paused = self.cancelled = False
        self._alarm = self._interruption = ""
        self._told: set[str] = set()
        self._moved = self._rehearsed = False
        self._rehearsals: Rehearsals | None = None
        self._time_left = self._total_time = 1.0

    def alarm(self, cause: str) -> None:
        """Fail the drawing. The first cause is the one that is told."""
        self._alarm = self._alarm or cause

    def robot_stopped(self, cause: str) -> None:
        """Fail a drawing that has begun. A paused one must not go on after a stop either."""
        if self._moved and self.status.phase is Phase.PAUSED:
            self.alarm(cause)

    async def run(self) -> JobResult:
        """Draw, and close the run folder however that goes."""
        message = ""
        try:
            await self._draw()
            status = Status.DONE
        except Abandoned:
            status = Status.CANCELLED
        except (Refusal, RunFailure) as error:
            status, message = Status.ABORTED if self._moved else Status.REFUSED, str(error)
        if not self.status.directory:
            return JobResult(status, message)
        return await self._close_run(status, message)

    async def _draw(self) -> None:
        order = await self.work(self._read)
        drawing, options = order.drawing, order.options
        self.notices += drawing.notices
        sections = split_by_pen(drawing)
        paths = [await self._plan(section, order) for section in sections]
        self.status.strokes = len(drawing.strokes)
        one_pass = sum(path.duration for path in paths)
        self._total_time = self._time_left = (1 + options.learn) * one_pass
        for path in paths:
            await self.send(Leg(path, check_only=True))
        if order.corrects:
            self._rehearsals = Rehearsals(self, order, self._graph_settings, self._cell)
            await self._rehearsals.prepare(sections, paths)
        await self._open_run(order, paths)
        corrections: list[Array | None] = [None] * len(paths)
        if self._rehearsals:
            await self._rehearsals.run(self.status.directory)
            corrections, self._time_left = self._rehearsals.learner.corrections, one_pass
        for number, (section, path) in enumerate(zip(sections, paths, strict=True)):
            self._time_left -= path.duration
            self.status.pen = pen = section.pens[0]
            if number or order.ask_for_pen:
                self.paused = True
                await self._sit_out_pause(f"Change to the pen for {pen}.")
            elif len(sections) > 1:
                self.notices.append(f"The first pen is {pen}.")
            await self._draw_section(section, Leg(path, correction=corrections[number]), order)
        self.status.progress = 1.0

    async def _draw_section(self, section: Drawing, leg: Leg, order: Order) -> None:
        """Draw with one pen, planning the rest anew after each pause."""
        last_stroke = self.status.stroke + len(section.strokes)
        while True:
            await self._sit_out_pause("")
            self.status.stroke = last_stroke - len(section.strokes)
            followed = await self.send(leg)
            rest = rest_of(section, leg.path, followed.reached)
            if rest is None:
                self.status.stroke = last_stroke
                return
            if followed.reached < leg.path.stroke_times[0, 0]:  # All of the plan still holds.
                leg = Leg(leg.path, correction=leg.correction)
                continue
            section, leg = rest, Leg(await self._plan(rest, order))
            if self._rehearsals:
                await self._sit_out_pause("")  # A check needs a robot that is ready.
                leg.correction = await self._rehearsals.for_rest(rest, leg.path)

    async def _sit_out_pause(self, why: str) -> None:
        if self.paused:
            self.status.phase, self.status.message = Phase.PAUSED, why
            await self._wait(lambda: not self.paused)
            self.status.phase, self.status.message = Phase.PLANNING, ""

    async def _plan(self, drawing: Drawing, order: Order) -> PenPath:
        path = await self.work(lambda: plan_path(drawing, order.options, self._cell))
        return with_rests(path) if order.corrects else path

    async def work(self, work: Callable[[], Result]) -> Result:
        """Do slow work in a thread, unless the drawing fails or is cancelled first."""
        self._require_going()
        try:
            return await self._stepper.in_thread(work, lambda: self._fault or self.cancelled)
        except Abandoned:
            self._require_going()
            raise

    @property
    def _fault(self) -> str:
        self.alarm(self._supervisor.cause)
        return self._alarm

    def _require_going(self) -> None:
        """Raise ``RunFailure`` after a fault, and ``Abandoned`` after a cancel."""
        if self._fault:
            raise RunFailure(self._fault)
        if self.cancelled:
            raise Abandoned("The drawing was cancelled.")

    async def _wait(self, condition: Callable[[], object], missing: str = "") -> None:
        """Wait for a condition. With ``missing``, fail for that cause if it takes too long."""
        timeout = STARTUP if missing else float("inf")
        held = await self._stepper.until(
            lambda: self._fault or self.cancelled or condition(), timeout
        )
        self._require_going()
        if not held:
            raise RunFailure(missing)

    async def send(self, leg: Leg) -> MotionResult:
        """Have the scheme check or follow a leg, and return its result if done or cancelled.

        Once a leg is sent, nothing ends this wait but its result or the loss of the scheme. So no
        leg is ever left running with nobody to cancel it.
        """
        if leg.rehearsal and not leg.check_only:
            await self._sit_out_pause("")
        await self._wait(self._port.scheme_ready, "No scheme node is running.")
        first_stroke, approved = self.status.stroke, self._moved
        anew = bool(self._interruption) or self._rehearsed
        self._port.send(leg)
        shown = None
        while leg.result is None and not self._supervisor.has_lost(Role.SCHEME):
            leg.cancel_asked |= bool(self._fault) or self.cancelled
            leg.cancel_asked |= self.paused and not leg.check_only
            if leg.progress != shown or leg.progress.phase is Phase.UNARMED:
                shown = leg.progress
                self._relay(leg, first_stroke, approved and not anew)
            await next_tick()
        result, withdrawn, leg.cancel_asked = leg.result, leg.cancel_asked, True
        if result is None:
            raise RunFailure(self._fault + self._where())
        self._moved = approved or result.moved
        self.status.waited |= result.waited
        self.notices += [notice for notice in result.notices if notice not in self._told]
        self._told.update(result.notices)
        if result.moved:
            self._interruption, self._rehearsed = "", leg.rehearsal
        if leg.rehearsal and result.tips is not None and not leg.check_only:
            self._time_left -= leg.path.duration
        if result.message.endswith(GO_ON):
            self._interruption, self.status.waited = result.message.removesuffix(GO_ON), True
            self.notices.append(result.message)
            return result
        # Another client cancelled the scheme's goal.
        self.cancelled |= result.status is Status.CANCELLED and not withdrawn
        if result.status in (Status.REFUSED, Status.ABORTED):
            # If a node was lost, report that as the cause, and not the symptom that the scheme saw.
            loss = self._supervisor.cause
            cause = result.message if loss in result.message else loss
            raise RunFailure(f"{self._interruption} {cause}".strip() + self._where())
        if result.status is Status.CANCELLED and self._fault:
            raise RunFailure(self._fault + self._where())
        return result

    async def objection(self, leg: Leg) -> str:
        """Have the scheme check a leg, and return why it is refused, or nothing."""
        try:
            await self.send(leg)
        except RunFailure as failure:
            self._require_going()
            return str(failure)
        return ""

    def _relay(self, leg: Leg, first_stroke: int, approved: bool) -> None:
        """Show a leg's progress as the drawing's."""
        progress, status = leg.progress, self.status
        if approved and progress.phase is Phase.UNARMED and not progress.waited:
            return self._port.arm()  # The user armed this drawing, and has said to continue.
        status.phase, status.message = progress.phase, progress.message
        if leg.rehearsal and progress.phase is Phase.DRAWING:
            status.message = "This is a rehearsal, in the air."
        status.waited |= progress.waited
        self._moved |= progress.phase in (Phase.APPROACHING, Phase.DRAWING)
        if progress.reached >= 0:
            left = self._time_left + leg.path.duration * (not leg.rehearsal) - progress.reached
            status.progress = max(status.progress, 1 - left / self._total_time)
            if not leg.rehearsal:
                status.stroke = first_stroke + int(leg.path.strokes_begun(progress.reached))

    def _where(self) -> str:
        status = self.status
        return f" It had begun stroke {status.stroke} of {status.strokes}." if status.stroke else ""

    async def _open_run(self, order: Order, paths: list[PenPath]) -> None:
        await self._wait(self._port.logger_ready, "No logger is running.")
        drawing, settings = order.drawing, order.record(self._graph_settings, self._cell)
        figures = plan_figures(drawing, paths)
        start = RunStart(order.out, settings, figures, drawing.strokes, drawing.pens)
        self.status.directory = await self._port.start_run(start)

    async def _close_run(self, status: Status, message: str) -> JobResult:
        await self._stepper.until(lambda: not self._supervisor.arm_moves, HALTING)
        self.status.phase, self.status.message = Phase.REPORTING, ""
        kept = Status.ABORTED if status is Status.REFUSED else status
        end = await self._port.finish_run(kept, message, discard=not self._moved)
        if not self._moved:
            self.status.directory = ""
            return JobResult(status, message)
        if end is None:
            cause = message or self._fault or "The logger does not answer."
            return JobResult(Status.ABORTED, cause, self.status.directory)
        self.status.directory = end.directory
        if end.failure:
            status, message = Status.ABORTED, end.summary.get("reason") or end.failure
        elif end.summary.get("status") == Status.FLAWED:
            status, message = Status.FLAWED, end.summary["reason"]
        return JobResult(status, message, end.directory, end.summary)
