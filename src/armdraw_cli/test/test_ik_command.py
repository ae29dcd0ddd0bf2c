import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from armdraw_cli.commands import ik
from armdraw_common.errors import Refusal, RunFailure
from armdraw_model import load_arm, se3


def run(arguments):
    app = typer.Typer()
    app.command()(ik.command)
    return CliRunner().invoke(app, arguments.split(), catch_exceptions=False).output


@pytest.mark.parametrize(("method", "count"), [("closed-form", 8), ("dls", 1), ("pinv", 1)])
def test_the_printed_joints_reach_the_pose(method, count):
    output = run(f"--xyz -0.5,0.1,0.2 --rotvec 2,2.2,0.1 --robot ur5e --method {method}")
    rows = [line.split()[1:7] for line in output.split("manipulability\n")[1].splitlines()]
    target = se3.make_pose((-0.5, 0.1, 0.2), se3.so3_exp((2, 2.2, 0.1)))
    assert len(rows) == count
    assert np.abs(load_arm("ur5e").fk(np.array(rows, dtype=float)) - target).max() < 1e-5


def test_a_dh_table_gets_both_elbows_and_no_closed_form(tmp_path):
    (table := tmp_path / "two.yaml").write_text("convention: standard\njoints: [{a: 3}, {a: 4}]")
    output = run(f"--xyz 0,5,0 --robot {table}")
    rows = np.array([line.split()[:2] for line in output.splitlines()[2:]], dtype=float)
    across = np.arctan2(4, 3)
    exact = [[np.pi / 2 - across, np.pi / 2], [np.pi / 2 + across, -np.pi / 2]]
    assert np.array(sorted(rows.tolist())) == pytest.approx(np.array(exact), abs=1e-6)
    for arguments, message in (
        ("--xyz 0,5,1", "off its plane"),
        ("--xyz 0,5,0 --rpy 0,0,1", "only for a position"),
        ("--xyz 0,5,0 --method closed-form", "no closed form"),
    ):
        with pytest.raises(Refusal, match=message):
            run(f"{arguments} --robot {table}")


def test_a_zero_angle_has_no_sign():
    angles = run("--joints 0,-1,1,0,0,0").split()
    assert "0.000000" in angles
    assert "-0.000000" not in angles


def test_a_singularity_is_named():
    assert "singular: wrist" in run("--joints 0,-1,1,0,0,0")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give one pose"),
        ("--xyz 2,0,0", "cannot reach"),
        ("--xyz 500,0,200", "metres"),
        ("--xyz 1,nan,0", "3 numbers"),
        ("--joints 1,2", "6 numbers"),
        ("--xyz 1,1,0 --robot planar2", "X,0,Z"),
        ("--xyz 1,0,0 --robot ur7", "no robot named"),
        ("--xyz -0.5,0.1,0.2 --step 0.5", "need --method dls"),
        ("--xyz -0.5,0.1,0.2 --iterations 9", "need --method dls"),
        ("--xyz -0.5,0.1,0.2 --method pinv --damping 0.1", "for --method dls"),
    ],
)
def test_mistakes_are_refused(arguments, message):
    with pytest.raises(Refusal, match=message):
        run(arguments)


def test_a_failed_search_says_whether_the_pose_can_be_reached():
    with pytest.raises(RunFailure, match="out of reach"):
        run("--xyz 2,0,0 --method dls --iterations 20")
    with pytest.raises(RunFailure, match="can be reached"):
        run("--xyz -0.5,0.1,0.2 --method pinv --iterations 1")


def test_four_joints_say_when_they_do_not_meet_an_orientation(tmp_path):
    rows = "[{alpha: pi/2}, {a: 1}, {a: 1}, {a: 1}]"
    (table := tmp_path / "four.yaml").write_text(f"convention: standard\njoints: {rows}")
    assert "not met" in run(f"--xyz 2,0,1 --rpy 0,0,0 --robot {table}")
    assert "not met" not in run(f"--joints 0,1,1,1 --robot {table}")
    assert "not met" not in run(f"--xyz 2,0,1 --robot {table}")
