"""A running virtual robot, through its ports. They are fixed, so all such tests are in this module.

ur-rtde is the independent client of RTDE and the dashboard. For external control, the test
listens as a driver does.
"""

import contextlib
import os
import pty
import socket
import struct
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from armdraw_common.errors import Refusal, RunFailure
from armdraw_model import load_arm
from armdraw_virtual.pendant import Pendant

HOST = "127.0.0.1"
PORTS = (29998, 29999, 30001, 30002, 30004)
COMMAND = [sys.executable, "-m", "armdraw_virtual"]
START = [0.1, -1.2, 1.5, -1.8, -1.6, 0.3]

rtde_receive = pytest.importorskip("rtde_receive", reason="ur-rtde is not installed")
rtde_io = pytest.importorskip("rtde_io")
dashboard_client = pytest.importorskip("dashboard_client")


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Driver:
    """The driver's four ports, with a script that names three of them."""

    def __init__(self):
        names = ("script", "trajectory", "script_command", "reverse")
        self.listeners = {name: socket.create_server((HOST, 0)) for name in names}
        self.ports = {name: each.getsockname()[1] for name, each in self.listeners.items()}
        opens = [f'\topen("{HOST}", {self.ports[name]}, "{name}_socket")\n' for name in names[1:]]
        self.script = ("".join(opens) + "\t# NODE_CONTROL_LOOP_ENDS\n").encode()
        self.sockets = list(self.listeners.values())

    def accept(self, name):
        self.listeners[name].settimeout(20)
        connection = self.listeners[name].accept()[0]
        connection.settimeout(20)
        self.sockets.append(connection)
        return connection

    def serve_script(self):
        """Answer the next request, and return the reverse socket."""
        while not (request := (asker := self.accept("script")).recv(100)):
            pass  # The robot only looked whether a driver is there.
        assert request == b"request_program\n"
        asker.sendall(self.script)
        return self.accept_program()

    def accept_program(self):
        return [self.accept(name) for name in ("trajectory", "script_command", "reverse")][-1]

    def close(self):
        for each in self.sockets:
            each.close()


def servoj(q, timeout_ms=0):
    return struct.pack(">8i", timeout_ms, *(round(1e6 * angle) for angle in q), 1)


@contextlib.contextmanager
def virtual_robot(*options, **streams):
    for port in PORTS:
        try:
            socket.create_server((HOST, port)).close()
        except OSError:
            pytest.skip(f"Something else listens on port {port}, which a virtual robot needs.")
    streams = streams or {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *options], **streams) as process:
        try:
            yield process
        finally:
            process.terminate()


class TestVirtualRobot:
    """One class, so that parallel test runs keep these in one process."""

    @pytest.fixture(scope="class")
    @classmethod
    def driver(cls):
        with contextlib.closing(Driver()) as driver:
            yield driver

    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls):
        """Holds the robot that most tests share. Closing it frees the ports."""
        with contextlib.ExitStack() as stack:
            stack.process = None
            yield stack

    @pytest.fixture
    def process(self, driver, shared):
        if not shared.process or shared.process.poll() is not None:
            start, port = ",".join(map(str, START)), driver.ports["script"]
            robot = virtual_robot("--robot=ur5e", f"--start={start}", f"--script-port={port}")
            shared.process = shared.enter_context(robot)
            assert shared.process.stdout.readline().startswith("The virtual ur5e listens on 127.")

    @pytest.fixture
    def pendant(self, process):
        with Pendant() as pendant:
            yield pendant
            pendant.plug_cable()
            pendant.unlock()
            pendant.stop()
            pendant.jog(START)

    @pytest.fixture
    def receiver(self, process):
        receiver = rtde_receive.RTDEReceiveInterface(HOST)
        yield receiver
        receiver.disconnect()

    @pytest.fixture
    def dashboard(self, process):
        dashboard = dashboard_client.DashboardClient(HOST)
        dashboard.connect()
        yield dashboard
        dashboard.disconnect()

    def test_play_presses_itself_for_a_cb3_and_keys_work_the_pendant(self, shared):
        shared.close()
        keys, terminal = pty.openpty()
        name = os.ttyname(terminal)
        # A session's leader takes the first terminal that it opens as its own.
        streams = {"stdin": terminal, "stdout": terminal, "start_new_session": True}
        streams["preexec_fn"] = lambda: os.close(os.open(name, os.O_RDWR))
        with (
            contextlib.closing(Driver()) as driver,
            virtual_robot("--play", f"--script-port={driver.ports['script']}", **streams) as robot,
            os.fdopen(keys, "rb") as screen,
        ):
            os.close(terminal)
            assert b"as software 3." in screen.readline()
            assert b"p Play" in screen.readline()
            receiver = rtde_receive.RTDEReceiveInterface(HOST)
            reverse = driver.serve_script()
            eventually(lambda: receiver.getRuntimeState() == 2)
            os.write(keys, b"s")
            assert reverse.recv(1) == b""
            eventually(lambda: receiver.getRuntimeState() == 1)
            receiver.disconnect()
            robot.terminate()
            assert robot.wait(20) == 0

    def test_rtde_reports_the_arm(self, pendant, receiver):
        assert receiver.getActualQ() == pytest.approx(START, abs=1e-5)
        assert (receiver.getRobotMode(), receiver.getSafetyMode()) == (7, 1)
        assert receiver.getTimestamp() > 40
        pendant.jog_pen(z=0.02)
        pose = load_arm("ur5e").fk(START)
        position = pose[:3, 3] + [0, 0, 0.02]
        eventually(lambda: receiver.getActualTCPPose()[:3] == pytest.approx(position, abs=2e-5))
        turned = Rotation.from_rotvec(receiver.getActualTCPPose()[3:]).as_matrix()
        assert turned == pytest.approx(pose[:3, :3], abs=1e-4)

    def test_the_currents_of_an_arm_at_rest_jitter(self, receiver):
        first = receiver.getActualCurrent()
        eventually(lambda: receiver.getActualCurrent() != first)
        assert receiver.getActualCurrent() == pytest.approx(first, abs=0.1)

    def test_rtde_moves_the_slider(self, pendant, receiver):
        sender = rtde_io.RTDEIOInterface(HOST)
        sender.setSpeedSlider(0.3)
        eventually(lambda: receiver.getTargetSpeedFraction() == 0.3)
        sender.disconnect()
        assert pendant.status().slider == 0.3

    def test_the_dashboard_plays_pauses_unlocks_and_stops(
        self, driver, pendant, receiver, dashboard
    ):
        assert dashboard.polyscopeVersion().startswith("5.25.1")
        dashboard.play()
        reverse = driver.serve_script()
        target = np.add(START, 0.01)
        reverse.sendall(servoj(target))
        pendant.wait_until(lambda now: now.mode == "servoj")
        assert dashboard.running()
        dashboard.pause()
        eventually(lambda: receiver.getRuntimeState() == 4 and receiver.getSpeedScaling() == 0)
        assert dashboard.programState().startswith("PAUSED")
        pendant.protective_stop()
        eventually(receiver.isProtectiveStopped)
        with pytest.raises(RuntimeError, match="Failed to execute: play"):
            dashboard.play()
        dashboard.unlockProtectiveStop()
        pendant.play()
        eventually(lambda: receiver.getSpeedScaling() == 1 and receiver.getSafetyMode() == 1)
        dashboard.stop()
        assert reverse.recv(1) == b""

    def test_a_headless_driver_moves_the_arm(self, driver, pendant):
        with socket.create_connection((HOST, 30001)) as primary:
            primary.sendall(b"stop program\ndef externalControl():\n" + driver.script + b"end\n\n")
            reverse = driver.accept_program()
        target = np.add(START, 0.01)

        def arrived(status):
            reverse.sendall(servoj(target))
            return status.at_rest and status.q == pytest.approx(target, abs=2e-5)

        pendant.wait_until(arrived)
        reverse.close()
        assert "driver has gone" in pendant.wait_until(lambda now: not now.connected).message

    def test_the_primary_interface_describes_the_robot(self, process):
        with socket.create_connection((HOST, 30001)) as primary, primary.makefile("rb") as stream:
            frames = {}
            for _ in range(2):
                size, kind = struct.unpack(">iB", stream.read(5))
                frames[kind] = stream.read(size - 5)
        assert b"URControl\x05\x19" in frames[20]
        parts, rest = {}, frames[16]
        while rest:
            size, kind = struct.unpack_from(">iB", rest)
            parts[kind], rest = rest[5:size], rest[size:]
        a, d = np.reshape(struct.unpack(">6I24dI", parts[5])[12:24], (2, 6))
        assert list(a) == [0, -0.425, -0.3922, 0, 0, 0]
        assert list(d) == [0.1625, 0, 0, 0.1333, 0.0997, 0.0996]
        assert struct.unpack(">53d4i", parts[6])[-2] == 1  # The UR5's type number.

    def test_nothing_crosses_a_pulled_cable(self, driver, pendant, dashboard):
        dashboard.play()
        reverse = driver.serve_script()
        pendant.wait_until(lambda now: now.connected)
        reverse.sendall(servoj(START, timeout_ms=500))
        pendant.wait_until(lambda now: now.mode == "servoj")
        pendant.pull_cable()
        assert "nothing for 500 ms" in pendant.wait_until(lambda now: not now.connected).message
        with pytest.raises(RunFailure, match="Plug the cable in"):
            pendant.play()
        reverse.setblocking(False)
        with pytest.raises(BlockingIOError):
            reverse.recv(1)
        pendant.plug_cable()
        reverse.settimeout(20)
        assert reverse.recv(1) == b""

    def test_a_client_that_talks_nonsense_is_dropped_and_the_robot_runs_on(self, pendant):
        with socket.create_connection((HOST, 30004), 20) as client:
            names = b"actual_q,no_such_field"
            client.sendall(struct.pack(">Hcd", 11 + len(names), b"O", 125.0) + names)
            assert client.recv(100)[2:] == b"O\0VECTOR6D,NOT_FOUND"
            client.sendall(b"\0\0\0")
            assert client.recv(100) == b""
        with pytest.raises(Refusal, match=r"0\.01 to 1"):
            pendant.set_slider(0)

    def test_a_second_robot_is_refused(self, process):
        second = subprocess.run(COMMAND, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert second.returncode == 2
        assert second.stderr.startswith("Refused. Port 29999 on 127.0.0.1 is taken")
