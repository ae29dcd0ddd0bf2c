"""The size of a file's unit: ``--units`` or ``--dpi``, else the one it states, else the mm."""

from armdraw_artwork.options import ArtworkOptions
from armdraw_common.coordinates import INCH, METRES
from armdraw_common.errors import Refusal


def given_unit(options: ArtworkOptions) -> float | None:
    """The unit that the options give, m."""
    if options.dpi and options.units in (None, "px"):
        return INCH / options.dpi
    if options.dpi:
        raise Refusal(f"--dpi and --units {options.units} both give its unit. Leave one out.")
    return METRES[options.units] if options.units else None


def choose_unit(stated: float | None, options: ArtworkOptions) -> tuple[float, list[str]]:
    """The unit to read a file in, m, and any notice."""
    if unit := given_unit(options) or stated:
        return unit, []
    return 1e-3, ["The file gives no unit, so its numbers are taken as mm. --units sets another."]
