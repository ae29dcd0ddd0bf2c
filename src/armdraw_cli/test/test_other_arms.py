"""An arm from a file: on the plant, in run folders, and with a controller manager's list."""

import shutil

import numpy as np
import pytest
from controller_manager_msgs.msg import ControllerState
from controller_manager_msgs.srv import ListControllers

import armdraw
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.earlier_run import inherit
from armdraw_cli.teaching import Lesson, Rehearsal
from armdraw_common.errors import Refusal
from armdraw_metrics.storage.run import load_run
from armdraw_model import load_cell
from armdraw_schemes.driver.controllers import find_trajectory
from armdraw_schemes.driver.driver_port import keeping_targets
from armdraw_schemes.nodes.manager_link import listed_in
from lab_arm import GRIPPER, JOINTS, write_lab_arm

LINE = [(0, 0), (0.02, 0.01)]


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    return write_lab_arm(tmp_path_factory.mktemp("lab"))


@pytest.mark.parametrize("weight", [1e-3, 100])
def test_default_gains_and_friction_suit_a_feather_and_a_giant_alike(weight, tmp_path):
    """With every mass scaled, the error in mm stays that of an arm of a few kilograms."""
    rows = f"- {{a: 0.3, mass: {3 * weight}}}\n- {{a: 0.3, mass: {weight}}}\n"
    (arm := tmp_path / "two.yaml").write_text(f"convention: standard\njoints:\n{rows}")
    (cell := tmp_path / "cell.yaml").write_text("format_version: 1\nmounting: wall\n")
    for law, bound in {"pd-gravity": 0.5, "adaptive": 0.1}.items():
        result = armdraw.simulate(LINE, robot=arm, cell=cell, controller=law, plant="realistic")
        assert result.summary["path_error_mm"]["max"] < bound


def test_a_moved_folder_reruns_after_the_arms_files_are_gone(tmp_path):
    cell = write_lab_arm(tmp_path / "own")
    first = armdraw.simulate(LINE, cell=cell, controller="computed-torque", out=tmp_path / "first")
    ink = first.ink
    assert first.summary["path_error_mm"]["max"] < 0.02
    shutil.rmtree(tmp_path / "own")
    run = load_run((tmp_path / "first").rename(tmp_path / "moved"))
    assert (run.arm.name, run.arm.joint_names) == ("lab", JOINTS)
    settings = inherit(run, {}, "rerun", live_cell=False)
    again = armdraw.simulate(LINE, **settings.model_dump(include={"robot", "cell", "controller"}))
    assert np.array_equal(again.ink, ink)

    for file in (run.folder / "inputs/arm/lab.urdf", run.folder / "robot.urdf"):
        file.write_text(file.read_text().replace('name="lab"', 'name="${1 + 1}"'))
        with pytest.raises(Refusal, match=f"{file.name} has xacro macros"):
            inherit(load_run(run.folder), {}, "rerun", live_cell=False)


@pytest.mark.parametrize("name", ["a,b", "pen_down", "lift_ref", "=1+1"])
def test_a_joint_whose_name_would_spoil_the_trace_is_refused(name, tmp_path):
    rows = f"- {{name: lift, a: 0.3}}\n- {{name: '{name}', a: 0.3}}\n"
    (arm := tmp_path / "two.yaml").write_text(f"convention: standard\njoints:\n{rows}")
    with pytest.raises(Refusal, match="name"):
        armdraw.simulate(LINE, robot=arm, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_five_joints_teach_their_pen_and_paper(cell):
    true, poses = load_cell(cell), []
    file = shutil.copyfile(cell, cell.with_name("taught.yaml"))
    lesson = Lesson(file, true, Rehearsal(lambda _: np.array(poses[-1:]), poses.append, true), {})
    lesson.paper(lesson.pen())
    taught = load_cell(file)
    assert taught.pen_in_tool == pytest.approx(true.pen_in_tool, abs=2e-5)
    assert taught.paper_in_base == pytest.approx(true.paper_in_base, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"target": "virtual"}, "--target virtual"),
        ({"robot_ip": "127.0.0.1"}, "--robot-ip"),
        ({"playback": "robot"}, "--playback robot"),
        ({"scheme": "resolved-rate"}, "--scheme resolved-rate"),
        ({"scheme": "resolved-rate", "force": 2}, "--force"),
        ({"controller": "adaptive", "hardware_torque": True}, "--controller adaptive"),
    ],
)
def test_what_needs_a_ur_is_refused_by_name(cell, options, named):
    with pytest.raises(Refusal, match=f"{named} needs a UR"):
        resolve(Settings(**{"target": "robot", "cell": str(cell)} | options))


def listed(*others, **controllers):
    """Each trajectory controller is given as its state, its interface and its joints."""
    response = ListControllers.Response(controller=list(others))
    for name, (state, interface, *joints) in controllers.items():
        needs = [f"{joint}/{interface}" for joint in joints]
        each = ControllerState(name=name, state=state, required_command_interfaces=needs)
        each.type = "joint_trajectory_controller/JointTrajectoryController"
        each.claimed_interfaces = needs * (state == "active")
        response.controller.append(each)
    return listed_in(response, JOINTS)


def test_the_arms_controller_is_found_by_its_joints_and_the_grippers_is_left_alone():
    hand, idle = ("active", "position", GRIPPER), ("inactive", "velocity", *JOINTS)
    found = listed(
        joint_trajectory_controller=hand, b=idle, c=("active", "position", *JOINTS[::-1])
    )
    assert (find_trajectory(found), keeping_targets(found)) == ("c", ["c"])
    assert find_trajectory(listed(b=idle, c=idle), last="c") == "c"
    with pytest.raises(Refusal, match="b and c could each"):
        find_trajectory(listed(b=idle, c=idle))
    with pytest.raises(Refusal, match=f"all commands waist.*{GRIPPER}"):
        find_trajectory(listed(all=(*idle, GRIPPER)), "all")


def test_a_controller_that_holds_the_arm_up_by_torque_is_never_released():
    found = listed(limb=("active", "effort", *JOINTS))
    assert (find_trajectory(found), keeping_targets(found)) == ("limb", [])
    of_ur = ControllerState(name="io", type="ur_controllers/GPIOController")
    assert keeping_targets(listed(of_ur, limb=("active", "effort", *JOINTS))) == ["limb"]
