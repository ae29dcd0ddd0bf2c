"""Plugins by name: an installed example, gains files, and plugins that misbehave."""

import shutil
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest

from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.plugins import controller_names, load_controller
from armdraw_model import load_cell
from armdraw_model.dynamics import Dynamics

EXAMPLE = Path(__file__).parents[3] / "examples" / "my_controller"
AT_REST = np.zeros((5, 2))


@pytest.fixture(scope="module")
def dynamics():
    return Dynamics(load_cell(robot="planar2"))


@pytest.fixture
def load(dynamics):
    return lambda name, gains=None: load_controller(name, dynamics, "planar2", 0.001, gains)


@pytest.fixture
def register(tmp_path, monkeypatch):
    """Make a module's class ``Law`` a plugin."""

    def register(source, name="faulty"):
        imports = "from armdraw_controllers.controller import TorqueController\n"
        (tmp_path / "faulty_law.py").write_text(imports + source)
        metadata = tmp_path / "faulty_law-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: faulty-law\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(
            f"[armdraw.controllers]\n{name} = faulty_law:Law"
        )
        monkeypatch.syspath_prepend(tmp_path)

    yield register
    sys.modules.pop("faulty_law", None)


@pytest.mark.skipif(
    not entry_points(group="distutils.commands", name="bdist_wheel"),
    reason="This setuptools cannot build a wheel: install python3-wheel.",
)
def test_the_installed_example_takes_up_an_unknown_load(tmp_path, monkeypatch, load, dynamics):
    source, site = shutil.copytree(EXAMPLE, tmp_path / "source"), tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", site, source]
    subprocess.run(install, check=True)
    monkeypatch.syspath_prepend(site)
    assert {"pd", "pd-gravity", "computed-torque", "adaptive", "my-pid"} <= set(controller_names())

    def final_error(controller):
        q, v, *reference = AT_REST
        for _ in range(1000):
            torque = controller.torque(q, v, *reference) - 5.0
            spare = torque - dynamics.inverse_dynamics(q, v, np.zeros(2))
            v = v + 0.001 * np.linalg.solve(dynamics.mass_matrix(q), spare)
            q = q + 0.001 * v
        return np.abs(q).max()

    assert final_error(load("my-pid")) < 1e-9
    assert final_error(load("my-pid", {"ki": 0})) > 1e-3
    assert Path(sys.modules.pop("my_controller").__file__).parent == site


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise KeyError('x')", r"raised KeyError: 'x' \(.*faulty_law.py, line 4\)"),
        ("raise SystemExit", "raised SystemExit"),
        ("return q * float('nan')", "finite"),
        ("return q + float('inf')", "finite"),
        ("return None", "2 finite torques"),
        ("return [1, 2, 3]", "2 finite torques"),
        ("return 'text'", "ValueError"),
    ],
)
def test_a_failing_plugin_is_named(register, load, body, words):
    register(f"class Law(TorqueController):\n  def torque(self, q, *rest):\n    {body}")
    with pytest.raises(RunFailure, match=f"controller faulty .*{words}"):
        load("faulty").torque(*AT_REST)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import absent_module", "absent_module"),
        ("class Law: pass", "subclass TorqueController"),
        ("class Law(TorqueController): pass", "abstract"),
    ],
)
def test_a_plugin_that_cannot_start_is_refused(register, load, source, words):
    register(source)
    with pytest.raises(Refusal, match=f"faulty.*{words}"):
        load("faulty")


def test_unknown_and_ambiguous_names_are_refused(register, load):
    with pytest.raises(Refusal, match="computed-torque"):
        load("computed_torque")
    register("", name="pd")
    with pytest.raises(Refusal, match="both called pd"):
        load("pd")


@pytest.mark.parametrize(
    "text",
    [
        "kp: [1000, 80]",
        "\ufeffkp:\r\n  - 1e3\r\n  - 80\r\n",
        "ur5: {kp: 1}\nplanar2: {kp: [1000, 80]}",
    ],
)
def test_a_gains_file_overrides_single_keys(tmp_path, load, text):
    (tmp_path / "gains.yaml").write_bytes(text.encode())
    gains = load("pd", tmp_path / "gains.yaml").gains
    assert list(gains.kp) == [1000, 80]
    assert list(gains.kd) == list(load("pd").gains.kd)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("pd", "kp: [1, 2, 3]", "each of the 2 joints"),
        ("pd", "kp: -1", "kp is -1"),
        ("pd", "kp: .nan", "finite"),
        ("pd", "kp: true", "not true or false"),
        ("pd", "kp: 1,5", "kp is '1,5'"),
        ("pd", "Kp: 1", r"Kp is not one of its gains \(kp, kd\)"),
        ("pd", "ur5: {kp: 1}", "add a section planar2"),
        ("pd", "kp: [1", "gains.yaml"),
        ("pd", "kp: 1\nkp: 2", "each key once"),
        ("pd", "", "no gains"),
        ("adaptive", "initial: {elbow/mass: 1}", "elbow_joint"),
        ("adaptive", "adapt: named", "named_rates"),
        ("adaptive", "adapt: named\nnamed_rates: {elbow_joint/mass: 1}", "bounded: false"),
    ],
)
def test_bad_gains_are_refused_with_the_cause(tmp_path, load, name, text, words):
    (tmp_path / "gains.yaml").write_text(text)
    with pytest.raises(Refusal, match=words):
        load(name, str(tmp_path / "gains.yaml"))


def test_a_missing_gains_file_is_refused(tmp_path, load):
    with pytest.raises(Refusal, match=r"absent\.yaml"):
        load("pd", tmp_path / "absent.yaml")
