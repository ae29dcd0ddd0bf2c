import queue
import time

import pytest

from armdraw_core import pulse
from armdraw_core.supervisor import Doing, Role, Sign

SIGN = Sign("logger", Role.LOGGER)


@pytest.fixture
def signs(monkeypatch):
    monkeypatch.setattr(pulse, "PERIOD", 0.005)
    heard = queue.SimpleQueue()
    sender = pulse.Pulse(heard.put, covers_work=True)
    sender.send(SIGN)
    heard.get()
    yield sender, heard
    sender.send(Sign("logger", Role.LOGGER, Doing.GONE))


def test_a_thread_that_works_is_heard_until_it_has_spun_for_too_long(signs, monkeypatch):
    _, heard = signs
    began = time.thread_time()
    while heard.empty():
        assert time.thread_time() - began < pulse.WORK
    monkeypatch.setattr(pulse, "WORK", 0.0)
    count, began = heard.qsize(), time.thread_time()
    while time.thread_time() - began < 0.1:
        pass
    assert heard.qsize() <= count + 1


def test_a_thread_that_waits_is_silent_unless_it_has_said_that_it_is_busy(signs):
    sender, heard = signs
    with pytest.raises(queue.Empty):
        for _ in range(50):  # Waking to read one sign is work, and may earn another.
            heard.get(timeout=0.2)
    with sender.busy():
        assert [heard.get(timeout=30) for _ in range(5)] == [SIGN] * 5
