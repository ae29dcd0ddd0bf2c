"""docs/lab-ur5.md, step by step, with the real driver and the virtual robot in the lab's place."""

import os
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from armdraw_cli.teaching import CORNER_TOUCHES, PIVOT_TOUCHES
from armdraw_model import load_cell
from armdraw_model.resources import data_path
from armdraw_virtual.pendant import Pendant

pytestmark = runpy.run_path(str(Path(__file__).with_name("test_lab_day.py")))["pytestmark"]

CELL = (
    "format_version: 1\nrobot: ur5\ncalibration: calibration.yaml\nsafety: {speed_cap_m_s: 0.1}\n"
)
ROBOT = ("--target", "robot", "--cell", "cell.yaml")
TRIGGER = "std_srvs/srv/Trigger"


def ros2(*words):
    return subprocess.check_output(["ros2", *words], text=True)


class TestTheGuide:
    @pytest.fixture(scope="class")
    @classmethod
    def lab(cls, shared_armdraw, observer):
        """Steps 3 and 4. The virtual robot's calibration is the nominal one."""
        robot = shared_armdraw("virtual-robot", "--timeout", 5)
        share = Path(ros2("pkg", "prefix", "--share", "ur_description").strip())
        shutil.copy(share / "config/ur5/default_kinematics.yaml", robot.folder / "calibration.yaml")
        (robot.folder / "cell.yaml").write_text(CELL)
        observer.until(lambda: "listens" in robot.output)
        with Pendant() as cls.pendant:
            cls.folder = robot.folder
            yield shared_armdraw

    def test_6_start_the_driver(self, lab, observer):
        type(self).driver = driver = lab(
            *("ur_control.launch.py", "ur_type:=ur5", "robot_ip:=127.0.0.1"),
            f"kinematics_params_file:={self.folder}/calibration.yaml",
            *("activate_joint_controller:=false", "launch_rviz:=false"),
            program=("ros2", "launch", "ur_robot_driver"),
        )
        observer.until(lambda: driver.output.count("finished cleanly") >= 2)
        assert not observer.active_controllers()

    def test_7_teach(self, lab, observer):
        true, (reader, writer) = load_cell(), os.pipe()
        with open(reader) as keys, open(writer, "w", buffering=1) as keyboard:  # noqa: PTH123
            command = lab("teach", *ROBOT, stdin=keys)
            for count, touch in enumerate((*PIVOT_TOUCHES, *CORNER_TOUCHES), 1):
                observer.until(
                    lambda n=count: command.output.count("press Enter") >= n or command.ended
                )
                tip = [*np.multiply(touch.place, true.paper_size), 0]
                self.pendant.jog(
                    true.joints_for(true.upright_poses([tip], [touch.tilt]), true.arm.home)[0]
                )
                observer.travel(0.3)
                keyboard.write("\n")
            command.finish()
        taught = load_cell(self.folder / "cell.yaml")
        assert taught.pen_in_tool == pytest.approx(true.pen_in_tool, abs=1e-4)
        assert taught.paper_in_base == pytest.approx(true.paper_in_base, abs=1e-3)

    def test_8_and_9_play_and_check(self, lab, observer):
        self.pendant.jog(load_cell().arm.home)
        before = self.pendant.status().q
        assert "success=True" in ros2("service", "call", "/dashboard_client/play", TRIGGER)
        assert "Ready for --target robot" in lab("doctor", *ROBOT).finish().output
        assert self.pendant.status().q == pytest.approx(before, abs=0.001)

    def test_10_tune(self, lab, observer):
        reader, writer = os.pipe()
        with open(reader) as keys, open(writer, "w", buffering=1) as keyboard:  # noqa: PTH123
            command = lab("tune", *ROBOT, "--out", "tune", stdin=keys)
            for count in (1, 2):
                observer.until(lambda n=count: command.output.count("[y/N]") >= n or command.ended)
                keyboard.write("y\n")
            errors = command.finish().summary("tune")["error_mm"]
        tuning = load_cell(self.folder / "cell.yaml").tuning
        print("lag and delay, s:", tuning.lag, tuning.delay, errors)
        assert errors["after"]["max"] < 0.15

    def test_11_and_12_plan_and_rehearse(self, lab):
        lab("plan", "batman", "--cell", "cell.yaml").finish()
        command = lab("draw", "batman", *ROBOT, "--air", "--out", "air", typed="y\n").finish()
        assert not command.trace("air")["pen_down"].any()

    def test_13_draw(self, lab, observer):
        launch = ("ros2", "launch", data_path("launch/draw_batman.launch.py"))
        command = lab("target:=robot", "cell:=cell.yaml", "rviz:=false", "out:=run", program=launch)
        observer.until(lambda: f"/arm {TRIGGER}" in command.output or command.ended)
        assert "success=True" in ros2("service", "call", "/arm", TRIGGER)
        error = command.finish().summary()["path_error_mm"]
        print(error)
        assert error["max"] <= 0.15

    def test_stop_the_driver(self, lab):
        self.driver.close()
        self.pendant.stop()

    def test_armdraw_starts_the_driver_for_a_cell_whose_folder_has_a_space(self, lab, observer):
        (folder := self.folder / "my lab").mkdir()
        for name in ("cell.yaml", "calibration.yaml"):
            shutil.copy(self.folder / name, folder)
        own = ("--target", "robot", "--cell", folder / "cell.yaml", "--robot-ip", "127.0.0.1")
        reader, writer = os.pipe()
        with open(reader) as keys, open(writer, "w", buffering=1) as keyboard:  # noqa: PTH123
            command = lab("draw", "square", "--size", 10, *own, "--out", "own", stdin=keys)
            observer.until(lambda: "has not run yet" in command.output or command.ended)
            self.pendant.play()
            observer.until(lambda: "[y/N]" in command.output or command.ended)
            keyboard.write("y\n")
            assert command.finish().summary("own")["status"] == "done"

    def test_armdraw_starts_the_driver_in_headless_mode(self, lab):
        own = ("--robot-ip", "127.0.0.1", "--headless", "--driver-args", "reverse_ip:=127.0.0.1")
        command = lab("draw", "square", "--size", 10, *ROBOT, *own, "--yes", "--out", "headless")
        assert command.finish().summary("headless")["status"] == "done"
