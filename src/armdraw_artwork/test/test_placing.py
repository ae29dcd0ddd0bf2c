"""Where a drawing and its caption go on the paper, and lines that lie on each other. All in mm."""

import numpy as np
import pytest

from armdraw_artwork.geometry import overlaps
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import arrange

BOX = [(10, 10), (90, 10), (90, 50), (10, 50), (10, 10)]


def arranged(strokes, pens=None, **options):
    strokes = [np.array(stroke) / 1000 for stroke in strokes]
    return arrange(strokes, pens or [""] * len(strokes), DrawingOptions(**options), (0.297, 0.21))


def bounds(strokes):
    points = 1000 * np.concatenate(strokes)
    return [*points.min(axis=0), *points.max(axis=0)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"place": "bottom-right"}, [58.5, -95, 138.5, -55]),
        ({"place": "top", "margin": 5, "rotate": 90}, [-20, 20, 20, 100]),
        ({"place": "left", "offset": "-10, 2.5"}, [-148.5, -17.5, -68.5, 22.5]),
        ({"offset": [40, 20]}, [0, 0, 80, 40]),
        ({"place": "page"}, [10, 10, 90, 50]),
        ({"place": "page", "rotate": 90, "size": 40}, [-25, 5, -5, 45]),
        ({"place": "page", "margin": 80}, [5, 5, 45, 25]),
    ],
)
def test_place_and_offset(options, expected):
    assert bounds(arranged([BOX], **options).strokes) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"offset": "0,86"}, "X from -108.5 to 108.5 and Y from -85 to 85"),
        ({"offset": "1,5,2"}, "X,Y in mm"),
        ({"caption": "Hello" * 20}, "--caption-height"),
    ],
)
def test_what_cannot_be_placed_is_refused(options, message):
    with pytest.raises(Refusal, match=message):
        arranged([BOX], **options)


@pytest.mark.parametrize(
    ("place", "rotate", "expected"),
    [
        ("bottom", 0, [40, -11]),
        ("bottom-right", 0, [80, -11]),
        ("top-left", 0, [0, 51]),
        ("right", 0, [86, 20]),
        ("bottom", 90, [51, 40]),
    ],
)
def test_a_captions_place(place, rotate, expected):
    options = {"caption_place": place, "caption_height": 10, "rotate": rotate}
    box, letter = arranged([BOX], caption="I", keep_order=True, **options).strokes
    assert 1000 * (letter.mean(axis=0) - box.min(axis=0)) == pytest.approx(expected)
    assert 1000 * np.ptp(letter, axis=0).max() == pytest.approx(10)


def test_a_drawing_shrinks_to_leave_room_for_its_caption():
    drawing = arranged([np.fliplr(BOX)], size=190, caption="HI", caption_height=10, keep_order=True)
    assert bounds(drawing.strokes[:1]) == pytest.approx([-43.5, -79, 43.5, 95])
    assert bounds(drawing.strokes[1:])[1::2] == pytest.approx([-95, -85])
    assert "with its caption" in drawing.notices[0]


def arc(radius, start, end, points, centre=0):
    turn = centre + radius * np.exp(1j * np.linspace(start, end, points))
    return np.column_stack([turn.real, turn.imag])


@pytest.mark.parametrize(
    ("strokes", "length"),
    [
        ([arc(50, 0, 2, 80), arc(50, 3, 1, 67)], 150),  # one curve, flattened in two ways
        ([[(0, 0), (90, 30)], [(30, 10.005), (60, 20)]], 94.868),
        ([BOX] * 50, 240),
        ([arc(50, -1, 1, 80), arc(40, -1, 1, 81, centre=10)], 180),  # They only touch,
        ([[(0, 0), (90, 0)], [(0, -0.1), (90, 0.1)]], 180),  # or cross,
        ([[(0, 0), (90, 0)], [(0, 0.06), (90, 0.06)]], 180),  # or are neighbours.
    ],
)
def test_lines_on_each_other_are_drawn_once(strokes, length):
    assert 1000 * arranged(strokes).pen_down_length == pytest.approx(length, abs=0.03)


def test_another_pen_or_keep_order_draws_a_line_again():
    assert arranged([BOX, BOX], ["red", "blue"]).pen_down_length == pytest.approx(0.48)
    assert arranged([BOX, BOX], keep_order=True).pen_down_length == pytest.approx(0.48)


def test_a_dense_band_of_lines_keeps_its_width():
    band = arranged([[(0, y), (50, y)] for y in np.arange(0, 1, 0.01)], tolerance=0.05)
    heights = np.unique(1000 * np.concatenate(band.strokes)[:, 1])
    assert np.ptp(heights) > 0.9 and np.diff(heights).max() < 0.1


def test_too_many_close_lines_get_a_notice(monkeypatch):
    monkeypatch.setattr(overlaps, "_MOST_CANDIDATES", 0)
    assert "drawn twice" in arranged([[(0, 0), (9, 0)], [(1, 0), (5, 0)]]).notices[0]


@pytest.mark.parametrize(
    ("side", "size", "fix"), [(0.05, 0.1, "--size is in mm"), (9e-4, None, "--units")]
)
def test_a_drawing_under_a_millimetre_is_refused(side, size, fix):
    with pytest.raises(Refusal, match=f"mm across.*{fix}"):
        arrange([side * np.eye(2)], [""], DrawingOptions(size=size), (0.297, 0.21))
