"""The computer's real-time priority and its stalls, against what the system itself does."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from armdraw_core.realtime import has_realtime_priority


@pytest.mark.skipif(not shutil.which("chrt"), reason="chrt is not installed")
def test_the_priority_is_what_chrt_gets_and_the_caller_keeps_its_own():
    before = os.sched_getscheduler(0)
    granted = subprocess.run(["chrt", "--fifo", "50", "true"], capture_output=True).returncode == 0
    assert has_realtime_priority() == granted
    assert os.sched_getscheduler(0) == before


def test_a_frozen_process_measures_its_freeze():
    program = (
        "from armdraw_core.realtime import measure_stalls\n"
        "print(flush=True)\n"
        "while max(measure_stalls(0.3)) < 0.1: pass"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        while child.poll() is None:
            child.send_signal(signal.SIGSTOP)
            time.sleep(0.11)
            child.send_signal(signal.SIGCONT)
            time.sleep(0.05)
    assert child.returncode == 0
