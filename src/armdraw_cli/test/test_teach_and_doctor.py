"""armdraw teach and armdraw doctor, with the plant standing where a lab's driver would."""

import dataclasses
import io
import os
from types import SimpleNamespace

import numpy as np
import pytest
from controller_manager_msgs.srv import SwitchController
from scipy.spatial.transform import Rotation

import armdraw
from armdraw_cli import calibration
from armdraw_cli.commands import teach
from armdraw_cli.diagnosis.cell import check_calibration, check_cell
from armdraw_cli.diagnosis.computer import check_modules, check_rclpy, judge_computer
from armdraw_cli.diagnosis.driver import DriverState, check_driver, check_model
from armdraw_cli.teaching import CORNER_TOUCHES, PIVOT_TOUCHES, Lesson, Person
from armdraw_common.errors import Refusal
from armdraw_core.target import Target
from armdraw_model import load_cell
from armdraw_model.cell_file import update_cell_file
from armdraw_schemes.driver.driver_port import Listed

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


def test_taught_poses_are_those_of_place_and_draw(odd, tmp_path, monkeypatch):
    turns = Rotation.from_euler("xyz", [[5, -10, 40], [-15, 0, -20]], degrees=True).as_rotvec()
    poses = odd.upright_poses([[-0.03, 0.02, -0.002], [0.04, -0.01, 0.025]], turns)
    watched = iter(odd.joints_for(poses, odd.arm.home))
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\n"))
    Lesson(tmp_path / "odd.yaml", odd, Person(lambda _: np.atleast_2d(next(watched))), {}).poses()
    plan = armdraw.plan("place-and-draw", cell=tmp_path / "odd.yaml")
    assert plan.summary["start_pose"] == "-30,20,0,5,-10,40"  # A pressed pen is on the paper.
    assert plan.summary["target_pose"] == "40,-10,25,-15,0,-20"
    assert plan.drawing.rotations == pytest.approx(turns, abs=1e-5)
    assert plan.drawing.heights == pytest.approx([0, 0.025])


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
        ({"only": "poses", "target": "robot"}, "on the paper"),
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


def described(address):
    """The driver's description of a nominal UR5. Nothing connects to the address."""
    plugin = "ur_robot_driver/URPositionHardwareInterface</plugin>"
    hardware = f'{plugin}<param name="robot_ip">{address}</param>'
    return load_cell().urdf().replace("mock_components/GenericSystem</plugin>", hardware)


@pytest.fixture
def own_geometry(monkeypatch, calibration_text):
    """A robot whose elbow is 2 mm from its nominal place. No network is asked for that."""
    origins = load_cell().arm.origins.copy()
    origins[2, 0, 3] += 0.002
    text = calibration_text(origins)
    monkeypatch.setattr(calibration, "extract", lambda address, file: file.write_text(text))
    return dataclasses.replace(load_cell(), arm=load_cell().arm.calibrated(origins, "test"))


def teach_against(description, file, monkeypatch, true=None, enters=9, **options):
    """Teach as on a robot that has this description, with a person who touches every point."""
    touches = CORNER_TOUCHES if options.get("only") else (*PIVOT_TOUCHES, *CORNER_TOUCHES)
    watched = iter(touching(true or load_cell(), (touches[0], *touches)))
    listener = SimpleNamespace(
        description=lambda _: description,
        watch=lambda _: next(watched)[None],
        close=lambda: None,
        release=list,
        software=lambda: None,
    )
    monkeypatch.setattr("armdraw_cli.nodes.listener.Listener", lambda *_, **__: listener)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * enters))
    teach.command(cell=str(file), target="robot", **options)
    return load_cell(file).taught_where


def test_a_physical_robot_is_taught_on_its_own_geometry(tmp_path, monkeypatch, own_geometry):
    file = tmp_path / "cell.yaml"
    teach_against(described("robot.invalid"), file, monkeypatch, own_geometry)
    taught = load_cell(file)
    assert_same(taught, own_geometry, 1e-5)
    assert taught.calibration_file == tmp_path / "calibration-42.yaml"
    assert taught.arm.origins == pytest.approx(own_geometry.arm.origins)


def test_what_was_taught_on_nominal_geometry_is_not_mixed_in(tmp_path, monkeypatch, own_geometry):
    file, real = tmp_path / "cell.yaml", described("robot.invalid")
    file.write_text(ODD_CELL.replace("]}", "], taught: on a robot}"))
    before = file.read_text()
    for options, cause in ({"only": "paper"}, "Leave out --only"), ({"enters": 2}, "input ended"):
        with pytest.raises(Refusal, match=cause):
            teach_against(real, file, monkeypatch, own_geometry, **options)
        assert file.read_text() == before
    with pytest.raises(Refusal, match="input ended"):
        teach_against(real, file, monkeypatch, own_geometry, enters=5)
    assert load_cell(file).calibration_file and not load_cell(file).taught


def test_a_physical_robot_whose_calibration_cannot_be_had_is_not_taught(tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    for address, cause in ("", "names no address"), ("robot.invalid", "Install ros-.*-ur-calib"):
        with pytest.raises(Refusal, match=cause):
            teach_against(described(address), tmp_path / "cell.yaml", monkeypatch)
    assert not [*tmp_path.iterdir()]


@pytest.mark.usefixtures("own_geometry")
def test_a_rehearsal_and_a_robots_teaching_never_mix(tmp_path, monkeypatch):
    file, simulated = tmp_path / "cell.yaml", load_cell().urdf()
    real = described("robot.invalid")
    assert teach_against(simulated, file, monkeypatch) == "in simulation"
    findings = check_cell(load_cell(file), "cell.yaml", Target.ROBOT)
    assert [each.subject for each in findings if each.level != "ok"] == ["teaching", "press depth"]
    untaught = check_cell(load_cell(), "", Target.ROBOT)
    assert "armdraw teach --target robot" in next(untaught).fix
    assert check_calibration(load_cell(file), real).level == "problem"
    with pytest.raises(Refusal, match=r"pen in .* was taught in simulation"):
        teach_against(real, file, monkeypatch, only="paper")
    tuning = {"lag_s": [0.02] * 6, "delay_s": [0.01] * 6}
    for is_the_robots in (False, True):
        update_cell_file(file, tuning=tuning)
        assert teach_against(real, file, monkeypatch) == "on a robot"
        assert bool(load_cell(file).tuning) == is_the_robots
    kept = file.read_text()
    with pytest.raises(Refusal, match="Rehearse in another file"):
        teach_against(simulated, file, monkeypatch)
    assert file.read_text() == kept


HEALTHY = DriverState(
    joint_states=True,
    managers=1,
    simulated=False,
    description="<robot/>",
    controllers={
        "joint_trajectory_controller": Listed("active", True),
        "forward_position_controller": Listed("inactive", False),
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
        (
            {"controllers": {"forward_position_controller": Listed("inactive", False)}},
            "problem",
            "Name it",
        ),
        ({"program_running": False}, "problem", "External Control"),
        ({"robot_mode": "power off"}, "problem", "Power"),
        ({"safety_mode": "protective stop"}, "problem", "Clear"),
        ({"speed_percent": 0.0}, "problem", "slider"),
        ({"speed_percent": 1.0}, "warning", "Raise"),
    ],
)
def test_each_trouble_of_a_driver_comes_with_what_to_do(change, level, advice):
    findings = check_driver(dataclasses.replace(HEALTHY, **change), "")
    [trouble] = [finding for finding in findings if finding.level != "ok"]
    assert trouble.level == level
    assert advice in trouble.fix


def test_doctor_knows_a_wrong_series_and_a_broken_rclpy():
    assert check_model(load_cell(), (3, 15)).level == "ok"
    assert check_model(load_cell(), (3, 14)).fix == "Update to 3.15."
    assert "e-Series" in check_model(load_cell(), (5, 25)).text
    assert [len([*check_rclpy(version)]) for version in ("7.1.6", "7.1.9")] == [0, 1]


@pytest.mark.parametrize(
    ("priority", "stall", "fit", "mends"),
    [
        (True, 0.002, "every scheme", []),
        (False, 0.002, "--playback robot", ["realtime"]),
        (True, 0.025, "--playback robot", ["low-latency"]),
        (False, 0.5, "simulation only", ["realtime", "low-latency"]),
    ],
)
def test_doctor_says_what_a_computer_is_fit_for(priority, stall, fit, mends, monkeypatch):
    monkeypatch.setattr("resource.getrlimit", lambda _: (0, 0))
    findings = list(judge_computer(priority, stall))
    assert fit in findings[-1].text
    fixes = [finding.fix for finding in findings if finding.fix]
    assert all(word in fix for word, fix in zip(mends, fixes, strict=True))


def test_doctor_finds_a_sheet_out_of_reach_and_a_missing_library(tmp_path):
    (tmp_path / "far.yaml").write_text(ODD_CELL.replace("-0.45", "-2"))
    findings = check_cell(load_cell(tmp_path / "far.yaml"), "far.yaml", Target.SIM)
    assert [finding.subject for finding in findings if finding.level == "problem"] == ["reach"]
    assert check_modules("libraries", ("armdraw_absent",)).level == "problem"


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
            command.finish()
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
        for told in ("now deactivated", "Protective stop", "frozen", "nominal"):
            assert told in output
        assert not observer.active_controllers()
        assert (
            "frozen" in armdraw("teach", "--target", "robot", "--cell", "new.yaml").finish(2).output
        )
