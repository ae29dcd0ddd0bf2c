"""Correct a cell file from a picture of the calibration pattern."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal
from armdraw_common.yaml_file import read_yaml
from armdraw_inspection.calibration_fit import TOO_FEW, Fit, fit_ink
from armdraw_inspection.inspecting import keep, measure_run
from armdraw_inspection.run_poses import link_poses, target_of
from armdraw_metrics.measuring.cell_changes import cell_changes
from armdraw_metrics.storage import inputs
from armdraw_metrics.storage.run import Run
from armdraw_model import load_cell, se3
from armdraw_model.catalog import CATALOG
from armdraw_model.cell import UPRIGHT, Cell
from armdraw_model.cell_file import update_cell_file
from armdraw_model.height_map import HeightMap

MOST_TIP, MOST_SHIFT, MOST_TURN = 0.005, 0.01, np.radians(3)
"""A larger correction is no error of teaching, but another pen or another place, m and rad."""

MOST_STRETCH, MOST_LEFT = 0.015, 0.0005
"""The most that the fit may leave unexplained: as a share of the size, and as an RMS in m."""


LEAST_INKED = 0.6
"""The share of the pattern that must show."""


@dataclass(frozen=True)
class Correction:
    """How far the cell was moved.

    Attributes:
        tip: In ``tool0``, (3,), m.
        paper: The new ``paper`` frame in the old, (4, 4).
        uncertainty: Of the ink's places in the picture, m.
    """

    fit: Fit
    tip: Array
    paper: Array
    moved_map: bool
    uncertainty: float

    def sentences(self) -> list[str]:
        """Say how far each value moved, and what is left."""
        fit, turn = self.fit, -np.degrees(np.angle(self.fit.move.factor))
        turn, (wider, taller) = round(turn, 3) + 0.0, fit.stretch.round(4) + 0.0
        return [
            f"The pen's tip moves by {_millimetres(self.tip)} in tool0.",
            f"The paper moves by {_millimetres(self.paper[:3, 3])} along its own axes, and turns "
            f"by {turn:+.3f}°." + " Its height map stays on the table." * self.moved_map,
            f"The ink was {1e3 * fit.before:.2f} mm (RMS) from where the cell had it, and "
            f"{1e3 * fit.after:.2f} mm is left. It is {wider:+.2%} wider and "
            f"{taller:+.2%} taller than the cell can explain.",
            f"The picture is uncertain by {1e3 * self.uncertainty:.2f} mm.",
        ]


def _millimetres(vector: Array) -> str:
    return "({:+.2f}, {:+.2f}, {:+.2f}) mm".format(*(1e3 * vector).round(2) + 0.0)


def calibrate(run: Run, name: str, data: bytes, file: Path) -> Correction:
    """Fit the pattern's run to a picture file's contents, and save the result in the cell file."""
    cell = _cell_of(run, file)
    found = measure_run(run, name, data)
    rows = np.flatnonzero(run.flags("pen_down"))
    flanges = link_poses(run, run.urdf, "tool0", rows[:: 1 + len(rows) // 8000])
    ink = found.comparison
    if ink.inked_share < LEAST_INKED:
        raise Refusal(TOO_FEW)
    chosen = np.flatnonzero(ink.across)[:: 1 + len(ink.across) // 6000]
    fit = fit_ink(
        flanges, cell.pen_in_tool[:3, 3], ink.middles[chosen], ink.across[chosen], ink.move
    )
    tip = fit.tip - cell.pen_in_tool[:3, 3]
    upright_tip = UPRIGHT @ cell.pen_in_tool[:3, :3].T @ tip
    # A picture cannot tell how hard the pen pressed. A sheet that was found by touching it with
    # this pen shares the error in the pen's length, so it moves along, and the pressure stays.
    physical = target_of(run).may_be_physical
    touched = physical or cell.taught_where or cell.height_map
    centre = fit.move.undone(np.zeros(1, complex))[0]
    paper = se3.make_pose(
        (centre.real, centre.imag, upright_tip[2] if touched else 0),
        se3.from_rpy((0, 0, -np.angle(fit.move.factor))),
    )
    correction = Correction(fit, tip, paper, bool(cell.height_map), found.uncertainty)
    _require_plausible(correction, cell)
    keep(run, name, found)
    place = {} if physical else {"taught": "in simulation"}
    pose = cell.paper_in_base @ paper
    section: dict[str, Any] = {
        "frame": "base",
        "position_m": pose[:3, 3].round(7) + 0.0,
        "rpy_rad": se3.to_rpy(pose[:3, :3]).round(7) + 0.0,
    }
    if cell.height_map:
        section["height_map"] = _moved_map(cell.height_map, paper, upright_tip)
    new: dict[str, Any] = {} if file.exists() else {"robot": cell.arm.name}
    update_cell_file(
        file, **new, pen={"tip_m": fit.tip.round(7) + 0.0} | place, paper=section | place
    )
    return correction


def _cell_of(run: Run, file: Path) -> Cell:
    """Load the cell that drew the pattern, and refuse any other."""
    if run.summary.get("what") != "calibration" or not run.flags("pen_down").any():
        raise Refusal(
            f"{run.folder} has not drawn the calibration pattern. Run armdraw draw calibration "
            f"--cell {file}, and give that run's folder and a picture of its sheet."
        )
    if not file.exists() and inputs.copy_of(run.folder, "cell"):
        raise Refusal(f"There is no cell file {file}. Give the one that drew the pattern.")
    size = "{:g}x{:g}".format(*run.summary["paper_size_mm"])
    robot = None  # An arm from a file is the one that the cell names.
    if run.arm.name in CATALOG:
        robot = run.arm.name
    elif not (file.exists() and "robot" in (read_yaml(file) or {})):
        raise Refusal(
            f"{file} must name the arm that drew the pattern, as 'robot: FILE'. Add that."
        )
    cell = load_cell(file if file.exists() else None, robot, size)
    if not cell.can_lift:
        raise Refusal(
            f"The {cell.arm.name} has a fixed pen and paper, so there is nothing to correct."
        )
    if not target_of(run).may_be_physical and cell.taught_where == "on a robot":
        raise Refusal(
            f"{file} was taught on a robot, and a simulated run says nothing of that robot. "
            "Rehearse on a copy that says 'taught: in simulation'."
        )
    if changes := cell_changes(run, cell):
        raise Refusal(
            f"Since the pattern was drawn, {' and '.join(changes)}. If it is calibrated already, "
            f"keep it. Else draw the pattern again with --cell {file}."
        )
    return cell


def _require_plausible(correction: Correction, cell: Cell) -> None:
    fit, paper = correction.fit, correction.paper
    if fit.after > MOST_LEFT or fit.explained < 0.9:
        raise Refusal(
            "No one tip and sheet explain the marks, so the cell stays as it was. Check that the "
            "pen is held firmly, that the sheet cannot slip, and that the cell has the robot's "
            "calibration file. Then draw the pattern on a clean sheet."
        )
    if np.abs(fit.stretch).max() > MOST_STRETCH:
        raise Refusal(
            f"The pattern is {np.abs(fit.stretch).max():.1%} off its size, so the sheet is not the "
            "size that the cell says. Correct paper.size_m, and draw the pattern again."
        )
    tip, shift = np.linalg.norm(correction.tip), np.linalg.norm(paper[:2, 3])
    turn = abs(np.angle(fit.move.factor))
    if tip > MOST_TIP + cell.press_depth or shift > MOST_SHIFT or turn > MOST_TURN:
        raise Refusal(
            f"The fit would move the pen's tip by {1e3 * tip:.1f} mm, and the paper by "
            f"{1e3 * shift:.1f} mm and {np.degrees(turn):.1f}°. Over {1e3 * MOST_TIP:g} mm, "
            f"{1e3 * MOST_SHIFT:g} mm or {np.degrees(MOST_TURN):.0f}° is too large to be an error "
            "of teaching, so the cell stays as it was. Teach the pen and the paper again."
        )


def _moved_map(old: HeightMap, paper: Array, upright_tip: Array) -> dict[str, Array]:
    """Put each height where the true tip felt it, in the new ``paper`` frame."""
    offset = (se3.inverse(paper) @ np.append(upright_tip, 1))[:2].round(5)
    x, y = old.x + offset[0], old.y + offset[1]
    believed = np.dstack(np.meshgrid(x, y)) @ paper[:2, :2].T + paper[:2, 3] - upright_tip[:2]
    return {
        "x_m": x[[0, -1]].round(7),
        "y_m": y[[0, -1]].round(7),
        "z_m": old.at(believed).round(6),
    }
