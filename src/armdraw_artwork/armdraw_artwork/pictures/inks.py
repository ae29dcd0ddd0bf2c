"""The pens that draw a picture, and how its colours are shared among them."""

from functools import cached_property
from itertools import combinations

import numpy as np
from PIL import ImageColor
from scipy import ndimage, optimize

from armdraw_artwork.geometry.plane import Indices, Points
from armdraw_artwork.options import USUAL_PENS, ArtworkOptions
from armdraw_artwork.readers.pens import color_name, named_colors
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

Inked = tuple[int, Points]
"""A line, after the number of its pen."""

LUMA = np.array([0.299, 0.587, 0.114])
"""How much of a colour's brightness its red, green and blue give."""

_BLACK = "#000000"
_MOST_PENS = 12
_SAMPLED = 499  # colours, by which pens are chosen
_PALEST = 0.08  # A pen takes at least this share of the light, in some channel.
_STEPS = 13  # of each channel, in the table of mixtures
_THRIFT = 0.15  # the weight of all ink used, beside that of a wrong colour


class Inks:
    """A picture's pens, on white paper. Colours are sRGB from 0 to 1, along the last axis.

    Args:
        options: They name the pens, or ask for colour, or neither.
        colours: Those to be drawn, (n, 3), for which pens are chosen if none is named.
        needed: Pens that are then chosen anyway, listed as in ``--colors``.

    Attributes:
        names: From the lightest to the darkest, which is the order of drawing. If the picture is
            not in colour, there is one, with no name.
        darkest: The number of the pen that draws contours.
    """

    def __init__(self, options: ArtworkOptions, colours: Array, needed: str = "") -> None:
        in_colour = options.pens == "color" or bool(options.colors.strip())
        if in_colour and options.pens == "one":
            raise Refusal("--colors names a picture's pens, so leave out --pens one.")
        codes = list(dict.fromkeys(named_colors(options.colors)))
        if len(codes) > _MOST_PENS:
            raise Refusal(f"A picture takes up to {_MOST_PENS} pens. Give --colors fewer.")
        codes = codes or [_BLACK, *(_best_three(colours, needed) if in_colour else ())]
        codes.sort(key=lambda code: _absorbed(code) @ LUMA)
        self._absorbs = np.array([_absorbed(code) for code in codes])
        self.names = [color_name(code) for code in codes] if in_colour else [""]
        self.darkest = len(codes) - 1

    def covers(self, colours: Array) -> Array:
        """Return the share of the paper that each pen must cover to mix colours, (pens, ...)."""
        if len(self.names) == 1:
            return 1 - (colours @ LUMA)[None]
        places = np.moveaxis(colours, -1, 0) * (_STEPS - 1)
        return np.array(
            [
                ndimage.map_coordinates(each, places, order=1, mode="nearest")
                for each in self._mixtures
            ]
        )

    def nearest(self, colours: Array) -> Indices:
        """Return the pen that alone comes nearest to each colour, in a line of any weight."""
        taken, pens = _as_seen(1 - colours), _as_seen(self._absorbs)
        along, squares = taken @ pens.T, (pens**2).sum(axis=1)
        amounts = (along / squares).clip(0, 1)
        return np.asarray(np.argmin(amounts * (amounts * squares - 2 * along), axis=-1))

    @cached_property
    def _mixtures(self) -> Array:
        """Each pen's cover for a grid of colours, (pens, red, green, blue)."""
        grid = np.indices((_STEPS,) * 3).reshape(3, -1).T / (_STEPS - 1)
        covers, _ = _mix(self._absorbs, grid)
        return covers.T.clip(0, 1).reshape(-1, _STEPS, _STEPS, _STEPS)


def _mix(absorbs: Array, colours: Array) -> tuple[Array, float]:
    """Return the covers that come nearest to colours, (n, pens), and their squared errors' sum."""
    # With these costs, one pen of the right hue is cheaper than a mixture.
    costs = _THRIFT * np.linalg.norm(_as_seen(absorbs), axis=1)
    effects = np.vstack([_as_seen(absorbs).T, costs])
    fits = [optimize.nnls(effects, np.append(each, 0)) for each in _as_seen(1 - colours)]
    return np.array([covers for covers, _ in fits]), sum(error**2 for _, error in fits)


def _best_three(colours: Array, needed: str) -> tuple[str, ...]:
    """Return the usual pens that mix some colours best, with black."""
    sample = colours[np.linspace(0, len(colours) - 1, _SAMPLED).astype(int)]
    threes = combinations(named_colors(USUAL_PENS), 3)
    return min(
        (codes for codes in threes if set(codes) >= set(named_colors(needed))),
        key=lambda codes: _mix(np.array([_absorbed(each) for each in (_BLACK, *codes)]), sample)[1],
    )


def _absorbed(code: str) -> Array:
    """Return the share of the red, green and blue light that a pen's line takes."""
    if not code.startswith("#"):
        raise Refusal(f"Give --colors a name or a code such as #0050a0, in the place of {code}.")
    absorbed = 1 - np.array(ImageColor.getrgb(code)) / 255
    if absorbed.max() < _PALEST:
        raise Refusal(f"A pen in {color_name(code)} would not show. Leave it out of --colors.")
    return absorbed


def _as_seen(absorbed: Array) -> Array:
    """Return darkness, red against green, and yellow against blue, in like steps for the eye."""
    return absorbed @ np.array([LUMA, (0.8, -0.8, 0), (0.3, 0.3, -0.6)]).T
