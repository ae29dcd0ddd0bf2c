"""G-code and HPGL as tools write them. Expected figures are worked out by hand, in mm."""
# ruff: noqa: E501  (one case a line reads best)

from itertools import product
from math import pi, sqrt

import numpy as np
import pytest

from armdraw_artwork.readers.gcode.reader import read_gcode
from armdraw_artwork.readers.hpgl.reader import read_hpgl
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions

A4 = (0.297, 0.21)
TWO_LINES = [[10, 10, 50, 10], [10, 40, 50, 40]]


def gcode(text, **options):
    return read_gcode(text.replace("|", "\n").encode(), DrawingOptions(**options), A4)


def hpgl(text, **options):
    return read_hpgl(text.encode("latin-1"), DrawingOptions(**options), A4)


def in_mm(artwork):
    return [(1000 * stroke).round(3).ravel().tolist() for stroke in artwork.strokes]


def figures(artwork):
    """The length, and the box's left, bottom, right and top."""
    length = sum(np.linalg.norm(np.diff(s, axis=0), axis=1).sum() for s in artwork.strokes)
    points = np.concatenate(artwork.strokes)
    return [1000 * value for value in (length, *points.min(axis=0), *points.max(axis=0))]


def two_lines(up, down, travel="G0", draw="G1", start="G21"):
    return f"{start}|{up}|{travel} X10 Y10|{down}|{draw} X50|{up}|{travel} X10 Y40|{down}|{draw} X50|{up}|{travel} X0 Y0"


PROGRAMS = {
    "feeds alone": two_lines("", ""),
    "z, all feeds": two_lines("G1 Z5", "G1 Z0", travel="G1"),
    "z, all rapids": two_lines("G0 Z5", "G0 Z0", draw="G0"),
    "z above zero, parked high": two_lines("G1 Z4", "G1 Z1", travel="G1", start="G0 Z40"),
    "z up to zero": two_lines("G1 Z0", "G1 Z-3", travel="G1", start="G0 Z9"),
    "z downward": two_lines("G0 Z0", "G1 Z5"),
    "router": two_lines("G0 Z15", "G0 Z2|G1 Z-1 F100", start="%|O1001 (part)|G90 G94 G17 G21 G54|G28 G91 Z0|G90|T1 M6|S9000 M3|G43 Z15 H1"),
    "laser": two_lines("M5", "M3 S1000", travel="G1"),
    "laser, left on": two_lines("", "", start="$32=1|M4 S500"),
    "laser, by power": two_lines("", "", travel="G1 S0", draw="G1 S300", start="M4"),
    "laser on the fan's output": two_lines("M107", "M106", travel="G1"),
    "M3 with no power": two_lines("M05", "M03", travel="G01", draw="G01"),
    "M3 lifts": two_lines("M3 S90", "M5"),
    "servo by M3": two_lines("M3 S30|G4 P0.2", "M3 S90|G4 P0.2", travel="G1"),
    "servo by M300": two_lines("M300 S50 (pen up)", "M300 S30", travel="G1"),
    "servo by M280": two_lines("M280 P0 S90", "M280 P0 S0", travel="G1"),
    "macros": two_lines("PEN_UP", "pen_down", travel="G1", start="My logo"),
    "Klipper's servo": two_lines("SET_SERVO SERVO=pen ANGLE=90", "SET_SERVO SERVO=pen ANGLE=0", travel="G1"),
    "another axis": two_lines("G1 A0", "G1 A30", travel="G1"),
    "extrusion": "M83|G1 Z.2|G1 X10 Y10|G1 E1|G1X50E2|G1 E-1|M106 S99|G1 X10 Y40|G1 X50 E.5|G1 X0 Y200",
    "steps that drift": two_lines("G91 Z-10|G90", "G91 Z13|G90", travel="G1"),
    "G10 L2": "G0 X10 Y10|G1 X50|G10 L2 P2 X10 Y40|G55|G0 X0 Y0|G1 X40",
    "G52": "G52 X10 Y10|G0 X0 Y0|G1 X40|G52 X0 Y0|G0 X10 Y40|G1 X50",
    "G53": "G0 X10 Y10|G1 X50|G53 G0 X-300 Y-9|G0 X10|Y40|G1 X50|G53 G0 X0 Y0",
    "shifts outside the drawing": two_lines("", "", start="G55|M206 X5|M203 X900") + "|G54",
    "a new work offset, named at once": "G0 X10 Y10|G1 X50|G0 X10 Y40|G55|G10 L20 P2 X0 Y0|G1 X40",
    "z as a switch": "G1 X10 Y10 Z1|G1 X50 Z0|G1 X10 Y40 Z1|G1 X50 Z0|G1 X0 Y0 Z1",
    "z as a switch, downward": "G0 X10 Y10 Z0|G1 X50 Z3|G0 X10 Y40 Z0|G1 X50 Z3",
    "z that lands during travel": "G0 Z4|G1 X10 Y10 Z0|G1 X50|G1 X30 Y25 Z4|G1 X10 Y40 Z0|G1 X50|G1 X0 Y0 Z4",
    "paper far below zero": two_lines("G1 Z-37", "G1 Z-42", travel="G1", start="G0 Z0|G0 X0 Y0"),
    "a servo, after a rapid move to the origin": two_lines("M3 S30", "M3 S90", travel="G1", start="G0 X0 Y0"),
    "a servo, off after each move": "M3 S30|G1 X10 Y10|M5|M3 S90|G1 X50|M5|M3 S30|G1 X10 Y40|M5|M3 S90|G1 X50|M5|M3 S30|G1 X0 Y0|M5",
    "a printer's hop": two_lines("G1 Z1", "G1 Z0.7", travel="G1"),
    "laser, idling": two_lines("", "", travel="G1 S1", draw="G1 S255", start="M3"),
    "exponents": "G0 X1.0E1 Y100e-1|G1X5.0E+01|G0 X10 Y40|G1 X50",
    "homing one axis": "G0 X10 Y10|G1 X50|G28 X|G91|G0 X10 Y30|G1 X40",
    "GRBL's homing": "G0 X10 Y10|G1 X50|$H|G91|G0 X10 Y40|G1 X40",
    "LightBurn": "G00 G17 G40 G21 G54|G91|M4|M8|G0X10Y10|G1X40S700F500|G0X-42Y30|G1X2S0|G1X40S90|G1X2S0|M9|G1S0|M5|G90|G0 X0 Y0",
    "modal": "G0X10Y10|G1X50|G0X10Y40|G1|X50",
    "relative": "G91|G0 X10 Y10|G1 X40|G0 X-40 Y30|G1 X40",
    "inches": "G20|G0 X.3937008 Y.3937008|G1 X1.968504|G21 G0 X10 Y40|G1 X50",
    "new origin": "G0 X10 Y10|G1 X50|G0 X10 Y40|G92 X0 Y0|G1 X40 Y0",
    "typed": "\ufeffMy logo\r\nn10 g0 x 10,0 y1e+01 ; go\r\nM117 Drawing #1\r\nM203 X500 Y500\r\nN20 G1 X50*71\r\n/G0 X10 (left) Y40\r\nG1 X50.",
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_same_lines_however_the_pen_is_worked(name):
    assert in_mm(gcode(PROGRAMS[name])) == TWO_LINES


LIFTS = [
    ("G1 Z5", "G1 Z0"), ("G1 Z5", "G1 Z-1"), ("G1 Z-37", "G1 Z-42"), ("G1 Z2", "G1 Z7"),
    ("M5", "M3 S900"), ("M3 S75", "M5"), ("M3 S30", "M3 S90"), ("M3 S90", "M3 S0"), ("M3", "M4"),
    ("M107", "M106 S255"), ("M300 S50", "M300 S30"), ("M280 P0 S0", "M280 P0 S90"),
    ("M42 P4 S0", "M42 P4 S255"), ("M9", "M8"), ("M65 P0", "M64 P0"), ("PEN_UP", "PEN_DOWN"),
]  # fmt: skip
SWITCHED_OFF = [
    ("M3 S30", "M3 S90", "M5"), ("M300 S50", "M300 S30", "M300 S255"),
    ("M280 P0 S90", "M280 P0 S20", "M280 P0 S0"), ("PEN_UP", "PEN_DOWN", "SERVO_OFF"),
]  # fmt: skip


@pytest.mark.parametrize(("up", "down"), LIFTS)
def test_a_dialect_is_read_rightly_or_refused_however_it_starts_and_ends(up, down):
    for travel, count, starts_up, ending in product(("G0", "G1"), (1, 3), (1, 0), range(3)):
        if not starts_up and (down in ("M5", "M3 S0") or (count, ending) == (1, 0)):
            continue  # The machine starts with its pen down, or never lifts it.
        lines = [[10, 10 * row, 50, 10 * row] for row in range(1, count + 1)]
        steps = [s for _, y, _, _ in lines for s in (up, f"{travel} X10 Y{y}", down, "G1 X50")]
        program = "|".join(["G21", *steps[1 - starts_up :], *[up, f"{travel} X0 Y0"][:ending]])
        assert in_mm(gcode(program, pen_down=down.removeprefix("G1 "))) == lines, program
        try:
            assert in_mm(gcode(program)) == lines, program
        except Refusal as refusal:
            assert "--pen-down" in str(refusal) and not (starts_up and ending), program


@pytest.mark.parametrize(("up", "down", "off"), SWITCHED_OFF)
@pytest.mark.parametrize("travel", ["G0", "G1"])
def test_a_servo_that_is_switched_off_stays_where_it_was_sent(up, down, off, travel):
    program = two_lines(f"{up}|G4 P0.2|{off}", f"{down}|G4 P0.2|{off}", travel)
    assert in_mm(gcode(program)) == in_mm(gcode(program, pen_down=down)) == TWO_LINES


@pytest.mark.parametrize(
    "shift",
    ["M206 X5", "M428", "G55", "G43.1 X2", "G10 L1 P1 Y2", "SET_GCODE_OFFSET X=5", "$J=G91 X5 F90"],
)
def test_an_unknown_shift_within_the_drawing_is_refused(shift):
    with pytest.raises(Refusal, match=r"Line 3: .*only the machine knows"):
        gcode(f"G0 X10 Y10|G1 X50|{shift}|G0 X10 Y40|G1 X50")


def test_a_tie_is_refused_with_both_lengths():
    program = "M3|G1 X10|M5|G1 X50|M3|G1 Y20|M5|G1 X10"
    with pytest.raises(
        Refusal, match="--pen-down M3 to draw 30 mm, or --pen-down M5 to draw 80 mm"
    ):
        gcode(program)
    parked = two_lines("M280 S9", "M280 S2", travel="G1", start="G0 X5 Y90").replace("Y0", "Y99")
    with pytest.raises(Refusal, match="'M280 S2' to draw 80 mm"):
        gcode(parked)
    with pytest.raises(Refusal, match=r"never gives 'M300 S1'.*'M5'"):
        gcode(program, pen_down="m300 s1")


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("G0 X10|G3 X0 Y10 I-10", [5 * pi, 0, 0, 10, 10]),
        ("G0 X10|G2 X0 Y10 I-10", [15 * pi, -10, -10, 10, 10]),
        ("G0 X10|G2 I-10", [20 * pi, -10, -10, 10, 10]),
        ("G0 X10|G3 X0 Y10 R10", [5 * pi, 0, 0, 10, 10]),
        ("G0 X10|G3 X0 Y10 R-10", [15 * pi, 0, 0, 20, 20]),
        ("G0 X10|G2 X-10 R9.999", [10 * pi, -10, -10, 10, 0]),
        ("G90.1|G0 X15 Y5|G3 X5 Y15 I5 J5", [5 * pi, 5, 5, 15, 15]),
        ("G20 G91|G3 X-1 Y1 I-1|X-1 Y-1 J-1", [25.4 * pi, -50.8, 0, 0, 25.4]),
        ("G18|G2 X10 Z0 I5", [10, 0, 0, 10, 0]),
        ("G5 I0 J10 P0 Q10 X10 Y0", [20, 0, 0, 10, 7.5]),
        (
            "G0 Z5|G1 Z-1|X10|Z-9|X20|Z-7|X25|Z-9|X30|Z5|G0 X90",
            [30, 0, 0, 30, 0],
        ),  # passes and a tab
        ("M4 S0|G0 X5|G1 X10 S250|X20 S900|M5", [15, 5, 0, 20, 0]),
        ("M3 S250|G0 X5|G1 X10|M3 S900|G1 X20|M3 S250|G1 X30|M5", [25, 5, 0, 30, 0]),
        ("M4 S0|G0 X5|G1 X9 S250|Y9 S900|X5 S250|Y0 S900|M5|G0 X0", [26, 5, 0, 9, 9]),
        ("G91|M4|G0X5Y5|G1X2S0|X5S100|X5S500|X2S0|Y1|X-2|X-10S500|X-2S0|M5", [20, 7, 5, 17, 6]),
        ("M4|G1 X10 S100|X20 S900|X30 S0|X40 S100", [30, 0, 0, 40, 0]),
    ],
)
def test_gcode_curves_and_cuts(program, expected):
    assert figures(gcode(program)) == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize(
    "program",
    [
        "G0 Z2|X5 Y5|G1 Z0|G0 Z2|X9 Y5|G1 Z0|G0 Z2",
        "G0 X5 Y5|M3|G4 P1|M5|G0 X9|M3|M5",
        "G0 Z2|G81 X5 Y5 Z-1 R1|X9|G80",
    ],
)
def test_gcode_dots(program):
    assert in_mm(gcode(program)) == [[5, 5, 5, 5], [9, 5, 9, 5]]


def test_tools_and_pens_are_layers():
    assert gcode("T2 M6|T1|G1 X9|M6|G1 Y9", layers="1").pens == {1: "tool 1"}
    assert hpgl("SP3;PD400,0;PU;SP1;PD0,400;", pens="layer").pens == {0: "pen 3", 1: "pen 1"}


def test_a_given_unit_beats_the_programs():
    assert in_mm(gcode("G21|G1 X2", units="in")) == [[0, 0, 50.8, 0]]


def packed(*numbers):
    """Numbers in the 7-bit form of PE."""
    text = ""
    for number in numbers:
        value = 2 * abs(number) + (number < 0)
        while value >= 32:
            text, value = text + chr(63 + value % 32), value // 32
        text += chr(95 + value)
    return text


@pytest.mark.parametrize(
    "text",
    [
        "IN;SP1;PA400,400;PD;PA2000,400;PU;PA400,1600;PD;PA2000,1600;PU;SP0;PG;",
        "in\r\npu 400 400\r\npd 2000 400\r\npu 400.0, 1600\r\npd 2000 1600",
        "PR;PU400+400PD1600+0PU-1600+1200PD1600+0",
        "\x1b.(;\x1b.I81;;17:\x1b.N;19:IN;VS10;SP0;PU400,400;PD2000,400;PU400,1600;PD2000,1600;",
        "IP0,0,4000,2000;SC0,100,0,100;PU10,20;PD50,20;PU10,80;PD50,80;",
        "IP0,0,6000,4000;SC25,125,0,100,1;PU10,10;PD50,10;PU10,40;PD50,40;",
        "SC0,40,0,40,2;PU10,10;PD50,10;PU10,40;PD50,40;",
        "IN;!ST1;!FS80;^PU400,400;PD2000,400;PU400,1600;PD2000,1600;PU0,0;!PG2000;@;@;",
        "RO90;PU400,-400;PD400,-2000;PU1600,-400;PD1600,-2000;",
        "IW400,0,2000,9000;PU0,400;PD9000,400;PU0,1600;PD9000,1600;",
        f'\x1bE\x1b%0BIN;CO"a; PD9,9";PE7:{packed(1)}<={packed(400, 400, 1600, 0)}<{packed(-1600, 1200)}>{packed(1, 3200, 0)};\x1b%0A',
    ],
)
def test_the_same_hpgl_lines_however_they_are_written(text):
    assert in_mm(hpgl(text)) == TWO_LINES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PU400,400;CI400;", [20 * pi, 0, 0, 20, 20]),
        ("CI400,60;", [60, -10, -5 * sqrt(3), 10, 5 * sqrt(3)]),
        ("PU400,0;PD;AA0,0,90;", [5 * pi, 0, 0, 10, 10]),
        ("PU400,0;PD;AR-400,0,-90;", [5 * pi, 0, -10, 10, 0]),
        ("PU400,0;AA0,0,90;PD0,800;", [10, 0, 10, 0, 20]),
        ("PU400,0;PD;AT0,-400,0,400;", [15 * pi, -10, -10, 10, 10]),
        ("PU400,400;ER400,800;", [60, 10, 10, 20, 30]),
        ("EW400,90,90;", [20 + 5 * pi, -10, 0, 0, 10]),
        ("PD;BZ0,400,400,400,400,0;", [20, 0, 0, 10, 7.5]),
        ("PM0;PD1200,0,1200,1600;PM2;PU;EP;", [120, 0, 0, 30, 40]),
        ("PD;PU400,0;PD;PU;", [0, 0, 0, 10, 0]),
    ],
)
def test_hpgl_curves_and_shapes(text, expected):
    assert figures(hpgl(text)) == pytest.approx(expected, abs=0.04)


def test_a_fill_is_hatched_at_its_size_on_the_paper():
    assert figures(hpgl("RA400,400;", hatch=2, hatch_angle=0, size=100))[0] == pytest.approx(540)


@pytest.mark.parametrize(
    ("read", "text", "notice"),
    [
        (gcode, "G1 X9", "taken as mm"),
        (gcode, "G21|PEN_DOWN|G1 X9", "'PEN_DOWN'"),
        (gcode, "G21|G41 G1 X9", "G41 on line 2"),
        (gcode, "G21|G1 X9 A4", "'A4'"),
        (gcode, PROGRAMS["servo by M3"], "down at M3 S90"),
        (gcode, PROGRAMS["z, all feeds"], "down at Z<2.5"),
        (hpgl, "DT#;LBPD Hi;#PU0,0;PD400,0;", "'PD Hi;'"),
        (hpgl, "!AS1;PD400,0;", "!AS"),
        (hpgl, "LT2;PD400,0;", "solid"),
        (hpgl, "XT;PD400,0;", "XT"),
        (hpgl, "PD400,0;SP0;PD0,400;", "SP0"),
        (hpgl, "PD400,0;PG;PD0,400;", "first page"),
        (hpgl, "SC0,9,0,9;PD1,1;", "A4"),
    ],
)
def test_what_is_left_out_or_assumed_is_named(read, text, notice):
    (told,) = read(text).notices
    assert notice in told


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (gcode, "G21|G1 X1O Y2", "Line 2: 'O Y2'"),
        (gcode, "#1=5|G1 X#1", "Line 1.*variables"),
        (gcode, "G68 R45|G1 X9", "G68 is not known"),
        (gcode, "G2 X9", "no centre"),
        (gcode, "G0 X50 Y50|G2 X70 I60 J50", "Line 2.*G90.1"),
        (gcode, "G1 X1 X2", "X twice"),
        (gcode, "G0 X9|G0 Y9", "nothing.*feed move"),
        (gcode, "", "no moves"),
        (gcode, "G10 L2 P1 X5 Y5|G1 X9|G55|G1 Y9", "Line 3.*only the machine knows"),
        (gcode, "G1 X9|G53 G0 X10 Y40|G91 G1 X40", "Line 3.*only the machine knows"),
        (hpgl, "PD9,9;!ZZ1,2,3;", "!ZZ.*moves the pen"),
        (hpgl, "IR0,0,50,50;SC0,9,0,9;PD1,1;", "IR.*the origin"),
        (hpgl, "LBHi\x03PR;PU9,9;PD400,0;", "PD400.*end of a label"),
        (hpgl, "IN;\nPD1,2,3;", "Line 2, at 'PD1,2,3;'.*no y"),
        (hpgl, "<svg/>", "not an HPGL command"),
        (hpgl, "LBHi;PD9,9;", "no end"),
        (hpgl, "SC0,0,0,9;", "no width"),
        (hpgl, "AA1,2;", "needs 3 numbers"),
        (hpgl, "PU9,9;", "nothing"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(read, text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


def test_too_many_commands_are_refused():
    for read, text in ((gcode, "X1\n"), (hpgl, "PU;")):
        with pytest.raises(Refusal, match="limit of 2,000,000 commands"):
            read(text * 2_000_001)
