"""The virtual robot's force sensor, as ur-rtde reads it."""

import socket
import subprocess
import sys
import time

import numpy as np
import pytest

from armdraw_model import load_cell, se3
from armdraw_model.cell_file import update_cell_file
from armdraw_virtual import ports

rtde_receive = pytest.importorskip("rtde_receive", reason="ur-rtde is not installed")


def test_rtde_reports_the_sheets_push_in_the_axes_of_the_base_whatever_the_tcp(tmp_path):
    for port in (ports.PENDANT, ports.DASHBOARD, ports.PRIMARY, ports.SECONDARY, ports.RTDE):
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            pytest.skip(f"Something else listens on port {port}, which a virtual robot needs.")
    easel = {"frame": "base", "position_m": [-0.6, 0, 0.3], "rpy_rad": [-1.1, 0, -1.3]}
    update_cell_file(file := tmp_path / "cell.yaml", robot="ur5e", paper=easel)
    keys = "pen_stiffness_n_m: 1000\nforce_bias_n: 0\nforce_drift_n_s: 0\nforce_offset_n: 0"
    (plant := tmp_path / "plant.yaml").write_text(f"{keys}\ntcp_rpy_rad: [1.5, 0, 0]")
    cell = load_cell(file)
    pressed = cell.joints_for(cell.upright_poses([[0, 0, -0.004]]), cell.arm.home)[0]
    options = [f"--cell={file}", f"--plant={plant}", f"--start={','.join(map(str, pressed))}"]
    command = [sys.executable, "-m", "armdraw_virtual", *options]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as robot:
        try:
            assert robot.stdout.readline().startswith(b"The virtual ur5e listens on 127.0.0.1")
            receiver = rtde_receive.RTDEReceiveInterface("127.0.0.1")
            readings, deadline = set(), time.monotonic() + 20
            while len(readings) < 100 and time.monotonic() < deadline:
                readings.add(tuple(receiver.getActualTCPForce()))
                time.sleep(0.001)
            tcp = se3.so3_exp(receiver.getActualTCPPose()[3:])
            receiver.disconnect()
        finally:
            robot.terminate()
    turn = cell.arm.fk(pressed)[:3, :3].T @ tcp
    assert se3.to_rpy(turn) == pytest.approx([1.5, 0, 0], abs=0.001)
    wrenches = np.array(list(readings))
    push = 4 * cell.paper_in_base[:3, 2]  # 4 mm of the spring, along the sheet's normal.
    assert np.median(wrenches, axis=0) == pytest.approx([*push, 0, 0, 0], abs=0.2)
    assert wrenches[:, :3].std(axis=0) == pytest.approx([0.2] * 3, abs=0.1)
