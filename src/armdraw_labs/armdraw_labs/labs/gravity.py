"""What gravity compensation does for PD, at rest and in motion."""

from typing import ClassVar

import numpy as np

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import Angle, Gain, JointGains, LabOptions, Seconds, TwoAngles
from armdraw_labs.outcome import Outcome, Term
from armdraw_labs.plots import log_plot, panels
from armdraw_labs.simulation import Reference, Rig, Trace, clock
from armdraw_metrics.reports.page import Section
from armdraw_model import load_cell

LAWS = ("pd", "pd-gravity")

EXPERIMENT = (
    f"{wording.TWO_LINK_ARM} First it goes to a fixed target. Then it follows the trajectory "
    f"(A sin ωt, A cos ωt).\n\n{wording.PD}"
)
TERMS = {
    "final_error": Term("rad", "‖e‖ at the end."),
    "rms_second_half": Term("rad", "The root mean square of ‖e‖ over the run's second half."),
}


class Options(LabOptions):
    """The 2-link arm under PD goes to a fixed target, then follows (A sin ωt, A cos ωt).

    Example: armdraw lab gravity --kp 200,160 --target 0.5,0.5
    """

    kp: JointGains = option([100, 80], "Kp of each joint, N m/rad.")
    kd: JointGains = option([20, 16], "Kd of each joint, N m s/rad.")
    g: Gain = option(9.81, "The acceleration of gravity, m/s².")
    start: TwoAngles = option([0, 0], "Where the arm rests at first, rad.")
    target: TwoAngles = option([0.8, -0.5], "The fixed target, rad.")
    amplitude: Angle = option(0.5, "A, rad.")
    frequency: Gain = option(1, "ω, rad/s.")
    duration: Seconds = option(8, "How long each case runs, s.")

    idle_without: ClassVar = {"frequency": "amplitude"}


def run(options: Options) -> Outcome:
    """Run both laws on both references."""
    rig, times = Rig(load_cell(robot="planar2"), g=options.g), clock(options.duration)
    references = {
        "fixed": Reference.fixed(times, options.target),
        "trajectory": Reference.sines(times, options.amplitude, options.frequency, [0, np.pi / 2]),
    }
    gains = {"kp": options.kp, "kd": options.kd}
    traces = {
        f"{kind}-{law}": rig.run(law, gains, reference, options.start)
        for kind, reference in references.items()
        for law in LAWS
    }
    results = {
        case: {
            "final_error": float(trace.error_size[-1]),
            "rms_second_half": trace.rms_error(times[len(times) // 2]),
            **trace.costs(),
        }
        for case, trace in traces.items()
    }
    at_rest = [results[f"fixed-{law}"]["final_error"] for law in LAWS]
    moving = [results[f"trajectory-{law}"]["rms_second_half"] for law in LAWS]
    finding = (
        f"PD ends {at_rest[0]:.2g} rad from a fixed target, and {at_rest[1]:.2g} rad from it with "
        f"gravity compensation. On the trajectory, compensation takes the rms error from "
        f"{moving[0]:.2g} to {moving[1]:.2g} rad."
    )
    sections = [
        _section(kind, [traces[f"{kind}-{law}"] for law in LAWS], options) for kind in references
    ]
    tables = {case: trace.columns() for case, trace in traces.items()}
    return Outcome(finding, results, sections, tables, EXPERIMENT, TERMS)


def _caption(kind: str, traces: list[Trace], options: Options) -> str:
    if not options.g:
        return (
            "With --g 0 the arm has no weight, so the two laws are the same, and their curves too."
        )
    if kind == "trajectory" and options.amplitude * options.frequency:
        plain, compensated = (trace.rms_error(options.duration / 2) for trace in traces)
        return (
            "Compensation removes the sag. It leaves a lag, because only an error can make the "
            "torque that accelerates the arm."
        ) + " Here the lag outweighs the sag, so little is gained." * (compensated > 0.8 * plain)
    text = (
        "Plain PD can rest only where its spring carries the weight, at Kp e = g(q). With g(q) "
        "added, it can rest at e = 0."
    )
    if max(np.abs(trace.v[-1]).max() for trace in traces) > 1e-3:
        text += f" After {options.duration:g} s the arm has not yet come to rest under both laws."
    return text


def _section(kind: str, traces: list[Trace], options: Options) -> Section:
    figure, (*joints, error) = panels("Joint 1, rad", "Joint 2, rad", "‖e‖, rad")
    for law, trace, style in zip(LAWS, traces, ("-", "--"), strict=True):
        for joint, axes in enumerate(joints):
            axes.plot(trace.times, trace.q[:, joint], style, label=law)
        log_plot(error, trace.times, trace.error_size, style)
    for joint, axes in enumerate(joints):
        axes.plot(traces[0].times, traces[0].reference.q[:, joint], "k:", label="reference")
    figure.legend(handles=joints[0].lines, loc="outside lower center", ncols=3)
    title = "A fixed target" if kind == "fixed" else "A trajectory"
    return Section(title, _caption(kind, traces, options), figure)
