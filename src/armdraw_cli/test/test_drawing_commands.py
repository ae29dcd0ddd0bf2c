"""The commands that draw, from the command line."""

import json
import sys

import numpy as np
import pinocchio
import pytest
import shapely
import yaml
from typer.testing import CliRunner

from armdraw_bringup.local.graph import LocalGraph
from armdraw_bringup.preflight import prepare
from armdraw_bringup.settings import Settings
from armdraw_cli.cli import make_app
from armdraw_common.errors import Refusal

QUICK = ("--speed", 100, "--accel", 1000)

WITHOUT_NODES = """
import sys
def forbid(event, details):
    node = event == "subprocess.Popen" and "--ros-args" in details[1]
    assert not node and not (event == "import" and details[0] == "rclpy"), details
sys.addaudithook(forbid)
from armdraw_cli.cli import main
main()
"""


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


def in_this_process(name, *words, out):
    """Run a command that starts no graph, and return its summary."""
    result = CliRunner().invoke(make_app(name), [name, *map(str, words), f"--out={out}"])
    assert result.exit_code == 0, (result.output, result.exception)
    return json.loads((out / "summary.json").read_text())


def ink_of(trace):
    return np.column_stack([trace["pen_x_m"], trace["pen_y_m"]])[trace["pen_down"] > 0]


def test_batman_is_quick_and_exact_and_one_process_gives_the_same_ink(armdraw):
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

    spec, order = prepare(
        "batman", Settings(speed=100, accel=1000, out=str(command.folder / "local"))
    )
    with LocalGraph(spec) as graph:
        graph.recorder.report = False
        graph.draw(order)
    real_time, local = (shapely.LineString(ink_of(command.trace(run))) for run in ("run", "local"))
    assert shapely.hausdorff_distance(real_time, local) < 1e-5

    refused = armdraw("draw", "batman", "--out", "run").finish(2)
    assert "never overwritten" in refused.output
    assert command.summary() == summary


def test_compare_shows_each_scheme_within_its_bound_and_apart_near_a_singularity(tmp_path, plots):
    summary = in_this_process("compare", "batman", "--size", 70, "--jobs", 1, out=tmp_path)
    errors = {label: run["path_error_mm"]["max"] for label, run in summary["results"].items()}
    assert errors["ik"] <= 0.1
    assert errors["resolved-rate"] <= 0.15
    assert errors["jacobian-transpose"] <= 0.2
    assert errors["jacobian-transpose, 1 step"] > 3 * errors["jacobian-transpose"]
    [singular] = summary["extra"].values()
    assert singular["ik"]["path_error_mm"]["max"] <= 0.1
    assert singular["jacobian-transpose"]["J_max"] > 10 * singular["ik"]["J_max"]


def test_tuning_cancels_the_lag_on_a_drawing_that_it_has_not_seen(tmp_path, monkeypatch, plots):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slow.yaml").write_text("servo_lag_s: 0.06\n")
    options = ("--cell", "new.yaml", "--plant", "slow.yaml", "--fast", *QUICK)
    errors = in_this_process("tune", *options, out=tmp_path / "tune")["error_mm"]
    assert errors["before"]["max"] > 0.3
    tuning = yaml.safe_load((tmp_path / "new.yaml").read_text())["tuning"]
    assert tuning["lag_s"] == pytest.approx([0.06] * 6, abs=0.001)
    assert tuning["delay_s"] == pytest.approx([0.008] * 6, abs=0.001)
    files = {"cell": str(tmp_path / "new.yaml"), "plant": str(tmp_path / "slow.yaml")}
    spec, order = prepare("batman", Settings(**files, speed=100, accel=1000, out="run"))
    with LocalGraph(spec) as graph:
        graph.recorder.report = False
        summary = graph.draw(order).summary
    assert summary["path_error_mm"]["max"] <= 0.1
    assert summary["draw_time_s"] <= 1.1 * summary["planned_time_s"]


def test_plan_writes_its_three_files_and_neither_starts_a_process_nor_loads_ros(armdraw, tmp_path):
    command = armdraw(
        "plan",
        "text:Hi",
        "--text-height",
        400,
        "--out",
        "run",
        program=(sys.executable, "-c", WITHOUT_NODES),
    ).finish()
    files = {path.name for path in (tmp_path / "run").iterdir()}
    assert files == {"summary.json", "strokes.csv", "drawing.svg"}
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    assert min(summary["pen_down_mm"], summary["pen_up_mm"], summary["planned_time_s"]) > 0
    assert "is scaled to" in summary["notices"][0]
    assert f"{summary['planned_time_s'] / 60:.1f} minutes" in command.output
    assert "lifting" in command.output


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"paper": "1500x1500", "size": 900}, "mm from the paper's centre"),
        (
            {"robot": "ur5e", "controller": "computed-torque", "hardware_torque": True}
            | {"size": 150, "speed": 900, "accel": 5000},
            "torque control allows",
        ),
    ],
)
def test_plan_refuses_what_a_drawing_refuses_in_the_same_words(tmp_path, given, cause):
    words = [
        f"--{name.replace('_', '-')}={value}".removesuffix("=True") for name, value in given.items()
    ]
    planned = CliRunner().invoke(make_app("plan"), ["plan", "square", *words, f"--out={tmp_path}"])
    spec, order = prepare("square", Settings(**given, out=str(tmp_path)))
    with LocalGraph(spec) as graph:
        drawn = graph.draw(order)
    assert isinstance(planned.exception, Refusal)
    assert (drawn.status, drawn.message) == ("refused", str(planned.exception))
    assert cause in drawn.message
    assert not list(tmp_path.iterdir())
