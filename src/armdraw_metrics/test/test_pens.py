"""Which pen drew a line, and in which colour it is shown."""

import numpy as np

from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.reports.pens import Pens

ACROSS = np.array([[-0.02, 0], [0.02, 0]])


def test_ink_keeps_its_pen_where_it_runs_over_another_pen_s():
    chord, above = ACROSS / 8, np.array([0, 0.01])
    strokes = [ACROSS + above, chord, ACROSS, ACROSS - above, chord + above]
    pens = Pens(Lines.from_strokes(strokes), ["orange"] * 2 + ["blue"] * 3)
    ink = Lines.from_strokes([stroke + 5e-5 for stroke in strokes])
    assert pens.of_lines(ink).tolist() == [0, 0, 1, 1, 1]


def test_a_layer_has_the_file_s_colour_unless_that_is_white_taken_or_no_colour():
    own = {"sun": "#e07000", "beam": "#e07000", "snow": "#ffffff", "sea": '"/><script>'}
    colours = Pens(Lines.from_strokes([ACROSS] * 4), list(own), own).colours
    assert colours[0] == "#e07000"
    assert len({*colours[1:]} - {*own.values()}) == 3
