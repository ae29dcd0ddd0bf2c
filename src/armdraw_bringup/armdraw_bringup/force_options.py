"""Which sensor feels the pen, and when a drawing cannot be made with a set force."""

from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_model.cell import Cell
from armdraw_plant.plant_settings import PlantSettings
from armdraw_plant.rehearsal import SENSOR_FAULTS, parse_fault


def needs_sensor(settings: Settings) -> bool:
    """Tell whether the options make sense only with a sensor, and a sheet that pushes back."""
    fault = parse_fault(settings.fault)
    return bool(settings.force or settings.wrench or (fault and fault.kind in SENSOR_FAULTS))


def sensor_topic(settings: Settings, cell: Cell, plant: PlantSettings | None) -> str:
    """Name the topic of the sensor that can feel the paper, or give an empty name."""
    if not (cell.can_lift and _sheet_pushes_back(settings, plant)):
        return ""
    return settings.wrench or (names.WRENCH if cell.arm.robot.has_force_sensor else "")


def outside_sensor(settings: Settings) -> str:
    """Name the topic of a sensor whose axes and sign are known, as the arm's own one's are not."""
    return "" if settings.wrench == names.WRENCH else settings.wrench


def _sheet_pushes_back(settings: Settings, plant: PlantSettings | None) -> bool:
    target = settings.target
    if plant is None:
        return target.has_dynamics
    if needs_sensor(settings) and not target.uses_driver:  # The plant's node is then given a pen.
        return True
    return plant.has_contact


def check_force(settings: Settings, cell: Cell, plant: PlantSettings | None) -> None:
    """Refuse a sensor, or its fault, where there can be none, and a force that cannot be held."""
    if not needs_sensor(settings):
        return
    if not cell.can_lift:
        raise Refusal(f"The {cell.arm.name} cannot move its pen toward the paper. Use another arm.")
    if not settings.target.has_dynamics:
        raise Refusal("Mock hardware has no force sensor and no paper. Rehearse with --target sim.")
    if not settings.wrench:
        advice = (
            "Name an outside sensor's topic with --wrench, or draw on a map from armdraw probe."
        )
        cell.arm.robot.require("has_force_sensor", advice)
    if not _sheet_pushes_back(settings, plant):
        raise Refusal("This plant has no pen that could feel the paper. Use --plant warped.")
    if not settings.force:
        return
    if settings.controller != "servo":
        raise Refusal(
            "--force corrects the pen's height in every cycle, through the robot's own position "
            "loop. Use --controller servo."
        )
    if settings.air or settings.ramp:
        raise Refusal("--force sets the pen's height itself. Leave out --air and --ramp, or it.")
    if 2 * settings.force > cell.safety.max_force:
        raise Refusal(
            f"A force of {settings.force:g} N is over half of the {cell.safety.max_force:g} N at "
            "which the arm stops. Lower --force, or raise max_force_n in the cell file."
        )
