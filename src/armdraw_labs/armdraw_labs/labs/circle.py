"""PD against computed torque as the same circle is drawn faster and faster."""

import numpy as np

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import Elbow, JointGains, LabOptions, Point, Positive, Series
from armdraw_labs.outcome import Outcome, Results, Term
from armdraw_labs.planar import IN_THE_PLANE, Planar, unit_vectors
from armdraw_labs.plots import panels
from armdraw_labs.simulation import Reference, Rig, clock
from armdraw_metrics.reports.page import Section
from armdraw_model.arrays import Array

LAWS = ("pd", "pd-gravity", "computed-torque")

EXPERIMENT = (
    f"{wording.TWO_LINK_ARM} Its tip goes round a circle, and inverse kinematics gives the desired "
    "joint angles at every step. A case's name gives its law and its speed.\n\n"
    f"{wording.PD} {wording.COMPUTED_TORQUE}"
)
TERMS = {
    "speed": Term("m/s", "The tip's desired speed."),
    "tip_error_mm": Term(
        "mm", "The tip's largest distance from where it should be, in the last lap."
    ),
}


class Options(LabOptions):
    """The 2-link arm's tip goes round a circle, with IK at every sample, at several speeds.

    Example: armdraw lab circle --radius 0.2 --speeds 0.5,1,3
    """

    centre: Point = option([1.1, 0.4], "The circle's x,y, m.")
    radius: Positive = option(0.3, "Its radius, m.")
    speeds: Series = option([0.25, 0.5, 1, 2], "The tip's speeds, m/s.")
    laps: Positive = option(1.5, "At each speed. Up to one, the last, counts.")
    kp: JointGains = option([400, 320], "Kp of each joint: N m/rad, or 1/s² under computed torque.")
    kd: JointGains = option([40, 32], "Kd of each joint: N m s/rad, or 1/s under computed torque.")
    elbow: Elbow = "up"


def run(options: Options) -> Outcome:
    """Run every law at every speed, starting on the circle at that speed."""
    arm, speeds = Planar(), sorted(set(options.speeds))
    references = {speed: _reference(arm, options, speed) for speed in speeds}
    results: Results = {}
    tables, laps = {}, {}
    for speed, reference in references.items():
        last_lap = reference.times >= reference.times[-1] * (1 - 1 / options.laps)
        wanted = arm.tip(reference.q)
        for law in LAWS:
            trace = Rig(arm.cell).run(law, {"kp": options.kp, "kd": options.kd}, reference)
            tip, case = arm.tip(trace.q), _case(law, speed)
            miss = np.linalg.norm(tip - wanted, axis=1)[last_lap].max()
            results[case] = {"speed": speed, "tip_error_mm": float(1000 * miss), **trace.costs()}
            tables[case] = trace.columns() | {"x_m": tip[:, 0], "y_m": tip[:, 1]}
            laps[case] = tip[last_lap]
    errors = {law: [results[_case(law, s)]["tip_error_mm"] for s in speeds] for law in LAWS}
    changes = [f"from {errors[law][0]:.3g} to {errors[law][-1]:.3g} mm under {law}" for law in LAWS]
    finding = (
        f"As the speed goes from {speeds[0]:g} to {speeds[-1]:g} m/s, the tip's largest error goes "
        f"{changes[0]}, {changes[1]}, and {changes[2]}."
    )
    if len(speeds) == 1:
        each = ", ".join(f"{errors[law][0]:.3g} mm under {law}" for law in LAWS)
        finding = f"At {speeds[0]:g} m/s, the tip's largest error is {each}."
    sections = [_errors(speeds, errors), _laps(options, laps)]
    return Outcome(finding, results, sections, tables, EXPERIMENT, TERMS)


def _case(law: str, speed: float) -> str:
    return f"{law}-{speed:.10g}"


def _reference(arm: Planar, options: Options, speed: float) -> Reference:
    turn_rate = speed / options.radius
    times = clock(2 * np.pi * options.laps / turn_rate)
    spoke = options.radius * unit_vectors(turn_rate * times)
    q = arm.ik(options.centre + spoke, options.elbow)
    velocity = turn_rate * spoke[:, ::-1] * [-1, 1]
    return Reference(times, q, *arm.joint_motion(q, velocity, -(turn_rate**2) * spoke))


def _errors(speeds: list[float], errors: dict[str, list[float]]) -> Section:
    figure, (axes,) = panels("", xlabel="tip speed, m/s", ylabel="largest tip error, mm")
    for law, values in errors.items():
        axes.loglog(speeds, values, "o-", label=law)
    axes.legend()
    text = (
        "PD needs an error to make any torque. So it sags under the arm's weight at any speed, and "
        "it lags more as the acceleration grows. Computed torque takes both torques from its "
        "model. Its error comes only from holding each torque for a step of 1 ms."
    )
    if min(np.diff(errors["pd"]), default=0) < 0:
        text += " Where pd's error falls with the speed, its lag partly cancels its sag."
    return Section("Error against speed", text, figure)


def _laps(options: Options, laps: dict[str, Array]) -> Section:
    turn = np.linspace(0, 2 * np.pi, 200)
    circle = options.centre + options.radius * unit_vectors(turn)
    extremes = sorted({min(options.speeds), max(options.speeds)})
    titles = [f"{speed:g} m/s" for speed in extremes]
    figure, row = panels(*titles, height=4.2, share="xy", **IN_THE_PLANE)
    for axes, speed in zip(row, extremes, strict=True):
        for law in LAWS:
            axes.plot(*laps[_case(law, speed)].T, label=law)
        axes.plot(*circle.T, "k:", label="reference")
    figure.legend(handles=axes.lines, loc="outside lower center", ncols=4)
    title = "The slowest and the fastest lap" if len(extremes) > 1 else "The last lap"
    return Section(title, figure=figure)
