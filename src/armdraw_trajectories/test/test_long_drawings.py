"""Estimates of a drawing's time, the early refusal that rests on them, and progress."""

from dataclasses import replace

import numpy as np
import pytest

from armdraw_common import progress
from armdraw_common.errors import Refusal
from armdraw_model import load_cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import arrange
from armdraw_trajectories.timing import budget
from armdraw_trajectories.timing.estimates import least_duration

A4 = (0.297, 0.21)
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * 0.0005


def scattered(count, shape, seed=0):
    return list(np.random.default_rng(seed).uniform(0, 0.02, (count, 1, 2)) + shape)


@pytest.mark.parametrize("seed", range(6))
def test_no_plan_beats_the_bound(seed):
    rng = np.random.default_rng(seed)
    cell = load_cell(robot="planar2") if seed == 0 else replace(load_cell(), press_depth=seed / 4e3)
    lift = {"lift": 1 + seed} if cell.can_lift else {}
    options = DrawingOptions(speed=rng.uniform(10, 200), accel=rng.uniform(100, 3000), **lift)
    # On a coarse grid, many strokes and loops touch.
    strokes = [rng.integers(0, 5, (rng.integers(1, 3), 2)) * 0.0005 for _ in range(12)]
    strokes += [SQUARE + rng.integers(0, 9, 2) * 0.0005 for _ in range(6)]
    drawing = arrange(strokes, [""] * len(strokes), options, A4)
    planned = np.ptp(plan_path(drawing, options, cell).stroke_times)
    in_order = least_duration(drawing.strokes, options, cell, ordered=True)
    assert 0 < least_duration(strokes, options, cell) <= in_order <= planned


@pytest.mark.parametrize("shape", [SQUARE[:1], 5 * SQUARE[:2]], ids=["dots", "dashes"])
def test_the_bound_is_close_for_dense_strokes(shape):
    strokes, options = scattered(150, shape), DrawingOptions()
    drawing = arrange(strokes, [""] * len(strokes), options, A4)
    planned = np.ptp(plan_path(drawing, options, load_cell()).stroke_times)
    assert 0.85 * planned < least_duration(strokes, options) < planned


@pytest.mark.parametrize("shape", [SQUARE[:1], SQUARE[:2], SQUARE], ids=["dots", "dashes", "loops"])
def test_too_many_lifts_are_refused_before_ordering(shape, monkeypatch):
    monkeypatch.setattr(budget, "MOST_TICKS", 1000)  # 12 s
    stages = []
    with (
        progress.reported_to(lambda stage, _: stages.append(stage)),
        pytest.raises(Refusal, match="would take at least"),
    ):
        arrange(scattered(100, shape), [""] * 100, DrawingOptions(), A4)
    assert "Ordering the strokes" not in stages


def test_strokes_that_will_be_joined_cost_no_lifts(monkeypatch):
    monkeypatch.setattr(budget, "MOST_TICKS", 1000)
    dashes = [SQUARE[:2] + np.array([0.0005 * place, 0]) for place in range(100)]
    assert len(arrange(dashes, [""] * 100, DrawingOptions(), A4).strokes) == 1
    with pytest.raises(Refusal, match="would take at least"):
        arrange(dashes, [""] * 100, DrawingOptions(keep_order=True), A4)


def test_each_stage_reports_its_progress_only_while_someone_listens():
    heard, options = [], DrawingOptions()
    with progress.reported_to(lambda *news: heard.append(news)):
        drawing = arrange(scattered(20, SQUARE[:2]), [""] * 20, options, A4)
        plan_path(drawing, options, load_cell())
    assert {"Ordering the strokes", "Timing the strokes"} <= {stage for stage, _ in heard}
    joining = [share for stage, share in heard if stage == "Joining the strokes"]
    assert joining == sorted(joining) and joining[0] == 0 and joining[-1] == 1
    heard.clear()
    plan_path(drawing, options, load_cell())
    assert not heard
