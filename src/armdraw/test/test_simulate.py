"""plan and simulate, as a notebook uses them."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from scipy import signal
from scipy.interpolate import CubicSpline

import armdraw
from armdraw_labs.simulation import Rig, clock
from armdraw_model import load_cell

LINE = np.array([[0, 0], [0.02, 0]])
HOME = load_cell().arm.home

OWN_SCHEME = """
import numpy as np
import armdraw

class Newton(armdraw.CartesianLaw):
    share: float = 1.0

    def command(self, q, last, wanted, target, period):
        pose, jacobian = self.cell.pen_pose_and_jacobian(q)
        return q + self.share * np.linalg.solve(jacobian, armdraw.pose_error(pose, target))
"""

UNTOUCHED = """
import os, signal, sys, threading
def state():
    return dict(os.environ), [*map(signal.getsignal, (2, 15, 20))], threading.active_count()
before = state()
import armdraw
armdraw.plan("text:I", size=400)
armdraw.simulate([(0, 0), (0.002, 0)])
assert state() == before
assert not {"rclpy", "matplotlib"} & set(sys.modules) and not os.listdir()
"""


def test_nothing_is_printed_written_or_changed_and_ros_is_not_loaded(tmp_path):
    run = subprocess.run([sys.executable, "-c", UNTOUCHED], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


def test_arrays_files_and_lists_of_them_are_drawings(tmp_path):
    (file := tmp_path / "line.csv").write_text("x_mm,y_mm\n0,0\n20,0\n")
    for what, options in [(file, {}), (LINE, {}), ((1e3 * LINE).tolist(), {"units": "mm"})]:
        assert np.allclose(armdraw.plan(what, **options).strokes, [LINE - [0.01, 0]])
    row = armdraw.plan([file, [LINE, LINE + 0.005]])
    assert row.summary["pen_down_mm"] == pytest.approx(60)
    assert np.ptp(np.concatenate(row.strokes), axis=0) == pytest.approx([0.055, 0.005])


@pytest.mark.parametrize(
    ("what", "options", "cause"),
    [
        ([], {}, "shape"),
        (np.zeros((4, 3)), {}, r"shape \(4, 3\)"),
        ([[0, 0], [1]], {}, "cannot be drawn"),
        ([[0, 0], [np.nan, 1]], {}, "not finite"),
        (LINE, {"sped": 1}, "Did you mean speed"),
        (LINE, {"controller": dict}, "must subclass TorqueController"),
        (LINE, {"controller": "nowhere.py:Law"}, "no Python file"),
        (LINE, {"gains": {"kp": 1}}, "no --gains"),
        (LINE, {"controller": "pd", "gains": "pdd.kp=1"}, "section pdd"),
        (LINE, {"controller": "pd", "gains": "kp=[1"}, "Cannot read the gains"),
        (LINE, {"scheme": "resolved-rate", "gains": {"gain": -1}}, "gain is -1"),
        (LINE, {"target": "mock"}, "armdraw.draw"),
        (LINE, {"paper": "3000x3000", "size": 2500}, "reach"),
        (armdraw.Reference([0, 1], np.zeros((2, 2))), {}, "2 joints"),
        (armdraw.Reference([0, 1], [HOME, HOME]), {"scheme": "resolved-rate"}, "no effect"),
    ],
)
def test_wrong_input_is_refused(what, options, cause):
    with pytest.raises(armdraw.Refusal, match=cause):
        armdraw.simulate(what, **options)


def test_the_planned_trajectory_has_the_velocities_of_its_angles(tmp_path):
    with armdraw.plan(LINE).export(tmp_path / "joints.csv").open() as file:
        names, *rows = csv.reader(file)
    table = np.array(rows, dtype=float)
    times, q, v, down = table[:, 0], table[:, 1:7], table[:, 7:13], table[:, 13] > 0
    assert names[7] == "shoulder_pan_joint_velocity"
    assert np.allclose(q[0], HOME)
    assert np.abs(np.gradient(q, times, axis=0) - v).max() < 0.05 * np.abs(v).max()
    assert np.allclose(load_cell().pen_pose(q[down])[:, 1:3, 3], 0, atol=1e-5)
    with pytest.raises(armdraw.Refusal, match="never overwritten"):
        armdraw.plan(LINE).export(tmp_path / "joints.csv")


def test_a_scheme_from_a_file_takes_gains_and_each_law_gets_its_own(tmp_path, plots):
    (file := tmp_path / "mine.py").write_text(OWN_SCHEME)
    full = armdraw.simulate(LINE, scheme=f"{file}:Newton")
    options = {"controller": "computed-torque", "gains": "share=0.2,kp=9000"}
    weak = armdraw.simulate(LINE, scheme=f"{file}:Newton", **options)
    assert full.summary["path_error_mm"]["max"] < 0.05
    assert weak.summary["J_max"] > 5 * full.summary["J_max"]
    saved = json.loads((weak.save(tmp_path / "run") / "summary.json").read_text())
    assert saved["scheme_gains"] == {"share": 0.2}
    assert saved["controller_gains"]["kp"] == [9000] * 6
    assert (tmp_path / "run" / "report.html").exists()


def test_a_scheme_that_raises_aborts_the_run_and_is_named():
    class Broken(armdraw.CartesianLaw):
        def command(self, q, last, wanted, target, period):
            raise ValueError("<b>")

    result = armdraw.simulate(LINE, scheme=Broken)
    assert result.status == "aborted"
    assert "Broken raised ValueError: &lt;b&gt;" in result._repr_html_()


def test_every_scheme_is_charged_for_the_same_motion():
    runs = [armdraw.simulate(LINE, scheme=scheme) for scheme in ("ik", "resolved-rate")]
    assert runs[0].summary["J_tau"] == pytest.approx(runs[1].summary["J_tau"], rel=0.015)


def test_the_effort_and_the_time_of_a_chattering_law_are_counted_at_its_own_rate():
    asked = []

    class Chatter(armdraw.TorqueController):
        def torque(self, q, v, q_d, v_d, a_d):
            push = np.array([100.0, 100, 100, 10, 10, 10]) * (-1) ** len(asked)
            asked.append(self.dynamics.gravity(q) + push)
            return asked[-1]

    result = armdraw.simulate(armdraw.Reference([0, 0.2], [HOME, HOME]), controller=Chatter)
    assert result.summary["J_tau"] == pytest.approx(0.001 * np.square(asked).sum(), rel=1e-4)
    assert result.summary["compute_ms"]["median"] > 0


def test_a_reference_costs_the_same_at_any_spacing():
    def swing(times):
        return armdraw.Reference(times, HOME + 0.1 * np.sin(4 * times)[:, None])

    uneven = 5 + 0.8 * np.linspace(0, 1, 30) ** 1.3
    references = [swing(5 + clock(0.8)), swing(5 + clock(0.8, 0.02)), swing(uneven)]
    costs = [Rig(load_cell()).run("pd-gravity", None, each).costs()["J_e"] for each in references]
    costs += [armdraw.simulate(each, controller="pd-gravity").summary["J_e"] for each in references]
    assert costs == pytest.approx([costs[0]] * 6, rel=0.02)


@pytest.mark.parametrize(
    ("call", "option"), [(armdraw.plan, {"view": True}), (armdraw.simulate, {"namespace": "left"})]
)
def test_an_option_of_the_graph_is_refused_where_none_runs(call, option):
    with pytest.raises(armdraw.Refusal, match=next(iter(option))):
        call("square", **option)


def test_a_servo_rings_as_its_transfer_function_does():
    times = np.linspace(0, 1, 126)
    turn = 0.01 * np.sin(np.pi * np.minimum(times / 0.2, 1) / 2) ** 4
    q = load_cell().arm.home + np.outer(turn, np.eye(6)[0])
    plant = {"base": "ideal", "servo_lag_s": 0.01, "servo_resonance_hz": 5, "servo_damping": 0.2}
    moved = armdraw.simulate(armdraw.Reference(times, q), plant=plant).q[:, 0] - q[0, 0]
    omega, fine = 2 * np.pi * 5, np.linspace(0, 1, 1001)
    system = ([1], np.polymul([1 / omega**2, 0.4 / omega, 1], [0.01, 1]))
    expected = signal.lsim(system, CubicSpline(times, turn)(fine), fine)[1][::8]
    assert expected.max() > 0.012 and moved == pytest.approx(expected, abs=2e-6)
    with pytest.raises(armdraw.Refusal, match="give servo_resonance_hz too"):
        armdraw.simulate("square", plant={"servo_damping": 0.2})


def test_a_command_is_followed_and_its_target_is_what_is_measured():
    times, home = np.linspace(0, 0.4, 51), load_cell().arm.home
    target = armdraw.Reference.fixed(times, home)
    command = armdraw.Reference(
        times, home + np.outer(np.sin(np.pi * times / 0.8) ** 4, [0.01] * 6)
    )
    run = armdraw.simulate(target, command=command)
    assert run.q == pytest.approx(command.q, abs=2e-5)
    assert run.summary["J_max"] == pytest.approx(0.01 * 6**0.5, rel=0.01)
    with pytest.raises(armdraw.Refusal, match="the same span"):
        armdraw.simulate(target, command=armdraw.Reference.fixed(times / 2, home))

    def aside(times, tips):
        return tips + np.outer(np.sin(np.pi * times / times[-1]) ** 2, [0, 0.001, 0])

    run = armdraw.simulate([(0, 0), (0.01, 0)], command=aside)
    assert run.summary["path_error_mm"]["max"] == pytest.approx(1, abs=0.01)
