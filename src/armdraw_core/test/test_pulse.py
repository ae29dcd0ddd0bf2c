import os
import queue
import signal
import subprocess
import sys
import time

import pytest

from armdraw_core.process_state import is_starved, this_process
from armdraw_core.pulse import PERIOD, Pulse
from armdraw_core.supervisor import GUARDS, Activity, Role, Sign, allowed_work

SIGN = Sign("logger", Role.LOGGER)


class Node:
    """A node that has sent one sign, on a computer whose clocks the test moves."""

    def __init__(self, work):
        self.time, self.spent, self.sent = 0.0, 0.0, []
        self.pulse = Pulse(self.sent.append, work, lambda: self.spent, lambda: self.time)
        self.pulse.send(SIGN)

    def repeats(self, duration, share):
        """Count the repeats while the node gets a share of a processor."""
        self.sent.clear()
        for _ in range(round(duration / PERIOD)):
            self.time += PERIOD
            self.spent += share * PERIOD
            self.pulse.look()
        return len(self.sent)


def test_a_node_that_works_slowly_is_heard_until_it_has_had_its_time():
    node = Node(work=0.6)
    assert node.repeats(5.0, share=0.1) >= 47
    node.repeats(1.1, share=0.1)
    assert node.repeats(1.0, share=0.1) == 0


@pytest.mark.parametrize("role", [*GUARDS, Role.TORQUE])
def test_a_guard_or_torque_node_that_spins_on_an_idle_robot_computer_earns_no_repeat(role):
    assert Node(allowed_work(role, real=True)).repeats(1.0, share=1.0) == 0


def test_a_node_that_waits_is_silent_unless_it_has_said_that_it_is_busy():
    node = Node(work=0.6)
    assert node.repeats(1.0, share=0.0) == 0
    with node.pulse.busy():
        assert node.repeats(1.0, share=0.0) == 10


def test_a_second_thread_does_the_looking():
    heard = queue.SimpleQueue()
    pulse = Pulse.of_this_thread(heard.put, 0.0)
    pulse.send(SIGN)
    with pulse.busy():
        assert [heard.get(timeout=60) for _ in range(2)] == [SIGN] * 2
    pulse.send(Sign("logger", Role.LOGGER, Activity.GONE))


def test_linux_tells_a_process_that_wants_to_run_from_one_that_is_suspended_or_has_spun():
    with subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"]) as spinner:
        process = this_process()._replace(pid=spinner.pid, spent=0.0)
        try:
            while not is_starved(process, work=1000):
                time.sleep(0.01)
            assert not is_starved(process._replace(computer="another"), work=1000)
            while is_starved(process, work=0.05):
                time.sleep(0.01)
            spinner.send_signal(signal.SIGSTOP)
            os.waitpid(spinner.pid, os.WUNTRACED)
            assert not is_starved(process, work=1000)
        finally:
            spinner.kill()
