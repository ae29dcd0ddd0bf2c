"""What a torque plugin is: a ``TorqueController`` with a ``torque`` method, and its ``Gains``."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from armdraw_model.arrays import Array

if TYPE_CHECKING:
    from armdraw_model.dynamics import Dynamics


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false")
    return value


def _as_list(value: object) -> object:
    return list(value) if isinstance(value, list | tuple | np.ndarray) else [value]


def _one_per_joint(values: list[float], info: ValidationInfo) -> Array:
    dof = info.context["dof"] if info.context else len(values)
    if len(values) not in (1, dof):
        raise ValueError(f"give one number, or one for each of the {dof} joints")
    return np.full(dof, values)


Gain = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_not_a_switch)]
"""One number, zero or more."""

if TYPE_CHECKING:
    PerJoint = Any
else:
    PerJoint = Annotated[list[Gain], BeforeValidator(_as_list), AfterValidator(_one_per_joint)]
    """Written as one number or as one for each joint; the law gets an array, (dof,)."""


class Gains(BaseModel):
    """A law's settings: one field for each key of its YAML file, with a default."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, validate_default=True, allow_inf_nan=False
    )


class TorqueController(ABC):
    """A control law. Register a subclass in the entry point group ``armdraw.controllers``.

    Attributes:
        gains_type: The ``Gains`` subclass that describes this law's settings.
        feels_for_paper: Set this if the law presses the pen on the sheet, wherever that is. A
            simulated sheet then pushes back, and the pen may use all of its spring's travel.
        dynamics: The arm's nominal model, which knows nothing of friction or a payload. Its
            ``pen(q, v)`` is the pen's pose, twist and Jacobian, and ``pen(q_d, v_d)`` the path's.
        gains: An instance of ``gains_type``.
        period: The time between two calls of ``torque``, s.
        measured_force: The force on the pen, (3,) in the axes of ``paper``, N, or None without a
            sensor. Whatever runs the law sets it before each of the driver's cycles.
        estimates: What the law has learnt so far, (k,), or None. The plant publishes it.
        estimate_names: A name for each estimate.
    """

    gains_type: ClassVar[type[Gains]] = Gains
    feels_for_paper: ClassVar[bool] = False
    measured_force: Array | None = None
    estimates: Array | None = None
    estimate_names: tuple[str, ...] = ()

    def __init__(self, dynamics: "Dynamics", gains: Any, period: float) -> None:
        self.dynamics = dynamics
        self.gains = gains
        self.period = period

    @abstractmethod
    def torque(self, q: Array, v: Array, q_d: Array, v_d: Array, a_d: Array) -> Array:
        """Return the torques for the next period, (dof,), N m.

        ``q`` and ``v`` are the measured angles and speeds, and ``q_d``, ``v_d`` and ``a_d`` the
        reference's angles, speeds and accelerations, each (dof,). Do not write to them.
        """
