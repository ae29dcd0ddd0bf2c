"""armdraw compare."""

import itertools
import re
from pathlib import Path
from typing import Annotated

import typer

from armdraw_bringup.settings import SCHEMES, Settings
from armdraw_bringup.terminal import print_table
from armdraw_cli.flags import What, Yes, with_settings
from armdraw_cli.session import prepare, run_trial
from armdraw_metrics import run_folder
from armdraw_model.cell import Cell
from armdraw_trajectories.drawing import Drawing
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import load_drawing
from armdraw_trajectories.validation import validated

Schemes = Annotated[
    list[str] | None,
    typer.Option("--scheme", "--schemes", help="Schemes, with commas. Default: all, or ik."),
]
Controllers = Annotated[
    list[str] | None,
    typer.Option("--controller", "--controllers", help="Controllers, with commas. Default: servo."),
]

NEAR_SINGULARITY = (
    "A circle on paper so far from the robot that, at its far side, the elbow is within "
    "{angle} rad of straight. There the pen can hardly move away from the robot: the "
    "resolved-rate scheme damps that direction, and the transpose converges slowly along it."
)


@with_settings("scheme", "controller")
def command(
    what: What,
    settings: Settings,
    scheme: Schemes = None,
    controller: Controllers = None,
    yes: Yes = False,
) -> None:
    """Draw with several schemes or controllers, and write one table and one report.

    A simulation runs as with --fast, unless you watch it with --view.

    Example: armdraw compare batman --controller pd,pd-gravity,computed-torque,adaptive
    """
    from armdraw_cli.singular_cell import ELBOW_ANGLE  # These are too slow for --help.
    from armdraw_metrics.comparison import write_comparison

    schemes, controllers = _listed(scheme), _listed(controller) or ["servo"]
    everything = not schemes and len(controllers) == 1
    variants = _variants(settings, [*SCHEMES] if everything else schemes or ["ik"], controllers)
    if everything:
        textbook = variants["jacobian-transpose"].model_copy(update={"transpose_steps": 1})
        variants["jacobian-transpose, 1 step"] = textbook
    for variant in variants.values():
        variant.checked_cell()
    cell, drawing = prepare(what, next(iter(variants.values())))
    folder = run_folder.new_folder(settings.out, f"compare {Path(what).stem}")
    runs = _draw_each(what, drawing, cell, variants, folder, yes)
    extra = []
    if everything and settings.target == "sim" and cell.can_lift:
        singular = _near_singularity(cell, variants, folder / "near-singularity")
        extra.append(("Near a singularity", NEAR_SINGULARITY.format(angle=ELBOW_ANGLE), singular))
    print_table(write_comparison(folder, runs, f"Comparison: {what}", extra))
    print(f"Report      {folder / 'report.html'}")
    if any(run_folder.load_run(run).summary["status"] != "done" for run in runs.values()):
        raise typer.Exit(1)


def _listed(options: list[str] | None) -> list[str]:
    return list(dict.fromkeys(" ".join(options or []).replace(",", " ").split()))


def _variants(
    settings: Settings, schemes: list[str], controllers: list[str]
) -> dict[str, Settings]:
    """Make the settings of each run, labelled by what sets it apart."""
    variants = {}
    for scheme, controller in itertools.product(schemes, controllers):
        changes = {
            "scheme": scheme,
            "controller": controller,
            "transpose_steps": settings.transpose_steps if scheme == "jacobian-transpose" else None,
            "fast": settings.fast or (settings.target == "sim" and not settings.view),
        }
        label = f"{scheme}, {controller}" if len(schemes) > 1 else controller
        variants[label if len(controllers) > 1 else scheme] = validated(
            Settings, settings.model_dump(exclude_unset=True) | changes
        )
    return variants


def _draw_each(
    what: str, drawing: Drawing, cell: Cell, variants: dict[str, Settings], folder: Path, yes: bool
) -> dict[str, Path]:
    """Run each variant into a folder of its own. Only a simulation goes on after an abort."""
    runs = {}
    for label, settings in variants.items():
        runs[label] = folder / re.sub(r"\W+", "-", label)
        settings = settings.model_copy(update={"out": str(runs[label])})
        outcome = run_trial(what, drawing, cell, settings, yes)
        if outcome.interrupted:
            outcome.announce()
            raise KeyboardInterrupt
        if outcome.status == "aborted" and settings.target == "sim" and outcome.directory:
            print(f"{label} was aborted. {outcome.message}")
        elif outcome.status != "done":
            if not any(folder.iterdir()):
                folder.rmdir()
            raise typer.Exit(outcome.announce())
    return runs


def _near_singularity(cell: Cell, variants: dict[str, Settings], folder: Path) -> dict[str, Path]:
    from armdraw_cli.singular_cell import write_singular_cell

    folder.mkdir()
    changes = DrawingOptions().model_dump() | {"paper": "", "start": "", "fault": ""}
    changes["cell"] = str(folder / "cell.yaml")
    variants = {label: each.model_copy(update=changes) for label, each in variants.items()}
    circle = load_drawing("circle", DrawingOptions(), (0.297, 0.21))
    write_singular_cell(folder / "cell.yaml", cell.arm.name, circle.strokes[0])
    far_cell = next(iter(variants.values())).checked_cell()
    return _draw_each("circle", circle, far_cell, variants, folder, yes=False)
