"""Each lab writes its folder and makes its point, checked by a closed form where there is one."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from armdraw_common.errors import Refusal, RunFailure
from armdraw_labs.outcome import meanings_table
from armdraw_labs.planar import Planar
from armdraw_labs.runner import run_lab

UNIT = re.compile(r", (m|mm|s|Hz|rad|kg|J|N m|no unit)|units|iteration|number")


def assert_explained(outcome):
    """Every figure is defined, and every axis that shows numbers says in what."""
    assert outcome.experiment
    assert all(meaning for _, meaning in meanings_table(outcome.results, outcome.terms))
    for axes in (axes for section in outcome.sections for axes in section.figure.axes):
        assert UNIT.search(axes.get_ylabel() or axes.get_title()) or "N² m² s" in axes.get_title()
        assert UNIT.search(axes.get_xlabel()) or not len(axes.get_xticks())


@pytest.fixture
def lab(tmp_path, unspaced_plots):
    def lab(name, **options):
        outcome, folder = run_lab(name, options, tmp_path / "out")
        assert "<img" in (folder / "report.html").read_text(encoding="utf-8")
        assert_explained(outcome)
        for table in outcome.tables:
            cells = np.loadtxt(folder / f"{table}.csv", delimiter=",", skiprows=1)
            assert np.isfinite(cells).all()
        return json.loads((folder / "summary.json").read_text())["results"]

    return lab


def test_adaptive_pendulum_writes_its_trace(lab, tmp_path):
    lab("adaptive-pendulum", duration=0.1, sine_duration=0.1)
    rows = (tmp_path / "out" / "trace.csv").read_text().splitlines()
    assert rows[0].startswith("time_s,q,theta1,theta2,theta3")
    assert rows[-1].startswith("0.1,")


def test_pd_vs_ct_heads_its_table_with_units_and_lists_no_idle_option(lab, tmp_path):
    lab("pd-vs-ct", duration=0.1, settled=0.05, gravity=False)
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "<th>J_e, <span>rad² s</span></th>" in page
    assert "<th>rms after 0.05s, <span>rad</span></th>" in page
    assert ">--g<" not in page


def test_adaptive_payload_finds_the_mass(lab):
    results = lab("adaptive-payload", payload=1.3, duration=4)
    assert results["adaptive"]["payload_estimate_kg"] == approx(1.3, rel=0.03)
    assert results["adaptive"]["equivalent_payload_kg"] == approx(1.3, rel=0.03)
    fixed, learning = (figures["late_tool_error_mm"] for figures in results.values())
    assert learning < fixed / 20


def test_gravity_sags_until_the_spring_carries_the_weight(lab):
    results, q = lab("gravity", duration=4), np.array([0.8, -0.5])
    for _ in range(50):
        sag = 9.81 * (0.5 * np.cos(q.sum()) + np.array([1.5 * np.cos(q[0]), 0])) / [100, 80]
        q = [0.8, -0.5] - sag
    assert results["fixed-pd"]["final_error"] == approx(np.linalg.norm(sag), rel=1e-4)
    assert results["fixed-pd-gravity"]["final_error"] < 1e-5
    assert 1e-3 < results["trajectory-pd-gravity"]["rms_second_half"] < 0.05


def test_profiles_of_a_quarter_turn(lab):
    results = lab("profiles", start="1,1", end="-1,1", duration=1)
    assert results["cubic"]["peak_velocity"] == approx(1.5 * np.pi / 2)
    assert results["quintic"]["peak_velocity"] == approx(1.875 * np.pi / 2)
    assert results["cubic"]["torque_jump"] == approx(1.7 * 6 * np.pi / 2)
    assert results["quintic"]["torque_jump"] < 1e-9
    assert results["joint-space"]["off_line_m"] == approx(np.sqrt(2) - 1)
    assert results["cartesian"]["off_line_m"] < 1e-12


def test_workspace(lab):
    results = lab("workspace", target="1,1")
    assert results["elbow-up"]["q"] == approx([np.pi / 2, -np.pi / 2])
    assert results["elbow-down"]["q"] == approx([0, np.pi / 2])
    assert results["reach"] == approx({"nearest_m": 0, "farthest_m": 2})
    assert results["most-manipulable"]["manipulability"] == approx(1)


def test_pick_and_place_arrives_only_with_gravity_compensation(lab):
    results = lab("pick-and-place", waypoints="1,0.9,1.5,0.3,1.5,-0.1")
    assert results["pd"]["waypoint_miss_mm"] > 20
    assert results["pd-gravity"]["waypoint_miss_mm"] < 0.1


def test_on_the_circle_pds_lag_grows_with_the_square_of_the_speed(lab):
    errors = {case: row["tip_error_mm"] for case, row in lab("circle", speeds="0.5,1").items()}
    assert errors["pd-gravity-1"] / errors["pd-gravity-0.5"] == approx(4, rel=0.1)
    assert errors["pd-1"] > errors["pd-gravity-1"] > 20 * errors["computed-torque-1"]


def test_joint_motion_is_the_derivative_of_ik():
    arm, times = Planar(), np.array([[-1e-4], [0], [1e-4]])
    velocity, acceleration = np.array([[0.3, -0.8]]), np.array([[1.0, 0.4]])
    q = arm.ik([1.1, 0.4] + velocity * times + acceleration * times**2 / 2, "down")
    v, a = arm.joint_motion(q[1:2], velocity, acceleration)
    assert_allclose(v[0], (q[2] - q[0]) / 2e-4, atol=1e-6)
    assert_allclose(a[0], (q[2] - 2 * q[1] + q[0]) / 1e-8, atol=1e-6)


def test_past_the_edge_only_damping_keeps_the_steps_small(lab):
    results = lab("singularity-edge")
    assert results["pinv-1.99"]["converged"]
    assert results["dls-2.05"]["final_error_m"] == approx(0.05, abs=1e-5)
    assert results["dls-2.05"]["largest_step_rad"] < 1 < results["pinv-2.05"]["largest_step_rad"]


def test_only_the_higher_order_difference_confirms_the_jacobian(lab):
    errors = {case: figures["max_error"] for case, figures in lab("jacobian").items()}
    assert errors["fourth-order"] < 1e-10 < errors["central"] < errors["forward"]
    assert errors["poe-vs-dh"] < 1e-12


def test_every_measure_of_manipulability_vanishes_at_zero(lab):
    results = lab("manipulability")
    assert len(results) == 6
    for figures in results.values():
        assert figures["at_zero"] < 1e-12 < 0.01 < figures["largest"]
        assert figures["least_at_rad"] == 0


def test_ik_converges_at_the_rate_of_its_step(lab):
    results = lab("ik-steps")
    for figures in results.values():
        assert max(figures["mujoco_miss_m"], figures["mujoco_miss_rad"]) < 1e-6
    ratio = results["step-0.1"]["iterations"] / results["step-0.5"]["iterations"]
    assert ratio == approx(np.log(0.5) / np.log(0.9), rel=0.1)
    assert results["step-1"]["iterations"] < 7


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("pd_vs_ct", {}, "Choose from: pd-vs-ct"),
        ("pd-vs-ct", {"kp": "1,2,3"}, "--kp 1,2,3.*100,80"),
        ("pd-vs-ct", {"kd": "nan,1"}, "--kd"),
        ("pd-vs-ct", {"step": "1e-6"}, "10000000 steps"),
        ("adaptive-pendulum", {"true_params": "0,1,1"}, "inertia must be positive"),
        ("pd-vs-ct", {"gravity": False, "g": 3.7}, "--g has no effect with --no-gravity"),
        ("pd-vs-ct", {"settled": 10}, "--settled must be"),
        ("pd-vs-ct", {"length": "0"}, "--length 0"),
        ("gravity", {"amplitude": 0, "frequency": 3}, "--frequency has no effect"),
        ("jacobian", {"smallest_step": 0.5}, "must be smaller"),
        ("workspace", {"target": "3,0"}, "out of reach"),
        ("circle", {"centre": "1.7,0"}, "singularity"),
        ("pick-and-place", {"waypoints": "1,1,1,0,1"}, "an x and a y"),
    ],
)
def test_bad_options_are_refused_and_write_nothing(lab, tmp_path, name, options, words):
    with pytest.raises(Refusal, match=words):
        lab(name, **options)
    assert not list(tmp_path.iterdir())


def test_unstable_gains_fail_with_the_cause(lab):
    with pytest.raises(RunFailure, match=r"pd.*gains"):
        lab("pd-vs-ct", kd="5000,5000")


@pytest.mark.parametrize("file", ["summary.json", "q3.csv"])
def test_nothing_is_overwritten(lab, tmp_path, file):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / file).write_text("mine")
    with pytest.raises(Refusal, match="never overwritten"):
        lab("manipulability")
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]


def test_learning_diverges_under_the_plain_law_and_converges_with_a_lead(lab):
    plain, filtered, inverse = lab("learning", trials=7).values()
    assert plain["last_error"] > 2 * plain["best_error"]
    assert inverse["last_error"] < filtered["last_error"] / 5 < filtered["first_error"] / 250
