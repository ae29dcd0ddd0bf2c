"""Slotine and Li's law on θ1 q̈ + θ2 q̇ + θ3 cos q = τ: tracking comes first, learning second."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field, field_validator

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import COMMAS, Angle, Gain, LabOptions, Positive, Seconds, Series, exactly
from armdraw_labs.outcome import Outcome, Term, numbered
from armdraw_labs.plots import log_plot, panels
from armdraw_labs.simulation import Reference, Rig, Trace, clock
from armdraw_labs.wording import span
from armdraw_metrics.reports.page import Section
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.description import make_urdf
from armdraw_model.dynamics import LINK_PARAMETERS
from armdraw_model.mounting import STANDARD_GRAVITY

Parameters = Annotated[list[Annotated[float, Field(ge=-1e4, le=1e4)]], exactly(3), COMMAS]
Rates = Annotated[list[Positive], exactly(3), COMMAS]

ESTIMATES = ("izz", "viscous", "mx")
"""The plugin's names for θ1, θ2 and θ3 / g, as the link lies along x and turns about z."""
SCALES = np.array([1.0, 1.0, STANDARD_GRAVITY])

EXPERIMENT = (
    "A pendulum at the angle q obeys θ1 q̈ + θ2 q̇ + θ3 cos q = τ. The controller does not know its "
    "inertia θ1, its friction θ2 or its weight's torque θ3. The error e is the desired angle less "
    f"the measured one.\n\n{wording.ADAPTIVE} For this pendulum, Y = (q̈_r, q̇_r, cos q), where q̇_r "
    "is the desired speed plus Λ e.\n\n"
    "The Lyapunov function V = (θ1 s² + (θ̂ − θ)ᵀ Γ⁻¹ (θ̂ − θ)) / 2 is like an energy. It is 0 only "
    "when s is 0 and every estimate is right. The law's proof of stability shows that V never "
    "rises if the controller acts continuously."
)
UNITS = ("kg m²", "N m s", "N m")
TERMS = {
    "final_q": Term("rad", "The angle at the end."),
    "final_error": Term("rad", "The error e at the end."),
    "final_estimates": Term(", ".join(UNITS), "The estimates of θ1, θ2 and θ3 at the end."),
    "final_lyapunov": Term("J", "V at the end."),
}


class Options(LabOptions):
    """A pendulum with unknown θ goes to a fixed angle, then follows a sum of sines.

    Example: armdraw lab adaptive-pendulum --true-params 2,0.5,3
    """

    true_params: Parameters = option(
        [2, 0.5, 3], "θ: inertia, kg m², friction, N m s, and weight, N m."
    )
    initial_params: Parameters = option([0.5, 0.1, 0.5], "θ̂ at the start.")
    slope: Gain = option(10, "Λ, 1/s.")
    kd: Gain = option(5, "K_D, N m s/rad.")
    gamma: Rates = option([5, 1, 1], "The diagonal of Γ.")
    start: Angle = option(0, "Where it rests at first, rad.")
    target: Angle = option(0.5, "The fixed target, rad.")
    duration: Seconds = option(10, "How long the fixed case runs, s.")
    step: Positive = option(0.001, "The integrator's step, s.")
    sine_amplitude: Angle = option(0.5, "Of each sine, rad.")
    sine_frequencies: Series = option([1, 2.3], "Of the sines, rad/s.")
    sine_duration: Seconds = option(40, "How long the second case runs, s.")

    idle_without: ClassVar = {"sine_frequencies": "sine_amplitude"}

    @field_validator("true_params")
    @classmethod
    def _physical(cls, parameters: list[float]) -> list[float]:
        if parameters[0] < 1e-6 or parameters[1] < 0:
            raise ValueError("the inertia must be positive and the friction not negative")
        return parameters


@dataclass(frozen=True)
class Case:
    """A run with its θ̂, (n, 3), and its Lyapunov function, (n,)."""

    trace: Trace
    estimates: Array
    lyapunov: Array

    @property
    def late(self) -> slice:
        """The run's last tenth."""
        return slice(int(0.9 * len(self.lyapunov)), None)

    def columns(self) -> dict[str, Array]:
        """Return the columns of its CSV file."""
        trace = self.trace
        return {
            "time_s": trace.times,
            "q": trace.q[:, 0],
            **numbered("theta{}", self.estimates),
            "q_desired": trace.reference.q[:, 0],
            "torque": trace.torque[:, 0],
            "lyapunov": self.lyapunov,
        }


def run(options: Options) -> Outcome:
    """Run the fixed target and the sum of sines."""
    times = clock(options.sine_duration, options.step)
    sines = Reference.sines(times, options.sine_amplitude, options.sine_frequencies)
    summed = (part.sum(axis=1, keepdims=True) for part in (sines.q, sines.v, sines.a))
    fixed = Reference.fixed(clock(options.duration, options.step), [options.target])
    cases = {
        "fixed-target": _run_case(options, fixed),
        "sum-of-sines": _run_case(options, Reference(times, *summed)),
    }
    results = {
        name: {
            "final_q": float(case.trace.q[-1, 0]),
            "final_error": float(case.trace.error[-1, 0]),
            "final_estimates": case.estimates[-1].tolist(),
            "final_lyapunov": float(case.lyapunov[-1]),
            **case.trace.costs(),
        }
        for name, case in cases.items()
    }
    finding = " ".join(
        f"In the last tenth of the run on {name}, the error is up to "
        f"{np.abs(case.trace.error[case.late]).max():.2g} rad and θ̂ is "
        f"({', '.join(map(span, case.estimates[case.late].T))}), with "
        f"{_learnt(case, options)} of the 3 within 5% of the truth."
        for name, case in zip(("a fixed target", "a sum of sines"), cases.values(), strict=True)
    )
    texts = (
        "Once the pendulum rests, Y = (0, 0, cos q). Only θ3 then goes on learning, and the other "
        "two estimates stay wherever the first swing left them.",
        "Every estimate converges if the reference keeps the three entries of Y varying "
        "independently for long enough.",
    )
    sections = [
        _section(name, text, case, options)
        for (name, case), text in zip(cases.items(), texts, strict=True)
    ]
    tables = {name: case.columns() for name, case in cases.items()}
    tables["trace"] = tables.pop("fixed-target")
    return Outcome(finding, results, sections, tables, EXPERIMENT, TERMS)


def _learnt(case: Case, options: Options) -> int:
    """Count the estimates that stay within 5%, or within 0.01 of a truth that is near 0."""
    allowed = np.maximum(0.05 * np.abs(options.true_params), 0.01)
    misses = np.abs(case.estimates[case.late] - options.true_params).max(axis=0)
    return int((misses <= allowed).sum())


def _course_of_v(case: Case, options: Options) -> str:
    values = np.maximum(case.lyapunov, 1e-16)
    rises = values / np.minimum.accumulate(values) - 1
    course = f"V goes from {values[0]:.4g} to {values[-1]:.4g} J"
    if rises.max() < 0.001:
        return f"{course}, and never rises by as much as 0.1%."
    return (
        f"{course}, but on the way it rises by {rises.max():.1%}, up to "
        f"{case.trace.times[rises.argmax()]:.3g} s. That does not break the proof. This controller "
        f"acts only every {1000 * options.step:g} ms, and holds its torque in between. Run it with "
        f"--step {options.step / 10:g} --duration 1 --sine-duration 1 to see the rise shrink."
    )


def _run_case(options: Options, reference: Reference) -> Case:
    cell = load_cell(robot="pendulum")
    names = [f"{cell.arm.joint_names[0]}/{name}" for name in ESTIMATES]
    gains = {
        "slope": options.slope,
        "kd": options.kd,
        "adapt": "named",
        "bounded": False,
        "named_rates": dict(zip(names, options.gamma / SCALES**2, strict=True)),
        "initial": dict(zip(names, options.initial_params / SCALES, strict=True)),
    }
    inertia, friction, weight = options.true_params
    true_urdf = make_urdf("pendulum", theta1=inertia, theta2=friction, theta3=weight)
    rig = Rig(cell, true_urdf=true_urdf, step=options.step)
    trace = rig.run("adaptive", gains, reference, [options.start])
    columns = [(*LINK_PARAMETERS, "viscous").index(name) for name in ESTIMATES]
    estimates = trace.estimates[:, columns] * SCALES
    sliding = (trace.v - reference.v - options.slope * trace.error)[:, 0]
    misfit = ((estimates - options.true_params) ** 2 / options.gamma).sum(axis=1)
    return Case(trace, estimates, (options.true_params[0] * sliding**2 + misfit) / 2)


def _section(name: str, text: str, case: Case, options: Options) -> Section:
    titles = "Angle, rad", "Estimates, with the truth dotted", "Lyapunov function V, J"
    figure, (angle, estimates, lyapunov) = panels(*titles)
    times = case.trace.times
    angle.plot(times, case.trace.q, label="measured")
    angle.plot(times, case.trace.reference.q, "k:", label="reference")
    angle.set(ymargin=0.2)
    angle.legend(loc="upper center", ncols=2)
    for index, truth in enumerate(options.true_params):
        estimates.plot(times, case.estimates[:, index], label=f"θ{index + 1}, {UNITS[index]}")
        estimates.axhline(truth, color=f"C{index}", linestyle=":")
    estimates.set(ylabel="in the key's units")
    estimates.legend()
    log_plot(lyapunov, times, case.lyapunov)
    text += f" Here, {_learnt(case, options)} of the 3 settle within 5% of the truth."
    text += f"\n\n{_course_of_v(case, options)}"
    return Section(name.replace("-", " ").capitalize(), text, figure)
