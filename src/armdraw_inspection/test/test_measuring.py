"""Ink in small pictures from a renderer that shares no code with the measurement."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from armdraw_common.errors import Refusal
from armdraw_inspection.measuring import measure
from sheet_pictures import drawn_sheet, photograph, scan

A6 = (0.148, 0.105)
ZIGZAG = (
    np.array([[-50, -30], [-45, 30], [-35, -30], [0, 25], [50, 30], [20, -10], [55, -35]]) / 1e3
)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * 0.03
SOLID = [np.array([[-20, y], [10, y]]) / 1e3 for y in np.arange(-40, -20, 0.4)]


def test_a_slanted_photograph_in_a_shadow_shows_two_pens_and_a_bump_of_a_millimetre():
    line = np.array([[-0.02, -0.03], [0.02, -0.03]])
    bumped = np.insert(line, 1, [[-0.006, -0.03], [0, -0.029], [0.006, -0.03]], axis=0)
    sheet = drawn_sheet([ZIGZAG, bumped], A6, 250, colours=("#2040c0", "#f0d020"))
    picture = photograph(sheet, A6, (1300, 1000), turn=200, lens=-0.06)
    ink = measure(picture, A6, [ZIGZAG, line], ["blue", "yellow"]).comparison
    assert ink.largest == pytest.approx(1e-3, abs=1.5e-4)
    assert ink.strays[np.abs(ink.middles + 0.03j) > 0.008].max() < 2e-4
    assert ink.inked_share > 0.995


def test_the_edges_place_the_ink_so_a_move_of_the_whole_is_an_error_and_no_gap():
    factor, shift = 1.01 * np.exp(0.01j), 0.0012 - 0.0005j
    moved = (ZIGZAG @ [1, 1j] * factor + shift)[:, None].view(float)
    picture = scan(drawn_sheet([moved], A6, 150), border=30, lid=250, skew=0.8)
    ink = measure(picture.rotate(90, expand=True), A6, [ZIGZAG]).comparison
    assert ink.move.shift == pytest.approx(shift, abs=3e-5)
    assert ink.move.factor == pytest.approx(factor, abs=5e-4)
    assert ink.largest == pytest.approx(np.linalg.norm(moved - ZIGZAG, axis=1).max(), abs=2e-4)
    assert ink.left.max() < 2e-4
    assert ink.gaps() == []


def test_gaps_and_missing_shading_are_found_in_a_cropped_scan_and_dust_is_not_ink():
    sheet = drawn_sheet([ZIGZAG[:4], ZIGZAG[4:], *SOLID[:40]], A6, 150)
    ImageDraw.Draw(sheet).circle((800, 100), 2, "black")
    ink = measure(scan(sheet), A6, [ZIGZAG, *SOLID]).comparison
    lengths = np.cumsum(np.linalg.norm(np.diff(ZIGZAG, axis=0), axis=1))
    assert ink.gaps()[0] == pytest.approx((0, lengths[2], lengths[3]), abs=5e-4)
    missing = lengths[3] - lengths[2] + 10 * 0.03
    assert ink.inked_share == pytest.approx(1 - missing / (lengths[-1] + 50 * 0.03), abs=0.02)
    assert ink.cover == pytest.approx(0.83, abs=0.04)
    assert ink.strays.max() < 2e-4
    assert len(ink.ignored) == 1


def test_a_drawing_that_fits_either_way_up_is_read_as_it_lies_and_its_ripple_is_no_gap():
    along = np.linspace(0, 4, 1000)
    ripple = 4e-4 * np.sin(32 * np.pi * along)
    x, y = (np.interp(along, range(5), axis) + ripple for axis in SQUARE.T)
    found = measure(scan(drawn_sheet([np.column_stack([x + 0.001, y])], A6, 150), 20), A6, [SQUARE])
    assert found.comparison.gaps() == []
    assert found.either_way
    assert found.comparison.move.shift == pytest.approx(0.001, abs=5e-5)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda page: page.transpose(Image.Transpose.FLIP_LEFT_RIGHT), "another drawing"),
        (lambda page: page.filter(ImageFilter.MaxFilter(7)), "No ink"),
        (lambda page: page.crop((90, 0, *page.size)), "No whole sheet"),
        (lambda page: page.filter(ImageFilter.GaussianBlur(3)), "blurred"),
        (lambda page: page.reduce(2), "Its pixels are 0.51 mm"),
    ],
)
def test_a_picture_that_cannot_be_measured_is_refused(spoil, cause):
    with pytest.raises(Refusal, match=cause):
        measure(spoil(scan(drawn_sheet([ZIGZAG], A6, 100), 20)), A6, [ZIGZAG])
