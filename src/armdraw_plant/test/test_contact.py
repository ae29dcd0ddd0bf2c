"""The sprung pen, the true sheet and the force sensor, against statics and closed forms."""

import numpy as np
import pytest

from armdraw_common.errors import Refusal
from armdraw_model import load_cell
from armdraw_plant.contact import HARD_END
from armdraw_plant.force_sensor import ForceSensor
from armdraw_plant.physics import Physics
from armdraw_plant.plant_settings import PlantSettings, load_plant_settings
from armdraw_plant.robot import SimulatedRobot
from armdraw_plant.surface import read_surface

CELL = load_cell(robot="ur5e")
SLOPE = "x_mm,y_mm,z_mm\n-100,-100,-1\n100,-100,1\n-100,100,-1\n100,100,1\n"


def joints_at(*tip):
    return CELL.joints_for(CELL.upright_poses([tip]), CELL.arm.home)[0]


@pytest.fixture
def sloped(tmp_path):
    (tmp_path / "sheet.csv").write_text(SLOPE)
    (tmp_path / "plant.yaml").write_text("surface: sheet.csv\npen_travel_m: 0.002\n")
    return load_plant_settings(tmp_path / "plant.yaml")


@pytest.mark.parametrize(
    ("z", "force"), [(0.001, 0), (-0.001, 1.5), (-0.002, 2.5 + HARD_END * 0.0005)]
)
def test_the_force_is_the_spring_then_the_hard_end(sloped, z, force):
    physics = Physics(CELL, sloped, q0=joints_at(0.05, 0, z))
    assert physics.pen.force == pytest.approx([0, 0, force], abs=1e-6)
    assert physics.wrench() == pytest.approx([0, 0, -force, 0, 0, 0], abs=1e-6)


def test_the_force_acts_on_the_arm_as_the_jacobian_says():
    q = joints_at(0, 0, -0.002)
    pressed = Physics(CELL, PlantSettings(pen_stiffness_n_m=1000), gravity=False, q0=q)
    free = Physics(CELL, PlantSettings(), gravity=False, q0=q)
    pressed.step(np.zeros(6))
    free.step(CELL.pen_jacobian(q)[:3].T @ [0, 0, -2.0])
    assert np.abs(free.measure()[1]).max() > 1e-4
    assert pressed.measure()[1] == pytest.approx(free.measure()[1], abs=1e-9)


def test_drag_opposes_sliding(sloped):
    pen = Physics(CELL, sloped).pen
    pen.press(np.array([0, 0, -0.001]), 1.0)
    pen.press(np.array([0, 0.00005, -0.001]), 0.001)
    assert pen.force == pytest.approx([0, -0.2, 1])


def test_the_sensor_has_noise_bias_and_drift_and_can_be_zeroed():
    robot = SimulatedRobot(CELL, load_plant_settings("realistic"), "servo", CELL.arm.home, True)

    def readings():
        return np.array([robot.read_wrench()[:3] for _ in range(2000)])

    assert readings().std(axis=0) == pytest.approx([0.2] * 3, abs=0.015)
    assert np.abs(readings().mean(axis=0)) == pytest.approx([2] * 3, abs=0.02)
    robot.zero_sensor()
    robot.physics.brake(100_000)
    assert np.abs(readings().mean(axis=0)) == pytest.approx([1.3] * 3, abs=0.02)


def test_a_contact_leaves_an_offset_that_fades():
    sensor = ForceSensor(PlantSettings(force_offset_n=1))
    sensor.read(np.array([0, 0, -20.0, 0, 0, 0]), 0)
    assert [sensor.read(np.zeros(6), time)[2] for time in (0.01, 30)] == pytest.approx(
        [-1, -1 / np.e], abs=0.001
    )


def test_only_the_warped_plant_has_contact_and_it_is_3_mm_out_of_flat():
    assert not any(load_plant_settings(name).has_contact for name in ("ideal", "realistic"))
    heights = np.loadtxt(load_plant_settings("warped").surface, delimiter=",", skiprows=1)[:, 2]
    assert np.ptp(heights) == pytest.approx(3)


def test_a_surface_is_fitted_when_it_is_read_and_not_in_the_control_loop(sloped, monkeypatch):
    pen = Physics(CELL, sloped).pen
    monkeypatch.setattr("scipy.interpolate.RectBivariateSpline", None)
    pen.press(np.array([0, 0, -0.001]), 1.0)
    assert pen.depth == pytest.approx(0.001)


def test_a_surface_reads_alike_from_a_spreadsheet(tmp_path):
    header, *rows = SLOPE.splitlines()
    file = tmp_path / "sheet.csv"
    file.write_text("\r\n".join([header.upper(), *rows[::-1], ",,", ""]), encoding="utf-8-sig")
    assert read_surface(file).at([0.03, 0.02]) == pytest.approx(0.0003)


@pytest.mark.parametrize("separator", [";", "\t", " "])
def test_a_surface_may_have_other_separators_and_decimal_commas(tmp_path, separator):
    file = tmp_path / "sheet.csv"
    file.write_text(SLOPE.replace(",", separator).replace("1\n", "1,0\n"))
    assert read_surface(file).at([0.03, 0.02]) == pytest.approx(0.0003)


@pytest.mark.parametrize(
    "header", ["Sheet 3,,\n\nx_mm,y_mm,z_mm", "x,y,z\nmm,mm,mm", "sep=,\nX (mm),Y (mm),Z (mm)"]
)
def test_a_surface_may_have_what_a_drawing_may_above_its_numbers(tmp_path, header):
    file = tmp_path / "sheet.csv"
    file.write_text(SLOPE.replace("x_mm,y_mm,z_mm", header))
    assert read_surface(file).at([0.03, 0.02]) == pytest.approx(0.0003)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        (SLOPE.replace("_mm", ""), "needs the line x_mm,y_mm,z_mm"),
        (SLOPE + "0,0,0\n", "not a full grid"),
        (SLOPE + "0,0\n", "Line 6"),
        (SLOPE.replace(",1\n", ",nan\n"), "Line 3"),
        (SLOPE.replace(",1\n", ',"1,000"\n'), "Line 3"),
        (SLOPE.replace(",1\n", ",100\n"), "over 20 mm"),
    ],
)
def test_a_bad_surface_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_surface(tmp_path / "sheet.csv")
