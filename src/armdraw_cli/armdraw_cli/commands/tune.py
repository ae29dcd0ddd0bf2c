"""armdraw tune."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import print_table
from armdraw_cli.cell_to_write import keep_real_teaching, robot_key, writable_cell_file
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.running import run_trial
from armdraw_common.printing import one_line
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.run import Run, load_run
from armdraw_model.cell_file import update_cell_file
from armdraw_trajectories.sources import arrange

STAR = 0.04 * np.exp(1j * np.radians(90 + 144 * np.arange(6)))
"""Five sharp corners, each a stop and a start in another direction. As x + iy, m."""

TILT = np.radians([[-10, -10, -20], [10, 10, 20]])
"""The pen's first and last rotation vector, so that the wrist's joints move too."""

PLACING = ("size", "rotate", "margin", "place", "offset")


@with_settings(
    *(set(LAYOUT) - set(PLACING)),
    "untuned",
    "air",
    "ramp",
    "learn",
    "learnt",
    "force",
    controller="servo",
    playback="computer",
)
def command(settings: Settings, yes: Yes = False) -> None:
    """Measure how the arm lags its commands, and write that to the cell file.

    The pen traces a star in the air twice: to measure, then to show the effect.

    Example: armdraw tune --cell cell.yaml --plant realistic --fast
    """
    from armdraw_metrics.measuring.lag_fit import fit_run  # These are too slow for --help.
    from armdraw_metrics.reports.tuning_report import fit_table, write_tuning_report

    file = writable_cell_file(settings.cell, "tune")
    settings.refuse_idle()
    known = file.exists()
    untuned = settings.changed(cell=settings.cell if known else None, untuned=known, gains=None)
    cell = untuned.load_cell()
    if not settings.target.may_be_physical:
        keep_real_teaching(file, "tune")
    first = resolve(untuned.changed(scheme="ik", transpose_steps=None, air=cell.can_lift))
    star = np.column_stack([STAR.real, STAR.imag])
    placed = arrange([star], [""], settings.drawing_options(), cell.paper_size)
    figure = replace(placed, rotations=TILT if cell.arm.dof > 5 else None)
    folder = run_folder.new_folder(settings.out, "tune")

    before = _trace(figure, first, folder / "before", yes)
    fits = fit_run(before)
    found = {joint: (fit.lag, fit.delay) for joint, fit in fits.items()}
    usual = np.median([*found.values()], axis=0)
    lags, delays = np.round([found.get(joint, usual) for joint in cell.arm.joint_names], 5).T
    tuning = {"lag_s": lags, "delay_s": delays}
    update_cell_file(file, **robot_key(file, cell.arm), tuning=tuning)
    print_table(fit_table(fits))
    for joint in (joint for joint in cell.arm.joint_names if joint not in fits):
        print(f"{one_line(joint)} hardly moved, so it gets the median of the others.")
    print(f"Wrote the tuning to {one_line(file)}.")
    after = _trace(
        figure, resolve(settings.changed(out=None, air=cell.can_lift)), folder / "after", yes
    )
    print(write_tuning_report(folder, fits, before, after))
    print(f"Report      {one_line(folder / 'report.html')}")


def _trace(figure: Drawing, spec: RunSpec, out: Path, yes: bool) -> Run:
    outcome = run_trial(spec, spec.order("tuning star", figure, out), yes)
    run = load_run(out) if outcome.complete else None
    # A large error is what tuning is for, but a pen that was to stay in the air must not ink.
    if run is None or (run.summary.get("air") and run.flags("pen_down").any()):
        raise typer.Exit(outcome.announce())
    if outcome.interrupted:
        raise KeyboardInterrupt
    return run
