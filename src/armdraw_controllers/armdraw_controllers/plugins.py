"""Find torque laws by name among the installed packages, and guard the arm against them."""

import math
import traceback
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

import numpy as np

from armdraw_controllers.controller import TorqueController
from armdraw_controllers.gains import GainsSource, load_gains
from armdraw_model.arrays import Array
from armdraw_model.errors import Refusal, RunFailure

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
            raise RunFailure(f"The controller {self.name} raised {_describe(error)}") from error
        if torque.shape != self._shape or not math.isfinite(sum(torque.tolist())):
            raise RunFailure(
                f"The controller {self.name} returned {torque}. "
                f"It must return {self._shape[0]} finite torques, one for each joint."
            )
        self.estimates = self.law.estimates
        return torque


def controller_names() -> list[str]:
    """Return the names of all installed plugins, without importing any."""
    return sorted(entry_points(group=GROUP).names)


def load_controller(
    name: str, dynamics: "Dynamics", robot: str, period: float, gains: GainsSource = None
) -> Guarded:
    """Return the plugin ``name``, set up for ``robot`` and to be called every ``period``, s.

    ``gains``, a mapping or a YAML file, overrides single keys of the shipped gains.
    """
    installed = entry_points(group=GROUP, name=name)
    targets = sorted({entry.value for entry in installed})
    if not targets:
        raise Refusal(
            f"No controller plugin is called {name!r}. Installed: {', '.join(controller_names())}."
        )
    if len(targets) > 1:
        raise Refusal(f"{' and '.join(targets)} are both called {name}. Rename or remove one.")
    try:
        law_type = installed[name].load()
        if not (isinstance(law_type, type) and issubclass(law_type, TorqueController)):
            raise Refusal(f"The controller {name}, {targets[0]}, must subclass TorqueController.")
        checked = load_gains(name, law_type.gains_type, robot, dynamics.dof, gains)
        return Guarded(name, law_type(dynamics, checked, period))
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(f"The controller {name} cannot start: {_describe(error)}") from error


def _describe(error: BaseException) -> str:
    """Name an exception and the line that raised it, as users see no traceback."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"
