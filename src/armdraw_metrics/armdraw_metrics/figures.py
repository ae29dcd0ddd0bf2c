"""A run's main figures as flat columns, for a table of many runs."""

from armdraw_metrics.summary import Summary


def error_of(summary: Summary) -> dict[str, float]:
    """Return the ``max`` and ``rms`` that every page gives for a run, mm, or nothing without ink.

    Of an interrupted run only the ink is judged, as its path error measures the missing part.
    """
    keys = ("ink_error_mm", "path_error_mm", "air_error_mm")
    return next(filter(None, map(summary.get, keys)), {})


def figures_of(summary: Summary) -> dict[str, float | None]:
    """Pick the figures by which runs are compared. One that a run lacks is None."""
    error = error_of(summary)
    return {
        **{cost: summary.get(cost) for cost in ("J_e", "J_max", "J_tau")},
        "max_error_mm": error.get("max"),
        "rms_error_mm": error.get("rms"),
        "draw_time_s": summary.get("draw_time_s"),
        "compute_ms": (summary.get("compute_ms") or {}).get("median"),
    }
