"""Verdicts that must not outlive their cause. armdraw_bringup's tests have the whole graph's."""

import pytest

from armdraw_core.process_state import Process
from armdraw_core.stepper import Stepper
from armdraw_core.supervisor import Activity, Role, Sign, Supervisor

SCHEME = Sign("ik_scheme", Role.SCHEME, Activity.MOVING)


class Node:
    def __init__(self, role):
        self.time, self.sent = 0.0, []
        self.stepper = Stepper(lambda: self.time)
        self.supervisor = Supervisor("me", role, True, self.stepper, self.sent.append)

    def listen(self, duration, *signs):
        for _ in range(round(duration / 0.1)):
            self.time += 0.1
            for sign in signs:
                self.supervisor.hear(sign)
            self.supervisor.tick()
            self.stepper.step()
        return self.supervisor


def test_an_arm_that_outlives_a_graph_passes_no_verdict_on_to_the_next():
    plant = Node(Role.ARM)
    plant.listen(0.1, SCHEME)
    leaving = Sign("watchdog", Role.WATCHDOG, Activity.GONE, {"ik_scheme": "It hangs."})
    assert not plant.listen(0.1, leaving).arm_moves
    plant.listen(12.0)
    assert not any(sign.lost for sign in plant.sent)
    assert not plant.listen(0.1, SCHEME).lost


def test_a_viewer_that_was_killed_stops_one_drawing_and_not_every_later_one():
    watchdog = Node(Role.WATCHDOG)
    watchdog.listen(0.1, Sign("viewer", Role.VIEWER))
    assert "viewer" in watchdog.listen(3.5, SCHEME).cause
    assert not watchdog.listen(20.0, Sign("ik_scheme", Role.SCHEME)).cause


def test_a_node_that_leaves_is_lost_only_while_the_arm_moves():
    for activity, lost in ((Activity.IDLE, False), (Activity.MOVING, True)):
        gone = Sign("metrics_logger", Role.LOGGER, Activity.GONE)
        supervisor = Node(Role.WATCHDOG).listen(0.1, Sign("ik_scheme", Role.SCHEME, activity), gone)
        assert (supervisor.gone(Role.LOGGER), supervisor.has_lost(Role.LOGGER)) == (True, lost)


def test_a_second_client_does_not_hide_a_silent_one():
    first, second = (Sign("client", Role.CLIENT, process=Process("here", pid)) for pid in (1, 2))
    watchdog = Node(Role.WATCHDOG)
    watchdog.listen(0.5, first, second)
    assert "client node hangs" in watchdog.listen(3.5, SCHEME, second).cause


def test_a_client_that_was_killed_at_rest_does_not_stop_its_successor():
    first, second = (Sign("client", Role.CLIENT, process=Process("here", pid)) for pid in (1, 2))
    watchdog = Node(Role.WATCHDOG)
    watchdog.listen(0.5, first)
    watchdog.listen(2.0)
    watchdog.listen(0.5, second)
    assert not watchdog.listen(5.0, SCHEME, second).cause


@pytest.mark.parametrize(
    ("starved", "lost_after", "cause"), [(False, 0.6, "hangs"), (True, 1.8, "no processor time")]
)
def test_a_starved_guard_gets_longer_than_a_hung_one(starved, lost_after, cause, monkeypatch):
    monkeypatch.setattr("armdraw_core.supervisor.is_starved", lambda *_: starved)
    watchdog = Node(Role.WATCHDOG)
    watchdog.listen(0.2, SCHEME)
    assert not watchdog.listen(lost_after - 0.2).cause
    assert cause in watchdog.listen(0.4).cause


@pytest.mark.parametrize("sign_arrives", [True, False])
def test_a_starved_guard_that_has_run_again_is_given_time_for_its_sign(sign_arrives, monkeypatch):
    monkeypatch.setattr("armdraw_core.supervisor.is_starved", lambda *_: True)
    watchdog = Node(Role.WATCHDOG)
    watchdog.listen(0.2, SCHEME)
    watchdog.listen(0.8)
    monkeypatch.setattr("armdraw_core.supervisor.is_starved", lambda *_: False)
    assert not watchdog.listen(0.3).cause
    assert ("hangs" in watchdog.listen(0.3, *[SCHEME] * sign_arrives).cause) != sign_arrives
