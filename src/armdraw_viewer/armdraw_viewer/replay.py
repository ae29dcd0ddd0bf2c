"""A run folder, played back on the live view's stage."""

import time

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_metrics.display import DOT_SIZE, MOST_SEGMENTS
from armdraw_metrics.lines import Lines
from armdraw_metrics.path_error import Distances
from armdraw_metrics.report import ending, name_of
from armdraw_metrics.run import Run
from armdraw_viewer.page import FRAME, Page
from armdraw_viewer.playback import SPEEDS, Playback
from armdraw_viewer.robot import with_makers_meshes
from armdraw_viewer.sheet import Sheet

MOST_POSES = 200_000


class Replay:
    """Shows a run at the time of a slider, which starts at the end."""

    def __init__(self, run: Run, port: int) -> None:
        times = run.trace["time_s"]
        if len(times) < 2:
            raise Refusal(f"{run.folder} has no motion to replay: its trace is empty.")
        times = np.maximum.accumulate(times - times[0])
        rows = np.arange(len(times))[:: -(len(times) // MOST_POSES + 1)][::-1]
        self._run = run
        self._times, self._q = times[rows], run.trace.stack(run.arm.joint_names, rows)
        ink, strokes = run.ink(), Lines.from_strokes(run.strokes)
        self._ink_times = times[run.flags("pen_down")]
        self._worst = np.zeros(len(ink))
        if len(ink) and len(strokes):
            offsets = Distances(strokes).offsets(ink.points)
            self._worst = np.maximum.accumulate(np.hypot(*offsets.T))
        # A segment appears at the time of its end, which rides along as a third coordinate.
        kept = ink.starts | ink.ends
        kept[:: len(ink) // (4 * MOST_SEGMENTS) + 1] = True
        timed = np.column_stack([ink.points, self._ink_times])[kept]
        self._segments = Lines(timed, ink.starts[kept]).segments(DOT_SIZE)
        self._laid_at = self._segments[:, 1, 2].copy()
        self._segments[..., 2] = 0
        self._shown = (-1.0, -1)
        self._playback = Playback(float(np.ceil(100 * times[-1]) / 100))
        sheet = Sheet(
            name_of(run.summary), run.strokes, run.pens, run.summary.get("remainder_of", "")
        )
        self.page = Page(with_makers_meshes(run.urdf, run.arm.name), run.paper_size, port)
        self.page.stage.show_sheet(sheet)
        self.page.show({"key": sheet.key()})
        self.advance(0.0)

    def advance(self, elapsed: float) -> None:
        """Do as the user asks, play on for ``elapsed`` s of the wall clock, and show that time."""
        playback = self._playback
        playback.advance(elapsed)
        for wish in self.page.wishes():
            if wish["do"] == "seek":
                playback.seek(wish.get("time"))
            elif wish["do"] == "play":
                playback.toggle()
            elif wish["do"] == "speed" and wish.get("speed") in SPEEDS:
                playback.speed = wish["speed"]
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
        stage, run, end = self.page.stage, self._run, self._playback.end
        row = max(int(np.searchsorted(self._times, now, "right")) - 1, 0)
        stage.robot.move(dict(zip(run.arm.joint_names, self._q[row], strict=True)))
        laid = int(np.searchsorted(self._laid_at, now, "right"))
        if laid != self._shown[1]:
            stage.show_lines("ink", self._segments[:laid])
        self._shown = now, laid
        inked = np.searchsorted(self._ink_times, now, "right")
        ended = ending(run.summary)
        lines = [
            f"{now:.1f} s of {end:.1f} s",
            f"Largest error: {1e3 * self._worst[inked - 1]:.3f} mm" if inked else "No ink yet",
            f"This run {ended}" if ended else "",
        ]
        status = {
            "heading": stage.sheet.title,
            "tone": run.summary["status"],
            "progress": now / end if end else 1.0,
            "lines": lines,
            "report": self.page.report_link(str(run.folder)),
        }
        self.page.show({"status": status})
