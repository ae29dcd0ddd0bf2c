"""The units that a column's name can carry, each with its size in SI units."""

import re

from armdraw_common.errors import Refusal

METRES = {"m": 1.0, "cm": 1e-2, "mm": 1e-3, "in": 0.0254} | {
    prefix + word: size
    for prefix, size in (("", 1.0), ("centi", 1e-2), ("milli", 1e-3))
    for word in ("metres", "meters")
}
SECONDS = {"s": 1.0, "ms": 1e-3, "sec": 1.0, "seconds": 1.0, "milliseconds": 1e-3}
NEWTONS = {"n": 1.0, "kn": 1e3, "lbf": 4.4482216152605, "newtons": 1.0}
NEWTON_METRES = {"nm": 1.0, "nmm": 1e-3}
UNITS = METRES | SECONDS | NEWTONS | NEWTON_METRES


def split_unit(heading: str) -> tuple[str, str]:
    """Part a name from its unit: 'hip_x_mm', 'hip_x (mm)' and 'hip_x in mm' give hip_x and mm."""
    heading = " ".join(heading[:200].lstrip("#%").split())
    if bracketed := re.fullmatch(r"(.+?)[ _]?[(\[](.*)[)\]]", heading):
        return bracketed[1], bracketed[2].strip()
    suffixed = re.fullmatch(r"(.+?)(?: in | ?/ ?|[ _.-])([a-zA-Z]+)", heading)
    if suffixed and suffixed[2].lower() in UNITS:
        return suffixed[1], suffixed[2]
    return heading, ""


def plain_unit(unit: str) -> str:
    """'N.mm' gives nmm."""
    return re.sub(r"[ .·*-]", "", unit.lower())


def scale_of(unit: str, known: dict[str, float], what: str) -> float:
    """Return the size of one of the ``known`` units. ``what`` names the column, for a refusal."""
    try:
        return known[plain_unit(unit)]
    except KeyError:
        short = ", ".join(name for name in known if len(name) < 4)
        raise Refusal(f"{what} is in {unit!r}, which is not known. Use one of {short}.") from None
