"""Setting text: in stroke fonts, with accents, and in the outlines of a font file."""

import unicodedata
from pathlib import Path

import matplotlib
import numpy as np
import pytest
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from armdraw_artwork.text import stroke_font
from armdraw_artwork.text.typesetting import read_text
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import load_drawing

SANS = str(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf")
LATIN = [key for key in map(chr, [*range(0xC0, 0x180), *range(0x1EA0, 0x1EFA)]) if key not in "÷ĸ"]


def load(what, **options):
    return load_drawing(what, DrawingOptions(**options), (0.297, 0.21))


def extent_mm(drawing):
    return 1000 * np.ptp(np.concatenate(drawing.strokes), axis=0)


def in_mm(words, **options):
    return [1000 * stroke for stroke in read_text(words, DrawingOptions(**options)).strokes]


def test_text_height_and_line_spacing():
    assert extent_mm(load("text:HE", text_height=12))[1] == pytest.approx(12)
    for words in ("text:H\\nH", "text:H\r\nH"):
        assert extent_mm(load(words, text_height=10, line_spacing=2))[1] == pytest.approx(30)


def test_text_is_upright():
    stem, foot = load("text:L", keep_order=True).strokes
    assert foot[0, 1] == foot[1, 1] == stem[:, 1].min() and foot[:, 0].max() > stem[0, 0]


@pytest.mark.parametrize(("align", "under"), [("left", 0), ("center", 1), ("right", 2)])
def test_text_alignment(align, under):
    bars = load("text:III\\nI", align=align, keep_order=True).strokes
    assert bars[3][0, 0] == pytest.approx(bars[under][0, 0])


def test_typographic_quotes_are_plain_ones():
    assert load("text:it’s").pen_down_length == load("text:it's").pen_down_length


@pytest.mark.parametrize("name", ["futural", "scripts", "timesr"])
def test_every_latin_letter_has_a_glyph_unlike_its_plain_one(name):
    font = stroke_font.StrokeFont(name)
    for letter in LATIN:
        strokes, width = font.set_line(letter)
        points = np.concatenate(strokes)
        assert width > 0 and -0.9 < points.imag.min() < points.imag.max() < 1.8, letter
        if (plain := unicodedata.normalize("NFD", letter)[0]) != letter:
            assert not np.array_equal(points, np.concatenate(font.set_line(plain)[0])), letter


def test_accents_sit_clear_above_and_an_i_loses_its_dot():
    for plain, accented, marks in [("e", "ë", 2), ("u", "ü", 2), ("z", "ź", 1), ("O", "Ó", 1)]:
        letter, whole = np.concatenate(in_mm(plain)), in_mm(accented)
        above = [stroke for stroke in whole if stroke[:, 1].min() > letter[:, 1].max() + 1]
        assert len(above) == marks == len(whole) - len(in_mm(plain))
        assert np.concatenate(above)[:, 0].mean() == pytest.approx(letter[:, 0].mean(), abs=2)
    assert len(in_mm("í")) == len(in_mm("i")) == 2


def test_the_polish_l_is_crossed_on_its_stem():
    stem, _, bar = map(shapely.LineString, in_mm("Ł"))
    assert bar.crosses(stem) and len(load("text:Łódź").strokes) > len(load("text:Lodz").strokes)


@pytest.mark.parametrize("font", ["futural", SANS], ids=["strokes", "file"])
def test_an_accent_that_is_typed_apart_gives_the_same_letter(font):
    whole, apart = (unicodedata.normalize(form, "Zoë Müller ģď") for form in ("NFC", "NFD"))
    np.testing.assert_allclose(*(np.concatenate(in_mm(each, font=font)) for each in (whole, apart)))


def test_a_truetype_font_gives_the_outlines_and_kerning_of_freetype():
    def rings(words):
        path = TextPath((0, 0), words, size=2000, prop=FontProperties(fname=SANS))
        return path.to_polygons()

    scale = 20 / np.ptp(rings("H")[0][:, 1])
    expected = shapely.MultiLineString([scale * ring for ring in rings("AVóz Пр")])
    ours = shapely.MultiLineString(in_mm("AVóz Пр", font=SANS, align="left"))
    assert ours.hausdorff_distance(expected) < 0.1


@pytest.fixture
def opentype(tmp_path):
    """A font with cubic outlines, whose H is two squares that overlap, 750 units high in all."""
    blank, letter = T2CharStringPen(900, None), T2CharStringPen(900, None)
    for x in (0, 250):
        letter.moveTo((x, x))
        letter.curveTo((x + 100, x), (x + 400, x), (x + 500, x))
        letter.lineTo((x + 500, x + 500))
        letter.lineTo((x, x + 500))
        letter.closePath()
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", "H"])
    builder.setupCharacterMap({ord("H"): "H", ord("明"): "H"})
    builder.setupCFF("Two", {}, {".notdef": blank.getCharString(), "H": letter.getCharString()}, {})
    builder.setupHorizontalMetrics({".notdef": (900, 0), "H": (900, 0)})
    builder.setupHorizontalHeader()
    builder.save(tmp_path / "My Font.OTF")
    return str(tmp_path / "My Font.OTF")


def test_only_the_edge_of_overlapping_contours_is_drawn(opentype):
    drawing = load("text:H", font=opentype, text_height=30)
    assert len(drawing.strokes) == 1 and drawing.pen_down_length == pytest.approx(0.12)


@pytest.mark.parametrize("size", [30, 90])
def test_hatching_has_its_spacing_at_the_final_size(opentype, size):
    drawing = load("text:H", font=opentype, size=size, hatch=1, hatch_angle=0, keep_order=True)
    assert 1000 * drawing.pen_down_length == pytest.approx(4 * size + 7 / 9 * size**2, rel=0.01)
    assert not drawing.notices


def test_hebrew_runs_from_the_right_within_a_latin_line():
    def widths(words):
        strokes = sorted(in_mm(words, font=SANS), key=lambda stroke: stroke[:, 0].min())
        return [round(np.ptp(stroke[:, 0]), 3) for stroke in strokes]

    assert widths("L שו T") == [width for key in "LושT" for width in widths(key)]
    assert widths("ש LT ו") == [width for key in "וLTש" for width in widths(key)]


def test_a_bad_font_or_a_missing_glyph_is_refused_by_name(opentype, tmp_path):
    (tmp_path / "web.woff2").write_bytes(b"wOF2" + bytes(99))
    for font, cause in [
        (opentype, r"My Font.OTF has no glyph for 'é' \(U\+00E9\)"),
        (tmp_path / "web.woff2", "not a TrueType or OpenType font"),
        (tmp_path / "gone.ttf", "no font or file"),
    ]:
        with pytest.raises(Refusal, match=cause):
            load("text:Hé", font=str(font))


def test_letters_that_a_stroke_font_lacks_come_from_an_installed_font(monkeypatch, opentype):
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [opentype, "/gone.ttf"])
    asked = load("text:Анна", font=SANS)
    for drawing in (words := load("text:Анна"), load("square", caption="Анна")):
        assert "lacks 'А', so the words are outlined in DejaVuSans.ttf" in drawing.notices[0]
    assert words.pen_down_length == asked.pen_down_length
    with pytest.raises(Refusal, match=r"no glyph for '李' .* fonts-noto-cjk"):
        load("text:李明")
    with pytest.raises(Refusal, match="no letter that can be seen"):
        load("text:\u200b")


def test_words_that_no_one_font_has_are_set_in_two(monkeypatch, opentype):
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [opentype])
    assert "in DejaVuSans.ttf and My Font.OTF" in load("text:明Яд").notices[0]
    first, *others = sorted(in_mm("明Яд", text_height=30), key=lambda stroke: stroke[:, 0].min())
    assert np.ptp(first, axis=0) == pytest.approx([30, 30])
    alone = np.vstack(in_mm("Яд", text_height=30))
    assert np.ptp(np.vstack(others), axis=0) == pytest.approx(np.ptp(alone, axis=0))
    assert np.vstack(others)[:, 0].min() > first[:, 0].max()


def test_a_stroke_font_says_that_it_cannot_be_hatched():
    with pytest.raises(Refusal, match=r"--hatch is for .* text in a font file"):
        load("text:H", hatch=1)
