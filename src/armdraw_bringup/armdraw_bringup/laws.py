"""A run's two laws, its scheme and its controller, and which of the user's gains is for which."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from armdraw_bringup.force_options import outside_sensor
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_controllers.controller import Gains
from armdraw_controllers.gains import checked_gains, plain
from armdraw_controllers.plugins import controller_names, controller_type, load_controller
from armdraw_model.catalog import CATALOG
from armdraw_model.cell import Cell
from armdraw_schemes.laws import catalog

ROLES = ("scheme", "controller")

GainsByRole = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Law:
    """A scheme or a controller that is known to start.

    Attributes:
        given: The gains that the user set.
        gains: All its gains, as summary.json keeps them.
        feels_for_paper: As a ``TorqueController`` declares it.
    """

    name: str
    given: dict[str, Any]
    gains: dict[str, Any]
    feels_for_paper: bool = False


def load_laws(settings: Settings, cell: Cell, on_hardware: bool) -> tuple[Law, Law]:
    """Set the scheme and the controller up once with their gains, or refuse."""
    given = GainOwners(settings, cell.arm.name).share(settings.gains)
    if settings.transpose_steps:
        given["scheme"]["steps"] = settings.transpose_steps
    name = settings.controller
    feels = name != "servo" and controller_type(name).feels_for_paper and cell.can_lift
    if feels and (on_hardware or settings.scheme != "ik"):
        raise Refusal(
            f"{name} lets the pen leave its path to find the paper, which a streaming scheme would "
            "undo and a robot's guard would stop. Use --scheme ik in a simulation, without "
            "--hardware-torque."
        )
    scheme = _scheme_gains(settings.scheme, cell, given["scheme"])
    controller = _controller_gains(settings, cell, given["controller"], on_hardware)
    return (
        Law(settings.scheme, given["scheme"], plain(scheme)),
        Law(name, given["controller"], plain(controller), feels),
    )


def _scheme_gains(name: str, cell: Cell, given: Mapping[str, Any]) -> Gains:
    if law := catalog.law_type(name):
        catalog.make_law(name, cell, given)
    return checked_gains(catalog.gains_type(law), given, cell.arm.dof, f"The gains of {name}")


def _controller_gains(
    settings: Settings, cell: Cell, given: Mapping[str, Any], on_hardware: bool
) -> Gains:
    if (name := settings.controller) == "servo":
        return checked_gains(Gains, given, cell.arm.dof, "The gains of servo")
    # Pinocchio is slow to import, and the servo does without it.
    from armdraw_controllers.hardware_law import HardwareLaw
    from armdraw_model.dynamics import Dynamics

    if on_hardware:
        return HardwareLaw(cell, name, given, bool(outside_sensor(settings))).fresh().gains
    return load_controller(name, Dynamics(cell), cell.arm.name, 0.001, given).gains


class GainOwners:
    """Knows which of the user's gains is for the scheme, and which for the controller.

    A gain goes to the law that has one of its name. A section holds the gains for one robot, one
    law or one of the ``ROLES``, and overrides those outside it.
    """

    def __init__(self, settings: Settings, robot: str) -> None:
        self._robot, controller = robot, settings.controller
        self._names = {"scheme": settings.scheme, "controller": controller}
        self._types: dict[str, type[Gains]] = {
            "scheme": catalog.gains_type(catalog.law_type(settings.scheme)),
            "controller": Gains
            if controller == "servo"
            else controller_type(controller).gains_type,
        }

    def share(self, gains: Mapping[str, Any]) -> GainsByRole:
        """Share gains out between the two laws."""
        shares: GainsByRole = {role: {} for role in ROLES}
        self._share(gains, shares)
        return shares

    def has(self, key: str) -> bool:
        """Tell whether a key is a gain of either law, or a section for one."""
        return bool(self._owners(key) or self._roles(key))

    def _owners(self, key: str) -> list[str]:
        return [role for role in ROLES if key in self._types[role].model_fields]

    def _roles(self, key: str) -> list[str]:
        names = self._names.items()
        return [role for role, name in names if key in (role, plugins.short_name(name))]

    def _share(self, gains: Mapping[str, Any], shares: GainsByRole, role: str = "") -> None:
        sections = {
            key: value
            for key, value in gains.items()
            if isinstance(value, Mapping) and not self._owners(key)
        }
        for key, value in gains.items():
            if key not in sections:
                shares[role or self._owner(key)][key] = value
        if (robots := [key for key in sections if key in CATALOG]) and self._robot not in robots:
            raise Refusal(f"The gains need a section {self._robot}, beside {', '.join(robots)}.")
        for key, section in sections.items():
            if key == self._robot:
                self._share(section, shares, role)
            elif self._roles(key):
                self._share(section, shares, self._roles(key)[-1])
            elif key not in (
                *CATALOG,
                *controller_names(),
                *plugins.installed(catalog.GROUP).names,
            ):
                raise Refusal(
                    f"The gains have a section {key}, which is no robot or law. This run's laws "
                    f"are {' and '.join(map(plugins.short_name, self._names.values()))}."
                )

    def _owner(self, key: str) -> str:
        owners = self._owners(key)
        if len(owners) > 1:
            raise Refusal(f"Both laws have a gain {key}. Write scheme.{key} or controller.{key}.")
        if owners:
            return owners[0]
        known = [name for each in self._types.values() for name in each.model_fields]
        laws = " and ".join(self._names.values())
        if not known:
            raise Refusal(f"{laws} have no --gains. Name another --scheme or --controller.")
        raise Refusal(f"Under {laws}, {key} is not one of the gains ({', '.join(known)}).")
