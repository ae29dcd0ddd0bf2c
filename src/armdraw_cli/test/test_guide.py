"""The steps that armdraw guide takes, and where it stops. test_lab_guide.py runs them."""

import io

import pytest
import typer

from armdraw_bringup.settings import Settings
from armdraw_cli.commands import guide
from armdraw_common.errors import Refusal

READY = """\
format_version: 1
robot: ur5
calibration: calibration.yaml
pen: {tip_m: [0, 0, 0.12], taught: in simulation}
paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, -1.57], taught: in simulation}
tuning: {lag_s: [0, 0, 0, 0, 0, 0], delay_s: [0, 0, 0, 0, 0, 0]}
"""


@pytest.fixture
def run(monkeypatch, tmp_path, calibration_text):
    """Run the guide on typed lines. The commands that it calls are listed, and not run."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "calibration.yaml").write_text(calibration_text())
    monkeypatch.setattr(guide, "driver_command", lambda *_: [])
    monkeypatch.setattr(guide, "has_realtime_priority", lambda: True)
    monkeypatch.setattr("armdraw_cli.diagnosis.computer.TIMED_FOR", 0.0)

    def run(*typed, failing="", **options):
        def app(words, **_):
            run.commands.append(" ".join(words))
            if words[0] == "teach":
                (tmp_path / "cell.yaml").write_text(READY.split("tuning")[0])
            return int(bool(failing) and failing in words)

        monkeypatch.setattr(guide, "make_app", lambda name: app)
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        given = {"robot_ip": "127.0.0.1", **options}
        guide.command.__wrapped__(Settings(target="robot", **given))

    run.commands = []
    return run


def test_a_first_day_takes_every_step_and_never_arms_for_the_user(run):
    run("a robot", "UR5", "", "y", headless=True)
    robot = "--cell cell.yaml --target robot --robot-ip 127.0.0.1 --headless"
    assert run.commands == [
        f"teach {robot} --robot ur5",
        "plan batman --cell cell.yaml",
        f"tune {robot}",
        f"draw batman {robot} --air",
        f"draw batman {robot}",
    ]


def test_a_robot_that_will_play_the_plan_is_not_tuned(run, monkeypatch):
    monkeypatch.setattr(guide, "has_realtime_priority", lambda: False)
    run("ur5", "", "y")
    assert [command.split()[0] for command in run.commands] == ["teach", "plan", "draw", "draw"]


def test_a_second_day_skips_what_the_cell_has(run, tmp_path):
    (tmp_path / "cell.yaml").write_text(READY)
    run("n", "", "y")
    assert [command.split()[0] for command in run.commands] == ["plan", "draw", "draw"]


@pytest.mark.parametrize(("failing", "answer"), [("--air", "y"), ("", "n")])
def test_nothing_is_drawn_after_a_bad_rehearsal(run, failing, answer):
    with pytest.raises((typer.Exit, Refusal)):
        run("ur5", "", answer, failing=failing)
    assert run.commands[-1].endswith("--air")
