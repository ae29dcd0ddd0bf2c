"""Every scheme draws, pauses and stops, and a robot moves only once it is armed."""

import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_core.reports import Leg, Phase
from armdraw_core.supervisor import Role
from armdraw_model.cell_file import update_cell_file
from armdraw_plant.controller_manager import PLAIN, SCALED
from armdraw_schemes.driver.driver_port import Listed
from armdraw_schemes.laws.catalog import SHIPPED
from armdraw_schemes.states import TRANSITIONS, Event, State
from armdraw_trajectories.planner import plan_path

LINE = Drawing([np.array([[0.0, 0.0], [0.02, 0.0]])], [""])
TWO_PENS = Drawing([np.array([[0.0, 0.0]]), np.array([[0.0, 0.01]])], ["red", "blue"])
PAN = np.array([1.0, 0, 0, 0, 0, 0])


def tips(graph):
    return graph.cell.pen_pose(np.array(graph.joints))[:, :3, 3]


def test_every_state_can_be_reached_and_every_fault_ends_in_a_release():
    assert set(TRANSITIONS) == {State.IDLE} | {
        s for row in TRANSITIONS.values() for s in row.values()
    }
    assert set(TRANSITIONS) == set(State)
    for state in set(State) - {State.IDLE, State.RELEASING}:
        assert TRANSITIONS[state][Event.FAULT] is State.RELEASING
        assert State.IDLE not in TRANSITIONS[state].values()


@pytest.mark.parametrize("scheme", SHIPPED)
def test_a_pause_lifts_the_pen_and_continuing_leaves_no_gap(bench, scheme):
    graph = bench(scheme=scheme).send()
    graph.until_drawing()
    graph.job.paused = True
    graph.until_phase(Phase.PAUSED)
    assert graph.height > 0.015
    assert graph.driver.active is None
    assert graph.travel(0.2) < 1e-5
    graph.job.paused = False
    assert graph.done()["path_error_mm"]["max"] < 0.1
    assert graph.driver.active is None


@pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
def test_the_slider_stretches_the_time_and_leaves_the_ink(bench, scheme):
    graph = bench(scheme=scheme, size=20.0).send()
    graph.until_drawing()
    for slider in (0.02, 0.3, 1.0):
        graph.driver.slider = slider
        graph.run_for(0.5)
    summary = graph.done()
    assert summary["path_error_mm"]["max"] < 0.1
    lost = summary["draw_time_s"] - graph.send().done()["draw_time_s"]
    assert lost == pytest.approx(0.5 * 0.98 + 0.5 * 0.7, abs=0.03)


@pytest.mark.parametrize("latency", [0.0, 0.04, 0.1])
def test_a_splice_under_the_slider_makes_no_step(bench, monkeypatch, latency):
    monkeypatch.setattr("armdraw_schemes.commanding.trajectory_sender.TrajectorySender.part", 1.6)
    monkeypatch.setattr(
        "armdraw_schemes.commanding.trajectory_sender.TrajectorySender.reserve", 0.5
    )
    graph = bench(size=50.0).send()
    graph.network.latency = latency
    graph.until_drawing(0.15)
    graph.driver.slider, goals, first = 0.3, set(), len(graph.joints) + 5
    follower = graph.driver.followers[SCALED]
    graph.run_until(lambda: goals.add(follower.goal.stamp) or graph.job.status.progress > 0.6)
    assert len(goals) >= 3
    steps = np.linalg.norm(np.diff(tips(graph)[first:], axis=0), axis=1)
    assert steps.max() < 1.1 * 0.3 * 0.05 * graph.driver.period
    graph.driver.slider = 1.0
    assert graph.done()["path_error_mm"]["max"] < 0.1


def test_a_first_goal_that_comes_late_starts_from_rest(bench):
    graph = bench().send(LINE)
    graph.network.latency = 0.8
    graph.done()
    accelerations = np.abs(np.diff(graph.joints, 2, axis=0)) / graph.driver.period**2
    assert (accelerations <= 1.1 * graph.cell.arm.max_acceleration).all()


@pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
@pytest.mark.parametrize("progress", [0.12, 0.2, 0.27])
def test_a_cancel_brakes_along_the_line_within_the_accel_and_lifts(bench, scheme, progress):
    graph = bench(scheme=scheme, size=180.0, speed=100.0, accel=100.0).send("square")
    graph.until_drawing(progress)
    graph.job.cancelled = True
    assert graph.result().status == "cancelled"
    assert graph.height > 0.015
    assert graph.result().summary["peak_accel_mm_s2"] < 110
    ink = graph.run().ink().points
    assert np.abs(np.abs(ink).max(axis=1) - 0.09).max() < 1e-4


@pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
@pytest.mark.parametrize("slider", [0.0, 0.01])
def test_a_cancel_halts_a_robot_that_crawls_or_stalls(bench, scheme, slider):
    graph = bench(scheme=scheme).send()
    graph.until_drawing()
    graph.driver.slider = slider
    graph.run_for(0.3)
    progress = graph.job.status.progress
    assert (graph.job.status.phase is Phase.STALLED) == (slider == 0)
    assert graph.travel(1.0) < 0.2 * slider + 1e-6
    assert graph.job.status.progress - progress <= slider
    graph.job.cancelled = True
    assert graph.result(timeout=1.0).status == "cancelled"
    graph.driver.slider = 1.0
    assert graph.travel() < 1e-5


def test_two_equal_drawings_on_a_lagging_arm_are_equally_deep(bench):
    graph = bench(scheme="resolved-rate", plant="realistic")
    for _ in range(2):  # The second begins where the first ended, so it has no approach.
        graph.send().done()
        assert graph.run().trace["pen_z_m"].min() > -2e-4


@pytest.mark.parametrize("scheme", ["resolved-rate", "jacobian-transpose"])
def test_a_streaming_scheme_turns_the_pen_to_its_target_pose(bench, scheme):
    graph = bench(scheme=scheme, size=None)
    assert graph.send("place-and-draw").done()["path_error_mm"]["max"] < 0.2
    assert np.degrees(np.arccos(-graph.cell.pen_pose(graph.q)[2, 2])) == pytest.approx(10, abs=0.05)


def test_the_two_link_arm_draws_a_square_under_computed_torque(bench):
    graph = bench(robot="planar2", controller="computed-torque", timing="quintic")
    summary = graph.send("square").done()
    assert summary["path_error_mm"]["max"] <= 0.1
    assert summary["J_tau"] > 0


def test_the_geometry_that_the_robot_describes_is_used(bench, tmp_path):
    (plant := tmp_path / "bent.yaml").write_text("origin_error_m: 0.003\norigin_error_rad: 0.003\n")
    graph = bench(plant=str(plant), speed=10.0).send(LINE)
    graph.until_drawing(0.5)
    assert graph.driver.robot.physics.link_pose("pen_tip", "paper")[1:3, 3] == pytest.approx(
        0, abs=1e-4
    )
    assert np.abs(graph.cell.pen_pose(graph.q)[1:3, 3]).max() > 5e-4


def test_hardware_torque_draws_cancels_and_releases_each_time(bench):
    graph = bench(scheme="torque", plant="realistic").send()
    graph.until_drawing()
    assert graph.driver.active == "forward_effort_controller"
    graph.job.cancelled = True
    assert graph.result().status == "cancelled"
    assert (graph.driver.active, graph.height > 0.015) == (None, True)
    assert graph.send(LINE).done()["path_error_mm"]["max"] < 1.5
    assert graph.driver.active is None


def test_no_torque_is_sent_by_a_loop_that_is_too_slow(bench, monkeypatch):
    graph = bench(scheme="torque")
    sent, hear = [], graph._torque.hear_state
    monkeypatch.setattr(graph.driver, "command", lambda *command: sent.append(command))
    monkeypatch.setattr(
        graph._torque, "hear_state", lambda t, *s: round(t / 0.002) % 5 or hear(t, *s)
    )
    result = graph.send().result()
    assert (result.status, sent) == ("refused", [])
    assert "torque loop's rate" in result.message


@pytest.mark.parametrize("ask_for_pen", [False, True])
def test_the_drawing_waits_for_each_new_pen(bench, ask_for_pen):
    graph = bench().send(TWO_PENS, ask_for_pen=ask_for_pen)
    for pen in ["red"] * ask_for_pen + ["blue"]:
        graph.until_phase(Phase.PAUSED)
        assert (graph.job.status.pen, graph.job.status.message) == (
            pen,
            f"Change to the pen for {pen}.",
        )
        assert graph.height > 0.015
        graph.job.paused = False
        graph.run_for(0.1)
    assert graph.done()["path_error_mm"]["max"] < 0.1


def test_a_second_leg_is_refused_and_the_first_goes_on(bench):
    graph = bench().send(LINE)
    graph.until_drawing()
    graph.motion.begin(leg := Leg(plan_path(LINE, graph.settings, graph.cell)))
    assert leg.result.status == "refused"
    graph.done()


def test_a_drawing_out_of_reach_is_refused_by_its_place_and_leaves_no_run(bench, tmp_path):
    graph = bench(paper="1500x1500", size=900.0)
    result = graph.send("square").result()
    assert (result.status, result.directory) == ("refused", "")
    assert "mm from the paper's centre" in result.message
    assert np.ptp(graph.joints, axis=0).max() < 1e-6
    assert not list(tmp_path.iterdir())


class TestOnARobot:
    def test_nothing_moves_until_it_is_armed_and_a_pause_needs_no_second_arming(self, bench):
        graph = bench(target="robot")
        assert not graph.motion.arm()
        graph.send().until_phase(Phase.UNARMED)
        assert "to reach the paper" in graph.job.status.message
        assert "nominal" in " ".join(graph.job.notices)
        assert (graph.travel(1.0) < 1e-6, graph.driver.active) == (True, None)
        graph.until_drawing()
        graph.job.paused = True
        graph.until_phase(Phase.PAUSED)
        graph.job.paused = False
        assert graph.result().status == "done"
        assert graph.result().summary["J_tau"] is None

    def test_a_plan_is_void_once_the_arm_moves(self, bench):
        graph = bench(target="robot").send()
        graph.until_phase(Phase.UNARMED)
        graph.driver.jog(graph.q + 0.1 * PAN)
        assert graph.motion.arm()
        assert graph.result().status == "refused"
        assert "moved after its plan was checked" in graph.result().message
        graph.driver.jog(graph.q + np.array([2.5, -0.3, 0, 0, 0, 0]))
        assert "Jog the arm" in graph.send().result().message

    def test_another_model_of_arm_is_refused(self, bench):
        with pytest.raises(ValueError, match="ur5e"):
            bench(target="robot", robot="ur5e", driver={"robot": "ur5"})

    def test_a_goal_is_refused_while_there_are_no_states_or_no_watchdog(self, bench):
        graph = bench(target="robot")
        graph.driver.states_lost = True
        assert "No joint states" in graph.send().result().message
        graph = bench(target="robot")
        del graph.network.members[Role.WATCHDOG]
        assert "watchdog is not running" in graph.send().result().message

    @pytest.mark.parametrize("slowed_at", ["start", "middle"])
    def test_the_controller_that_ignores_the_slider_is_not_used_with_it(self, bench, slowed_at):
        graph = bench(target="robot", trajectory_controller=PLAIN).send()
        if slowed_at == "middle":
            graph.until_drawing()
        graph.driver.slider = 0.5
        graph.run_until(lambda: graph.motion.arm() or graph.task.done)
        assert "ignores the speed slider" in graph.result().message
        assert graph.result().status == ("refused" if slowed_at == "start" else "aborted")

    def test_a_plain_controller_that_reads_the_slider_is_used_with_it(self, bench, monkeypatch):
        listed = "armdraw_bringup.local.driver_link.Listed"
        monkeypatch.setattr(listed, lambda state, moves: Listed(state, moves, reads_slider=True))
        graph = bench(target="robot", trajectory_controller=PLAIN).send()
        graph.driver.slider = 0.98
        graph.until_drawing()
        assert not graph.task.done


def test_a_tuned_lead_follows_the_speed_slider(bench, tmp_path):
    tuning = {"lag_s": [0.03] * 6, "delay_s": [0.008] * 6}
    update_cell_file(cell := tmp_path / "cell.yaml", tuning=tuning)
    graph = bench(plant="realistic", cell=str(cell), size=40).send("square")
    graph.until_drawing(0.3)
    for slider in np.linspace(1, 0.4, 25):
        graph.driver.slider = slider
        graph.cycle()
    assert graph.done()["path_error_mm"]["max"] < 0.07
