from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from armdraw_common.errors import Refusal
from armdraw_model import load_cell, se3
from armdraw_model.cell_file import update_cell_file
from armdraw_model.teach import fit_paper, fit_pen

TIP = np.array([0.01, -0.02, 0.15])
TRUE = replace(
    load_cell(),
    pen_in_tool=se3.make_pose(TIP),
    paper_in_base=se3.make_pose((-0.45, 0.1, 0.03), se3.from_rpy((0.05, -0.03, -1.2))),
)
TILTS = np.array([[0.5, 0, 0], [-0.5, 0, 0], [0, 0.5, 0], [0, -0.5, 0]])
CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * [0.14, 0.1, 0]
UNSTEADY = np.random.default_rng(9).normal(0, 2e-4, (4, 3))


def touch(points, tilts=None):
    return TRUE.joints_for(TRUE.upright_poses(points, tilts), TRUE.arm.home)


@pytest.mark.parametrize("corners", [3, 4])
def test_teaching_recovers_the_cell(tmp_path, corners):
    pen = fit_pen(TRUE.arm, touch([0, 0, 0], TILTS))
    paper = fit_paper(TRUE.arm, pen.tip, touch(CORNERS[:corners]))
    assert max(pen.residual, paper.residual) < 1e-12
    update_cell_file(tmp_path / "cell.yaml", pen=pen.section(), paper=paper.section())
    taught = load_cell(tmp_path / "cell.yaml")
    assert taught.taught and taught.paper_size == (0.28, 0.2)
    assert_allclose(taught.pen_pose(TRUE.arm.home), TRUE.pen_pose(TRUE.arm.home), atol=1e-6)


def test_residuals_show_an_unsteady_hand():
    pen = fit_pen(TRUE.arm, touch(UNSTEADY, TILTS))
    assert 5e-5 < pen.residual < 5e-4
    assert_allclose(pen.tip, TIP, atol=1e-3)
    paper = fit_paper(TRUE.arm, TIP, touch(CORNERS + np.outer([0, 0, 0, 0.002], [0, 0, 1])))
    assert paper.residual == pytest.approx(0.0005, rel=0.01)


@pytest.mark.parametrize(
    ("points", "tilts", "message"),
    [
        (UNSTEADY[:3], TILTS[:3], "at least 4"),
        (UNSTEADY, TILTS / 10, "too alike"),
        (UNSTEADY, np.outer([-1, 0, 1, 2], [0, 0, 1]), "too alike"),
        (UNSTEADY * 50, TILTS, "not on one point"),
    ],
)
def test_poor_pivot_poses_are_refused(points, tilts, message):
    with pytest.raises(Refusal, match=message):
        fit_pen(TRUE.arm, touch(points, tilts))


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (CORNERS[:2], "3 or 4 corners"),
        (CORNERS[::-1], "mirror"),
        (CORNERS[[0, 1, 3, 2]], "in this order"),
        (CORNERS[[0, 1, 3]], "from a flat rectangle"),
        (CORNERS[[0, 1, 1]], "do not span"),
    ],
)
def test_wrong_corners_are_refused(points, message):
    with pytest.raises(Refusal, match=message):
        fit_paper(TRUE.arm, TIP, touch(points))
