"""A run folder, played back on the live view's stage."""

import math
import time

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.recording.display import DOT_SIZE, MOST_SEGMENTS
from armdraw_metrics.reports.circumstances import ending
from armdraw_metrics.storage.arm_copy import kept_arm
from armdraw_metrics.storage.inputs import copy_of
from armdraw_metrics.storage.run import Run
from armdraw_model import load_arm
from armdraw_model.catalog import CATALOG
from armdraw_model.cell_file import read_cell_arm
from armdraw_model.described.arm import DescribedArm
from armdraw_model.described.writing import cell_urdf
from armdraw_model.description import make_urdf, meshes_installed
from armdraw_viewer.page import FRAME, Page
from armdraw_viewer.playback import SPEEDS, Playback
from armdraw_viewer.robot import with_meshes
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.steps import Step

MOST_POSES = 200_000


def _dressed(run: Run) -> str:
    """Return a URDF with the meshes of a run's arm: the folder's copies, or the maker's."""
    if run.arm.name in CATALOG:
        has_meshes = run.arm.robot.series and meshes_installed()
        return make_urdf(run.arm.name, meshes=True) if has_meshes else run.urdf
    try:
        file, cell = kept_arm(run.folder), copy_of(run.folder, "cell")
        arm = read_cell_arm(cell, file) if cell else load_arm(file)
    except Refusal:
        return run.urdf  # Its rods will do.
    assert isinstance(arm, DescribedArm)
    return cell_urdf(arm, (np.eye(4), 0.1), (np.eye(4), run.paper_size), meshes=True)


class Replay:
    """Shows a run at the time of a slider, which starts at the end. Its clock is the report's."""

    def __init__(self, run: Run, port: int) -> None:
        measures = Measures(run)
        if len(measures.times) < 2:
            raise Refusal(f"{run.folder} has no motion to replay: its trace is empty.")
        times = np.maximum.accumulate(measures.clock)
        waits = np.ptp(measures.times[measures.pauses], axis=1)
        self._pauses = list(zip(times[measures.pauses[:, 0]], waits, strict=True))
        rows = np.arange(len(times))[:: -(len(times) // MOST_POSES + 1)][::-1]
        self._run = run
        self._times, self._q = times[rows], run.trace.stack(run.arm.joint_names, rows)
        ink, ink_times = run.ink(), times[run.flags("pen_down")]
        self._worst, self._worst_times = np.empty((2, 0))
        if len(ink) and measures.error:
            self._worst = np.maximum.accumulate(measures.error.ink.with_peak)
            self._worst_times = ink_times[measures.error.ink.source]
        # A segment appears at the time of its end, which rides along as a third coordinate.
        kept = ink.starts | ink.ends
        kept[:: len(ink) // (4 * MOST_SEGMENTS) + 1] = True
        timed = np.column_stack([ink.points, ink_times])[kept]
        self._segments = Lines(timed, ink.starts[kept]).segments(DOT_SIZE)
        self._laid_at = self._segments[:, 1, 2].copy()
        self._segments[..., 2] = 0
        self._shown = (np.nan, -1)
        self._playback = Playback(
            math.floor(100 * times[0]) / 100, math.ceil(100 * times[-1]) / 100
        )
        sheet, urdf = Sheet.of_run(run.folder), with_meshes(run.urdf, _dressed(run))
        self.page = Page(urdf, run.paper_size, port, secret=False)  # It moves no arm.
        self.page.show_sheet(sheet, pale=True)
        self.page.show({"label": {"report": self.page.report_link(str(run.folder))}})
        self.advance(0.0)

    def advance(self, elapsed: float) -> None:
        """Do as the user asks, play on for ``elapsed`` s of the wall clock, and show that time."""
        playback = self._playback
        playback.advance(elapsed)
        for command in self.page.commands():
            if command["do"] == "seek":
                playback.seek(command.get("time"))
            elif command["do"] == "play":
                playback.toggle()
            elif command["do"] == "speed" and command.get("speed") in SPEEDS:
                playback.speed = command["speed"]
        if playback.time != self._shown[0]:
            with self.page.server.atomic():
                self._show(playback.time)
        self.page.show({"playback": vars(playback) | {"speeds": SPEEDS}})

    def serve(self) -> None:
        """Keep the page up to date until interrupted."""
        last = time.monotonic()
        while True:
            time.sleep(FRAME)
            last, before = time.monotonic(), last
            self.advance(last - before)

    def _show(self, now: float) -> None:
        page, run = self.page, self._run
        row = max(int(np.searchsorted(self._times, now, "right")) - 1, 0)
        page.stage.robot.move(dict(zip(run.arm.joint_names, self._q[row], strict=True)))
        laid = int(np.searchsorted(self._laid_at, now, "right"))
        if laid != self._shown[1]:
            page.show_lines("ink", self._segments[:laid])
        self._shown = now, laid
        inked = np.searchsorted(self._worst_times, now, "right")
        ended = ending(run.summary)
        facts = [
            f"{now:.1f} s of {self._playback.end:.1f} s",
            f"Largest error: {1e3 * self._worst[inked - 1]:.3f} mm" if inked else "No ink yet",
            *(
                f"A pause of {wait:.0f} s is cut out."
                for at, wait in self._pauses
                if abs(now - at) < 1
            ),
        ]
        message = f"This run {ended}" if ended else ""
        step = Step(page.sheet.title, tone=run.summary["status"], message=message, facts=facts)
        page.show({"step": step.shown()})
