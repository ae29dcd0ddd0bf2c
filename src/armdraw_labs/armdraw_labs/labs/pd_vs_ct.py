"""PD, PD with gravity compensation and computed torque, from a large starting error."""

import math
from typing import Annotated, ClassVar

import numpy as np
from pydantic import model_validator
from scipy.linalg import expm

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import (
    COMMAS,
    Angle,
    Gain,
    JointGains,
    LabOptions,
    Point,
    Positive,
    Seconds,
    TwoAngles,
    exactly,
    following,
)
from armdraw_labs.outcome import COSTS, Outcome, Results, Term, Terms
from armdraw_labs.planar import Planar
from armdraw_labs.plots import log_plot, panels
from armdraw_labs.simulation import Reference, Rig, Trace, clock
from armdraw_labs.wording import compared
from armdraw_metrics.reports.page import Section
from armdraw_model.arrays import Array

LAWS = ("pd", "pd-gravity", "computed-torque")
STYLES = ("-", "--", "-.")
EachLink = Annotated[list[Positive], exactly(2), COMMAS]

EXPERIMENT = (
    f"{wording.TWO_LINK_ARM} It starts at rest, and is asked to follow (A sin ωt, A cos ωt) under "
    f"three laws with the same gains.\n\n{wording.PD} {wording.COMPUTED_TORQUE}"
)


class Options(LabOptions):
    """The 2-link arm follows (A sin ωt, A cos ωt) under three laws with the same gains.

    Example: armdraw lab pd-vs-ct --kp 100,80 --kd 20,16 --no-gravity
    """

    kp: JointGains = option([100, 80], "Kp of each joint: N m/rad, or 1/s² under computed torque.")
    kd: JointGains = option([20, 16], "Kd of each joint: N m s/rad, or 1/s under computed torque.")
    gravity: bool = option(True, "Whether the arm has weight.")
    g: Gain = option(9.81, "The acceleration of gravity, m/s².")
    amplitude: Angle = option(0.5, "A, rad.")
    frequency: Gain = option(0.5, "ω, rad/s.")
    start: TwoAngles = option([0, 0], "Where the arm rests at first, rad.")
    duration: Seconds = option(10, "How long it runs, s.")
    settled: Gain = following(
        lambda given: 2.0 if given["duration"] > 2.1 else given["duration"] / 2,
        "When the transient counts as over, s: 2, or halfway through a shorter run.",
    )
    weights: JointGains = option([1, 1], "Of each joint's squared error in J_e.")
    masses: EachLink = option([1, 1], "Each link's mass, kg.")
    length: Positive = option(1, "Of each link, m.")
    centres: Point = following(
        lambda given: [given["length"] / 2] * 2,
        "From joint to centre of mass, m: half of --length, unless given.",
    )
    inertias: EachLink = following(
        lambda given: [0.1 * mass * given["length"] ** 2 for mass in given["masses"]],
        "About that centre, kg m²: a tenth of mass times length², unless given.",
    )
    step: Positive = following(
        lambda given: 0.001 / 2 ** max(math.ceil(math.log2(0.025 / min(given["inertias"]))), 0),
        "The integrator's step, s. It halves for lighter links, which move faster, unless given.",
    )

    idle_without: ClassVar = {"g": "gravity", "frequency": "amplitude"}

    @model_validator(mode="after")
    def _settles_in_time(self) -> "Options":
        if self.settled > self.duration - self.step:
            raise ValueError("--settled must be at least one --step before the end of --duration.")
        return self


def run(options: Options) -> Outcome:
    """Run the three laws and compare them over the whole run and after the transient."""
    arm = Planar()
    urdf = arm.urdf(options.masses, options.length, options.centres, options.inertias)
    rig = Rig(arm.cell, g=options.g * options.gravity, urdf=urdf, step=options.step)
    times = clock(options.duration, options.step)
    reference = Reference.sines(times, options.amplitude, options.frequency, [0, np.pi / 2])
    gains = {"kp": options.kp, "kd": options.kd}
    traces = {law: rig.run(law, gains, reference, options.start) for law in LAWS}
    late = f"rms_after_{options.settled:g}s"
    results = {
        law: trace.costs(options.weights) | {late: trace.rms_error(options.settled)}
        for law, trace in traces.items()
    }
    terms = COSTS | {
        late: Term("rad", f"The root mean square of ‖e‖ from {options.settled:g} s on.")
    }
    if options.weights != [1, 1]:
        weighted = f"{COSTS['J_e'].meaning} Each joint's square is multiplied by its --weights."
        terms["J_e"] = COSTS["J_e"]._replace(meaning=weighted)
    sections = [
        _errors(traces, options),
        _costs(results, terms, float(traces["pd"].error_size[0])),
        _error_equation(traces["computed-torque"], options),
        _torques(traces),
    ]
    tables = {law: trace.columns() for law, trace in traces.items()}
    finding = _finding(results, late, options.settled)
    return Outcome(finding, results, sections, tables, EXPERIMENT, terms)


def error_equation_solution(trace: Trace, kp: list[float], kd: list[float]) -> Array:
    """Return the solution of ë + Kd ė + Kp e = 0 from the trace's first state, (n, 2), rad."""
    system = np.block([[np.zeros((2, 2)), np.eye(2)], [-np.diag(kp), -np.diag(kd)]])
    one_step = expm(system * trace.times[1])
    states = [np.append(trace.error[0], trace.reference.v[0] - trace.v[0])]
    for _ in trace.times[1:]:
        states.append(one_step @ states[-1])
    return np.array(states)[:, :2]


def _finding(results: Results, late: str, settled: float) -> str:
    plain, compensated, computed = (results[law] for law in LAWS)
    return (
        f"Over the whole run, computed torque's J_e is {compared(computed['J_e'], plain['J_e'])} "
        f"PD's and {compared(computed['J_e'], compensated['J_e'])} that of PD with gravity "
        f"compensation, and its J_max is {compared(computed['J_max'], plain['J_max'])} PD's. "
        f"After {settled:g} s, its rms error of {computed[late]:.3g} rad is "
        f"{compared(computed[late], compensated[late])} that of PD with gravity compensation."
    )


def _errors(traces: dict[str, Trace], options: Options) -> Section:
    titles = "The error", "The same on a logarithmic scale"
    figure, (linear, logarithmic) = panels(*titles, ylabel="‖e‖, rad")
    for (law, trace), style in zip(traces.items(), STYLES, strict=True):
        linear.plot(trace.times, trace.error_size, style, label=law)
        log_plot(logarithmic, trace.times, trace.error_size, style)
    logarithmic.axvline(options.settled, color="grey", linestyle=":")
    linear.legend()
    text = "All three start with the same error. What is left after it depends on the law."
    if not options.g * options.gravity:
        text += " The arm has no weight here, so pd and pd-gravity are one law, with one curve."
    return Section("Tracking error", text, figure)


def _costs(results: Results, terms: Terms, first_error: float) -> Section:
    titles = {name: f"{name}, {terms[name].unit}" for name in results["pd"]}
    figure, row = panels(*titles.values(), height=2.2, share="y", xlabel="")
    for axes, name in zip(row, titles, strict=True):
        bars = axes.barh(LAWS, [results[law][name] for law in LAWS], color=["C0", "C1", "C2"])
        axes.bar_label(bars, fmt="%.4g", padding=2)
        axes.set(xticks=[], xmargin=0.45, ylim=(2.6, -0.6))
        axes.grid(False)
    text = "The arm starts on its reference, so these figures measure only how it follows."
    if first_error > 1e-9:
        text = (
            f"J_e and J_max include the starting error of {first_error:.3g} rad, which no law can "
            "remove at once."
        )
    return Section("What the metrics see", text, figure)


def _error_equation(trace: Trace, options: Options) -> Section:
    predicted = error_equation_solution(trace, options.kp, options.kd)
    shown = trace.times <= max(options.settled, options.duration / 10)
    marked = np.flatnonzero(shown)[:: max(1, shown.sum() // 40)]
    figure, joints = panels("Joint 1", "Joint 2", ylabel="e, rad")
    for joint, axes in enumerate(joints):
        axes.plot(trace.times[shown], trace.error[shown, joint], "C2", label="measured")
        axes.plot(trace.times[marked], predicted[marked, joint], "k.", label="the equation")
        axes.legend()
    text = (
        "With an exact model, computed torque turns the arm into ë + Kd ė + Kp e = 0. The plotted "
        f"error is within {np.abs(trace.error - predicted)[shown].max():.2g} rad of that "
        "equation's exact solution. The simulation's steps cause that gap, so a smaller --step "
        "shrinks it."
    )
    return Section("Computed torque's error equation", text, figure)


def _torques(traces: dict[str, Trace]) -> Section:
    figure, joints = panels("Joint 1", "Joint 2", height=2.8, ylabel="torque, N m")
    for joint, axes in enumerate(joints):
        for (law, trace), style in zip(traces.items(), STYLES, strict=True):
            axes.plot(trace.times, trace.torque[:, joint], style, label=law)
    axes.legend()
    return Section("Torque", figure=figure)
