"""Two checks of the UR5's kinematics: the Jacobian by differences, and FK by another method."""

from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import LabOptions, following
from armdraw_labs.outcome import Outcome, Results, Term, numbered
from armdraw_metrics.reports.page import Section, new_figure
from armdraw_model import load_arm, se3
from armdraw_model.arm import Arm
from armdraw_model.arrays import Array
from armdraw_model.ur import URArm

STENCILS = {
    "forward": {1: 1.0},
    "central": {1: 1 / 2, -1: -1 / 2},
    "fourth-order": {1: 2 / 3, -1: -2 / 3, 2: -1 / 12, -2: 1 / 12},
}
"""The weight of the change in pose after so many steps."""

FLOOR = 1e-17
Step = Annotated[float, Field(ge=1e-14, le=1)]

EXPERIMENT = (
    f"{wording.JACOBIAN} The lab works it out for the UR5 from a formula, and again by finite "
    "differences: it turns each joint by a small step, and sees how the tool moves. A forward "
    "difference takes one step, a central one a step each way, and a fourth-order one two each "
    "way.\n\nThe lab also finds the tool's pose from the joint angles in two ways: as a product of "
    "exponentials (PoE), and from Denavit-Hartenberg (DH) parameters.\n\nThe entries of a Jacobian "
    "or a pose are in metres or have no unit, so an error below is in m or has none."
)
TERMS = {
    "max_error": Term(
        "m or no unit", "The largest difference in any entry, at any pose, with --step."
    ),
    "best_error": Term("m or no unit", "The least such difference among the plot's steps."),
    "best_step": Term("rad", "The step that gave it."),
}


class Options(LabOptions):
    """The UR5's body Jacobian against differences on SE(3), and PoE against DH, at random poses.

    Example: armdraw lab jacobian --samples 200 --step 0.002
    """

    samples: int = option(50, "How many poses.", ge=1, le=2000)
    seed: int = option(0, "Of the random poses.", ge=0)
    step: Step = option(1e-3, "The table's step, rad.")
    smallest_step: Step = following(lambda given: min(given["step"], 1e-12), "Of the plot, rad.")
    largest_step: Step = following(lambda given: max(given["step"], 0.1), "Of the plot, rad.")

    @model_validator(mode="after")
    def _in_order(self) -> "Options":
        if not self.smallest_step < self.largest_step:
            raise ValueError("--smallest-step must be smaller than --largest-step.")
        return self


def run(options: Options) -> Outcome:
    """Find the largest disagreement of each kind over all the poses."""
    arm = load_arm("ur5")
    assert isinstance(arm, URArm)
    q = np.random.default_rng(options.seed).uniform(-np.pi, np.pi, (options.samples, arm.dof))
    analytic = arm.body_jacobian(q)

    def error(name: str, step: float) -> float:
        return float(np.abs(differenced_jacobian(arm, q, step, STENCILS[name]) - analytic).max())

    steps = np.union1d(np.geomspace(options.smallest_step, options.largest_step, 23), options.step)
    sweep = {name: np.array([error(name, step) for step in steps]) for name in STENCILS}
    gaps = np.abs(arm.fk_poe(q) - arm.fk_dh(q)).max(axis=(1, 2))
    results: Results = {
        name: {
            "max_error": error(name, options.step),
            "best_error": float(errors.min()),
            "best_step": float(steps[errors.argmin()]),
        }
        for name, errors in sweep.items()
    }
    results["poe-vs-dh"] = {"max_error": float(gaps.max())}
    forward, central, fourth, poses = (figures["max_error"] for figures in results.values())
    finding = (
        f"Over {options.samples} poses, the analytic Jacobian is within {fourth:.2g} of a "
        f"fourth-order difference with a step of {options.step:g} rad. At that step, a central one "
        f"is within {central:.2g} and a forward one within {forward:.2g}. The product of "
        f"exponentials and the DH product agree to {poses:.2g}."
    )
    tables = {
        "differences": {"step_rad": steps, **sweep},
        "poses": numbered("q{}", q) | {"poe_vs_dh": gaps},
    }
    return Outcome(finding, results, [_section(steps, sweep, gaps)], tables, EXPERIMENT, TERMS)


def differenced_jacobian(arm: Arm, q: Array, step: float, stencil: dict[int, float]) -> Array:
    """Return the body Jacobians (n, 6, dof) at q (n, dof), from T⁻¹ dT/dq and poses alone."""
    pose = arm.fk(q)[:, None]
    change = np.zeros((len(q), arm.dof, 4, 4))
    for count, weight in stencil.items():
        moved = q[:, None] + count * step * np.eye(arm.dof)
        change += weight * (arm.fk(moved.reshape(-1, arm.dof)).reshape(change.shape) - pose)
    twists = se3.inverse(pose) @ change / step
    turns = twists[..., :3, :3]
    angular = se3.vee((turns - turns.swapaxes(-1, -2)) / 2)
    return np.concatenate([twists[..., :3, 3], angular], axis=-1).swapaxes(1, 2)


def _section(steps: Array, sweep: dict[str, Array], gaps: Array) -> Section:
    figure = new_figure(height=3.6)
    differences, poses = figure.subplots(1, 2, width_ratios=[3, 2])
    for name, errors in sweep.items():
        differences.loglog(steps, np.maximum(errors, FLOOR), ".-", label=name)
    differences.set(xlabel="step, rad", title="The Jacobian's largest error, m or no unit")
    differences.legend()
    poses.plot(gaps, "C3.")
    poses.set(xlabel="pose number", title="PoE less DH, m or no unit", ylim=(0, None))
    text = (
        "With a large step, the error comes from taking a curve for a straight line. With a small "
        "one, it comes from the computer's rounding. A higher order shrinks the first kind, so it "
        "can reach a lower error, at a larger step."
    )
    if any(errors.argmin() in (0, len(steps) - 1) for errors in sweep.values()):
        text += (
            " These steps do not span every curve's lowest point, so the plot may not show that."
        )
    return Section("Differences and products", text, figure)
