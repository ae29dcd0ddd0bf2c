import numpy as np
import pytest
import shapely

from armdraw_metrics.measuring.lines import NO_LINES, Lines, fraction_along
from armdraw_metrics.measuring.path_error import Distances, path_error
from armdraw_metrics.measuring.tracking import tracking_costs
from armdraw_metrics.recording.display import MOST_SEGMENTS, LiveInk, shown_segments
from armdraw_metrics.reports.plots import extremes

LINE = Lines.from_strokes([np.array([[0, 0], [0.1, 0]])])


def geometry(strokes):
    parts = [shapely.LineString(s) if len(s) > 1 else shapely.Point(s[0]) for s in strokes]
    return shapely.GeometryCollection(parts)


@pytest.mark.parametrize("seed", range(5))
def test_distances_match_geos_with_dots_clusters_and_long_segments(seed):
    random = np.random.default_rng(seed)
    strokes = [
        random.uniform(0, 0.02, 2) + random.normal(0, step, (count, 2)).cumsum(axis=0)
        for step, count in [(1e-2, 6), (1e-4, 200), (1e-6, 300), (1, 1), (3e-3, 2)]
    ]
    near = np.vstack(strokes)[::3] + random.normal(0, 1e-4, 2)
    points = np.vstack([random.uniform(-0.05, 0.05, (200, 2)), near])
    ours = np.hypot(*Distances(Lines.from_strokes(strokes)).offsets(points).T)
    expected = shapely.distance(shapely.points(points), geometry(strokes))
    np.testing.assert_allclose(ours, expected, atol=1e-12)


def test_a_pen_at_rest_changes_neither_the_error_nor_the_work(monkeypatch):
    pairs = []

    def count(offsets, steps):
        pairs.append(offsets[..., 0].size)
        return fraction_along(offsets, steps)

    monkeypatch.setattr("armdraw_metrics.measuring.path_error.fraction_along", count)
    moving = np.linspace((0, 0), (0.01, 0), 101)
    work = []
    for rest in (0, 600):
        pairs.clear()
        ink = Lines.from_strokes([np.pad(moving, ((0, rest), (0, 0)), "edge")])
        assert path_error(ink, LINE).millimetres()["max"] == pytest.approx(90)
        work.append(sum(pairs))
    assert work[1] < 1.5 * work[0]


def test_a_dot_counts_however_often_it_is_sampled():
    dots = [np.zeros((3, 2)), np.zeros((1, 2)), np.array([[0.1, 0], [0.1, 0]])]
    offsets = Distances(Lines.from_strokes(dots)).offsets(np.array([[0.04, 0], [0.07, 0]]))
    np.testing.assert_allclose(offsets, [[0.04, 0], [-0.03, 0]])


def test_parallel_ink_is_off_by_its_offset():
    error = path_error(Lines(LINE.points + np.array([0, 2e-4]), LINE.starts), LINE)
    assert error.millimetres() == pytest.approx({"max": 0.2, "rms": 0.2})


def test_a_gap_counts_and_is_not_bridged():
    points = np.array([[0, 0], [0.04003, 0], [0.045, 0], [0.05, 0], [0.1, 0]])
    ink = Lines.from_samples(points, np.array([1, 1, 0, 1, 1], dtype=bool))
    error = path_error(ink, LINE)
    assert error.ink.worst == pytest.approx(0, abs=1e-12)
    assert error.millimetres()["max"] == pytest.approx(4.985, abs=1e-3)
    assert error.millimetres()["rms"] == pytest.approx(np.sqrt(9.97**3 / 12 / 190.03), rel=1e-3)


def test_ink_that_is_dragged_between_two_strokes_counts_between_its_samples():
    dots = [np.array([[0.0, 0]]), np.array([[0.1, 0]])]
    assert path_error(LINE, Lines.from_strokes(dots)).millimetres()["max"] == pytest.approx(50)


def test_no_ink_has_no_error():
    assert path_error(NO_LINES, LINE) is None


def test_simplifying_keeps_dots_ends_and_the_tolerance():
    turn = np.linspace(0, 2 * np.pi, 5000)
    strokes = [0.05 * np.column_stack([np.cos(turn), np.sin(turn)]), np.array([[0.0, 0.01]])]
    thin = Lines.from_strokes(strokes).simplified(1e-5).split()
    assert len(thin) == 2
    assert len(thin[0]) < 400
    assert shapely.hausdorff_distance(geometry(thin), geometry(strokes)) <= 1e-5


def test_live_ink_joins_batches_and_stays_bounded():
    live = LiveInk(LINE)
    tip = np.column_stack([np.linspace(0, 0.1, 100), np.full(100, 3e-4), np.zeros(100)])
    for part in np.split(tip, 10):
        live.add(part, np.ones(10, dtype=bool))
    assert len(live.lines.split()) == 1
    assert live.worst == pytest.approx(3e-4)
    live = LiveInk(NO_LINES)
    live.add(np.random.default_rng(0).uniform(0, 0.1, (70_000, 3)), np.arange(70_000) % 2 == 0)
    assert len(live.lines) <= 4 * MOST_SEGMENTS
    assert 0 < len(shown_segments(live.lines)) <= MOST_SEGMENTS


def test_decimation_keeps_spikes():
    values = np.zeros(100_003)
    values[[777, 99_001]], values[5000:6000] = (9, -9), np.nan
    values[50_000] = np.nan
    kept = extremes(values)
    assert len(kept) < 1500
    assert {777, 50_000, 99_001} <= set(kept)
    assert np.isnan(values[kept]).any()


def test_tracking_costs_give_each_sample_one_step():
    times, errors = 0.01 * np.arange(100), np.tile([3.0, 4.0], (100, 1))
    assert tracking_costs(times, errors, 2 * errors) == pytest.approx(
        {"J_e": 25, "J_max": 5, "J_tau": 100}
    )
    for weights in ([2, 1], np.diag([2, 1])):
        assert tracking_costs(times, errors, None, weights)["J_e"] == pytest.approx(34)
    assert tracking_costs(times, errors, None)["J_tau"] is None
