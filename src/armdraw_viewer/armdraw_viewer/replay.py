"""A run folder, played back on the live view's stage."""

import time

import numpy as np

from armdraw_metrics.display import DOT_SIZE, MOST_SEGMENTS, shown_segments
from armdraw_metrics.lines import Lines
from armdraw_metrics.path_error import Distances
from armdraw_metrics.report import ending, name_of
from armdraw_metrics.run import Run
from armdraw_model.errors import Refusal
from armdraw_viewer.stage import Stage

FRAME = 1 / 30
"""The time between two updates of the page, s."""

MOST_POSES = 200_000
SPEEDS = ("0.25×", "1×", "4×", "16×", "64×")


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
        self._playing = False

        self.stage = Stage(run.urdf, run.paper_size, port)
        self.stage.show_lines("plan", shown_segments(strokes))
        gui = self.stage.server.gui
        self._end = float(np.ceil(100 * times[-1]) / 100)
        self._slider = gui.add_slider("Time, s", 0.0, self._end, 0.01, self._end)
        self._speed = gui.add_dropdown("Speed", SPEEDS, initial_value="1×")
        self._button = gui.add_button("Play")
        self._button.on_click(lambda _: self._play(not self._playing))
        self.advance(0.0)

    def advance(self, elapsed: float) -> None:
        """Play on for ``elapsed`` s of the wall clock if playing, and show the slider's time."""
        if self._playing:
            later = self._slider.value + elapsed * float(self._speed.value.rstrip("×"))
            self._slider.value = min(round(later, 3), self._end)  # type: ignore[misc]
            if later >= self._end:
                self._play(False)
        if self._slider.value != self._shown[0]:
            with self.stage.server.atomic():
                self._show(self._slider.value)

    def serve(self) -> None:
        """Keep the page up to date until interrupted."""
        last = time.monotonic()
        while True:
            time.sleep(FRAME)
            last, before = time.monotonic(), last
            self.advance(last - before)

    def _play(self, playing: bool) -> None:
        if playing and self._slider.value >= self._end:
            self._slider.value = 0.0  # type: ignore[misc]
        self._playing = playing
        self._button.label = "Pause" if playing else "Play"

    def _show(self, now: float) -> None:
        row = max(int(np.searchsorted(self._times, now, "right")) - 1, 0)
        self.stage.robot.move(dict(zip(self._run.arm.joint_names, self._q[row], strict=True)))
        laid = int(np.searchsorted(self._laid_at, now, "right"))
        if laid != self._shown[1]:
            self.stage.show_lines("ink", self._segments[:laid])
        self._shown = now, laid
        inked = np.searchsorted(self._ink_times, now, "right")
        ended = ending(self._run.summary)
        self.stage.show_status(
            name_of(self._run.summary),
            now / self._end if self._end else 1.0,
            f"{now:.1f} s of {self._end:.1f} s",
            f"Largest error: {1e3 * self._worst[inked - 1]:.3f} mm" if inked else "No ink yet",
            f"This run {ended}" if ended else "",
        )
