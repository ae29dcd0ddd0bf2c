"""The two labs with reference values, and the same labs against loops in closed form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from armdraw_labs.labs import adaptive_pendulum, pd_vs_ct

WITH_GRAVITY = {
    "pd": (0.371772472, 3409.45795, "0.1841"),
    "pd-gravity": (0.0289901136, 3466.2075, "0.002872"),
    "computed-torque": (0.0327664105, 3517.98576, "1.247e-05"),
}
WEIGHTLESS = {
    "pd": (0.0289901136, 35.0716062, "0.002872"),
    "computed-torque": (0.0327664105, 79.3728692, "1.247e-05"),
}


@pytest.mark.parametrize(("gravity", "expected"), [(True, WITH_GRAVITY), (False, WEIGHTLESS)])
def test_pd_vs_ct_matches_its_reference_values(gravity, expected):
    outcome = pd_vs_ct.run(pd_vs_ct.Options(gravity=gravity))
    for law, (error, effort, late) in expected.items():
        figures = outcome.results[law]
        costs = [figures[name] for name in ("J_e", "J_tau", "J_max")]
        assert_allclose(costs, [error, effort, 0.5], rtol=1e-6)
        assert f"{figures['rms_after_2s']:.4g}" == late
    assert "13% larger" in outcome.finding
    assert "230 times smaller" in outcome.finding


def test_pd_vs_ct_is_right_for_another_arm_and_other_gains():
    (m1, m2), (c1, c2), (i1, i2), length, g, step = (
        (2, 0.7),
        (0.3, 0.4),
        (0.2, 0.05),
        0.8,
        3.7,
        2e-3,
    )
    kp, kd, weights = np.array([40, 90]), np.array([9, 5]), np.array([2, 3])
    options = pd_vs_ct.Options(
        masses=[m1, m2], centres=[c1, c2], inertias=[i1, i2], length=length, g=g, step=step,
        kp=kp.tolist(), kd=kd.tolist(), weights=weights.tolist(),
        amplitude=0.3, frequency=2, start=[0.1, -0.2], duration=1,
    )  # fmt: skip
    for law, figures in pd_vs_ct.run(options).results.items():
        q, v, costs = np.array([0.1, -0.2]), np.zeros(2), np.zeros(2)
        for time in np.arange(500) * step:
            q_d = 0.3 * np.array([np.sin(2 * time), np.cos(2 * time)])
            feedback = kp * (q_d - q) + kd * (2 * q_d[::-1] * [1, -1] - v)
            outer, coupling = i2 + m2 * c2**2, m2 * length * c2
            mixed = outer + coupling * np.cos(q[1])
            inner = i1 + m1 * c1**2 + m2 * length**2 + 2 * mixed - outer
            mass = np.array([[inner, mixed], [mixed, outer]])
            spin = coupling * np.sin(q[1]) * np.array([-2 * v[0] * v[1] - v[1] ** 2, v[0] ** 2])
            weight = g * m2 * c2 * np.cos(q.sum()) * np.ones(2)
            weight[0] += g * (m1 * c1 + m2 * length) * np.cos(q[0])
            torque = {
                "pd": feedback,
                "pd-gravity": feedback + weight,
                "computed-torque": mass @ (feedback - 4 * q_d) + spin + weight,
            }[law]
            costs += step * np.array([weights @ (q_d - q) ** 2, torque @ torque])
            v = v + step * np.linalg.solve(mass, torque - spin - weight)
            q = q + step * v
        assert_allclose([figures["J_e"], figures["J_tau"]], costs, rtol=1e-8)
        assert figures["rms_after_0.5s"] > 0


def test_computed_torque_nears_its_error_equation_as_the_step_shrinks():
    gaps = []
    for step in (1e-3, 1e-4):
        table = pd_vs_ct.run(pd_vs_ct.Options(step=step, duration=0.3)).tables["computed-torque"]
        critically_damped = 0.25 * table["time_s"] * np.exp(-10 * table["time_s"])
        gaps.append(np.abs(table["q1_desired"] - table["q1"] - critically_damped).max())
    assert gaps[1] < gaps[0] / 9 < 2e-5


def test_adaptive_pendulum_matches_its_reference_values():
    outcome = adaptive_pendulum.run(adaptive_pendulum.Options())
    trace, sines = outcome.tables["trace"], outcome.tables["sum-of-sines"]
    angles = np.interp([1, 2, 5, 10], trace["time_s"], trace["q"])
    assert_allclose(angles, [0.37715755, 0.44971736, 0.49865082, 0.50023599], rtol=0, atol=1e-8)
    estimates = [figures["final_estimates"] for figures in outcome.results.values()]
    assert_allclose(estimates[0], [7.381, 4.412, 3.024], atol=5e-4)
    assert_allclose(estimates[1], [2, 0.5, 3], rtol=0.03)
    assert trace["theta1"].min() == pytest.approx(-11.3, abs=0.05)
    for case in (trace, sines):
        assert (np.diff(case["lyapunov"][::1000]) < 0).all()


@pytest.mark.parametrize("truth", [(1.0, 0.0, 9.0), (0.8, 2.0, -1.0), (3.0, 0.2, 0.0)])
def test_adaptive_pendulum_is_right_for_other_parameters(truth):
    gamma, estimate = np.array([0.5, 2, 3]), np.array([1.0, 0.0, -2.0])
    options = adaptive_pendulum.Options(
        true_params=list(truth), gamma=gamma.tolist(), initial_params=estimate.tolist(),
        slope=4, kd=8, start=0.2, target=-0.4, duration=1, sine_duration=0.01,
    )  # fmt: skip
    q, v = 0.2, 0.0
    for _ in range(1000):
        regressor = np.array([-4 * v, 4 * (-0.4 - q), np.cos(q)])
        sliding = v - regressor[1]
        torque = regressor @ estimate - 8 * sliding
        estimate = estimate - 0.001 * gamma * regressor * sliding
        v += 0.001 * (torque - truth[1] * v - truth[2] * np.cos(q)) / truth[0]
        q += 0.001 * v
    figures = adaptive_pendulum.run(options).results["fixed-target"]
    assert_allclose([figures["final_q"], *figures["final_estimates"]], [q, *estimate], atol=1e-9)
