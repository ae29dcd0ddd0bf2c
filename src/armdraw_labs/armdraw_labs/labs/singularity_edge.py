"""Numerical IK at the edge of the workspace, where the Jacobian loses rank."""

import numpy as np
from pydantic import Field

from armdraw_labs.lab import Angle, LabOptions, Outcome, Positive, Results, Series, TwoAngles
from armdraw_labs.planar import PLANE, Planar
from armdraw_metrics.page import Section, new_figure
from armdraw_model import numerical_ik
from armdraw_model.arrays import Array

METHODS: tuple[numerical_ik.Method, ...] = ("pinv", "dls")
LABELS = {"pinv": "pseudo-inverse", "dls": "damped least squares"}
Attempts = dict[tuple[str, float], numerical_ik.Result]


class Options(LabOptions):
    """The 2-link arm, whose reach is 2 m, is sent to targets near and past it.

    Example: armdraw lab singularity-edge --distances 1.9,2,2.5 --damping 0.8
    """

    distances: Series = Field(
        default=[1.8, 1.95, 1.99, 2, 2.01, 2.05, 2.2], description="From the shoulder, m."
    )
    direction: Angle = Field(default=0.5, description="Of the targets, from the horizontal, rad.")
    start: TwoAngles = Field(default=[0, 1.2], description="The first guess, rad.")
    damping: Positive = Field(default=0.3, description="λ of damped least squares, m.")
    step: float = Field(default=1, gt=0, lt=2, description="The step size.")
    iterations: int = Field(default=100, ge=1, le=5000, description="The most that are tried.")
    tolerance: float = Field(default=1e-6, gt=0, le=0.01, description="Where to stop, m.")


def run(options: Options) -> Outcome:
    """Solve for every target by both methods."""
    arm, distances = Planar(), sorted(set(options.distances))
    attempts: Attempts = {
        (method, distance): _solve(arm, options, method, distance)
        for distance in distances
        for method in METHODS
    }
    results: Results = {}
    tables = {}
    for (method, distance), attempt in attempts.items():
        case = f"{method}-{distance:.10g}"
        results[case] = {
            "converged": attempt.converged,
            "iterations": attempt.iterations,
            "final_error_m": float(attempt.errors[-1]),
            "least_possible_m": max(distance - arm.reach, 0.0),
            "largest_step_rad": _largest_step(attempt),
        }
        columns = [np.arange(len(attempt.path)), *attempt.path.T, attempt.errors]
        tables[case] = dict(zip(("iteration", "q1", "q2", "error_m"), columns, strict=True))
    plain, damped = (results[f"{method}-{distances[-1]:.10g}"] for method in METHODS)
    late = [attempts[method, distances[-1]].errors for method in METHODS]
    wander, settle = (errors[len(errors) // 2 :].max() for errors in late)
    finding = (
        f"For the target at {distances[-1]:g} m, where the least possible miss is "
        f"{plain['least_possible_m']:.3g} m, the pseudo-inverse takes steps of up to "
        f"{plain['largest_step_rad']:.3g} rad, and damped least squares of up to "
        f"{damped['largest_step_rad']:.3g} rad. In the second half of their iterations, they miss "
        f"by up to {wander:.3g} m and {settle:.3g} m."
    )
    sections = [_sweep(arm, distances, attempts), _farthest(arm, options, attempts)]
    return Outcome(finding, results, sections, tables)


def _target(options: Options, distance: float) -> Array:
    return distance * np.array([np.cos(options.direction), np.sin(options.direction)])


def _solve(
    arm: Planar, options: Options, method: numerical_ik.Method, distance: float
) -> numerical_ik.Result:
    pose = np.eye(4)
    pose[PLANE, 3] = _target(options, distance)
    return numerical_ik.solve(
        arm.cell.arm,
        pose,
        options.start,
        method=method,
        step=options.step,
        damping=options.damping,
        tolerance=options.tolerance,
        max_iterations=options.iterations,
    )


def _largest_step(attempt: numerical_ik.Result) -> float:
    return float(np.linalg.norm(np.diff(attempt.path, axis=0), axis=1).max(initial=0))


def _sweep(arm: Planar, distances: list[float], attempts: Attempts) -> Section:
    figure = new_figure()
    steps, errors = figure.subplots(1, 2, subplot_kw={"xlabel": "the target's distance, m"})
    for method in METHODS:
        tried = [attempts[method, distance] for distance in distances]
        largest = [max(_largest_step(attempt), 1e-9) for attempt in tried]
        steps.semilogy(distances, largest, "o-", label=LABELS[method])
        errors.plot(distances, [attempt.errors[-1] for attempt in tried], "o-")
    errors.plot(distances, np.maximum(np.subtract(distances, arm.reach), 0), "k:", label="least")
    for axes, title in ((steps, "The largest step, rad"), (errors, "The final error, m")):
        axes.axvline(arm.reach, color="grey", linewidth=0.8)
        axes.set(title=title)
        axes.legend()
    text = (
        "The grey line is full reach. Along a singular value σ, the pseudo-inverse has the gain "
        "1 / σ, and damped least squares σ / (σ² + λ²), which is at most 1 / 2λ. Damping pays for "
        "that with slow convergence just inside the edge."
    )
    return Section("Across the edge", text, figure)


def _farthest(arm: Planar, options: Options, attempts: Attempts) -> Section:
    figure, distance = new_figure(), max(options.distances)
    errors, plane = figure.subplots(1, 2)
    for index, method in enumerate(METHODS):
        attempt = attempts[method, distance]
        errors.plot(attempt.errors, label=LABELS[method])
        for q in attempt.path[-10:]:
            arm.draw(plane, q, f"C{index}", alpha=0.4)
    plane.plot(*_target(options, distance), "k*", markersize=12)
    plane.set(title="The last ten iterations, and the target")
    errors.set(xlabel="iteration", title="The error, m", ylim=(0, None))
    errors.legend()
    return Section(f"The target at {distance:g} m", figure=figure)
