"""Finding faces, small and tilted ones too, with the cascades that OpenCV and scikit-image bring.

A quick cascade proposes places in turned copies of the picture. Slower ones then vote on each
place from close by, at many angles, which rejects chance patterns and gives the tilt.
"""

import cmath
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from skimage import data

from armdraw_artwork.geometry.plane import Points
from armdraw_artwork.pictures.raster import Pixels, Raster, View
from armdraw_common.arrays import Array

EYE = 0.18
"""How far an eye is from the middle, in a face's coordinates."""

_SEARCHES = ((300, (0, -18, 18, -36, 36, -54, 54)), (720, (0, -22, 22)))
"""The picture's longer side, pixels, and the tilts, degrees: for large faces, then for small."""

_EYES_HEIGHT = 0.11  # of a cascade's box, above its middle
_VOTERS = ("frontalface_alt2", "frontalface_alt")
_MOST_PROPOSALS = 24
# The votes that a face needs, by how many eyes are found in it. Chance patterns are seldom the
# colour of skin, but a face may be in a grey photograph or under a coloured lamp.
_VOTES_AS_SKIN, _VOTES_OTHERWISE = (25, 20, 9), (85, 75, 18)
_FEWEST_PIXELS = 32  # across a face whose features can be seen
_BYSTANDER = 0.5  # of the largest face's width


@dataclass(frozen=True)
class Face:
    """A face, and its coordinates: x runs across it and y down, in widths of the face.

    The brows are near y = -0.1, the nose's tip at 0.2, the mouth at 0.36 and the chin at 0.63.

    Attributes:
        origin: The point between the eyes, pixels.
        across: The step of one width from its left to its right as it is seen, pixels.
    """

    origin: complex
    across: complex

    def seen_in(self, view: View) -> "Face":
        """Return the same face in a view's pixels."""
        return Face((self.origin - view.corner) / view.step, self.across / view.step)

    def close_up(self) -> View:
        return View.about(self.origin + 0.1j * self.across, self.across / 120, (150, 170))

    def coordinates(self, shape: tuple[int, ...]) -> Points:
        """Return x + iy for each pixel of an image."""
        rows, columns = np.ogrid[: shape[0], : shape[1]]
        return np.asarray((columns + 1j * rows - self.origin) / self.across)


def on_nearest(faces: list[Face], shape: tuple[int, ...]) -> Points:
    """Return each pixel's coordinates on the face that is nearest. With none, all are far away."""
    nearest = np.full(shape[:2], 1000, dtype=complex)
    for face in faces:
        place = face.coordinates(shape)
        nearest = np.where(np.abs(place - 0.1j) < np.abs(nearest - 0.1j), place, nearest)
    return nearest


def mirrored(place: Points) -> Points:
    """Fold a face's coordinates onto its right half, so that one oval stands for a pair."""
    return np.asarray(np.abs(place.real) + 1j * place.imag)


def oval(place: Points, middle: complex, half_width: float, half_height: float) -> Array:
    """Return how far out in an oval each place is: 0 at its middle, and 1 on its edge."""
    offset = place - middle
    return np.asarray(np.hypot(offset.real / half_width, offset.imag / half_height))


def find_faces(raster: Raster, small_too: bool = True) -> list[Face]:
    """Return the faces that look roughly at the camera, without those far behind the others."""
    voted: list[tuple[int, Face]] = []
    for side, tilts in _SEARCHES[: 1 + small_too]:
        # Beside a large face, those that only the next search would find are bystanders.
        if any(abs(face.across) > 0.2 * raster.pixels for _, face in voted):
            break
        proposals = _proposals(raster, side, "quick", tilts)
        # It misses some faces that a slow cascade sees, so that has one upright look too.
        for proposal in proposals + _proposals(raster, side, _VOTERS[0], (0,)):
            if not any(_overlap(proposal, face) for _, face in voted):
                voted += _confirmed(raster, proposal)
    faces: list[Face] = []
    for _, face in sorted(voted, key=lambda each: -each[0]):
        if abs(face.across) >= _FEWEST_PIXELS and not any(_overlap(face, each) for each in faces):
            faces.append(face)
    largest = max((abs(face.across) for face in faces), default=0)
    return [face for face in faces if abs(face.across) > _BYSTANDER * largest]


def _proposals(raster: Raster, side: int, name: str, tilts: tuple[int, ...]) -> list[Face]:
    """Return the places where a cascade sees faces, the likeliest first."""
    whole = raster.whole(min(side, 2 * raster.pixels))
    grey = _evened(raster.grey(whole), 4)
    found = []
    for tilt in tilts:
        turn = cmath.rect(1, np.radians(tilt))
        extent = np.abs([[turn.real, turn.imag], [turn.imag, turn.real]]) @ whole.size + 8
        turned = View.about(complex(*whole.size) / 2, turn, (int(extent[0]), int(extent[1])))
        largest = side if side <= _SEARCHES[0][0] else side // 10
        boxes, counts = _cascade(name).detectMultiScale2(
            turned.of(grey), 1.12, 1, maxSize=(largest, largest)
        )
        for box, count in zip(boxes, counts, strict=True):
            face = _face_in(np.asarray(box), turned)
            found.append((count, Face(whole.at(face.origin), face.across * whole.step)))
    found.sort(key=lambda each: (-each[0], each[1].origin.real, each[1].origin.imag))
    distinct: list[Face] = []
    for _, face in found:
        if not any(_overlap(face, other) and _alike(face, other) for other in distinct):
            distinct.append(face)
    return distinct[:_MOST_PROPOSALS]


def _confirmed(raster: Raster, proposal: Face) -> list[tuple[int, Face]]:
    """Return the face near a proposal, if any, after the number of windows that hold it."""
    close = View.about(proposal.origin + 0.1j * proposal.across, proposal.across / 32, (96, 96))
    plain = raster.grey(close)
    faces: list[Face] = []
    for tilt in (0, -12, 12, -24, 24):
        if abs(tilt) > 12 and len(faces) < 3:
            return []
        turned = View.about(47.5 + 47.5j, cmath.rect(1, np.radians(tilt)), (60, 60))
        for grey, name in product((plain, _evened(plain, 2)), _VOTERS):
            boxes = _cascade(name).detectMultiScale(turned.of(grey), 1.1, 0, minSize=(27, 27))
            faces += [_face_in(np.array(box), turned) for box in boxes]
    origin, across = np.mean([(face.origin, face.across) for face in faces], axis=0).tolist()
    face, eyes = _with_its_eyes(raster, Face(close.at(origin), across * close.step))
    needed = (_VOTES_AS_SKIN if _is_like_skin(raster, face) else _VOTES_OTHERWISE)[eyes]
    # A picture has many more small patterns than large ones, so a small face must be clearer.
    doubt = np.interp(abs(face.across) / raster.pixels, [0.06, 0.12], [1.5, 1])
    return [(len(faces), face)] if len(faces) >= doubt * needed else []


def _is_like_skin(raster: Raster, face: Face) -> bool:
    """Skin of every tone is redder than it is green or blue, in ordinary light."""
    cheeks = raster.colours(View.about(face.origin + 0.2j * face.across, face.across / 16, (9, 7)))
    red, green, blue = np.median(cheeks, axis=(0, 1))
    return bool(red > 1.08 * max(green, blue))


def _with_its_eyes(raster: Raster, face: Face) -> tuple[Face, int]:
    """Move and turn a face to the eyes that are found in it. Also returns how many those are."""
    close = View.about(face.origin, face.across / 110, (121, 71))
    grey = raster.grey(close)
    boxes = [
        (x + width / 2, y + width / 2)
        for name in ("eye", "eye_tree_eyeglasses")
        for x, y, width, _ in _cascade(name).detectMultiScale(grey, 1.08, 0, maxSize=(42, 42))
    ]
    seen = (close.at(np.reshape(boxes, (-1, 2)) @ [1, 1j]) - face.origin) / face.across
    near = [seen[np.abs(seen - eye) < 0.11] for eye in (-EYE, EYE)]
    count = sum(len(each) >= 3 for each in near)
    if count < 2:
        return face, count
    left, right = (complex(np.median(each.real), np.median(each.imag)) for each in near)
    turn = (right - left) / abs(right - left)
    return Face(face.origin + face.across * (left + right) / 2, face.across * turn), count


def _face_in(box: Array, view: View) -> Face:
    """Return the face in a cascade's box in a view, in the pixels that the view was taken of."""
    x, y, width, _ = box.tolist()
    between_eyes = complex(x - 0.5, y - 0.5) + width * complex(0.5, 0.5 - _EYES_HEIGHT)
    return Face(view.at(between_eyes), width * view.step)


def _overlap(one: Face, other: Face) -> bool:
    return abs(one.origin - other.origin) < 0.6 * max(abs(one.across), abs(other.across))


def _alike(one: Face, other: Face) -> bool:
    return 0.6 < abs(one.across / other.across) < 1.6


def _evened(grey: Pixels, tiles: int) -> Pixels:
    """Raise the contrast in dim parts, so that dark skin and faces in shadow are found as well."""
    return np.asarray(cv2.createCLAHE(2.0, (tiles, tiles)).apply(grey), dtype=np.uint8)


@cache
def _cascade(name: str) -> cv2.CascadeClassifier:
    if name != "quick":
        return cv2.CascadeClassifier(f"{Path(cv2.__file__).parent}/data/haarcascade_{name}.xml")
    # scikit-image's file misspells a tag that only OpenCV reads.
    text = Path(data.lbp_frontal_face_cascade_filename()).read_text().replace("featuhre", "feature")
    stored, cascade = cv2.FileStorage(text, cv2.FILE_STORAGE_MEMORY), cv2.CascadeClassifier()
    cascade.read(stored.getFirstTopLevelNode())
    return cascade
