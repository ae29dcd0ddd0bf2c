"""The time to a finished picture beside AxiDraw's, and the ink that quick lifts leave.

The ink is measured in one process: the plan's commands drive the realistic plant, whose measured
joints give the tip's position.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from rows import Row

from armdraw_artwork.drawing import Drawing
from armdraw_controllers.following import Goal, resolve_tolerances
from armdraw_controllers.joint_trajectory import JointTrajectory, Waypoint
from armdraw_core.pen_path import INK_HEIGHT, PenPath
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.path_error import path_error
from armdraw_model import load_cell
from armdraw_model.cell import Cell, Tuning
from armdraw_plant.controller_manager import SCALED
from armdraw_plant.driver import SimulatedDriver
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_schemes.planning.joint_plan import make_plan
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import load_drawing

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared/svg"
BRISK = {"speed": 100, "accel": 1000, "lift": 1.5}
FOX = "text:The quick brown fox\\njumps over the lazy dog"

DRAWINGS = {
    "two lines of text": (FOX, {"text_height": 10}, 44.7),
    "lighthouse.svg, hatched": (ROOT / "examples/lighthouse.svg", {"hatch": 1}, 99.4),
    "vpype_voronoi.svg": (SHARED / "vpype_voronoi.svg", {"size": 180}, 366.5),
    "svg2gcode_plant.svg": (SHARED / "svg2gcode_plant.svg", {"size": 180}, 157.1),
}
"""What to draw, with which options, and AxiDraw 3.9.7's own estimate for it, s.

AxiDraw was given the strokes in the order of armdraw 0.1.0, the same limits for the pen down and
up, and its standard pen lift.
"""

TUNING = Tuning(lag=np.full(6, 0.02998), delay=np.full(6, 0.00802))
"""What `armdraw tune --plant realistic` finds, s."""


def measure() -> list[Row]:
    """A row for each drawing, and one for their mean."""
    if not SHARED.is_dir():
        return [Row("the time to a finished picture", "not run", "needs ../shared/svg", "", None)]
    cell = replace(load_cell(), tuning=TUNING)
    rows, ratios = [], []
    for name, (what, own, peer) in DRAWINGS.items():
        options = DrawingOptions(**BRISK, **own)
        drawing = load_drawing(str(what), options, cell.paper_size)
        path = plan_path(drawing, options, cell)
        seconds, error = ink_on_the_realistic_plant(drawing, path, cell)
        ratios.append(seconds / peer)
        ours = f"{seconds:.1f} s, {len(drawing.strokes)} strokes, ink within {error:.3f} mm"
        target = "ink within 0.1 mm"
        rows.append(Row(f"{name}, --lift 1.5", ours, f"AxiDraw: {peer} s", target, error <= 0.1))
    mean = float(np.mean(ratios))
    what = "those four, as a share of AxiDraw's time"
    return [*rows, Row(what, f"{mean:.3f} on average", "", "at most 0.68", mean <= 0.68)]


def ink_on_the_realistic_plant(drawing: Drawing, path: PenPath, cell: Cell) -> tuple[float, float]:
    """Return the time from the first ink to the last, s, and the largest path error, mm."""
    driver = SimulatedDriver(cell, load_plant_settings("realistic"))
    commands, names = make_plan(cell, path, driver.robot.q).commands, cell.arm.joint_names
    times = commands.times - commands.times[0]
    points = list(map(Waypoint, times, commands.values, commands.rates))
    goal = Goal(JointTrajectory(names, names, points), resolve_tolerances(names, []))
    driver.followers[SCALED].start(goal)
    measured = []
    while driver.following:
        driver.cycle()
        measured.append(driver.robot.q)
    tip = cell.pen_pose(np.array(measured))[:, :3, 3]
    inked = tip[:, 2] < INK_HEIGHT
    error = path_error(Lines.from_samples(tip[:, :2], inked), Lines.from_strokes(drawing.strokes))
    assert error is not None
    return float(np.ptp(np.flatnonzero(inked))) * driver.period, error.millimetres()["max"]


if __name__ == "__main__":
    print(*measure(), sep="\n")
