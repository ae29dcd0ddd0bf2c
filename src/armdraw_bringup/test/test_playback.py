"""The robot plays the plan, while the computer holds up the driver. And a driver that is late."""

import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_bringup import playback_setup
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_core.pen_path import INK_HEIGHT
from armdraw_core.reports import Phase
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.path_error import path_error
from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_model.cell_file import update_cell_file
from armdraw_plant.controller_manager import PASSTHROUGH
from armdraw_schemes.commanding import playlist
from armdraw_virtual.script import queue_timeout

STALLS = "late-driver@0"
LIFT = np.array([0.0, -0.03, 0, 0, 0, 0])
TWO_PENS = Drawing([np.array([[0.0, y], [0.005, y]]) for y in (0.0, 0.01)], ["red", "blue"])


@pytest.fixture
def robot(bench):
    """Makes a bench with a robot that must be armed, whose driver stalls."""

    def make(fault=STALLS, plant="ideal", **given):
        driver = {"playback": "robot", "fault": fault, "plant": plant}
        return bench(target="robot", playback="robot", driver=driver, **given)

    return make


def true_error(graph):
    """Measure the ink from the arm's joints in every one of its cycles, mm."""
    tips = graph.cell.pen_pose(np.array(graph.joints))[:, :3, 3]
    down = tips[:, 2] < INK_HEIGHT
    runs = np.split(tips[:, :2], np.flatnonzero(np.diff(down)) + 1)[1::2]
    strokes = Lines.from_strokes(graph.run().strokes)
    return path_error(Lines.from_strokes(runs), strokes).millimetres()["max"]


@pytest.mark.parametrize(("plant", "bound"), [("ideal", 0.1), ("realistic", 0.25)])
def test_batman_is_drawn_through_stalls_and_its_error_is_the_true_one(bench, plant, bound):
    graph = bench(playback="robot", fault=STALLS, plant=plant, size=60.0).send("batman")
    reported = graph.done()["path_error_mm"]["max"]
    assert true_error(graph) < bound
    assert reported == pytest.approx(true_error(graph), abs=0.01)
    measured = graph.run().trace["time_s"][~graph.run().flags("filled")]
    assert np.median(np.diff(measured)) == pytest.approx(0.008)
    assert (np.diff(measured) > 0.11).sum() >= 4


def test_goals_follow_each_other_and_pens_are_changed_once_the_arm_is_armed(robot, monkeypatch):
    monkeypatch.setattr(playlist, "SHORTEST", 0.5)
    monkeypatch.setattr(playlist, "LONGEST", 3.6)
    graph = robot(speed=2.0).send(TWO_PENS)
    graph.until_phase(Phase.UNARMED)
    assert graph.travel(1.0) < 1e-6
    graph.motion.arm()
    goals, controller = {}, graph.driver.followers[PASSTHROUGH]
    while not graph.task.done:
        graph.cycle()
        goals[id(controller.goal)] = controller.goal
        graph.job.paused &= graph.job.status.phase is not Phase.PAUSED
    assert graph.result().status == "done"
    assert len(goals.keys() - {id(None)}) >= 4
    assert true_error(graph) < 0.1
    assert graph.driver.active is None


def test_the_slider_and_a_pause_with_a_lift_leave_the_ink_whole(robot):
    graph = robot().send()
    graph.until_drawing(0.3)
    for slider in (0.02, 0.3, 1.0):
        graph.driver.slider = slider
        assert graph.travel(0.4) < 0.1 * slider + 0.001
    graph.job.paused = True
    graph.until_phase(Phase.PAUSED)
    assert (graph.height > 0.015, graph.driver.active) == (True, None)
    graph.job.paused = False
    graph.done()
    assert true_error(graph) < 0.15


def test_a_cancel_lifts_the_pen_and_never_drives_it_in(robot):
    graph = robot().send("text:Hi")
    graph.run_until(graph.motion.arm)
    graph.until_phase(Phase.DRAWING)
    graph.run_for(0.15)
    graph.job.cancelled = True
    assert graph.result().status == "cancelled", graph.result().message
    assert graph.height > 0.015
    tips = graph.cell.pen_pose(np.array(graph.joints))[:, :3, 3]
    assert tips[:, 2].min() > -3e-4


def test_play_after_a_mere_pause_goes_on_at_the_sliders_old_setting(robot):
    graph = robot()
    graph.driver.slider = 0.8
    graph.send().until_drawing(0.4)
    graph.driver.paused = True
    graph.run_for(1.0)
    assert (graph.job.status.phase, graph.driver.active) == (Phase.STALLED, None)
    graph.driver.start_program()
    graph.done()
    assert graph.driver.slider == 0.8
    assert true_error(graph) < 0.1


def test_a_slider_at_zero_holds_the_arm_until_a_person_raises_it(robot):
    graph = robot().send()
    graph.until_drawing(0.4)
    graph.driver.slider = 0.0
    graph.run_for(0.6)
    assert graph.travel(3.0) < 1e-5
    graph.driver.slider = 0.9
    graph.done()
    assert graph.driver.slider == 0.9


def test_a_tuned_cell_draws_as_well_as_an_untuned_one(bench, tmp_path):
    update_cell_file(
        cell := tmp_path / "cell.yaml", tuning={"lag_s": [0.03] * 6, "delay_s": [0] * 6}
    )
    summary = bench(playback="robot", cell=str(cell), size=15.0).send("square").done()
    assert summary["path_error_mm"]["max"] < 0.1


@pytest.mark.parametrize(("halt", "running"), [("paused", True), ("protective_stop", False)])
def test_play_after_a_jog_moves_nothing_though_the_robot_holds_points(robot, halt, running):
    graph = robot().send()
    graph.until_drawing()
    driver = graph.driver
    setattr(driver, halt, True)
    graph.run_for(1.0)
    driver.jog(graph.q + LIFT)
    assert graph.result(timeout=1.0).status == "aborted"
    assert any("slider at 1%" in notice for notice in graph.job.notices)
    driver.freeze(0.3)  # So the cancel comes as late as it can.
    driver.cycle()
    setattr(driver, halt, False)
    before = graph.q
    for _ in range(200):
        (graph.cycle if running else driver.cycle)()
        assert np.abs(graph.q - before).max() < 0.001
    assert driver.slider == (1.0 if running else 0.01)


@pytest.mark.parametrize(
    ("fault", "cause"), [("stall", "off its plan|left its path"), ("cable", "Check its cable")]
)
def test_the_guards_stop_a_robot_that_plays_the_plan(robot, fault, cause):
    graph = robot(fault=f"{fault}@0.3").send()
    graph.run_until(graph.motion.arm)
    assert graph.result(timeout=5.0).status == "aborted"
    assert any(words in graph.result().message for words in cause.split("|"))
    assert graph.travel() < 1e-4


def test_a_driver_with_its_own_script_is_refused(robot):
    graph = robot()
    script = '<!-- <param name="script_filename">/opt/external_control.urscript</param> -->'
    graph.robot.describe(graph.driver.robot.urdf + script)
    assert graph.send().result().status == "refused"
    assert "give --robot-ip" in graph.result().message


@pytest.mark.parametrize(
    ("playback", "scheme", "freeze"),
    [
        ("computer", "ik", 0.11),
        ("computer", "ik", 0.8),
        ("computer", "resolved-rate", 0.11),
        ("robot", "ik", 0.7),
    ],
)
def test_a_late_driver_is_named_and_the_drawing_goes_on_after_play_and_arming(
    bench, playback, scheme, freeze
):
    driver = {"playback": playback}
    graph = bench(target="robot", scheme=scheme, playback=playback, driver=driver).send()
    graph.until_drawing(0.4)
    graph.driver.freeze(freeze)
    graph.run_for(freeze + 0.06)
    graph.driver.freeze(0.05)  # Reloading a controller holds the driver up too.
    graph.run_for(0.5)
    assert graph.job.notices[-1].startswith("This computer held up the driver for ")
    graph.driver.start_program()
    assert graph.travel(2.0) < 1e-5
    assert (graph.job.status.phase, graph.job.status.waited) == (Phase.UNARMED, True)
    assert max(graph.done()["path_error_mm"]["max"], true_error(graph)) < 0.2


def test_without_play_a_late_driver_stays_the_cause(bench):
    result = bench(fault="late-driver@0.5").send().result()
    assert result.status == "aborted"
    assert result.message.startswith("This computer held up the driver for ")
    assert "cable" not in result.message


def test_states_that_the_scheme_missed_do_not_make_a_stop_a_stall(bench):
    graph = bench(target="robot", scheme="resolved-rate").send()
    graph.until_drawing()
    graph.driver.states_lost = True
    graph.run_for(0.2)
    graph.driver.states_lost = False
    graph.driver.stop_program()
    assert graph.result(timeout=2.0).message.startswith("The robot's program has stopped")


def test_an_aborted_run_is_resumed_where_its_filled_ink_ends(bench):
    graph = bench(playback="robot", fault=STALLS).send()
    graph.until_drawing(0.5)
    graph.driver.stop_program()
    assert graph.result().status == "aborted"
    assert "program has stopped" in graph.result().message
    [rest] = missing_strokes(graph.run())[0]
    assert np.linalg.norm(rest[0] - graph.cell.pen_pose(graph.q)[:2, 3]) < 0.002


@pytest.fixture
def laptop(tmp_path, monkeypatch):
    """A computer without real-time priority. It has a script that sets its time-out."""
    script = tmp_path / "share" / playback_setup.LIBRARY / playback_setup.SCRIPT
    script.parent.mkdir(parents=True)
    script.write_text("\nMODE_FORWARD = 3\n  read_timeout = params_mult[1] / 1000.0\n")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.setattr("armdraw_bringup.driver_command.driver_installed", lambda: True)
    monkeypatch.setattr("armdraw_bringup.run_spec.has_realtime_priority", lambda: False)
    return script


@pytest.mark.parametrize(
    ("given", "playback"),
    [
        ({}, "robot"),
        ({"playback": "computer"}, "computer"),
        ({"scheme": "resolved-rate"}, "computer"),
        ({"trajectory_controller": "mine"}, "computer"),
        ({"driver_args": "update_rate_config_file:=mine.yaml"}, "computer"),
        ({"target": "mock"}, "computer"),
        ({"target": "sim"}, "computer"),
    ],
)
def test_the_robot_plays_by_default_where_nothing_rules_that_out(laptop, given, playback):
    assert resolve(Settings(**{"target": "virtual"} | given)).record()["playback"] == playback


def test_real_time_priority_or_an_unknown_script_leaves_the_plan_with_the_computer(
    laptop, monkeypatch
):
    assert queue_timeout(laptop.read_bytes()) == 0
    assert queue_timeout(playback_setup.patient_script().encode()) == 0.4
    with monkeypatch.context() as patch:
        patch.setattr("armdraw_bringup.run_spec.has_realtime_priority", lambda: True)
        assert resolve(Settings(target="virtual")).playback == "computer"
    laptop.write_text("Another script")
    assert resolve(Settings(target="virtual")).playback == "computer"
    with pytest.raises(Refusal, match="script that armdraw does not know"):
        resolve(Settings(target="virtual", playback="robot"))


@pytest.mark.parametrize("given", [{"scheme": "resolved-rate"}, {"target": "mock"}])
def test_robot_playback_is_refused_where_the_computer_must_keep_time(given):
    with pytest.raises(Refusal, match="--playback is for --scheme ik"):
        resolve(Settings(playback="robot", **given))
