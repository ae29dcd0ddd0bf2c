"""The live view's decisions: what the page shows of the graph, and what its buttons call."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from armdraw_common.errors import Refusal
from armdraw_core.reports import JobStatus, Phase
from armdraw_core.stepper import Stepper
from armdraw_model.arrays import Array
from armdraw_viewer.page import Page
from armdraw_viewer.sheet import NOTHING, Sheet
from armdraw_viewer.steps import MOVING, Step, run_step

if TYPE_CHECKING:  # A view that only watches starts sooner without the readers and the planner.
    from armdraw_viewer.studio.studio import Studio

HEARD = ("plan", "pen_up", "ink")
"""The logger's lines, by the namespace of their markers."""


class Live:
    """Shows the run under way or the last one, or else the drawing that the studio shows.

    Args:
        call: Calls a Trigger service by its name.

    Attributes:
        studio: With one, drawings can be chosen on the page.
        worst: The ink's largest distance from the strokes, m.
        answer: Why a service refused, until the phase changes.
    """

    def __init__(self, page: Page, stepper: Stepper, call: Callable[[str], None]) -> None:
        self.page, self._stepper, self._call = page, stepper, call
        self.studio: Studio | None = None
        self.worst, self.answer = 0.0, ""
        self._drawing, self._run_sheet = JobStatus(), Sheet()
        self._heard = dict.fromkeys(HEARD, NOTHING)

    def hear_status(self, drawing: JobStatus) -> None:
        """Take the drawing's status. A new run's strokes and pens are read from its folder."""
        before, self._drawing = self._drawing, drawing
        if self.studio:
            self.studio.hear_status(drawing)
        if drawing.phase is not before.phase:
            self.answer = ""
        if drawing.directory != before.directory:
            self._run_sheet = Sheet()
            if drawing.directory:
                self._stepper.start(self._read_sheet(drawing.directory))
            else:
                self._heard = dict.fromkeys(HEARD, NOTHING)

    def hear_lines(self, layer: str, segments: Array) -> None:
        """Take the logger's segments (k, 2, 3) of one of ``HEARD``."""
        self._heard[layer] = segments

    async def _read_sheet(self, directory: str) -> None:
        if studio := self.studio:  # It has its own jobs' sheets, and soon learns their folders.
            await self._stepper.until(lambda: studio.jobs.of_run(directory) or not studio.running)
            if job := studio.jobs.of_run(directory):
                self._run_sheet = job.plan.sheet
                return
        with contextlib.suppress(Refusal):  # The logger may be on another computer.
            sheet = await self._stepper.in_thread(lambda: Sheet.of_run(Path(directory)))
            if directory == self._drawing.directory:
                self._run_sheet = sheet

    def update(self) -> None:
        """Do what the user has asked for, and bring the page up to date."""
        page, studio = self.page, self.studio
        for command in page.commands():
            if command["do"] == "press":
                for button in self._step().buttons + (studio.buttons() if studio else []):
                    if button.key == command.get("key"):
                        button.action()
                        break
            elif studio:
                studio.handle(command)
        self._show_sheet()
        report = self._drawing.directory if self._drawing.phase is Phase.IDLE else ""
        label = {"title": page.sheet.title, "report": page.report_link(report)}
        state = {"step": self._step().shown(), "label": label}
        page.show(state | (studio.state(page.report_link) if studio else {}))

    def _step(self) -> Step:
        drawing, studio = self._drawing, self.studio
        own = bool(studio and studio.jobs.of_run(drawing.directory))
        step = run_step(drawing, self.worst, self._call, own)
        if drawing.phase is Phase.PAUSED and drawing.pen:
            step.swatch = self._run_sheet.colour_of(drawing.pen)
        step.alert = self.answer
        return studio.step(step) if studio else step

    def _show_sheet(self) -> None:
        page, heard = self.page, self._heard
        if chosen := self.studio.preview if self.studio else None:
            page.show_sheet(chosen, pale=False)
            heard = dict.fromkeys(HEARD, NOTHING)
        else:
            page.show_sheet(self._run_sheet, pale=self._drawing.phase is not Phase.UNARMED)
        if not page.sheet.plan:  # The logger's has only one pen's strokes, and only those to come.
            page.show_lines("plan", heard["plan"])
        travels = self._drawing.phase in (*MOVING, Phase.UNARMED)
        page.show_lines("pen_up", heard["pen_up"] if travels else NOTHING)
        page.show_lines("ink", heard["ink"])
