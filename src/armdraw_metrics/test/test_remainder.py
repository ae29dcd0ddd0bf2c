import numpy as np
import pytest

from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_metrics.storage.run import load_run
from armdraw_metrics.storage.run_folder import finish_run


def mm(*points):
    return np.array(points, dtype=float) / 1e3


def assert_strokes(actual, expected, tolerance=1e-4):
    assert [len(stroke) for stroke in actual] == [len(stroke) for stroke in expected]
    np.testing.assert_allclose(np.vstack(actual), np.vstack(expected), atol=tolerance)


def test_the_rest_starts_a_little_inside_the_ink_and_keeps_its_pens(make_run):
    strokes = [mm((0, 9), (20, 9)), mm((0, 0), (20, 0), (20, 5)), mm((5, 5))]
    folder = make_run(strokes, [strokes[0], mm((0, 0), (12, 0))], pens=["a", "b", "c"])
    rest, pens = missing_strokes(load_run(folder))
    assert_strokes(rest, [mm((11.5, 0), (20, 0), (20, 5)), strokes[2]])
    assert pens == ["b", "c"]


def test_a_stop_at_a_change_of_pen_leaves_nothing_for_the_pen_that_had_finished(make_run):
    strokes, lagging = [mm((0, 9), (20, 9)), mm((0, 0), (20, 0))], [mm((0, 9), (19.7, 9))]
    changed = make_run(strokes, lagging, pens=["a", "b"])
    assert missing_strokes(load_run(changed))[1] == ["b"]
    assert missing_strokes(load_run(make_run(strokes, lagging, "one pen")))[1] == ["", ""]


def test_a_crossing_does_not_cut_a_stroke_that_was_never_drawn(make_run):
    strokes = [mm((-10, 0), (10, 0)), mm((0, -10), (0, 10))]
    assert_strokes(missing_strokes(load_run(make_run(strokes, strokes[:1])))[0], strokes[1:])


@pytest.mark.parametrize("zigzag", [False, True])
@pytest.mark.parametrize("offset", [-0.45, 0, 0.45])
def test_close_hatching_is_told_apart_despite_an_offset(make_run, zigzag, offset):
    strokes = [mm((0, 0.3 * n), (15, 0.3 * n))[:: -1 if zigzag and n % 2 else 1] for n in range(12)]
    drawn = [stroke + mm(0, offset) for stroke in strokes[:7]]
    assert_strokes(missing_strokes(load_run(make_run(strokes, drawn)))[0], strokes[7:])


def test_a_lagging_arm_that_finished_lacks_nothing(make_run):
    square = mm((0, 0), (20, 0), (20, 20), (0, 20), (0, 0))
    cut = mm((0, 0), (19, 0), (20, 1), (20, 19), (19, 20), (1, 20), (0, 19), (0, 0.5))
    folder = make_run([square, mm((5, 5))], [cut, mm((5.3, 5))])
    finish_run(folder, "done")
    assert missing_strokes(load_run(folder)) == ([], [])


def test_a_hole_in_the_middle_is_drawn_again(make_run):
    folder = make_run([mm((0, 0), (40, 0))], [mm((0, 0), (10, 0)), mm((25, 0), (40, 0))])
    assert_strokes(missing_strokes(load_run(folder))[0], [mm((9.5, 0), (25.5, 0))])


@pytest.mark.parametrize("drawn", [[], [mm((0, 30), (9, 30))]])
def test_without_ink_on_the_strokes_everything_is_missing(make_run, drawn):
    strokes = [mm((0, 0), (40, 0))]
    assert_strokes(missing_strokes(load_run(make_run(strokes, drawn)))[0], strokes)
