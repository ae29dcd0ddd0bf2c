"""A driver in a process of its own, ours or upstream's, and a client for either."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys

import pytest

PLANT = [sys.executable, "-m", "armdraw_plant.plant_node", "--ros-args"]
MOCK = [
    *("ros2", "launch", "ur_robot_driver", "ur_control.launch.py", "ur_type:=ur5"),
    *("robot_ip:=127.0.0.1", "use_mock_hardware:=true", "launch_rviz:=false"),
    "controller_spawner_timeout:=60",
]


@contextlib.contextmanager
def _running(command):
    from driver_client import DriverClient  # It imports ROS.

    process = subprocess.Popen(command, start_new_session=True, stdin=subprocess.DEVNULL)
    try:
        with contextlib.closing(DriverClient(process)) as client:
            yield client
    finally:
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(20)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def run_plant(ros_domain):
    """Start the plant with some parameters, as a context that gives a client."""

    def run(**parameters):
        pairs = [("-p", f"{name}:={value}") for name, value in parameters.items()]
        return _running(PLANT + [word for pair in pairs for word in pair])

    return run


@pytest.fixture(scope="module")
def run_mock(ros_domain):
    """Start ur_robot_driver on mock hardware, as a context that gives a client."""

    def run():
        asked = ["ros2", "pkg", "prefix", "ur_robot_driver"]
        if not shutil.which("ros2") or subprocess.run(asked, capture_output=True).returncode:
            pytest.skip("ur_robot_driver is not installed, or its ROS is not sourced.")
        return _running(MOCK)

    return run
