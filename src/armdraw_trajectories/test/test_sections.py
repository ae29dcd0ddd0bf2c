import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_model import load_cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import rest_of, split_by_pen

THERE_AND_BACK = np.array([(0, 0), (0.04, 0), (0, 0)], float)
DRAWING = Drawing([THERE_AND_BACK, THERE_AND_BACK[:2] + 0.01], ["red", "red"])
PATH = plan_path(DRAWING, DrawingOptions(), load_cell())


def test_a_drawing_splits_where_its_pen_changes():
    drawing = Drawing([THERE_AND_BACK] * 4, ["red", "red", "blue", "red"])
    assert [part.pens for part in split_by_pen(drawing)] == [["red", "red"], ["blue"], ["red"]]


@pytest.mark.parametrize(("share", "left"), [(0.25, 0.06), (0.75, 0.02)])
def test_the_rest_starts_on_the_right_pass_over_a_place(share, left):
    rest = rest_of(DRAWING, PATH, np.interp(share, [0, 1], PATH.stroke_times[0]))
    assert rest.pen_down_length == pytest.approx(left + 0.04, abs=0.0006)
    assert rest.strokes[0][0] == pytest.approx([0.02, 0], abs=0.0006)


def test_the_rest_is_whole_strokes_while_the_pen_is_up():
    assert len(rest_of(DRAWING, PATH, -1.0).strokes) == 2
    assert len(rest_of(DRAWING, PATH, PATH.stroke_times[0, 1] + 0.05).strokes) == 1
    assert rest_of(DRAWING, PATH, PATH.duration) is None


def test_the_rest_of_a_climbing_stroke_starts_at_the_height_that_was_reached():
    drawing = Drawing([np.array([[0, 0], [0.04, 0]])], [""], heights=np.array([0, 0.02]))
    path = plan_path(drawing, DrawingOptions(), load_cell())
    rest = rest_of(drawing, path, path.stroke_times[0].mean())
    assert rest.heights == pytest.approx([rest.strokes[0][0, 0] / 2, 0.02])
    assert rest.heights[0] == pytest.approx(0.01, abs=2e-4)
