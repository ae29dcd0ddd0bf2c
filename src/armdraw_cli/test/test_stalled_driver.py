"""The real driver is frozen again and again, and the virtual robot has a real one's time-outs.

The driver listens on every interface, so these tests run only where there is none but loopback.
"""

import contextlib
import os
import signal
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from armdraw_bringup.driver_command import driver_installed
from armdraw_core.pen_path import INK_HEIGHT
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.path_error import path_error
from armdraw_metrics.storage.run import load_run
from armdraw_model import load_cell
from armdraw_virtual import ports
from armdraw_virtual.pendant import Pendant

pytestmark = [
    pytest.mark.skipif(
        not driver_installed(),
        reason="ur_robot_driver is not installed, or its ROS is not sourced.",
    ),
    pytest.mark.skipif(
        [name for _, name in socket.if_nameindex()] != ["lo"],
        reason="Run this in a network namespace that has only loopback: see docs/tested-with.md.",
    ),
]

VIRTUAL = ("--target", "virtual", "--yes", "--out", "run")
SLOW = ("draw", "circle", "--size", 40, "--speed", 20)
FREEZE, BETWEEN = 0.11, 0.92


def wait_for(command, words):
    while words not in command.output:
        assert not command.ended, command.output
        time.sleep(0.05)


def control_node(command):
    """Return the id of the command's own ros2_control_node."""
    [found] = [key for key, words in command.processes().items() if "ros2_control_node" in words[0]]
    return found


def freeze(process, duration):
    os.kill(process, signal.SIGSTOP)
    try:
        time.sleep(duration)
    finally:
        os.kill(process, signal.SIGCONT)


@contextlib.contextmanager
def robots_own_joints():
    """Yield a list that gets the joints of each of the robot's cycles, over a link of our own."""
    joints = []
    with socket.create_connection(("127.0.0.1", ports.RTDE)) as link, link.makefile("rb") as frames:
        for request in (b"V\0\2", b"O" + struct.pack(">d", 500) + b"actual_q", b"S"):
            link.sendall(struct.pack(">H", 2 + len(request)) + request)

        def read():
            while size := frames.read(2):
                frame = frames.read(int.from_bytes(size, "big") - 2)
                if frame.startswith(b"U") and len(frame) == 50:
                    joints.append(struct.unpack(">6d", frame[2:]))

        with ThreadPoolExecutor(1) as thread:
            thread.submit(read)
            try:
                yield joints
            finally:
                with contextlib.suppress(OSError):
                    link.shutdown(socket.SHUT_RDWR)


def draw_through_stalls(command):
    """Freeze the driver about once a second. Return the robot's own joints, and the freezes."""
    wait_for(command, "The arm takes")
    driver, freezes = control_node(command), 0
    with Pendant() as pendant, robots_own_joints() as joints:
        while "100%" not in command.output and "reporting" not in command.output:
            assert (status := pendant.status()).state == "playing", status.message
            freeze(driver, FREEZE)
            freezes += 1
            time.sleep(BETWEEN)
    return np.array(joints), freezes


def true_error(command, robot, joints):
    tips = load_cell(robot=robot).pen_pose(joints)[:, :3, 3]
    ink = np.split(tips[:, :2], np.flatnonzero(np.diff(tips[:, 2] < INK_HEIGHT)) + 1)[1::2]
    strokes = Lines.from_strokes(load_run(command.folder / "run").strokes)
    return path_error(Lines.from_strokes(ink), strokes).millimetres()["max"]


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("robot", "what", "seconds"),
    [
        ("ur5", ("batman",), 10),
        ("ur5e", ("batman",), 10),
        (
            "ur5",
            ("text:" + "\n".join(["The robot draws on"] * 8), "--size", 190, "--speed", 14),
            300,
        ),
    ],
    ids=["ur5", "ur5e", "five-minutes"],
)
def test_the_robot_draws_on_through_stalls(armdraw, robot, what, seconds):
    options = ("--robot", robot, "--playback", "robot", "--real-timeouts")
    command = armdraw("draw", *what, *options, *VIRTUAL)
    joints, freezes = draw_through_stalls(command)
    summary, error = command.finish().summary(), true_error(command, robot, joints)
    print(robot, error, summary["path_error_mm"], summary["draw_time_s"], freezes)
    assert min(freezes, summary["draw_time_s"]) >= 0.95 * seconds
    assert error <= 0.15
    assert summary["path_error_mm"]["max"] == pytest.approx(error, abs=0.04)


def test_a_force_sensor_is_not_taken_for_dead_in_a_stall(armdraw, tmp_path):
    (tmp_path / "plant.yaml").write_text("pen_stiffness_n_m: 1000")
    options = ("--robot", "ur5e", "--plant", "plant.yaml", "--playback", "robot", "--real-timeouts")
    command = armdraw("draw", "circle", "--size", 30, "--air", *options, *VIRTUAL)
    assert draw_through_stalls(command)[1] > 3
    assert command.finish().summary()["status"] == "done"


def test_pause_and_play_go_on_and_a_cancel_lifts_the_pen(armdraw):
    command = armdraw(*SLOW, "--playback", "robot", *VIRTUAL)
    wait_for(command, "drawing [#")
    with Pendant() as pendant:
        pendant.pause()
        assert pendant.wait_until(lambda now: now.slider == 0.01).mode == "forward"
        pendant.play()
        pendant.wait_until(lambda now: now.slider == 1.0)
    wait_for(command, "drawing [###")
    command.process.send_signal(signal.SIGINT)
    assert command.finish(130).summary()["status"] == "cancelled"
    trace = command.trace()
    assert trace["pen_z_m"][-1] > 0.015
    assert np.hypot(trace["pen_x_m"], trace["pen_y_m"])[trace["pen_down"] > 0] == pytest.approx(
        0.02, abs=1e-4
    )


@pytest.mark.parametrize(("playback", "stall"), [("computer", 0.11), ("robot", 0.7)])
def test_a_late_driver_is_named_and_the_same_command_finishes(armdraw, playback, stall):
    reader, writer = os.pipe()
    options = ("--playback", playback, "--real-timeouts", *VIRTUAL)
    command = armdraw(*SLOW, *options, stdin=reader)
    wait_for(command, "drawing [##")
    freeze(control_node(command), stall)
    wait_for(command, "held up the driver")
    with Pendant() as pendant:
        pendant.play()
    wait_for(command, "[y/N]")
    os.write(writer, b"y\n")
    assert command.finish().summary()["path_error_mm"]["max"] < 0.3
    os.close(reader)
    os.close(writer)


def test_a_patient_virtual_robot_reports_a_stall(armdraw):
    command = armdraw(*SLOW, "--playback", "computer", *VIRTUAL)
    wait_for(command, "drawing [##")
    freeze(control_node(command), 0.11)
    assert "would have ended a real robot's program" in command.finish().output


def test_tune_fits_through_stalls(armdraw):
    command = armdraw("tune", "--cell", "cell.yaml", "--plant", "realistic", *VIRTUAL)
    wait_for(command, "The arm takes")
    driver = control_node(command)
    while "reporting" not in command.output:
        freeze(driver, 0.04)  # With its reconnection, the robot hears nothing for about 110 ms.
        time.sleep(BETWEEN)
    joints = command.finish().summary()["joints"].values()
    assert [joint["lag_s"] for joint in joints] == pytest.approx([0.03] * 6, abs=0.004)
