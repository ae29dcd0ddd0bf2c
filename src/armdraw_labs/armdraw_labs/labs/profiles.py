"""Cubic against quintic timing, and a move interpolated in joint space against a straight one."""

from itertools import product

import numpy as np
from pydantic import model_validator

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import Elbow, LabOptions, Point, Seconds
from armdraw_labs.outcome import Outcome, Results, Term, numbered
from armdraw_labs.planar import Planar
from armdraw_labs.plots import panels
from armdraw_labs.simulation import clock
from armdraw_metrics.reports.page import Section, new_figure
from armdraw_model.arrays import Array
from armdraw_model.dynamics import Dynamics
from armdraw_trajectories.profiles import cubic, quintic

Columns = dict[str, Array]

EXPERIMENT = (
    f"{wording.TWO_LINK_ARM} Its tip moves between two points, from rest to rest.\n\nThe cases "
    "cubic and quintic move the joints along polynomials of the third and the fifth degree in "
    "time. The case joint-space is that quintic move again. The case cartesian moves the tip "
    "along the straight line, and finds the joint angles by inverse kinematics (IK)."
)
TERMS = {
    "peak_velocity": Term("rad/s", "The highest speed of any joint."),
    "peak_acceleration": Term("rad/s²", "The highest acceleration of any joint."),
    "torque_jump": Term("N m", "The largest sudden change of torque, as the move starts or ends."),
    "off_line_m": Term("m", "The tip's largest distance from the straight line."),
}


class Options(LabOptions):
    """The 2-link arm's tip moves between two points, from rest to rest, in four ways.

    Example: armdraw lab profiles --start 1.5,-0.3 --end 0.2,1.4 --duration 1
    """

    start: Point = option([1.6, -0.3], "The tip's first x,y, m.")
    end: Point = option([0.2, 1.4], "Its last x,y, m.")
    duration: Seconds = option(2, "The move's time, s.")
    elbow: Elbow = "up"

    @model_validator(mode="after")
    def _moves(self) -> "Options":
        if self.start == self.end:
            raise ValueError("--start and --end are one point. Give two.")
        return self


def run(options: Options) -> Outcome:
    """Find the torque that each profile needs, and the path that each interpolation takes."""
    arm, times = Planar(), clock(options.duration)
    line = quintic(options.start, options.end, times[-1]).sample(times)[0]
    straight = arm.ik(line, options.elbow)
    dynamics = Dynamics(arm.cell)
    results: Results = {}
    tables: dict[str, Columns] = {}
    for name, profile in (("cubic", cubic), ("quintic", quintic)):
        q, v, a = profile(straight[0], straight[-1], times[-1]).sample(times)
        torque = np.array([dynamics.inverse_dynamics(*row) for row in zip(q, v, a, strict=True)])
        holding = np.array([dynamics.gravity(q[0]), dynamics.gravity(q[-1])])
        results[name] = {
            "peak_velocity": float(np.abs(v).max()),
            "peak_acceleration": float(np.abs(a).max()),
            "torque_jump": float(np.abs(torque[[0, -1]] - holding).max()),
        }
        # The arm rests before and after the move, so that a jump shows.
        signals = {"q": (q, q[[0, -1]]), "v": (v, 0), "a": (a, 0), "torque": (torque, holding)}
        rest = times[-1] / 5
        tables[name] = {"time_s": np.r_[-rest, 0, times, times[-1], times[-1] + rest]}
        for signal, (moving, resting) in signals.items():
            before, after = np.broadcast_to(np.asarray(resting), (2, 2))
            padded = np.vstack([before, before, moving, after, after])
            tables[name] |= numbered(signal + "{}", padded)
    paths = {
        "joint-space": quintic(straight[0], straight[-1], times[-1]).sample(times)[0],
        "cartesian": straight,
    }
    for name, q in paths.items():
        tip = arm.tip(q)
        results[name] = {
            "peak_velocity": float(np.abs(np.gradient(q, times, axis=0)).max()),
            "off_line_m": _off_line(tip),
        }
        tables[name] = {"time_s": times, **numbered("q{}", q), "x_m": tip[:, 0], "y_m": tip[:, 1]}
    rough, smooth, joint, cartesian = results.values()
    finding = (
        f"The cubic's torque jumps by {rough['torque_jump']:.3g} N m at an end and the quintic's "
        f"by {round(smooth['torque_jump'], 9):.3g} N m, at peak joint speeds of "
        f"{rough['peak_velocity']:.3g} and {smooth['peak_velocity']:.3g} rad/s. Interpolating the "
        f"joints takes the tip {joint['off_line_m']:.3f} m off the straight line; solving IK along "
        f"the line, {cartesian['off_line_m']:.3f} m."
    )
    sections = [_timing(tables), _paths(arm, paths)]
    return Outcome(finding, results, sections, tables, EXPERIMENT, TERMS)


def _off_line(points: Array) -> float:
    """Return how far the points get from the line through the first and the last, m."""
    offsets = (points - points[0]) @ np.array([1, 1j])
    return float(np.abs((offsets * np.exp(-1j * np.angle(offsets[-1]))).imag).max())


def _timing(tables: dict[str, Columns]) -> Section:
    titles = {
        "q": "Position, rad",
        "v": "Velocity, rad/s",
        "a": "Acceleration, rad/s²",
        "torque": "Torque, N m",
    }
    figure, colours = new_figure(height=5), {"cubic": "C0", "quintic": "C1"}
    for axes, (signal, title) in zip(figure.subplots(2, 2).flat, titles.items(), strict=True):
        for (name, colour), (joint, dashes) in product(colours.items(), enumerate(("-", "--"), 1)):
            times, values = tables[name]["time_s"], tables[name][f"{signal}{joint}"]
            axes.plot(times, values, colour + dashes, label=f"{name}, joint {joint}")
        axes.set(title=title, xlabel="time, s")
    figure.legend(handles=axes.lines, loc="outside lower center", ncols=4)
    text = (
        "The plots show both joints, with a rest before and after. A cubic cannot set the "
        "acceleration at its ends, so the torque jumps there. A quintic can, and pays with a "
        "higher peak speed."
    )
    return Section("Cubic against quintic", text, figure)


def _paths(arm: Planar, paths: dict[str, Array]) -> Section:
    figure, (plane, joints) = panels("The tip's path", "The joints' path", height=3.8)
    for q in paths["cartesian"][[0, -1]]:
        arm.draw(plane, q, "grey", alpha=0.5)
    for name, q in paths.items():
        plane.plot(*arm.tip(q).T, label=name)
        joints.plot(*q.T, label=name)
    joints.set(xlabel="joint 1, rad", ylabel="joint 2, rad")
    joints.legend()
    text = "Each move is straight in the space in which it is interpolated."
    return Section("Joint space against Cartesian space", text, figure)
