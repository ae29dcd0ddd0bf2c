"""Iterative learning, through the graph's own classes: arming, pauses, pens and reuse."""

import json
from dataclasses import replace

import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_common.errors import Refusal
from armdraw_core.correction import sample_times
from armdraw_core.reports import Leg, Phase
from armdraw_schemes.rehearsal import evened
from armdraw_trajectories.learning.course import with_rests
from armdraw_trajectories.planner import plan_path

QUICK = {"speed": 100, "accel": 1000, "size": None, "start": "0,-1.6,1.9,-1.9,-1.57,0"}
RINGING = {"servo_resonance_hz": 7, "servo_damping": 0.35}
HOOK = np.array([[0, 0], [0.01, 0], [0.013, 0.001], [0.014, 0.004], [0.012, 0.01], [0, 0.01]])
ONE_PEN = Drawing([HOOK], [""])


@pytest.fixture
def ringing(bench, tmp_path):
    (plant := tmp_path / "ringing.yaml").write_text(json.dumps(RINGING))

    def make(**given):
        if given.get("target") == "robot":
            driver = {"plant": str(plant), "start": QUICK["start"]}
            return bench(driver, **QUICK | {"start": "", "speed_cap": 0.16} | given)
        return bench(**QUICK | {"plant": str(plant)} | given)

    return make


def test_each_command_waits_to_be_armed_and_only_the_last_inks(ringing):
    graph, armings = ringing(target="robot", learn=2).send(Drawing([1.5 * HOOK], [""])), []
    for _ in range(3):
        graph.until_phase(Phase.UNARMED)
        armings.append(graph.job.status.message)
        assert graph.travel(0.3) < 1e-4 and graph.job.status.phase is Phase.UNARMED
        assert graph.cell.pen_pose(np.array(graph.joints))[:, 2, 3].min() > 0.019
        graph.motion.arm()
        graph.until_phase(Phase.DRAWING)
    summary = graph.done()
    assert ["in the air" in said for said in armings] == [True, True, False]
    assert ["corrected" in said for said in armings] == [False, True, True]
    first, second = (trial["max"] for trial in summary["learning"]["trials"])
    assert first > 0.12 and max(second, summary["path_error_mm"]["max"]) < 0.08
    assert summary["peak_speed_mm_s"] < 102


def test_two_pens_are_learnt_through_pauses_and_reused_only_where_they_fit(ringing):
    drawing = Drawing([HOOK, HOOK + 0.015], ["black", "red"])
    graph = ringing(learn=1).send(drawing)
    for height in (0.0201, 0.0001):  # In the rehearsal's first stroke, and in the drawing's.
        graph.until_phase(Phase.DRAWING)
        graph.run_until(lambda: graph.height < height)  # noqa: B023
        graph.job.paused = True
        graph.until_phase(Phase.PAUSED)
        graph.job.paused = False
        graph.cycle()
    graph.run_until(lambda: "red" in graph.job.status.message)
    graph.job.paused = False
    summary = graph.done()
    assert len(graph.run().ink().split()) == 3
    assert summary["path_error_mm"]["max"] < 0.08 < summary["learning"]["trials"][0]["max"]

    learnt = graph.result().directory
    graph = ringing(learnt=learnt)
    again = graph.draw(graph.spec.order("again", drawing, f"{learnt}-again")).summary
    assert again["path_error_mm"]["max"] < 0.08 and not again["learning"]["trials"]
    for what, given, named in [
        (ONE_PEN, {}, "another drawing"),
        (replace(drawing, pens=["black", "black"]), {}, "other pens"),
        (drawing, {"speed": 80}, "--speed 100.0, not 80.0"),
        (drawing, {"robot": "ur10"}, "robot ur5, not ur10"),
        (drawing, {"target": "robot"}, "--target sim, not robot"),
    ]:
        other = ringing(learnt=learnt, **given).send(what)
        assert other.result().status == "refused" and named in other.result().message
        assert np.ptp(other.joints, axis=0).max() < 1e-3


def test_a_rehearsal_is_refused_under_a_low_slider_and_repeated_after_a_pendant_pause(ringing):
    graph = ringing(learn=1)
    graph.driver.slider = 0.5
    assert "slider at 100%" in graph.send(ONE_PEN).result().message
    graph.driver.slider = 1.0
    graph.send(ONE_PEN).until_drawing(0.2)
    graph.driver.paused = True
    graph.run_for(1.0)
    graph.driver.start_program()
    assert graph.done()["path_error_mm"]["max"] < 0.08
    assert sum("does not count" in notice for notice in graph.job.notices) == 1


def bump(height, width, axis=0):
    def offsets(times):
        x = np.clip((times - 1.0) / width, -1, 1)
        return np.outer(height * (1 - x**2) ** 3, np.eye(3)[axis])

    return offsets


@pytest.mark.parametrize(
    ("offsets", "said"),
    [
        (bump(-0.003, 0.4, axis=2), "2 mm into the paper"),
        (bump(0.03, 0.9), "from the plan"),
        (bump(0.001, 0.03), "acceleration limit"),
        (bump(0.017, 0.25), "speed cap"),
        (bump(np.nan, 0.4), "finite"),
        (bump(0.001, 2.0), "zero at both ends"),
        (lambda times: np.zeros((5, 3)), "another path"),
    ],
)
def test_the_scheme_checks_any_clients_correction(ringing, offsets, said):
    graph = ringing(target="robot", speed_cap=0.1)
    path = with_rests(plan_path(ONE_PEN, graph.spec.options, graph.cell))
    graph.motion.begin(leg := Leg(path, correction=offsets(sample_times(path.duration))))
    graph.run_until(lambda: leg.result, 5)
    assert leg.result.status == "refused" and said in leg.result.message


def test_a_speed_that_leaves_the_command_no_room_under_the_cap_is_refused(ringing):
    with pytest.raises(Refusal, match="above the 65 mm/s that leave a learnt command room"):
        ringing(target="robot", learn=1, speed_cap=0.1)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"scheme": "resolved-rate"}, "--scheme ik"),
        ({"playback": "robot"}, "--playback computer"),
        ({"scheme": "torque"}, "--hardware-torque"),
        ({"robot": "planar2"}, "cannot lift"),
    ],
)
def test_learning_is_refused_where_it_cannot_work(bench, given, said):
    with pytest.raises(Refusal, match=said):
        bench(learn=1, **given)
    if "robot" not in given:  # A goal may ask it of a graph that is already running.
        graph = bench(**given)
        graph.send(options=graph.spec.options.changed(learn=1))
        assert graph.result().status == "refused" and said in graph.result().message


def test_an_arm_that_sags_under_its_law_stays_braked_until_its_next_plan_moves(bench):
    graph = bench(controller="pd", start=QUICK["start"], size=None)
    dots = Drawing([HOOK[:1], HOOK[1:2]], ["black", "red"])
    assert graph.draw(graph.spec.order("dots", dots, next(graph._folders))).status != "aborted"


def test_late_stamps_are_evened_out_and_a_lost_state_is_not():
    true = np.delete(0.008 * np.arange(40), 20)
    stamps = true + 0.004 * np.isin(np.arange(39), [5, 6, 30])
    assert evened(stamps, 0.008) == pytest.approx(true)
