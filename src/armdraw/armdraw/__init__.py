"""Make a robot arm draw, and try control laws on it. docs/python.md is the manual.

>>> import armdraw
>>> armdraw.simulate("square", size=20, controller="computed-torque").status
'done'
"""

from armdraw.results import Plan, Result, load
from armdraw.session import Session, draw
from armdraw.simulation import plan, simulate
from armdraw.sweeps import Sweep, sweep
from armdraw_bringup import __version__
from armdraw_common.errors import Refusal, RunFailure
from armdraw_controllers.controller import Gain, Gains, PerJoint, TorqueController
from armdraw_schemes.laws.cartesian_law import CartesianLaw, pose_error
from armdraw_trajectories.reference import Reference

__all__ = [
    "CartesianLaw",
    "Gain",
    "Gains",
    "PerJoint",
    "Plan",
    "Reference",
    "Refusal",
    "Result",
    "RunFailure",
    "Session",
    "Sweep",
    "TorqueController",
    "__version__",
    "draw",
    "load",
    "plan",
    "pose_error",
    "simulate",
    "sweep",
]
