"""The textbook costs of following a joint reference."""

import numpy as np
from numpy.typing import ArrayLike

COST_UNITS = {"J_e": "rad² s", "J_max": "rad", "J_tau": "N² m² s"}


def tracking_costs(
    times: ArrayLike,
    errors: ArrayLike,
    torques: ArrayLike | None,
    weights: ArrayLike | None = None,
) -> dict[str, float | None]:
    """Return J_e = ∫ eᵀQe dt, J_max = max ‖e‖ and J_tau = ∫ τᵀτ dt.

    Each sample holds until the next, and the last for as long as the one before it, so that n
    samples a step dt apart cover n dt.

    Args:
        times: (n,), s.
        errors: (n, dof), or (n,) for one joint, rad.
        torques: Likewise, N m. With None, J_tau is None.
        weights: Q, (dof, dof), or its diagonal. By default the identity.
    """
    steps = np.diff(np.asarray(times, dtype=float))
    steps = np.append(steps, steps[-1] if len(steps) else 0.0)
    error = np.asarray(errors, dtype=float).reshape(len(steps), -1)
    weight = np.asarray(1.0 if weights is None else weights, dtype=float)
    weighted = error @ weight if weight.ndim == 2 else error * weight
    effort = None
    if torques is not None:
        torque = np.asarray(torques, dtype=float).reshape(len(steps), -1)
        effort = float(np.einsum("ij,ij->i", torque, torque) @ steps)
    return {
        "J_e": float(np.einsum("ij,ij->i", weighted, error) @ steps),
        "J_max": float(np.sqrt(np.einsum("ij,ij->i", error, error).max())),
        "J_tau": effort,
    }
