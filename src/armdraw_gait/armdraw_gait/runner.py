"""Analyse a trial into a folder. Nothing is written unless the analysis succeeds."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_gait import example
from armdraw_gait.analysis import Analysis, Method, analyse
from armdraw_gait.loading import load_trial
from armdraw_gait.options import GaitOptions
from armdraw_gait.report import write_results
from armdraw_metrics.storage.run_folder import new_folder


def run_files(
    files: Sequence[Path], mass: float, options: GaitOptions, method: Method, out: Path | None
) -> tuple[Analysis, Path]:
    """Return the analysis of a body of ``mass`` kg, and the folder that holds it.

    ``files`` are the markers' and the forces'. With none, it analyses the synthetic trial, and
    keeps that trial's files as samples of the format.
    """
    with tempfile.TemporaryDirectory() as scratch:
        samples = () if files else example.write_example(Path(scratch))
        markers, forces = files or samples
        analysis = analyse(load_trial(markers, forces, options), mass, method)
        folder = new_folder(out, "gait" if files else "gait-synthetic")
        for name in ("joints.csv", *(sample.name for sample in samples)):
            if (folder / name).exists():
                raise Refusal(
                    f"{folder} holds a {name}, which is never overwritten. "
                    "Give --out another folder."
                )
        for sample in samples:
            shutil.copy(sample, folder)
    source = " and ".join(dict.fromkeys([markers.name, forces.name]))
    write_results(folder, analysis, source, synthetic=not files)
    return analysis, folder
