"""What a framed photograph shows of its sitters: where their features are, and what is hair."""

from collections.abc import Callable

import cv2
import numpy as np

from armdraw_artwork.geometry.plane import Mask, Points
from armdraw_artwork.pictures.faces import EYE, Face, mirrored, on_nearest, oval
from armdraw_artwork.pictures.filters import blurred, closed, median, ramp
from armdraw_artwork.pictures.inks import LUMA
from armdraw_common.arrays import Array


class Sitting:
    """Maps of the frame, each (rows, columns). A region is 1 within, and fades to 0 at its edge.

    Tones are measured against the sitter's own skin, so features stand out on skin of any colour.

    Args:
        colours: From 0 to 1, (rows, columns, 3).
        person: Over a half on the sitters.
        is_seen: Where the frame lies on the photograph.
        faces: In the frame's pixels.

    Attributes:
        width: Of a face, pixels.
        place: Each pixel's coordinates on the nearest face.
        colours: With the exposure corrected.
        grey: Their brightness.
        lab: Their CIELAB lightness, redness and yellowness.
        skin_grey: That of the nearest face's cheeks.
        tone: The brightness, in those of the cheeks.
        lit: The tone that the skin would have with no features on it.
        spots: By what share a pixel is darker than the skin about it, as an eye or a brow is.
        creases: Likewise for what is as thin as an eyelid, a nostril or a spectacle frame.
        face, eyes, brows, nose, mouth, body: The regions where those usually are.
        fade: The region above and between the shoulders' fading ends.
        shown: The region that is drawn: the sitters, within ``fade``.
        hairy: The region on a head that is rougher than its cheeks.
        beard, skin: The regions of a beard, and of the bare face and neck.
    """

    def __init__(self, colours: Array, person: Array, is_seen: Mask, faces: list[Face]) -> None:
        self.person, self.is_seen, self.faces = person, is_seen, faces
        self.inside = (person > 0.5) & is_seen
        self.width = float(np.mean([abs(face.across) for face in faces]))
        self.place = on_nearest(faces, person.shape)
        self._find_regions()
        self._measure_tones(colours)
        self._tell_hair_from_skin()

    def soft(self, image: Array, widths: float) -> Array:
        """Blur an image over a share of a face's width."""
        return blurred(image, max(widths * self.width, 0.6))

    def _find_regions(self) -> None:
        place = self.place
        self.face = ramp(oval(place, 0.08j, 0.4, 0.56), 1.1, 0.9)
        self.eyes = ramp(oval(mirrored(place), EYE, 0.14, 0.065), 1.25, 0.9)
        self.brows = ramp(oval(mirrored(place), 0.19 - 0.1j, 0.16, 0.065), 1.25, 0.9)
        self.nose = ramp(oval(place, 0.2j, 0.14, 0.075), 1.3, 0.9)
        self.mouth = ramp(oval(place, 0.38j, 0.22, 0.1), 1.3, 0.9)
        # Where hair hangs beside the cheeks it goes on down, and elsewhere the shoulders start.
        is_long = ramp(self._on_each(self.person, _beside_cheeks, 0.6), 0.3, 0.7)
        below = ramp(place.imag - 0.35 * is_long, 0.28, 0.5)
        self.body = below * ramp(oval(place, 0.2j, 0.4, 0.5), 1, 1.25)
        self.fade = 1 - ramp(place.imag, 0.4, 0.7) * ramp(oval(place, 0.1j, 1.08, 1.06), 0.8, 1.05)
        self.shown = self.inside * self.fade

    def _measure_tones(self, colours: Array) -> None:
        grey = colours @ LUMA
        white = max(np.quantile(grey[self.is_seen], 0.99), 0.3)
        black = min(np.quantile(grey[self.inside], 0.005), 0.25 * white)
        self.colours = ((colours - black) / (white - black)).clip(0, 1)
        self.grey = self.colours @ LUMA
        self.lab = cv2.cvtColor(self.colours.astype(np.float32), cv2.COLOR_RGB2LAB).astype(float)
        self.skin_grey = self.on_cheeks(self.grey, 0.65) + 0.02
        self.tone = self.grey / self.skin_grey
        sharp = self.soft(self.tone, 0.004).clip(0, 1.1)
        self.lit = self.soft(closed(self.soft(sharp, 0.016), 0.17 * self.width), 0.033)
        self.spots = (1 - (sharp + 0.05) / (self.lit + 0.05)).clip(0)
        self.creases = 1 - (sharp + 0.12) / (closed(sharp, 0.07 * self.width) + 0.12)

    def on_cheeks(self, image: Array, quantile: float) -> Array:
        """Return for each pixel a quantile of an image over the middle of the nearest face."""
        return self._on_each(image, _cheeks, quantile)

    def _on_each(self, image: Array, zone: Callable[[Points], Array], quantile: float) -> Array:
        total, weights = np.zeros(image.shape), np.zeros(image.shape)
        for face in self.faces:
            place = face.coordinates(image.shape)
            weight, out = (0.1 + np.abs(place)) ** -6, zone(place)
            total += weight * np.quantile(image[out <= max(1, out.min())], quantile)
            weights += weight
        return total / weights

    def _tell_hair_from_skin(self) -> None:
        x, y = np.abs(self.place.real), self.place.imag
        broad = self.soft(self.tone, 0.02)
        fine = np.abs(self.soft(self.tone, 0.004) - self.soft(self.tone, 0.014)) / (broad + 0.15)
        rough = self.soft(median(4 * fine, self.width / 12), 0.02) / 4
        self.hairy = ramp(rough / (self.on_cheeks(rough, 0.3) + 0.004), 1.6, 2.6)
        lips = ramp(oval(self.place, 0.385j, 0.19, 0.065), 1.2, 0.9)
        # A shadow keeps the skin's colour, and a beard that is too dark to look rough does not.
        chroma = np.hypot(self.lab[..., 1], self.lab[..., 2])
        vivid = self.soft(chroma / (self.lab[..., 0] + 15), 0.02)
        vivid /= self.on_cheeks(vivid, 0.5) + 1e-3
        is_grey = ramp(vivid, 0.9, 0.65) * ramp(broad, 0.55, 0.4)
        is_rough = self.hairy * ramp(broad, 0.8, 0.6)
        self.beard = ramp(y, 0.2, 0.27) * np.maximum(is_rough, is_grey) * (1 - lips)
        fringe = ramp(y, -0.12, -0.2) * ramp(broad - 0.3 * self.hairy, 0.6, 0.4)
        face = self.face * ramp(broad, 0.22, 0.4) * (1 - fringe)
        neck = ramp(x, 0.36, 0.26) * ramp(y, 0.4, 0.5) * ramp(y, 1, 0.8) * ramp(broad, 0.15, 0.3)
        brows = self.brows * self.face * ramp(self.lit, 0.3, 0.5)  # but not a fringe over them
        bare = np.maximum.reduce([face, neck, self.eyes, self.nose, self.mouth, brows])
        self.skin = bare * (1 - self.beard)


def _cheeks(place: Points) -> Array:
    return oval(place, 0.08j, 0.28, 0.26)


def _beside_cheeks(place: Points) -> Array:
    return oval(mirrored(place), 0.56 + 0.2j, 0.1, 0.12)
