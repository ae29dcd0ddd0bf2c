"""What the studio shows, which step it offers next, and what its buttons do.

One thing at a time is the *subject*: the draft, a job, or a drawing that another program sent. The
page shows its sheet and, while the arm is free, its next step. No job starts without a button.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from armdraw_common.errors import Refusal
from armdraw_core.reports import JobStatus, Phase, Status
from armdraw_core.stepper import Stepper, Task
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.steps import BEFORE_RESUMING, ENDINGS, MOVING, Button, Step
from armdraw_viewer.studio.draft import COMMANDS, Draft, uploaded
from armdraw_viewer.studio.fields import in_page_terms
from armdraw_viewer.studio.jobs import Job, Jobs
from armdraw_viewer.studio.plans import Planner, duration, inspect
from armdraw_viewer.studio.worker import Work

Send = Callable[[Job], Awaitable[tuple[Status, str, str]]]
"""Has a job drawn, and returns its status, the cause and the run folder."""

BLANK = Sheet()


class Studio:
    """Keeps the draft and the jobs.

    Args:
        work: Does all that is slow.

    Attributes:
        running: The job that has been sent to the graph.
    """

    def __init__(self, planner: Planner, stepper: Stepper, work: Work, send: Send) -> None:
        self._planner, self._stepper, self._work, self._send = planner, stepper, work, send
        self.draft, self.jobs = Draft(planner, stepper, work), Jobs()
        self.running: Job | None = None
        self._graph = JobStatus()
        self._subject: Draft | Job | None = self.draft
        self._on_table: Job | None = None  # Nobody has been told to take its sheet away.
        self._mishap = ""  # Whoever is typing when a job fails may never see its ending.
        self._resuming: Task[None] | None = None
        self._inspecting: Job | None = None

    def hear_status(self, drawing: JobStatus) -> None:
        """Take the graph's status. Another program may draw too."""
        begins = self._graph.phase is Phase.IDLE and drawing.phase is not Phase.IDLE
        if begins and not self.running:
            self._show(None)
        self._graph = drawing

    def handle(self, command: Mapping[str, Any]) -> None:
        """Take a change to the form, or a picture of a job's sheet."""
        job = self.jobs.numbered(command.get("job"))
        if command["do"] in COMMANDS:
            self.draft.change(command)
            self._show(self.draft)
        elif command["do"] == "inspect" and job and job.inspectable and not self._inspecting:
            self._inspecting, self._on_table = job, None
            self._stepper.start(self._inspect(job, command))

    @property
    def unfinished(self) -> str:
        """The run folder of the sheet on the table, if some of its drawing may be missing."""
        job = self.running or self._on_table
        return job.directory if job and (job is self.running or job.resumable) else ""

    # What is shown.

    @property
    def _busy(self) -> bool:
        return bool(self.running or self._resuming) or self._graph.phase is not Phase.IDLE

    @property
    def _shown(self) -> Draft | Job | None:
        """The subject, except that a drawing that waits to be armed is always in view."""
        idle_draft = self._subject is self.draft and not self.draft.choice.source
        if self._graph.phase is Phase.UNARMED or (self._busy and idle_draft):
            return self.running
        return self._subject

    @property
    def preview(self) -> Sheet | None:
        """The sheet to show in place of the graph's run, if any."""
        shown = self._shown
        if shown is None or shown is self.jobs.of_run(self._graph.directory):
            return None
        return shown.plan.sheet if shown.plan else BLANK

    def step(self, of_graph: Step) -> Step:
        """Return the state and its next step, given what the graph's status alone would say."""
        shown = self._shown
        if self._busy:
            return self._busy_step(of_graph)
        if shown is None:
            return replace(of_graph, buttons=[Button("Go on", "", self._go_on, "main")])
        if isinstance(shown, Draft):
            return replace(self._draft_step(), alert=self._mishap)
        if shown.outcome:
            return self._ended_step(shown, shown.outcome, of_graph)
        label = "Next sheet" if shown is self.jobs.next else "Draw this next"
        step = Step("In the queue", f"Lay a fresh sheet, then press {label}.")
        step.buttons.append(Button(label, shown.number, partial(self._start, shown), "main"))
        return step

    def _busy_step(self, step: Step) -> Step:
        if self._graph.phase is Phase.IDLE:
            step = Step("One moment", tone=Phase.PLANNING.value)
            step.buttons = [Button("Stop", "", self._drop_resume, "stop")] * bool(self._resuming)
        if self.running and self._graph.phase in MOVING:
            plan = self.running.plan
            left = (plan.seconds or 0) * (1 + plan.order.options.learn) * (1 - self._graph.progress)
            step.facts.insert(0, f"About {duration(left)} to go")
        if self._subject is self.draft and self.draft.refusal:
            step.alert = f"The next drawing: {self.draft.refusal}"
        return replace(step, message=in_page_terms(step.message))

    def _draft_step(self) -> Step:
        draft = self.draft
        if draft.refusal:
            advice = "Change it, or choose something else."
            return Step("This cannot be drawn", advice, Status.REFUSED.value, draft.refusal)
        if draft.stage:
            return Step("Preparing the drawing", f"{draft.stage}…", Phase.PLANNING.value)
        if not draft.ready:
            advice = "Take a photograph, choose a file or an example, or write some words."
            return Step("What shall the arm draw?", advice)
        draw = Button("Draw", draft.number, lambda: self._start(self._take_draft()), "main")
        buttons = [self._queue_button(), draw]
        return Step("Ready to draw", "Lay a fresh sheet, then press Draw.", buttons=buttons)

    def _ended_step(self, job: Job, outcome: Status, of_graph: Step) -> Step:
        step = Step(ENDINGS[outcome], tone=outcome.value, message=in_page_terms(job.message))
        if job is self.jobs.of_run(self._graph.directory):
            step.facts, step.progress = of_graph.facts, of_graph.progress
        on_table = job is self._on_table

        def offer(advice: str, label: str, action: Callable[[Job], None]) -> None:
            step.advice = f"{BEFORE_RESUMING.get(outcome, '')}{advice}, then press {label}."
            main = Button(label, job.number, partial(action, job), "main")
            step.buttons = [Button("Not now", job.number, self._go_on), main]

        if job is self._inspecting:
            step.advice = "Measuring the picture…"
        elif job.resumable and on_table:
            offer("Leave the sheet where it is", "Resume", self._resume)
        elif job.resumable:
            advice = "Lay this drawing's own sheet back, exactly where it was"
            offer(advice, "The sheet is back", self._resume)
        elif on_table and not job.directory:
            first = "Do as it says" if outcome is Status.REFUSED else "Leave the sheet where it is"
            offer(f"Nothing was drawn. {first}", "Try again", self._start)
        elif waiting := self.jobs.next:
            step.advice = (
                "Take the drawing. " * on_table + "Lay a fresh sheet, then press Next sheet."
            )
            start = partial(self._start, waiting)
            step.buttons = [Button("Next sheet", waiting.number, start, "main")]
        else:
            step.advice = "The sheet can be taken." * on_table
            step.buttons = [Button("Next drawing", job.number, self._go_on, "main")]
        return step

    def _queue_button(self) -> Button:
        return Button("Add to queue", self.draft.number, self._queue_draft)

    def _subject_buttons(self) -> list[Button]:
        shown = self._shown
        if shown is self.draft and self.draft.ready and self._busy:  # The bar is the run's.
            return [self._queue_button()]
        if isinstance(shown, Job) and shown.outcome and not shown.finishes:
            return [
                Button("Draw again", shown.number, lambda: self._show(self.jobs.add(shown.plan)))
            ]
        return []

    def _cards(self) -> list[tuple[Draft | Job, Button, list[Button]]]:
        """List the draft and the jobs, each with the button that shows it, and its others."""
        cards: list[tuple[Draft | Job, Button, list[Button]]] = []
        jobs = self.jobs.by_urgency()
        if jobs and self.draft.plan and not self.draft.taken:
            cards.append((self.draft, Button("Show", "", partial(self._show, self.draft)), []))
        for job in jobs:
            show, own = partial(self._show, job), []
            if not job.started:
                own.append(Button("Remove", job.number, partial(self._remove, job)))
            elif job.resumable and job is not self._shown:
                own.append(Button("Resume…", job.number, show))
            cards.append((job, Button("Show", job.number, show), own))
        return cards

    def buttons(self) -> list[Button]:
        """List the buttons outside the bar. None of them moves the arm."""
        of_cards = [button for _, show, own in self._cards() for button in (show, *own)]
        return self._subject_buttons() + of_cards

    def state(self, report_link: Callable[[str], str]) -> dict[str, Any]:
        """Return the studio's part of the page."""
        shown = self._shown
        cards = [
            {
                "title": each.plan.sheet.title,
                "thumbnail": each.plan.thumbnail,
                "state": each.state if isinstance(each, Job) else "Preview",
                "current": each is shown,
                "key": show.key,
                "buttons": [button.shown() for button in own],
            }
            for each, show, own in self._cards()
            if each.plan
        ]
        state = self.draft.state() | {"cards": cards}
        return state | {"label": self._label(shown, report_link)} if shown else state

    def _label(self, shown: Draft | Job, report_link: Callable[[str], str]) -> dict[str, Any]:
        """Describe the subject, under its sheet."""
        label: dict[str, Any] = {"buttons": [each.shown() for each in self._subject_buttons()]}
        if plan := shown.plan:
            notes = [note for note in map(in_page_terms, plan.order.drawing.notices) if note]
            label |= {"title": plan.sheet.title, "figures": plan.figures, "notes": notes}
        if isinstance(shown, Draft):
            return label | {"working": bool(shown.stage), "blank": not (plan or shown.stage)}
        if shown.outcome:
            label |= {"notes": shown.findings, "report": report_link(shown.directory)}
        return label | {"inspect": shown.number * (shown.inspectable and not self._inspecting)}

    # What the buttons do.

    def _show(self, subject: Draft | Job | None) -> None:
        if subject is self._subject:
            return
        left, self._subject, self._on_table = self._subject, subject, None
        if isinstance(left, Job) and left.finishes and left.outcome and not left.directory:
            self.jobs.remove(left)  # It drew nothing, and the job that it finishes offers Resume.

    def _go_on(self) -> None:
        """Turn to the first job that waits, or else to the next drawing."""
        self._mishap = ""
        if self.draft.taken and not self.jobs.next:
            self.draft.put_away()
        self._show(self.jobs.next or self.draft)

    def _take_draft(self) -> Job:
        assert self.draft.ready
        self.draft.taken = True
        return self.jobs.add(self.draft.ready)

    def _queue_draft(self) -> None:
        self._take_draft()
        self._show(self.running or self.jobs.next)

    def _remove(self, job: Job) -> None:
        self.jobs.remove(job)
        if job is self._subject:
            self._show(self.running or self.jobs.next or self.draft)

    def _start(self, job: Job) -> None:
        job.started, job.outcome, job.message = True, None, ""
        self.running, self._mishap = job, ""
        self._show(job)
        self._stepper.start(self._draw(job))

    async def _draw(self, job: Job) -> None:
        job.outcome, job.message, job.directory = await self._send(job)
        if job.finishes:  # If nothing moved, that job can be resumed again.
            job.finishes.resumed = bool(job.directory)
        if job.outcome not in (Status.DONE, Status.CANCELLED):
            self._mishap = f"The last drawing was {job.state.lower()}. {in_page_terms(job.message)}"
        self._show(job)
        self._on_table = job
        self.running = None

    def _resume(self, stopped: Job) -> None:
        self._resuming = self._stepper.start(self._draw_rest(stopped))

    def _drop_resume(self) -> None:
        assert self._resuming
        self._resuming.cancel()
        self._resuming = None

    async def _draw_rest(self, stopped: Job) -> None:
        rest = partial(self._planner.rest, stopped.plan.order, stopped.directory)
        try:
            plan = await self._stepper.in_thread(partial(self._work, rest))
            stopped.resumed = True
            self._start(self.jobs.add(plan, finishes=stopped))
        except Refusal as refusal:
            stopped.message = str(refusal)
        self._resuming = None

    async def _inspect(self, job: Job, command: Mapping[str, Any]) -> None:
        try:
            picture = uploaded(command)
            measure = partial(inspect, job.directory, picture.what, picture.data or b"")
            found = await self._stepper.in_thread(partial(self._work, measure))
            job.findings, job.has_gaps = found
            job.resumed = False  # The picture shows whatever has been drawn since.
        except Refusal as refusal:
            job.findings = [in_page_terms(str(refusal))]
        self._inspecting = None
