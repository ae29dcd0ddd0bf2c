"""A CSV file gives the same points however it was saved, or a message that names the line."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers.csv_points import read_table
from armdraw_common.errors import Refusal


def read_csv(data, **options):
    return read_table(data, ArtworkOptions(**options), (0.297, 0.21))


@pytest.mark.parametrize(
    "text",
    [
        "x_mm,y_mm\n12.7,0\n-25.4,50.8\n",
        "\ufeffX (cm);Y (cm)\r\n1,27;0\r\n-2,54;5,08\r\n",
        "x_mm,y_mm\r\r\n12.7,0\r\r\n-25.4,50.8\r\r\n",
        "x_m\ty_m\r1.27E-2\t0\r−0.0254\t.0508",
        'My x y plot,,\nDate,2024,12\n,,\n,"x [in]","y [in]"\n,"0,5",0\n,-1,2\n,,\n',
        "sep=|\nY in millimetres|X in millimetres\n0|12.7\n50.8|-25.4",
        "# x y\n  12.7   0\n# a remark\n -25.4  50.8",
        "x (mm)  y (mm)\n12,7 0\n-25,4 50,8",
        "x,y\n[cm],[mm]\n1.27,0\n-2.54,50.8",
        "stroke,x_m,y_m\n0,0.0127,0\n0,-0.0254,0.0508",
        "Path ID,xCm,yCm\na,1.27,0\n,-2.54,5.08",
        "east (cm),north (cm)\n1.27,0\n-2.54,5.08",
        "x_um;y_um\n12 700;0\n-25.400,0;50800",
        'x_um,y_um\n"12,700",0.0\n"-25,400","50,800"',
        "Plot of x and y\nSaved 2024 12\nx y\n12.7 0\n-25.4 50.8",
        "Plot of x and y\n12.7,0\n-25.4,50.8",
        "x,y\n\n12.7,0\n\n-25.4,50.8\n\n",
        "stroke,x,y\n#1,12.7,0\n\n#1,-25.4,50.8",
        "```csv\nx,y\n12.7,0\n-25.4,50.8\n```",
        "A title\n\n12.7, 0\n-25.4, 50.8",
    ],
)
def test_the_same_points_however_they_are_saved(text):
    (stroke,) = read_csv(text.encode()).strokes
    np.testing.assert_allclose(1000 * stroke, [[12.7, 0], [-25.4, 50.8]])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "mac_roman"])
def test_micrometres_in_any_encoding(encoding):
    (stroke,) = read_csv("Größe\r\nx (µm)\ty (µm)\r\n1\t2\r\n".encode(encoding)).strokes
    assert stroke.tolist() == [[1e-6, 2e-6]]


def test_a_given_unit_beats_the_header():
    assert read_csv(b"x_m,y_cm\n1,2", units="mm").strokes[0].tolist() == [[0.001, 0.002]]


def test_what_lifts_the_pen():
    drawing = read_csv(b"stroke,x_m,y_m\n1,0,0\n1,1,0\n2,2,0\n2,3,0\n,,\n2,4,0\n1,5,0\n1,6,0")
    assert [stroke[:, 0].tolist() for stroke in drawing.strokes] == [[0, 1], [2, 3, 4], [5, 6]]
    assert not drawing.notices


@pytest.mark.parametrize(
    "text",
    [
        "x,y,Pen Down|1,0,FALSE|2,0,TRUE|3,0,FALSE|4,0,TRUE",
        "x,y,pen_up|9,0,1|1,0,1|2,0,0|3,0,1.0|4,0,0.0|5,0,1",
        "x,y,pen,z|1,0,down,0|2,0,,7|3,0,up,0|4,0,down,0",
        "x,y,pen|1,0,0||2,0,1|3,0,0|4,0,1",
        "x,y,z|1,0,0||2,0,0|2,0,5|3,0,5|3,0,0|4,0,0",
        "x,y|NaN,NaN|1,0|2,0|NA,NA|nan,nan|3,0|4,0",
        "x,y,z|9,9,300|1,0,5|1,0,-1|2,0,-1|2,0,5|3,0,5|3,0,-1|4,0,-1",  # from far above
        "x,y,z|1,0,0|2,0,0.6|2,0,9|3,0,9|3,0,1.2|4,0,1.8",  # on sloping paper
        "x,y,z|1,0,0|2,0,0|2.3,0,0.2|2.6,0,0.2|3,0,0|4,0,0",  # by ramps
        "x_mm,y_mm,z_m|1,0,0|2,0,|2,0,0.002|3,0,|3,0,0|4,0,",
    ],
)
def test_the_same_lifts_however_they_are_written(text):
    strokes = read_csv(text.replace("|", "\n").encode()).strokes
    assert [(1000 * stroke[:, 0]).round(9).tolist() for stroke in strokes] == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("1,2\n3,4", "as mm"),
        ("x_m,y_m,force_z\n1,2,3", "'force_z'"),
        ("x_m,y_m,z_m\n1,2,", "'z_m'"),
        ("x_m,y_m,pen\n1,2,red", "'pen'"),
        ("x_m,y_m,z_m\n0,0,0\n9,0,1\n9,9,2", "no lifts"),
        ("x_m,y_m\n1,2\n\n3,4", "dots"),
    ],
)
def test_assumptions_are_told(text, notice):
    (told,) = read_csv(text.encode()).notices
    assert notice in told


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\nx,y\n1,2\n3,4o\n", "Line 4: y is '4o'"),
        ("1O,2\n3,4", "Line 1: x is '1O'"),
        ("x,y\na,b\n3,4", "Line 2: x"),
        ("x,y\n1,2\n3\n", "Line 3: y is missing"),
        ("x,y\n1,2\nnan,4", "Line 3"),
        ("x,y\n1,2\n#N/A,4", "Line 3"),
        ("x,y\n1,1e999", "Line 2.*too large"),
        ("x,y\n1,5,2,5", "Line 2.*Decimal commas"),
        ("0,1,2\n0,3,4", "Line 1 is not two numbers"),
        ("x;y\n1,234;2\n3.5;4", "Line 2.*thousands"),
        ('x,y\n"1,234",2\n3,4', "Line 2.*thousands"),
        ("x;y\n30,125;0,5\n1.060;4", "Line 3: 1.060 could be thousands"),
        ("x (?m),y (?m)\n1,2", "unit of the column"),
        ("x (0.1 mm),y (0.1 mm)\n1,2", "unit of the column"),
        ("x_furlong,y_furlong\n1,2", "unit of the column 'x_furlong'"),
        ("x,y,x,y\n1,2,3,4", "two columns"),
        ("stroke,x_mm\n1,2", "only one of"),
        ("x,y,pen\n1,2,1\n3,4,2", "Line 3: the pen is '2'"),
        ("x,y,pen\n1,2,0\n3,4,0", "never has the pen down"),
        ("x,y,z\n1,2,high", "Line 2: z"),
        ("x,y\n", "no points"),
        ("", "no points"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(text, message):
    with pytest.raises(Refusal, match=message):
        read_csv(text.encode())


POINT = st.tuples(*[st.floats(-1e4, 1e4)] * 2)


@given(
    st.lists(st.lists(POINT, min_size=1, max_size=4), min_size=1, max_size=4),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", "."), (" ", ",")]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
def test_written_strokes_read_back(strokes, marks, newline, has_header):
    separator, decimal = marks
    rows = [f"x{separator}y"] * has_header
    for stroke in strokes:
        rows += [f"{x!r}{separator}{y!r}".replace(".", decimal) for x, y in stroke] + [""]
    for read, stroke in zip(read_csv(newline.join(rows).encode()).strokes, strokes, strict=True):
        np.testing.assert_allclose(1000 * read, stroke, atol=1e-9)


def test_micrometres_need_no_gap_after_the_axis():
    (stroke,) = read_csv("xµm,yµm\n1000,2000\n".encode("cp1252")).strokes
    assert stroke.ravel().tolist() == pytest.approx([0.001, 0.002])
