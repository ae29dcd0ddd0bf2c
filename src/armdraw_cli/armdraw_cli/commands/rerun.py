"""armdraw rerun."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.shapes import SHAPES
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.earlier_run import inherit
from armdraw_cli.flags import LAYOUT, Yes, with_settings
from armdraw_cli.running import run_trial
from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line
from armdraw_metrics.measuring.cell_changes import cell_changes
from armdraw_metrics.storage import inputs
from armdraw_metrics.storage.run import Run, load_run


@with_settings(*LAYOUT)
def command(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The run's folder.")],
    settings: Settings,
    yes: Yes = False,
) -> None:
    """Repeat a run from its folder alone, into a new one. Options that you give override its own.

    It is a simulation, unless you give --target.

    Example: armdraw rerun runs/batman --controller adaptive
    """
    run = load_run(directory)
    if not run.strokes:
        raise Refusal(
            f"{directory} drew nothing: it followed a joint reference. Simulate that again."
        )
    given = settings.given | {"target": settings.target}
    spec = resolve(inherit(run, given, "rerun", live_cell=settings.real).hurried())
    for difference in [*_differences(run, spec.settings), *cell_changes(run, spec.cell)]:
        print(f"Note: {one_line(difference)}.")
    order = spec.order(str(run.summary.get("what", "")), _drawing(run, spec.settings))
    raise typer.Exit(run_trial(spec, order, yes).announce())


def _drawing(run: Run, settings: Settings) -> Drawing:
    summary, rotations = run.summary, None
    heights = np.array(summary["heights"]) if summary.get("heights") else None
    if summary.get("rotations"):
        try:
            rotations = np.array(summary["rotations"], dtype=float).reshape(2 * len(run.strokes), 3)
        except (TypeError, ValueError):
            raise Refusal(f"{run.folder} has no valid rotations. Restore its summary.") from None
    elif summary.get("what") == "place-and-draw" and not summary.get("remainder_of"):
        rotations = SHAPES["place-and-draw"](settings.drawing_options()).rotations  # An older run.
    notices, whole = tuple(summary.get("notices", ())), str(summary.get("remainder_of", ""))
    sources, colors = tuple(summary.get("sources", ())), summary.get("pen_colors", {})
    return Drawing(run.strokes, run.pens, notices, rotations, whole, sources, colors, heights)


def _differences(run: Run, settings: Settings) -> list[str]:
    """Say what may make this run unlike the first, though no option asked for it."""
    summary, differences = run.summary, []
    if summary.get("target", "sim") != "sim" and not settings.target.uses_driver:
        differences.append(f"that run had --target {summary['target']}, and this is a simulation")
    if summary.get("effort_controller") and not settings.hardware_torque:
        differences.append("that run had --hardware-torque, which is never inherited")
    then = summary["versions"] if isinstance(summary.get("versions"), dict) else {}
    return differences + [
        f"that run had {name} {then[name]}, and this has {version}"
        for name, version in inputs.versions().items()
        if then.get(name, version) != version
    ]
