"""Paper sizes, as the ``--paper`` option writes them."""

import re

from armdraw_model.errors import Refusal

SIZES = {"a4": (0.297, 0.21), "a3": (0.42, 0.297), "letter": (0.2794, 0.2159)}
SHORTEST_SIDE, LONGEST_SIDE = 0.01, 5.0  # m

_MILLIMETRES = r"(\d+\.?\d*)\s*(?:mm)?"


def paper_size(name: str) -> tuple[float, float]:
    """Return the width and height (m) of A4, A3, letter (all landscape) or WxH in millimetres."""
    key = name.strip().lower()
    if key in SIZES:
        return SIZES[key]
    match = re.fullmatch(rf"{_MILLIMETRES}\s*[x×]\s*{_MILLIMETRES}", key)
    if not match:
        raise Refusal(
            f"{name!r} is not a paper size. Use A4, A3, letter, or WxH in mm, such as 210x297."
        )
    width, height = (float(side) / 1000 for side in match.groups())
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise Refusal(
            f"The sides of paper {name} must be from {SHORTEST_SIDE * 1000:g} to "
            f"{LONGEST_SIDE * 1000:g} mm. WxH is in millimetres, such as 210x297."
        )
    return width, height
