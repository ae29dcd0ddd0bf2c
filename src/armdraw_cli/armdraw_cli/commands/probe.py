"""armdraw probe."""

import re
import shutil
import sys
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.settings import Settings
from armdraw_cli.cell_to_write import writable_cell_file
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.session import interrupts_noted, run_trial
from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line
from armdraw_metrics import run_folder
from armdraw_metrics.probing import Grid, survey
from armdraw_metrics.run import load_run
from armdraw_model.cell import Cell, load_cell
from armdraw_model.cell_advice import poor_fit
from armdraw_model.cell_file import update_cell_file
from armdraw_model.height_map import OVERHANG
from armdraw_schemes.feeling import STEP

FORCE = 1.5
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


class ByKey(Settings):
    """The settings of probing with no sensor."""

    by_key = True

    def record(self, cell: Cell) -> dict[str, Any]:
        """Note in summary.json that a person judges the touches."""
        return super().record(cell) | {"by_key": True}


@with_settings(*(name for name in LAYOUT if name != "margin"), "air", "ramp")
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
    from armdraw_metrics.probing_report import write_probing_report  # It is too slow for --help.

    file = _cell_file(settings)
    settings = _for_probing(settings, str(file) if file.exists() else "")
    cell = settings.checked_cell()
    _require_possible(settings, cell, file)
    lines = _grid(grid, settings, cell)
    touches = [point[None] for point in lines.route()]
    folder = run_folder.new_folder(settings.out, "probe")
    settings = settings.model_copy(update={"out": str(folder / "touches")})
    if cell.height_map:
        settings = settings.model_copy(update={"cell": _copy_without_map(file, cell, folder)})
        cell = settings.checked_cell()
    outcome = _touch(Drawing(touches, [""] * len(touches)), cell, settings, yes)
    if outcome.status != "done":
        status = Outcome(outcome.status, outcome.message).announce()
        print(f"{one_line(file)} is unchanged.")
        raise typer.Exit(status)

    found = survey(load_run(outcome.directory), lines, STEP * settings.by_key)
    where = "on a robot" if settings.target == "robot" else "in simulation"
    section = found.section() | {"taught": where}
    update_cell_file(file, robot=cell.arm.name, paper={"height_map": section})
    print(write_probing_report(folder, found, cell.paper_size))
    print(f"Wrote the height map to {one_line(file)}.")
    if advice := poor_fit("map", found.residual):
        print(f"Warning: {advice.text} {advice.fix}")
    if not cell.press_depth:
        print("There is no press depth yet. Find one with `armdraw press-test`.")
    print(f"Report      {one_line(folder / 'report.html')}")


def _cell_file(settings: Settings) -> Path:
    if not settings.cell:
        raise Refusal("probe writes its result to a cell file. Name one with --cell cell.yaml.")
    return writable_cell_file(settings.cell)


def _copy_without_map(file: Path, cell: Cell, folder: Path) -> str:
    """Write the cell to probe with. An old map is of another sheet, and would mislead the pen."""
    copy = folder / "cell.yaml"
    shutil.copyfile(file, copy)
    update_cell_file(copy, calibration=cell.calibration_file, paper={"height_map": None})
    return str(copy.absolute())


def _for_probing(settings: Settings, cell: str) -> Settings:
    """Choose how the touches are felt. Only resolved-rate can stop at one."""
    given = settings.model_dump(exclude_unset=True)
    given |= {"cell": cell, "scheme": "resolved-rate", "transpose_steps": None}
    robot = load_cell(cell or None, settings.robot).arm.robot
    if robot.has_force_sensor or settings.wrench or settings.force:
        return Settings.model_validate({"force": FORCE} | given)
    return ByKey(**given)


def _require_possible(settings: Settings, cell: Cell, file: Path) -> None:
    if not cell.can_lift:
        raise Refusal(f"The {cell.arm.name} cannot move its pen toward the paper. Use a UR arm.")
    if settings.target == "mock":
        raise Refusal("Mock hardware has no paper to touch. Rehearse with --target sim.")
    if settings.controller != "servo":
        raise Refusal("probe needs the robot's own position loop. Leave out --controller.")
    if settings.target != "robot" and cell.taught_where == "on a robot":
        raise Refusal(
            f"{file} was taught on a robot, and this arm is simulated. Rehearse in another file, "
            "or probe on the robot with --target robot."
        )
    if settings.by_key and settings.real and not sys.stdin.isatty():
        raise Refusal(
            f"The {cell.arm.name} has no force sensor, so you must press a key at each touch. Run "
            "probe in a terminal, or name an outside sensor's topic with --wrench."
        )


def _grid(text: str, settings: Settings, cell: Cell) -> Grid:
    margin = settings.margin / 1000
    spans = np.array(cell.paper_size) - 2 * margin
    if margin > OVERHANG or spans.min() < 0.01 - 1e-9:
        raise Refusal(
            f"The grid must span 10 mm, and come within {1000 * OVERHANG:g} mm of the sheet's "
            "edges. Lower --margin."
        )
    spacing = SPACING_BY_KEY if settings.by_key else SPACING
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


def _touch(touches: Drawing, cell: Cell, settings: Settings, yes: bool) -> Outcome:
    if settings.by_key:
        print(BY_KEY)
    if not settings.by_key or settings.real:
        return run_trial("probing", touches, cell, settings, yes)
    from armdraw_bringup.local.graph import LocalGraph

    print("This is a rehearsal, so a simulated person watches the pen and presses the key.")
    with interrupts_noted() as interrupts, LocalGraph(settings) as graph:
        pen, touching_for = graph.driver.robot.physics.pen, 0.0

        def watch() -> bool:
            nonlocal touching_for
            touching_for = touching_for + graph.driver.period if pen and pen.depth else 0.0
            if touching_for >= REACTION:
                graph.motion.touch()
            return bool(interrupts)

        result = graph.draw("probing", touches, settings.out, cancel=watch)
    return Outcome(result.status.value, result.message, result.directory)
