"""The live view's decisions: what the page shows of the graph, and what its buttons call."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from armdraw_common.errors import Refusal
from armdraw_core.reports import Phase
from armdraw_core.stepper import Stepper
from armdraw_model.arrays import Array
from armdraw_viewer.page import Page
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.stage import NOTHING
from armdraw_viewer.status_text import BUTTONS, MOVING, DrawState, status_text

if TYPE_CHECKING:  # A view that only watches starts sooner without the readers and the planner.
    from armdraw_viewer.studio.studio import Studio


class Live:
    """Shows the run under way or the last one, or else the drawing that the studio previews.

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
        self._drawing, self._run_sheet = DrawState(), Sheet()
        self._heard = dict.fromkeys(("plan", "pen_up", "ink"), NOTHING)
        self._shown: dict[str, Array] = {}
        self._outdated_preview: Sheet | None = None

    def hear_status(self, drawing: DrawState) -> None:
        """Take the drawing's status. A new run's strokes and pens are read from its folder."""
        before, self._drawing = self._drawing, drawing
        if drawing.phase is not before.phase:
            self.answer = ""
        if drawing.directory != before.directory:
            self._run_sheet = Sheet()
            if drawing.directory:
                self._stepper.start(self._read_sheet(drawing.directory))
            else:
                self._heard = dict.fromkeys(self._heard, NOTHING)

    def hear_lines(self, layer: str, segments: Array) -> None:
        """Take the logger's segments (k, 2, 3) of the plan, the pen-up moves or the ink."""
        self._heard[layer] = segments

    async def _read_sheet(self, directory: str) -> None:
        with contextlib.suppress(Refusal):  # The logger may be on another computer.
            sheet = await self._stepper.in_thread(lambda: Sheet.of_run(Path(directory)))
            if directory == self._drawing.directory:
                self._run_sheet = sheet

    def update(self) -> None:
        """Do what the user has asked for, and bring the page up to date."""
        drawing, studio = self._drawing, self.studio
        if studio:
            studio.arm_is_free = drawing.phase is Phase.IDLE
        job = studio.jobs.of_run(drawing.directory) if studio else None
        buttons = {name: drawing.phase in phases for name, phases in BUTTONS.items()}
        # The approval names its run, so that a late click cannot arm the next one.
        arms = drawing.directory if job and drawing.phase is Phase.UNARMED else ""
        for command in self.page.commands():
            if buttons.get(command["do"]) or (
                command["do"] == "arm" and arms == command.get("run") != ""
            ):
                self._call(command["do"])
            elif studio:
                studio.handle(command)
        self._show_sheet()
        status = status_text(drawing, self._run_sheet.title, self.worst, own=job is not None)
        status["lines"].append(self.answer)
        if drawing.phase is Phase.IDLE:
            status["report"] = self.page.report_link(drawing.directory)
        key = self.page.stage.sheet.key()
        state = {"status": status, "buttons": buttons, "arms": arms, "key": key}
        self.page.show(state | (studio.state(self.page.report_link) if studio else {}))

    def _show_sheet(self) -> None:
        stage, sheet, lines = self.page.stage, self._run_sheet, dict(self._heard)
        preview = self.studio.preview if self.studio else None
        if self._drawing.phase is not Phase.IDLE:
            self._outdated_preview = preview  # The ink stays in view until something is chosen.
        if preview and preview is not self._outdated_preview:
            sheet, lines = preview, dict.fromkeys(lines, NOTHING)
        if self._drawing.phase not in (*MOVING, Phase.UNARMED):
            lines["pen_up"] = NOTHING
        if len(sheet.plan):  # The logger's has only one pen's strokes, and only those to come.
            lines["plan"] = sheet.plan
        if sheet is not stage.sheet:
            stage.show_sheet(sheet)
            self._shown = {"plan": sheet.plan}
        for layer, segments in lines.items():
            if segments is not self._shown.get(layer):
                self._shown[layer] = segments
                stage.show_lines(layer, segments)
