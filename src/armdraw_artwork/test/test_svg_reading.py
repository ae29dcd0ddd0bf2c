"""What a browser shows is what is drawn. Expected figures are worked out by hand, in mm."""
# ruff: noqa: E501  (one case a line reads best)

import csv
import gzip
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely

from armdraw_artwork.artwork import Artwork
from armdraw_artwork.layout.sheet import lay_out
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.sources import PlannedPace, load_drawing

CHECKOUT = Path(__file__).parents[3]
SHARED = CHECKOUT.parent / "shared/svg"
PAGE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="100mm" height="100mm" viewBox="0 0 100 100" '
    'xmlns:i="http://www.inkscape.org/namespaces/inkscape" stroke="black" fill="none">{}</svg>'
)
LINE = '<path d="M10 95h7"/>'
A4 = (0.297, 0.21)


@pytest.fixture
def draw(tmp_path):
    def draw(body, page=PAGE, **options):
        path = tmp_path / "drawing.svg"
        path.write_text(page.replace("{}", body), encoding="utf-8")
        return load_drawing(str(path), DrawingOptions(**options), A4)

    return draw


def figures(drawing):
    width, height = 1000 * np.ptp(np.concatenate(drawing.strokes), axis=0)
    return len(drawing.strokes), 1000 * drawing.pen_down_length, width, height


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs other people's files, in ../shared/svg")
def test_real_files_match_vpype_with_less_travel():
    ratios = []
    for row in csv.DictReader((SHARED / "vpype.csv").read_text().splitlines()):
        is_large = int(row["paths"] or 0) >= 50
        if row["trusted"] == "yes" or is_large:
            drawing = load_drawing(
                str(SHARED / row["file"]), DrawingOptions(keep_order=True), (2, 2)
            )
            px = 0.0254 / 96
            if row["trusted"] == "yes":
                expected = float(row["pen_down_length"]) * px
                assert drawing.pen_down_length == pytest.approx(expected, rel=0.002), row["file"]
            if is_large and "overflow" not in row["reason"]:
                # vpype draws a doubled line twice, so order the same strokes as it does.
                every = frozenset(range(len(drawing.strokes)))
                drawing = lay_out(
                    replace(Artwork.of(drawing), retraces=every),
                    DrawingOptions(),
                    (2, 2),
                    PlannedPace(DrawingOptions()),
                )
                ratios.append(drawing.pen_up_length / px / float(row["pen_up_length_sorted"]))
    assert len(ratios) == 5 and max(ratios) <= 1.02 and np.mean(ratios) <= 0.95


BOX = '<clipPath id="box"><rect x="20" width="30" height="100"/></clipPath>'
ACROSS = '<path d="M0 50h100" clip-path="url(#c)"/>'
RING = "M10 10h80v80h-80zM30 30h40v40h-40z"


def masked(content, attributes=""):
    """A line 100 long, in a group with a height, behind a mask."""
    line = "<g mask='url(#m)'><path d='M0 50h100'/><path d='M0 0v100' stroke='none'/></g>"
    return f"<mask id='m' stroke='none' {attributes}>{content}</mask>{line}"


def fills(*rectangles):
    shape = "<rect x='{}' y='{}' width='{}' height='{}' fill='{}' stroke='none'/>"
    return "".join(shape.format(*rectangle.split()) for rectangle in rectangles)


LENGTHS = {
    "id over class": ("<style>#a{stroke:red}.b{stroke:none}</style><path id='a' class='b' d='M0 0h9'/>", 9),
    "later rule": ("<style>.a{stroke:none}.a{stroke:red}</style><path class='a' d='M0 0h9'/>", 9),
    "rule over attribute": ("<style>g>*{stroke:none}</style><g><path stroke='red' d='M0 0h9'/></g>", 0),
    "inline over rule": ("<style>#a{stroke:none}</style><path id='a' style='stroke:red' d='M0 0h9'/>", 9),
    "important": ("<style>line{display:none!important}</style><line x2='9' style='display:inline'/>", 0),
    "wrong value": ("<line x2='9' stroke='none' style='stroke:nonsense'/>", 0),
    "print only": ("<style>@media print{line{display:none}}</style><line x2='9'/>", 9),
    "screen only": ("<style>@media screen{line{display:NONE}}</style><line x2='9'/>", 0),
    "variable": ("<style>:root{--s:none}</style><line x2='9' style='stroke:var(--s, red)'/>", 0),
    "inherit": ("<g stroke='none'><line x2='9' stroke='red' style='stroke:inherit'/></g>", 0),
    "currentColor": ("<g stroke='currentColor'><line x2='9' color='transparent'/></g>", 0),
    "group opacity": ("<g opacity='0%'><line x2='9' opacity='1'/></g>", 0),
    "stroke opacity": ("<line x2='9' stroke-opacity='0.0'/>", 0),
    "fill opacity": ("<rect width='9' height='9' stroke='none' fill='red' fill-opacity='0'/>", 0),
    "alpha": ("<line x2='9' stroke='#f000'/><line x2='9' stroke='rgb(0 0 0 / 0)'/>", 0),
    "no width": ("<line x2='9' stroke-width='0mm'/>", 0),
    "clear gradient": ("<linearGradient id='g'><stop stop-opacity='0'/></linearGradient><line x2='9' stroke='url(#g)'/>", 0),
    "paint fallback": ("<line x2='9' stroke='url(#no) red'/><line x2='5' stroke='url(#no)'/>", 9),
    "flattened": ("<line x2='9' transform='scale(1 0)'/>", 0),
    "fill with no area": ("<path d='M0 0l9 9' stroke='none' fill='red'/>", 0),
    "fill closes": ("<path d='M0 0h3v4' stroke='none' fill='red'/>", 12),
    "units": ("<line x2='10%'/><line y1='5' y2='5' x2='2em' font-size='3'/>", 16),
    "css transform": ("<line x2='9' style='transform:translate(10px,5%) rotate(.25turn) scale(2)'/>", 18),
    "nested svg": ("<svg width='40' height='20' viewBox='0 0 10 10'><path d='M0 5h10'/></svg>", 20),
    "nested svg clips": ("<svg width='40' height='20' viewBox='0 0 10 10' preserveAspectRatio='xMinYMin slice'><path d='M5 0v10'/></svg>", 20),
    "overflow": ("<svg width='4' height='4' overflow='visible'><path d='M0 2h10'/></svg>", 10),
    "switch": ("<switch><line x2='5' requiredExtensions='x'/><line x2='9'/><line x2='3'/></switch>", 9),
    "use inherits": ("<defs stroke='red'><line id='a' x2='9'/></defs><use href='#a' stroke='none'/>", 0),
    "use cycle": ("<g id='a'><line x2='9'/><use href='#a' y='5'/></g><use id='b' href='#b'/>", 9),
    "crop": ("<path d='M-50 50h200M0 200h9'/>", 100),
    "cropped fill": ("<rect x='90' y='10' width='50' height='10' fill='red' stroke='none'/>", 40),
    "clip on use": (f"{BOX}<defs><path id='a' d='M0 50h40'/></defs><use href='#a' x='15' clip-path='url(#box)'/>", 20),
    "clip transform": (f"<clipPath id='c' transform='scale(2)'><rect width='10' height='50'/></clipPath>{ACROSS}", 20),
    "clip union": (f"<clipPath id='c'><rect width='10' height='90'/><rect x='5' width='10' height='90'/></clipPath>{ACROSS}", 15),
    "clipped clip": (f"{BOX}<clipPath id='c' clip-path='url(#box)'><rect width='30' height='90'/></clipPath>{ACROSS}", 10),
    "clip in clip": (f"{BOX}<clipPath id='c'><rect width='30' height='90'/></clipPath><g clip-path='url(#box)'>{ACROSS}</g>", 10),
    "clip cycle": (f"<clipPath id='c' clip-path='url(#c)'><rect width='30' height='90'/></clipPath>{ACROSS}", 30),
    "clip nonzero": (f"<clipPath id='c'><path d='{RING}'/></clipPath>{ACROSS}", 80),
    "clip evenodd": (f"<clipPath id='c' clip-rule='evenodd'><path d='{RING}'/></clipPath>{ACROSS}", 40),
    "clip of box": ("<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='.25' height='1'/></clipPath><g clip-path='url(#c)'><path d='M10 10h80'/><path d='M10 20h40'/></g>", 40),
    "empty clip": (f"<clipPath id='c'/>{ACROSS}", 0),
    "missing clip": (ACROSS, 100),
    "symbol in clip": (f"<symbol id='s'><rect width='30' height='90'/></symbol><clipPath id='c'><use href='#s'/></clipPath>{ACROSS}", 0),
    "unseen shape in a box": ("<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='.25' height='1'/></clipPath><g clip-path='url(#c)'><rect width='80' height='80' opacity='0'/><path d='M0 10h40'/></g>", 20),
    "clipped fill has an edge": (f"{BOX}<rect x='10' y='10' width='20' height='5' fill='red' clip-path='url(#box)'/>", 30),
    "open fill has an edge": ("<path d='M0 0h3v4' fill='red'/>", 12),
    "open line with the default fill": ("<path d='M0 0h3v4' fill='black'/>", 7),
    "mask": (masked("<rect x='20' width='30' height='90' fill='white'/>"), 30),
    "black in a mask": (masked("<rect width='90' height='90' fill='white'/><rect x='5' width='30' height='90' fill='black'/>"), 60),
    "alpha mask": (masked("<rect width='30' height='90' fill='black'/>", "style='mask-type:alpha'"), 30),
    "stroke in a mask": (masked("<path d='M20 0v45' stroke='white' stroke-width='4' transform='scale(2)'/>"), 8),
    "mask's window": (masked("<rect width='90' height='90' fill='white'/>", "x='.5' width='25%'"), 25),
    "mask of box": (masked("<rect width='.2' height='1' fill='white'/>", "maskContentUnits='objectBoundingBox'"), 20),
    "masked mask": ("<mask id='n' stroke='none'><rect x='20' width='50' height='90' fill='white'/></mask>" + masked("<rect width='30' height='90' fill='white'/>", "mask='url(#n)'"), 10),
    "empty mask": (masked(""), 0),
    "ring in a ring": (f"<path d='{RING}' fill='red' stroke='none'/>", 320),
    "hole": ("<path d='M10 10h80v80h-80zM30 30v40h40v-40z' fill='red' stroke='none'/>", 480),
    "bow tie": ("<path d='M0 0l8 6v-6l-8 6z' fill='red' stroke='none'/>", 32),
    "two fills, one area": (fills("0 0 20 20 red", "10 10 20 20 red"), 120),
    "tiles": (fills("0 0 10.1 20 red", "10.1 0 9.9 20 red"), 80),
    "two colours": (fills("0 0 20 20 red", "10 10 20 20 blue"), 140),
    "glass on its own colour": (fills("0 0 20 20 red", "10 10 20 20 #ff000080"), 140),
    "glass on another colour": (fills("0 0 20 20 blue", "10 10 20 20 #ff000080"), 160),
    "pupil": (fills("0 0 30 30 black", "5 5 20 20 white", "10 10 10 10 black"), 240),
    "faded group": (f"<g opacity='.5'>{fills('0 0 20 20 red', '10 10 20 20 blue')}</g>", 140),
    "marker under the line": (f"<marker id='m' overflow='inherit' markerUnits='userSpaceOnUse'>{fills('-2 -2 4 4 red')}</marker><path d='M9 9h9' marker-end='url(#m)' paint-order='markers'/>", 25),
    "context of a context": ("<defs><line id='a' x2='9' stroke='context-fill'/><use id='b' href='#a' fill='context-stroke'/></defs><use href='#b'/>", 9),
    "symbol's transform": ("<symbol id='s' transform='scale(2)'><line x2='9'/></symbol><use href='#s'/>", 9),
    "rem": ("<style>svg{font-size:3px}</style><line x2='2rem' font-size='9'/>", 6),
    "dashes": ("<path d='M0 5h20' transform='scale(2)' stroke-dasharray='3 2' stroke-dashoffset='1'/>", 24),
    "odd dashes": ("<path d='M0 5h20' stroke-dasharray='25' pathLength='100'/>", 10),
    "markers": ("<marker id='m' overflow='visible' orient='auto'><path d='M0 0v2'/></marker><path d='M9 9h9h9' stroke-width='2' style='marker:url(#m)'/>", 30),
    "white on white": ("<circle cx='50' cy='50' r='9' fill='#FFF' stroke='none'/><line x2='9' stroke='white'/>", 0),
    "white on black": ("<rect width='20' height='20' fill='black' stroke='none'/><rect x='5' y='5' width='5' height='5' fill='white' stroke='none'/>", 100),
    "covered": ("<path d='M0 50h100'/><rect x='20' width='30' height='70' fill='white' stroke='none'/>", 70),
    "under glass": ("<path d='M0 50h100'/><rect x='20' width='30' height='70' fill='white' opacity='.5' stroke='none'/>", 100),
    "background": ("<path d='M-1-1h102v102H-1z' fill='navy' stroke='none'/><line x2='9' stroke='white'/>", 9),
    "error in mid-path": ("<path d='M0 0h9L5 h20'/><polyline points='0 5 4 5 9'/>", 13),
    "after close": ("<path d='M10 10h3v4zv9m5 0 4 0'/>", 25),
    "arc with no radius": ("<path d='M0 0a0 5 0 0 0 3 4'/>", 5),
    "arc too small": ("<path d='M10 50a1 1 0 0 0 20 0'/>", 10 * math.pi),
    "large arc": ("<path d='M50 50a10 10 0 1 1 10 10'/>", 15 * math.pi),
    "smooth curves": ("<path d='M10 50q5 10 10 0t10 0'/>", 10 * (math.sqrt(5) + math.asinh(2) / 2)),
}  # fmt: skip


@pytest.mark.parametrize("name", LENGTHS)
def test_length_drawn(draw, name):
    body, length = LENGTHS[name]
    assert figures(draw(body + LINE))[1] == pytest.approx(length + 7, abs=0.03)


def test_the_page_is_the_right_way_up(draw):
    (stroke,) = draw('<path d="M10 10v20h10"/>').strokes
    np.testing.assert_allclose(1000 * stroke, [[-5, 10], [-5, -10], [5, -10]], atol=1e-9)


@pytest.mark.parametrize(("size", "tolerance"), [(180, 0.05), (180, 0.005), (10, 0.05)])
def test_curves_are_flattened_for_their_final_size(draw, size, tolerance):
    (stroke,) = draw('<circle cx="9" cy="9" r="0.5"/>', size=size, tolerance=tolerance).strokes
    sag = size / 2 - 1000 * np.linalg.norm((stroke[1:] + stroke[:-1]) / 2, axis=1)
    assert tolerance / 20 < sag.max() < tolerance / 4


@pytest.mark.parametrize(("rule", "area"), [("nonzero", 6400), ("evenodd", 4800)])
@pytest.mark.parametrize("size", [80, 160])
def test_hatching_follows_the_fill_rule_at_the_final_size(draw, rule, area, size):
    body = f'<path d="{RING}" fill="red" fill-rule="{rule}"/>'
    drawing = draw(body, hatch=2, hatch_angle=30, rotate=90, size=size, colors="red")
    assert 2 * 1000 * drawing.pen_down_length == pytest.approx(area * (size / 80) ** 2, rel=0.01)
    across = np.array([-0.5, math.sqrt(3) / 2])
    offsets = np.unique(np.round(1000 * np.concatenate(drawing.strokes) @ across, 6))
    np.testing.assert_allclose(np.diff(offsets), 2, atol=0.002)


def test_clipping_agrees_with_shapely(draw):
    random = np.random.default_rng(1)
    window = shapely.MultiPoint(random.uniform(20, 80, (9, 2))).convex_hull
    line = shapely.LineString(random.uniform(0, 100, (40, 2)))
    clip, points = (" ".join(map(str, shapely.get_coordinates(g).flat)) for g in (window, line))
    drawing = draw(
        f'<clipPath id="c"><polygon points="{clip}"/></clipPath>'
        f'<polyline points="{points}" clip-path="url(#c)"/>'
    )
    assert figures(drawing)[1] == pytest.approx(line.intersection(window).length, abs=1e-6)


def test_a_clip_keeps_a_retraced_line(draw):
    drawing = draw(f"{BOX}<path d='M0 50h40h-40' clip-path='url(#box)'/>", keep_order=True)
    assert figures(drawing)[1] == pytest.approx(40)


@pytest.mark.parametrize(
    ("size", "options", "length", "notice"),
    [
        ("viewBox='0 0 99 99'", {"units": "mm"}, 48, ""),
        ("width='99px' height='99px'", {"dpi": 48}, 25.4, ""),
        ("width='99' height='99'", {}, 12.7, "96 px to the inch"),
        ("width='99' height='99'", {"size": 20}, 20, ""),
        ("width='2in' height='2in'", {"dpi": 48}, 25.4, ""),
        ("width='9in' height='9in' viewBox='0 0 99 99'", {"units": "mm"}, 48, ""),
    ],
)
def test_the_size_of_a_pixel(draw, size, options, length, notice):
    drawing = draw("<line x2='48' stroke='red'/>", page=f"<svg {size}>{{}}</svg>", **options)
    assert figures(drawing)[1] == pytest.approx(length)
    assert len(drawing.notices) == bool(notice) and notice in "".join(drawing.notices)


def test_a_length_in_mm_stays_so_at_any_dpi(draw):
    page = "<svg width='210mm' height='297mm'>{}</svg>"
    drawing = draw("<line x2='80mm' stroke='red'/>", page=page, dpi=90)
    assert figures(drawing)[1] == pytest.approx(80)


def test_see_through_keeps_covered_lines(draw):
    assert figures(draw(LENGTHS["covered"][0], see_through=True))[1] == pytest.approx(100)


def test_a_drawing_all_in_white_lines_is_drawn(draw):
    drawing = draw('<line x2="9" stroke="white"/>')
    assert figures(drawing)[1] == pytest.approx(9) and "own colour" in drawing.notices[0]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("<text>Hi <tspan>there</tspan></text>", "Hi there"),
        ("<image width='9' height='9'/>", "image"),
        (masked("<image/>"), "mask"),
        (masked("<rect width='90' height='90' fill='gray'/>"), "fade"),
        ("<line x2='9' style='mix-blend-mode:screen'/>", "blend"),
        ("<line x2='9vw' stroke-linecap='round'/>", "x2 of <line>"),
        ("<text><tref href='#a'/></text>", "text"),
        ("<g id='!pause'/>", "pause"),
        ("<line x2='9' style='filter:blur(2px)'/>", "filter"),
        ("<pattern id='p'/><circle cx='9' cy='9' r='9' fill='url(#p)'/>", "pattern"),
        ("<foreignObject><p>x</p></foreignObject>", "foreignObject"),
        ("<line x2='9' style='clip-path:circle(4px)'/>", "clip"),
        ("<line x2='9' transform='spin(4)'/>", "transform"),
        ("<use href='#gone'/>", "<use>"),
        (
            "<marker id='m'><path d='M0 1h2' marker-end='url(#m)'/></marker><path d='M9 9h9' marker-end='url(#m)'/>",
            "inside itself",
        ),
        (
            "<clipPath id='c' clip-path='url(#c)'><rect width='30' height='90'/></clipPath>"
            + ACROSS,
            "inside itself",
        ),
        ("<path id='p7' d='M0 0h9x'/>", "#p7"),
        ("<path d='M5 5z'/>", "round cap"),
        ("<line x2='900'/>", "beyond"),
    ],
)
def test_what_is_left_out_is_named(draw, body, named):
    (notice,) = draw(body + LINE).notices
    assert named in notice and "Inkscape" in notice


def test_hidden_things_get_no_notice(draw):
    assert not draw(f"<g display='none'><text>a</text></g><defs><image/></defs>{LINE}").notices


def test_other_files_are_never_opened(draw, tmp_path):
    (tmp_path / "part.xml").write_text('<path d="M0 0h50"/>')
    (tmp_path / "other.svg").write_text(PAGE.format('<path id="a" d="M0 0h50"/>'))
    (tmp_path / "hide.css").write_text("path{display:none}")
    folder = tmp_path.as_uri()
    drawing = draw(
        f'&part;<use href="{folder}/other.svg#a"/><style>@import "{folder}/hide.css";</style>{LINE}',
        page=f'<!DOCTYPE svg [<!ENTITY part SYSTEM "{folder}/part.xml">]>{PAGE}',
    )
    assert figures(drawing)[1] == pytest.approx(7) and "never opened" in drawing.notices[0]


def test_internal_entities_and_svgz(tmp_path):
    path = tmp_path / "OLD.SVGZ"
    path.write_bytes(
        gzip.compress(
            b'<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY st "stroke:red">]>'
            b'<svg xmlns="&ns;"><line x1="-48" x2="48" style="&st;"/></svg>'
        )
    )
    assert load_drawing(str(path), DrawingOptions(), A4).pen_down_length == pytest.approx(0.0254)


LAYERS = (
    '<g i:groupmode="layer" i:label="Sky" stroke="blue"><path d="M0 0h10"/>'
    '<g i:groupmode="layer" i:label="Sun"><path d="M0 10h20" stroke="red"/></g></g>'
    '<g i:groupmode="layer" i:label="Land"><path d="M0 60h40" stroke="#00F"/></g>'
)


@pytest.mark.parametrize(
    ("options", "pens", "length"),
    [
        ({}, ["", "", ""], 70),
        ({"pens": "layer"}, ["Sky", "Sky/Sun", "Land"], 70),
        ({"colors": "all"}, ["blue", "blue", "red"], 70),
        ({"layers": "3, sun"}, ["Sky/Sun", "Land"], 60),
        ({"layers": "sky", "pens": "one"}, ["", ""], 30),
        ({"colors": "rgb(0, 0, 255)"}, ["blue", "blue"], 50),
    ],
)
def test_layers_and_colours(draw, options, pens, length):
    drawing = draw(LAYERS, **options)
    assert drawing.pens == pens and figures(drawing)[1] == pytest.approx(length)
    of_layers = {"Sky": "#0000ff", "Sky/Sun": "#ff0000", "Land": "#0000ff"}
    assert drawing.pen_colors == {pen: of_layers[pen] for pen in pens if pen in of_layers}


@pytest.mark.parametrize(
    ("names", "choice", "length"),
    [
        (["10 sea", "1 sky", "1-sun"], "1", 2 + 4),
        (["_x32_-ink", "_x31_-wash"], "2", 1),
        (["Layer_2", "Layer_1"], "1", 2),
        (["Layer_1", "sea", "sky"], "2", 2),
    ],
)
def test_a_layers_number(draw, names, choice, length):
    groups = (f"<g id='{name}'><path d='M0 {n}h{2**n}'/></g>" for n, name in enumerate(names))
    assert figures(draw("".join(groups), layers=choice))[1] == pytest.approx(length)


def test_a_layer_alone_stays_where_it_is_in_the_whole(draw):
    np.testing.assert_allclose(draw(LAYERS, layers="Land").strokes[0][:, 1], -0.03)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": "sea"}, r"3 \(Land\)"),
        ({"colors": "green"}, "blue, red"),
        ({"colors": "x"}, "not"),
    ],
)
def test_a_wrong_choice_lists_the_right_ones(draw, options, message):
    with pytest.raises(Refusal, match=message):
        draw(LAYERS, **options)


@pytest.mark.parametrize("name", ["lighthouse.svg", "rosette.svg", "paper-boat.csv"])
def test_the_examples_load_without_a_notice(name):
    drawing = load_drawing(str(CHECKOUT / "examples" / name), DrawingOptions(), A4)
    assert drawing.pen_down_length > 0.5 and not drawing.notices
