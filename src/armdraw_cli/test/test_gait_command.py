import numpy as np
import pytest
from typer.testing import CliRunner

from armdraw_cli.cli import make_app
from armdraw_common.errors import Refusal


def gait(*arguments):
    words = ["gait", *map(str, arguments)]
    return CliRunner().invoke(make_app("gait"), words, catch_exceptions=False).output


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gait")
    assert "synthetic" in gait("--example", "--out", folder)
    return folder


def test_the_example_is_labelled_and_walks(example):
    joints = np.genfromtxt(example / "joints.csv", delimiter=",", names=True)
    quantities = ("moment", "fx", "fy", "angle", "power")
    names = [f"{joint}_{quantity}" for joint in ("ankle", "knee", "hip") for quantity in quantities]
    assert joints.dtype.names == ("time_s", *names)
    assert 1.2 < -joints["ankle_moment"].min() / 70 < 1.8
    assert np.degrees(joints["ankle_angle"][45]) == pytest.approx(3, abs=5)
    assert "This trial is synthetic" in (example / "report.html").read_text()


def test_files_with_another_filter_and_markup_in_their_name(example, tmp_path, plots):
    markers = tmp_path / "<b>$x$.csv"
    markers.write_bytes((example / "synthetic_markers.csv").read_bytes())
    method = "--filter", "moving-average", "--window", 7, "--resmooth", "--side", "left"
    gait(markers, example / "synthetic_forces.csv", "--mass", 70, "--out", tmp_path, *method)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;$x$.csv" in page
    assert "<h1>Inverse dynamics of a walking left leg</h1>" in page
    assert "moving average of 7 frames, again after each derivative" in page


def test_results_are_never_overwritten(example):
    with pytest.raises(Refusal, match="never overwritten"):
        gait("--example", "--out", example)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--example"),
        ("a.csv b.csv", "--mass"),
        ("a.csv b.csv --mass 70", "Cannot read a.csv"),
        ("a.c3d --mass 70", "Cannot read a.c3d"),
        ("--example --cutoff 60", "below 50"),
        ("--example --window 5", "goes with"),
        ("--example --filter moving-average --window 4", "odd"),
        ("--example --plate 2", "no plate 2"),
        ("--example --plate first", "not a list of numbers"),
        ("--example --knee LKNE", "'LKNE' for the knee"),
        ("--example --up w", "not an axis"),
        ("--example --from 5", "runs from 0 s to 2.3 s"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, arguments, message):
    with pytest.raises(Refusal, match=message):
        gait(*arguments.split(), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
