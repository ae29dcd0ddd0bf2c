import dataclasses
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import armdraw
from armdraw_bringup import domain, driver_command
from armdraw_bringup.preflight import prepare
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.cli import COMMANDS, make_app
from armdraw_common.errors import Refusal
from armdraw_common.validation import flag_of, validated
from armdraw_metrics.reports.settings_table import shown_settings
from armdraw_metrics.storage.summary import new_summary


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
        resolve(validated(Settings, given))


@pytest.mark.parametrize(
    ("what", "given", "shown"),
    [
        ("batman", {}, "margin place plant lift"),
        ("batman", {"robot": "planar2"}, "margin place plant"),
        ("text:Hi", {}, "margin place plant lift font align line_spacing text_height"),
        ("place-and-draw", {}, "plant lift start_pose target_pose"),
        ("a.svg", {"hatch": 1, "hatch_angle": 0}, "margin place plant lift hatch hatch_angle"),
    ],
)
def test_a_report_lists_only_the_settings_that_shaped_its_run(what, given, shown, a_file):
    spec, order = prepare(what, Settings(**given))
    summary = new_summary("run", [""], order.record(spec.record(), spec.cell), {}, spec.cell)
    always = "what timing speed accel tolerance sheet robot scheme controller target"
    assert set(shown_settings(summary)) == {*always.split(), *shown.split()}
    assert shown_settings(summary)["accel"] == "500 mm/s²"


@pytest.fixture
def a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="2cm" height="2cm" viewBox="0 0 20 20">'
        '<rect width="10" height="10"/></svg>'
    )


@pytest.mark.parametrize(
    ("what", "given"),
    [
        ([(0, 0), (0.01, 0)], {"hatch": 1}),
        ([(0, 0), (0.01, 0)], {"layers": "1"}),
        ([(0, 0), (0.01, 0)], {"colors": "red"}),
        ("batman", {"pens": "color"}),
        ("batman", {"hatch_angle": 10}),
        ("batman", {"caption_height": 5}),
        ("batman", {"font": "scripts"}),
        ("batman", {"target_pose": "0,0,0,0,0"}),
        ("batman", {"untuned": True}),
        ("batman", {"steady_readings": True}),
        ("text:Hi", {"hatch": 1}),
        ("place-and-draw", {"size": 50}),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(what, given):
    with pytest.raises(Refusal, match=f"{flag_of(*given)} is for .* would do nothing"):
        armdraw.plan(what, **given)


def test_an_option_may_be_for_one_part_of_a_list(a_file):
    plain, hatched = (armdraw.plan(["a.svg", "circle"], hatch=hatch) for hatch in (None, 1))
    assert hatched.summary["pen_down_mm"] > plain.summary["pen_down_mm"] + 50


def test_a_graphs_default_is_dropped_where_it_has_no_effect_and_a_goals_own_is_not():
    defaults = Settings(hatch=1, font="scripts").drawing_options()
    assert defaults.overridden({}, ["shape"]).given == {}
    assert defaults.overridden({"caption": "Hi"}, ["shape"]).font == "scripts"
    assert defaults.overridden({"hatch": 2}, ["shape"]).idle(["shape"]) == ["hatch"]


@pytest.mark.parametrize("line", ["tune --caption Hi", "probe --scheme ik", "doctor --speed 5"])
def test_a_command_hides_and_refuses_an_option_that_it_has_no_use_for(line):
    name, flag, _ = line.split()
    assert f"{flag} " not in CliRunner().invoke(make_app(name), [name, "--help"]).output
    refusal = CliRunner().invoke(make_app(name), line.split()).exception
    assert isinstance(refusal, Refusal) and f"no use for {flag}" in str(refusal)


def test_every_option_describes_itself():
    assert Settings.uses().keys() == Settings.model_fields.keys()


def test_the_driver_starts_with_no_motion_controller_and_with_the_users_arguments(monkeypatch):
    monkeypatch.setattr(driver_command, "driver_installed", lambda: True)
    cell = dataclasses.replace(resolve(Settings()).cell, calibration_file=Path("mine.yaml"))
    passed = "reverse_ip:=127.0.0.1 'controllers_file:=my file.yaml'"
    assert set(
        driver_command.driver_command(Settings(headless=True, driver_args=passed), cell)
    ) >= {
        "activate_joint_controller:=false",
        "headless_mode:=true",
        "reverse_ip:=127.0.0.1",
        "controllers_file:=my file.yaml",
        f"kinematics_params_file:={Path.cwd()}/mine.yaml",
    }


@pytest.mark.parametrize(
    ("options", "closed"),
    [
        ({"target": "virtual"}, True),
        ({"target": "robot", "robot_ip": "127.0.0.1"}, True),
        ({"target": "robot", "robot_ip": "robot.invalid"}, False),
        (
            {"target": "robot", "robot_ip": "127.0.0.1", "driver_args": "reverse_ip:=a.invalid"},
            False,
        ),
    ],
)
def test_the_drivers_ports_are_open_only_for_a_robot_elsewhere(options, closed, monkeypatch):
    monkeypatch.setattr(driver_command, "package_prefix", Path)
    assert ("LD_PRELOAD" in driver_command.loopback_environment(Settings(**options))) == closed


def test_a_robot_needs_a_speed_cap(tmp_path):
    cell = tmp_path / "cell.yaml"
    cell.write_text(
        "format_version: 1\npen: {tip_m: [0, 0, 0.1]}\n"
        "paper: {frame: base, position_m: [-0.5, 0, 0], rpy_rad: [0, 0, 0]}\n"
    )
    with pytest.raises(Refusal, match="speed_cap_m_s"):
        resolve(Settings(target="robot", cell=str(cell)))


def test_a_low_speed_cap_becomes_the_speed_unless_one_is_given(tmp_path):
    file = tmp_path / "cell.yaml"
    file.write_text("format_version: 1\nsafety: {speed_cap_m_s: 0.02}\n")
    settings = Settings(cell=str(file))
    assert resolve(settings).options.speed == 20
    with pytest.raises(Refusal, match="--speed 50 is above"):
        resolve(Settings(cell=str(file), speed=50))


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


@pytest.mark.parametrize(
    "words",
    ["up --arm-only --view", "up --arm-only --speed 20", "compare square --view --jobs 2"],
)
def test_an_option_that_a_command_s_mode_ignores_is_refused(words):
    flag = [word for word in words.split() if word.startswith("--")][-1]
    with pytest.raises(Refusal, match=flag):
        make_app(words.split()[0])(words.split(), standalone_mode=False)
