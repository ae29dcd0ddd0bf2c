"""armdraw teach and armdraw doctor, with the plant standing where a lab's driver would."""

import dataclasses
import io
import os
from types import SimpleNamespace

import numpy as np
import pytest
from controller_manager_msgs.srv import SwitchController

from armdraw_cli import diagnosis
from armdraw_cli.commands import teach
from armdraw_cli.teaching import CORNER_TOUCHES, PIVOT_TOUCHES, Lesson, Person
from armdraw_common.errors import Refusal
from armdraw_model import load_cell

ODD_CELL = """\
format_version: 1
# The long pen.
pen: {tip_m: [0.01, -0.005, 0.15]}
paper: {frame: base, position_m: [-0.45, 0.05, 0.02], rpy_rad: [0.05, 0, -1.4], size_m: [0.2, 0.1]}
safety: {speed_cap_m_s: 0.07}
"""


@pytest.fixture
def odd(tmp_path):
    (tmp_path / "odd.yaml").write_text(ODD_CELL)
    return load_cell(tmp_path / "odd.yaml")


def touching(cell, touches):
    tips = [[*np.multiply(touch.place, cell.paper_size), 0] for touch in touches]
    poses = cell.upright_poses(tips, [touch.tilt for touch in touches])
    return cell.joints_for(poses, cell.arm.home)


def assert_same(taught, true, tolerance):
    assert taught.taught
    assert taught.pen_in_tool == pytest.approx(true.pen_in_tool, abs=tolerance)
    assert taught.paper_in_base == pytest.approx(true.paper_in_base, abs=10 * tolerance)
    assert taught.paper_size == pytest.approx(true.paper_size, abs=tolerance)


def lesson(file, watched):
    watched = iter(watched)
    return Lesson(file, load_cell(), Person(lambda _: np.atleast_2d(next(watched))), {})


def test_a_moving_arm_and_a_bad_touch_are_asked_for_again(odd, tmp_path, monkeypatch, capsys):
    pivots, corners = touching(odd, PIVOT_TOUCHES), touching(odd, CORNER_TOUCHES)
    moving, slipped = [pivots[0], pivots[0] + 0.01], pivots[2] + 0.03
    watched = [moving, *pivots[:2], slipped, *pivots[3:], pivots[2], *corners]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 6 + "nine\n3\n" + "\n" * 5))
    teaching = lesson(tmp_path / "cell.yaml", watched)
    teaching.paper(teaching.pen())
    output = capsys.readouterr().out
    assert "The arm is moving" in output
    assert "pose 3 the most" in output
    assert_same(load_cell(tmp_path / "cell.yaml"), odd, 1e-5)


def test_a_bad_paper_loses_neither_the_new_pen_nor_the_old_paper(odd, tmp_path, monkeypatch):
    watched = [*touching(load_cell(), PIVOT_TOUCHES), *touching(odd, CORNER_TOUCHES)[::-1]]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 9))
    teaching = lesson(tmp_path / "odd.yaml", watched)
    with pytest.raises(Refusal, match="input ended"):
        teaching.paper(teaching.pen())
    after = load_cell(tmp_path / "odd.yaml")
    assert after.pen_in_tool[:3, 3] == pytest.approx([0, 0, 0.12], abs=1e-6)
    assert after.paper_in_base == pytest.approx(odd.paper_in_base)
    assert "# The long pen." in (tmp_path / "odd.yaml").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"only": "paper"}, "no pen yet"),
        ({"target": "mock"}, "by hand"),
        ({"robot": "planar2"}, "fixed pen"),
        ({"speed_cap": 0.1}, "mm/s"),
        ({"speed_cap": float("nan")}, "mm/s"),
        ({"target": "robot", "paper": "A3"}, "is measured"),
        ({"cell": "nowhere/cell.yaml"}, "no folder"),
        ({"cell": "."}, "is a folder"),
        ({"cell": "notes.txt"}, "not a cell file"),
    ],
)
def test_teach_refuses_before_anything_is_touched(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Buy pens.")
    with pytest.raises(Refusal, match=cause):
        teach.command(**{"cell": "cell.yaml"} | options)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def teach_against(description, file, monkeypatch, **options):
    """Teach as on a robot that has this description, with a person who touches every point."""
    touches = CORNER_TOUCHES if options.get("only") else (*PIVOT_TOUCHES, *CORNER_TOUCHES)
    watched = iter(touching(load_cell(), (touches[0], *touches)))
    listener = SimpleNamespace(
        description=lambda _: description,
        watch=lambda _: next(watched)[None],
        close=lambda: None,
        release=list,
        software=lambda: None,
    )
    monkeypatch.setattr("armdraw_cli.nodes.listener.Listener", lambda *_, **__: listener)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 9))
    teach.command(cell=str(file), target="robot", **options)
    return load_cell(file).taught_where


def test_a_rehearsal_and_a_robots_teaching_never_mix(tmp_path, monkeypatch):
    file, simulated = tmp_path / "cell.yaml", load_cell().urdf()
    real = simulated.replace("mock_components/GenericSystem", "some/Hardware")
    assert teach_against(simulated, file, monkeypatch) == "in simulation"
    findings = diagnosis.check_cell(load_cell(file), "cell.yaml", "robot")
    assert [each.subject for each in findings if each.level != "ok"] == ["teaching", "press depth"]
    untaught = diagnosis.check_cell(load_cell(), "", "robot")
    assert "armdraw teach --target robot" in next(untaught).fix
    assert diagnosis.check_calibration(load_cell(file), real).level == "problem"
    with pytest.raises(Refusal, match=r"pen in .* was taught in simulation"):
        teach_against(real, file, monkeypatch, only="paper")
    assert teach_against(real, file, monkeypatch) == "on a robot"
    kept = file.read_text()
    with pytest.raises(Refusal, match="Rehearse in another file"):
        teach_against(simulated, file, monkeypatch)
    assert file.read_text() == kept


HEALTHY = diagnosis.DriverState(
    joint_states=True,
    managers=1,
    simulated=False,
    description="<robot/>",
    controllers={
        "joint_trajectory_controller": "active",
        "forward_position_controller": "inactive",
    },
    program_running=True,
    robot_mode="running",
    safety_mode="normal",
    speed_percent=100.0,
)


@pytest.mark.parametrize(
    ("change", "level", "advice"),
    [
        ({"managers": 2}, "problem", "Stop one"),
        ({"joint_states": False}, "problem", "network"),
        ({"frozen": True}, "problem", "cable"),
        ({"holding": ("joint_trajectory_controller",)}, "warning", "--deactivate"),
        ({"released": ("joint_trajectory_controller",)}, "warning", "activate_joint_controller"),
        ({"program_running": None, "speed_percent": 0.0}, "problem", "External Control"),
        ({"description": ""}, "problem", "robot_state_publisher"),
        ({"controllers": None}, "problem", "ur_robot_driver"),
        ({"controllers": {"forward_position_controller": "inactive"}}, "problem", "Name one"),
        ({"program_running": False}, "problem", "External Control"),
        ({"robot_mode": "power off"}, "problem", "Power"),
        ({"safety_mode": "protective stop"}, "problem", "Clear"),
        ({"speed_percent": 0.0}, "problem", "slider"),
        ({"speed_percent": 1.0}, "warning", "Raise"),
    ],
)
def test_each_trouble_of_a_driver_comes_with_what_to_do(change, level, advice):
    findings = diagnosis.check_driver(dataclasses.replace(HEALTHY, **change), "")
    [trouble] = [finding for finding in findings if finding.level != "ok"]
    assert trouble.level == level
    assert advice in trouble.fix


def test_doctor_knows_a_wrong_series_and_a_broken_rclpy():
    assert diagnosis.check_model(load_cell(), (3, 15)).level == "ok"
    assert "e-Series" in diagnosis.check_model(load_cell(), (5, 25)).text
    assert [len([*diagnosis.check_rclpy(version)]) for version in ("7.1.6", "7.1.9")] == [0, 1]


def test_doctor_finds_a_sheet_out_of_reach_and_a_missing_library(tmp_path):
    (tmp_path / "far.yaml").write_text(ODD_CELL.replace("-0.45", "-2"))
    findings = diagnosis.check_cell(load_cell(tmp_path / "far.yaml"), "far.yaml", "sim")
    assert [finding.subject for finding in findings if finding.level == "problem"] == ["reach"]
    assert diagnosis.check_modules("libraries", ("armdraw_absent",)).level == "problem"


def test_a_rehearsal_finds_the_simulators_pen_and_paper(armdraw, tmp_path):
    (tmp_path / "plant.yaml").write_text("origin_error_m: 0.002\norigin_error_rad: 0.002\n")
    options = ("--robot", "ur5e", "--plant", "plant.yaml", "--paper", "A3")
    output = armdraw("teach", "--cell", "cell.yaml", *options).finish().output
    assert "describes the simulator, not your robot" in output
    taught = load_cell(tmp_path / "cell.yaml")
    assert_same(taught, load_cell(robot="ur5e", paper="A3"), 1e-4)
    assert (taught.arm.name, taught.safety.speed_cap) == ("ur5e", 0.1)
    assert taught.taught_where == "in simulation"


def test_with_no_driver_only_a_robot_lacks_something(armdraw):
    simulation = armdraw("doctor")
    robot = armdraw("doctor", "--target", "robot", "--cell", "taught.yaml")
    assert "Ready for --target sim" in simulation.finish().output
    assert "Start ur_robot_driver" in robot.finish(1).output


class TestWithADriver:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def driver(cls, shared_armdraw, observer):
        shared_armdraw("up", "--arm-only")
        observer.until(lambda: observer.q is not None)

    def test_a_person_teaches_only_the_paper(self, armdraw, observer, odd, tmp_path):
        file = tmp_path / "cell.yaml"
        file.write_text(ODD_CELL.replace("-0.45", "-0.6"))
        reader, writer = os.pipe()
        with open(reader) as keys, open(writer, "w", buffering=1) as keyboard:  # noqa: PTH123
            options = ("--cell", file, "--target", "robot", "--only", "paper")
            command = armdraw("teach", *options, stdin=keys)
            for number, q in enumerate(touching(odd, CORNER_TOUCHES), 1):
                prompt = f"[{number}/4]"
                observer.until(lambda prompt=prompt: prompt in command.output or command.ended)
                observer.jog(q)
                keyboard.write("\n")
            assert "nominal" in command.finish().output
        assert "Deactivated scaled_joint_trajectory_controller" in command.output
        assert not observer.active_controllers()
        assert_same(load_cell(file), odd, 1e-4)
        assert load_cell(file).safety.speed_cap == 0.07
        assert load_cell(file).taught_where == "in simulation"  # The plant is no robot.
        assert observer.q == pytest.approx(q, abs=1e-4)

    def test_doctor_releases_a_stale_controller_and_both_refuse_frozen_states(
        self, armdraw, observer
    ):
        stale = {"activate_controllers": ["scaled_joint_trajectory_controller"]}
        observer.call("/controller_manager/switch_controller", SwitchController, **stale)
        observer.pendant(protective_stop=True)
        observer.travel(0.1)
        observer.pendant(cable_pulled=True)
        output = armdraw("doctor", "--target", "robot", "--cell", "taught.yaml").finish(1).output
        for told in ("now deactivated", "Protective stop", "frozen", "ur_calibration"):
            assert told in output
        assert not observer.active_controllers()
        assert (
            "frozen" in armdraw("teach", "--target", "robot", "--cell", "new.yaml").finish(2).output
        )
