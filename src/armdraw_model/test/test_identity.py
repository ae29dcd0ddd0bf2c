"""Noticing another model of robot, and a cell that was taught in simulation."""

from itertools import product

import pytest

from armdraw_common.errors import Refusal
from armdraw_model import load_arm, load_cell
from armdraw_model.catalog import find_robot
from armdraw_model.cell_file import update_cell_file
from armdraw_model.identity import is_real, require_software
from armdraw_model.robots import UR_ROBOTS
from armdraw_model.teach import fit_paper

MOCK = "<plugin>mock_components/GenericSystem</plugin>"
DRIVER = (
    '<plugin>ur_robot_driver/URPositionHardwareInterface</plugin><param name="robot_ip">{}</param>'
)
LAB_ADDRESS = "192.0.2.1"  # Only ever text: nothing here opens a connection.
PEN = {"tip_m": [0, 0, 0.12]}
PAPER = {"frame": "base", "position_m": [-0.5, 0, 0], "rpy_rad": [0, 0, -1.57]}


def described(hardware):
    assert MOCK in load_cell().urdf()
    return load_cell().urdf().replace(MOCK, hardware)


def test_any_other_urs_description_is_refused_by_its_name():
    for there in UR_ROBOTS:
        urdf = load_cell(robot=there).urdf()
        assert load_cell(robot=there).with_description(urdf).nominal
        for chosen in {"ur3e", "ur5e", "ur12e"} - {there}:
            with pytest.raises(Refusal, match=f"not describe a {chosen}, but a {there}\\."):
                load_cell(robot=chosen).with_description(urdf)


def test_the_lengths_alone_tell_all_models_apart_but_the_twins():
    alike = {
        (first, second)
        for first, second in product(UR_ROBOTS, repeat=2)
        if first < second and not load_arm(first).mismatch(load_arm(second).origins)
    }
    assert alike == {("ur5e", "ur7e"), ("ur10e", "ur12e")}
    renamed = load_cell(robot="ur5e").urdf().replace('<robot name="ur5e"', '<robot name="lab"')
    assert load_cell(robot="ur7e").with_description(renamed).nominal
    with pytest.raises(Refusal, match="not describe a ur10, but a ur5e or a ur7e"):
        load_cell(robot="ur10").with_description(renamed)


@pytest.mark.parametrize(
    ("robot", "version", "torque", "cause"),
    [
        ("ur5", (3, 15), False, None),
        ("ur5e", (5, 9), False, None),
        ("ur5e", (5, 23), True, None),
        ("ur20", (10, 11), True, None),
        ("ur5e", (0, 0), True, None),
        ("ur5", (5, 11), False, "PolyScope 5.11.* one of ur3e, ur5e"),
        ("ur10", (10, 7), False, "e-Series"),
        ("ur5e", (3, 15), False, "CB3.* one of ur3, ur5, ur10\\."),
        ("ur5", (3, 15), True, "takes no torque"),
        ("ur5e", (5, 22), True, "need 5.23"),
        ("ur5e", (10, 10), True, "need 10.11"),
    ],
)
def test_the_software_version_must_suit_the_model(robot, version, torque, cause):
    if cause is None:
        assert require_software(find_robot(robot), *version, torque) is None
    else:
        with pytest.raises(Refusal, match=cause):
            require_software(find_robot(robot), *version, torque)


@pytest.mark.parametrize(
    ("hardware", "real"),
    [
        (MOCK, False),
        (DRIVER.format("127.0.0.1"), False),
        (DRIVER.format("localhost"), False),
        (DRIVER.format(LAB_ADDRESS), True),
        (DRIVER.format("robot.example"), True),
        (DRIVER.format(""), True),
        ("<plugin>another/Hardware</plugin>", True),
        ("", True),
    ],
)
def test_a_robot_is_real_unless_its_description_shows_otherwise(hardware, real):
    assert is_real(described(hardware)) == real


@pytest.mark.parametrize(
    ("pen", "paper"), list(product([None, "in simulation", "on a robot"], repeat=2))
)
def test_a_real_robot_takes_only_parts_taught_on_a_robot(pen, paper, tmp_path):
    file = tmp_path / "cell.yaml"
    update_cell_file(file, pen=PEN | {"taught": pen}, paper=PAPER | {"taught": paper})
    cell, real = load_cell(file), described(DRIVER.format(LAB_ADDRESS))
    assert cell.with_description(described(MOCK)).taught
    if "in simulation" in (pen, paper):
        with pytest.raises(Refusal, match=r"taught in simulation.*armdraw teach --target robot"):
            cell.with_description(real)
    elif None in (pen, paper):
        with pytest.raises(Refusal, match=r"does not say where.*add 'taught: on a robot'"):
            cell.with_description(real)
    else:
        assert cell.with_description(real).taught


def test_a_real_robot_refuses_a_paper_that_was_taught_through_another_calibration(tmp_path):
    file, cell, real = tmp_path / "cell.yaml", load_cell(), described(DRIVER.format(LAB_ADDRESS))
    corners = cell.upright_poses([[-0.1, -0.1, 0], [0.1, -0.1, 0], [0.1, 0.1, 0]])
    paper = fit_paper(cell.arm, (0, 0, 0.12), cell.joints_for(corners, cell.arm.home)).section()
    where = {"taught": "on a robot"}
    update_cell_file(file, pen=PEN | where, paper=paper | where)
    assert load_cell(file).with_description(real).nominal
    with pytest.raises(Refusal, match=r"calibration is not the one.* by 1.00 mm"):
        load_cell(file).with_description(real.replace("-0.425 ", "-0.426 "))
    assert not load_cell(file).with_description(cell.urdf().replace("-0.425 ", "-0.426 ")).nominal


def test_paper_cannot_enlarge_a_sheet_that_was_taught_on_a_robot(tmp_path):
    file = tmp_path / "cell.yaml"
    update_cell_file(file, paper=PAPER | {"size_m": [0.147, 0.106], "taught": "on a robot"})
    assert load_cell(file, paper="A6").paper_size == (0.147, 0.105)
    assert load_cell(file, paper="A7").paper_size == (0.105, 0.074)
    for larger in ("A3", "A6-portrait", "160x50"):
        with pytest.raises(Refusal, match=r"does not fit on the 147 x 106 mm sheet"):
            load_cell(file, paper=larger)
    update_cell_file(file, paper={"taught": "in simulation"})
    assert load_cell(file, paper="A3").paper_size == (0.42, 0.297)


def test_an_unknown_place_is_refused_with_the_two_that_there_are(tmp_path):
    with pytest.raises(Refusal, match=r"pen.taught should be 'in simulation' or 'on a robot'"):
        update_cell_file(tmp_path / "cell.yaml", pen={"taught": True})
