"""Whole poses, laws in task space, and plants that are given by their keys."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import armdraw
from armdraw_artwork.drawing import Drawing
from armdraw_controllers.computed_torque import ComputedTorque
from armdraw_model import load_cell
from armdraw_model.cell import UPRIGHT, Cell
from random_arms import random_arm

CELL = load_cell()
STEP = armdraw.Reference([0, 0.2], [CELL.arm.home, CELL.arm.home + 0.01])


def turns(poses):
    return Rotation.from_matrix(poses[:, :3, :3] @ UPRIGHT)


@pytest.mark.parametrize("target", [(5, -5, 12, 10, 0, 30), (-5, 5, 12, 0, -5, 0)])
def test_place_and_draw_passes_through_both_whole_poses(target):
    ends = np.array([(-5, 5, 0, 0, 5, -10), target])
    run = armdraw.simulate("place-and-draw", start_pose=ends[0], target_pose=ends[1])
    poses = CELL.pen_pose(run.q[run.trace["plan_pen_down"] > 0][[0, -1]])
    asked = Rotation.from_euler("xyz", ends[:, 3:], degrees=True)
    assert run.status == "done"
    assert 1000 * poses[:, :3, 3] == pytest.approx(ends[:, :3], abs=0.1)
    assert np.degrees((turns(poses) * asked.inv()).magnitude()).max() < 0.05
    assert run.summary["path_error_mm"]["max"] < 0.1


def test_a_sagging_pen_shows_in_the_errors_of_its_height_and_its_orientation():
    poses = {"start_pose": "0,0,20,0,0,0", "target_pose": "10,0,20,0,0,0"}
    run = armdraw.simulate("place-and-draw", controller="pd", **poses)
    pen = CELL.pen_pose(run.q[run.trace["plan_pen_down"] > 0])
    angles = np.degrees(turns(pen).magnitude())
    expected = {"max": angles.max(), "rms": np.sqrt(np.mean(angles**2))}
    assert angles.min() > 0.1
    assert run.summary["orientation_error_deg"] == pytest.approx(expected, rel=1e-3)
    assert run.summary["path_error_mm"]["max"] >= 20 - 1000 * pen[:, 2, 3].min() > 1


def test_the_orientation_is_measured_against_what_was_asked_and_not_the_plan(monkeypatch):
    upright = Cell.upright_poses
    leaning = lambda cell, tips, _=None: upright(cell, tips, np.tile([0.1, 0, 0], (len(tips), 1)))  # noqa: E731
    monkeypatch.setattr(Cell, "upright_poses", leaning)
    line = armdraw.simulate([(0, 0), (0.005, 0)]).summary["orientation_error_deg"]
    assert line == pytest.approx({"max": 5.73, "rms": 5.73}, abs=0.01)


@pytest.mark.parametrize("from_a_file", [False, True])
def test_a_turn_that_the_plan_leaves_out_is_an_error(from_a_file, monkeypatch, tmp_path):
    record = Drawing.record
    asked = {"rotations": [[0, 0, 0], [0, 0, 0.1]]}
    monkeypatch.setattr(Drawing, "record", lambda drawing: record(drawing) | asked)
    robot = random_arm(tmp_path, 6, 1) if from_a_file else "ur5"
    run = armdraw.simulate([(0, 0), (0.005, 0)], robot=robot)
    pen = load_cell(robot=robot).pen_pose(run.q[run.trace["plan_pen_down"] > 0][[0, -1]])
    angles = (turns(pen) * Rotation.from_rotvec(asked["rotations"]).inv()).magnitude()
    assert angles.max() > 0.05
    assert run.summary["orientation_error_deg"]["max"] == pytest.approx(
        np.degrees(angles.max()), abs=0.01
    )


def test_neither_a_calibration_nor_an_arm_that_cannot_turn_makes_an_error_of_orientation():
    poses = {"start_pose": "0,0,0,0,0", "target_pose": "5,0,3,0,0"}
    for options in ({"plant": {"base": "ideal", "origin_error_rad": 0.005}}, {"robot": "planar2"}):
        run = armdraw.simulate("place-and-draw", **poses, **options)
        assert run.summary["orientation_error_deg"]["max"] < 0.02


@pytest.mark.parametrize(("z", "air", "most"), [(0, True, 0.05), (10, False, 0.2)])
def test_a_lag_along_a_line_in_the_air_is_no_path_error(z, air, most):
    """In space, the lag does round the corner between the way down and the line."""
    poses = {"start_pose": (0, 0, z, 0, 0, 0), "target_pose": (10, 0, z, 0, 0, 0)}
    summary = armdraw.simulate("place-and-draw", plant="realistic", air=air, **poses).summary
    assert summary["air_error_mm" if air else "path_error_mm"]["max"] < most


def test_a_pose_that_cannot_be_is_refused():
    with pytest.raises(armdraw.Refusal, match="paper"):
        armdraw.plan("place-and-draw", target_pose="0,0,-10,0,0,0")
    feeling = {"robot": "ur5e", "scheme": "resolved-rate", "force": 2}
    with pytest.raises(armdraw.Refusal, match="--force keeps"):
        armdraw.simulate("place-and-draw", target_pose="0,0,10,0,0,0", **feeling)
    with pytest.raises(armdraw.Refusal, match="cannot lift"):
        armdraw.plan("place-and-draw", target_pose="0,0,10,0,0,0", robot="planar2")


def test_impedance_inks_a_sheet_that_the_plan_misses():
    low_place = [[(0.13, -0.09), (0.13, -0.08)]]
    options = {"plant": "warped", "place": "page", "margin": 0}
    assert armdraw.simulate(low_place, **options).summary["inked_share"] == 0
    run = armdraw.simulate(low_place, controller="impedance", **options)
    assert (run.status, run.summary["inked_share"]) == ("done", 1)
    assert run.summary["path_error_mm"]["max"] < 0.1
    with pytest.raises(armdraw.Refusal, match="--scheme ik"):
        armdraw.plan("square", controller="impedance", scheme="resolved-rate")


def test_a_pen_that_presses_its_spring_has_not_left_its_path():
    poses = {"start_pose": "0,0,0,0,0,0", "target_pose": "5,0,0.01,0,0,0"}
    run = armdraw.simulate("place-and-draw", controller="impedance", **poses)
    assert run.trace["pen_z_m"].min() < -0.001 and run.summary["path_error_mm"]["max"] < 0.1


def test_impedance_leaves_a_soft_pen_some_travel_on_a_high_sheet():
    plant = {"base": "ideal", "pen_stiffness_n_m": 300, "paper_position_m": [-0.5, 0, 0.002]}
    run = armdraw.simulate([(0, 0), (0.03, 0)], controller="impedance", plant=plant)
    assert (run.status, run.summary["inked_share"]) == ("done", 1)


def test_a_law_gets_an_outside_sensors_force_through_the_effort_controller(tmp_path):
    felt = []

    class Feeling(ComputedTorque):
        def torque(self, *state):
            felt.append(self.measured_force[2])
            return super().torque(*state)

    (tmp_path / "cell.yaml").write_text(
        "format_version: 1\nrobot: ur5e\npen: {press_depth_m: 0.002}"
    )
    run = armdraw.simulate(
        [(0, 0), (0.005, 0)],
        cell=tmp_path / "cell.yaml",
        plant={"base": "ideal", "force_bias_n": 5},
        controller=Feeling,
        gains={"kp": 900, "kd": 60},
        hardware_torque=True,
        wrench="sensor",
    )
    assert run.status == "done" and min(felt) == pytest.approx(0, abs=0.01)
    assert max(felt) == pytest.approx(run.trace["pen_force_n"].max(), abs=0.05) and max(felt) > 1


@pytest.mark.parametrize("robot", ["ur5e", "ur5"])
def test_a_law_gets_the_force_where_there_is_a_sensor(robot):
    felt = []

    class Feeling(ComputedTorque):
        def torque(self, *state):
            felt.append(self.measured_force)
            assert not any(map(callable, vars(self).values()))  # None leads back to the plant.
            return super().torque(*state)

    cell = load_cell(robot=robot)
    pressed = cell.upright_poses([(0, 0, 0.001), (0, 0, -0.003)], [(0.3, 0.2, 1)] * 2)
    q = cell.joints_for(pressed, cell.arm.home)[[0, 1, 1]]
    plant = {"base": "ideal", "pen_stiffness_n_m": 1000, "pen_drag": 0, "force_bias_n": 5}
    reference = armdraw.Reference([0, 0.1, 0.2], q, 0 * q)
    run = armdraw.simulate(
        reference, robot=robot, plant=plant, controller=Feeling, gains={"kp": 3600, "kd": 120}
    )
    if robot == "ur5":
        assert set(felt) == {None}
    else:
        assert felt[0] == pytest.approx([0, 0, 0])
        assert felt[-1] == pytest.approx([0, 0, -1000 * run.trace["pen_z_m"][-1]], abs=0.05)


def test_a_plant_is_a_dict_or_a_file_and_its_keys_can_vary(tmp_path):
    (tmp_path / "plant.yaml").write_text("base: ideal\npayload_kg: 2\n")
    plants = ["ideal", {"base": "ideal", "payload_kg": 2}, tmp_path / "plant.yaml"]
    given = armdraw.sweep(STEP, {"plant": plants}, controller="computed-torque")
    varied = armdraw.sweep(STEP, {"payload_kg": [0, 2, 2]}, controller="computed-torque")
    assert given["J_e"] == varied["J_e"] and varied["J_e"][1] > 10 * varied["J_e"][0]
    assert "payload_kg: 2" in (varied.results[1].folder / "inputs/plant.yaml").read_text()
    with pytest.raises(armdraw.Refusal, match="payload_kg to 50"):
        armdraw.sweep(STEP, {"plant.payload_kg": [1, 50]})
