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
        rates: The (10, 10) Γ for which ``project`` is shortest in the norm of Γ⁻¹, scaled so that
            the mass has the rate 1. With that Γ, projecting never raises the Lyapunov function.
    """

    def __init__(self, nominal: Array, size: float, margin: float) -> None:
        self._to_matrix = np.array([pseudo_inertia(unit, size).ravel() for unit in np.eye(10)])
        self._to_parameters = np.linalg.pinv(self._to_matrix)
        matrices = nominal.dot(self._to_matrix).reshape(-1, 4, 4)
        self._caps = np.linalg.eigvalsh(matrices)[:, -1] + margin
        self.rates = self._to_parameters.T @ self._to_parameters
        self._sizes = np.linalg.norm(self._to_matrix, axis=1)
        # The parameters when they were last looked at, and the share of its link's way to the
        # set's edge that a unit of each may take.
        self._seen, self._shares = np.full(nominal.size, np.nan), np.ones(nominal.size)

    def project(self, parameters: Array) -> None:
        """Move ``parameters``, (10 n,), to the nearest members of the set, in place.

        No eigenvalue moves further than its matrix does (Weyl), so they are seldom found anew.
        """
        if abs(parameters - self._seen).dot(self._shares) < 1:
            return
        matrices = parameters.reshape(-1, 10).dot(self._to_matrix).reshape(-1, 4, 4)
        values, vectors = np.linalg.eigh(matrices)
        room = np.minimum(values[:, 0], self._caps - values[:, -1])
        if min(room.tolist()) < 0:
            clipped = np.minimum(np.maximum(values, 0.0), self._caps[:, None])
            nearest = (vectors * clipped[:, None]) @ vectors.swapaxes(1, 2)
            parameters[:] = nearest.reshape(-1, 16).dot(self._to_parameters).ravel()
        self._seen = parameters.copy()
        self._shares = (self._sizes / np.maximum(room, 1e-30)[:, None]).ravel()
