"""Newton-Euler from the foot up."""

from dataclasses import dataclass

import numpy as np

from armdraw_gait.anthropometry import SEGMENTS, Fractions
from armdraw_gait.smoothing import Smoother, derivatives
from armdraw_gait.trial import Trial, cross
from armdraw_model.arrays import Array

GRAVITY = 9.81  # m/s²


@dataclass(frozen=True)
class Segment:
    """A rigid body's properties and its motion. Angles are counter-clockwise from forward.

    Attributes:
        length: m, the trial's mean.
        mass: kg.
        inertia: kg m², about the centre of mass.
        centre: (n, 2) m, the centre of mass, and ``acceleration`` is its acceleration.
        angle: (n,) rad, of the line from the proximal to the distal end.
    """

    length: float
    mass: float
    inertia: float
    centre: Array
    acceleration: Array
    angle: Array
    angular_velocity: Array
    angular_acceleration: Array


@dataclass(frozen=True)
class Joint:
    """What acts on the segment below a joint. Dorsiflexion, knee extension and hip flexion are
    positive, in the moment and in the angle.

    Attributes:
        moment: (n,) N m.
        force: (n, 2) N, forward and up.
        angle: (n,) rad.
        power: (n,) W, positive where the joint does work.
    """

    moment: Array
    force: Array
    angle: Array
    power: Array


def move_segments(
    trial: Trial, body_mass: float, table: dict[str, Fractions], resmooth: Smoother | None = None
) -> dict[str, Segment]:
    """Return the segments of a smoothed trial. ``resmooth`` follows each derivative."""
    segments = {}
    for name, (proximal, distal) in SEGMENTS.items():
        along = trial.points[distal] - trial.points[proximal]
        length = float(np.linalg.norm(along, axis=1).mean())
        mass = table[name].mass * body_mass
        inertia = mass * (table[name].radius_of_gyration * length) ** 2
        centre = trial.points[proximal] + table[name].centre_of_mass * along
        _, acceleration = derivatives(centre, trial.step, resmooth)
        angle = np.unwrap(np.arctan2(along[:, 0], -along[:, 1])) - np.pi / 2
        rates = derivatives(angle, trial.step, resmooth)
        segments[name] = Segment(length, mass, inertia, centre, acceleration, angle, *rates)
    return segments


def solve_joints(trial: Trial, segments: dict[str, Segment]) -> dict[str, Joint]:
    """Return the ankle, knee and hip.

    A joint supplies what the segments below it need and the ground does not give:
    F = Σ m (a - g) - F_ground, and M = Σ (I α + c × m (a - g)) - M_ground, moved to the joint.
    """
    foot, shank, thigh = (segments[name] for name in SEGMENTS)
    motions = {
        "ankle": (_ankle_angle(trial, foot, shank), foot.angular_velocity - shank.angular_velocity),
        "knee": (shank.angle - thigh.angle, shank.angular_velocity - thigh.angular_velocity),
        "hip": (thigh.angle + np.pi / 2, thigh.angular_velocity),
    }
    force, about_origin = -trial.force, -trial.ground_moment
    joints = {}
    for name, (joint, _) in SEGMENTS.items():
        segment = segments[name]
        needed = segment.mass * (segment.acceleration + np.array([0.0, GRAVITY]))
        turning = segment.inertia * segment.angular_acceleration
        force = force + needed
        about_origin = about_origin + turning + cross(segment.centre, needed)
        moment = about_origin - cross(trial.points[joint], force)
        angle, rate = motions[joint]
        joints[joint] = Joint(moment, force, angle, moment * rate)
    return joints


def _ankle_angle(trial: Trial, foot: Segment, shank: Segment) -> Array:
    """Zero with the sole square to the shank. It is level when the loaded foot is stillest."""
    angle = foot.angle - shank.angle
    if not trial.stance.any():
        return angle - angle.mean()
    turning = np.abs(foot.angular_velocity)
    flat = trial.stance & (turning <= np.quantile(turning[trial.stance], 1 / 3))
    return angle - np.median(foot.angle[flat]) - np.pi / 2
