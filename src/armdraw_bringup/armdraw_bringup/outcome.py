"""How a drawing ended, and what the user is told of it."""

import contextlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line, printable, shell_word
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.summary import COMPLETE, read_summary

Arming = Literal["ask", "yes", "service"]
"""Who arms a real robot: the user at a prompt, the command line, or a call to /arm."""

EXIT_STATUS = {"done": 0, "flawed": 1, "aborted": 1, "refused": 2, "cancelled": 130}


@dataclass(frozen=True)
class RunOutcome:
    """A status of ``EXIT_STATUS``, its cause unless done, and the run folder if there is one.

    ``interrupted`` is set after Ctrl-C, even if the drawing was done by then. A command with
    several drawings must not start the next.
    """

    status: str
    message: str = ""
    directory: str = ""
    interrupted: bool = False

    @property
    def complete(self) -> bool:
        """Whether the motion came to its end, be the drawing good or flawed."""
        return self.status in COMPLETE

    def announce(self) -> int:
        """Print the result, and return the exit status."""
        if self.status != "done":
            sys.stdout.flush()
            print(f"{self.status.capitalize()}. {printable(self.message)}".strip(), file=sys.stderr)
        if self.directory and Path(self.directory, "summary.json").exists():
            self._print_run(Path(self.directory))
        return EXIT_STATUS[self.status]

    def complete_folder(self) -> None:
        """Finish the run folder of an aborted drawing, in case its logger could not."""
        if self.directory and self.status == "aborted":
            # If the folder cannot be written, the outcome already says so.
            with contextlib.suppress(Refusal, OSError):
                folder = Path(self.directory)
                told = read_summary(folder).get("reason") == self.message
                if not (told and (folder / "report.html").exists()):
                    run_folder.finish_run(folder, self.status, self.message)

    def _print_run(self, folder: Path) -> None:
        summary = json.loads((folder / "summary.json").read_text())
        error = summary.get("path_error_mm") or summary.get("air_error_mm")
        if self.complete and error:
            where = ", in the air" * (not summary["path_error_mm"])
            print(f"Path error  {error['max']:.3f} mm at most, {error['rms']:.3f} mm rms{where}")
        if self.complete and (turn := summary.get("orientation_error_deg")):
            print(f"Orientation {turn['max']:.3f}° off at most, {turn['rms']:.3f}° rms")
        inked = summary.get("inked_share")
        skipped = self.complete and inked is not None and inked < 0.995
        if skipped:
            print(f"Inked       {summary['inked_share']:.1%} of the line")
        if summary.get("draw_time_s") is not None:
            print(f"Draw time   {summary['draw_time_s']:.2f} s")
        print(f"Run folder  {one_line(folder)}")
        print(f"Report      {one_line(folder / 'report.html')}")
        unfinished = not self.complete and not summary.get("heights")
        if unfinished or (skipped and not summary.get("ramp")):
            print(f"To draw the rest: armdraw resume {shell_word(folder)}")
