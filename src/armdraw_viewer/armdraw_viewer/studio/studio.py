"""What the user's choices and buttons do in the studio. No job starts without a button."""

import traceback
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.limits import FILE_BYTES
from armdraw_common import progress
from armdraw_common.errors import Refusal
from armdraw_core.reports import Status
from armdraw_core.stepper import Abandoned, Stepper
from armdraw_metrics.reports.inspection_report import findings
from armdraw_metrics.storage.run import load_run
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.status_text import ENDINGS
from armdraw_viewer.studio import choices
from armdraw_viewer.studio.choices import Source
from armdraw_viewer.studio.jobs import Job, Jobs
from armdraw_viewer.studio.plans import Plan, Planner, describe

TYPING = 0.25
"""A choice is planned once it has stood for this long, s."""

Send = Callable[[Job], Awaitable[tuple[Status, str, str]]]
"""Has a job drawn, and returns its status, the cause and the run folder."""


class Studio:
    """Keeps the preview of the newest choice, and the jobs.

    Args:
        real: The arm must be armed for each job.

    Attributes:
        arm_is_free: Set it to whether the graph is idle. Another client may be drawing.
    """

    def __init__(self, planner: Planner, stepper: Stepper, send: Send, real: bool) -> None:
        self._planner, self._stepper, self._send = planner, stepper, send
        self.jobs, self.arm_is_free = Jobs(), True
        self._examples = choices.examples()
        self._source: Source | None = None
        self._values: dict[str, object] = {}
        self._plan: Plan | None = None
        self._choice = 0  # Counts the choices, so that work on an older one can end.
        self._preview: dict[str, Any] = {}
        self._stage, self._planning, self._drawing = "", False, False
        self._inspecting: Job | None = None
        self._offer = {
            "examples": list(self._examples),
            "fields": choices.describe_fields(planner.defaults),
            "suffixes": choices.SUFFIXES,
            "most_bytes": FILE_BYTES.most,
            "paper_mm": [1e3 * side for side in planner.cell.paper_size],
            "real": real,
        }

    @property
    def preview(self) -> Sheet | None:
        """The sheet of the newest choice, if that has passed the check."""
        return self._plan.sheet if self._plan else None

    @property
    def _free(self) -> bool:
        return self.arm_is_free and not self._drawing

    def _resumable(self, job: Job) -> bool:
        return job.resumable and job is not self._inspecting

    def handle(self, command: Mapping[str, Any]) -> None:
        """Do what the user asks, if it can be done now.

        A button names the preview or the job that it was shown with, so a late or a double click
        starts nothing that the user has not seen.
        """
        do, job = command["do"], self.jobs.numbered(command.get("job"))
        plan = self._plan if command.get("choice") == self._choice else None
        if do in ("example", "words", "upload", "options"):
            self._choose(command)
        elif do == "queue" and plan:
            self.jobs.add(plan)
        elif do == "draw" and plan and self._free:
            self._start(self.jobs.add(plan))
        elif do == "next" and job and job is self.jobs.next and self._free:
            self._start(job)
        elif do == "resume" and job and self._resumable(job) and self._free:
            self._drawing = True
            self._stepper.start(self._resume(job))
        elif do == "inspect" and job and job.inspectable and not self._inspecting:
            self._inspecting = job
            self._stepper.start(self._inspect(job, command))
        elif do == "remove" and job:
            self.jobs.remove(job)

    def state(self, report_link: Callable[[str], str]) -> dict[str, Any]:
        """Return the studio's part of the page."""
        waiting, source = self.jobs.next, self._source
        return {
            "offer": self._offer,
            "form": {
                "fields": source.fields(self._planner.defaults) if source else [],
                "values": self._values,
            },
            "preview": self._preview,
            "stage": self._stage,
            "can": {"start": self._free, "next": waiting.number if waiting else 0},
            "jobs": [
                {
                    "number": job.number,
                    "title": job.plan.sheet.title,
                    "state": _state_of(job),
                    "message": choices.in_page_terms(job.message),
                    "report": report_link(job.directory) if job.outcome else "",
                    "waits": not job.started,
                    "resumable": self._resumable(job),
                    "inspectable": job.inspectable and not self._inspecting,
                    "findings": job.findings,
                }
                for job in self.jobs
            ],
        }

    def _choose(self, command: Mapping[str, Any]) -> None:
        name, values = str(command.get("name", "")), command.get("values")
        self._choice += 1
        self._plan, self._preview = None, {}
        if command["do"] == "example":
            self._source = self._examples.get(name)
        elif command["do"] == "words":
            words = name.encode(errors="replace").decode().replace("\0", "")
            self._source = Source(f"text:{words}") if words.strip() else None
        elif command["do"] == "upload":
            self._source = Source.upload(name, command["data"])
            try:  # The page sends only the size of a file that is too large.
                FILE_BYTES.check(size if isinstance(size := command.get("size"), int) else 0)
            except Refusal as refusal:
                self._source, self._preview = None, {"title": name, "refusal": str(refusal)}
        elif isinstance(values, dict):
            self._values = {key: values[key] for key in choices.FIELDS if values.get(key)}
        if not self._planning:
            self._planning = True
            self._stepper.start(self._plan_newest())

    async def _plan_newest(self) -> None:
        """Plan one choice at a time, until the newest is planned."""
        planned = 0
        while planned != self._choice and (source := self._source):
            planned, self._stage = self._choice, "Reading"
            await self._stepper.sleep(TYPING)
            if planned == self._choice:
                plan, preview = await self._stepper.in_thread(partial(self._try, source, planned))
                if planned == self._choice:
                    self._plan, self._preview = plan, preview
        self._stage, self._planning = "", False

    def _try(self, source: Source, choice: int) -> tuple[Plan | None, dict[str, Any]]:
        """Plan in a thread. The strokes are shown before the check, and beside its refusal."""
        shown: dict[str, Any] = {}

        def hear(stage: str, _share: float = 0.0) -> None:
            if choice != self._choice:
                raise Abandoned("Something else has been chosen.")
            self._stage = stage

        def show(sheet: Sheet, drawing: Drawing) -> None:
            shown.update(describe(sheet, drawing))
            hear("Checking")
            self._preview = shown

        fields = source.fields(self._planner.defaults)
        given = {name: value for name, value in self._values.items() if name in fields}
        try:
            with progress.reported_to(hear):
                plan = self._planner.plan(source, given, show)
            return plan, describe(plan.sheet, plan.drawing, plan.seconds) | {"choice": choice}
        except Exception as error:  # The graph would end with this node, in mid-drawing too.
            return None, shown | {"refusal": _cause(error)}

    def _start(self, job: Job) -> None:
        self._drawing = job.started = True
        self._stepper.start(self._draw(job))

    async def _draw(self, job: Job) -> None:
        job.outcome, job.message, job.directory = await self._send(job)
        self._drawing = False

    async def _inspect(self, job: Job, upload: Mapping[str, Any]) -> None:
        job.findings = ["Measuring the picture…"]
        try:
            job.findings, job.has_gaps = await self._stepper.in_thread(
                partial(_inspected, job.directory, upload)
            )
            job.resumed = False  # The picture shows whatever has been drawn since.
        except Exception as error:
            job.findings = [_cause(error)]
        self._inspecting = None

    async def _resume(self, stopped: Job) -> None:
        try:
            plan = await self._stepper.in_thread(
                partial(self._planner.rest, stopped.plan, stopped.directory)
            )
        except Exception as error:
            stopped.message, self._drawing = _cause(error), False
            return
        job = self.jobs.add(plan)
        job.started = stopped.resumed = True
        await self._draw(job)
        stopped.resumed = bool(job.directory)  # If nothing moved, it can be tried again.


def _inspected(directory: str, upload: Mapping[str, Any]) -> tuple[list[str], bool]:
    """Measure a picture of a run's sheet. Return the findings, and whether there are gaps."""
    from armdraw_inspection.inspecting import inspect_run  # It loads scikit-image.

    FILE_BYTES.check(size if isinstance(size := upload.get("size"), int) else 0)
    found = inspect_run(load_run(directory), str(upload.get("name", "")), upload["data"])
    advice = ["To draw the gaps, lay the sheet back exactly, and press Resume."] * bool(found.gaps)
    return findings(found) + advice, bool(found.gaps)


def _state_of(job: Job) -> str:
    return ENDINGS[job.outcome] if job.outcome else "Under way" if job.started else "In the queue"


def _cause(error: Exception) -> str:
    if isinstance(error, Refusal | Abandoned):
        return choices.in_page_terms(str(error))
    traceback.print_exception(error)
    return f"armdraw failed on this drawing ({error!r}). Try other options, or another file."
