"""Reads the NAME=VALUES of ``armdraw compare --vary``."""

from typing import Any

import numpy as np

from armdraw.trials import MOST_TRIALS
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_common.yaml_file import parse_yaml

FORMS = "Write kp=100,400,900, or kp=100:900:5 for 5 even steps, or kp=10:1000:5:log."


def read_vary(options: list[str]) -> dict[str, list[Any]]:
    """Return the values of each name."""
    vary: dict[str, list[Any]] = {}
    for option in options:
        name, _, text = (part.strip() for part in option.partition("="))
        name = name.replace("-", "_") if name.replace("-", "_") in Settings.model_fields else name
        if not (name and text):
            raise Refusal(f"--vary {option} needs a name and its values. {FORMS}")
        if name in vary:
            raise Refusal(f"--vary has {name} twice. Give all its values at once.")
        try:
            is_range = ":" in text and text[0] in "0123456789+-."
            vary[name] = _range(text) if is_range else list(parse_yaml(f"[{text}]", name))
        except (Refusal, ValueError, TypeError):
            raise Refusal(f"Cannot read --vary {option}. {FORMS}") from None
    return vary


def _range(text: str) -> list[float]:
    first, last, count = map(float, text.removesuffix(":log").split(":"))
    log = text.endswith(":log")
    valid = count.is_integer() and 2 <= count <= MOST_TRIALS and np.isfinite([first, last]).all()
    if not valid or (log and min(first, last) <= 0):
        raise ValueError(text)
    spaced = np.geomspace if log else np.linspace
    return [float(f"{value:.10g}") for value in spaced(first, last, int(count))]
