"""The size of a file's unit: the one it states, else ``--units`` or ``--dpi``, else a guess."""

import numpy as np

from armdraw_artwork.artwork import Artwork
from armdraw_artwork.options import ArtworkOptions
from armdraw_common.errors import Refusal

INCH = 0.0254
METRES = {"um": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "in": INCH, "ft": 12 * INCH}
METRES |= {"pt": INCH / 72, "px": INCH / 96}
_SMALLEST = 0.001  # m; a smaller drawing is surely in another unit than the one assumed


def given_unit(options: ArtworkOptions) -> float | None:
    """The unit that the options give, m."""
    if options.dpi and options.units in (None, "px"):
        return INCH / options.dpi
    if options.dpi:
        raise Refusal(f"--dpi and --units {options.units} both give its unit. Leave one out.")
    return METRES[options.units] if options.units else None


def choose_unit(stated: float | None, options: ArtworkOptions) -> tuple[float, list[str]]:
    """The unit to read a file in, m, and any notice. With nothing to go by, it is the mm."""
    given = given_unit(options)
    if stated:
        return stated, [] if given in (None, stated) else [overruled(options)]
    if given:
        return given, []
    return 1e-3, ["The file gives no unit, so its numbers are taken as mm. --units sets another."]


def overruled(options: ArtworkOptions) -> str:
    """The notice for a unit that is given in vain."""
    name = "--dpi" if options.dpi else "--units"
    return f"{name} is ignored, as the file states its own unit. --size scales it."


def refuse_speck(artwork: Artwork, options: ArtworkOptions) -> None:
    """Refuse a file that states no unit, if mm makes a speck of it and no option says more."""
    extent = float(np.ptp(np.concatenate(artwork.strokes), axis=0).max())
    if 0 < extent < _SMALLEST and not (options.size or given_unit(options)):
        raise Refusal(
            f"It gives no unit, and in mm the drawing is only {1000 * extent:.3g} mm across. "
            "Give its unit, such as --units m or --units in, or give --size."
        )
