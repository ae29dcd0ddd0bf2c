"""The step size of numerical IK on the UR5, with each answer confirmed on the plant."""

from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import COMMAS, LabOptions, SixAngles
from armdraw_labs.outcome import Outcome, Results, Term, numbered
from armdraw_labs.plots import log_plot, panels
from armdraw_metrics.reports.page import Section
from armdraw_model import load_cell, numerical_ik, se3
from armdraw_plant.physics import Physics
from armdraw_plant.plant_settings import PlantSettings

StepSizes = Annotated[
    list[Annotated[float, Field(gt=0, lt=2)]], Field(min_length=1, max_length=20), COMMAS
]

EXPERIMENT = (
    "Inverse kinematics (IK) finds the joint angles q that put the UR5's tool at a given pose. The "
    "numerical method starts from a guess, and repeats q ← q + α J⁺ e. Here e is the error of the "
    "tool's position and rotation, J⁺ is the Jacobian's pseudo-inverse, and α is the step size. "
    f"{wording.JACOBIAN} The simulator MuJoCo, which has its own kinematics, checks each answer."
)
TERMS = {
    "converged": Term("", "Whether the error fell below --tolerance."),
    "iterations": Term("", "How many steps were taken."),
    "mujoco_miss_m": Term("m", "How far MuJoCo puts the tool from the goal, at the answer."),
    "mujoco_miss_rad": Term("rad", "How far MuJoCo turns the tool from the goal, at the answer."),
}


class Options(LabOptions):
    """Iterate q += α J⁺ e on the UR5, with position and axis-angle error, for several α.

    Example: armdraw lab ik-steps --steps 0.2,1,1.5 --tolerance 1e-9
    """

    steps: StepSizes = option([0.1, 0.25, 0.5, 0.75, 1], "The step sizes α.")
    start: SixAngles = option([0, -1.2, 1.4, -1.7, -1.5, 0], "The first guess, rad.")
    goal: SixAngles = option([0.6, -0.9, 1.0, -1.2, -1.1, 0.5], "Joints whose pose is sought, rad.")
    tolerance: float = option(1e-6, "Where to stop, m and rad.", gt=0, le=0.1)
    iterations: int = option(300, "The most that are tried.", ge=1, le=5000)


def run(options: Options) -> Outcome:
    """Solve with each step size, then put MuJoCo's arm at the answer and measure its pose."""
    cell = load_cell(robot="ur5")
    goal, physics = cell.arm.fk(options.goal), Physics(cell, PlantSettings())
    solve = partial(numerical_ik.solve, cell.arm, goal, options.start, method="pinv")
    attempts = {
        step: solve(step=step, tolerance=options.tolerance, max_iterations=options.iterations)
        for step in sorted(set(options.steps))
    }
    results: Results = {}
    tables = {}
    for step, attempt in attempts.items():
        physics.place(attempt.q)
        miss = se3.inverse(goal) @ physics.tool_pose()
        results[f"step-{step:.10g}"] = {
            "converged": attempt.converged,
            "iterations": attempt.iterations,
            "mujoco_miss_m": float(np.linalg.norm(miss[:3, 3])),
            "mujoco_miss_rad": float(np.linalg.norm(se3.so3_log(miss[:3, :3]))),
        }
        tables[f"step-{step:.10g}"] = {
            "iteration": np.arange(len(attempt.path)),
            "position_error_m": attempt.position_errors,
            "rotation_error_rad": attempt.rotation_errors,
        } | numbered("q{}", attempt.path)
    finding = _finding(list(attempts), results)
    return Outcome(finding, results, [_section(attempts)], tables, EXPERIMENT, TERMS)


def _finding(steps: list[float], results: Results) -> str:
    solved = [pair for pair in zip(steps, results.values(), strict=True) if pair[1]["converged"]]
    if not solved:
        return "No step size converged. Allow more iterations, or start nearer to the goal."
    counts = sorted((figures["iterations"], step) for step, figures in solved)
    metres, radians = (
        max(f[key] for _, f in solved) for key in ("mujoco_miss_m", "mujoco_miss_rad")
    )
    return (
        f"{len(solved)} of {len(steps)} step sizes converged: the fastest, {counts[0][1]:g}, in "
        f"{counts[0][0]} iterations, and the slowest, {counts[-1][1]:g}, in {counts[-1][0]}. "
        f"At those answers, MuJoCo's arm is within {metres:.2g} m and {radians:.2g} rad of the "
        "goal."
    )


def _section(attempts: dict[float, numerical_ik.Result]) -> Section:
    titles = "Position error, m", "Rotation error, rad"
    figure, (position, rotation) = panels(*titles, height=3.6, share="y", xlabel="iteration")
    for step, attempt in attempts.items():
        log_plot(position, range(len(attempt.path)), attempt.position_errors, label=f"α = {step:g}")
        log_plot(rotation, range(len(attempt.path)), attempt.rotation_errors)
    position.legend()
    text = (
        "Near the answer, each iteration leaves |1 − α| of the error, which makes a straight line "
        "on this scale."
    )
    # Near a singularity, or at a loose tolerance, the last step is not yet of that kind.
    off_rate = [
        step
        for step, attempt in attempts.items()
        if attempt.converged and attempt.iterations
        if abs(attempt.errors[-1] / attempt.errors[-2] - abs(1 - step)) > 0.1
    ]
    if off_rate:
        text += (
            f" With α = {', '.join(f'{step:g}' for step in off_rate)} it does not here: the goal "
            "is near a singularity, or the search stopped too early."
        )
    if 1 in attempts and attempts[1].converged and 1 not in off_rate:
        text += " With α = 1 it is Newton's method, which doubles the right digits in each step."
    if failed := [f"{step:g}" for step, attempt in attempts.items() if not attempt.converged]:
        text += f" With α = {', '.join(failed)} it did not converge in the iterations allowed."
    return Section("Error by iteration", text, figure)
