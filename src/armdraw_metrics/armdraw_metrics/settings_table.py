"""The settings that played a part in a run, as a report lists them."""

from collections.abc import Callable, Mapping

from armdraw_metrics.summary import Summary, settings_of

UNITS = {
    "speed": "mm/s",
    "accel": "mm/s²",
    "force": "N",
    "park": "mm",
    "rotate": "°",
    "hatch_angle": "°",
} | dict.fromkeys(
    ("tolerance", "lift", "size", "margin", "hatch", "pen_width", "text_height", "caption_height"),
    "mm",
)
_PICTURES = (".png", ".jpg", ".jpeg")


def _what(run: Summary) -> str:
    return str(run.get("what", "")).lower()


def _was_laid_out(run: Summary) -> bool:
    """A remainder keeps the first run's layout, and place-and-draw has poses instead of one."""
    return not run.get("remainder_of") and _what(run) != "place-and-draw"


def _is_text(run: Summary) -> bool:
    return _was_laid_out(run) and _what(run).startswith("text:")


_CONDITIONS: dict[str, Callable[[Summary], object]] = {
    "size rotate margin place offset keep_order": _was_laid_out,
    "text_height align line_spacing": _is_text,
    "font": lambda run: _is_text(run) or run.get("caption"),
    "caption_place caption_height": lambda run: run.get("caption"),
    "hatch_angle": lambda run: played_a_part("hatch", run),
    "pens": lambda run: run["pens"] != "auto",
    "style minutes pen_width": lambda run: _was_laid_out(run) and _what(run).endswith(_PICTURES),
    "start_pose target_pose": lambda run: _what(run) == "place-and-draw",
    "lift": lambda run: run["robot"] != "planar2",
    "park": lambda run: run["robot"] != "planar2",
    "plant": lambda run: run.get("target") in ("sim", "virtual"),
    "gains": lambda run: isinstance(run["gains"], str),  # The gains in effect are listed anyway.
    "untuned": lambda run: run.get("cell"),
    "paper": lambda run: False,  # The sheet's size is listed in its place.
}
"""When each of some settings has an effect. The others have one whenever they are set."""

_CONDITION_OF = {key: applies for keys, applies in _CONDITIONS.items() for key in keys.split()}


def played_a_part(key: str, summary: Summary) -> bool:
    """Tell whether a setting had an effect on a run."""
    is_set = summary.get(key) or (key in ("gravity", "margin", "hatch_angle") and key in summary)
    ignored = f"--{key.replace('_', '-')} is ignored"
    if not is_set or any(ignored in notice for notice in summary.get("notices", [])):
        return False
    return key not in _CONDITION_OF or bool(_CONDITION_OF[key](summary))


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
    shown = {
        key: f"{value:g} {UNITS[key]}"
        if key in UNITS and type(value) in (int, float)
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
