"""Paper sizes, as the ``--paper`` option writes them."""

import re

from armdraw_common.errors import Refusal

SIZES = {
    "a0": (1.189, 0.841),
    "a1": (0.841, 0.594),
    "a2": (0.594, 0.42),
    "a3": (0.42, 0.297),
    "a4": (0.297, 0.21),
    "a5": (0.21, 0.148),
    "a6": (0.148, 0.105),
    "a7": (0.105, 0.074),
    "b3": (0.5, 0.353),
    "b4": (0.353, 0.25),
    "b5": (0.25, 0.176),
    "letter": (0.2794, 0.2159),
    "legal": (0.3556, 0.2159),
    "tabloid": (0.4318, 0.2794),
    "ledger": (0.4318, 0.2794),
}
SHORTEST_SIDE, LONGEST_SIDE = 0.01, 5.0  # m

_MILLIMETRES = r"(\d+\.?\d*)\s*(?:mm)?"


def paper_size(name: str) -> tuple[float, float]:
    """Return the width and height (m) of a named sheet, or of WxH in millimetres.

    A named sheet lies on its long side, unless ``portrait`` or ``upright`` follows: A4-portrait.
    """
    key = name.strip().lower()
    if named := re.fullmatch(
        rf"({'|'.join(SIZES)})[-_ ,:]*(?:(portrait|upright|p)|landscape|l)?", key
    ):
        width, height = SIZES[named[1]]
        return (height, width) if named[2] else (width, height)
    match = re.fullmatch(rf"{_MILLIMETRES}\s*[x×]\s*{_MILLIMETRES}", key)
    if not match:
        raise Refusal(
            f"{name!r} is not a paper size. Use A0 to A7, B3 to B5, letter, legal or tabloid, "
            "upright as in A4-portrait, or WxH in mm, such as 210x297."
        )
    width, height = (float(side) / 1000 for side in match.groups())
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise Refusal(
            f"The sides of paper {name} must be from {SHORTEST_SIDE * 1000:g} to "
            f"{LONGEST_SIDE * 1000:g} mm. WxH is in millimetres, such as 210x297."
        )
    return width, height
