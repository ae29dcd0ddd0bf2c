"""The frame of a portrait: upright, and close about the heads and shoulders."""

import numpy as np

from armdraw_artwork.geometry.plane import Points, as_pairs
from armdraw_artwork.pictures.cutting_out import cut_out
from armdraw_artwork.pictures.faces import Face, on_nearest
from armdraw_artwork.pictures.filters import blurred
from armdraw_artwork.pictures.raster import Raster, View
from armdraw_common.arrays import Array

_FACE_PIXELS, _MOST_PIXELS = 64, 480  # across a face, and across all, while they are cut out
_LEAST_TILT = np.radians(7)  # A head that leans less looks natural.

# In a face's coordinates: the corners of what may be the sitter, and the frame's lower corners.
_SURROUNDINGS = np.array([-1.5 - 1.35j, 1.5 + 1.6j])
_CHEST = np.array([-0.85 + 1.15j, 0.85 + 1.15j])


class Framing:
    """The part of a photograph that a portrait shows.

    Attributes:
        shape: Its width and height, in the photograph's pixels.
    """

    def __init__(self, raster: Raster, faces: list[Face]) -> None:
        across = complex(np.mean([face.across for face in faces]))
        turn = across / abs(across) if abs(np.angle(across)) > _LEAST_TILT else 1 + 0j
        low, high = _box([face.origin / turn + abs(face.across) * _SURROUNDINGS for face in faces])
        step = max(abs(across) / _FACE_PIXELS, abs(high - low) / _MOST_PIXELS)
        size = round((high - low).real / step), round((high - low).imag / step)
        self._wide = View.about(turn * (low + high) / 2, turn * step, size)
        seen, is_seen = [face.seen_in(self._wide) for face in faces], raster.covers(self._wide)
        self._people = cut_out(raster.colours(self._wide), seen, is_seen)

        rows, columns = np.nonzero(self._people & (on_nearest(seen, is_seen.shape).imag < 0.5))
        chests = [face.origin + abs(face.across) * _CHEST for face in seen]
        low, high = _box([columns + 1j * rows, *chests])
        high = complex(high.real, min(high.imag, np.flatnonzero(is_seen.any(axis=1))[-1]))
        self._centre = (low + high) / 2
        self.shape: Array = (as_pairs(np.array(high - low)) + 3) * step

    def view(self, side: int) -> tuple[View, Array]:
        """Return it with ``side`` pixels the long way, and a map that is over a half on people."""
        width, height = np.round(self.shape * side / self.shape.max()).astype(int).tolist()
        step = self.shape.max() / side / abs(self._wide.step)
        within = View.about(self._centre, complex(step), (width, height))
        framed = View(self._wide.at(within.corner), self._wide.step * step, within.size)
        return framed, within.of(blurred(self._people.astype(float), 1.2))


def _box(groups: list[Points]) -> tuple[complex, complex]:
    pairs = as_pairs(np.concatenate(groups))
    return complex(*pairs.min(axis=0)), complex(*pairs.max(axis=0))
