"""inspect and calibrate, on pictures from the tests' renderer, which shares no code with them.

The true ink comes from the run's joints through the plant's MuJoCo model.
"""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely
from rows import Row

import armdraw
from armdraw_core.pen_path import INK_HEIGHT
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.path_error import path_error
from armdraw_metrics.storage.run import Run, load_run
from armdraw_model import load_cell
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.robot import SimulatedRobot

sys.path.append(str(Path(__file__).parents[1] / "testing"))
from sheet_pictures import drawn_sheet, photograph, scan

A4 = (0.297, 0.21)
KINDS = {"300 dpi scan": 0.2, "12 MP photograph": 0.4}
"""Each kind of picture, and how precise it must be, mm."""

DRAWINGS = {"batman": {"size": 200}, "text:Sphinx of black quartz,\njudge my vow": {"size": 220}}
POSES = (("-60,40,0,0,-150", "60,-40,0,0,-20"), ("-90,-50,30,0,60", "90,50,-15,25,170"))
"""The ends of two lines, along which the pen turns and tilts further than in the pattern."""


def measure() -> Iterator[Row]:
    """Measure two drawings and one calibration in each kind of picture."""
    with tempfile.TemporaryDirectory() as name:
        runs = [
            load_run(armdraw.simulate(what, **options).save(Path(name, str(number))))
            for number, (what, options) in enumerate(DRAWINGS.items())
        ]
        for seed, (kind, limit) in enumerate(KINDS.items()):
            yield from inspected(runs, kind, limit)
            yield calibrated(Path(name, kind), kind, seed)


def inspected(runs: list[Run], kind: str, limit: float) -> Iterator[Row]:
    """Inspect each run's sheet: as drawn, with a bump of 1 mm, shifted by 1 mm, and with gaps."""
    good, faults, shares, seconds = [], [], [], []
    for number, run in enumerate(runs):
        ink = run.ink().subdivided(2e-4)[0]
        centre = ink.points[ink.points[:, 1].argmax()]
        bump = np.exp(-((np.linalg.norm(ink.points - centre, axis=1) / 0.006) ** 2))
        kept = np.sin(np.cumsum(ink.lengths()) / 0.004) < 0.8
        dry = Lines.from_samples(ink.points, kept)
        sheets = {
            "good": ink,
            "bump": Lines(ink.points + np.outer(bump, (0, 0.001)), ink.starts),
            "shift": Lines(ink.points + np.array([0.0006, -0.0008]), ink.starts),
            "dry": Lines(dry.points, dry.starts | ink.starts[kept]),
        }
        for seed, (fault, lines) in enumerate(sheets.items(), start=4 * number):
            seconds.append(_command("inspect", run.folder, _picture(lines, kind, seed, run.folder)))
            found = json.loads((run.folder / "inspection.json").read_text())
            if fault == "dry":
                shares.append(
                    abs(found["inked_share"] - lines.lengths().sum() / ink.lengths().sum())
                )
            elif fault == "good":
                good.append(found["path_error_mm"]["max"])
            else:
                faults.append(abs(found["path_error_mm"]["max"] - _hausdorff(lines, run.strokes)))
    yield _worst(f"{kind}: a good sheet's path error", good, limit, "mm")
    yield _worst(f"{kind}: error in a fault of 1 mm", faults, limit, "mm")
    yield _worst(f"{kind}: error in the inked share", shares, 0.03, "")
    yield _worst(f"{kind}: the command's CPU time", seconds, 10, "s")


def calibrated(folder: Path, kind: str, seed: int) -> Row:
    """Calibrate a cell whose pen is 1.5 mm off, and whose sheet is 2 mm and half a degree off."""
    folder.mkdir()
    cell, plant = folder / "cell.yaml", folder / "plant.yaml"
    tip = np.array([[0.001, -0.001, 0.1205], [-0.0005, 0.001, 0.121]])[seed]
    cell.write_text("format_version: 1\n")
    plant.write_text(
        f"pen_tip_m: {tip.tolist()}\npaper_position_m: [-0.4988, -0.0016, 0]\n"
        f"paper_rpy_rad: [0, 0, {np.radians(-90.5 + seed)}]\nservo_lag_s: 0\n"
    )

    def drawn(name: str, what: str, **options: str) -> tuple[Run, Lines]:
        result = armdraw.simulate(what, cell=str(cell), plant=str(plant), **options)
        run = load_run(result.save(folder / name))
        return run, _true_ink(run, plant)

    def worst(when: str) -> float:
        errors = []
        for number, (start, target) in enumerate(POSES):
            run, ink = drawn(
                f"{when}{number}", "place-and-draw", start_pose=start, target_pose=target
            )
            errors.append(path_error(ink, Lines.from_strokes(run.strokes)).millimetres()["max"])
        return max(errors)

    before = worst("before")
    pattern, ink = drawn("pattern", "calibration")
    _command("calibrate", pattern.folder, _picture(ink, kind, seed, folder), "--cell", cell)
    after, seconds = worst("after"), pattern.summary["draw_time_s"]
    what = f"{kind}: true ink of a turning pen, after one calibration ({seconds:.0f} s)"
    met = after < 0.2 and seconds < 120
    return Row(what, f"{after:.3f} mm", f"before: {before:.1f} mm", "0.2 mm", met)


def _true_ink(run: Run, plant: Path) -> Lines:
    cell = load_cell()
    physics = SimulatedRobot(cell, load_plant_settings(plant), "servo", cell.arm.home, True).physics
    tips = []
    for q in run.trace.stack(cell.arm.joint_names):
        physics.place(q)
        tips.append(physics.link_pose("pen_tip", "paper")[:3, 3])
    return Lines.from_samples(np.array(tips)[:, :2], np.array(tips)[:, 2] < INK_HEIGHT)


def _picture(ink: Lines, kind: str, seed: int, folder: Path) -> Path:
    random = np.random.default_rng(seed)
    pen = random.uniform(0.3, 0.8), [random.choice(["#202030", "#2040c0", "#d03020"])]
    if "scan" in kind:
        sheet = drawn_sheet(ink.split(), A4, 300, *pen)
        picture = scan(sheet, 80, random.choice([30, 120, 250]), random.uniform(-1, 1), seed)
    else:
        view = random.uniform(-25, 25, 2), random.uniform(-20, 20), random.uniform(-0.05, 0.03)
        picture = photograph(drawn_sheet(ink.split(), A4, 400, *pen), A4, (4000, 3000), *view)
    picture.rotate(90 * seed, expand=True).save(folder / "picture.jpg", quality=90)
    return folder / "picture.jpg"


def _hausdorff(ink: Lines, strokes: list[np.ndarray]) -> float:
    """Return the largest distance either way by Shapely, mm."""
    ways, asked = [], Lines.from_strokes(strokes).subdivided(1e-4)[0]
    for one, other in ((ink, asked), (asked, ink)):
        tree = shapely.STRtree(shapely.linestrings(other.segments(1e-9)))
        ways.append(tree.query_nearest(shapely.points(one.points), return_distance=True)[1].max())
    return 1e3 * max(ways)


def _command(*arguments: object) -> float:
    """Run armdraw, and return its CPU time, s."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "armdraw_cli.cli", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def _worst(what: str, values: list[float], limit: float, unit: str) -> Row:
    ours = f"{max(values):.3g} {unit}".strip()
    return Row(
        what, ours, f"worst of {len(values)}", f"{limit:g} {unit}", bool(max(values) < limit)
    )
