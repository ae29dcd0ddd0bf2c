"""The classic pipeline: waypoints, analytic IK, quintic joint moves and PD."""

from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import COMMAS, Coordinate, Elbow, JointGains, LabOptions, Seconds
from armdraw_labs.outcome import Outcome, Results, Term
from armdraw_labs.planar import Planar
from armdraw_labs.plots import panels
from armdraw_labs.simulation import Reference, Rig, Trace, clock
from armdraw_metrics.reports.page import Section, new_figure
from armdraw_model.arrays import Array
from armdraw_trajectories.profiles import quintic

LAWS = ("pd", "pd-gravity")

EXPERIMENT = (
    f"{wording.TWO_LINK_ARM} Inverse kinematics turns each waypoint into joint angles. The joints "
    "move between them along a quintic, a polynomial that starts and ends with no speed and no "
    f"acceleration.\n\n{wording.PD}"
)
TERMS = {
    "waypoint_miss_mm": Term(
        "mm", "The tip's largest distance from a waypoint when it is due to leave it."
    ),
    "tip_error_mm": Term("mm", "The tip's largest distance from where it should be, at any time."),
}


class Options(LabOptions):
    """The 2-link arm visits waypoints and waits at each, under PD with and without g(q).

    Example: armdraw lab pick-and-place --waypoints 1.4,0.4,1.4,0,0.6,0.8 --move-time 1
    """

    waypoints: Annotated[list[Coordinate], Field(min_length=4, max_length=60), COMMAS] = option(
        [1.0, 0.9, 1.5, 0.3, 1.5, -0.1, 1.5, 0.3, 0.7, 0.3, 0.7, -0.1, 0.7, 0.3],
        "x1,y1,x2,y2,..., m. The arm starts at the first.",
    )
    move_time: Seconds = option(1.2, "For each move, s.")
    dwell: float = option(0.5, "The wait at each waypoint, s.", ge=0, le=60)
    kp: JointGains = option([600, 300], "Kp of each joint, N m/rad.")
    kd: JointGains = option([70, 20], "Kd of each joint, N m s/rad.")
    elbow: Elbow = "up"

    @field_validator("waypoints")
    @classmethod
    def _pairs(cls, numbers: list[float]) -> list[float]:
        if len(numbers) % 2:
            raise ValueError("give an x and a y for every waypoint")
        return numbers


def run(options: Options) -> Outcome:
    """Visit the waypoints under both laws, and measure the miss as each wait ends."""
    arm, waypoints = Planar(), np.reshape(options.waypoints, (-1, 2))
    stops = arm.ik(waypoints, options.elbow)
    leg = clock(options.move_time + options.dwell)[1:]
    times = clock(leg[-1] * (len(stops) - 1))
    moves = [quintic(*ends, options.move_time).sample(leg) for ends in pairwise(stops)]
    at_rest = (stops[:1], np.zeros((1, 2)), np.zeros((1, 2)))
    reference = Reference(times, *map(np.concatenate, zip(at_rest, *moves, strict=True)))
    gains = {"kp": options.kp, "kd": options.kd}
    traces = {law: Rig(arm.cell).run(law, gains, reference) for law in LAWS}
    wanted = arm.tip(reference.q)
    results: Results = {}
    tables, misses = {}, {}
    for law, trace in traces.items():
        tip = arm.tip(trace.q)
        misses[law] = 1000 * np.linalg.norm(tip - wanted, axis=1)
        results[law] = {
            "waypoint_miss_mm": float(misses[law][len(leg) :: len(leg)].max()),
            "tip_error_mm": float(misses[law].max()),
            **trace.costs(),
        }
        tables[law] = trace.columns() | {"x_m": tip[:, 0], "y_m": tip[:, 1]}
    plain, compensated = results.values()
    finding = (
        f"Over {len(moves)} moves, PD misses a waypoint by up to {plain['waypoint_miss_mm']:.3g} "
        f"mm. With gravity compensation it misses by {compensated['waypoint_miss_mm']:.2g} mm, "
        f"and strays by up to {compensated['tip_error_mm']:.3g} mm on the way."
    )
    history = _history(traces, misses, times[:: len(leg)], _caption(options, results))
    sections = [_path(arm, waypoints, traces), history]
    return Outcome(finding, results, sections, tables, EXPERIMENT, TERMS)


def _caption(options: Options, results: Results) -> str:
    lag, left = (results["pd-gravity"][name] for name in ("tip_error_mm", "waypoint_miss_mm"))
    when = f"Each wait of {options.dwell:g} s ends at a dotted line."
    if not options.dwell:
        when = "The arm does not wait: at each dotted line, one move ends and the next begins."
    fate = "has died away" if left < 0.05 * lag else "has had no time to die away"
    return (
        f"{when} The lag of pd-gravity {fate} by then: it is up to {left:.2g} mm there, and up to "
        f"{lag:.3g} mm on the way. Plain pd also sags under the arm's weight, and no wait removes "
        "that."
    )


def _path(arm: Planar, waypoints: Array, traces: dict[str, Trace]) -> Section:
    figure, reference = new_figure(height=4.5), traces["pd"].reference
    axes = figure.subplots()
    arm.draw(axes, reference.q[0], "grey", alpha=0.4)
    for law, trace in traces.items():
        axes.plot(*arm.tip(trace.q).T, label=law)
    axes.plot(*arm.tip(reference.q).T, "k:", label="reference")
    axes.plot(*waypoints.T, "k+", markersize=10, label="waypoints")
    figure.legend(loc="outside right center")
    text = "The moves are straight in joint space, so the tip's path curves between waypoints."
    return Section("The tip's path", text, figure)


def _history(
    traces: dict[str, Trace], misses: dict[str, Array], departures: Array, text: str
) -> Section:
    figure, (joints, error) = panels("The joints' reference, rad", "The tip's error, mm")
    reference = traces["pd"].reference
    for joint in range(2):
        joints.plot(reference.times, reference.q[:, joint], f"C{joint + 2}", label=f"q{joint + 1}")
    for law, miss in misses.items():
        error.plot(reference.times, miss, label=law)
    for time in departures:
        error.axvline(time, color="grey", linestyle=":")
    joints.legend()
    error.legend()
    return Section("Joints and error", text, figure)
