"""From what a Python program gives, to the settings and the drawing that the graph takes."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from armdraw.results import Result
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.formats import source_kind
from armdraw_artwork.readers.units import given_unit
from armdraw_bringup.run_spec import RunSpec
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_common.validation import validated
from armdraw_controllers.plugins import GROUP as CONTROLLERS
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_schemes.laws.catalog import GROUP as SCHEMES
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.order import Order
from armdraw_trajectories.sources import arrange, load_drawing

What: TypeAlias = str | os.PathLike[str] | np.ndarray | Sequence[Any]
"""A name or a file as on the command line, a stroke of (n, 2) points, or a list of these."""

GROUPS = {"controller": CONTROLLERS, "scheme": SCHEMES}

GAP = 0.01
"""Between the drawings of a list, m."""

STROKES = "Give a name, a file, an array of (n, 2) points in metres, or a list of these."


def as_option(name: str, value: Any, loans: contextlib.ExitStack) -> Any:
    """Turn a value into one that ``Settings`` takes. A class is lent until ``loans`` closes."""
    if name in GROUPS and isinstance(value, type):
        return loans.enter_context(plugins.lent(value, GROUPS[name]))
    if name in GROUPS and not isinstance(value, str | os.PathLike):
        raise Refusal(f"Give the {name} as a name or a class, not as a {type(value).__name__}.")
    if isinstance(value, Result):
        value = value.folder
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple) and name in Settings.model_fields:
        return ("x" if name == "paper" else ",").join(map(str, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


@contextlib.contextmanager
def settings_from(options: Mapping[str, Any]) -> Iterator[Settings]:
    """Make settings from keywords. Their classes can be found for as long as the block lasts."""
    with contextlib.ExitStack() as loans:
        given = {name: value for name, value in options.items() if value is not None}
        yield validated(Settings, {name: as_option(name, given[name], loans) for name in given})


def title_of(what: What) -> str:
    """Name a drawing for its summary."""
    if isinstance(what, str | os.PathLike):
        return os.fspath(what)
    parts = what if isinstance(what, list | tuple) else []
    names = [os.fspath(part) for part in parts if isinstance(part, str | os.PathLike)]
    return " + ".join(names) or "strokes"


def sources_of(what: What) -> list[str]:
    """Name the kind of each part of a drawing."""
    return [_kind(part) for part in _parts(what)]


def _kind(part: str | Array) -> str:
    return (source_kind(part) or "") if isinstance(part, str) else "strokes"


def read_order(what: What, spec: RunSpec, options: DrawingOptions | None = None) -> Order:
    """Read a drawing with a run's options, or with other ``options`` for it."""
    options = options or spec.options
    drawing = read_drawing(what, options, spec.cell)
    return Order(title_of(what), drawing, options, spec.settings.out)


def read_drawing(what: What, options: DrawingOptions, cell: Cell) -> Drawing:
    """Read, place and order a drawing. The names and files of a list stand side by side."""
    parts = _parts(what)
    if len(parts) == 1 and isinstance(parts[0], str):
        return load_drawing(parts[0], options, cell.paper_size, cell)
    sources = tuple(dict.fromkeys(map(_kind, parts)))
    options.refuse_idle(sources)
    unit = given_unit(options) or 1.0
    loose = [unit * part for part in parts if not isinstance(part, str)]
    alone = options.changed(**dict.fromkeys(("size", "rotate", "offset", "caption", "place")))
    drawings: list[Drawing] = []
    for part in parts:
        if isinstance(part, str):
            own = alone.overridden({}, [_kind(part)])
            drawings.append(load_drawing(part, own, cell.paper_size, cell))
        elif loose:  # All arrays are one drawing, which stands where the first does.
            drawings.append(Drawing(loose, [""] * len(loose)))
            loose = []
    if any(drawing.rotations is not None for drawing in drawings):
        raise Refusal(
            "place-and-draw and calibration turn the pen, so they cannot be part of a list."
        )
    pens = [pen for drawing in drawings for pen in drawing.pens]
    if options.pens == "one" or (options.pens == "auto" and not (options.layers or options.colors)):
        pens = pens[:1] * len(pens)
    whole = arrange(_side_by_side(drawings), pens, options, cell.paper_size)
    notices = [notice for drawing in (*drawings, whole) for notice in drawing.notices]
    colors = {pen: color for drawing in drawings for pen, color in drawing.pen_colors.items()}
    return replace(whole, notices=tuple(dict.fromkeys(notices)), sources=sources, pen_colors=colors)


def _parts(what: Any) -> list[str | Array]:
    if isinstance(what, str | os.PathLike):
        return [os.fspath(what)]
    nested = isinstance(what, list | tuple) and not all(map(_is_point, what))
    if nested or (isinstance(what, np.ndarray) and what.ndim == 3):
        return [part for each in what for part in _parts(each)]
    try:
        stroke = np.array(what, dtype=float)
    except (TypeError, ValueError):
        raise Refusal(f"A {type(what).__name__} like this cannot be drawn. {STROKES}") from None
    if stroke.ndim != 2 or stroke.shape[1] != 2 or not stroke.size:
        raise Refusal(f"A stroke has the shape {stroke.shape}. {STROKES}")
    if not np.isfinite(stroke).all():
        raise Refusal("A stroke has a point that is not finite. To lift the pen, begin another.")
    return [stroke]


def _is_point(item: Any) -> bool:
    if isinstance(item, list | tuple | np.ndarray):
        return getattr(item, "ndim", 1) == 1 and all(map(_is_number, item))
    return _is_number(item)


def _is_number(item: Any) -> bool:
    return isinstance(item, int | float | np.number)


def _side_by_side(drawings: list[Drawing]) -> list[Array]:
    if len(drawings) < 2:
        return [stroke for drawing in drawings for stroke in drawing.strokes]
    strokes, left = [], 0.0
    for drawing in drawings:
        points = np.concatenate(drawing.strokes)
        low, high = points.min(axis=0), points.max(axis=0)
        shift = np.array([left - low[0], -(low[1] + high[1]) / 2])
        strokes += [stroke + shift for stroke in drawing.strokes]
        left += high[0] - low[0] + GAP
    return [stroke - np.array([(left - GAP) / 2, 0]) for stroke in strokes]
