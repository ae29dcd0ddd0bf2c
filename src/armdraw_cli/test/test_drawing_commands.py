"""The commands that draw, each through the whole graph."""

import json

import numpy as np
import pinocchio
import pytest
import shapely
import yaml

from armdraw_model import load_cell

QUICK = ("--speed", 100, "--accel", 1000)


def measured_error(command, run="run"):
    """Find the path error, mm, with Pinocchio and shapely, from the files of the contract alone."""
    folder, trace = command.folder / run, command.trace(run)
    model = pinocchio.buildModelFromUrdf(str(folder / "robot.urdf"))
    data, tips = model.createData(), []
    for q in np.column_stack([trace[name] for name in list(model.names)[1:]]):
        pinocchio.framesForwardKinematics(model, data, q)
        paper, pen = (data.oMf[model.getFrameId(name)] for name in ("paper", "pen_tip"))
        tips.append(paper.actInv(pen).translation.copy())
    ink = shapely.LineString([tip[:2] for tip in tips if tip[2] < 5e-4])
    stroke = np.loadtxt(folder / "strokes.csv", delimiter=",", skiprows=1)[:, 1:]
    asked = shapely.LineString(stroke).segmentize(1e-4)
    both_ways = ((ink, asked), (asked, ink))
    return 1000 * max(shapely.distance(shapely.points(a.coords), b).max() for a, b in both_ways)


def ink_of(trace):
    return np.column_stack([trace["pen_x_m"], trace["pen_y_m"]])[trace["pen_down"] > 0]


def test_batman_is_quick_and_exact_and_fast_gives_the_same_ink(armdraw):
    command = armdraw("draw", "batman", *QUICK, "--out", "run").finish()
    summary = command.summary()
    assert summary["status"] == "done"
    assert summary["draw_time_s"] <= 7.0
    assert summary["path_error_mm"]["max"] <= 0.075
    assert summary["path_error_mm"]["max"] == pytest.approx(measured_error(command), abs=0.005)
    assert summary["peak_speed_mm_s"] <= 102
    assert summary["peak_accel_mm_s2"] <= 1100
    assert np.allclose(np.diff(command.trace()["time_s"]), 0.008, atol=1e-5)
    assert "Path error" in command.output

    armdraw("draw", "batman", *QUICK, "--fast", "--out", "fast").finish()
    real_time, fast = (shapely.LineString(ink_of(command.trace(run))) for run in ("run", "fast"))
    assert shapely.hausdorff_distance(real_time, fast) < 1e-5

    refused = armdraw("draw", "batman", "--out", "run").finish(2)
    assert "never overwritten" in refused.output
    assert command.summary() == summary


@pytest.mark.timeout(1000)
def test_compare_shows_each_scheme_within_its_bound_and_apart_near_a_singularity(armdraw):
    command = armdraw("compare", "batman", "--out", "run").finish(runs=8)
    summary = command.summary()
    errors = {label: run["path_error_mm"]["max"] for label, run in summary["results"].items()}
    assert errors["ik"] <= 0.1
    assert errors["resolved-rate"] <= 0.15
    assert errors["jacobian-transpose"] <= 0.2
    assert errors["jacobian-transpose, 1 step"] > 3 * errors["jacobian-transpose"]
    [singular] = summary["extra"].values()
    assert singular["ik"]["path_error_mm"]["max"] <= 0.1
    assert singular["jacobian-transpose"]["J_max"] > 10 * singular["ik"]["J_max"]


def test_a_long_stroke_is_sent_in_parts_with_no_stop_even_when_slowed(armdraw, tmp_path):
    angles = np.linspace(0, 12 * np.pi, 1500)
    spiral = (30 + angles)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    np.savetxt(tmp_path / "spiral.csv", spiral, delimiter=",", header="x_mm,y_mm", comments="")
    arguments = ("spiral.csv", "--fast", "--fault", "speed-slider@20", "--out", "run")
    command = armdraw("draw", *arguments).finish()
    speeds = np.linalg.norm(np.diff(ink_of(command.trace()), axis=0), axis=1) / 0.008
    assert command.summary()["path_error_mm"]["max"] <= 0.1
    assert speeds[100:2400] == pytest.approx(0.05, rel=0.05)
    assert speeds[2700:-200] == pytest.approx(0.015, rel=0.1)


def test_the_two_link_arm_draws_a_square_under_computed_torque(armdraw):
    options = ("--robot", "planar2", "--controller", "computed-torque", "--timing", "quintic")
    summary = armdraw("draw", "square", *options, "--fast", "--out", "run").finish().summary()
    assert summary["path_error_mm"]["max"] <= 0.1
    assert summary["J_tau"] > 0


@pytest.mark.timeout(400)
def test_tuning_cancels_the_lag_on_a_drawing_that_it_has_not_seen(armdraw, tmp_path):
    (tmp_path / "slow.yaml").write_text("servo_lag_s: 0.06\n")
    options = ("--cell", "new.yaml", "--plant", "slow.yaml", "--fast", *QUICK)
    errors = armdraw("tune", *options, "--out", "tune").finish(runs=2).summary("tune")["error_mm"]
    assert errors["before"]["max"] > 0.3
    tuning = yaml.safe_load((tmp_path / "new.yaml").read_text())["tuning"]
    assert tuning["lag_s"] == pytest.approx([0.06] * 6, abs=0.001)
    assert tuning["delay_s"] == pytest.approx([0.008] * 6, abs=0.001)
    summary = armdraw("draw", "batman", *options, "--out", "run").finish().summary()
    assert summary["path_error_mm"]["max"] <= 0.1
    assert summary["draw_time_s"] <= 1.1 * summary["planned_time_s"]


def test_the_geometry_that_the_robot_describes_is_used(armdraw, tmp_path):
    (tmp_path / "bent.yaml").write_text("origin_error_m: 0.003\norigin_error_rad: 0.003\n")
    options = ("--plant", "bent.yaml", "--speed", 5, "--size", 20, "--fast", "--out", "run")
    command = armdraw("draw", "square", *options).finish()
    assert measured_error(command) <= 0.1
    trace, cell = command.trace(), load_cell()
    ink = trace[trace["plan_pen_down"] > 0]
    assert np.abs(ink["pen_z_m"]).max() < 1e-4
    nominal = cell.pen_pose(np.column_stack([ink[name] for name in cell.arm.joint_names]))
    assert np.abs(nominal[:, :2, 3] - ink_of(ink)).max() > 5e-4


def test_plan_writes_its_three_files_and_starts_no_node(armdraw, tmp_path):
    armdraw("plan", "text:Hi", "--text-height", 400, "--out", "run").finish()
    files = {path.name for path in (tmp_path / "run").iterdir()}
    assert files == {"summary.json", "strokes.csv", "drawing.svg"}
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    assert min(summary["pen_down_mm"], summary["pen_up_mm"], summary["planned_time_s"]) > 0
    assert "is scaled to" in summary["notices"][0]


@pytest.mark.parametrize("subcommand", ["plan", "draw"])
def test_a_drawing_out_of_reach_is_refused_by_its_place(armdraw, tmp_path, subcommand):
    options = ("--paper", "1500x1500", "--size", 900, "--out", "run")
    output = armdraw(subcommand, "square", *options).finish(2).output
    assert "mm from the paper's centre" in output
    assert "--size" in output
    assert not (tmp_path / "run").exists()
