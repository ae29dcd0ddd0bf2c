"""``armdraw gait``: inverse dynamics of a walking leg."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from armdraw_common.errors import Refusal
from armdraw_common.printing import one_line, printable
from armdraw_gait.options import GaitOptions

Filter = Literal["butterworth", "moving-average"]
Side = Literal["right", "left"]


def _option(panel: str | None, text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


_general = partial(_option, None)
_smoothing = partial(_option, "Smoothing")
_markers = partial(_option, "Markers")
_plates = partial(_option, "Axes and plates")


def _marker(landmark: str) -> Any:
    return _markers(f"The marker of the {landmark}, or A+B for a midpoint.", "NAME")


def command(
    markers: Annotated[Path | None, typer.Argument(help="C3D, CSV or .trc.")] = None,
    forces: Annotated[
        Path | None, typer.Argument(help="CSV, .mot or .forces. Default: the first file's own.")
    ] = None,
    mass: Annotated[float | None, _general("The body's mass.", "KG")] = None,
    out: Annotated[
        Path | None, _general("The folder to write. Default: a new one under runs/.", "DIR")
    ] = None,
    example: Annotated[bool, _general("Use a synthetic trial.", None, "--example")] = False,
    segments: Annotated[
        Path | None, _general("YAML that overrides the anthropometric table.", "FILE")
    ] = None,
    start: Annotated[float | None, _general("The first time to use.", "S", "--from")] = None,
    end: Annotated[float | None, _general("The last time to use.", "S", "--to")] = None,
    max_gap: Annotated[float, _general("The longest gap to fill.", "S")] = GaitOptions.max_gap,
    kind: Annotated[Filter, _smoothing("The markers' filter.", None, "--filter")] = "butterworth",
    cutoff: Annotated[float | None, _smoothing("Of butterworth. Default: 6.", "HZ")] = None,
    window: Annotated[
        int | None, _smoothing("Of moving-average, odd. Default: 5.", "FRAMES")
    ] = None,
    resmooth: Annotated[
        bool, _smoothing("Average again after each derivative.", None, "--resmooth")
    ] = False,
    side: Annotated[Side | None, _markers("Default: right, or the only leg in the file.")] = None,
    hip: Annotated[str | None, _marker("hip")] = None,
    knee: Annotated[str | None, _marker("knee")] = None,
    ankle: Annotated[str | None, _marker("ankle")] = None,
    mt5: Annotated[str | None, _marker("fifth metatarsal")] = None,
    heel: Annotated[str | None, _marker("heel")] = None,
    toe: Annotated[str | None, _marker("toe")] = None,
    static: Annotated[
        Path | None, _markers("A standing trial with the knee and ankle.", "FILE")
    ] = None,
    cluster: Annotated[
        str | None, _markers("The shank's markers, which carry those.", "A+B+C")
    ] = None,
    hip_offset: Annotated[
        str | None, _markers("The hip behind, below and outward of mid-ASIS.", "MM,MM,MM")
    ] = None,
    forward: Annotated[
        str | None, _plates("As x or -z. Default: where the foot points.", "AXIS")
    ] = None,
    up: Annotated[str | None, _plates("Default: from ankle to hip.", "AXIS")] = None,
    plate: Annotated[
        str | None, _plates("From 1. Default: those under the foot.", "N,N,...")
    ] = None,
    force_axes: Annotated[
        str | None, _plates("The forces' own axes, if they differ.", "FORWARD,UP")
    ] = None,
    flip_force: Annotated[
        bool, _plates("The file has the force on the plate.", None, "--flip-force")
    ] = False,
) -> None:
    """Find the forces and moments at the ankle, knee and hip, from markers and ground forces.

    Example: armdraw gait trial.c3d --mass 56.7 --side left --out walk
    """
    from armdraw_gait.analysis import Method
    from armdraw_gait.anthropometry import dempster, load_segments
    from armdraw_gait.example import MASS
    from armdraw_gait.runner import run_files
    from armdraw_gait.smoothing import Butterworth, MovingAverage

    smoothing: Butterworth | MovingAverage
    if kind == "butterworth" and window is None and not resmooth:
        smoothing = Butterworth() if cutoff is None else Butterworth(cutoff)
    elif kind == "moving-average" and cutoff is None:
        smoothing = MovingAverage() if window is None else MovingAverage(window)
    else:
        raise Refusal(
            "--cutoff goes with --filter butterworth. "
            "--window and --resmooth go with --filter moving-average."
        )
    names = {"hip": hip, "knee": knee, "ankle": ankle, "mt5": mt5, "heel": heel, "toe": toe}
    options = GaitOptions(
        side=side,
        markers={landmark: name for landmark, name in names.items() if name},
        static=static,
        cluster=cluster,
        hip_offset=_listed(hip_offset, lambda mm: float(mm) / 1000, "--hip-offset 55,90,95"),
        plates=_listed(plate, int, "--plate 1,3"),
        forward=forward,
        up=up,
        force_axes=_listed(force_axes, str, "--force-axes y,-z"),
        flip_force=flip_force,
        start=-math.inf if start is None else start,
        end=math.inf if end is None else end,
        max_gap=max_gap,
    )
    method = Method(smoothing, resmooth, load_segments(segments) if segments else dempster())
    if example and (markers or mass is not None):
        raise Refusal("--example brings its own files and mass. Leave those out, or leave it out.")
    if example:
        analysis, folder = run_files((), MASS, options, method, out)
        print("This trial is synthetic: nobody was measured.")
    elif not markers:
        raise Refusal(
            "Give a C3D file, or a file of markers and a file of forces. "
            "Or try: armdraw gait --example"
        )
    elif mass is None:
        raise Refusal("Give the body's mass in kg, as in --mass 70.")
    else:
        analysis, folder = run_files((markers, forces or markers), mass, options, method, out)
    if analysis.trial.side:
        print(f"This is the {analysis.trial.side} leg.")
    for notice in analysis.notices:
        print(printable(notice))
    for joint, direction, moment, per_kilogram, time in analysis.peaks():
        print(
            f"{joint + ' ' + direction:<21}{moment:7.1f} N m "
            f"{per_kilogram:6.2f} N m/kg  at {time:.2f} s"
        )
    print(f"Results: {one_line(folder / 'joints.csv')}")
    print(f"Report: {one_line(folder / 'report.html')}")


def _listed(text: str | None, convert: Callable[[str], Any], example: str) -> tuple[Any, ...]:
    try:
        return tuple(map(convert, text.split(","))) if text else ()
    except ValueError:
        raise Refusal(f"{text!r} is not a list of numbers, as in {example}.") from None
