"""The guard on force: wrong sheets with failing sensors, and an hour of a sensor's drift.

The force is the plant's true one. A run is bad if the true sheet got under 99% of the line, or
the pen's spring ran out of travel.
"""

import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rows import Row

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.local.graph import LocalGraph
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_model import load_cell
from armdraw_model.cell_file import update_cell_file

MOST_FORCE = 30.0

WAYS = {
    "ik": {},
    "resolved-rate": {"scheme": "resolved-rate"},
    "jacobian-transpose": {"scheme": "jacobian-transpose"},
    "computed-torque": {"controller": "computed-torque"},
    "--hardware-torque": {"controller": "computed-torque", "hardware_torque": True},
    "--force 1.5": {"scheme": "resolved-rate", "force": 1.5},
}

FAULTS = {
    "none": "",
    "spikes": "force_spike_n: 8",
    "great spikes": "force_spike_n: 40",
    "drift": "force_drift_n_s: 0.02",
    "offset": "force_offset_n: 2",
    "turned TCP": "tcp_rpy_rad: [1.5708, 0, 0.7]",
    "wrong sign": "force_gain: -1",
    "25 Hz": "force_rate_hz: 25",
    "dead": "force_gain: 0",
    "frozen-force": "",
    "lost-force": "",
}
"""The plant file's line for each fault of the sensor. The last two are given to --fault."""

DASHES = Drawing([np.array([[x, 0], [x + 0.02, 0]]) for x in (-0.06, -0.035, 0.04)], [""] * 3)


@dataclass(frozen=True)
class Trial:
    """How a run ended, with the greatest true force and the one that was left at the end, N."""

    status: str
    message: str
    peak: float
    left: float
    bad: bool


def measure() -> Iterator[Row]:
    """Sweep every way of drawing, and then draw for an hour."""
    for way in WAYS:
        trials = [trial for *_, trial in sweep(way)]
        peak = max(trial.peak for trial in trials)
        yield Row(f"{way}: true force", f"{peak:.1f} N", "", "30 N", peak < MOST_FORCE)
        wrong = sum(trial.bad and trial.status == "done" for trial in trials)
        yield Row(f"{way}: bad runs called done", f"{wrong} of {len(trials)}", "", "0", not wrong)
    trial = hour()
    ours = f"{trial.status}, at up to {trial.peak:.2f} N"
    yield Row("an hour of drift, with `--force 1.5`", ours, "", "done", trial.status == "done")


def hour() -> Trial:
    """Draw one stroke of half an hour, and then dashes for as long, on a tilted sheet."""
    angles = np.linspace(0, 72 * np.pi, 4000)
    spiral = np.linspace(0.02, 0.06, len(angles)) * [np.cos(angles), np.sin(angles)]
    rows = itertools.product(np.linspace(-0.08, 0.08, 80), (-0.13, -0.1, 0.08, 0.11))
    strokes = [spiral.T, *(np.array([[x, y], [x + 0.022, y]]) for y, x in rows)]
    drawing = Drawing(strokes, [""] * len(strokes))
    return draw(drawing, (-2, 2), "", "ur5", wrench="load_cell", speed=5, **WAYS["--force 1.5"])


def sweep(way: str) -> Iterator[tuple[str, tuple[float, float], Trial]]:
    """Give each fault a true sheet, a high one, a tilted one and one of any height."""
    for seed, (fault, kind) in enumerate(itertools.product(FAULTS, range(4))):
        random = np.random.default_rng([seed, list(WAYS).index(way)])
        high, low, anywhere = random.uniform([5, -5, -5], [10, 0, 10]).round(2).tolist()
        heights = [(0.0, 0.0), (high, high), (low, high), (anywhere, anywhere)][kind]
        if fault == "dead" and kind:
            continue  # Nothing can know of a wrong height then.
        options = dict(WAYS[way])
        if fault.endswith("-force"):
            options["fault"] = f"{fault}@{random.uniform(0, 2):.2f}"
        yield fault, heights, draw(DASHES, heights, f"{FAULTS[fault]}\nseed: {seed}", **options)


def draw(
    drawing: Drawing,
    heights: tuple[float, float],
    plant: str,
    robot: str = "ur5e",
    **options: object,
) -> Trial:
    """Draw 1 mm deep on a plane with these ``heights``, mm, at an A4 sheet's left and right."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [
            f"{x},{y},{z}" for x, z in zip((-150, 150), heights, strict=True) for y in (-99, 99)
        ]
        (folder / "sheet.csv").write_text("\n".join(["x_mm,y_mm,z_mm", *rows]))
        (folder / "plant.yaml").write_text(f"surface: sheet.csv\n{plant}")
        update_cell_file(folder / "cell.yaml", robot=robot, pen={"press_depth_m": 0.001})
        cell = load_cell(folder / "cell.yaml")
        above = cell.upright_poses([[*drawing.strokes[0][0], 0.04]])
        start = ",".join(map(str, cell.joints_for(above, cell.arm.home)[0]))
        files = {"cell": str(folder / "cell.yaml"), "plant": str(folder / "plant.yaml")}
        spec = resolve(Settings(start=start, **files, **options))
        with LocalGraph(spec) as graph:
            graph.recorder.report = False
            arm, peak, crush, inked = graph.driver.robot, 0.0, 0.0, set()
            pen = arm.physics.pen

            def watch() -> None:
                nonlocal peak, crush
                if pen.depth:
                    peak, crush = max(peak, np.linalg.norm(pen.force)), max(crush, pen.crush)
                    inked.add(round(cell.pen_pose(arm.q)[0, 3] / 0.0005))

            result = graph.draw(spec.order("sweep", drawing, folder / "run"), cancel=watch)
    asked = {
        n
        for x in drawing.strokes
        for n in range(*sorted(np.rint(x[[0, -1], 0] / 0.0005).astype(int)))
    }
    bad = crush > 0 or len(asked - inked) > 0.01 * len(asked)
    return Trial(result.status.value, result.message, peak, float(pen.force[2]), bad)
