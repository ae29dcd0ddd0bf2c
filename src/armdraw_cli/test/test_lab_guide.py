"""docs/lab-ur5.md, with the real driver and the virtual robot in the lab's place."""

import contextlib
import os
import subprocess

import numpy as np
import pytest

from armdraw_cli.teaching import CORNER_TOUCHES, PIVOT_TOUCHES
from armdraw_core.realtime import has_realtime_priority
from armdraw_model import load_cell
from armdraw_model.resources import data_path
from armdraw_virtual.pendant import Pendant

pytestmark = [pytest.mark.usefixtures("real_driver"), pytest.mark.timeout(600)]

ADDRESS = ("--robot-ip", "127.0.0.1")
ROBOT = ("--target", "robot", "--cell", "taught.yaml")
TRIGGER = "std_srvs/srv/Trigger"


@pytest.fixture
def pendant(armdraw, observer):
    robot = armdraw("virtual-robot", "--timeout", 5)
    observer.until(lambda: "listens" in robot.output)
    with Pendant() as pendant:
        yield pendant


class Person:
    """Reads a command's output, and types at it."""

    def __init__(self, command, keyboard, observer):
        self.command, self._keyboard, self._observer, self._read = command, keyboard, observer, 0

    def reads(self, words):
        command = self.command
        self._observer.until(lambda: words in command.output[self._read :] or command.ended, 120)
        assert words in command.output[self._read :], command.output
        self._read = command.output.index(words, self._read) + len(words)

    def types(self, line=""):
        self._keyboard.write(f"{line}\n")

    def answers(self, question, line):
        self.reads(question)
        self.types(line)

    def plays_and_arms(self, pendant):
        self.reads("has not run yet")
        pendant.play()
        self.answers("[y/N]", "y")


@pytest.fixture
def at_terminal(armdraw, observer):
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            reader, writer = os.pipe()
            keys = stack.enter_context(os.fdopen(reader))
            keyboard = stack.enter_context(os.fdopen(writer, "w", buffering=1))
            return Person(armdraw(*arguments, stdin=keys), keyboard, observer)

        yield start


def ros2(*words):
    return subprocess.check_output(["ros2", *words], text=True)


def test_the_guide_leads_from_an_address_to_a_drawing(at_terminal, pendant, observer, tmp_path):
    (tmp_path / "my lab").mkdir()
    true, file = load_cell(), tmp_path / "my lab/cell.yaml"
    (tmp_path / "line.csv").write_text("x_mm,y_mm\n0,0\n20,0\n20,20\n")
    person = at_terminal("guide", "line.csv", *ADDRESS, "--cell", file)
    person.answers("label", "UR 5")
    for touch in (*PIVOT_TOUCHES, *CORNER_TOUCHES):
        person.reads("let go, and press Enter")
        tip = [*np.multiply(touch.place, true.paper_size), 0]
        pendant.jog(true.joints_for(true.upright_poses([tip], [touch.tilt]), true.arm.home)[0])
        observer.travel(0.3)
        person.types()
    person.reads("hand's width")
    pendant.jog(true.arm.home)
    person.types()
    for _ in range(3 if has_realtime_priority() else 1):  # Twice to tune, and once to rehearse.
        person.plays_and_arms(pendant)
    person.answers("over the sheet", "y")
    person.plays_and_arms(pendant)
    command = person.command.finish()

    taught = load_cell(file)
    assert taught.calibration_file.parent == file.parent
    assert bool(taught.tuning) == has_realtime_priority()
    assert taught.pen_in_tool == pytest.approx(true.pen_in_tool, abs=1e-4)
    assert taught.paper_in_base == pytest.approx(true.paper_in_base, abs=1e-3)
    _plan, air, ink = sorted(run for run in (tmp_path / "runs").iterdir() if "line" in run.name)
    assert not command.trace(air)["pen_down"].any()
    print(taught.tuning, command.summary(ink)["path_error_mm"])
    assert command.summary(ink)["path_error_mm"]["max"] <= 0.15


def test_a_driver_that_was_started_by_hand_serves_a_launch(armdraw, pendant, observer):
    driver = armdraw(
        *("ur_control.launch.py", "ur_type:=ur5", "robot_ip:=127.0.0.1"),
        *("activate_joint_controller:=false", "launch_rviz:=false"),
        program=("ros2", "launch", "ur_robot_driver"),
    )
    observer.until(lambda: driver.output.count("finished cleanly") >= 2)
    before = pendant.status().q
    assert "success=True" in ros2("service", "call", "/dashboard_client/play", TRIGGER)
    assert "Ready for --target robot" in armdraw("doctor", *ROBOT).finish().output
    assert pendant.status().q == pytest.approx(before, abs=0.001)

    launch = ("ros2", "launch", data_path("launch/draw_batman.launch.py"))
    options = ("target:=robot", "cell:=taught.yaml", "rviz:=false", "out:=run")
    command = armdraw(*options, program=launch)
    observer.until(lambda: f"/arm {TRIGGER}" in command.output or command.ended)
    assert "success=True" in ros2("service", "call", "/arm", TRIGGER)
    error = command.finish().summary()["path_error_mm"]
    print(error)
    assert error["max"] <= 0.15


@pytest.mark.usefixtures("pendant")
def test_armdraw_starts_the_driver_in_headless_mode(armdraw):
    own = (*ADDRESS, "--headless", "--driver-args", "reverse_ip:=127.0.0.1")
    command = armdraw("draw", "square", "--size", 10, *ROBOT, *own, "--yes", "--out", "run")
    assert command.finish().summary()["status"] == "done"
