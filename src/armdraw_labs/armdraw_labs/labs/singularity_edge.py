"""Numerical IK at the edge of the workspace, where the Jacobian loses rank."""

import numpy as np

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import Angle, LabOptions, Positive, Series, TwoAngles, following
from armdraw_labs.outcome import Outcome, Results, Term, numbered
from armdraw_labs.planar import Planar, poses_at, unit_vectors
from armdraw_labs.plots import SHADE, panels
from armdraw_metrics.reports.page import Section, new_figure
from armdraw_model import numerical_ik
from armdraw_model.arrays import Array

METHODS: tuple[numerical_ik.Method, ...] = ("pinv", "dls")
LABELS = {"pinv": "pseudo-inverse", "dls": "damped least squares"}
Attempts = dict[tuple[str, float], numerical_ik.Result]

EXPERIMENT = (
    f"{wording.TWO_LINK_ARM} Numerical inverse kinematics moves its joints step by step toward a "
    "target. A case's name gives its method and the target's distance from the shoulder, in m.\n\n"
    f"{wording.JACOBIAN} Each step solves J Δq = e, where e is the tip's error. The pseudo-inverse "
    "(pinv) solves that exactly. Damped least squares (dls) also holds the step back, by an amount "
    f"that λ sets.\n\n{wording.SINGULARITY} The straight arm is one."
)
TERMS = {
    "converged": Term("", "Whether the error fell below --tolerance."),
    "iterations": Term("", "How many steps were taken."),
    "final_error_m": Term("m", "The tip's distance from the target after the last step."),
    "late_error_m": Term(
        "m",
        "The largest such distance in the second half of the steps, or the final one if the "
        "method converged.",
    ),
    "least_possible_m": Term("m", "How far the target lies beyond the arm's reach."),
    "largest_step_rad": Term("rad", "The longest step ‖Δq‖."),
}


class Options(LabOptions):
    """The 2-link arm, whose reach is 2 m, is sent to targets near and past it.

    Example: armdraw lab singularity-edge --distances 1.9,2,2.5 --damping 0.8
    """

    distances: Series = option([1.8, 1.95, 1.99, 2, 2.01, 2.05, 2.2], "From the shoulder, m.")
    direction: Angle = option(0.5, "Of the targets, from the horizontal, rad.")
    start: TwoAngles = following(
        lambda given: [given["direction"] - 0.5, 1.2],
        "The first guess, rad. It turns with --direction, unless given.",
    )
    damping: Positive = option(0.3, "λ of damped least squares, m.")
    step: float = option(1, "The step size.", gt=0, lt=2)
    iterations: int = option(100, "The most that are tried.", ge=1, le=5000)
    tolerance: float = option(1e-6, "Where to stop, m.", gt=0, le=0.01)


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
            "late_error_m": _late_error(attempt),
            "least_possible_m": max(distance - arm.reach, 0.0),
            "largest_step_rad": _largest_step(attempt),
        }
        iterations = {"iteration": np.arange(len(attempt.path))}
        tables[case] = iterations | numbered("q{}", attempt.path) | {"error_m": attempt.errors}
    plain, damped = (results[f"{method}-{distances[-1]:.10g}"] for method in METHODS)
    finding = (
        f"For the target at {distances[-1]:g} m, where the least possible miss is "
        f"{plain['least_possible_m']:.3g} m, the pseudo-inverse takes steps of up to "
        f"{plain['largest_step_rad']:.3g} rad, and damped least squares of up to "
        f"{damped['largest_step_rad']:.3g} rad. Late in their search, they miss by up to "
        f"{plain['late_error_m']:.3g} m and {damped['late_error_m']:.3g} m."
    )
    sections = [_gains(options), _sweep(arm, attempts), _farthest(arm, options, attempts)]
    return Outcome(finding, results, sections, tables, EXPERIMENT, TERMS)


def _solve(
    arm: Planar, options: Options, method: numerical_ik.Method, distance: float
) -> numerical_ik.Result:
    return numerical_ik.solve(
        arm.cell.arm,
        poses_at(distance * unit_vectors(options.direction))[0],
        options.start,
        method=method,
        step=options.step,
        damping=options.damping,
        tolerance=options.tolerance,
        max_iterations=options.iterations,
    )


def _largest_step(attempt: numerical_ik.Result) -> float:
    return float(np.linalg.norm(np.diff(attempt.path, axis=0), axis=1).max(initial=0))


def _late_error(attempt: numerical_ik.Result) -> float:
    """A search that never settles can end near the target by luck, so look at more than its end."""
    errors = attempt.errors
    return float(errors[-1] if attempt.converged else errors[len(errors) // 2 :].max())


def _gains(options: Options) -> Section:
    damping = options.damping
    figure, sigma = new_figure(height=2.8), np.geomspace(damping / 100, 10 * damping, 200)
    axes = figure.subplots()
    for method, gain in zip(METHODS, (1 / sigma, sigma / (sigma**2 + damping**2)), strict=True):
        axes.loglog(sigma, gain, label=LABELS[method])
    axes.axhline(1 / (2 * damping), color="k", linestyle=":", label="1 / (2λ)")
    axes.set(xlabel="σ, m/rad", ylabel="step for each metre of error, rad/m")
    axes.legend()
    text = (
        "Let σ be how far the tip moves in some direction for each radian of the joints. Outward, "
        "σ falls to 0 as the arm straightens. The pseudo-inverse multiplies the error by 1 / σ, "
        "which grows without bound. Damped least squares multiplies it by σ / (σ² + λ²), which is "
        f"at most 1 / (2λ), or {1 / (2 * damping):.3g} rad/m here."
    )
    if options.step != 1:
        text += f" Both are then multiplied by --step, {options.step:g}."
    return Section("Why damping bounds the step", text, figure)


def _sweep(arm: Planar, attempts: Attempts) -> Section:
    titles = "The largest step, rad", "The number of steps", "The late error, m"
    figure, row = panels(*titles, height=3.8, share="x", xlabel="the target's distance, m")
    (steps, counts, errors), distances = row, sorted({distance for _, distance in attempts})
    places = np.arange(len(distances))  # Evenly spaced, since the targets crowd around the edge.
    for method, style in zip(METHODS, ("o-", "s--"), strict=True):
        tried = [attempts[method, distance] for distance in distances]
        largest = [max(_largest_step(attempt), 1e-9) for attempt in tried]
        steps.semilogy(places, largest, style, label=LABELS[method])
        counts.plot(places, [attempt.iterations for attempt in tried], style)
        errors.plot(places, [_late_error(attempt) for attempt in tried], style)
    beyond = np.maximum(np.subtract(distances, arm.reach), 0)
    errors.plot(places, beyond, "k:", label="least possible error")
    for axes in row:
        if (beyond > 1e-9).any():
            axes.axvspan(np.argmax(beyond > 1e-9) - 0.5, len(places) - 0.5, **SHADE)
        axes.set_xlim(-0.5, len(places) - 0.5)
        axes.set_xticks(places, [f"{distance:g}" for distance in distances], rotation=45)
    figure.legend(loc="outside upper center", ncols=3)
    return Section("Across the edge", _sweep_caption(distances, beyond, attempts), figure)


def _sweep_caption(distances: list[float], beyond: Array, attempts: Attempts) -> str:
    outside = [distance for distance, gap in zip(distances, beyond, strict=True) if gap > 1e-9]
    inside = [distance for distance in distances if distance not in outside]
    sentences = []
    if outside:
        plain, damped = (max(_largest_step(attempts[m, d]) for d in outside) for m in METHODS)
        sentences.append(
            "Shaded targets are out of reach. For those, the pseudo-inverse steps by up to "
            f"{plain:.3g} rad, and damped least squares by up to {damped:.3g} rad."
        )
    if inside:
        tried = [attempts[method, inside[-1]] for method in METHODS]
        fates = [
            f"{'needs' if a.converged else 'has not converged after'} {a.iterations}" for a in tried
        ]
        if tried[1].iterations > tried[0].iterations:
            sentences.append("Damping has a price near the edge, where it shortens the steps most.")
        sentences.append(
            f"At {inside[-1]:g} m, the pseudo-inverse {fates[0]} steps, and damped least squares "
            f"{fates[1]}."
        )
    return " ".join(sentences)


def _farthest(arm: Planar, options: Options, attempts: Attempts) -> Section:
    titles, distance = (
        ("The error, m", "The last iterations, and the target"),
        max(options.distances),
    )
    figure, (errors, plane) = panels(*titles, xlabel="iteration")
    for index, method in enumerate(METHODS):
        attempt = attempts[method, distance]
        errors.plot(attempt.errors, label=LABELS[method])
        for q in attempt.path[-10:]:
            arm.draw(plane, q, f"C{index}", alpha=0.4)
    plane.plot(*(distance * unit_vectors(options.direction)), "k*", markersize=12)
    errors.set_ylim(0, None)
    errors.legend()
    text = "On the right is the arm at its last steps, up to ten, in its method's colour."
    return Section(f"The target at {distance:g} m", text, figure)
