"""The process in which the studio does its slow work."""

import contextlib
import os
import subprocess
import sys
import time
from functools import partial

import pytest

from armdraw_common.errors import Refusal
from armdraw_core.stepper import Abandoned
from armdraw_viewer.studio.worker import Worker

FOR_EVER = """
from armdraw_common import progress
with progress.stage("Thinking") as report:
    while True:
        report(0.5)
"""
NODE = """
from functools import partial
from armdraw_viewer.studio.worker import Worker
Worker().call(partial(exec, "import time; print(flush=True); time.sleep(100)"))
"""


@pytest.fixture(scope="module")
def worker():
    with contextlib.closing(Worker()) as worker:
        yield worker


def call_off(stage):
    raise Abandoned(stage)


def test_work_is_done_in_another_process_which_outlives_work_that_is_called_off(worker):
    process = worker.call(os.getpid)
    assert process != os.getpid()
    with pytest.raises(Refusal, match="called off"):
        worker.call(partial(exec, FOR_EVER), lambda stage: stage == "Thinking" and call_off(stage))
    with pytest.raises(Refusal, match=r"armdraw failed.*ValueError"):
        worker.call(partial(int, "a"))
    assert worker.call(os.getpid) == process


def test_a_process_that_dies_or_does_not_listen_is_replaced(worker, monkeypatch):
    with pytest.raises(Refusal, match="its planner ended"):
        worker.call(partial(os._exit, 1))
    monkeypatch.setattr("armdraw_viewer.studio.worker.PATIENCE", 0.1)
    with pytest.raises(Abandoned):
        worker.call(partial(time.sleep, 600), call_off)
    assert worker.call(partial(int, "7")) == 7


def test_work_that_does_not_listen_ends_when_its_node_is_killed():
    with subprocess.Popen([sys.executable, "-c", NODE], stdout=subprocess.PIPE) as node:
        node.stdout.readline()
        node.kill()
        node.communicate(timeout=60)  # The work holds this pipe until it ends.
