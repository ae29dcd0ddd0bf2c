"""The link parameters that a real body can have, and the nearest such to an estimate.

Ten parameters belong to a body if and only if its pseudo-inertia, ∫ [r; 1] [r; 1]ᵀ dm, has no
negative eigenvalue. With r in units of a link's size, the eigenvalues are in kg, so a cap on them
bounds all ten. That set is convex, and clipping the eigenvalues projects onto it.
"""

import numpy as np

from armdraw_model.arrays import Array


def pseudo_inertia(parameters: Array, size: float) -> Array:
    """Return one link's (4, 4) pseudo-inertia, kg, with lengths in units of ``size``, m."""
    mass, mx, my, mz, ixx, ixy, iyy, ixz, iyz, izz = parameters
    inertia = np.array([[ixx, ixy, ixz], [ixy, iyy, iyz], [ixz, iyz, izz]])
    second_moments = (np.trace(inertia) / 2 * np.eye(3) - inertia) / size**2
    first_moments = np.array([[mx, my, mz]]) / size
    return np.block([[second_moments, first_moments.T], [first_moments, mass]])


class PhysicalLinks:
    """The bodies whose pseudo-inertia is at most ``margin``, kg, above the ``nominal`` (n, 10).

    Attributes:
        rates: The (10, 10) Γ for which ``nearest`` is nearest in the norm of Γ⁻¹, scaled so that
            the mass has the rate 1. With that Γ, projecting never raises the Lyapunov function.
    """

    def __init__(self, nominal: Array, size: float, margin: float) -> None:
        self._to_matrix = np.array([pseudo_inertia(unit, size).ravel() for unit in np.eye(10)])
        self._to_parameters = np.linalg.pinv(self._to_matrix)
        self._cap = np.linalg.eigvalsh(self._matrices(nominal))[:, -1:] + margin
        self.rates = self._to_parameters.T @ self._to_parameters

    def nearest(self, parameters: Array) -> Array:
        """Return the members of the set that are nearest to ``parameters``, (n, 10)."""
        values, vectors = np.linalg.eigh(self._matrices(parameters))
        values = np.minimum(np.maximum(values, 0.0), self._cap)
        matrices = (vectors * values[:, None, :]) @ vectors.transpose(0, 2, 1)
        return matrices.reshape(-1, 16) @ self._to_parameters

    def _matrices(self, parameters: Array) -> Array:
        return (parameters @ self._to_matrix).reshape(-1, 4, 4)
