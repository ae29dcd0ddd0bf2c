"""Gravity follows the cell's mounting in the plant, in the laws' model and in the plugins."""

import numpy as np
import pytest

from armdraw_common.errors import Refusal
from armdraw_controllers import native
from armdraw_controllers.hardware_law import HardwareLaw
from armdraw_model import load_cell
from armdraw_model.dynamics import Dynamics
from armdraw_model.mounting import pose_in_root
from armdraw_plant.physics import Physics
from armdraw_plant.plant_settings import PlantSettings

SLOPE = 0.4
DOWN_IN_BASE_LINK = {
    "floor": (0, 0, -1),
    "wall": (1, 0, 0),
    "ceiling": (0, 0, 1),
    f"{{rpy_rad: [0, {SLOPE}, 1]}}": (np.sin(SLOPE), 0, -np.cos(SLOPE)),
}


@pytest.fixture
def mount(tmp_path):
    def cell(mounting, robot="ur5e"):
        (tmp_path / "cell.yaml").write_text(f"format_version: 1\nmounting: {mounting}\n")
        return load_cell(tmp_path / "cell.yaml", robot)

    return cell


@pytest.mark.parametrize("mounting", DOWN_IN_BASE_LINK)
def test_a_payload_weighs_the_way_that_the_mounting_says(mount, mounting):
    cell, rest = mount(mounting), np.zeros(6)
    q, weight = cell.arm.home, 2 * 9.81 * np.multiply(DOWN_IN_BASE_LINK[mounting], (-1, -1, 1))
    load = np.append(weight @ cell.arm.fk(q)[:3, :3], rest[:3])
    physics = Physics(cell, PlantSettings(payload_kg=2))
    assert physics.wrench() == pytest.approx(load)
    physics.step(Dynamics(cell).gravity(q) - load @ cell.arm.body_jacobian(q))
    assert physics.measure()[1] == pytest.approx(rest, abs=1e-9)


def test_the_plugin_gets_gravity_in_the_root_of_whatever_the_driver_describes(mount):
    law, wall = HardwareLaw(mount("wall"), "pd-gravity"), mount("wall").urdf()
    for description, gravity in [(mount("floor").urdf(), [9.81, 0, 0]), (wall, [0, 0, -9.81])]:
        assert native.law_parameters(law, description)["model.gravity"] == pytest.approx(gravity)


def test_the_default_sheet_hangs_upright_on_a_wall(mount):
    paper = pose_in_root(mount("wall").urdf(), "paper")
    assert paper[:3, 1] == pytest.approx([0, 0, 1])
    assert paper[2, 3] < 0


@pytest.mark.parametrize("mounting", ["Roof", "[0, 1, 0]", "{rpy_rad: [0, 90, 0]}", "true"])
def test_an_unknown_mounting_is_refused(mount, mounting):
    with pytest.raises(Refusal, match="mounting"):
        mount(mounting)
