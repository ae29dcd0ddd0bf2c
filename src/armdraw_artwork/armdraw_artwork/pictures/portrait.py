"""The portrait style: the likeness first, and then hair, shadows and colour with what is left."""

import cmath
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from armdraw_artwork.geometry.plane import Points
from armdraw_artwork.pictures import strands
from armdraw_artwork.pictures.faces import EYE, mirrored, oval
from armdraw_artwork.pictures.filters import closed, grain, ramp
from armdraw_artwork.pictures.inks import LUMA, Inked, Inks
from armdraw_artwork.pictures.likeness import likeness
from armdraw_artwork.pictures.sharing import Sharing, running_costs
from armdraw_artwork.pictures.sitting import Sitting
from armdraw_common.arrays import Array

EFFORTS = (0, 0.1, 0.3, 0.6, 1, 2)
"""A portrait looks its best at 1. It goes on to 2 only to fill the time that it was given."""

FACE_PENS = "orange,red"
"""For skin and lips, unless ``--colors`` names the pens."""

# The share of the paper that ink covers where each part is darkest, at those efforts.
_HAIR = (0, 0.15, 0.45, 0.75, 1, 1.5)
_CLOTHES = (0, 0.03, 0.11, 0.22, 0.4, 0.9)
_BROWS = (0, 0.8, 0.9, 1, 1, 1.1)
_SHADOWS = (0, 0.03, 0.12, 0.27, 0.42, 0.6)
_TINTS = (0, 0.3, 0.6, 0.9, 1.2, 1.8)

_CONTOURS_SHARE = 0.35
_SLANT = cmath.rect(1, np.radians(-2 * 55))  # as a grain: up to the right, as a right hand shades
_CROSSING = cmath.rect(1, np.radians(2 * 20))  # turns the skin's colour from its shadows
_SKIN, _LIPS = (1, 0.8, 0.48), (0.9, 0.3, 0.35)  # colours by which their pens are chosen


@dataclass(frozen=True)
class _Wash:
    """Strands of one pen along one flow.

    Attributes:
        parts: Each a tone, 0 to 1, and its cover at the ``EFFORTS``.
        least: The cover under which the paper stays white.
        shortest: Of a strand, in widths of a face.
        link: How far the pen stays down between strands, in their spacings.
    """

    ink: int
    flow: Points
    parts: list[tuple[Array, tuple[float, ...]]]
    least: float
    shortest: float = 0.1
    link: float = 2.0

    def cover(self, effort: float) -> Array:
        covers = [tone * np.interp(effort, EFFORTS, most) for tone, most in self.parts]
        return np.asarray(np.sum(covers, axis=0))

    def cost(self, effort: float, pen: float) -> float:
        cover = self.cover(effort)
        return 1.8 * float(cover[cover >= self.least].clip(0, 1).sum()) / pen

    def lines(self, effort: float, pen: float, width: float) -> list[Inked]:
        cover = self.cover(effort)
        lines = strands.along(self.flow, cover, pen, self.least, self.shortest * width)
        reach = np.where(cover > 0.15, self.link * pen / cover.clip(0.2, 0.7), 0)
        return [(self.ink, line) for line in strands.linked(lines, reach)]


def portrait(sitting: Sitting, pen: float, inks: Inks, is_thorough: bool) -> Sharing:
    """Return a portrait's lines, for a pen that is ``pen`` pixels wide."""
    essential, others = likeness(sitting, pen)
    lines = [(inks.darkest, line) for line in essential + others]
    washes = _washes(sitting, pen, inks)
    efforts = EFFORTS if is_thorough else EFFORTS[:-1]
    costs = np.array([sum(wash.cost(effort, pen) for wash in washes) for effort in efforts])

    def shading(effort: float) -> list[Inked]:
        return [line for wash in washes for line in wash.lines(effort, pen, sitting.width)]

    line_costs = running_costs(lines, pen)
    return Sharing(lines, line_costs, len(essential), _CONTOURS_SHARE, shading, efforts, costs)


def _washes(sitting: Sitting, pen: float, inks: Inks) -> list[_Wash]:
    flow, body, shown, skin = _flow(sitting), sitting.body, sitting.shown, sitting.skin
    masses, shadows = _masses(sitting) * (1 - skin) * shown, _shadows(sitting) * skin * shown
    shadows *= np.interp(sitting.width / pen, [50, 110], [0.3, 1])  # It would hide a small face.
    # Hatching bends a little round the face.
    slant = _SLANT * np.exp(-0.7j * sitting.place.real.clip(-1, 1))
    arches = grain(sitting.spots, sitting.width / 50, sitting.width / 18) + 5e-6
    washes = []
    if inks.darkest:
        *tints, black = inks.covers(_vivid(sitting)) * shown
        masses *= (black / (black + 0.6 * sum(tints) + 1e-6)).clip(0.2)
        shadows *= 0.6
        for ink, tint in enumerate(tints):
            # What is thin is only a fringe of the skin or of the background.
            broad = -closed(-tint * (1 - skin) * (1 - 0.4 * body), sitting.width / 20)
            washes.append(_Wash(ink, flow, [(broad, _TINTS)], 0.1))
        washes += _complexion(sitting, inks, slant, arches)
    hair = masses * (1 - body)
    clothes = _modest(masses * body, hair, sitting)
    return [
        *washes,
        _Wash(inks.darkest, flow, [(hair, _HAIR), (clothes, _CLOTHES)], 0.08),
        _Wash(inks.darkest, arches, [(_brows(sitting), _BROWS)], 0.25, 0.04),
        _Wash(inks.darkest, slant, [(shadows, _SHADOWS)], 0.14, link=0),
    ]


def _modest(clothes: Array, hair: Array, sitting: Sitting) -> Array:
    """Lighten clothes that would take the line from the head, as a bald man's dark suit would."""
    allowed = 0.6 * hair.sum() + 0.15 * sitting.face.sum()
    return np.asarray(clothes * min(1, allowed / (clothes.sum() + 1)))


def _complexion(sitting: Sitting, inks: Inks, slant: Points, arches: Points) -> list[_Wash]:
    """All skin gets one mixture of pens, as patches of another would look like a rash."""
    redness = sitting.soft(sitting.lab[..., 1], 0.008)
    on_cheeks = sitting.on_cheeks(redness, 0.5)
    lips = sitting.mouth * ramp(redness - on_cheeks, 1, 12) * (1 - sitting.beard)
    bare = sitting.skin * sitting.shown * (1 - _whites(sitting)) * (1 - lips)
    is_coloured = ramp(np.hypot(on_cheeks, sitting.on_cheeks(sitting.lab[..., 2], 0.5)), 2, 6)
    depth = 0.45 * ramp(_modelled(sitting), 1.35, 0.9) + 0.35 * _shadows(sitting)
    *for_skin, _ = inks.covers(np.array([_SKIN]))[:, 0]
    depth *= bare * is_coloured
    washes = [
        _Wash(ink, slant * _CROSSING ** (ink + 1), [(share * depth, _TINTS)], 0.12, link=0)
        for ink, share in enumerate(for_skin)
    ]
    if (for_lips := inks.covers(np.array([_LIPS]))[:-1, 0]).max() > 0.1:
        washes.append(_Wash(int(for_lips.argmax()), arches, [(0.6 * lips, _BROWS)], 0.2, 0.04))
    return washes


def _modelled(sitting: Sitting, evenness: float = 0.55) -> Array:
    """Return the skin's tone, with less of the difference between a lit side and a dark one."""
    tone, weight = sitting.soft(sitting.tone, 0.02), sitting.skin + 1e-3
    light = sitting.soft(tone * weight, 0.13) / sitting.soft(weight, 0.13)
    return np.asarray(tone / (light + 0.01) ** evenness)


def _masses(sitting: Sitting) -> Array:
    """Return how dark hair and clothes are drawn. Even white hair gets a few strands."""
    beside_skin = ramp(sitting.soft(sitting.tone, 0.011), 0.95, 0.15)
    dark = 0.55 * beside_skin + 0.45 * ramp(sitting.soft(sitting.grey, 0.011), 0.75, 0.1)
    dark += 1.2 * (dark - sitting.soft(dark, 0.07))
    return np.maximum(dark.clip(0, 1), 0.16 * sitting.hairy * ramp(sitting.place.imag, 0.1, -0.1))


def _brows(sitting: Sitting) -> Array:
    dark = sitting.soft(sitting.spots, 0.01)
    darkest = max(np.quantile(dark[sitting.brows > 0.5], 0.92), 0.42)
    return sitting.brows * (1 - sitting.eyes) * ramp(dark / darkest, 0.4, 1.05) * sitting.inside


def _shadows(sitting: Sitting) -> Array:
    """Return how dark skin is drawn. Dark skin is hatched all over, but for its highlights."""
    tone = _modelled(sitting)
    # Hatching among the features would read as dirt, so shadows keep to the sides and the neck.
    outer = 1 - 0.65 * ramp(oval(sitting.place, 0.17j, 0.27, 0.4), 1.15, 0.85)
    shadows = -closed(-outer * ramp(tone, 1, 0.4), sitting.width / 20)
    depth = ramp(sitting.skin_grey, 0.52, 0.42)
    own = 0.75 * depth * (0.4 + 0.6 * outer) * ramp(_modelled(sitting, 0.9), 1.4, 1.2)
    return ((1 - 0.5 * depth) * shadows + own).clip(0, 1) * (1 - _whites(sitting))


def _whites(sitting: Sitting) -> Array:
    """Return the region of the eyes and the teeth."""
    colour = sitting.soft(sitting.lab[..., 1], 0.006)
    is_pale = ramp(colour - 0.8 * sitting.on_cheeks(colour, 0.5), 1, -2)
    teeth = sitting.mouth * is_pale * ramp(sitting.soft(sitting.tone, 0.01), 0.45, 0.7)
    eyes = ramp(oval(mirrored(sitting.place), EYE, 0.11, 0.045), 1.3, 1)
    return np.maximum(eyes, ndimage.maximum_filter(teeth, 3))


def _vivid(sitting: Sitting) -> Array:
    """Return the colours, with dim ones raised so that their hue shows."""
    colours = np.dstack([sitting.soft(each, 0.008) for each in np.moveaxis(sitting.colours, 2, 0)])
    grey = (colours @ LUMA)[..., None]
    return np.asarray(grey + (colours - grey) * (1.6 - 0.7 * grey)).clip(0, 1)


def _flow(sitting: Sitting) -> Points:
    """Return the grain of hair and cloth. Where none shows, hair runs round the head."""
    width, light = sitting.width, np.sqrt(sitting.grey)

    def evened(field: Points, floor: float) -> Points:
        return np.asarray(
            field / (np.abs(field) + floor * np.median(np.abs(field[sitting.inside])) + 1e-12)
        )

    head = sitting.soft(sitting.inside.astype(float), 0.12) - 0.3 * oval(
        sitting.place, 0.2j, 0.5, 0.9
    )
    flow = evened(grain(light, max(width / 220, 1), width / 30), 0.4)
    flow += 0.5 * evened(grain(light, width / 80, width / 9), 1)
    flow += 0.2 * evened(grain(head, 2, 2), 0.1)
    flow += sitting.body * (0.5 * _SLANT - 0.8 * flow * ramp(np.abs(flow), 1.2, 0.6))
    return np.asarray(sitting.soft(flow.real, 0.02) + 1j * sitting.soft(flow.imag, 0.02))
