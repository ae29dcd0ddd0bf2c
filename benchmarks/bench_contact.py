"""Batman across uneven sheets on a UR5e: unprobed, on a probed map, and with a set force.

Each figure is from the measured joints and the true sheet, weighted by length of line.
"""

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rows import Row

from armdraw_bringup.local.graph import LocalGraph
from armdraw_bringup.preflight import prepare
from armdraw_bringup.settings import Settings
from armdraw_cli.cli import make_app
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.storage.run import PEN, load_run
from armdraw_model.cell_file import update_cell_file
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.surface import read_surface

KINDS = ("tilt", "bow", "twist", "waves")

OUT_OF_FLAT = 3.0
"""From each sheet's lowest point to its highest, mm."""


def measure() -> Iterator[Row]:
    """Measure the shipped sheet, and one seeded sheet of each kind."""
    for seed, kind in enumerate(("warped", *KINDS)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            plant = write_plant(folder, kind, seed) if kind in KINDS else kind
            for run in (unprobed, probed, with_force):
                yield run(kind, plant, folder)


def write_plant(folder: Path, kind: str, seed: int) -> str:
    """Write a plant file with an A4 sheet. The seed turns its shape, and sets its level."""
    random = np.random.default_rng(seed)
    x, y = np.meshgrid(np.linspace(-150, 150, 61), np.linspace(-105, 105, 43))
    turn, phase = random.uniform(0, 2 * np.pi, 2)
    u, v = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    waves = np.sin(2 * np.pi * u / 150 + phase)  # Their crests are 150 mm apart.
    z = {"tilt": u, "bow": u**2, "twist": u * v, "waves": waves}[kind]
    z = OUT_OF_FLAT * (z - np.quantile(z, random.uniform(0.3, 0.7))) / np.ptp(z)
    table = np.column_stack([x.ravel(), y.ravel(), z.ravel()])
    np.savetxt(folder / "sheet.csv", table, "%.5f", ",", header="x_mm,y_mm,z_mm", comments="")
    (folder / "plant.yaml").write_text(f"surface: sheet.csv\nseed: {seed}\n")
    return str(folder / "plant.yaml")


def unprobed(kind: str, plant: str, folder: Path) -> Row:
    """Compare the reported share of ink with the true one."""
    run, depth, lengths = _draw(plant, folder / "unprobed")
    told, true = 1 - run.run.summary["inked_share"], np.average(depth <= 0, weights=lengths)
    met = bool(abs(told - true) <= 0.1 * true)
    what = f"{kind}: missing ink, as reported"
    return Row(what, f"{told:.1%}", f"truly {true:.1%}", "within a tenth", met)


def probed(kind: str, plant: str, folder: Path) -> Row:
    """Probe at the defaults, and find the largest miss of a press depth of 1 mm."""
    cell = str(folder / "cell.yaml")
    probe = ["probe", "--robot", "ur5e", "--plant", plant, "--fast", "--cell", cell]
    with contextlib.redirect_stdout(sys.stderr):
        make_app("probe")([*probe, "--out", str(folder / "probe")], standalone_mode=False)
    update_cell_file(cell, pen={"press_depth_m": 0.001})
    miss = float(np.abs(1000 * _draw(plant, folder / "probed", cell=cell)[1] - 1).max())
    what = f"{kind}: depth's error after `probe`"
    return Row(what, f"{miss:.3f} mm", "", "0.15 mm", miss <= 0.15)


def with_force(kind: str, plant: str, folder: Path) -> Row:
    """Find how much of the line is near the set force."""
    _, depth, lengths = _draw(plant, folder / "force", scheme="resolved-rate", force=1.5)
    misses = np.abs(1000 * depth - 1.5)
    near = float(np.average(misses <= 0.4, weights=lengths))
    ours = f"{near:.1%}, and {misses.max():.2f} N at worst"
    return Row(f"{kind}: line within 0.4 N of `--force 1.5`", ours, "", "99%", near >= 0.99)


def _draw(plant: str, out: Path, **options: object) -> tuple[Measures, np.ndarray, np.ndarray]:
    """Return the run, and the true depth and the length of each step along its strokes, m."""
    settings = Settings(robot="ur5e", plant=plant, size=260, out=str(out), **options)
    spec, order = prepare("batman", settings)
    with LocalGraph(spec) as graph:
        graph.recorder.report = False
        result = graph.draw(order)
    if result.status not in ("done", "flawed"):  # An unprobed sheet is meant to skip.
        raise RuntimeError(result.message)
    run = Measures(load_run(out))
    tips = run.run.trace.stack(PEN, run.advances > 0)
    sheet = read_surface(Path(load_plant_settings(plant).surface))
    return run, sheet.at(tips) - tips[:, 2], run.advances[run.advances > 0]
