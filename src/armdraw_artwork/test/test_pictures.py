"""Photographs and scans, judged by the ink that their strokes would leave."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageCms, ImageDraw
from scipy import ndimage
from skimage import data

from armdraw_artwork import limits
from armdraw_artwork.formats import source_kind
from armdraw_artwork.pictures import scan
from armdraw_artwork.pictures.raster import Raster
from armdraw_artwork.pictures.reader import read_picture
from armdraw_common.errors import Refusal
from armdraw_model import load_cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import split_by_pen
from armdraw_trajectories.sources import load_drawing

A4 = (0.297, 0.21)
PORTRAIT = Image.fromarray(data.astronaut()).crop((110, 0, 350, 280))


@pytest.fixture
def saved(tmp_path):
    def save(image, name="picture.png", **how):
        image.save(tmp_path / name, **how)
        return tmp_path / name

    return save


def load(file, cell=None, **options):
    return load_drawing(str(file), DrawingOptions(**options), A4, cell)


def minutes(drawing, cell=None, **options):
    path = plan_path(drawing, DrawingOptions(**options), cell or load_cell())
    return np.ptp(path.stroke_times) / 60


def ink(strokes, side_mm, pen_mm=0.5):
    """The share of each square of 0.5 mm that is under ink, on a square about the centre."""
    sheet = Image.new("L", (10 * side_mm, 10 * side_mm))
    pen = ImageDraw.Draw(sheet)
    for stroke in strokes:
        for pair in zip(points := stroke * (1e4, -1e4) + 5 * side_mm, points[1:], strict=False):
            pen.line(np.ravel(pair).tolist(), fill=255, width=round(10 * pen_mm))
    return np.asarray(sheet.reduce(5)) / 255


def test_shade_follows_the_darkness_in_long_strokes_and_keeps_its_time(saved):
    photograph = Image.fromarray(data.astronaut())
    drawing = load(saved(photograph, "me.JPG"), style="shade", size=150, minutes=10, speed=100)
    darkness = 1 - np.asarray(photograph.convert("L").resize((300, 300))) / 255
    blurred = [
        ndimage.gaussian_filter(each, 4).ravel() for each in (darkness, ink(drawing.strokes, 150))
    ]
    assert np.corrcoef(blurred)[0, 1] > 0.95
    assert drawing.pen_down_length / len(drawing.strokes) > 0.03
    assert 9.5 <= minutes(drawing, speed=100) <= 10


@pytest.mark.parametrize("pen_width", [0.3, 1])
def test_a_grey_is_as_dark_whatever_the_pen(saved, pen_width):
    options = DrawingOptions(style="shade", size=40, pen_width=pen_width)
    file = saved(Image.new("L", (20, 20), 128))
    artwork = read_picture(file.read_bytes(), options, A4).at_detail(1)
    strokes = [artwork.strokes[index] * 40 / 150 for index in artwork.pens]
    assert ink(strokes, 30, pen_width).mean() == pytest.approx(0.5, abs=0.1)


def test_the_budget_holds_in_a_slow_cell_and_counts_the_caption(saved):
    cell = replace(cell := load_cell(), safety=replace(cell.safety, speed_cap=0.02))
    drawing = load(saved(PORTRAIT), cell, size=50, minutes=1.5, caption="Zoë")
    assert "portrait" in drawing.notices[0]
    assert 0.95 * 1.5 <= minutes(drawing, cell) <= 1.5


def test_spare_time_gets_a_notice_and_too_little_a_refusal(saved):
    file = saved(Image.linear_gradient("L"))
    assert "of its 60 minutes" in load(file, style="shade", size=20, minutes=60).notices[-1]
    with pytest.raises(Refusal, match="Raise --minutes"):
        load(file, style="shade", size=20, minutes=1e-4)


def test_a_photographs_contour_runs_along_its_edge(saved):
    photograph = Image.new("L", (240, 240), 170)
    ImageDraw.Draw(photograph).circle((119.5, 119.5), 80, fill=90)
    (contour,) = load(saved(photograph), style="lines", size=60).strokes
    np.testing.assert_allclose(1000 * np.linalg.norm(contour, axis=1), 20, atol=0.8)
    assert shapely.LineString(contour).is_closed


def test_only_line_art_is_a_scan():
    brightness = np.asarray(PORTRAIT.convert("L")) / 255
    assert not any(scan.is_scan(each) for each in (brightness, data.camera() / 255))
    assert scan.is_scan(data.page() / 255)


def test_a_scans_lines_are_drawn_once_along_their_middle_at_true_size(saved):
    sheet = Image.new("L", (1000, 400), 235)
    pen = ImageDraw.Draw(sheet)
    pen.circle((200, 200), 155, outline=30, width=11)
    lines = [[(450, 50), (750, 350)], [(450, 350), (750, 50)], [(850, 50), (850, 350), (950, 350)]]
    for line, grey, width in zip(lines, (20, 20, 140), (13, 13, 3), strict=True):
        pen.line(line, fill=grey, width=width)
    pen.circle((930, 100), 5, fill=0)
    noise = np.random.default_rng(0).normal(0, 5, (400, 1000))
    lit = np.asarray(sheet) * np.linspace(0.6, 1, 1000) + noise
    file = saved(Image.fromarray(lit.clip(0, 255).astype(np.uint8)), "scan.jpeg", dpi=(254, 254))

    drawing = load(file, style="lines", place="page")
    pixels = [stroke * (1e4, -1e4) + (499.5, 199.5) for stroke in drawing.strokes]
    found = shapely.MultiLineString([np.vstack([each, each[-1]]) for each in pixels])
    ring = shapely.Point(200, 200).buffer(150, 64).exterior.coords
    asked = shapely.MultiLineString([ring, *lines, [(930, 100)] * 2])
    assert len(pixels) == 5 and not drawing.notices
    assert found.length == pytest.approx(asked.length, rel=0.02)
    assert asked.buffer(2).covers(found) and found.buffer(7).covers(asked)


def test_a_solid_area_is_outlined_and_by_default_filled(saved):
    logo = Image.new("RGBA", (100, 20))
    logo.paste((0, 0, 0, 255), (10, 2, 90, 18))
    outline = load(saved(logo), style="lines", size=40)
    assert len(outline.strokes) == 1 and outline.pen_down_length == pytest.approx(0.096, rel=0.02)
    assert ink(load(saved(logo), size=40).strokes, 6).mean() > 0.6


def test_a_picture_stands_upright_by_its_exif(saved):
    exif = Image.Exif()
    exif[0x0112] = 6
    file = saved(PORTRAIT.transpose(Image.Transpose.ROTATE_90), "phone.jpg", exif=exif, quality=95)
    upright = np.asarray(PORTRAIT.convert("L")) / 255
    assert np.abs(Raster(file.read_bytes()).brightness(280) - upright).mean() < 0.01


@pytest.mark.parametrize("name", ["IMG_1.HEIC", "IMG_1.webp", "IMG_1.jfif"])
def test_a_phones_file_is_read_upright_and_in_colour(saved, tmp_path, name):
    flag = Image.new("RGB", (64, 32), "white")
    flag.paste("red", (0, 0, 32, 16))
    flag.paste("black", (32, 16, 64, 32))
    exif = Image.Exif()
    exif[0x0112] = 6
    if name.endswith("HEIC"):  # The same picture, saved by pillow-heif.
        (file := tmp_path / name).write_bytes(Path(__file__).with_name("turned.heic").read_bytes())
    else:
        file = saved(flag.transpose(Image.Transpose.ROTATE_90), name, exif=exif, quality=95)
    raster = Raster(file.read_bytes())
    assert np.abs(raster.colours(raster.whole(64)) - np.asarray(flag, float)).mean() < 5
    assert source_kind(name) == "picture"
    with pytest.raises(Refusal, match=r"damaged|not a PNG"):
        Raster(file.read_bytes()[:-40])


def test_a_colour_profile_is_heeded(saved):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    raster = Raster(saved(Image.new("RGB", (8, 8), "red"), icc_profile=swapped).read_bytes())
    assert raster.colours(raster.whole(8))[4, 4] == pytest.approx([0, 0, 255], abs=2)


def middles_by_pen(drawing):
    """The mean x of each pen's points, mm."""
    points = {pen: [] for pen in drawing.pens}
    for stroke, pen in zip(drawing.strokes, drawing.pens, strict=True):
        points[pen] += stroke[:, 0].tolist()
    return {pen: 1000 * np.mean(each) for pen, each in points.items()}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"pens": "color"}, {"green": -7.5, "red": -22.5, "blue": 7.5, "black": 22.5}),
        ({"colors": "#1020c0, red"}, {"red": -22.5, "#1020c0": 7.5}),
    ],
)
def test_colours_go_to_their_pens_within_one_budget(saved, options, expected):
    bands = Image.new("RGB", (120, 60), "white")
    for index, colour in enumerate(["#f02020", "#108010", "#2020f0", "#101010"]):
        if colour in ("#f02020", "#2020f0") or len(expected) == 4:
            bands.paste(colour, (30 * index, 0, 30 * index + 30, 60))
    options |= {"style": "shade", "size": 60, "minutes": 0.7}
    drawing = load(saved(bands), **options)
    assert middles_by_pen(drawing) == pytest.approx(expected, abs=3)
    parts = split_by_pen(drawing)
    assert len(parts) == len(expected)
    assert 0.95 * 0.7 <= sum(map(minutes, parts)) <= 0.7


def test_a_scans_lines_get_the_pen_of_their_colour(saved):
    sheet = Image.new("RGB", (1000, 100), "#f4eee0")
    for x, colour in [(100, "#d03030"), (500, "#404040"), (900, "#3040c0")]:
        ImageDraw.Draw(sheet).line([(x, 10), (x, 90)], fill=colour, width=7)
    drawing = load(saved(sheet), pens="color", size=80)
    assert middles_by_pen(drawing) == pytest.approx({"red": -40, "black": 0, "blue": 40}, abs=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colors": "red,white"}, "white would not show"),
        ({"colors": "red,blue", "pens": "one"}, "leave out --pens one"),
        ({"colors": "rouge"}, "not a colour"),
        ({"pens": "layer"}, "--pens is for"),
    ],
)
def test_pens_that_cannot_draw_a_picture_are_refused(saved, options, cause):
    with pytest.raises(Refusal, match=cause):
        load(saved(Image.new("L", (8, 8), 99)), style="shade", size=20, **options)


def test_a_scan_with_unequal_dpi_keeps_its_shape(saved):
    page = Image.new("L", (800, 400), 255)
    ImageDraw.Draw(page).ellipse((200, 100, 600, 300), outline=0, width=4)
    points = np.concatenate(load(saved(page, dpi=(200, 100))).strokes)
    assert Raster(saved(page, "fax.jpg", dpi=(200, 100)).read_bytes()).shape.tolist() == [800, 800]
    assert 1000 * np.ptp(points, axis=0) == pytest.approx([50.3, 50], abs=0.5)


def halves(mode, left, right):
    image = Image.new(mode, (8, 8), left)
    image.paste(Image.new(mode, (4, 8), right), (4, 0))
    return image


@pytest.mark.parametrize(
    ("image", "name", "how"),
    [
        (halves("RGBA", (0, 0, 0, 0), (0, 0, 0, 128)), "a.png", {}),
        (halves("LA", (0, 0), (128, 255)), "a.png", {}),
        (halves("L", 0, 128).convert("P"), "a.png", {"transparency": 0}),
        (halves("RGB", (0, 0, 0), (128,) * 3), "a.png", {"transparency": (0, 0, 0)}),
        (halves("RGBA", (0, 0, 0, 0), (0, 0, 0, 128)), "a.webp", {"lossless": True}),
        (halves("I;16", 65535, 32768), "a.png", {}),
        (halves("CMYK", (0,) * 4, (0, 0, 0, 127)), "a.jpg", {"quality": 100}),
        (halves("L", 255, 128), "a.png", {"format": "JPEG", "quality": 100}),
    ],
    ids=["alpha", "grey alpha", "palette", "colour key", "WebP", "16 bits", "CMYK", "misnamed"],
)
def test_every_kind_of_pixel_gives_white_paper_and_the_same_grey(saved, image, name, how):
    brightness = Raster(saved(image, name, **how).read_bytes()).brightness(8)
    assert brightness[0, [0, -1]] == pytest.approx([1, 0.5], abs=0.01)


def test_bad_pictures_are_refused_with_the_cause(saved, tmp_path, monkeypatch):
    (tmp_path / "cut.png").write_bytes(saved(PORTRAIT).read_bytes()[:5000])
    (tmp_path / "words.jpg").write_text("not a picture")
    for file, cause in [
        (tmp_path / "cut.png", "cut.png: The picture is damaged"),
        (tmp_path / "words.jpg", "not a PNG, JPEG, HEIF or WEBP"),
        (saved(Image.new("RGBA", (9, 9)), "clear.png"), "nothing in it"),
        (saved(Image.new("L", (1, 1), 255), "dot.png"), "nothing in it"),
    ]:
        with pytest.raises(Refusal, match=cause):
            load(file, size=20)
    monkeypatch.setattr(limits, "PIXELS", replace(limits.PIXELS, most=240 * 280 - 1))
    with pytest.raises(Refusal, match="png: The drawing is over the limit of 67,199 pixels"):
        load(saved(PORTRAIT))
