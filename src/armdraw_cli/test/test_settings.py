import dataclasses
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from armdraw_bringup import domain, driver_command
from armdraw_bringup.settings import Settings
from armdraw_cli.cli import COMMANDS, make_app
from armdraw_common.errors import Refusal
from armdraw_common.validation import validated
from armdraw_metrics.settings_table import shown_settings
from armdraw_metrics.summary import new_summary


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"speed": "fast"}, "--speed should be a valid number"),
        ({"accel": "nan"}, "--accel should be a finite number"),
        ({"scheme": "newton"}, "'resolved-rate'"),
        ({"controller": "pid"}, "computed-torque"),
        ({"start": "1,2"}, "6 joint angles"),
        ({"fault": "fire@1"}, "protective-stop"),
        ({"robot": "planar2", "air": True}, "cannot lift"),
        ({"robot_ip": "127.0.0.1"}, "--target robot"),
        ({"target": "robot"}, "armdraw teach"),
        ({"target": "robot", "fast": True}, "--fast"),
        ({"target": "robot", "start": "0,0,0,0,0,0"}, "--start"),
        ({"target": "robot", "fault": "lost-states@1"}, "--fault"),
        ({"target": "virtual", "fault": "stall@1"}, "--fault"),
        ({"target": "virtual", "robot_ip": "127.0.0.1"}, "--target robot"),
        ({"target": "virtual", "namespace": "left"}, "takes no namespace"),
        ({"namespace": "my arm"}, "--namespace"),
        ({"headless": True}, "--headless"),
        ({"target": "mock", "driver_args": "reverse_ip=127.0.0.1"}, "reverse_ip:="),
        ({"target": "mock", "driver_args": "activate_joint_controller:=true"}, "jogged arm"),
        ({"transpose_steps": 1}, "jacobian-transpose"),
    ],
)
def test_wrong_settings_are_refused_by_name(given, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        validated(Settings, given).checked_cell()


def test_a_plain_run_reports_only_the_settings_that_shaped_it():
    """An option that only some drawings use needs a line in armdraw_metrics.settings_table."""
    cell = Settings().checked_cell()
    summary = new_summary("run", [""], {"what": "batman"} | Settings().record(cell), {}, cell)
    drawing = {"what", "timing", "speed", "accel", "tolerance", "lift", "margin", "place", "sheet"}
    assert set(shown_settings(summary)) == drawing | {
        "robot",
        "scheme",
        "controller",
        "target",
        "plant",
    }


def test_the_driver_starts_with_no_motion_controller_and_with_the_users_arguments(monkeypatch):
    monkeypatch.setattr(driver_command, "driver_installed", lambda: True)
    cell = dataclasses.replace(Settings().checked_cell(), calibration_file=Path("mine.yaml"))
    passed = "reverse_ip:=127.0.0.1 'controllers_file:=my file.yaml'"
    assert set(driver_command.driver_command(cell, False, "127.0.0.1", True, passed)) >= {
        "activate_joint_controller:=false",
        "headless_mode:=true",
        "reverse_ip:=127.0.0.1",
        "controllers_file:=my file.yaml",
        f"kinematics_params_file:={Path.cwd()}/mine.yaml",
    }


def test_a_robot_needs_a_speed_cap(tmp_path):
    cell = tmp_path / "cell.yaml"
    cell.write_text(
        "format_version: 1\npen: {tip_m: [0, 0, 0.1]}\n"
        "paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, 0]}\n"
    )
    with pytest.raises(Refusal, match="speed_cap_m_s"):
        Settings(target="robot", cell=str(cell)).checked_cell()


def test_a_low_speed_cap_becomes_the_speed_unless_one_is_given(tmp_path):
    file = tmp_path / "cell.yaml"
    file.write_text("format_version: 1\nsafety: {speed_cap_m_s: 0.02}\n")
    settings = Settings(cell=str(file))
    cell = settings.checked_cell()
    assert settings.record(cell)["speed"] == settings.drawing_options().for_cell(cell).speed == 20
    with pytest.raises(Refusal, match="--speed 50 is above"):
        Settings(cell=str(file), speed=50).checked_cell()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_in_its_help(name):
    result = CliRunner().invoke(make_app(name), [name, "--help"], env={"COLUMNS": "200"})
    assert result.exit_code == 0
    assert f"armdraw {name}" in result.output.partition("Example")[2]


def test_every_package_has_the_version_that_the_command_prints():
    version = CliRunner().invoke(make_app("draw"), ["--version"]).output.split()[1]
    root = Path(__file__).resolve().parents[3]
    for file in [root / "pyproject.toml", *root.glob("src/armdraw_*/setup.py")]:
        assert re.search(r'version ?= ?"(.+)"', file.read_text())[1] == version
    for file in root.glob("src/armdraw_*/package.xml"):
        assert f"<version>{version}</version>" in file.read_text()


def test_with_no_domain_given_each_simulation_takes_a_free_one(ros_domain, monkeypatch, capsys):
    monkeypatch.setattr(domain, "DOMAINS", [ros_domain, 101])
    monkeypatch.delenv("ROS_DOMAIN_ID")
    with domain.claim_domain(attach=False, simulated=True):
        assert domain.given_domain() == ros_domain
        with pytest.raises(Refusal, match="another armdraw graph"):
            domain.claim_domain(attach=False, simulated=True)
        monkeypatch.delenv("ROS_DOMAIN_ID")
        with domain.claim_domain(attach=False, simulated=True):
            assert domain.given_domain() == 101
    assert "ROS_DOMAIN_ID=101" in capsys.readouterr().out
