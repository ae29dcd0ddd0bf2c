"""Identify how a joint trails its commands: τ ẏ(t) + y(t) = u(t − d)."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import least_squares
from scipy.signal import lfilter

from armdraw_common.errors import RunFailure
from armdraw_metrics.storage.run import Run
from armdraw_model.arrays import Array

STEP = 0.001
"""The model is simulated in steps of this, s."""

LONGEST = 0.2
"""The longest lag, and the longest delay, that are looked for, s."""

LEAST_TRAVEL = 0.01
"""A joint must turn this far for its lag to show, rad."""

NOISE = 1e-5
"""Errors beyond this, rad, count by their size and not its square, so stalls bend no fit."""

UNDISTURBED = 0.7
"""The share of the samples that the model must explain. Stalls of the computer spoil the rest."""


@dataclass(frozen=True)
class LagFit:
    """One joint's lag and delay, s, with what they were fitted to.

    Attributes:
        times: (n,), s.
        measured: The command less the measured angle, (n,), rad.
        modelled: The same by the model.
    """

    lag: float
    delay: float
    times: Array
    measured: Array
    modelled: Array

    @property
    def residual(self) -> float:
        """The root mean square of what the model leaves unexplained outside stalls, rad."""
        squares = np.sort((self.measured - self.modelled) ** 2)
        return float(np.sqrt(squares[: round(UNDISTURBED * len(squares))].mean()))


def fit_lag(times: Array, commands: Array, angles: Array) -> LagFit:
    """Fit the model's output to measured ``angles``, from rest. Each is (n,), in s or rad."""
    times = times - times[0]
    grid = np.arange(0, times[-1] + 2 * STEP, STEP)
    command = CubicSpline(times, commands - commands[0])

    def respond(lag: float, delay: float) -> Array:
        # The lag is exact for an input that is linear within each step.
        decay = np.exp(-STEP / lag)
        newer = 1 - lag * (1 - decay) / STEP
        delayed = command(np.clip(grid - delay, 0, times[-1]))
        output = lfilter([newer, 1 - decay - newer], [1, -decay], delayed)
        return commands[0] + np.interp(times, grid, output)

    def misfit(guess: Array) -> Array:
        lag, delay, offset = guess
        return (respond(lag, delay) + offset - angles) / NOISE

    bounds, scales = ([1e-6, 0, -np.inf], [LONGEST, LONGEST, np.inf]), [0.01, 0.01, 1e-3]
    best = least_squares(misfit, [0.02, 0.01, 0], bounds=bounds, x_scale=scales, loss="soft_l1")
    lag, delay, _ = map(float, best.x)
    return LagFit(lag, delay, times, commands - angles, commands - respond(lag, delay))


def fit_run(run: Run) -> dict[str, LagFit]:
    """Fit each joint of an untuned run of the IK scheme, whose reference is its command.

    Where the pen's spin is free, some joints need not move. Those are left out.
    """
    rows = run.flags("has_ref")
    times, fits, still = run.trace["time_s"][rows], {}, []
    for joint in run.arm.joint_names:
        commands = run.trace[f"{joint}_ref"][rows]
        if not len(commands) or np.ptp(commands) < LEAST_TRAVEL:
            still.append(joint)
            continue
        fits[joint] = fit = fit_lag(times, commands, run.trace[joint][rows])
        if fit.residual > max(0.3 * fit.measured.std(), 1e-4):
            raise RunFailure(
                f"A lag and a delay do not explain how {joint} moved, so the cell is left as it "
                "was. Check that nothing touches the arm, and close other programs. Then tune "
                "again."
            )
    if len(still) > (run.arm.dof // 2 if run.arm.dof > 2 and run.arm.spin_is_free else 0):
        raise RunFailure(f"{still[0]} hardly moved, so its lag is unknown. Raise --size.")
    return fits
