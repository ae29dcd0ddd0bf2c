"""Whatever a person has done at the pendant, Play moves no joint and brings no torque back.

The only exception is Play after a mere Pause, with no jog, which goes on drawing.
"""

import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_core.reports import Phase
from armdraw_plant.controller_manager import EFFORT, SCALED
from armdraw_plant.parameters import PlantParameters
from armdraw_schemes.states import State

MOST = 0.001
"""How far Play may move a joint, rad."""

SCHEMES = ["ik", "resolved-rate", "jacobian-transpose", "torque"]
LIFT = np.array([0.0, -0.03, 0, 0, 0, 0])
HALTS = {
    "stop": lambda driver: driver.stop_program(),
    "pause": lambda driver: setattr(driver, "paused", True),
    "protective stop": lambda driver: setattr(driver, "protective_stop", True),
    "cable": lambda driver: driver.pull_cable(),
}


def play(driver, cycle=None):
    """Clear everything, press Play, and return the most that a joint then moves in 1.2 s, rad."""
    driver.plug_cable()
    driver.protective_stop = False
    driver.start_program()
    before, most = driver.robot.q, 0.0
    for _ in range(round(1.2 / driver.period)):
        (cycle or driver.cycle)()
        most = max(most, np.abs(driver.robot.q - before).max())
        assert driver.active != EFFORT
    return most


@pytest.mark.parametrize("halt", ["pause", "protective stop", "before the first Play"])
def test_without_armdraw_the_stand_in_leaps_as_the_driver_does(halt):
    driver = PlantParameters(played=halt in HALTS).make_driver()
    driver.cycle()
    HALTS.get(halt, bool)(driver)
    driver.jog(driver.robot.q + LIFT)
    assert play(driver) == pytest.approx(0.03, abs=1e-3)


def test_without_armdraw_the_stand_ins_stopper_brings_the_effort_controller_back():
    driver = PlantParameters(robot="ur5e").make_driver()
    driver.switch([EFFORT], [SCALED], strict=True)
    driver.stop_program()
    assert driver.active is None
    driver.start_program()
    assert driver.active == EFFORT


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("scheme", SCHEMES)
def test_play_moves_nothing_after_random_acts(bench, scheme, seed):
    random = np.random.default_rng([seed, SCHEMES.index(scheme)])
    graph = bench(scheme=scheme, target="robot", size=15.0).send()
    driver = graph.driver
    graph.network.latency = random.choice([0, 0.004, 0.03])
    driver.stopper.delay = round(random.choice([0, 0.002, 0.01, 0.04, 0.1]) / driver.period)
    graph.run_until(graph.motion.arm)
    graph.run_for(random.uniform(0, 0.4) if seed % 4 == 0 else random.uniform(0, 4.5))
    halts = random.permutation(list(HALTS))[: random.integers(1, 4)].tolist()
    halts[0] = list(HALTS)[seed % 4] if seed >= 4 else halts[0]
    for halt in halts:
        HALTS[halt](driver)
        graph.run_for(random.uniform(0, 0.3))
    graph.run_for(1.0)  # A person needs this long to reach the next button.
    if set(halts) == {"pause"} or random.random() < 0.7:
        driver.jog(graph.q + random.uniform(0.2, 1) * LIFT)
        graph.run_for(0.2)
    # A Pause that came before any motion leaves the drawing to wait for Play, and for arming.
    assert graph.task.done or ("pause" in halts and graph.motion.state is State.WAITING)
    running = random.random() < 0.5
    assert play(driver, graph.cycle if running else None) < MOST
    driver.paused = True  # Nothing may have come back that keeps a target.
    driver.jog(graph.q + LIFT)
    assert play(driver) < MOST


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("delay", [0.0, 0.02, 0.06])
def test_after_a_stop_whoever_wins_the_race_no_controller_comes_back(bench, scheme, delay):
    graph = bench(scheme=scheme, target="robot", size=15.0).send()
    graph.network.latency = 0.02
    graph.driver.stopper.delay = round(delay / graph.driver.period)
    graph.run_until(graph.motion.arm)
    graph.until_phase(Phase.APPROACHING)
    graph.driver.stop_program()
    graph.result()
    assert play(graph.driver, graph.cycle) < MOST
    assert graph.driver.active is None
    if delay == 0:
        graph.send().until_drawing()


@pytest.mark.parametrize(
    ("scheme", "plant"),
    [
        *((scheme, "ideal") for scheme in SCHEMES),
        ("ik", "realistic"),
        ("resolved-rate", "realistic"),
    ],
)
def test_play_after_a_mere_pause_goes_on_gently_and_leaves_no_gap(bench, scheme, plant):
    graph = bench(scheme=scheme, target="robot", driver={"plant": plant}).send()
    graph.until_drawing(0.4)
    graph.driver.paused = True
    graph.run_for(0.6)
    assert (graph.job.status.phase, graph.driver.active) == (Phase.STALLED, None)
    graph.driver.start_program()
    first = len(graph.joints)
    bound = 0.1 if plant == "ideal" and scheme != "torque" else 0.6
    assert graph.result().summary["path_error_mm"]["max"] < bound, graph.result().message
    assert graph.result().status == "done"
    tips = graph.cell.pen_pose(np.array(graph.joints[first:]))[:, :3, 3]
    assert tips[:, 2].min() > -bound / 1000
    stride = round(0.024 / graph.driver.period)
    assert np.linalg.norm(np.diff(tips[::stride, :2], 2, axis=0), axis=1).max() / 0.024**2 < 0.7


@pytest.mark.parametrize("after", [0.1, 0.7])
def test_a_jog_while_the_robot_is_paused_aborts(bench, after):
    graph = bench(target="robot").send()
    graph.until_drawing()
    graph.driver.paused = True
    graph.run_for(after)
    graph.driver.jog(graph.q + np.array([0, 0, 0, 0, 0, 0.003]))
    assert "moved while the robot was paused" in graph.result(timeout=1.0).message
    assert play(graph.driver, graph.cycle) < 1e-5


def test_before_the_first_play_nothing_is_armed_and_a_stale_controller_is_released(bench):
    graph = bench(target="robot", driver={"played": False, "activate_joint_controller": True})
    graph.send().run_for(2.0)
    assert not graph.motion.arm()
    assert "program has not run yet" in graph.job.status.message
    assert graph.driver.active is None
    graph.driver.jog(graph.q + LIFT)
    assert play(graph.driver, graph.cycle) < MOST
    assert (graph.job.status.phase, graph.job.status.waited) == (Phase.UNARMED, True)


def test_a_program_that_never_runs_is_a_refusal_and_no_controller_is_forced_on(bench):
    graph = bench(target="robot", driver={"played": False})
    result = graph.send().result()
    assert (result.status, graph.driver.active) == ("refused", None)
    assert "External Control" in result.message


def test_continuing_while_the_robot_is_paused_needs_a_new_arming(bench):
    graph = bench(target="robot").send()
    graph.until_drawing()
    graph.job.paused = True
    graph.until_phase(Phase.PAUSED)
    graph.driver.paused, graph.job.paused = True, False
    graph.run_for(1.0)
    assert play(graph.driver, graph.cycle) < MOST
    assert graph.job.status.phase is Phase.UNARMED
    assert graph.done()["path_error_mm"]["max"] < 0.1


@pytest.mark.parametrize("state", [State.ENGAGING, State.MOVING])
def test_a_pause_just_after_a_change_of_pen_waits_for_play_and_a_new_arming(bench, state):
    dashes = [np.array([[x, 0], [x + 0.005, 0]]) for x in (-0.01, 0.005)]
    graph = bench(target="robot").send(Drawing(dashes, ["red", "blue"]))
    graph.run_until(lambda: graph.motion.arm())
    graph.until_phase(Phase.PAUSED)
    graph.job.paused = False
    graph.run_until(lambda: graph.motion.state is state)
    graph.driver.paused = True
    graph.run_for(7.0 if state is State.MOVING else 0.5)
    assert play(graph.driver, graph.cycle) < MOST
    assert graph.done()["path_error_mm"]["max"] < 0.1
