"""Reading and ordering large SVG files, beside vpype.

Both sides are timed in CPU seconds, after their imports, as the best of a few runs. vpype runs in
a process of its own: set VPYPE_PYTHON if it is installed for another interpreter than this one.
"""

import json
import os
import subprocess
import sys
import time
import timeit
from functools import partial
from pathlib import Path

from rows import Row

from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import load_drawing

FOLDER = Path(__file__).resolve().parents[2] / "shared/svg"
FILES = ("vpype_voronoi", "vpype_circlelines", "vpype_300_beziers", "svg2gcode_plant")
PAPER = (2.0, 2.0)  # m; large enough that nothing is scaled
METRES_PER_PX = 0.0254 / 96
RUNS = 5
# vpype draws the plant's background as a frame of 2560 x 1440 px. That adds ink, and one move.
FRAME_PX = {"svg2gcode_plant": 8000}

VPYPE = """
import json, shlex, sys, time, timeit, vpype_cli
pipeline = f"read {shlex.quote(sys.argv[1])} lmove all 1 linemerge linesort --two-opt"
run = lambda: vpype_cli.execute(pipeline)
document = run()
seconds = min(timeit.repeat(run, timer=time.process_time, number=1, repeat=int(sys.argv[2])))
print(json.dumps([seconds, document.length(), document.pen_up_length()]))
"""


def measure() -> list[Row]:
    """A row for each file."""
    if not FOLDER.is_dir():
        return [Row("reading and ordering SVG files", "not run", "needs ../shared/svg", "", None)]
    return [_compare(name) for name in FILES]


def _compare(name: str) -> Row:
    path = str(FOLDER / f"{name}.svg")
    command = [os.environ.get("VPYPE_PYTHON", sys.executable), "-c", VPYPE, path, str(RUNS)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    peer_seconds, peer_ink_px, peer_travel_px = json.loads(output)
    peer_ink = (peer_ink_px - FRAME_PX.get(name, 0)) * METRES_PER_PX
    peer_travel = peer_travel_px * METRES_PER_PX

    load = partial(load_drawing, path, DrawingOptions(), PAPER)
    drawing = load()
    seconds = min(timeit.repeat(load, timer=time.process_time, number=1, repeat=RUNS))
    if abs(drawing.pen_down_length / peer_ink - 1) > 0.01:
        raise RuntimeError(f"{name}: {drawing.pen_down_length} m of ink, but vpype has {peer_ink}.")
    return Row(
        what=f"reading and ordering {name}.svg",
        ours=f"{seconds:.2f} s, {drawing.pen_up_length:.3f} m of travel",
        peer=f"vpype: {peer_seconds:.2f} s, {peer_travel:.3f} m",
        target="faster, with less travel",
        met=seconds < peer_seconds and drawing.pen_up_length < peer_travel,
    )


if __name__ == "__main__":
    print(*measure(), sep="\n")
