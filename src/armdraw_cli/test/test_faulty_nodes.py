"""Graphs in which one node is replaced by a version of itself with a fault."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest

from armdraw_bringup.graph import describe
from armdraw_bringup.processes import Processes
from armdraw_bringup.settings import Settings

SLOW_NETWORK = """
import time
from rclpy.action import ActionClient
from armdraw_schemes.nodes.ik import main

send = ActionClient.send_goal_async
ActionClient.send_goal_async = lambda *arguments: time.sleep(0.8) or send(*arguments)
main()
"""

LEAVING_LOGGER = """
from armdraw_metrics.logger_node import MetricsLogger, main

MetricsLogger.can_exit = lambda self: True
MetricsLogger._store_reference = lambda self, _: setattr(self, "stopping", True)
main()
"""


@pytest.fixture
def draw_with(observer, tmp_path, monkeypatch):
    """Draws a small square, with a program in the place of the node of some name."""

    def draw(name, program):
        (tmp_path / "faulty.py").write_text(program)
        monkeypatch.chdir(tmp_path)
        nodes = [
            dataclasses.replace(node, module="faulty") if node.name == name else node
            for node in describe(Settings(), Settings().checked_cell())
        ]
        with Processes(nodes):
            return observer.draw(what="square", size_mm=10.0)

    return draw


def test_a_logger_that_has_left_is_not_waited_for(draw_with):
    result = draw_with("metrics_logger", LEAVING_LOGGER)
    assert (result.status, result.message) == ("aborted", "The logger does not answer.")
    assert Path(result.directory, "trace.csv").exists()


def test_a_late_first_goal_starts_from_rest(draw_with, observer):
    result = draw_with("ik_scheme", SLOW_NETWORK)
    assert result.status == "done", result.message
    trace = np.genfromtxt(Path(result.directory, "trace.csv"), delimiter=",", names=True)
    q = np.column_stack([trace[name] for name in observer.cell.arm.joint_names])
    accelerations = np.abs(np.diff(q, 2, axis=0)) * observer.cell.arm.rate_hz**2
    assert (accelerations <= 1.1 * observer.cell.arm.max_acceleration).all()
