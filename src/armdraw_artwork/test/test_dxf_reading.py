"""What a CAD program shows of a DXF is what is drawn. Figures are worked out by hand, in mm."""

import io
from math import pi, sqrt
from pathlib import Path

import ezdxf
import numpy as np
import pytest
import shapely
from scipy.interpolate import BSpline

from armdraw_artwork.readers.dxf.reader import read_dxf
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions

SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]
MIRRORED = {"extrusion": (0, 0, -1)}


@pytest.fixture
def document():
    return ezdxf.new(units=ezdxf.units.MM)


def read(document, binary=False, **options):
    stream = io.BytesIO() if binary else io.StringIO()
    document.write(stream, "bin" if binary else "asc")
    data = stream.getvalue() if binary else stream.getvalue().encode()
    return read_dxf(data, DrawingOptions(**options), (0.297, 0.21))


def figures(artwork):
    """The number of strokes, their length, and the box's left, bottom, right and top."""
    length = sum(np.linalg.norm(np.diff(s, axis=0), axis=1).sum() for s in artwork.strokes)
    points = 1000 * np.concatenate(artwork.strokes)
    return [len(artwork.strokes), 1000 * length, *points.min(axis=0), *points.max(axis=0)]


def hatch(space, spacing=None, dashes=()):
    entity = space.add_hatch()
    entity.paths.add_polyline_path(SQUARE)
    if spacing:
        entity.set_pattern_fill("LINES", definition=[[0, (0, 1), (0, spacing), list(dashes)]])


def dashed(space):
    space.doc.linetypes.add("DASH", [3, 2, -1])
    space.add_line((0, 0), (12, 0), {"linetype": "DASH", "ltscale": 2})


ENTITIES = {
    "large circle": (lambda s: s.add_circle((0, 0), 90), [1, 180 * pi, -90, -90, 90, 90]),
    "mirrored arc": (
        lambda s: s.add_arc((5, 0), 10, 0, 90, dxfattribs=MIRRORED),
        [1, 5 * pi, -15, 0, -5, 10],
    ),
    "ellipse": (lambda s: s.add_ellipse((0, 0), (0, 20), 0.5, 0, pi), [1, 48.442, -10, -20, 0, 20]),
    "bulges": (
        lambda s: s.add_lwpolyline([(0, 0, -1), (20, 0, 1), (40, 0, 0), (40, 30, 0)], "xyb"),
        [1, 20 * pi + 30, 0, -10, 40, 30],
    ),
    "closed old polyline": (
        lambda s: s.add_polyline2d([(0, 0, 0), (20, 0, 1)], "xyb", close=True),
        [1, 20 + 10 * pi, 0, 0, 20, 10],
    ),
    "rational spline": (
        lambda s: s.add_rational_spline([(90, 0), (90, 90), (0, 90)], [1, sqrt(0.5), 1], 2),
        [1, 45 * pi, 0, 0, 90, 90],
    ),
    "spline by fit points": (lambda s: s.add_spline([(0, 0), (3, 4), (6, 8)]), [1, 10, 0, 0, 6, 8]),
    "point": (lambda s: s.add_point((3, 4, 5)), [1, 0, 3, 4, 3, 4]),
    "solid": (lambda s: s.add_solid([(0, 0), (9, 0), (0, 5), (9, 5)]), [1, 28, 0, 0, 9, 5]),
    "solid hatch": (hatch, [1, 40, 0, 0, 10, 10]),
    "pattern": (lambda s: hatch(s, spacing=2), [5, 50, 0, 1, 10, 9]),
    "line type": (dashed, [2, 8, 0, 0, 10, 0]),
}


@pytest.mark.parametrize("name", ENTITIES)
def test_entities(document, name):
    add, expected = ENTITIES[name]
    add(document.modelspace())
    artwork = read(document)
    assert figures(artwork) == pytest.approx(expected, abs=0.03) and not artwork.notices


@pytest.mark.parametrize("degree", [3, 5])
def test_a_spline_agrees_with_scipy_at_its_size_on_the_paper(document, degree):
    controls = np.random.default_rng(degree).uniform(0, 1, (9, 2))
    knots = [0] * degree + list(np.linspace(0, 1, 10 - degree) ** 2) + [1] * degree
    document.modelspace().add_open_spline(controls.tolist(), degree, knots)
    (stroke,) = read(document, size=180).strokes
    exact = BSpline(knots, controls, degree)(np.linspace(0, 1, 1000) ** 2)
    gaps = shapely.distance(shapely.points(exact), shapely.LineString(1000 * stroke))
    assert gaps.max() * 180 / np.ptp(exact, axis=0).max() < 0.0125


def test_blocks_in_blocks_and_in_rows(document):
    document.blocks.new("ring", base_point=(1, 0)).add_circle((1, 0), 5)
    document.blocks.new("oval").add_blockref("ring", (20, 0), {"xscale": 2})
    rows = document.modelspace().add_blockref("oval", (0, 0), {"rotation": 90})
    rows.grid(size=(2, 1), spacing=(30, 0))
    assert figures(read(document)) == pytest.approx([2, 2 * 48.442, -35, 10, 5, 30], abs=0.06)


@pytest.mark.parametrize("binary", [False, True])
def test_units(document, binary):
    document.modelspace().add_line((0, 0), (2, 0))
    document.units = ezdxf.units.IN
    assert figures(read(document, binary))[1] == pytest.approx(50.8)
    assert figures(read(document, binary, units="cm"))[1] == pytest.approx(20)


def test_layers_their_colours_and_their_visibility(document):
    space = document.modelspace()
    document.layers.add("Walls", color=1)
    document.layers.add("off").off()
    document.layers.add("frozen").freeze()
    document.layers.add("guides", plot=False)
    block = document.blocks.new("door")
    block.add_line((0, 0), (1, 0))
    block.add_line((0, 0), (2, 0), {"layer": "walls", "color": 0})
    for layer in ("WALLS", "off", "frozen", "guides"):
        space.add_line((0, 0), (4, 0), {"layer": layer})
        space.add_blockref("door", (0, 0), {"layer": layer, "color": 5})
    space.add_line((0, 0), (99, 0), {"invisible": 1})
    artwork = read(document, layers="walls", colors="all")
    assert [1000 * stroke[-1, 0] for stroke in artwork.strokes] == pytest.approx([4, 1, 2, 2, 2])
    assert list(artwork.pens.values()) == ["Walls, red"] * 2 + ["Walls, blue"] * 3
    assert "(off, frozen, guides)" in artwork.notices[0]


def test_what_is_left_out_is_named(document):
    space = document.modelspace()
    space.add_linear_dim((0, 5), (0, 0), (37, 0), dimstyle="Standard").render()
    space.add_mtext(r"{\C1;Kitchen}")
    space.add_xline((0, 0), (1, 1))
    document.blocks.new("loop").add_blockref("loop", (0, 0))
    space.add_blockref("loop", (0, 0))
    space.add_blockref("gone", (0, 0))
    document.layout("Layout1").add_circle((0, 0), 900)
    artwork = read(document)
    assert 37 <= figures(artwork)[4] < 40
    for name in ("'37'", "'Kitchen'", "XLINE", "loop", "INSERT", "Layout1"):
        assert name in " ".join(artwork.notices)


def test_copies_and_patterns_are_counted_before_they_are_made(document):
    hatch(document.modelspace(), spacing=0.01, dashes=(0.001, -0.001))
    with pytest.raises(Refusal, match="limit of 200,000 strokes"):
        read(document)
    document.blocks.new("0").add_point((0, 0))
    for level in range(9):
        document.blocks.new(f"{level + 1}").add_blockref(f"{level}", (0, 0)).grid((3, 3), (1, 1))
    document.modelspace().add_blockref("9", (0, 0))
    with pytest.raises(Refusal, match="limit of 250,000 entities"):
        read(document)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b"  \n"])
def test_a_file_that_an_editor_has_saved(line_end):
    lines = (Path(__file__).parent / "cases/two_lines.dxf").read_bytes().splitlines()
    data = b"\xef\xbb\xbf" + line_end.join(lines) + 2 * line_end
    assert figures(read_dxf(data, DrawingOptions(), (0.297, 0.21)))[:2] == pytest.approx([2, 80])


@pytest.mark.parametrize("version", ["", "AC1006", "AC1009", "AC1015"])
@pytest.mark.parametrize("markers", ["", "100 AcDbPolyline", "100 AcDbEntity 100 AcDbPolyline"])
def test_a_polyline_under_any_version_and_with_decimal_commas(version, markers):
    header = f"0 SECTION 2 HEADER 9 $ACADVER 1 {version} 0 ENDSEC" if version else ""
    polyline = f"0 LWPOLYLINE {markers} 8 a,b 90 2 10 0,5 20 0 10 9,75 20 0"
    text = f"{header} 0 SECTION 2 ENTITIES {polyline} 0 LINE 10 0 20 5 11 1 21 5 0 ENDSEC 0 EOF"
    options = DrawingOptions(pens="layer", units="mm")
    artwork = read_dxf("\n".join(text.split()).encode(), options, (0.297, 0.21))
    assert figures(artwork)[:2] == pytest.approx([2, 10.25])
    assert artwork.pens[0] == "a,b" and not artwork.notices


def test_a_mesh_hides_only_its_invisible_edges(document):
    mesh = document.modelspace().add_polyface()
    mesh.append_face([(0, 0, 0), (30, 0, 0), (30, 40, 0)])
    mesh.vertices[-1].dxf.vtx2 *= -1
    assert figures(read(document))[:2] == pytest.approx([1, 70])


@pytest.mark.parametrize(("data", "message"), [(b"AC1032\0", "DWG"), (b"<svg/>\n", "as DXF")])
def test_another_kind_of_file_is_refused(data, message):
    with pytest.raises(Refusal, match=message):
        read_dxf(data, DrawingOptions(), (0.297, 0.21))


def test_a_periodic_spline_by_fit_points_is_closed(document):
    turns = np.arange(12) * np.pi / 6
    spline = document.modelspace().add_spline(30 * np.column_stack([np.cos(turns), np.sin(turns)]))
    spline.dxf.flags = spline.PERIODIC
    assert figures(read(document))[1] == pytest.approx(60 * np.pi, abs=0.1)
