"""What gravity compensation does for PD, at rest and in motion."""

import numpy as np
from pydantic import Field

from armdraw_labs.lab import Angle, Gain, JointGains, LabOptions, Outcome, Seconds, TwoAngles
from armdraw_labs.simulation import Reference, Rig, Trace, clock
from armdraw_metrics.page import Section, new_figure
from armdraw_model import load_cell

LAWS = ("pd", "pd-gravity")
TEXTS = {
    "fixed": "Plain PD comes to rest where Kp e = g(q). With g(q) supplied, it rests at e = 0.",
    "trajectory": "Compensation removes the sag, but only an error can accelerate the arm.",
}


class Options(LabOptions):
    """The 2-link arm under PD goes to a fixed target, then follows (A sin ωt, A cos ωt).

    Example: armdraw lab gravity --kp 200,160 --target 0.5,0.5
    """

    kp: JointGains = Field(default=[100, 80], description="Kp of each joint, N m/rad.")
    kd: JointGains = Field(default=[20, 16], description="Kd of each joint, N m s/rad.")
    g: Gain = Field(default=9.81, description="The acceleration of gravity, m/s².")
    start: TwoAngles = Field(default=[0, 0], description="Where the arm rests at first, rad.")
    target: TwoAngles = Field(default=[0.8, -0.5], description="The fixed target, rad.")
    amplitude: Angle = Field(default=0.5, description="A, rad.")
    frequency: Gain = Field(default=1, description="ω, rad/s.")
    duration: Seconds = Field(default=8, description="How long each case runs, s.")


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
            "final_error": float(np.linalg.norm(trace.error[-1])),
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
    sections = [_section(kind, [traces[f"{kind}-{law}"] for law in LAWS]) for kind in references]
    return Outcome(finding, results, sections, {c: trace.columns() for c, trace in traces.items()})


def _section(kind: str, traces: list[Trace]) -> Section:
    figure = new_figure()
    *joints, error = figure.subplots(1, 3, subplot_kw={"xlabel": "time, s"})
    for law, trace in zip(LAWS, traces, strict=True):
        for joint, axes in enumerate(joints):
            axes.plot(trace.times, trace.q[:, joint], label=law)
        error.semilogy(trace.times, np.maximum(np.linalg.norm(trace.error, axis=1), 1e-16))
    for joint, axes in enumerate(joints):
        axes.plot(traces[0].times, traces[0].reference.q[:, joint], "k:", label="reference")
        axes.set(title=f"Joint {joint + 1}, rad")
    error.set(title="‖e‖, rad")
    figure.legend(handles=joints[0].lines, loc="outside lower center", ncols=3)
    return Section("A fixed target" if kind == "fixed" else "A trajectory", TEXTS[kind], figure)
