"""A leg whose joint loads are known exactly, from Pinocchio's recursive Newton-Euler."""

import numpy as np
import pinocchio as pin
import pytest

from armdraw_gait.analysis import Method
from armdraw_gait.anthropometry import load_segments
from armdraw_gait.smoothing import Butterworth, MovingAverage, derivatives

MASS = 80.0
# Joint, length in m, and Dempster's fractions, from the hip down.
LINKS = (
    ("hip", 0.45, 0.1, 0.433, 0.323),
    ("knee", 0.42, 0.0465, 0.433, 0.302),
    ("ankle", 0.15, 0.0145, 0.5, 0.475),
)
MOMENT_TOLERANCE = 0.15  # N m
INSIDE = slice(100, -100)


def leg_model():
    """Two slides, then three hinges about z. At zero, every link hangs straight down."""
    model, parent, above = pin.Model(), 0, 0.0
    model.gravity.linear = np.array([0.0, -9.81, 0.0])
    for name, slide in (("x", pin.JointModelPX()), ("y", pin.JointModelPY())):
        parent = model.addJoint(parent, slide, pin.SE3.Identity(), name)
    for name, length, mass, centre, radius in LINKS:
        placement = pin.SE3(np.eye(3), np.array([0.0, -above, 0.0]))
        parent, above = model.addJoint(parent, pin.JointModelRZ(), placement, name), length
        tensor = mass * MASS * (radius * length) ** 2 * np.eye(3)
        inertia = pin.Inertia(mass * MASS, np.array([0.0, -centre * length, 0.0]), tensor)
        model.appendBodyToJoint(parent, inertia, pin.SE3.Identity())
    return model


@pytest.fixture(scope="module")
def kick():
    """Markers, forces and the true joint columns of a leg that swings fast under a load."""
    model, time = leg_model(), np.arange(800) / 500
    data = model.createData()
    rates = 2 * np.pi * np.array([0.7, 1.9, 1.5, 1.8, 2.1])
    sizes, phases = np.array([0.2, 0.03, 0.4, 0.5, 0.4]), np.outer(time, rates) + np.arange(5)
    q = np.array([0.3, 1.0, 0.1, -0.6, 1.3]) + sizes * np.sin(phases)
    v, a = sizes * rates * np.cos(phases), -sizes * rates**2 * np.sin(phases)
    rows = []
    for t, state in zip(time, zip(q, v, a, strict=True), strict=True):
        pin.forwardKinematics(model, data, state[0])
        mt5 = data.oMi[5].act(np.array([0.0, -LINKS[2][1], 0.0]))
        force = np.array([90 * np.cos(5 * t), 600 + 200 * np.sin(7 * t), 0.0])
        point = np.array([mt5[0] - 0.03, 0.0, 0.0])
        loads = pin.StdVec_Force()
        for _ in range(5):
            loads.append(pin.Force.Zero())
        loads.append(data.oMi[5].actInv(pin.Force(force, np.cross(point, force))))
        poses = [data.oMi[joint].copy() for joint in (3, 4, 5)]
        torque = pin.rnea(model, data, *state, loads)
        row = {"fx": force[0], "fy": force[1], "cop_x": point[0], "mt5_x": mt5[0], "mt5_y": mt5[1]}
        for index, ((name, *_), pose) in enumerate(zip(LINKS, poses, strict=True), 2):
            row[f"{name}_x"], row[f"{name}_y"], _ = pose.translation
            row[f"{name}_fx"], row[f"{name}_fy"], _ = pose.rotation @ data.f[index + 1].linear
            row[f"{name}_moment"], row[f"{name}_angle"] = torque[index], state[0][index]
            row[f"{name}_power"] = torque[index] * state[1][index]
        rows.append(row)
    columns = {"time_s": time} | {name: np.array([row[name] for row in rows]) for name in rows[0]}
    forces = {name: columns[name] for name in ("time_s", "fx", "fy", "cop_x")}
    points = [f"{name}_{axis}" for name in ("hip", "knee", "ankle", "mt5") for axis in "xy"]
    return {name: columns[name] for name in ("time_s", *points)}, forces, columns


@pytest.mark.parametrize("smoothing", [Butterworth(30), MovingAverage(3)])
def test_every_column_matches_pinocchio(kick, solve, smoothing):
    markers, forces, truth = kick
    tolerances = {
        "moment": MOMENT_TOLERANCE,
        "fx": 0.5,
        "fy": 0.5,
        "angle": 1e-3,
        "power": 1.0,
        "s": 1e-9,
    }
    for name, column in solve(markers, forces, MASS, Method(smoothing)).columns().items():
        error = (column - truth[name])[INSIDE]
        if name == "ankle_angle":  # Its zero is the level sole, which this leg does not have.
            error -= error.mean()
        assert np.abs(error).max() < tolerances[name.split("_")[1]], name


@pytest.mark.parametrize(
    ("segment", "joint"), [("foot", "ankle"), ("shank", "knee"), ("thigh", "hip")]
)
def test_the_kick_feels_each_rotational_inertia(kick, solve, tmp_path, segment, joint):
    markers, forces, truth = kick
    (tmp_path / "points.yaml").write_text(f"{segment}: {{radius_of_gyration: 0}}")
    method = Method(Butterworth(30), table=load_segments(tmp_path / "points.yaml"))
    moment = solve(markers, forces, MASS, method).joints[joint].moment
    assert np.abs(moment - truth[f"{joint}_moment"])[INSIDE].max() > 2 * MOMENT_TOLERANCE


def test_butterworth_halves_its_cutoff_with_no_lag():
    wave = np.sin(2 * np.pi * 6 * np.arange(1000) / 200)
    np.testing.assert_allclose(Butterworth(6)(wave, 1 / 200)[INSIDE], wave[INSIDE] / 2, atol=1e-4)


def test_smoothing_after_each_derivative_scales_a_wave_each_time():
    step, rate = 0.01, 30.0
    wave = np.sin(rate * step * np.arange(400))
    gain = np.sin(2.5 * rate * step) / (5 * np.sin(rate * step / 2)) * np.sin(rate * step) / step
    _, acceleration = derivatives(wave, step, lambda values: MovingAverage(5)(values, step))
    np.testing.assert_allclose(acceleration[INSIDE], -(gain**2) * wave[INSIDE], atol=1e-6)
