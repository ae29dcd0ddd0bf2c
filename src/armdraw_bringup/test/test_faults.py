"""However a run is cut short, the arm ends at rest and released, and the cause is told."""

import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.local.driver_link import LocalDriverLink
from armdraw_common.errors import Refusal
from armdraw_controllers.following import CANCELLED
from armdraw_core.reports import Phase
from armdraw_core.supervisor import Role
from armdraw_metrics.measuring.remainder import missing_strokes
from armdraw_plant.controller_manager import SCALED
from armdraw_schemes.states import State

CAUSES = {
    "protective-stop": "protective stop",
    "program-stop": "External Control",
    "lost-states": "joint states stopped",
}
NODES = {
    Role.SERVER: "drawing_server",
    Role.LOGGER: "metrics_logger",
    Role.WATCHDOG: "watchdog",
    Role.SCHEME: "_scheme",
}


def assert_aborted(graph, cause):
    result = graph.result()
    assert result.status == "aborted"
    assert cause in result.message
    assert result.summary["reason"] == result.message
    assert graph.driver.active is None
    graph.run_for(0.2)
    assert graph.travel(0.2) < 1e-4


@pytest.mark.parametrize("scheme", ["ik", "resolved-rate", "jacobian-transpose", "torque"])
@pytest.mark.parametrize("fault", CAUSES)
def test_a_fault_aborts_with_its_cause(bench, scheme, fault):
    graph = bench(scheme=scheme, fault=f"{fault}@0.3").send()
    assert_aborted(graph, CAUSES[fault])
    assert "stroke 1 of 1" in graph.result().message


@pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
def test_an_arm_that_is_held_back_is_stopped(bench, scheme):
    assert_aborted(bench(scheme=scheme, fault="stall@0.3").send(), "holds the arm")


def test_the_controllers_own_abort_is_reported_with_its_code(bench, tmp_path):
    (cell := tmp_path / "lax.yaml").write_text(
        "format_version: 1\nsafety: {max_path_error_m: 0.05}"
    )
    graph = bench(fault="stall@0", cell=str(cell), speed=20.0, size=None)
    assert_aborted(graph.send("square"), "code -4")


@pytest.mark.parametrize("scheme", ["ik", "resolved-rate", "torque"])
def test_a_pulled_cable_is_named_though_the_states_go_on(bench, scheme):
    graph = bench(scheme=scheme, target="robot").send()
    graph.until_drawing()
    graph.driver.pull_cable()
    assert_aborted(graph, "frozen")
    result = graph.send().result()
    assert (result.status, "frozen" in result.message) == ("refused", True)


def test_a_stopped_program_is_named_though_its_goal_never_ends(bench):
    graph = bench().send()
    graph.until_drawing()
    graph.driver.stop_program(with_result=False)
    assert_aborted(graph, "External Control")


@pytest.mark.parametrize(("stop", "cause"), [(True, "protective"), (False, "Another node")])
def test_a_stop_that_is_heard_after_the_goals_end_is_still_named(bench, stop, cause):
    graph = bench().send()
    graph.until_drawing()
    graph.driver.followers[SCALED].hold(CANCELLED)
    graph.run_for(0.2)
    graph.driver.protective_stop = stop
    assert_aborted(graph, cause)


def test_a_stop_during_a_pause_aborts(bench):
    graph = bench().send()
    graph.until_drawing()
    graph.job.paused = True
    graph.until_phase(Phase.PAUSED)
    graph.driver.protective_stop = True
    assert_aborted(graph, "protective stop")


def test_a_leg_that_someone_else_cancels_ends_the_drawing(bench):
    graph = bench().send()
    graph.until_drawing()
    graph.motion.stopping = True
    assert graph.result().status == "cancelled"
    assert graph.height > 0.015


@pytest.mark.parametrize("cycles", range(0, 30, 3))
def test_an_alarm_that_only_the_server_hears_orphans_no_leg(bench, cycles):
    graph = bench().send()
    graph.run_until(lambda: graph.job.status.directory)
    graph.run_for(cycles * graph.driver.period)
    graph.job.alarm("Fire.")
    assert graph.result().message.startswith("Fire.")
    assert (graph.motion.state, graph.driver.active) == (State.IDLE, None)
    assert graph.travel() < 1e-5


def test_a_controller_that_cannot_be_released_is_reported(bench, monkeypatch):
    def refuse(*_):
        raise Refusal("No.")

    graph = bench(scheme="resolved-rate").send()
    graph.until_drawing(0.8)
    monkeypatch.setattr(graph.driver, "switch", refuse)
    assert graph.result().status == "aborted"
    assert "forward_position_controller could not be deactivated" in graph.result().message


def test_resuming_an_aborted_run_draws_only_the_rest(bench):
    graph = bench(fault="protective-stop@1").send("square")
    first = graph.run()
    graph.driver.protective_stop = False
    rest = graph.send(Drawing(*missing_strokes(first))).done()
    drawn = 1000 * first.ink().lengths().sum()
    assert 0 <= drawn + rest["pen_down_mm"] - first.summary["pen_down_mm"] < 3
    assert rest["path_error_mm"]["max"] <= 0.1
    assert missing_strokes(graph.run()) == ([], [])


@pytest.mark.parametrize("target", ["sim", "robot"])
@pytest.mark.parametrize("role", NODES)
@pytest.mark.parametrize("scheme", ["ik", "resolved-rate"])
def test_whichever_node_hangs_the_arm_is_soon_at_rest(bench, scheme, role, target):
    graph = bench(scheme=scheme, target=target, speed=10.0).send()
    graph.until_drawing(0.1)
    graph.network.members[role].hung = True
    allowed = 1.0 if target == "robot" and role in (Role.SCHEME, Role.WATCHDOG) else 4.0
    graph.run_for(allowed)
    assert graph.driver.active is None
    for member in graph.network.members.values():
        assert member.hung or f"{NODES[role]} node hangs" in member.supervisor.cause
    assert graph.travel() < 1e-5
    assert graph.height < 5e-4  # So it did not get to the drawing's end.
    graph.network.members[role].hung = False
    assert f"{NODES[role]} node hangs" in graph.result(timeout=2.0).message
    assert graph.travel() < 1e-5


def test_a_plant_that_hangs_ends_the_run(bench):
    graph = bench().send()
    graph.until_drawing()
    graph.network.members[Role.ARM].hung = True
    assert "plant node hangs" in graph.result(timeout=8.0).message


@pytest.mark.parametrize("role", [Role.TORQUE, Role.SCHEME])
def test_the_arm_is_taken_from_torque_control_that_hangs(bench, role):
    graph = bench(scheme="torque", target="robot", speed=10.0).send()
    graph.until_drawing(0.1)
    graph.network.members[role].hung = True
    assert graph.travel(1.0) < 0.03
    assert graph.driver.active is None
    assert "hangs" in graph.result(timeout=2.0).message
    graph.network.members[role].hung = False
    assert (graph.travel() < 1e-4, graph.driver.active) == (True, None)


def test_a_death_that_the_parent_reports_stops_the_arm_at_once(bench):
    graph = bench(speed=10.0)
    parent = graph.network.join("draw_client", Role.CLIENT)
    graph.send().until_drawing(0.1)
    graph.network.members[Role.LOGGER].hung = True
    parent.supervisor.report_death("metrics_logger", "It was ended by SIGKILL.")
    assert graph.result(timeout=0.5).message.startswith("It was ended by SIGKILL.")
    assert graph.driver.active is None


def test_a_busy_node_or_a_stalled_computer_is_no_hang(bench):
    graph = bench(target="robot").send()
    graph.until_phase(Phase.UNARMED)
    members = graph.network.members
    for role in (Role.SCHEME, Role.LOGGER):  # As with a long plan, at rest.
        members[role].hung = True
        graph.run_for(6.0)
        members[role].hung = False
        graph.run_for(0.1)
    graph.until_drawing()
    for member in members.values():
        member.hung = True
    graph.run_for(0.4)
    for member in members.values():
        member.hung = False
    assert graph.done()["path_error_mm"]["max"] < 0.1
    assert np.isfinite(graph.q).all()


def test_an_arm_that_starts_before_its_controller_is_heard_is_followed(bench, monkeypatch):
    graph, start, unanswered = bench(target="robot"), LocalDriverLink._start, []

    def start_in_silence(link, follower, goal):
        start(link, follower, goal)
        goal.accepted = None
        unanswered.append(goal)

    with monkeypatch.context() as silence:
        silence.setattr(LocalDriverLink, "_start", start_in_silence)
        silence.setattr(LocalDriverLink, "give_feedback", lambda link: None)
        graph.send("square").until_drawing(0.1)
    unanswered[0].accepted = True
    assert graph.done()["path_error_mm"]["max"] < 0.1
