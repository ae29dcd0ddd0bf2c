"""Find torque laws by name, and guard the arm against them."""

import math
from typing import TYPE_CHECKING

import numpy as np

from armdraw_common import plugins
from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.controller import TorqueController
from armdraw_controllers.gains import GainsSource, load_gains
from armdraw_model.arrays import Array

if TYPE_CHECKING:
    from armdraw_model.dynamics import Dynamics

GROUP = "armdraw.controllers"


class Guarded(TorqueController):
    """A plugin whose exceptions and unusable torques become a ``RunFailure`` with its name."""

    def __init__(self, name: str, law: TorqueController) -> None:
        super().__init__(law.dynamics, law.gains, law.period)
        self.name = name
        self.law = law
        self.estimates, self.estimate_names = law.estimates, law.estimate_names
        self._shape = (law.dynamics.dof,)

    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        try:
            torque = np.asarray(self.law.torque(q, v, q_d, v_d, a_d), dtype=float)
        except (Exception, SystemExit) as error:
            cause = plugins.describe(error)
            raise RunFailure(f"The controller {self.name} raised {cause}") from error
        if torque.shape != self._shape or not math.isfinite(sum(torque.tolist())):
            raise RunFailure(
                f"The controller {self.name} returned {torque}. "
                f"It must return {self._shape[0]} finite torques, one for each joint."
            )
        self.estimates = self.law.estimates
        return torque


def controller_names() -> list[str]:
    """Return the names of all installed plugins, without importing any."""
    return sorted(plugins.installed(GROUP).names)


def controller_type(name: str) -> type[TorqueController]:
    """Return the class of an installed plugin, or of ``file.py:Class``."""
    return plugins.find("controller", name, GROUP, TorqueController)  # type: ignore[type-abstract]


def load_controller(
    name: str, dynamics: "Dynamics", robot: str, period: float, gains: GainsSource = None
) -> Guarded:
    """Return the plugin ``name``, set up for ``robot`` and to be called every ``period``, s.

    ``gains``, a mapping or a YAML file, overrides single keys of the shipped gains.
    """
    law_type = controller_type(name)
    try:
        checked = load_gains(name, law_type.gains_type, robot, dynamics, gains)
        return Guarded(name, law_type(dynamics, checked, period))
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(f"The controller {name} cannot start: {plugins.describe(error)}") from error
