"""A trajectory goal that is slow to reach the controller must not make the arm leap."""

import dataclasses
from pathlib import Path

import numpy as np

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


def test_a_late_first_goal_starts_from_rest(observer, tmp_path, monkeypatch):
    (tmp_path / "late_ik.py").write_text(SLOW_NETWORK)
    monkeypatch.chdir(tmp_path)
    nodes = [
        dataclasses.replace(node, module="late_ik") if node.name == "ik_scheme" else node
        for node in describe(Settings(), Settings().checked_cell())
    ]
    with Processes(nodes):
        result = observer.draw(what="square", size_mm=10.0)
    assert result.status == "done", result.message
    trace = np.genfromtxt(Path(result.directory, "trace.csv"), delimiter=",", names=True)
    q = np.column_stack([trace[name] for name in observer.cell.arm.joint_names])
    accelerations = np.abs(np.diff(q, 2, axis=0)) * observer.cell.arm.rate_hz**2
    assert (accelerations <= 1.1 * observer.cell.arm.max_acceleration).all()
