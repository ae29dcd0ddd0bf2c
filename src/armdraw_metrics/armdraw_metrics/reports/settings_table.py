"""The settings that played a part in a run, as a report lists them."""

from collections.abc import Mapping

from armdraw_metrics.storage.summary import Summary, settings_of

OLDER_UNITS = {"speed": "mm/s", "accel": "mm/s²", "force": "N", "rotate": "°", "hatch_angle": "°"}
OLDER_UNITS |= dict.fromkeys(("tolerance", "lift", "park", "size", "margin", "hatch"), "mm")
OLDER_UNITS |= dict.fromkeys(("pen_width", "text_height", "caption_height"), "mm")
"""For a stored run whose summary has no ``in_effect``. A new option never belongs here."""


def played_a_part(key: str, summary: Summary) -> bool:
    """Tell whether a setting had an effect. A run that does not say lists all that it had."""
    value = summary.get(key)
    is_set = bool(value) or (key in summary and key in ("gravity", "margin", "hatch_angle"))
    return is_set and (key == "what" or key in summary.get("in_effect", summary))


def _in_words(value: object) -> object:
    """Write a law's gains as ``kp 900; kd 60, 50``, with one number where all joints share it."""
    if not isinstance(value, dict):
        return value

    def numbers(gain: object) -> str:
        each = gain if isinstance(gain, list) else [gain]
        texts = [f"{part:g}" if isinstance(part, float) else str(part) for part in each]
        return texts[0] if len(set(texts)) == 1 else ", ".join(texts)

    return "; ".join(f"{name} {numbers(gain)}" for name, gain in value.items() if gain != {})


def shown_settings(summary: Summary) -> dict[str, object]:
    """Return the settings that played a part, each with its unit, then the sheet and the pens."""
    units = summary.get("in_effect", OLDER_UNITS)
    shown = {
        key: f"{value:g} {units[key]}"
        if units.get(key) and type(value) in (int, float)
        else _in_words(value)
        for key, value in settings_of(summary).items()
        if played_a_part(key, summary)
    }
    if summary.get("pen_changes"):
        shown["sheet"] = "{:g} × {:g} mm".format(*summary["paper_size_mm"])
    pens = [str(pen["name"]) for pen in summary.get("pen_changes", []) if pen["name"]]
    return shown | ({"pens used": "; ".join(pens)} if set(pens) - {"black"} else {})


def shared_and_own(runs: Mapping[str, Summary]) -> tuple[dict[str, object], dict[str, Summary]]:
    """Part the settings that all runs share from those of each run, by its label."""
    each = {label: shown_settings(run) for label, run in runs.items()}
    first = next(iter(each.values()), {})
    shared = {k: v for k, v in first.items() if all(run.get(k) == v for run in each.values())}
    own = {label: {k: run[k] for k in run if k not in shared} for label, run in each.items()}
    return shared, own
