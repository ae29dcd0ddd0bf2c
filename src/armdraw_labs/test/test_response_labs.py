"""The labs of one joint's loop and of impedance, against their closed forms."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, signal

from armdraw_common.errors import Refusal
from armdraw_labs.outcome import meanings_table
from armdraw_labs.runner import run_lab

T = 0.001
KP, KD = 900, 30
UNDERDAMPED = {"controllers": "computed-torque", "gains": f"kp={KP},kd={KD}"}


@pytest.fixture
def lab(tmp_path, plots):
    def lab(name, **options):
        outcome, _ = run_lab(name, options, tmp_path / "out")
        assert all(meaning for _, meaning in meanings_table(outcome.results, outcome.terms))
        return outcome

    return lab


def test_a_small_step_is_that_of_the_sampled_second_order_loop(lab):
    outcome = lab("step-response", **UNDERDAMPED, plants="ideal", step=-0.001, joint=2)
    poles = [1, KP * T**2 + KD * T - 2, 1 - KD * T]  # Of semi-implicit Euler under PD.
    [expected] = signal.dstep(([KP * T**2, 0], poles, T), n=400)[1]
    assert outcome.tables["computed-torque"]["angle_rad"] == approx(
        -0.001 * expected[:, 0], abs=1e-8
    )
    figures = outcome.results["computed-torque"]  # A damping ratio of 0.5, at 30 rad/s:
    assert figures["overshoot"] == approx(100 * np.exp(-np.pi / np.sqrt(3)), abs=1)
    assert figures["rise_ms"] == approx(1000 * 1.638 / 30, rel=0.02)
    assert figures["settling_ms"] == approx(1000 * 8.076 / 30, rel=0.03)


@pytest.mark.parametrize("joint", [1, 2, 5])
def test_the_ideal_servo_takes_a_large_step_sooner_than_one_that_lags(lab, joint):
    ideal, lagging = lab("step-response", controllers="servo", joint=joint).results.values()
    assert ideal["rise_ms"] < lagging["rise_ms"] and ideal["settling_ms"] < lagging["settling_ms"]
    assert max(ideal["overshoot"], lagging["overshoot"]) < 2


def test_the_margins_are_those_of_the_sampled_loop(lab):
    def loop(hz):
        z = np.exp(2j * np.pi * hz * T)
        return (KP * T**2 * z + KD * T * (z - 1)) / (z - 1) ** 2

    figures = lab("frequency-response", **UNDERDAMPED, lowest=1).results["computed-torque"]
    crossover = optimize.brentq(lambda hz: abs(loop(hz)) - 1, 1, 100)
    margin = np.degrees(np.angle(-loop(crossover)))
    assert figures == approx(
        {
            "linear": True,
            "crossover_hz": crossover,
            "phase_margin": margin,
            "delay_margin_ms": 1000 * margin / 360 / crossover,
            "gain_margin": -20 * np.log10(abs(loop(500))),
            "peak_sensitivity": (1 / np.abs(1 + loop(np.arange(1, 500, 0.1)))).max(),
            "bandwidth_hz": optimize.brentq(
                lambda hz: abs(1 + 1 / loop(hz)) - 10 ** (3 / 20), 3, 100
            ),
        },
        rel=0.02,
    )


def test_an_unstable_loop_has_no_margins_and_the_servo_has_its_lags_bandwidth(lab):
    options = {"controllers": "servo,computed-torque", "gains": "kd=2100", "plants": "realistic"}
    servo, unstable = lab("frequency-response", **options, lowest=2).results.values()
    assert servo["bandwidth_hz"] == approx(1 / (2 * np.pi * 0.03), rel=0.03)
    assert set(unstable.values()) == {False, None}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"joint": 7}, "has 6"),
        ({"controllers": "servo", "gains": "kp=1"}, "no --gains"),
        ({"controllers": "pd,pd"}, "same name"),
        ({"robot": "ur5e"}, "over 0.04 rad"),
        ({"step": 0}, "too small"),
    ],
)
def test_a_step_that_cannot_be_measured_is_refused(lab, options, cause):
    with pytest.raises(Refusal, match=cause):
        lab("step-response", **options)


def test_the_force_is_that_of_two_springs_in_series(lab, tmp_path):
    rows = [f"{x},{y},-0.5" for x in (-150, 0, 150) for y in (-105, 0, 105)]
    (tmp_path / "low.csv").write_text("\n".join(["x_mm,y_mm,z_mm", *rows]))
    plant = f"{{base: ideal, surface: {tmp_path}/low.csv, pen_drag: 0}}"
    outcome = lab("impedance", plant=plant, stiffness="3000", length=20, speed=25, damping=300)
    assert outcome.results["computed-torque"]["inked"] == 0
    force = (1.2 + 3000 * (0.0015 - 0.0005)) * 1000 / (1000 + 3000)
    assert outcome.tables["impedance-3000"]["force_n"][-1] == approx(force, rel=0.03)
