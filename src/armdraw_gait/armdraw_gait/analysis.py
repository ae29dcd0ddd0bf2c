"""From a trial to its joints' moments, forces, angles and powers."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.anthropometry import Fractions, load_segments
from armdraw_gait.inverse_dynamics import GRAVITY, Joint, Segment, move_segments, solve_joints
from armdraw_gait.sampling import runs
from armdraw_gait.smoothing import Butterworth, MovingAverage
from armdraw_gait.trial import Trial
from armdraw_model.arrays import Array

DIRECTIONS = {
    "ankle": ("dorsiflexion", "plantarflexion"),
    "knee": ("extension", "flexion"),
    "hip": ("flexion", "extension"),
}
"""What a positive and a negative moment are called."""

PEAK_FORCES = {"walking": (0.6, 2.0), "running": (1.3, 5.0), "": (0.6, 5.0)}
"""By gait, the least and the most that the ground's force can peak at, in body weights."""


@dataclass(frozen=True)
class Method:
    """The markers' filter, whether it also follows each derivative, and the segments' table."""

    smoothing: Butterworth | MovingAverage = field(default_factory=Butterworth)
    resmooth: bool = False
    table: dict[str, Fractions] = field(default_factory=load_segments)


class Peak(NamedTuple):
    """A joint's largest moment in one direction: N m, N m/kg, and when, in s."""

    joint: str
    direction: str
    moment: float
    per_kilogram: float
    time: float


@dataclass(frozen=True)
class Analysis:
    """The results, beside the smoothed trial and the body's mass in kg."""

    trial: Trial
    mass: float
    method: Method
    segments: dict[str, Segment]
    joints: dict[str, Joint]
    notices: tuple[str, ...]

    def columns(self) -> dict[str, Array]:
        """Return the columns of joints.csv, in s, N m, N, rad and W."""
        columns = {"time_s": self.trial.time.round(9)}
        for name, joint in self.joints.items():
            values = (joint.moment, *joint.force.T, joint.angle, joint.power)
            for quantity, value in zip(
                ("moment", "fx", "fy", "angle", "power"), values, strict=True
            ):
                columns[f"{name}_{quantity}"] = value
        return columns

    def peaks(self) -> list[Peak]:
        """Return each joint's largest positive, then negative, moment, as sizes."""
        peaks = []
        for name, joint in self.joints.items():
            for direction, moment in zip(
                DIRECTIONS[name], (joint.moment, -joint.moment), strict=True
            ):
                size, when = max(float(moment.max()), 0.0), float(self.trial.time[moment.argmax()])
                peaks.append(Peak(name, direction, size, size / self.mass, when))
        return peaks


def analyse(trial: Trial, mass: float, method: Method) -> Analysis:
    """Smooth the markers, never the forces, and solve the leg of a body of ``mass`` kg."""
    if not 5 <= mass <= 400:
        raise Refusal(f"--mass is {mass:g}. Give the whole body's mass, from 5 to 400 kg.")

    def smooth(values: Array) -> Array:
        return method.smoothing(values, trial.step)

    jointed = {name: smooth(trial.points[name]) for name in ("hip", "knee", "ankle", "mt5")}
    smoothed = replace(trial, points=trial.points | jointed)
    segments = move_segments(smoothed, mass, method.table, smooth if method.resmooth else None)
    notices = trial.notices + _steps_off_the_plates(smoothed)
    weights = trial.force[:, 1].max() / (mass * GRAVITY)
    least, most = PEAK_FORCES[trial.gait]
    if trial.stance.any() and not least < weights < most:
        notices += (
            f"The ground's force peaks at {weights:.2f} times the body's weight. Walking gives "
            "about 1.1 and running 2.5. Check --mass, which is in kg, and the forces' unit.",
        )
    return Analysis(smoothed, mass, method, segments, solve_joints(smoothed, segments), notices)


def _steps_off_the_plates(trial: Trial) -> tuple[str, ...]:
    """Warn where the foot rests for 0.1 s or more, as low as in stance, with no force on it."""
    if not trial.stance.any():
        return ()
    foot = trial.points["mt5"]
    is_still = np.linalg.norm(np.gradient(foot, trial.step, axis=0), axis=1) < 0.25  # m/s
    is_low = foot[:, 1] < np.median(foot[trial.stance, 1]) + 0.03  # m
    spans = [
        f"from {trial.time[start]:.2f} s to {trial.time[end - 1]:.2f} s"
        for start, end in runs(is_still & is_low & ~trial.stance)
        if (end - start) * trial.step >= 0.1
    ]
    if not spans:
        return ()
    return (
        f"The foot seems to stand beside the plates {' and '.join(spans)}. The ground's force is "
        "unknown in such a step, so its forces and moments are wrong. Leave it out with --from "
        "and --to.",
    )
