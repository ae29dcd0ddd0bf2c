"""Three measures of how near the UR5 is to a singularity, across two of them."""

import numpy as np

from armdraw_common.options import option
from armdraw_labs import wording
from armdraw_labs.options import LabOptions, SixAngles
from armdraw_labs.outcome import Outcome, Results, Term
from armdraw_labs.plots import panels
from armdraw_metrics.reports.page import Section
from armdraw_model import load_arm
from armdraw_model.arrays import Array

SWEEPS = {"q3": 2, "q5": 4}
MEASURES = {
    "yoshikawa": "Yoshikawa's √det(J Jᵀ), m³",
    "least_singular_value": "Least singular value, m or no unit",
    "inverse_condition": "1 / condition number, no unit",
}
TEXTS = {
    "q3": "With the elbow straight, the arm cannot move its wrist away from its shoulder.",
    "q5": "With the fifth joint at 0, the sixth axis is parallel to the second, third and fourth.",
}

EXPERIMENT = (
    f"{wording.SINGULARITY} The lab sweeps the UR5's elbow, q3, and then its fifth joint, q5, "
    f"through one.\n\n{wording.JACOBIAN} Its singular values say how fast the tip moves, for joint "
    "speeds of 1 rad/s, in each of six directions. Yoshikawa's measure is their product, in m³. "
    "The condition number is the largest over the least. As J mixes m/s with rad/s, a single "
    "singular value has no one unit."
)
TERMS = {
    "at_zero": Term("as in its plot", "The measure where the swept joint is at 0."),
    "largest": Term("as in its plot", "The measure's largest value in the sweep."),
    "least_at_rad": Term("rad", "The swept joint's angle where the measure is least."),
}


class Options(LabOptions):
    """Sweep the UR5's elbow, q3, and its fifth joint, q5, through zero.

    Example: armdraw lab manipulability --span 1.5 --pose 0,-1,1,0,1,0
    """

    pose: SixAngles = option(
        [0.5, 0.7, 0.9, 1.0, 1.2, 1.4],
        "The joints that stay put, rad. The first and the last change no measure.",
    )
    span: float = option(np.pi / 4, "To each side of 0, rad.", gt=0, le=7)
    samples: int = option(100, "To each side of 0.", ge=1, le=5000)


def run(options: Options) -> Outcome:
    """Evaluate the three measures of the body Jacobian along both sweeps."""
    arm = load_arm("ur5")
    angles = options.span * np.arange(-options.samples, options.samples + 1) / options.samples
    results: Results = {}
    tables, sections, clauses = {}, [], []
    for name, joint in SWEEPS.items():
        q = np.tile(np.array(options.pose, dtype=float), (len(angles), 1))
        q[:, joint] = angles
        singular = np.linalg.svd(arm.body_jacobian(q), compute_uv=False)
        values = (arm.manipulability(q), singular[:, -1], singular[:, -1] / singular[:, 0])
        measures = dict(zip(MEASURES, values, strict=True))
        for measure, curve in measures.items():
            results[f"{name}-{measure}"] = {
                "at_zero": float(curve[options.samples]),
                "largest": float(curve.max()),
                "least_at_rad": float(angles[curve.argmin()]),
            }
        clauses.append(
            f"At {name} = 0 no measure exceeds {max(v[options.samples] for v in values):.1g}, "
            f"while Yoshikawa's reaches {values[0].max():.3g} along that sweep."
        )
        tables[name] = {name: angles, **measures}
        sections.append(_section(name, angles, measures))
    return Outcome(" ".join(clauses), results, sections, tables, EXPERIMENT, TERMS)


def _section(name: str, angles: Array, measures: dict[str, Array]) -> Section:
    figure, row = panels(*MEASURES.values(), height=2.8, xlabel=f"{name}, rad")
    for axes, curve in zip(row, measures.values(), strict=True):
        axes.plot(angles, curve)
    text = TEXTS[name]
    if measures["least_singular_value"].max() < 1e-9:
        text += " But --pose is singular all along this sweep, so the plots show only rounding."
    return Section(f"Across {name} = 0", text, figure)
