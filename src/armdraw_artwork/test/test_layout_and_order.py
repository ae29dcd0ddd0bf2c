"""Naming a drawing, placing strokes and ordering them."""

from itertools import pairwise, permutations, product

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from armdraw_artwork.shapes import SHAPES
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import arrange, load_drawing
from armdraw_trajectories.timing.estimates import move_times

A4 = (0.297, 0.21)


def load(what, **options):
    return load_drawing(what, DrawingOptions(**options), A4)


def arranged(strokes_mm, pens=None, **options):
    strokes = [np.array(stroke) / 1000 for stroke in strokes_mm]
    return arrange(strokes, pens or [""] * len(strokes), DrawingOptions(**options), A4)


def extent_mm(drawing):
    return 1000 * np.ptp(np.concatenate(drawing.strokes), axis=0)


def test_size_and_rotation():
    (stroke,) = arranged([[(5, 5), (45, 5), (45, 15)]], size=80, rotate=90).strokes
    np.testing.assert_allclose(1000 * stroke, [[10, -40], [10, 40], [-10, 40]], atol=1e-9)


def test_too_large_is_scaled_to_fit_with_a_notice():
    drawing = load("square", size=500, margin=5, rotate=45)
    assert extent_mm(drawing) == pytest.approx([200, 200]) and "28.3%" in drawing.notices[0]
    assert not load("square", size=190).notices


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_keeps_its_start_and_direction(name):
    (own,), (stroke,) = SHAPES[name](DrawingOptions()).strokes, load(name).strokes
    np.testing.assert_allclose(stroke[0], own[0], atol=1e-12)
    assert shapely.LinearRing(stroke).is_ccw == shapely.LinearRing(own).is_ccw
    assert shapely.LineString(stroke).hausdorff_distance(shapely.LineString(own)) < 1e-6


def test_only_needless_points_are_dropped():
    (stroke,) = arranged(
        [[(0, 0), (1, 1), (1, 1), (4, 4), (2, 2), (6, 6)]], keep_order=True
    ).strokes
    assert 1000 * stroke[:, 0] == pytest.approx([-3, 1, -1, 3])
    turn = np.exp(1j * np.linspace(0, 6, 300_000))
    (arc,) = arranged([90 * np.column_stack([turn.real, turn.imag])], tolerance=1).strokes
    assert len(arc) < 300_000 and shapely.LineString(arc).length == pytest.approx(0.54)


@pytest.mark.parametrize(("gap", "count"), [(0, 1), (0.04, 1), (0.06, 2)])
def test_strokes_join_only_within_the_tolerance(gap, count):
    assert len(arranged([[(0, 0), (9, 0)], [(9, 9), (9, gap)]]).strokes) == count


def test_lines_go_straight_through_a_junction():
    rays = [[(0, 0), end] for end in [(9, 0), (0, 9), (-9, 0), (0, -9)]]
    assert [len(stroke) for stroke in arranged(rays).strokes] == [2, 2]


def test_loops_start_where_they_are_nearest():
    square = np.array([(0, 0), (10, 0), (10, 10), (0, 10), (0, 0)])
    assert arranged([square, (23, 24) - square]).pen_up_length == pytest.approx(0.005)


def test_keep_order():
    strokes = [[(-9, 0), (0, 0)], [(9, 0), (8, 0)], [(8, 0), (0, 0)]]
    np.testing.assert_allclose(1000 * np.array(arranged(strokes, keep_order=True).strokes), strokes)


def test_pens_stay_together_and_never_join():
    strokes = [[(0, 0), (9, 0)], [(9, 0), (9, 9)], [(0, 5), (5, 5)]]
    assert arranged(strokes, ["red", "blue", "red"]).pens == ["red", "red", "blue"]


@pytest.mark.parametrize("seed", range(5))
def test_a_small_drawing_gets_the_best_order(seed):
    strokes = np.random.default_rng(seed).uniform(0, 100, (5, 2, 2))
    ends = strokes @ [1, 1j]
    routes = product(permutations(range(5)), product((0, 1), repeat=5))
    order, flip = np.array(list(routes)).swapaxes(0, 1)
    gaps = np.abs(ends[order, 1 - flip][:, :-1] - ends[order, flip][:, 1:]) / 1000
    best = gaps[move_times(gaps, DrawingOptions()).sum(axis=1).argmin()]
    assert arranged(strokes).pen_up_length == pytest.approx(best.sum())


def test_many_dots_come_near_the_known_best_tour():
    count = 2000
    drawing = arranged(np.random.default_rng(0).uniform(0, 100, (count, 1, 2)))
    # The best tour through n random points in an area A is about 0.7124 sqrt(n A), plus edges.
    assert 1000 * drawing.pen_up_length < 1.06 * 0.7124 * np.sqrt(count) * 100


POINT = st.tuples(st.integers(0, 4), st.integers(0, 4))


@given(st.lists(st.lists(POINT, min_size=1, max_size=5), min_size=1, max_size=12))
@settings(derandomize=True, deadline=None, database=None, max_examples=80)
def test_all_the_ink_is_drawn_and_none_twice(strokes):
    before, after = arranged(strokes, keep_order=True), arranged(strokes)
    ink = [
        shapely.MultiLineString([np.vstack([stroke, stroke[-1:]]) for stroke in drawing.strokes])
        for drawing in (before, after)
    ]
    assert shapely.hausdorff_distance(*ink, densify=0.25) < 1e-9
    # Cut into the steps between points of the grid, lines that lie on each other are equal.
    steps = set()
    for start, end in (pair for stroke in strokes for pair in pairwise(stroke)):
        marks = np.linspace(start, end, np.gcd(*np.subtract(end, start)) + 1).round()
        steps |= {frozenset(pair) for pair in pairwise(marks @ [1, 1j])}
    assert 1000 * after.pen_down_length == pytest.approx(sum(abs(a - b) for a, b in steps))


@pytest.mark.parametrize("strokes", [[], [[]], [[(0, np.nan)]], [[(0, 1, 2)]]])
def test_a_clients_bad_strokes_are_refused(strokes):
    with pytest.raises(Refusal, match=r"[Ss]troke"):
        arranged(strokes)


@pytest.mark.parametrize(
    ("what", "options", "message"),
    [
        ("text: ", {}, "no words"),
        ("text:a", {"font": "arial"}, "futural"),
        ("Batmn", {}, "Did you mean batman"),
        ("cta.svg", {}, "Did you mean cat.svg"),
        ("", {}, "no shape or file"),
        ("x" * 5000, {}, "Cannot open|no shape or file"),
        (".", {}, "directory"),
        ("cat.pdf", {}, "Save a drawing as SVG"),
        ("cat.svg", {}, "cat.svg: It is not well-formed XML.*line 1"),
        ("square", {"margin": 105}, "no room"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals_name_the_cause(what, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("cat.svg", "cat.pdf"):
        (tmp_path / name).write_text("<svg")
    with pytest.raises(Refusal, match=message):
        load(what, **options)
