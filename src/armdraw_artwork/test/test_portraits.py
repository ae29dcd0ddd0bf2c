"""Portraits, of scikit-image's photograph of Eileen Collins (NASA), uncropped."""

import io
from functools import cache

import numpy as np
import pytest
import shapely
from PIL import Image
from skimage import data

from armdraw_artwork.geometry.plane import length
from armdraw_artwork.pictures import strands
from armdraw_artwork.pictures.faces import EYE, find_faces
from armdraw_artwork.pictures.framing import Framing
from armdraw_artwork.pictures.raster import Raster
from armdraw_artwork.pictures.reader import read_picture
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions

A4 = (0.297, 0.21)
PHOTOGRAPH = Image.fromarray(data.astronaut())
# Model-labelled pixels, as column + 1j * row, which owe nothing to the code under test.
EYES, MOUTH, FLAG = np.array([203 + 101j, 247 + 103j]), 223 + 146j, 90 + 150j
HEAD = (150 + 15j, 305 + 180j)


def as_file(image):
    image.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def found_eyes(face):
    return face.origin + face.across * np.array([-EYE, EYE])


@cache
def drawn(gamma=1, **options):
    """A portrait's artwork, and its strokes in the photograph's pixels."""
    file = as_file(PHOTOGRAPH.point(lambda value: 255 * (value / 255) ** gamma))
    artwork = read_picture(file, DrawingOptions(size=100, **options), A4).at_detail(0.6)
    view, _ = Framing(raster := Raster(file), find_faces(raster)).view(150)
    middle = (complex(*view.size) - 1 - 1j) / 2
    lines = [view.at(middle + artwork.strokes[index] @ [1000, -1000j]) for index in artwork.pens]
    return artwork, lines


def inked_share(lines, centre, radius):
    pairs = [np.column_stack([line.real, line.imag]) for line in lines]
    spot = shapely.Point(centre.real, centre.imag).buffer(radius)
    near = [each for each in map(shapely.LineString, pairs) if each.distance(spot) < 1]
    # The frame is about 215 pixels long, and drawn 100 mm long with a pen of 0.5 mm.
    return shapely.union_all(shapely.buffer(near, 0.54)).intersection(spot).area / spot.area


@pytest.mark.parametrize("gamma", [1, 3.5], ids=["as it is", "darkened"])
def test_the_line_goes_on_the_head_and_both_eyes_stand_out(gamma):
    artwork, lines = drawn(gamma)
    assert "A face is found, so it is a portrait" in artwork.notices[0]
    middles = np.concatenate([(line[1:] + line[:-1]) / 2 for line in lines])
    lengths = np.concatenate([np.abs(np.diff(line)) for line in lines])
    low, high = middles - HEAD[0], HEAD[1] - middles
    on_head = np.min([low.real, low.imag, high.real, high.imag], axis=0) > 0
    assert lengths[on_head].sum() > 0.7 * lengths.sum()
    assert middles.real.min() > FLAG.real + 20
    assert all(inked_share(lines, eye, 3) > 0.6 for eye in EYES)
    assert inked_share(lines, 200 + 122j, 5) < 0.35 and inked_share(lines, MOUTH, 9) > 0.1


def test_a_portrait_repeats_and_asking_for_one_needs_no_notice():
    again, first = drawn(style="portrait")[0], drawn(1)[0]
    assert not again.notices
    assert all(map(np.array_equal, again.strokes, first.strokes))


def test_in_colour_skin_is_orange_and_black_comes_last():
    artwork, lines = drawn(pens="color")
    pens = list(artwork.pens.values())
    assert 2 < len(set(pens)) <= 4 and pens[-1] == "black"
    orange = [line for line, pen in zip(lines, pens, strict=True) if pen == "orange"]
    assert inked_share(orange, 200 + 122j, 8) > 0.05


@pytest.mark.parametrize("degrees", [-40, 25])
def test_a_tilted_face_is_found_and_set_upright(degrees):
    raster = Raster(as_file(PHOTOGRAPH.rotate(degrees, Image.Resampling.BICUBIC)))
    (face,) = find_faces(raster)
    eyes = 255.5 + 255.5j + (EYES - 255.5 - 255.5j) * np.exp(-1j * np.radians(degrees))
    assert np.abs(found_eyes(face) - eyes).max() < 6
    view, _ = Framing(raster, [face]).view(100)
    assert abs(np.angle((eyes[1] - eyes[0]) / view.step, deg=True)) < 5


def test_two_small_faces_are_found_in_clutter():
    scene = Image.fromarray(data.coffee()).resize((2000, 1333))
    for corner in [(100, 600), (1100, 300)]:
        scene.paste(PHOTOGRAPH, corner)
    faces = sorted(find_faces(Raster(as_file(scene))), key=lambda face: face.origin.real)
    expected = [EYES + 100 + 600j, EYES + 1100 + 300j]
    np.testing.assert_allclose(list(map(found_eyes, faces)), expected, atol=7)


@pytest.mark.parametrize("name", ["chelsea", "coins"])
def test_a_picture_with_no_face_is_no_portrait(name):
    file = as_file(Image.fromarray(getattr(data, name)()))
    with pytest.raises(Refusal, match=r"No face is found .* --style both"):
        read_picture(file, DrawingOptions(style="portrait"), A4)


@pytest.mark.parametrize("cover", [0.15, 0.3, 0.6])
def test_strands_give_their_tone_and_follow_a_whorl_only_once_round(cover):
    offset = np.arange(-150, 150) + 1j * np.arange(-150, 150)[:, None]
    ring = (np.abs(offset) > 25) & (np.abs(offset) < 145)
    for flow, tolerance in [(np.full(ring.shape, 1j), 0.1), ((1j * offset) ** 2, 0.3)]:
        lines = strands.along(flow, cover * ring, pen=2, least=0.1, shortest=10)
        assert 2 * sum(map(length, lines)) / ring.sum() == pytest.approx(cover, rel=tolerance)
    assert all(np.ptp(np.abs(line - 150 - 150j)) < 0.06 * length(line) for line in lines)
