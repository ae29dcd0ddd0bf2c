"""Between /draw goals and drawings."""

import numpy as np
import yaml
from armdraw_interfaces.action import Draw
from pydantic import BaseModel

from armdraw_artwork.drawing import Drawing
from armdraw_common.errors import Refusal
from armdraw_common.validation import validated
from armdraw_model.cell import Cell
from armdraw_ros.conversions import floats, strokes_from_messages, strokes_to_messages
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import arrange, load_drawing

RECORD = "record"
"""The key, among a goal's options, of the ``Drawing.record`` of strokes that are as given."""


def drawing_to_goal(
    drawing: Drawing, title: str, out: str, options: DrawingOptions | None = None
) -> Draw.Goal:
    """Make the goal that draws a placed and ordered drawing as it is.

    A graph that was not started for this drawing needs its ``options``, and gets its record too.
    """
    return Draw.Goal(
        what=title,
        strokes=strokes_to_messages(drawing.strokes, drawing.pens),
        as_given=True,
        rotations=floats([] if drawing.rotations is None else drawing.rotations),
        out=out,
        options=yaml.safe_dump(options.model_dump() | {RECORD: drawing.record()})
        if options
        else "",
    )


class _Record(BaseModel):
    notices: tuple[str, ...] = ()
    remainder_of: str = ""


def _mapping(goal: Draw.Goal) -> dict:
    try:
        return dict(yaml.safe_load(goal.options) or {})
    except (yaml.YAMLError, TypeError, ValueError):
        raise Refusal("A goal's options must be a YAML mapping, such as {rotate: 90}.") from None


def options_from_goal(goal: Draw.Goal, defaults: DrawingOptions) -> DrawingOptions:
    """Lay what a goal sets over the graph's options."""
    others = _mapping(goal)
    others.pop(RECORD, None)
    fields = {
        "timing": goal.timing,
        "speed": goal.speed_mm_s,
        "accel": goal.accel_mm_s2,
        "tolerance": goal.tolerance_mm,
        "size": goal.size_mm,
    }
    given = {name: value for name, value in fields.items() if value}
    others = {str(name).replace("-", "_"): value for name, value in others.items()}
    return validated(DrawingOptions, defaults.model_dump(exclude_unset=True) | others | given)


def drawing_from_goal(
    goal: Draw.Goal,
    options: DrawingOptions,
    paper_size: tuple[float, float],
    cell: Cell | None = None,
) -> Drawing:
    """Read, place and order what a goal asks for."""
    if not goal.strokes:
        if not goal.what:
            raise Refusal("The goal is empty. Set `what`, to batman for example, or `strokes`.")
        return load_drawing(goal.what, options, paper_size, cell)
    strokes, pens = strokes_from_messages(goal.strokes)
    if not goal.as_given:
        return arrange(strokes, pens, options, paper_size)
    if np.abs(np.concatenate(strokes)).max() > 10:
        raise Refusal("The strokes reach more than 10 m from the paper's centre. Give metres.")
    record = validated(_Record, _mapping(goal).get(RECORD, {}))
    if not goal.rotations:
        return Drawing(strokes, pens, record.notices, None, record.remainder_of)
    rotations = np.array(goal.rotations)
    if len(rotations) != 6 or len(strokes) != 1 or not np.isfinite(rotations).all():
        raise Refusal("A goal with rotations needs six finite values, and a single stroke.")
    return Drawing(strokes, pens, record.notices, rotations.reshape(2, 3), record.remainder_of)
