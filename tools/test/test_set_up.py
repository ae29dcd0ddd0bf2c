"""The set-up's bookkeeping and refusals, without its downloads."""

import importlib
import os
import re
import runpy
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def tools(monkeypatch, tmp_path):
    """Import a module of tools/, with an empty folder as its checkout."""
    monkeypatch.syspath_prepend(ROOT / "tools")

    def load(name):
        module = importlib.import_module(name)
        monkeypatch.setattr(module, "ROOT", tmp_path)
        return module

    return load


@pytest.fixture
def set_up(tools, tmp_path):
    """Run three steps, of which the last needs the first, and return those that were done."""
    steps = tools("steps")

    def run(pins="1", during=lambda name: None):
        done = []

        def step(name, inputs="", needs=()):
            def action(interrupted):
                during(name)
                done.append(f"{name} again" if interrupted else name)

            return steps.Step(name, name, action, inputs, needs)

        plan = [step("libraries", pins), step("messages"), step("project", needs=("libraries",))]
        steps.bring_up_to_date(plan, tmp_path / "records", lambda: None)
        return done

    return run


def interrupt_at(victim):
    def during(name):
        if name == victim:
            raise KeyboardInterrupt

    return during


def test_only_what_changed_is_done_again(set_up):
    assert set_up() == ["libraries", "messages", "project"]
    assert set_up() == []
    assert set_up(pins="2") == ["libraries", "project"]


def test_an_interrupted_step_is_repaired_with_all_that_needs_it(set_up):
    set_up()
    with pytest.raises(KeyboardInterrupt):
        set_up("2", interrupt_at("libraries"))
    assert set_up("1") == ["libraries again", "project"]


def test_two_at_once_do_the_work_once(set_up, tools, monkeypatch):
    working, waiting = threading.Event(), threading.Event()
    monkeypatch.setattr(tools("steps"), "say", lambda text: "Waiting" in text and waiting.set())

    def hold(name):
        working.set()
        assert waiting.wait(60)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(set_up, during=hold)
        assert working.wait(60)
        assert set_up() == []
        assert len(first.result()) == 3


def test_what_is_missing_is_named_with_its_package(tools, monkeypatch, tmp_path):
    prerequisites = tools("prerequisites")
    monkeypatch.setenv("CXX", "no-such-compiler")
    monkeypatch.setattr(prerequisites.sysconfig, "get_path", lambda name: tmp_path)
    monkeypatch.setattr(prerequisites, "find_spec", lambda name: None)
    with pytest.raises(
        prerequisites.SetUpError, match=r"install g\+\+ python3.\d+-dev python3.\d+-venv"
    ):
        prerequisites.check_packages(venv=True)


def test_a_distribution_before_jazzy_is_refused(tmp_path):
    env = {**os.environ, "ROS_DISTRO": "humble", "ARMDRAW_PYTHON": sys.executable}
    result = subprocess.run(
        [ROOT / "armdraw"], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "humble is sourced" in result.stderr


@pytest.mark.parametrize("distribution", ["jazzy", "kilted", "lyrical"])
def test_the_plugins_are_built_and_sourced_where_ros2_control_is(
    tools, monkeypatch, tmp_path_factory, distribution
):
    ros = tmp_path_factory.mktemp("ros")
    monkeypatch.setenv("ROS_DISTRO", distribution)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(ros))
    runtime = tools("runtimes").choose_runtime()
    assert runtime.folder.name == f".venv-{distribution}"
    assert "native" not in [step.name for step in runtime.steps()]
    (ros / "share/controller_manager").mkdir(parents=True)
    steps = {step.name: step for step in runtime.steps()}
    assert "native/install/local_setup.sh" in steps["script"].inputs
    assert "native" in steps


def test_our_pins_come_before_a_system_package_that_claims_their_namespace(tmp_path):
    for place in ("system", "pins"):
        (tmp_path / place / "mpl_toolkits").mkdir(parents=True)
        (tmp_path / place / "mpl_toolkits/mplot3d.py").write_text(f"print({place!r})")
    shutil.copy(ROOT / "tools/pins_first.py", tmp_path / "pins")
    claim = "sys.modules['mpl_toolkits'] = own = type(sys)('own')"
    claim += "; own.__path__ = ['../system/mpl_toolkits']"
    program = f"import sys; {claim}; import pins_first, mpl_toolkits.mplot3d"
    found = subprocess.check_output([sys.executable, "-S", "-c", program], cwd=tmp_path / "pins")
    assert found == b"pins\n"


def test_another_environments_wheels_are_left_behind(tools, monkeypatch):
    runtimes = tools("runtimes")
    monkeypatch.delenv("ROS_DISTRO", raising=False)
    monkeypatch.setenv(runtimes.WHEELS_STARTED, "1")
    monkeypatch.setenv(
        "LD_LIBRARY_PATH", "/env/lib:/mine:/env/lib/python3.11/site-packages/ros_rcl.libs"
    )
    runtimes.choose_runtime()
    assert os.environ["LD_LIBRARY_PATH"] == "/mine"
    assert runtimes.WHEELS_STARTED not in os.environ


def test_pip_and_colcon_register_the_same_entry_points(monkeypatch):
    declared = set()
    monkeypatch.setattr(
        "setuptools.setup",
        lambda entry_points=None, **_: declared.update(*(entry_points or {}).values()),
    )
    for script in ROOT.glob("src/*/setup.py"):
        monkeypatch.chdir(script.parent)
        runpy.run_path(str(script))
    for_pip = re.findall(
        r'^(\S+) = "(armdraw_\S+:\w+)"$', (ROOT / "pyproject.toml").read_text(), re.M
    )
    assert {" = ".join(pair) for pair in for_pip} == {e for e in declared if "node" not in e}
    for entry in declared:
        module, name = entry.split(" = ")[1].split(":")
        source = ROOT / "src" / module.split(".")[0] / f"{module.replace('.', '/')}.py"
        assert re.search(rf"^(def|class) {name}\b", source.read_text(), re.M), entry
