"""Checks of a cell and its calibration."""

from collections.abc import Iterator

import numpy as np

from armdraw_bringup.other_arms import require_driver
from armdraw_bringup.settings import Settings
from armdraw_cli.diagnosis.findings import Finding
from armdraw_common.errors import Refusal
from armdraw_common.printing import shell_word
from armdraw_core import names
from armdraw_core.target import Target
from armdraw_model.cell import Cell
from armdraw_model.cell_advice import advice_on
from armdraw_schemes.planning.check import require_taught


def check_cell(cell: Cell, file: str, target: Target) -> Iterator[Finding]:
    """Check that a cell suits the target, and that the arm reaches its sheet."""
    size = " x ".join(f"{1000 * side:.0f}" for side in cell.paper_size)
    text = f"{file or 'The default cell'}: {cell.arm.name}, {size} mm of paper."
    try:
        cell.arm.robot.require("draws")
        if target.uses_driver:
            require_driver(Settings(target=target), cell)
        if target.may_be_physical:
            require_taught(cell)
        yield Finding("ok", "cell", text)
    except Refusal as refusal:
        yield Finding("problem", "cell", text, str(refusal))
    try:
        if target.may_be_physical:
            cell.require_taught_on_robot()
    except Refusal as refusal:  # The calibration's check makes it a problem for a physical robot.
        yield Finding("warning", "teaching", "This cell serves for a rehearsal only.", str(refusal))
    yield from (Finding("warning", *advice) for advice in advice_on(cell))
    places = np.array([[x, y, 0] for x in (-0.5, 0, 0.5) for y in (-0.5, 0, 0.5)])
    q = cell.joints_for(cell.upright_poses(places * [*cell.paper_size, 0]), cell.arm.home)
    missed, fix = np.isnan(q[:, 0]), "Move the paper nearer in the cell file."
    if target.may_be_physical:
        options = f"--target robot --only paper --cell {shell_word(file or 'cell.yaml')}"
        fix = f"Move the sheet nearer, and run `armdraw teach {options}`."
    if missed.all():
        yield Finding("problem", "reach", "The sheet is out of the arm's reach.", fix)
    elif missed.any():
        yield Finding("warning", "reach", "Part of the sheet is out of the arm's reach.", fix)


def check_calibration(cell: Cell, description: str) -> Finding:
    """Check the geometry that a drawing would use, given the driver's URDF if there is one."""
    try:
        cell = cell.with_description(description) if description else cell
    except Refusal as refusal:
        return Finding("problem", "calibration", str(refusal))
    if not cell.arm.robot.series:
        return Finding("ok", "calibration", "The geometry is that of the arm's file.")
    if not cell.nominal:
        source = cell.calibration_file or f"/{names.ROBOT_DESCRIPTION}"
        return Finding("ok", "calibration", f"From {source}.")
    return Finding(
        "warning",
        "calibration",
        "The model is the nominal one, so a real pen may be off by millimetres.",
        "Run `armdraw teach --target robot`, which fetches the robot's own.",
    )
