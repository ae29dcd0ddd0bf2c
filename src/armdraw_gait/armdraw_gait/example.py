"""A synthetic trial with the shapes of level walking. Nobody was measured for it."""

from pathlib import Path

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline

from armdraw_gait.inverse_dynamics import GRAVITY
from armdraw_metrics.storage.tables import write_csv
from armdraw_model.arrays import Array

MASS = 70.0  # kg
_STRIDE_S, _STANCE = 1.1, 0.61
_THIGH, _SHANK = 0.43, 0.42  # m
# Points of a level foot from its ankle, as x + iy in m. The last two are on the sole.
_FOOT = {"heel": -0.06 - 0.05j, "mt5": 0.12 - 0.055j, "toe": 0.19 - 0.055j}
_SOLE = (-0.045 - 0.075j, 0.16 - 0.075j)
# Degrees at every tenth of a stride, from heel strike.
_THIGH_FLEXION = (23, 20, 10, -2, -12, -19, -10, 12, 24, 25)
_KNEE_FLEXION = (4, 17, 15, 8, 5, 12, 38, 62, 50, 15)
_FOOT_PITCH = (19, 1, 0, -1, -5, -20, -58, -58, -25, 9)


def write_example(folder: Path) -> tuple[Path, Path]:
    """Write markers at 100 Hz with 0.5 mm of noise and forces at 1 kHz, and return their paths."""
    time = np.arange(2301) / 1000
    phase = (time / _STRIDE_S - 0.25) % 1
    leg, pressure = _leg(phase)
    # The hip moves so that the point of the sole that bears the weight does not slide.
    other_phase = (phase + 0.5) % 1
    own, other = _bearing(phase), _bearing(other_phase)
    velocity = (own * _hip_velocity(phase) + other * _hip_velocity(other_phase)) / (own + other)
    stride = time < _STRIDE_S
    hip = cumulative_trapezoid(velocity - 1j * velocity[stride].imag.mean(), time, initial=0)
    hip -= 1j * np.average((hip + pressure).imag, weights=own)

    upward = own * MASS * GRAVITY / (own + other)[stride].mean()
    aim = 0.25j - pressure  # In walking, the force points at a spot above the hip.
    forces = {"time_s": time, "fx": upward * aim.real / aim.imag, "fy": upward}
    forces["cop_x"] = np.where(own > 0, (hip + pressure).real, 0.0)

    noise, markers = np.random.default_rng(0), {"time_s": time[::10]}
    for name, point in leg.items():
        seen = (hip + point)[::10]
        for axis, values in (("x", seen.real), ("y", seen.imag)):
            markers[f"{name}_{axis}"] = noise.normal(values, 0.0005)
    paths = folder / "synthetic_markers.csv", folder / "synthetic_forces.csv"
    for path, columns in zip(paths, (markers, forces), strict=True):
        write_csv(path, {name: values.round(5) for name, values in columns.items()})
    return paths


def _leg(phase: Array, rolled: Array | None = None) -> tuple[dict[str, Array], Array]:
    """Return the markers and the centre of pressure, from the hip, as x + iy in m.

    The centre of pressure is where it lies on the sole at the phase ``rolled``.
    """
    angles = np.radians([_THIGH_FLEXION, _KNEE_FLEXION, _FOOT_PITCH])
    looped = np.hstack([angles, angles[:, :1]])
    thigh, flexion, pitch = CubicSpline(np.linspace(0, 1, 11), looped, 1, "periodic")(phase)
    knee = -1j * _THIGH * np.exp(1j * thigh)
    ankle = knee - 1j * _SHANK * np.exp(1j * (thigh - flexion))
    foot = {name: ankle + point * np.exp(1j * pitch) for name, point in _FOOT.items()}
    through = np.minimum((phase if rolled is None else rolled) / _STANCE, 1)
    along = np.sin(np.pi / 2 * through) ** 1.5
    pressure = ankle + (_SOLE[0] + along * (_SOLE[1] - _SOLE[0])) * np.exp(1j * pitch)
    return {"hip": 0 * knee, "knee": knee, "ankle": ankle, **foot}, pressure


def _hip_velocity(phase: Array) -> Array:
    moment = 1e-5
    return (_leg(phase)[1] - _leg(phase + moment, phase)[1]) / (moment * _STRIDE_S)


def _bearing(phase: Array) -> Array:
    """The two humps of the vertical force, to no scale."""
    through = np.pi * phase / _STANCE
    return np.where(phase < _STANCE, np.sin(through) + 0.36 * np.sin(3 * through), 0.0)
