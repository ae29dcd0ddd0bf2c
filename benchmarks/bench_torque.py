"""Ten seconds of computed torque on the 2-link arm at 1 kHz, beside a closed-form NumPy loop."""

import time
from collections.abc import Callable

import numpy as np
from rows import Row

from armdraw_controllers.plugins import load_controller
from armdraw_labs.simulation import Reference, clock, track
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.dynamics import Dynamics
from armdraw_plant.physics import STEP, Physics
from armdraw_plant.plant_settings import PlantSettings

KP, KD = np.array([100.0, 80.0]), np.array([20.0, 16.0])
MASS, LENGTH, CENTRE, INERTIA, G = 1.0, 1.0, 0.5, 0.1, 9.81
REPEATS = 5


def closed_form(q: Array, v: Array) -> tuple[Array, Array, Array]:
    """Return the textbook's M, C and g for two equal links."""
    own = INERTIA + MASS * CENTRE**2
    coupling = MASS * LENGTH * CENTRE
    cosine, sine = coupling * np.cos(q[1]), coupling * np.sin(q[1])
    mass = np.array([[2 * own + MASS * LENGTH**2 + 2 * cosine, own + cosine], [own + cosine, own]])
    coriolis = np.array([[-sine * v[1], -sine * (v[0] + v[1])], [sine * v[0], 0.0]])
    outer = MASS * G * CENTRE * np.cos(q[0] + q[1])
    return mass, coriolis, np.array([MASS * G * (CENTRE + LENGTH) * np.cos(q[0]) + outer, outer])


def numpy_loop(reference: Reference) -> Array:
    """Return the angles, with the model evaluated once for the law and once for the plant."""
    q, v = np.zeros(2), np.zeros(2)
    angles, speeds, torques = [], [], []
    for q_d, v_d, a_d in zip(reference.q, reference.v, reference.a, strict=True):
        mass, coriolis, gravity = closed_form(q, v)
        torque = mass @ (a_d + KD * (v_d - v) + KP * (q_d - q)) + coriolis @ v + gravity
        angles.append(q)
        speeds.append(v)
        torques.append(torque)
        mass, coriolis, gravity = closed_form(q, v)
        v = v + STEP * np.linalg.solve(mass, torque - coriolis @ v - gravity)
        q = q + STEP * v
    return np.array([angles, speeds, torques])[0]


def measure() -> list[Row]:
    """Time both loops by turns, by CPU time, and keep the best of each."""
    cell = load_cell(robot="planar2")
    reference = Reference.sines(clock(10), 0.5, 0.5, [0, np.pi / 2])
    physics = Physics(cell, PlantSettings())
    law = load_controller("computed-torque", Dynamics(cell), "planar2", STEP, {"kp": KP, "kd": KD})

    def our_loop(reference: Reference) -> Array:
        physics.place([0, 0])
        return track(physics, law, reference).q

    gap = np.abs(our_loop(reference) - numpy_loop(reference)).max()
    if not gap < 1e-9:
        raise AssertionError(f"The two loops' angles differ by {gap:.3g} rad.")
    times = [[_timed(loop, reference) for loop in (our_loop, numpy_loop)] for _ in range(REPEATS)]
    ours, peer = np.min(times, axis=0)
    return [
        Row(
            "2-link computed torque, 10 s at 1 kHz",
            f"{1000 * ours:.0f} ms, {peer / ours:.1f} times as fast",
            f"{1000 * peer:.0f} ms, NumPy with closed-form M, C and g in the law and in the plant",
            "twice as fast",
            bool(peer >= 2 * ours),
        )
    ]


def _timed(loop: Callable[[Reference], Array], reference: Reference) -> float:
    start = time.process_time()
    loop(reference)
    return time.process_time() - start
