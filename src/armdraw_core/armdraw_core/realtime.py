"""How well this computer can keep the driver's time: its priority, and its stalls."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

DRIVER_PRIORITY = 50
"""The SCHED_FIFO priority that ros2_control asks for its loop."""

CYCLE = 0.002
"""The period of the driver's loop on an e-Series, s."""


def has_realtime_priority() -> bool:
    """Tell whether a driver that this process starts would get its real-time priority."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_take_priority).result()


def measure_stalls(seconds: float) -> list[float]:
    """Run a loop as the driver would, for ``seconds``. Return how late each cycle was, s."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_take_priority)
        return thread.submit(_time_cycles, seconds).result()


def _take_priority() -> bool:
    """Ask for the driver's priority. On Linux, only the calling thread gets it."""
    try:
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(DRIVER_PRIORITY))
    except OSError:
        return False
    return True


def _time_cycles(seconds: float) -> list[float]:
    times = [time.monotonic()]
    while times[-1] - times[0] <= seconds:
        time.sleep(CYCLE)
        times.append(time.monotonic())
    return [after - before - CYCLE for before, after in pairwise(times)]
