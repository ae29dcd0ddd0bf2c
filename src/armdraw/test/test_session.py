"""A session's graph, against the same drawing in one process."""

import os
import signal

import numpy as np
import pytest

import armdraw

CORNER = [(0, 0), (0.01, 0), (0.01, 0.01)]


def test_a_session_draws_with_a_notebooks_laws_as_simulate_does(ros_domain, tmp_path):
    class Gains(armdraw.Gains):
        kp: float = 1.0

    class Stiff(armdraw.TorqueController):
        gains_type = Gains

        def torque(self, q, v, q_d, v_d, a_d):
            feedback = self.gains.kp * (q_d - q) + 200 * (v_d - v)
            return self.dynamics.inverse_dynamics(q, v, a_d + feedback)

    class Newton(armdraw.CartesianLaw):
        share: float = 0.0

        def command(self, q, last, wanted, target, period):
            pose, jacobian = self.cell.pen_pose_and_jacobian(q)
            step = armdraw.pose_error(pose, target) - armdraw.pose_error(pose, wanted)
            return last + self.share * np.linalg.solve(jacobian, step)

    options = {"controller": Stiff, "scheme": Newton, "gains": {"kp": 1e4, "share": 1}}
    before = dict(os.environ), signal.getsignal(signal.SIGINT)
    with armdraw.Session(fast=True, speed=30, **options) as session:
        first = session.draw(CORNER)
        with pytest.raises(armdraw.Refusal, match="fixed for a session"):
            session.draw(CORNER, robot="ur5e")
        second = session.draw(CORNER, speed=60, out=tmp_path / "run")
        assert session.domain == ros_domain
        assert (dict(os.environ), signal.getsignal(signal.SIGINT)) == before
    with pytest.raises(armdraw.Refusal, match="closed"):
        session.draw(CORNER)
    assert (first.status, second.status, second.folder) == ("done", "done", tmp_path / "run")
    assert second.summary["draw_time_s"] < 0.8 * first.summary["draw_time_s"]
    assert np.allclose(second.q[0], first.q[-1], atol=1e-4)
    here = armdraw.simulate(CORNER, speed=30, **options)
    [graph_ink], [own_ink] = first.ink, here.ink
    assert np.linalg.norm(graph_ink[:, None] - own_ink, axis=2).min(axis=1).max() < 1e-5
    assert first.summary["J_tau"] == pytest.approx(here.summary["J_tau"], rel=0.01)
    assert (first.trace["law_s"][first.trace["pen_down"] > 0] > 0).all()


def test_a_real_robot_is_refused_without_a_yes_before_any_graph_starts(tmp_path, monkeypatch):
    monkeypatch.setattr("armdraw.session.Session", None)
    (cell := tmp_path / "cell.yaml").write_text(
        "format_version: 1\npen: {tip_m: [0, 0, 0.12]}\nsafety: {speed_cap_m_s: 0.1}\n"
        "paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, -1.5707963]}\n"
    )
    with pytest.raises(armdraw.Refusal, match="yes=True"):
        armdraw.draw("circle", target="robot", cell=cell)
