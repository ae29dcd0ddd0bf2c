"""The studio's jobs: those that wait, the one that is being drawn, and those that have ended."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from armdraw_core.reports import Status
from armdraw_viewer.steps import ENDINGS
from armdraw_viewer.studio.plans import Plan


@dataclass(eq=False)
class Job:
    """One sheet's drawing.

    Attributes:
        outcome, message: How it ended, and why.
        directory: Its run folder, once there is one.
        finishes: The job whose rest it draws.
        resumed: Another job has taken over what it left undrawn.
        findings, has_gaps: What a picture of its sheet showed, or why that was refused.
    """

    number: int
    plan: Plan
    finishes: "Job | None" = None
    started: bool = False
    outcome: Status | None = None
    message: str = ""
    directory: str = ""
    resumed: bool = False
    findings: list[str] = field(default_factory=list)
    has_gaps: bool | None = None

    @property
    def state(self) -> str:
        """In a word or two."""
        if self.resumed:
            return "Resumed"
        if self.outcome:
            return ENDINGS[self.outcome].partition(":")[0]
        return "Under way" if self.started else "In the queue"

    @property
    def inspectable(self) -> bool:
        """Whether it has ended, with a sheet of its own."""
        return bool(self.outcome and self.directory) and not self.finishes

    @property
    def resumable(self) -> bool:
        """Whether it may have left some of its drawing out."""
        stopped = self.outcome in (Status.CANCELLED, Status.ABORTED, Status.FLAWED)
        lacking = stopped if self.has_gaps is None else self.has_gaps
        return lacking and bool(self.directory) and not self.resumed


class Jobs:
    """All jobs, in the order in which they were added."""

    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._numbers = itertools.count(1)

    def __iter__(self) -> Iterator[Job]:
        return iter(self._jobs)

    def add(self, plan: Plan, finishes: Job | None = None) -> Job:
        """Put a plan at the end of the queue."""
        self._jobs.append(Job(next(self._numbers), plan, finishes))
        return self._jobs[-1]

    def remove(self, job: Job) -> None:
        """Forget a job."""
        self._jobs.remove(job)

    @property
    def next(self) -> Job | None:
        """The first job that waits."""
        return next((job for job in self if not job.started), None)

    def by_urgency(self) -> list[Job]:
        """List the job under way, then those that wait, then the others from the newest back."""
        open_jobs = sorted(
            (job for job in self if not job.outcome), key=lambda job: not job.started
        )
        return open_jobs + [job for job in reversed(self._jobs) if job.outcome]

    def numbered(self, number: object) -> Job | None:
        """Find a job by its number."""
        return next((job for job in self if job.number == number), None)

    def of_run(self, directory: str) -> Job | None:
        """Find a job by its run folder."""
        return next((job for job in self if directory and job.directory == directory), None)
