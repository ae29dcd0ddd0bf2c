"""A run's main figures as flat columns, for a table of many runs."""

from armdraw_metrics.summary import Summary


def figures_of(summary: Summary) -> dict[str, float | None]:
    """Pick the figures by which runs are compared. One that a run lacks is None."""
    error = summary.get("path_error_mm") or summary.get("air_error_mm") or {}
    return {
        **{cost: summary.get(cost) for cost in ("J_e", "J_max", "J_tau")},
        "max_error_mm": error.get("max"),
        "rms_error_mm": error.get("rms"),
        "draw_time_s": summary.get("draw_time_s"),
        "compute_ms": (summary.get("compute_ms") or {}).get("median"),
    }
