"""Three measures of how near the UR5 is to a singularity, across two of them."""

import numpy as np
from pydantic import Field

from armdraw_labs.lab import LabOptions, Outcome, Results, SixAngles
from armdraw_metrics.page import Section, new_figure
from armdraw_model import load_arm
from armdraw_model.arrays import Array

SWEEPS = {"q3": 2, "q5": 4}
MEASURES = {
    "yoshikawa": "Yoshikawa's √det(J Jᵀ)",
    "least_singular_value": "The least singular value",
    "inverse_condition": "1 / condition number",
}
TEXTS = {
    "q3": "With the elbow straight, the arm cannot move its wrist away from its shoulder.",
    "q5": "With the fifth joint at 0, the sixth axis is parallel to the second, third and fourth.",
}


class Options(LabOptions):
    """Sweep the UR5's elbow, q3, and its fifth joint, q5, through zero.

    Example: armdraw lab manipulability --span 1.5 --pose 0,-1,1,0,1,0
    """

    pose: SixAngles = Field(
        default=[0.5, 0.7, 0.9, 1.0, 1.2, 1.4], description="The joints that stay put, rad."
    )
    span: float = Field(default=np.pi / 4, gt=0, le=7, description="To each side of 0, rad.")
    samples: int = Field(default=100, ge=1, le=5000, description="To each side of 0.")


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
    return Outcome(" ".join(clauses), results, sections, tables)


def _section(name: str, angles: Array, measures: dict[str, Array]) -> Section:
    figure = new_figure(height=2.8)
    for axes, (measure, curve) in zip(figure.subplots(1, 3), measures.items(), strict=True):
        axes.plot(angles, curve)
        axes.set(title=MEASURES[measure], xlabel=f"{name}, rad")
    return Section(f"Across {name} = 0", TEXTS[name], figure)
