"""The time between strokes: quick lifts, an order by time, and hatching that stays down."""

from itertools import permutations

import numpy as np
import pytest
import shapely

from armdraw_artwork.drawing import Drawing
from armdraw_model import load_cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import arrange, load_drawing
from armdraw_trajectories.timing.estimates import move_times, time_spent

A4 = (0.297, 0.21)
BRISK = DrawingOptions(speed=100, accel=1000, lift=1.5)


def arranged(strokes_mm, options=BRISK):
    return arrange([np.array(s) / 1000 for s in strokes_mm], [""] * len(strokes_mm), options, A4)


def test_a_lift_on_the_spot_takes_its_closed_form_time_and_no_rest():
    dashes = [np.array([(x, 0), (x + 0.01, 0)]) for x in (0, 0.01, 0.02)]
    path = plan_path(Drawing(dashes, [""] * 3), BRISK, load_cell())
    lifts = path.stroke_times[1:, 0] - path.stroke_times[:-1, 1]
    # Up and down 1.5 mm, from rest to rest, at 99% of 1000 mm/s².
    assert lifts == pytest.approx(4 * np.sqrt(1.5 / 990), rel=0.01)


@pytest.mark.parametrize("lift", [3, 30])
def test_a_high_lift_on_the_spot_does_not_stop_on_its_way(lift):
    dots = [np.array([(x, 0)]) for x in (0, 0, 0.0005)]
    path = plan_path(Drawing(dots, [""] * 3), DrawingOptions(lift=lift), load_cell())
    on_the_spot, across = path.stroke_times[1:, 0] - path.stroke_times[:-1, 1]
    assert on_the_spot < across


def test_a_dot_between_strokes_reaches_the_paper():
    dots = [np.array([(0.003 * x, 0)]) for x in range(6)]
    path = plan_path(Drawing(dots, [""] * 6), DrawingOptions(tolerance=1, accel=100), load_cell())
    for start, end in path.stroke_times:
        assert path.position.sample(np.linspace(start, end, 200))[0][:, 2].min() < 1e-9


def test_the_time_is_split_into_inking_lifting_and_travelling():
    dashes = [np.array([(x, 0), (x + 0.05, 0)]) for x in (-0.1, 0.05)]
    path = plan_path(Drawing(dashes, [""] * 2), BRISK, cell := load_cell())
    spent = time_spent([path], BRISK, cell)
    assert sum(spent.values()) == pytest.approx(np.ptp(path.stroke_times))
    assert spent["inking"] == pytest.approx(2 * (50 / 100 + 100 / 1000), rel=0.02)
    assert spent["lifting"] == pytest.approx(4 * np.sqrt(1.5 / 990), rel=0.01)


def test_the_order_is_the_quickest_even_where_that_is_not_the_shortest():
    differs = 0
    orders = np.array(list(permutations(range(6))))
    for seed in range(20):
        dots = np.random.default_rng(seed).uniform(0, 30, (6, 1, 2))
        gaps = np.linalg.norm(np.diff(dots[orders, 0], axis=1), axis=2) / 1000
        quickest = gaps[move_times(gaps, BRISK).sum(axis=1).argmin()].sum()
        if quickest > 1.002 * gaps.sum(axis=1).min():
            differs += 1
            assert arranged(dots).pen_up_length == pytest.approx(quickest)
    assert differs


def test_the_gentlest_turn_at_a_junction_is_the_one_that_is_drawn():
    rays = [[(0, 0), end] for end in [(0, 9), (9, 0), (-9, 1)]]
    assert sorted(round(1000 * np.ptp(s[:, 0])) for s in arranged(rays).strokes) == [0, 18]


@pytest.mark.parametrize(
    ("shape", "most"),
    [
        ('<circle cx="25" cy="25" r="20"/>', 3),
        ('<path d="M5 5h40v40H5zM15 15h9l9 9v9H15z" fill-rule="evenodd"/>', 8),
        ('<path d="M5 5h40v40H35V15H15v30H5z" stroke="red"/>', 7),
    ],
    ids=["disc", "ring", "arch"],
)
def test_hatch_lines_join_along_their_outline_and_leave_no_new_mark(shape, most, tmp_path):
    apart, joined = (hatched(shape, tmp_path, keep_order=keep) for keep in (True, False))
    assert len(apart.strokes) > 35 and len(joined.strokes) <= most
    inks = [shapely.MultiLineString(drawing.strokes) for drawing in (apart, joined)]
    assert all(one.buffer(3e-5).covers(other) for one, other in permutations(inks))


def test_hatch_lines_do_not_join_along_the_outline_of_another_pen(tmp_path):
    drawing = hatched('<circle cx="25" cy="25" r="20" stroke="red"/>', tmp_path, pens="color")
    black = [s for s, pen in zip(drawing.strokes, drawing.pens, strict=True) if pen == "black"]
    assert len(black) == 40 and {len(stroke) for stroke in black} == {2}


def hatched(shape, folder, **options):
    (file := folder / "shape.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="50mm" height="50mm" viewBox="0 0 50 50">'
        f"{shape}</svg>"
    )
    return load_drawing(str(file), DrawingOptions(hatch=1, **options), A4)
