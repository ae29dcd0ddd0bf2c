"""Between /draw goals and orders."""

from typing import Annotated, Any

import numpy as np
from armdraw_interfaces.action import Draw
from pydantic import BaseModel, Field

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.formats import source_kind
from armdraw_artwork.shapes import HIGHEST_POSE
from armdraw_common.errors import Refusal
from armdraw_common.validation import validated
from armdraw_common.yaml_editing import dump_yaml
from armdraw_common.yaml_file import parse_yaml
from armdraw_model.cell import Cell
from armdraw_ros.conversions import floats, strokes_from_messages, strokes_to_messages
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.order import Order
from armdraw_trajectories.sources import arrange, load_drawing

RECORD = "record"
"""The key, among a goal's options, of the ``Drawing.record`` of strokes that are as given."""


class _Record(BaseModel):
    notices: tuple[str, ...] = ()
    remainder_of: str = ""
    sources: tuple[str, ...] = ()
    pen_colors: dict[str, str] = {}
    heights: list[Annotated[float, Field(ge=-HIGHEST_POSE, le=HIGHEST_POSE)]] = []


def order_to_goal(order: Order) -> Draw.Goal:
    """Make the goal that draws a placed and ordered drawing as it is."""
    drawing = order.drawing
    return Draw.Goal(
        what=order.what,
        strokes=strokes_to_messages(drawing.strokes, drawing.pens),
        as_given=True,
        rotations=floats([] if drawing.rotations is None else drawing.rotations),
        out=order.out,
        ask_for_pen=order.ask_for_pen,
        options=dump_yaml(order.options.model_dump() | {RECORD: drawing.record()}),
    )


def order_from_goal(goal: Draw.Goal, defaults: DrawingOptions, cell: Cell) -> Order:
    """Read, place and order what a goal asks for. What it sets overrides the graph's options."""
    given = _options_of(goal)
    record = validated(_Record, given.pop(RECORD, {}))
    if not (goal.strokes or goal.what):
        raise Refusal("The goal is empty. Set `what`, to batman for example, or `strokes`.")
    if not goal.strokes:
        options = defaults.overridden(given, [source_kind(goal.what) or ""]).for_cell(cell)
        drawing = load_drawing(goal.what, options, cell.paper_size, cell)
    elif goal.as_given:
        options, drawing = defaults.changed(**given).for_cell(cell), _as_given(goal, record)
    else:
        options = defaults.overridden(given, ["strokes"]).for_cell(cell)
        options.refuse_idle(["strokes"])
        drawing = arrange(*strokes_from_messages(goal.strokes), options, cell.paper_size)
    return Order(goal.what, drawing, options, goal.out, goal.ask_for_pen)


def _options_of(goal: Draw.Goal) -> dict[str, Any]:
    others = parse_yaml(goal.options, "A goal's text of options") or {}
    if not isinstance(others, dict):
        raise Refusal("A goal's options must be a YAML mapping, such as {rotate: 90}.")
    fields = {
        "timing": goal.timing,
        "speed": goal.speed_mm_s,
        "accel": goal.accel_mm_s2,
        "tolerance": goal.tolerance_mm,
        "size": goal.size_mm,
    }
    given = {str(name).replace("-", "_"): value for name, value in others.items()}
    return given | {name: value for name, value in fields.items() if value}


def _as_given(goal: Draw.Goal, record: _Record) -> Drawing:
    strokes, pens = strokes_from_messages(goal.strokes)
    if np.abs(np.concatenate(strokes)).max() > 10:
        raise Refusal("The strokes reach more than 10 m from the paper's centre. Give metres.")
    kept: dict[str, Any] = dict(record)
    kept["heights"] = np.array(record.heights) if record.heights else None
    if not goal.rotations:
        return Drawing(strokes, pens, **kept)
    rotations = np.array(goal.rotations)
    if len(rotations) != 6 * len(strokes) or not np.isfinite(rotations).all():
        raise Refusal("A goal with rotations needs six finite values for each stroke.")
    return Drawing(strokes, pens, rotations=rotations.reshape(-1, 3), **kept)
