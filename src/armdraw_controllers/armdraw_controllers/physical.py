"""The link parameters that a real body can have, and the nearest such to an estimate.

Ten parameters belong to a body if and only if its pseudo-inertia, ∫ [r; 1] [r; 1]ᵀ dm, has no
negative eigenvalue. With r in units of a link's size, the eigenvalues are in kg, so a cap on them
bounds all ten. That set is convex, and clipping the eigenvalues projects onto it.
"""

import math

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
        # Each link's matrix when it was last looked at, and how far inside the set that was.
        self._seen, self._room = np.zeros((len(nominal), 16)), [0.0] * len(nominal)

    def project(self, parameters: Array) -> None:
        """Move ``parameters``, (n, 10), to the nearest members of the set, in place.

        No eigenvalue moves further than its matrix does (Weyl), so few need to be found anew.
        """
        matrices = parameters.dot(self._to_matrix)
        for link, move in enumerate((matrices - self._seen).tolist()):
            if math.hypot(*move) < self._room[link]:
                continue
            values, vectors = np.linalg.eigh(matrices[link].reshape(4, 4))
            cap = self._caps[link]
            self._seen[link], self._room[link] = matrices[link], min(values[0], cap - values[-1])
            if self._room[link] < 0:
                clipped = np.minimum(np.maximum(values, 0.0), cap)
                nearest = (vectors * clipped).dot(vectors.T)
                parameters[link] = nearest.ravel().dot(self._to_parameters)
