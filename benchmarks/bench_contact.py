"""Batman across the warped sheet on a UR5e: unprobed, on a probed map, and with a set force."""

import contextlib
import sys
import tempfile
from pathlib import Path

import numpy as np
from rows import Row

from armdraw_bringup.local.graph import LocalGraph
from armdraw_bringup.settings import Settings
from armdraw_cli.cli import make_app
from armdraw_metrics.measures import Measures
from armdraw_metrics.run import PEN
from armdraw_metrics.run_folder import load_run
from armdraw_model.cell_file import update_cell_file
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.surface import read_surface
from armdraw_trajectories.sources import load_drawing


def measure() -> list[Row]:
    """Each figure is from the measured joints and the true sheet, weighted by length of line."""
    with tempfile.TemporaryDirectory() as name:
        folder, cell = Path(name), f"{name}/cell.yaml"
        probe = ["probe", "--robot", "ur5e", "--plant", "warped", "--fast", "--cell", cell]
        with contextlib.redirect_stdout(sys.stderr):
            make_app("probe")([*probe, "--out", f"{name}/probe"], standalone_mode=False)
        update_cell_file(cell, pen={"press_depth_m": 0.001})
        return [unprobed(folder), probed(folder, cell), with_force(folder)]


def unprobed(folder: Path) -> Row:
    """Compare the reported share of ink with the true one."""
    run, depth, lengths = _draw(folder / "unprobed")
    told, true = 1 - run.run.summary["inked_share"], np.average(depth <= 0, weights=lengths)
    met = bool(abs(told - true) <= 0.1 * true)
    return Row(
        "missing ink, as reported", f"{told:.1%}", f"truly {true:.1%}", "within a tenth", met
    )


def probed(folder: Path, cell: str) -> Row:
    """Find the largest miss of a press depth of 1 mm."""
    miss = float(np.abs(1000 * _draw(folder / "probed", cell=cell)[1] - 1).max())
    return Row("depth's error after `probe`", f"{miss:.3f} mm", "", "0.15 mm", miss <= 0.15)


def with_force(folder: Path) -> Row:
    """Find how much of the line is near the set force."""
    _, depth, lengths = _draw(folder / "force", scheme="resolved-rate", force=1.5)
    misses = np.abs(1000 * depth - 1.5)
    near = float(np.average(misses <= 0.4, weights=lengths))
    ours = f"{near:.1%}, and {misses.max():.2f} N at worst"
    return Row("line within 0.4 N of `--force 1.5`", ours, "", "99%", near >= 0.99)


def _draw(out: Path, **options: object) -> tuple[Measures, np.ndarray, np.ndarray]:
    """Return the run, and the true depth and the length of each step along its strokes, m."""
    settings = Settings(robot="ur5e", plant="warped", size=260, **options)
    drawing = load_drawing("batman", settings.drawing_options(), settings.checked_cell().paper_size)
    with LocalGraph(settings) as graph:
        graph.recorder.report = False
        result = graph.draw("batman", drawing, str(out))
    if result.status != "done":
        raise RuntimeError(result.message)
    run = Measures(load_run(out))
    tips = run.run.trace.stack(PEN, run.advances > 0)
    sheet = read_surface(Path(load_plant_settings("warped").surface))
    return run, sheet.at(tips) - tips[:, 2], run.advances[run.advances > 0]
