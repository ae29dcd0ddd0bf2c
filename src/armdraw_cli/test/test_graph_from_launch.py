"""The graph's checks under launch_testing, on a graph that launch starts."""

import contextlib
import tempfile
import unittest
from pathlib import Path

import pytest

from armdraw_bringup.graph import describe
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_schemes.laws.catalog import SHIPPED
from graph_checks import GraphChecks
from observer import Observer
from spare_domain import spare_domain

launch_testing = pytest.importorskip(
    "launch_testing", reason="launch_testing comes with ROS 2 Jazzy, which is not sourced."
)

CLEAN_UP = contextlib.ExitStack()


@pytest.mark.launch_test
@pytest.mark.timeout(900)
@launch_testing.parametrize("scheme", SHIPPED)
def generate_test_description(scheme):
    from launch import LaunchDescription
    from launch.actions import ExecuteProcess
    from launch_testing.actions import ReadyToTest

    CLEAN_UP.enter_context(spare_domain())
    nodes = describe(resolve(Settings(scheme=scheme, fast=True)))
    processes = [ExecuteProcess(cmd=node.command(), sigterm_timeout="60") for node in nodes]
    return LaunchDescription([*processes, ReadyToTest()])


class TestGraph(GraphChecks, unittest.TestCase):
    def setUp(self, scheme):
        self.scheme, self.observer = scheme, Observer()
        self.addCleanup(self.observer.close)
        self.folder = Path(CLEAN_UP.enter_context(tempfile.TemporaryDirectory()))


@launch_testing.post_shutdown_test()
class TestShutdown(unittest.TestCase):
    def test_every_node_exits_cleanly(self, proc_info):
        CLEAN_UP.close()
        assert [process.returncode for process in proc_info] == [0] * 5
