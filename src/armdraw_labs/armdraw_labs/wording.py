"""Sentences that several labs' pages share, and figures put into words."""

import numpy as np
from numpy.typing import ArrayLike

TWO_LINK_ARM = (
    "The arm has two links and moves in a vertical plane, with x level from its shoulder and y up. "
    "Its joint angles are q = (q1, q2)."
)

PD = (
    "Each law works from the error e, the desired joint angles less the measured ones. The law pd "
    "applies the torque τ = Kp e + Kd ė, like a spring and a damper. The law pd-gravity adds g(q), "
    "the torque that holds the arm's weight."
)

COMPUTED_TORQUE = (
    "The law computed-torque asks for the desired acceleration plus Kp e + Kd ė, and uses a model "
    "of the arm to find the torque that gives it."
)

ADAPTIVE = (
    "The adaptive law keeps an estimate θ̂ of the unknown parameters θ, and applies the torque "
    "τ = Y θ̂ − K_D s. Here s = −(ė + Λ e) joins the error e and its rate into one signal, and Y, "
    "the regressor, is the torque that the motion needs for each unit of each parameter. The "
    "estimate changes at the rate −Γ Yᵀ s. K_D, Λ and Γ are gains."
)

JACOBIAN = (
    "The Jacobian J is the matrix that turns the joints' speeds into the velocity of the tip."
)

SINGULARITY = (
    "A singularity is a pose in which the tip cannot move in some direction, however the joints "
    "turn."
)


def span(values: ArrayLike) -> str:
    """Give an estimate to three digits if it holds still to 1%, and otherwise give its range."""
    low, high = float(np.min(values)), float(np.max(values))
    if high - low <= 0.01 * max(-low, high):
        return f"{(low + high) / 2:#.3g}".rstrip(".")
    # The range is rounded outward, at the first digit in which it moves.
    digits = max(-int(np.floor(np.log10(high - low))), 0)
    scale = 10.0**digits
    return (
        f"{np.floor(low * scale) / scale:.{digits}f} to {np.ceil(high * scale) / scale:.{digits}f}"
    )


def compared(value: float, other: float) -> str:
    """Say how ``value`` stands to ``other``, as in "3.2 times smaller than"."""
    low, high = sorted((value, other))
    if high <= 1.005 * low:
        return "the same as"
    word = "smaller" if value < other else "larger"
    if high < 1.5 * low:
        return f"{100 * abs(value / other - 1):.0f}% {word} than"
    if high > 1e6 * low:
        return f"over a million times {word} than"
    return f"{float(f'{high / low:.2g}'):g} times {word} than"
