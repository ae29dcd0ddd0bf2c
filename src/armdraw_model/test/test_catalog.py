"""The list of robots, and where each package finds its shipped files."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import armdraw_model
from armdraw_artwork.shapes import SHAPES
from armdraw_common.errors import Refusal
from armdraw_model import load_arm, load_cell
from armdraw_model.catalog import find_robot, robot_names
from armdraw_model.resources import data_path, package_file
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path


@pytest.mark.parametrize("name", robot_names())
def test_a_robot_draws_if_its_pen_moves_in_two_directions(name):
    arm = load_arm(name)
    assert arm.robot.draws == (len(arm.task_rows) >= 2)
    assert replace(arm, name="mine").robot.draws == arm.robot.draws


def test_a_missing_capability_is_refused_with_the_robots_that_have_it():
    find_robot("ur5e").require("takes_torque")
    with pytest.raises(Refusal, match=r"The ur5 takes no torque commands. Choose one of .*ur5e"):
        find_robot("ur5").require("takes_torque")
    with pytest.raises(Refusal, match=r"only in simulation. Use sim.$"):
        find_robot("planar2").require("has_driver", "Use sim.")


@pytest.mark.parametrize("name", sorted({*robot_names()} - {*robot_names("draws")}))
def test_an_arm_that_cannot_draw_is_refused_a_drawing(name, tmp_path):
    from armdraw_bringup.run_spec import resolve
    from armdraw_bringup.settings import Settings

    file = tmp_path / "cell.yaml"
    file.write_text(f"format_version: 1\nrobot: {name}\n")
    with pytest.raises(Refusal, match=f"The {name} cannot draw"):
        resolve(Settings(cell=str(file)))
    with pytest.raises(Refusal, match=f"The {name} cannot draw"):
        plan_path(SHAPES["square"](DrawingOptions()), DrawingOptions(), load_cell(file))


@pytest.mark.parametrize(
    ("package", "relative"),
    [
        ("armdraw_description", "urdf/ur.urdf.xacro"),
        ("armdraw_description", "urdf/ur_family.yaml"),
        ("armdraw_controllers", "config/controllers/pd.yaml"),
        ("armdraw_controllers", "config/hardware_torque/limits.yaml"),
        ("armdraw_gait", "config/gait/dempster.yaml"),
        ("armdraw_plant", "config/plant/ideal.yaml"),
    ],
)
def test_each_packages_files_are_also_at_their_released_paths(package, relative):
    assert data_path(relative).read_bytes() == package_file(package, relative).read_bytes()


def test_the_model_is_whole_with_only_the_description_installed_beside_it(tmp_path):
    shutil.copytree(Path(armdraw_model.__file__).parent, tmp_path / "lib/armdraw_model")
    urdf = package_file("armdraw_description", "urdf")
    shutil.copytree(urdf, tmp_path / "share/armdraw_description/urdf")
    script = "import armdraw_model as m; print(m.__file__, m.load_cell().urdf())"
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "lib"), *sys.path])}
    env["AMENT_PREFIX_PATH"] = ""
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, env=env, cwd=tmp_path, text=True)
    assert printed.startswith(str(tmp_path)) and "pen_tip" in printed
