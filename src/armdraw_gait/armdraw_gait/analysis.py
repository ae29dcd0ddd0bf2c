"""From a trial to its joints' moments, forces, angles and powers."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.anthropometry import Fractions, dempster
from armdraw_gait.inverse_dynamics import GRAVITY, Joint, Segment, move_segments, solve_joints
from armdraw_gait.sampling import runs, time_span
from armdraw_gait.smoothing import Butterworth, MovingAverage
from armdraw_gait.steps import unmeasured_steps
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
    table: dict[str, Fractions] = field(default_factory=dempster)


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
            own = {"moment": joint.moment, "fx": joint.force[:, 0], "fy": joint.force[:, 1]}
            own |= {"angle": joint.angle, "power": joint.power}
            columns |= {f"{name}_{quantity}": values for quantity, values in own.items()}
        return columns

    def peaks(self) -> list[Peak]:
        """Return each joint's largest positive, then negative, moment, as sizes."""
        peaks = []
        for name, joint in self.joints.items():
            for direction, sign in zip(DIRECTIONS[name], (1, -1), strict=True):
                frame = np.nanargmax(moment := sign * joint.moment)
                size, when = max(float(moment[frame]), 0.0), float(self.trial.time[frame])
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
    joints, notices = solve_joints(smoothed, segments), trial.notices
    if (unknown := unmeasured_steps(smoothed, mass * GRAVITY)).any():
        spans = " and ".join(time_span(trial.time[a:b], 2) for a, b in runs(unknown))
        beside = f"The foot is not wholly and alone on the plates {spans}."
        if unknown.all():
            raise Refusal(f"{beside} Check --side and --plate, or choose another trial.")
        notices += (f"{beside} The forces, moments and powers there are unknown, and left out.",)
        for joint in joints.values():
            joint.moment[unknown] = joint.force[unknown] = joint.power[unknown] = np.nan
        smoothed = replace(smoothed, force=np.where(unknown[:, None], 0.0, trial.force))
    weights = smoothed.force[:, 1].max() / (mass * GRAVITY)
    least, most = PEAK_FORCES[smoothed.gait]
    if smoothed.stance.any() and not least < weights < most:
        notices += (
            f"The ground's force peaks at {weights:.2f} times the body's weight. Walking gives "
            "about 1.1 and running 2.5. Check --mass, which is in kg, and the forces' unit.",
        )
    return Analysis(smoothed, mass, method, segments, joints, notices)
