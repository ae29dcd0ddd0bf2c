"""The C++ laws against the Python ones, and the plugins' parameters against the gains files."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

from armdraw_controllers import native as plugins
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_controllers.parameters import PLUGIN_TYPES
from armdraw_controllers.plugins import load_controller
from armdraw_core import names
from armdraw_model import load_cell
from armdraw_model.dynamics import Dynamics

PACKAGE = Path(__file__).resolve().parents[1]
LAWS = list(PLUGIN_TYPES)
ON_HARDWARE = ["pd-gravity", "computed-torque", "adaptive"]
UR5E = load_cell(robot="ur5e")
PERIOD = 0.002


@pytest.fixture
def compare(native, native_dynamics):
    """Runs a Python law and its twin through the same seeded states, and compares every cycle."""

    def run(cell, law, cycles=100):
        twin = native.Law(native_dynamics(cell), law.name, dict(law.gains), law.period)
        assert tuple(twin.estimate_names()) == law.estimate_names
        random = np.random.default_rng(14)
        for _ in range(cycles):
            q, v, a_d, error, slip = random.uniform(-1, 1, (5, cell.arm.dof))
            q_d, v_d = 3 * q + 0.01 * error, v + 0.1 * slip
            ours = twin.torque(3 * q, v, native.Reference(q_d, v_d, a_d))
            assert np.abs(ours - law.torque(3 * q, v, q_d, v_d, a_d)).max() < 1e-9
            if law.estimates is not None:
                assert np.abs(twin.estimates() - law.estimates).max() < 1e-9

    return run


@pytest.mark.parametrize("robot", ["ur5", "planar2", "pendulum"])
@pytest.mark.parametrize("name", LAWS)
def test_each_law_matches_python_with_the_simulators_gains(compare, name, robot):
    cell = load_cell(robot=robot)
    compare(cell, load_controller(name, Dynamics(cell), robot, PERIOD))


@pytest.mark.parametrize("name", ON_HARDWARE)
def test_each_law_matches_python_with_the_hardwares_gains(compare, name):
    compare(UR5E, HardwareLaw(UR5E, name).fresh(), cycles=300)


@pytest.mark.parametrize(
    "gains",
    [
        {"adapt": "payload"},
        {"bounded": False},
        {"max_extra_mass": 0.01, "max_friction": 0.01},
        {
            "adapt": "named",
            "bounded": False,
            "named_rates": {"elbow_joint/mx": 3, "wrist_1_joint/coulomb": 2},
            "initial": {"elbow_joint/mass": 1},
        },
    ],
)
def test_every_way_to_adapt_matches_python(compare, gains):
    law = load_controller("adaptive", Dynamics(UR5E), "ur5e", PERIOD, gains)
    first = law.estimates.copy()
    compare(UR5E, law)
    assert np.abs(law.estimates - first).max() > 1e-3


def test_no_mode_of_any_law_allocates_or_locks(laws_folder):
    command = [laws_folder / "count_allocations", UR5E.urdf(), *UR5E.arm.joint_names]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    counter, *rows = (line.split() for line in output.splitlines())
    assert counter[1:3] == ["1", "1"]
    modes = ["waiting", "tracking", "braking:", "holding:", "released:"]
    assert [row[:4] for row in rows] == [[law, "0", "0", mode] for law in LAWS for mode in modes]


SLIDER = """<robot name="slider"><link name="base"/><link name="finger"/>
<link name="cart"><inertial><mass value="2"/>
  <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
<link name="rod"><inertial><origin xyz="0.5 0 0"/><mass value="3"/>
  <inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="lift" type="prismatic"><parent link="base"/><child link="cart"/><axis xyz="0 0 1"/>
  <limit effort="1" velocity="1"/></joint>
<joint name="swing" type="continuous"><parent link="cart"/><child link="rod"/><axis xyz="0 -1 0"/>
  </joint>
<joint name="grip" type="continuous"><parent link="rod"/><child link="finger"/></joint></robot>"""


def test_another_serial_arm_with_a_gripper_matches_its_closed_form(native):
    dynamics = native.Dynamics(SLIDER, ["lift", "swing"], [0.0], [0, 0, -9.81])
    angle, speed, up, turn = 4.0, 0.7, 0.3, -0.2
    force = 5 * (9.81 + up) + 1.5 * (np.cos(angle) * turn - np.sin(angle) * speed**2)
    torque = 0.75 * turn + 1.5 * np.cos(angle) * (9.81 + up)
    found = dynamics.inverse_dynamics([0.1, angle], [0.2, speed], [up, turn])
    assert_allclose(found, [force, torque], atol=1e-12)


@pytest.mark.parametrize(
    ("urdf", "joints", "rotors", "cause"),
    [
        ("", ["lift"], [0], "not valid URDF"),
        (SLIDER, ["elbow"], [0], "no joint elbow"),
        (SLIDER, ["swing", "lift"], [0], "from the base outward"),
        (SLIDER, [], [0], "from the base outward"),
        (SLIDER, ["lift"], [0, 0], "rotor_inertia needs one number"),
        (SLIDER, ["lift"], [], "rotor_inertia needs one number"),
        (SLIDER, ["lift"], [np.nan], "finite"),
    ],
    ids=range(7),
)
def test_a_bad_model_is_refused_with_its_cause(native, urdf, joints, rotors, cause):
    with pytest.raises(ValueError, match=cause):
        native.Dynamics(urdf, joints, rotors, [0, 0, -9.81])


def dotted(values, prefix=""):
    """Flatten nested keys as ROS does. A declaration counts as its default."""
    flat = {}
    for key, value in values.items():
        if isinstance(value, dict) and "default_value" not in value:
            flat |= dotted(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value["default_value"] if isinstance(value, dict) else value
    return flat


def read(*files, node):
    sections = [yaml.safe_load((PACKAGE / file).read_bytes()) for file in files]
    sections = [section.get(node) if node else next(iter(section.values())) for section in sections]
    return {
        key: value
        for section in sections
        for key, value in dotted(section.get("ros__parameters", section)).items()
    }


def typed(value):
    """ROS refuses 1 for 1.0, and one number stands for every joint."""
    values = value if isinstance(value, list) else [value]
    return isinstance(value, list), [(type(x), x) for x in values * (6 if len(values) == 1 else 1)]


@pytest.mark.parametrize("name", ON_HARDWARE)
def test_the_shipped_yaml_says_what_hardware_torque_sends(name):
    law = HardwareLaw(UR5E, name)
    gains = "adaptive" if name == "adaptive" else "feedback"
    declared = read("plugins/controller.yaml", f"plugins/{gains}_gains.yaml", node=None)
    shipped = read("config/ur5e.yaml", f"config/{name}.yaml", node=names.TORQUE_LAW)
    sent = plugins.law_parameters(law)
    assert shipped.pop("type") == PLUGIN_TYPES[name]
    assert {*shipped, *sent} <= {*declared}
    for key, default in declared.items():
        assert typed(shipped.get(key, default)) == typed(sent.get(key, default)), key
    front = read("config/ur5e.yaml", node=names.TORQUE_TRAJECTORY_CONTROLLER)
    assert front == {"type": plugins.TRAJECTORY_TYPE, **plugins.trajectory_parameters(law)}
