"""A run's two laws, its scheme and its controller, and which of the user's gains is for which."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_controllers.controller import Gains
from armdraw_controllers.gains import checked_gains, read_gains
from armdraw_controllers.plugins import controller_names, controller_type, load_controller
from armdraw_model.catalog import CATALOG
from armdraw_model.cell import Cell
from armdraw_schemes import catalog

ROLES = ("scheme", "controller")


class Laws:
    """The laws of these names, with the user's ``gains`` shared out between them.

    A gain goes to the law that has one of its name. A section holds the gains for one robot, one
    law or one of the ``ROLES``, and overrides those outside it.

    Attributes:
        given: By role, the gains that the user set.
    """

    def __init__(self, scheme: str, controller: str, gains: str, robot: str) -> None:
        self._names = {"scheme": scheme, "controller": controller}
        self._robot, self._scheme = robot, catalog.law_type(scheme)
        self._types: dict[str, type[Gains]] = {
            "scheme": catalog.gains_type(self._scheme),
            "controller": Gains
            if controller == "servo"
            else controller_type(controller).gains_type,
        }
        self.given: dict[str, dict[str, Any]] = {role: {} for role in ROLES}
        self._share(read_gains(gains))

    def has(self, key: str) -> bool:
        """Tell whether a key is a gain of either law, or a section for one."""
        return bool(self._owners(key) or self._roles(key))

    def _owners(self, key: str) -> list[str]:
        return [role for role in ROLES if key in self._types[role].model_fields]

    def _roles(self, key: str) -> list[str]:
        names = self._names.items()
        return [role for role, name in names if key in (role, plugins.short_name(name))]

    def _share(self, gains: Mapping[str, Any], role: str = "") -> None:
        sections = {
            key: value
            for key, value in gains.items()
            if isinstance(value, Mapping) and not self._owners(key)
        }
        for key, value in gains.items():
            if key not in sections:
                self.given[role or self._owner(key)][key] = value
        if (robots := [key for key in sections if key in CATALOG]) and self._robot not in robots:
            raise Refusal(f"The gains need a section {self._robot}, beside {', '.join(robots)}.")
        for key, section in sections.items():
            if key == self._robot:
                self._share(section, role)
            elif self._roles(key):
                self._share(section, self._roles(key)[-1])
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

    def in_effect(self, cell: Cell, hardware_torque: bool = False) -> dict[str, dict[str, Any]]:
        """Set both laws up, or refuse. Return all their gains, as summary.json keeps them."""
        scheme, controller = self._names.values()
        checked = {}
        if self._scheme:
            catalog.make_law(scheme, self._scheme, cell, self.given["scheme"])
        checked["scheme_gains"] = checked_gains(
            self._types["scheme"], self.given["scheme"], cell.arm.dof, f"The gains of {scheme}"
        )
        if controller == "servo":
            checked_gains(Gains, self.given["controller"], cell.arm.dof, "The gains of servo")
        elif hardware_torque:
            from armdraw_controllers.hardware_law import HardwareLaw

            law = HardwareLaw(cell, controller, self.given["controller"]).fresh()
            checked["controller_gains"] = law.gains
        else:
            from armdraw_model.dynamics import Dynamics

            law = load_controller(
                controller, Dynamics(cell), self._robot, 0.001, self.given["controller"]
            )
            checked["controller_gains"] = law.gains
        return {key: plain(dict(gains)) for key, gains in checked.items() if dict(gains)}


def plain(value: Any) -> Any:
    """Return a value with lists and Python's numbers in the place of NumPy's, as JSON needs."""
    if isinstance(value, Mapping | Gains):
        return {str(key): plain(item) for key, item in dict(value).items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
