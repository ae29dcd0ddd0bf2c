"""A caption or a signature: words that go beside a drawing."""

from itertools import product

import numpy as np

from armdraw_artwork.options import ArtworkOptions, side_of
from armdraw_artwork.text.typesetting import read_text
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

_GAP = 0.6  # of a capital's height, between the drawing and the caption


class Caption:
    """The options' caption, set in their font. ``size`` is its width and height, m."""

    def __init__(self, options: ArtworkOptions) -> None:
        self._side = side_of(options.caption_place)
        self._gap = _GAP * options.caption_height / 1000
        # Its lines are flush with the drawing's edge that is nearest.
        edge = self._side[0] if self._side[1] else -self._side[0]
        align = {-1: "left", 0: options.align, 1: "right"}[edge]
        changes = {"text_height": options.caption_height, "align": align}
        try:
            words = read_text(options.caption, options.model_copy(update=changes))
        except Refusal as refusal:
            raise Refusal(f"--caption: {refusal}") from None
        self.notices = words.notices
        points = np.concatenate(words.strokes)
        self.size: Array = np.ptp(points, axis=0)
        self._strokes = [stroke - points.min(axis=0) - self.size / 2 for stroke in words.strokes]

    def beside(self, box: Array) -> list[Array]:
        """Its strokes, for a drawing whose lowest and highest corners are ``box``, (2, 2), m."""
        centre = self._centre(box)
        return [stroke + centre for stroke in self._strokes]

    def corners_beside(self, box: Array) -> Array:
        """Likewise its four corners, (4, 2)."""
        return self._centre(box) + self.size * list(product((-0.5, 0.5), repeat=2))

    def _centre(self, box: Array) -> Array:
        """It goes outside the edge that is named first, and flush with the other."""
        outward = np.array([0, 1] if self._side[1] else [1, 0])
        reach = np.ptp(box, axis=0) / 2 - self.size / 2 + outward * (self.size + self._gap)
        return np.asarray(box.mean(axis=0) + self._side * reach)
