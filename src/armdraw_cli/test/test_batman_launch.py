"""draw_batman.launch.py under launch_testing, included as another launch file would."""

import contextlib
import json
import tempfile
import unittest
from pathlib import Path

import pytest

from armdraw_model.resources import data_path
from spare_domain import spare_domain

launch_testing = pytest.importorskip(
    "launch_testing", reason="launch_testing comes with ROS 2 Jazzy, which is not sourced."
)

CLEAN_UP = contextlib.ExitStack()


@pytest.mark.launch_test
def generate_test_description():
    from launch import LaunchDescription
    from launch.actions import IncludeLaunchDescription
    from launch_testing.actions import ReadyToTest

    CLEAN_UP.enter_context(spare_domain())
    folder = Path(CLEAN_UP.enter_context(tempfile.TemporaryDirectory()))
    batman = IncludeLaunchDescription(
        str(data_path("launch/draw_batman.launch.py")),
        launch_arguments={"rviz": "false", "fast": "true", "out": str(folder)}.items(),
    )
    return LaunchDescription([batman, ReadyToTest()]), {"folder": folder}


class TestDrawing(unittest.TestCase):
    def test_it_draws_and_reports(self, proc_output):
        proc_output.assertWaitFor("reporting", stream="stdout", timeout=200)


@launch_testing.post_shutdown_test()
class TestRun(unittest.TestCase):
    def test_the_run_is_done_and_the_host_exits_cleanly(self, proc_info, folder):
        with CLEAN_UP:
            summary = json.loads((folder / "summary.json").read_text())
        assert (summary["what"], summary["status"]) == ("batman", "done")
        assert summary["path_error_mm"]["max"] <= 0.1
        assert [process.returncode for process in proc_info] == [0]
