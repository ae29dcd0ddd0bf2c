"""Signals to real processes. armdraw_bringup's tests have the faults that need no graph."""

import os
import signal

import numpy as np

SLOW = ("draw", "circle", "--speed", 20, "--out", "run")


def test_ctrl_z_slows_down_along_the_line_and_lifts_and_suspends_no_node(armdraw, observer):
    command = armdraw(*SLOW, "--scheme", "resolved-rate")
    observer.until(lambda: "drawing [#" in command.output or command.ended)
    for process in command.processes():  # As under ros2 launch, where the nodes get it too.
        os.kill(process, signal.SIGTSTP)
    summary, trace = command.finish(130).summary(), command.trace()
    assert summary["status"] == "cancelled"
    assert trace["pen_z_m"][-1] > 0.015
    ink = trace[trace["pen_down"] > 0]
    assert np.ptp(np.hypot(ink["pen_x_m"], ink["pen_y_m"])) < 1.5e-4
    assert summary["path_error_mm"]["max"] > 1


def test_the_nodes_stop_the_arm_and_leave_when_the_command_is_killed(armdraw, observer):
    command = armdraw(*SLOW)
    observer.until(lambda: "drawing [#" in command.output or command.ended)
    command.process.kill()
    observer.until(lambda: not command.processes())
    assert command.summary()["status"] == "cancelled"
    assert command.trace()["pen_z_m"][-1] > 0.015


def test_a_logger_that_dies_is_named_and_the_command_completes_its_run(armdraw, observer):
    command = armdraw(*SLOW)
    observer.until(lambda: "drawing [##" in command.output or command.ended)
    command.signal("armdraw_metrics.logger_node", signal.SIGKILL)
    summary = command.finish(1).summary()
    assert summary["status"] == "aborted"
    assert "The metrics_logger node was ended by SIGKILL" in summary["reason"]
    assert command.trace()["pen_down"].any()
    assert (command.folder / "run/report.html").exists()


def test_ctrl_c_in_a_comparison_lifts_the_pen_and_starts_no_other_run(armdraw, observer):
    command = armdraw("compare", "circle", "--speed", 2, "--jobs", 1, "--out", "run")
    trace = command.folder / "run/ik/trace.csv"
    observer.until(lambda: (trace.exists() and trace.stat().st_size > 2e5) or command.ended)
    command.process.send_signal(signal.SIGINT)
    assert command.finish(130).summary("run/ik")["status"] == "cancelled"
    assert command.trace("run/ik")["pen_z_m"][-1] > 0.015
    assert [path.name for path in (command.folder / "run").iterdir()] == ["ik"]
