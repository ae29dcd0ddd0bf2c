"""armdraw probe."""

import re
import sys
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.cell_to_write import keep_real_teaching, robot_key, writable_cell_file
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.running import run_trial
from armdraw_common.errors import Refusal, RunFailure
from armdraw_common.printing import one_line
from armdraw_common.signals import interrupts_noted
from armdraw_common.yaml_editing import edited, replace_file
from armdraw_common.yaml_file import read_yaml_text
from armdraw_metrics.measuring.probing import Grid, survey
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.run import load_run
from armdraw_model.cell import Cell
from armdraw_model.cell_advice import POOR_FIT, poor_fit
from armdraw_model.cell_file import update_cell_file
from armdraw_model.height_map import OVERHANG
from armdraw_schemes.touch.feeling import STEP
from armdraw_trajectories.order import Order

FORCE = 2.0
"""How hard each touch presses, N, unless --force is given."""

SPACING, SPACING_BY_KEY = 0.035, 0.1
"""The most between two lines of the default grid, m: with a sensor, and without."""

MOST_LINES = 40
"""The most points that a grid may have across, and up."""

REACTION = 0.3
"""In a rehearsal, the key is pressed this long after the pen has touched, s."""

BY_KEY = (
    "This arm has no force sensor. At each point the pen comes down 0.1 mm twice a second: press t "
    "as soon as it touches. Use a sprung pen, as nothing else limits the force."
)


@with_settings(
    *(set(LAYOUT) - {"margin"}),
    "air",
    "ramp",
    "learn",
    "learnt",
    "hardware_torque",
    scheme="resolved-rate",  # Only it can stop at a touch.
    controller="servo",
)
def command(
    settings: Settings,
    grid: Annotated[
        str,
        typer.Option(help="Points across and up, such as 9x7. Default: 35 mm apart, 100 by key."),
    ] = "",
    yes: Yes = False,
) -> None:
    """Touch a grid on the sheet, and write its height map to the cell file.

    A force sensor feels each touch. On an arm with none, you press a key.

    Example: armdraw probe --cell cell.yaml --robot ur5e --plant warped --fast
    """
    from armdraw_metrics.reports.probing_report import (
        write_probing_report,  # It is too slow for --help.
    )

    file = writable_cell_file(settings.cell, "probe")
    spec = _for_probing(settings.changed(cell=str(file) if file.exists() else None))
    cell = spec.cell
    _require_possible(spec, file)
    lines = _grid(grid, spec)
    touches = [point[None] for point in lines.route()]
    folder = run_folder.new_folder(settings.out, "probe")
    if cell.height_map:
        spec = _for_probing(settings.changed(cell=_copy_without_map(file, cell, folder), out=None))
    order = spec.order("probing", Drawing(touches, [""] * len(touches)), folder / "touches")
    outcome = _touch(spec, order, yes)
    if outcome.status != "done":
        status = RunOutcome(outcome.status, outcome.message).announce()
        print(f"{one_line(file)} is unchanged.")
        raise typer.Exit(status)

    step = STEP * spec.by_key
    found = survey(load_run(outcome.directory), lines, step)
    print(write_probing_report(folder, found, cell.paper_size))
    print(f"Report      {one_line(folder / 'report.html')}")
    # A person's touches are each uncertain by a step.
    on_robot = spec.target.may_be_physical
    if found.residual > POOR_FIT["map"] + 2 * step and (
        advice := poor_fit("map", found.residual, on_robot)
    ):
        raise RunFailure(f"{advice.text} {advice.fix} {one_line(file)} is unchanged.")
    where = "on a robot" if on_robot else "in simulation"
    section = found.section() | {"taught": where}
    update_cell_file(file, **robot_key(file, cell.arm), paper={"height_map": section})
    print(f"Wrote the height map to {one_line(file)}.")
    if not cell.press_depth:
        print("There is no press depth yet. Find one with `armdraw press-test`.")


def _copy_without_map(file: Path, cell: Cell, folder: Path) -> str:
    """Write the cell to probe with. An old map is of another sheet, and would mislead the pen."""
    copy = folder / "cell.yaml"
    files = {"robot": cell.arm.source, "calibration": cell.calibration_file}  # By absolute paths.
    replace_file(
        copy, edited(read_yaml_text(file), files | {"paper": {"height_map": None}}, str(file))
    )
    return str(copy.absolute())


def _for_probing(settings: Settings) -> RunSpec:
    """Choose how the touches are felt: by a sensor, or else by a person with a key."""
    robot = settings.load_cell().arm.robot
    if settings.target.uses_driver and not robot.series:
        raise Refusal(
            f"With a driver, probe needs a UR's speed scaling and program state, which the "
            f"{robot.name} lacks. Use a sprung pen, and find its depth with armdraw press-test."
        )
    if robot.has_force_sensor or settings.wrench or settings.force:
        return resolve(settings.changed(force=settings.force or FORCE))
    return resolve(settings, by_key=True)


def _require_possible(spec: RunSpec, file: Path) -> None:
    cell = spec.cell
    if not cell.can_lift:
        raise Refusal(f"The {cell.arm.name} cannot move its pen toward the paper. Use another arm.")
    if not spec.target.has_dynamics:
        raise Refusal("Mock hardware has no paper to touch. Rehearse with --target sim.")
    if not spec.target.may_be_physical:
        keep_real_teaching(file, "probe")
    if spec.by_key and spec.settings.real and not sys.stdin.isatty():
        raise Refusal(
            f"The {cell.arm.name} has no force sensor, so you must press a key at each touch. Run "
            "probe in a terminal, or name an outside sensor's topic with --wrench."
        )


def _grid(text: str, spec: RunSpec) -> Grid:
    margin = spec.settings.margin / 1000
    spans = np.array(spec.cell.paper_size) - 2 * margin
    if margin > OVERHANG or spans.min() < 0.01 - 1e-9:
        raise Refusal(
            f"The grid must span 10 mm, and come within {1000 * OVERHANG:g} mm of the sheet's "
            "edges. Lower --margin."
        )
    spacing = SPACING_BY_KEY if spec.by_key else SPACING
    counts = np.clip(np.ceil(spans / spacing).astype(int) + 1, 3, MOST_LINES).tolist()
    if text:
        match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", text)
        counts = list(map(int, match.groups())) if match else [0, 0]
        if min(counts) < 2 or max(counts) > MOST_LINES or (spans / counts).min() < 0.003:
            raise Refusal(
                f"--grid is {text!r}. Give the points across and up, such as 9x7: from 2 to "
                f"{MOST_LINES} each, and 3 mm apart at least."
            )
    return Grid(*(np.linspace(-s / 2, s / 2, n) for s, n in zip(spans, counts, strict=True)))


def _touch(spec: RunSpec, order: Order, yes: bool) -> RunOutcome:
    if spec.by_key:
        print(BY_KEY)
    if not spec.by_key or spec.settings.real:
        return run_trial(spec, order, yes)
    from armdraw_bringup.local.graph import LocalGraph

    print("This is a rehearsal, so a simulated person watches the pen and presses the key.")
    with interrupts_noted() as interrupts, LocalGraph(spec) as graph:
        pen, touching_for = graph.driver.robot.physics.pen, 0.0

        def watch() -> bool:
            nonlocal touching_for
            touching_for = touching_for + graph.driver.period if pen and pen.depth else 0.0
            if touching_for >= REACTION:
                graph.motion.touch()
            return bool(interrupts)

        result = graph.draw(order, cancel=watch)
    return RunOutcome(result.status.value, result.message, result.directory)
