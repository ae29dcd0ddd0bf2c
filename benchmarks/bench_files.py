"""Reading and ordering large SVG files, beside vpype.

Both sides are timed in CPU seconds, after their imports, as the best of a few runs. vpype runs in
a process of its own: set VPYPE_PYTHON if it is installed for another interpreter than this one.
The time to draw is what armdraw's planner gives each side's strokes, in each side's own order.
"""

import json
import os
import sys
import time
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np
from rows import Row

from armdraw_artwork.drawing import Drawing
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import PlannedPace, load_drawing

FOLDER = Path(__file__).resolve().parents[2] / "shared/svg"
FILES = ("vpype_voronoi", "vpype_circlelines", "vpype_300_beziers", "svg2gcode_plant")
PAPER = (2.0, 2.0)  # m; large enough that nothing is scaled
METRES_PER_PX = 0.0254 / 96
RUNS = 7
# vpype draws the plant's background as a frame of 2560 x 1440 px. That adds ink, and one move.
FRAME_PX = {"svg2gcode_plant": 8000}

VPYPE = """
import json, shlex, sys, time, vpype_cli
for path in sys.stdin:
    start = time.process_time()
    page = vpype_cli.execute(
        f"read {shlex.quote(path.strip())} lmove all 1 linemerge linesort --two-opt"
    )
    seconds = time.process_time() - start
    lines = [line.copy().view(float).tolist() for line in page.layers[1]]
    print(json.dumps([seconds, page.length(), page.pen_up_length(), lines]), flush=True)
"""


def measure() -> list[Row]:
    """A row for each file."""
    if not FOLDER.is_dir():
        return [Row("reading and ordering SVG files", "not run", "needs ../shared/svg", "", None)]
    command = [os.environ.get("VPYPE_PYTHON", sys.executable), "-c", VPYPE]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as vpype:
        return [_compare(name, vpype) for name in FILES]


def _compare(name: str, vpype: Popen[str]) -> Row:
    assert vpype.stdout is not None
    path = str(FOLDER / f"{name}.svg")
    seconds = peer_seconds = float("inf")
    for _ in range(RUNS):  # In turns, so that both meet the same load on the machine.
        print(path, file=vpype.stdin, flush=True)
        if not (answer := vpype.stdout.readline()):
            raise RuntimeError("vpype did not run. Install it, or set VPYPE_PYTHON.")
        peer_run, peer_ink_px, peer_travel_px, peer_lines = json.loads(answer)
        start = time.process_time()
        drawing = load_drawing(path, DrawingOptions(), PAPER)
        seconds = min(seconds, time.process_time() - start)
        peer_seconds = min(peer_seconds, peer_run)
    # vpype draws a doubled line twice, so the ink is compared with every line kept.
    ink = load_drawing(path, DrawingOptions(keep_order=True), PAPER).pen_down_length
    peer_ink = (peer_ink_px - FRAME_PX.get(name, 0)) * METRES_PER_PX
    peer_travel = peer_travel_px * METRES_PER_PX
    if abs(ink / peer_ink - 1) > 0.01:
        raise RuntimeError(f"{name}: {ink} m of ink, but vpype has {peer_ink}.")
    strokes = [np.reshape(line, (-1, 2)) * METRES_PER_PX for line in peer_lines]
    strokes = [s for s in strokes if abs(_length(s) / METRES_PER_PX - FRAME_PX.get(name, -9)) > 1]
    pace = PlannedPace(DrawingOptions())
    to_draw, peer_to_draw = map(pace.duration, (drawing, Drawing(strokes, [""] * len(strokes))))
    return Row(
        what=f"reading and ordering {name}.svg",
        ours=f"{seconds:.2f} s, {drawing.pen_up_length:.3f} m of travel, {to_draw:.0f} s to draw",
        peer=f"vpype: {peer_seconds:.2f} s, {peer_travel:.3f} m, {peer_to_draw:.0f} s",
        target="faster, with less travel",
        met=seconds < peer_seconds and drawing.pen_up_length < peer_travel,
    )


def _length(stroke: np.ndarray) -> float:
    return float(np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum())


if __name__ == "__main__":
    print(*measure(), sep="\n")
