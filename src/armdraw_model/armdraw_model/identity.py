"""Which robot is there: what a driver's description and a controller's software give away."""

import ipaddress
from xml.etree import ElementTree

from armdraw_common.errors import Refusal
from armdraw_model.arrays import Array
from armdraw_model.catalog import CATALOG, Robot, robot_names
from armdraw_model.robots import UR_ROBOTS, load_arm
from armdraw_model.ur import URArm

TORQUE_SINCE = {5: 23, 10: 11}
"""For each major version of PolyScope, the first minor version that takes torque commands."""

PLANT_MARK = "<!-- The simulated plant of armdraw. -->"
"""The plant ends its URDF with this. Otherwise that URDF would pass for mock hardware's."""

_MOCK_HARDWARE = "mock_components/GenericSystem"
_UR_HARDWARE = "ur_robot_driver/URPositionHardwareInterface"


def require_geometry(arm: URArm, origins: Array, source: str) -> None:
    """Refuse joint origins (6, 4, 4) that are another UR's, and say whose they are."""
    if arm.mismatch(origins):
        others = [
            name
            for name in UR_ROBOTS
            if isinstance(other := load_arm(name), URArm) and not other.mismatch(origins)
        ]
        if others:
            raise _another_model(arm, others, source)


def require_named(arm: URArm, urdf: str, source: str) -> None:
    """Refuse a description that is named after another UR, as the driver names it by ``ur_type``.

    Only this tells apart models of the same lengths, such as the UR5e and the UR7e.
    """
    name = ElementTree.fromstring(urdf).get("name", "")
    if name in UR_ROBOTS and name != arm.name:
        raise _another_model(arm, [name], source)


def _another_model(arm: URArm, names: list[str], source: str) -> Refusal:
    return Refusal(
        f"{source} does not describe a {arm.name}, but a {' or a '.join(names)}. Read the model "
        "on the arm's label, and give that as --robot or in the cell file, and as the driver's "
        "ur_type."
    )


def require_software(robot: Robot, major: int, minor: int, torque: bool = False) -> None:
    """Refuse a controller whose PolyScope version is another series', or too old for ``torque``.

    The version comes from the robot itself, so it shows a wrong ``ur_type``, which the driver's
    description only repeats. Version 0 is none, as on mock hardware.
    """
    if major == 0 or not robot.series:
        return
    series = "CB3" if major < 5 else "e-Series"
    if series != robot.series:
        fitting = [name for name in robot_names() if CATALOG[name].series == series]
        raise Refusal(
            f"The robot runs PolyScope {major}.{minor}, so it is of the {series} kind, and a "
            f"{robot.name} is not. Read the model on the arm's label, and give that as --robot "
            f"and as the driver's ur_type: one of {', '.join(fitting)}."
        )
    if torque:
        robot.require("takes_torque")
        if minor < TORQUE_SINCE.get(major, 0):
            raise Refusal(
                f"The robot runs PolyScope {major}.{minor}, and torque commands need "
                f"{major}.{TORQUE_SINCE[major]} or later. Update it, or use --controller servo."
            )


def is_real(urdf: str) -> bool:
    """Tell whether a robot description may be a physical robot's.

    It is not if its hardware is the mock, which the simulated plant's names too, or if the driver's
    robot is on this computer, as a virtual robot and URSim are. Anything else counts as real.
    """
    if (address := robot_address(urdf)) is not None:
        return not on_this_computer(address)
    return set(_hardware(urdf)) != {_MOCK_HARDWARE}


def robot_address(urdf: str) -> str | None:
    """Return the address at which a description has ur_robot_driver find its robot, if it does."""
    return _hardware(urdf).get(_UR_HARDWARE)


def _hardware(urdf: str) -> dict[str, str]:
    """Map each hardware plugin to its robot's address."""
    return {
        part.findtext("plugin", "").strip(): part.findtext("param[@name='robot_ip']", "").strip()
        for part in ElementTree.fromstring(urdf).findall("ros2_control/hardware")
    }


def is_mock(urdf: str) -> bool:
    """Tell whether a description is the driver's on mock hardware, which has no program to play."""
    return _MOCK_HARDWARE in urdf and PLANT_MARK not in urdf


def on_this_computer(address: str) -> bool:
    """Tell whether a robot's address is a loopback one. No name is looked up."""
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"
