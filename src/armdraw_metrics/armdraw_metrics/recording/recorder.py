"""Records runs from joint states, and keeps a run whole when its disk or its folder fails."""

import contextlib
import math
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_core.parameters import CellOptions
from armdraw_core.reports import References, RunEnd, RunStart
from armdraw_core.state_monitor import StateMonitor
from armdraw_core.stepper import Stepper
from armdraw_metrics.measuring.lines import Flags
from armdraw_metrics.recording.contact_log import ContactLog, Witnesses
from armdraw_metrics.recording.trace_writer import TraceWriter
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.inputs import Inputs, read_inputs, write_inputs
from armdraw_metrics.storage.summary import Summary
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

WRITE_PERIOD = 0.2
"""How often the trace is written, s."""

HOLD = 1.0
"""How long a joint state waits for its reference, s, by the robot's clock and the wall's."""

RESERVE = 400_000
"""Bytes of disk that a run keeps back. They hold the trace of a stop on a disk that is full."""


class LoggerParameters(CellOptions):
    """The logger's parameters.

    Attributes:
        torque_known: The joint states' efforts are torques. A robot's are currents.
        publish_frames: Publish the pen's and the paper's frames, which a driver lacks.
        wrench: The topic of a force sensor that can feel the paper, or empty.
        plant: The plant's file, if it has one, to be copied into each run folder.
    """

    torque_known: bool = False
    publish_frames: bool = False
    wrench: str = ""
    plant: str = ""


class OpenRun:
    """A run folder that is being written.

    Attributes:
        failure: Why it cannot be written, or empty.
    """

    def __init__(
        self, start: RunStart, cell: Cell, torque_known: bool, witnesses: Witnesses, inputs: Inputs
    ) -> None:
        self._start, self._cell = start, cell
        self._inputs = inputs
        self._existed = bool(start.directory) and Path(start.directory).expanduser().exists()
        self.folder = run_folder.new_folder(start.directory, str(start.settings.get("what", "")))
        self.failure = ""
        with contextlib.ExitStack() as files:
            files.callback(run_folder.discard_run, self.folder, self._existed)
            self._open_folder()
            self._reserve = files.enter_context(
                tempfile.TemporaryFile(dir=self.folder, buffering=0)
            )
            self._reserve.write(bytes(RESERVE))
            contact = ContactLog(cell, witnesses, bool(start.settings.get("force")))
            sparse = start.settings.get("playback") == "robot"
            self.trace = TraceWriter(self.folder, cell, torque_known, contact, fills=sparse)
            files.pop_all()

    def write(self, expired: float) -> tuple[Array, Flags]:
        """Write the trace as ``TraceWriter.write`` does, and note a failure."""
        written = self.trace.write(expired)
        if self.trace.error and not self.failure:
            self.failure = f"Cannot write the run in {self.folder}: {self.trace.error}."
            self._reserve.close()
        return written

    def close(self) -> None:
        """Close the files."""
        self._reserve.close()
        self.trace.close()

    def discard(self) -> None:
        """Leave no run folder."""
        self.close()
        run_folder.discard_run(self.folder, keep_folder=self._existed)

    def finish(self, status: str, reason: str, report: bool) -> Summary:
        """Measure the run, and write its summary. A run that has failed is mended first."""
        self._reserve.close()
        with contextlib.closing(self.trace):
            if self.failure:
                status, reason = "aborted", reason if self.failure in reason else self.failure
                self._mend()
        with contextlib.suppress(OSError):  # With no room for a second trace, the first stands.
            self.trace.revise(self.folder)
        return run_folder.finish_run(self.folder, status, reason, report)

    def _mend(self) -> None:
        """Put the whole run in its own folder again or, failing that, in a temporary one."""
        try:
            if not self.trace.flush():
                self._write_again()
        except (OSError, Refusal):
            broken, self.folder = self.folder, Path(tempfile.mkdtemp(prefix="armdraw-run-"))
            self._write_again()
            with contextlib.suppress(OSError):  # Its trace lacks ink, so it must not be resumed.
                run_folder.discard_run(broken, keep_folder=self._existed)

    def _write_again(self) -> None:
        if not (self.folder / "summary.json").exists():
            run_folder.discard_run(self.folder, keep_folder=True)
            self._open_folder()
        self.trace.copy_to(self.folder)

    def _open_folder(self) -> None:
        run_folder.open_run(self.folder, self._start, self._cell)
        write_inputs(self.folder, self._inputs)


class Recorder:
    """Records one run after another.

    Args:
        alarm: Stops the arm, for a cause.

    Attributes:
        run: The run that is open, if one is.
        on_ink: Gets the tips, (n, 3), m, that were just written, and whether each inks.
        report: Whether a closed run gets its drawing.svg and report.html.
        write_period: How often the trace is written, s on the stepper's clock.
        witnesses: What has told of the pen's contact so far.
        inputs: The files that each run folder gets a copy of.
    """

    def __init__(
        self, parameters: LoggerParameters, stepper: Stepper, alarm: Callable[[str], None]
    ) -> None:
        self._stepper, self._alarm = stepper, alarm
        self._states = StateMonitor(parameters.fast, clock=lambda: stepper.listened)
        self.run: OpenRun | None = None
        self.on_ink: Callable[[Array, Flags], None] = lambda tips, inks: None
        self.report, self.write_period = True, WRITE_PERIOD
        self.inputs = read_inputs(parameters.cell, parameters.plant)
        self._newest: float | None = None
        self._has_torque = False
        self.witnesses = Witnesses()
        self._written_at = -math.inf
        self._arrivals: deque[float] = deque(maxlen=round(HOLD / WRITE_PERIOD))

    @property
    def hears(self) -> bool:
        """Whether a joint state has come."""
        return self._newest is not None

    def hear_state(self, stamp: float, q: list[float], torque: list[float] | None) -> None:
        """Take the joints, rad, and any torques, N m, of the state of ``stamp``, s."""
        if not math.isfinite(sum(q)) or not self._states.hear(stamp):
            return
        self._newest = stamp
        self._has_torque = torque is not None and math.isfinite(sum(torque))
        if self.run:
            row = [stamp, *q]
            if self.run.trace.torque_known:
                row += torque if torque and self._has_torque else [0.0] * len(q)
            self.run.trace.states.append(row)

    def hear_pen(self, stamp: float, depth: float, crush: float, force: float) -> None:
        """Take how far a simulated pen is pressed, and how far beyond its travel, m; and N."""
        if not self.witnesses.sheet:
            self.witnesses = self.witnesses._replace(sheet=True)
        if self.run and self.run.trace.contact.witnesses.sheet:
            self.run.trace.contact.sheet.rows.append((stamp, depth, crush, force))

    def hear_force(self, stamp: float, force: Sequence[float]) -> None:
        """Take a sensor's force, N. One that reads only 0 is no sensor."""
        if self._newest is None or not math.isfinite(sum(force)):
            return
        if not self.witnesses.sensor and (any(force) or self.witnesses.sheet):
            self.witnesses = self.witnesses._replace(sensor=True)
        if self.run and self.run.trace.contact.witnesses.sensor:
            on_our_clock = abs(stamp - self._newest) < HOLD
            row = (stamp if on_our_clock else self._newest, *force)
            self.run.trace.contact.sensor.rows.append(row)

    def hear_effort(self, stamp: float, squared_torque: float, computing: float) -> None:
        """Take the mean τᵀτ, N² m², and the law's time, s, of the cycle that ends at ``stamp``."""
        if self.run and math.isfinite(stamp + squared_torque + computing):
            self.run.trace.add_effort(stamp, squared_torque, computing)

    def hear_references(self, references: References) -> None:
        """Take where the plan wanted the arm."""
        if self.run:
            self.run.trace.add_references(*references)

    def open(self, start: RunStart, cell: Cell) -> Path:
        """Open a run, and return its folder."""
        if self.run:
            raise Refusal(f"{self.run.folder} is still being logged. Finish that run first.")
        try:
            self.run = OpenRun(start, cell, self._has_torque, self.witnesses, self.inputs)
        except OSError as error:
            raise Refusal(
                f"Cannot write the run folder: {error.strerror}. Give --out another folder."
            ) from error
        self._arrivals.clear()
        return self.run.folder

    def tick(self) -> None:
        """Write what is due, and stop the arm if that fails."""
        run, now = self.run, self._stepper.listened
        if run is None or self._newest is None or now - self._written_at < self.write_period:
            return
        self._written_at, arrivals = now, self._arrivals
        waited = arrivals[0] if len(arrivals) == arrivals.maxlen else -math.inf
        arrivals.append(self._newest)
        silent = self._states.silence > 3 * HOLD
        self.on_ink(*run.write(math.inf if silent else min(waited, self._newest - HOLD)))
        if run.failure:
            self._alarm(run.failure)

    def discard(self) -> None:
        """Close a run in which nothing moved, and leave no folder."""
        run, self.run = self.run, None
        if run:
            run.discard()

    def abandon(self) -> None:
        """Keep what has been measured of an open run, which then counts as aborted."""
        run, self.run = self.run, None
        if run:
            run.write(math.inf)
            run.close()

    def close(self, status: str, reason: str) -> RunEnd:
        """Close the open run, measure it, and write its report."""
        run, self.run = self.run, None
        assert run is not None
        self.on_ink(*run.write(math.inf))
        try:
            summary = run.finish(status, reason, self.report)
        except (Refusal, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            failure = run.failure or f"Cannot finish the run in {run.folder}: {cause}."
            return RunEnd(str(run.folder), failure=failure)
        return RunEnd(str(run.folder), summary, run.failure)
