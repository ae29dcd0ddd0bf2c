"""Where the 2-link arm reaches, its two ways to get there, and how freely it moves there."""

import numpy as np

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import LabOptions, Point
from armdraw_labs.outcome import Outcome, Results, Term
from armdraw_labs.planar import IN_THE_PLANE, Planar, unit_vectors
from armdraw_labs.plots import panels
from armdraw_metrics.reports.page import Section
from armdraw_model.arrays import Array

EXPERIMENT = (
    f"{wording.TWO_LINK_ARM} The lab turns both joints through a whole circle, to see where the "
    "tip gets. Inverse kinematics (IK) then finds the joint angles for one target. It has two "
    f"answers, called branches: one with the elbow up, and one with it down.\n\n{wording.JACOBIAN} "
    "Manipulability, |det J|, says how freely the tip can move."
)
TERMS = {
    "q": Term("rad", "The two joint angles."),
    "miss_m": Term("m", "The tip's distance from the target, at those angles."),
    "manipulability": Term("m²", "|det J| at those angles."),
    "nearest_m": Term("m", "The tip's least distance from the shoulder."),
    "farthest_m": Term("m", "Its greatest distance from the shoulder."),
}


class Options(LabOptions):
    """The 2-link arm's reach, both IK branches for one target, and manipulability ellipses.

    Example: armdraw lab workspace --target 0.8,1.1 --ellipses 8
    """

    target: Point = option([1.2, 0.6], "The x,y to solve IK for, m.")
    samples: int = option(73, "Angles tried for each joint.", ge=3, le=361)
    ellipses: int = option(6, "How many ellipses to draw.", ge=1, le=30)
    joint_speed: float = option(0.15, "The ‖q̇‖ that the ellipses stand for, rad/s.", gt=0, le=10)


def run(options: Options) -> Outcome:
    """Sweep both joints through a whole turn, and solve the target on both branches."""
    arm = Planar()
    branches = {f"elbow-{elbow}": arm.ik(options.target, elbow)[0] for elbow in ("up", "down")}
    angles = np.linspace(-np.pi, np.pi, options.samples)
    grid = np.stack(np.meshgrid(angles, angles), axis=-1).reshape(-1, 2)
    tips, freedom = arm.tip(grid), np.abs(np.linalg.det(arm.jacobian(grid)))
    radii, best = np.linalg.norm(tips, axis=1), freedom.argmax()
    results: Results = {
        name: {
            "q": q.tolist(),
            "miss_m": float(np.linalg.norm(arm.tip(q) - options.target)),
            "manipulability": float(abs(np.linalg.det(arm.jacobian(q)))),
        }
        for name, q in branches.items()
    }
    results["reach"] = {"nearest_m": float(radii.min()), "farthest_m": float(radii.max())}
    results["most-manipulable"] = {"q": grid[best].tolist(), "manipulability": float(freedom[best])}
    finding = (
        f"Among the {len(grid):,} poses tried, the tip reaches from {radii.min():.3f} to "
        f"{radii.max():.3f} m from the shoulder, and moves most freely at {radii[best]:.3f} m, "
        f"with the elbow bent by {np.degrees(abs(grid[best, 1])):.0f}°. Both IK branches meet "
        f"the target within {max(results[name]['miss_m'] for name in branches):.1g} m."
    )
    names = ("q1", "q2", "x_m", "y_m", "manipulability")
    table = dict(zip(names, [*grid.T, *tips.T, freedom], strict=True))
    sections = [_reach(arm, tips, freedom, branches), _ellipses(arm, options)]
    return Outcome(finding, results, sections, {"workspace": table}, EXPERIMENT, TERMS)


def _reach(arm: Planar, tips: Array, freedom: Array, branches: dict[str, Array]) -> Section:
    titles = "Where the tip gets", "Both solutions"
    figure, (reach, solutions) = panels(*titles, height=4, **IN_THE_PLANE)
    dots = reach.scatter(tips[:, 0], tips[:, 1], c=freedom, s=5, rasterized=True)
    figure.colorbar(dots, label="manipulability |det J|, m²")
    for index, (name, q) in enumerate(branches.items()):
        arm.draw(solutions, q, f"C{index}", name)
    solutions.plot(*arm.tip(q), "k*", markersize=12, label="target")
    solutions.legend()
    text = "The two branches mirror each other about the line from the shoulder to the target."
    return Section("Reach and branches", text, figure)


def _ellipses(arm: Planar, options: Options) -> Section:
    figure, (axes,) = panels("", height=3.8)
    distances = arm.reach * np.linspace(0.995, 0.1, options.ellipses)
    speeds = options.joint_speed * unit_vectors(np.linspace(0, 2 * np.pi, 100)).T
    for index, q in enumerate(arm.ik(np.outer(distances, [1, 0]), "up")):
        arm.draw(axes, q, f"C{index}", alpha=0.3)
        axes.plot(*(arm.tip(q)[:, None] + arm.jacobian(q) @ speeds), color=f"C{index}")
    text = (
        f"Each ellipse holds the tip's velocities, in m/s, for joint speeds of norm "
        f"{options.joint_speed:g} rad/s. It flattens to a line as the arm stretches out or folds."
    )
    return Section("Manipulability ellipses", text, figure)
