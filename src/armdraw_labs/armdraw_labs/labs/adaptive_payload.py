"""The UR5 carries a mass that its model lacks: computed torque against the adaptive law."""

from typing import Annotated

import numpy as np
from pydantic import Field

from armdraw_labs import wording
from armdraw_labs.lab import (
    COMMAS,
    Gain,
    LabOptions,
    Outcome,
    Results,
    Seconds,
    SixAngles,
    Term,
    compared,
)
from armdraw_labs.simulation import Reference, Rig, Trace, clock
from armdraw_metrics.page import Section, new_figure
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.dynamics import LINK_PARAMETERS, Dynamics
from armdraw_plant.plant_settings import load_plant_settings

SixGains = Annotated[list[Gain], Field(min_length=6, max_length=6), COMMAS]

EXPERIMENT = (
    "A UR5 swings every joint along a sine, with a payload on its flange that its model lacks. "
    "Computed torque trusts that model, and corrects what is left of the error e, the desired "
    f"joint angles less the measured ones.\n\n{wording.ADAPTIVE}"
)
TERMS = {
    "late_tool_error_mm": Term(
        "mm", "The flange's distance from its reference: the rms over the run's second half."
    ),
    "payload_estimate_kg": Term(
        "kg", "The mass that the law has added to the last link by the end."
    ),
    "equivalent_payload_kg": Term(
        "kg", "The payload whose weight best matches all that the law has added to all the links."
    ),
}


class Options(LabOptions):
    """The UR5 swings every joint with an unknown payload on its flange.

    Example: armdraw lab adaptive-payload --payload 1.5 --plant realistic --adapt all
    """

    payload: float = Field(default=2, ge=0, le=5, description="The unknown mass, kg.")
    plant: str = Field(default="ideal", description="ideal, realistic or a YAML file.")
    adapt: str = Field(
        default="payload",
        pattern="^(payload|all)$",
        description="What is learnt: payload, or all links and friction.",
    )
    centre: SixAngles = Field(
        default=[0, -1.2, 1.4, -1.7, -1.57, 0], description="The middle of the motion, rad."
    )
    amplitude: float = Field(default=0.3, ge=0, le=1.5, description="Of each joint's sine, rad.")
    frequencies: SixAngles = Field(
        default=[1, 1.3, 1.7, 2.1, 2.5, 2.9], description="Of each joint's sine, rad/s."
    )
    duration: Seconds = Field(default=8, description="How long it runs, s.")
    kp: Gain = Field(default=900, description="Computed torque's Kp, 1/s².")
    kd: Gain = Field(default=60, description="Computed torque's Kd, 1/s.")
    slope: Gain = Field(default=15, description="The adaptive law's Λ, 1/s.")
    adaptive_kd: SixGains = Field(
        default=[100, 100, 50, 10, 10, 5], description="Its K_D, N m s/rad."
    )
    gamma: Gain = Field(default=10, description="Its Γ for the payload's mass.")


def run(options: Options) -> Outcome:
    """Run both laws on the same plant, and compare the second half of each run."""
    cell = load_cell(robot="ur5")
    settings = load_plant_settings(options.plant).model_copy(update={"payload_kg": options.payload})
    swing = Reference.sines(clock(options.duration), options.amplitude, options.frequencies)
    reference = Reference(swing.times, swing.q + options.centre, swing.v, swing.a)
    gains: dict[str, dict[str, object]] = {
        "computed-torque": {"kp": options.kp, "kd": options.kd},
        "adaptive": {
            "slope": options.slope,
            "kd": options.adaptive_kd,
            "payload_rate": options.gamma,
            "adapt": options.adapt,
        },
    }
    traces = {law: Rig(cell, settings).run(law, gains[law], reference) for law in gains}
    wanted = cell.arm.fk(reference.q)[:, :3, 3]
    misses = {
        law: 1000 * np.linalg.norm(cell.arm.fk(trace.q)[:, :3, 3] - wanted, axis=1)
        for law, trace in traces.items()
    }
    last_mass = traces["adaptive"].estimates[:, len(LINK_PARAMETERS) * (cell.arm.dof - 1)]
    payload = last_mass - last_mass[0]
    results: Results = {
        law: traces[law].costs() | {"late_tool_error_mm": _late_rms(miss)}
        for law, miss in misses.items()
    }
    results["adaptive"]["payload_estimate_kg"] = float(payload[-1])
    equivalent = _equivalent_payload(Dynamics(cell), traces["adaptive"])
    results["adaptive"]["equivalent_payload_kg"] = equivalent
    fixed, learning = (figures["late_tool_error_mm"] for figures in results.values())
    found = f"The adaptive law puts the unknown {options.payload:g} kg at {payload[-1]:.3f} kg."
    if options.adapt == "all":
        found = (
            f"Of the unknown {options.payload:g} kg, the adaptive law adds {payload[-1]:.3f} kg to "
            "the last link. With --adapt all it may change the other links too, and all of its "
            f"changes together weigh on the joints like a payload of {equivalent:.2f} kg."
        )
    finding = (
        f"{found} In the "
        f"run's second half its tool error, {learning:.2g} mm rms, is {compared(learning, fixed)} "
        f"computed torque's {fixed:.2g} mm."
    )
    tables = {law: traces[law].columns() | {"tool_error_mm": misses[law]} for law in traces}
    tables["adaptive"]["payload_estimate_kg"] = payload
    section = _section(traces["adaptive"], misses, payload, options)
    return Outcome(finding, results, [section], tables, EXPERIMENT, TERMS)


def _equivalent_payload(dynamics: Dynamics, trace: Trace) -> float:
    """Fit a mass on the last link to the gravity torques of everything that was learnt, kg."""
    rest = np.zeros(dynamics.dof)
    poses = trace.q[:: len(trace.q) // 50 + 1]
    weights = np.vstack([dynamics.regressor(q, rest, rest, rest) for q in poses])
    learnt = weights @ (trace.estimates[-1] - trace.estimates[0])[: weights.shape[1]]
    per_kilogram = weights[:, -len(LINK_PARAMETERS)]
    return float(per_kilogram @ learnt / max(per_kilogram @ per_kilogram, 1e-12))


def _late_rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values[len(values) // 2 :] ** 2)))


def _section(trace: Trace, misses: dict[str, Array], payload: Array, options: Options) -> Section:
    figure = new_figure()
    error, mass = figure.subplots(1, 2, subplot_kw={"xlabel": "time, s"})
    for law, miss in misses.items():
        error.semilogy(trace.times, np.maximum(miss, 1e-4), label=law)
    error.set(title="The tool's distance from its reference, mm")
    error.legend()
    mass.plot(trace.times, payload, "C1", label="added to the last link")
    mass.axhline(options.payload, color="k", linestyle=":", label="true payload")
    mass.set(title="The payload's mass, kg")
    mass.legend()
    text = (
        "Computed torque can carry a weight that its model lacks only by having an error, which "
        "its feedback turns into torque. The adaptive law changes its model for as long as there "
        "is an error."
    )
    if not options.gamma:
        text += " With --gamma 0 it may not change the last link, so the estimate stays at 0."
    if options.adapt == "all":
        text += (
            "\n\nThe law only seeks a small error, not the true masses. From the joints, a heavier "
            "wrist feels almost like a payload, so the law shares the weight among the links, and "
            "the estimate need not reach the true payload. Use --adapt payload to weigh it."
        )
    if options.plant != "ideal":
        text += (
            "\n\nThis plant may differ from the model in more than the payload, as by heavier "
            "links and friction. The law puts some of that into its estimate too."
        )
    return Section("Error and estimate", text, figure)
