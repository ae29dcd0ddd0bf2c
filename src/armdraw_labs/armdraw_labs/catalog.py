"""The labs by name. Listing them imports none."""

from importlib import import_module
from types import ModuleType

from armdraw_common.errors import Refusal

LABS = {
    "pd-vs-ct": "PD against computed torque on the 2-link arm",
    "adaptive-pendulum": "Slotine and Li's adaptive law on a pendulum",
    "adaptive-payload": "The UR5 learns an unknown payload",
    "gravity": "PD with and without gravity compensation",
    "step-response": "One joint's answer to a step, under any law",
    "frequency-response": "One joint's loop by frequency, and its margins, under any law",
    "impedance": "A stiff and a soft pen on a warped sheet",
    "learning": "Three ways to learn a ringing servo's command by repeating a motion",
    "profiles": "Cubic against quintic, and joint space against Cartesian space",
    "workspace": "The 2-link arm's reach, IK branches and manipulability",
    "pick-and-place": "Waypoints, analytic IK, quintic moves and PD",
    "circle": "PD against computed torque on ever faster circles",
    "singularity-edge": "The pseudo-inverse against damped least squares at full reach",
    "jacobian": "The UR5's Jacobian against finite differences, and its FK against DH",
    "manipulability": "Three measures of the distance to the UR5's singularities",
    "ik-steps": "How the step size decides numerical IK's convergence",
}


def load_lab(name: str) -> ModuleType:
    """Return the lab's module, which has ``Options`` and ``run``."""
    if name not in LABS:
        raise Refusal(f"There is no lab {name!r}. Choose from: {', '.join(LABS)}.")
    return import_module(f"armdraw_labs.labs.{name.replace('-', '_')}")
