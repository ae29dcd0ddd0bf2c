"""Analyse a trial into a folder. Nothing is written unless the analysis succeeds."""

import shutil
import tempfile
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_gait import example
from armdraw_gait.analysis import Analysis, Method, analyse
from armdraw_gait.loading import load_trial
from armdraw_gait.options import GaitOptions
from armdraw_gait.report import write_results
from armdraw_metrics.run_folder import new_folder


def run_files(
    markers: Path, forces: Path, mass: float, options: GaitOptions, method: Method, out: Path | None
) -> tuple[Analysis, Path]:
    """Return the analysis of a body of ``mass`` kg, and the folder that holds it."""
    analysis = analyse(load_trial(markers, forces, options), mass, method)
    folder = _free_folder(out, "gait", ["joints.csv"])
    write_results(folder, analysis, " and ".join(dict.fromkeys([markers.name, forces.name])))
    return analysis, folder


def run_example(options: GaitOptions, method: Method, out: Path | None) -> tuple[Analysis, Path]:
    """Do the same for the synthetic trial, and keep its files as samples of the format."""
    with tempfile.TemporaryDirectory() as scratch:
        files = example.write_example(Path(scratch))
        analysis = analyse(load_trial(*files, options), example.MASS, method)
        folder = _free_folder(out, "gait-synthetic", ["joints.csv", *(file.name for file in files)])
        for file in files:
            shutil.copy(file, folder)
    write_results(folder, analysis, " and ".join(file.name for file in files), synthetic=True)
    return analysis, folder


def _free_folder(out: Path | None, name: str, files: list[str]) -> Path:
    folder = new_folder(out, name)
    if taken := [file for file in files if (folder / file).exists()]:
        raise Refusal(
            f"{folder} holds a {taken[0]}, which is never overwritten. Give --out another folder."
        )
    return folder
