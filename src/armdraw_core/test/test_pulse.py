import queue
import time

import pytest

from armdraw_core import pulse
from armdraw_core.supervisor import GUARDS, Doing, Role, Sign

SIGN = Sign("logger", Role.LOGGER)


@pytest.fixture
def signs(monkeypatch, request):
    """A pulse that has sent one sign, and what it sends from now on. The parameter is its work."""
    monkeypatch.setattr(pulse, "PERIOD", 0.005)
    heard = queue.SimpleQueue()
    sender = pulse.Pulse(heard.put, getattr(request, "param", pulse.WORK))
    sender.send(SIGN)
    heard.get()
    yield sender, heard
    sender.send(Sign("logger", Role.LOGGER, Doing.GONE))


def spin(seconds):
    began = time.thread_time()
    while time.thread_time() - began < seconds:
        pass


@pytest.mark.parametrize("signs", [pulse.GUARDS_WORK], indirect=True)
def test_a_thread_that_works_is_heard_until_it_has_spun_for_too_long(signs):
    _, heard = signs
    spin(pulse.GUARDS_WORK)
    assert (count := heard.qsize()) > 0
    spin(0.1)
    assert heard.qsize() <= count + 1


@pytest.mark.parametrize("signs", [pulse.allowed_work(Role.TORQUE, real=False)], indirect=True)
def test_a_torque_node_that_works_is_silent(signs):
    spin(0.1)
    assert signs[1].empty()


@pytest.mark.parametrize("role", GUARDS)
def test_a_guard_that_spins_on_an_idle_robot_computer_earns_no_repeat(role):
    assert 0 < pulse.allowed_work(role, real=True) < 2 * pulse.PERIOD


def test_a_thread_that_waits_is_silent_unless_it_has_said_that_it_is_busy(signs):
    sender, heard = signs
    with pytest.raises(queue.Empty):
        for _ in range(50):  # Waking to read one sign is work, and may earn another.
            heard.get(timeout=0.2)
    with sender.busy():
        assert [heard.get(timeout=30) for _ in range(5)] == [SIGN] * 5
