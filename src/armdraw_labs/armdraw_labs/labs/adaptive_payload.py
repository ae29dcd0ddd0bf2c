"""The UR5 carries a mass that its model lacks: computed torque against the adaptive law."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import COMMAS, Gain, LabOptions, Seconds, SixAngles, exactly, following
from armdraw_labs.outcome import Outcome, Results, Term
from armdraw_labs.plots import SHADE, panels
from armdraw_labs.simulation import Reference, Rig, Trace, clock
from armdraw_labs.wording import compared, span
from armdraw_metrics.reports.page import Section
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.dynamics import LINK_PARAMETERS, Dynamics
from armdraw_plant.plant_settings import load_plant_settings

SixGains = Annotated[list[Gain], exactly(6), COMMAS]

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
        "kg", "The mass that the law has added to the last link: the mean over the second half."
    ),
    "estimate_range_kg": Term("kg", "The least and the most that it is in that half."),
    "equivalent_payload_kg": Term(
        "kg", "The payload that weighs like all that is added to all the links: the same mean."
    ),
}


class Options(LabOptions):
    """The UR5 swings every joint with an unknown payload on its flange.

    Example: armdraw lab adaptive-payload --payload 1.5 --plant realistic --adapt all
    """

    plant: str = option("ideal", "ideal, realistic or a YAML file.")
    payload: Annotated[float, Field(ge=0, le=5)] = following(
        lambda given: load_plant_settings(given["plant"]).payload_kg or 2.0,
        "The unknown mass, kg: the plant's payload_kg if it has one, unless given.",
    )
    adapt: str = option(
        "payload", "What is learnt: payload, or all links and friction.", pattern="^(payload|all)$"
    )
    centre: SixAngles = option([0, -1.2, 1.4, -1.7, -1.57, 0], "The middle of the motion, rad.")
    amplitude: float = option(0.3, "Of each joint's sine, rad.", ge=0, le=1.5)
    frequencies: SixAngles = option([1, 1.3, 1.7, 2.1, 2.5, 2.9], "Of each joint's sine, rad/s.")
    duration: Seconds = option(8, "How long it runs, s.")
    kp: Gain = option(900, "Computed torque's Kp, 1/s².")
    kd: Gain = option(60, "Computed torque's Kd, 1/s.")
    slope: Gain = option(15, "The adaptive law's Λ, 1/s.")
    adaptive_kd: SixGains = option([100, 100, 50, 10, 10, 5], "Its K_D, N m s/rad.")
    gamma: Gain = option(10, "Its Γ for the payload's mass.")

    idle_without: ClassVar = {"frequencies": "amplitude"}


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
    payload, late = last_mass - last_mass[0], slice(len(last_mass) // 2, None)
    results: Results = {
        law: traces[law].costs() | {"late_tool_error_mm": float(np.sqrt(np.mean(miss[late] ** 2)))}
        for law, miss in misses.items()
    }
    equivalent = _equivalent_payload(Dynamics(cell), traces["adaptive"])[late]
    results["adaptive"] |= {
        "payload_estimate_kg": float(payload[late].mean()),
        "estimate_range_kg": [float(payload[late].min()), float(payload[late].max())],
        "equivalent_payload_kg": float(equivalent.mean()),
    }
    fixed, learning = (figures["late_tool_error_mm"] for figures in results.values())
    found = f"puts the unknown {options.payload:g} kg at {span(payload[late])} kg."
    if options.adapt == "all":
        found = (
            f"adds {span(payload[late])} kg to the last link, for an unknown {options.payload:g} "
            "kg. With --adapt all it may change the other links too, and all of its changes "
            f"together weigh on the joints like a payload of {span(equivalent)} kg."
        )
    finding = (
        f"In the run's second half, the adaptive law {found} Its tool error, {learning:.2g} mm "
        f"rms, is {compared(learning, fixed)} computed torque's {fixed:.2g} mm."
    )
    tables = {law: traces[law].columns() | {"tool_error_mm": misses[law]} for law in traces}
    tables["adaptive"]["payload_estimate_kg"] = payload
    section = _section(traces["adaptive"], misses, payload, options)
    return Outcome(finding, results, [section], tables, EXPERIMENT, TERMS)


def _equivalent_payload(dynamics: Dynamics, trace: Trace) -> Array:
    """Fit a mass on the last link to the gravity torques of all that was learnt, (n,) kg."""
    rest = np.zeros(dynamics.dof)
    poses = trace.q[:: len(trace.q) // 50 + 1]
    weights = np.vstack([dynamics.regressor(q, rest, rest, rest) for q in poses])
    learnt = (trace.estimates - trace.estimates[0])[:, : weights.shape[1]]
    per_kilogram = weights[:, -len(LINK_PARAMETERS)]
    return learnt @ (per_kilogram @ weights) / max(per_kilogram @ per_kilogram, 1e-12)


def _section(trace: Trace, misses: dict[str, Array], payload: Array, options: Options) -> Section:
    titles = "The tool's distance from its reference, mm", "The payload's mass, kg"
    figure, (error, mass) = panels(*titles)
    for law, miss in misses.items():
        error.semilogy(trace.times, np.where(miss > 1e-9, miss, np.nan), label=law)
    for axes in (error, mass):
        axes.axvspan(trace.times[-1] / 2, trace.times[-1], **SHADE)
    error.legend()
    mass.plot(trace.times, payload, "C1", label="added to the last link")
    mass.axhline(options.payload, color="k", linestyle=":", label="true payload")
    mass.legend()
    text = (
        "Computed torque can carry a weight that its model lacks only by having an error, which "
        "its feedback turns into torque. The adaptive law changes its model for as long as there "
        "is an error. The run's second half is shaded."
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
