"""Iterative learning on one joint whose servo rings: two textbook laws, and that of --learn."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import Field

from armdraw_common.options import option
from armdraw_core.correction import STEP, through
from armdraw_labs.options import LabOptions
from armdraw_labs.outcome import Outcome, Results, Term
from armdraw_labs.plots import key_below, log_plot, panels
from armdraw_metrics.reports.page import Section
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_plant.plant_settings import PlantSettings
from armdraw_plant.robot import SimulatedRobot
from armdraw_trajectories.learning import law

TURN, MOVE, REST = 0.1, 0.4, 0.4
"""The joint turns so far and back, rad, in moves that take so long, between rests, s."""

RUNAWAY = 0.5
"""A law is stopped once it would add this much to the command, rad."""

EXPERIMENT = (
    f"The UR5's first joint turns {TURN:g} rad and back, again and again. Its servo G has a delay "
    "of 8 ms, a lag and a resonance, and no law is told of them. In trial k the command is the "
    "target plus a correction c, and the error e is the target less the measured angle.\n\n"
    "plain: c ← c + γ e(t). filtered: c ← Q (c + γ e(t + δ)), which reads the error a lead δ "
    "ahead, and where Q is a low-pass filter with no phase. inverse: c ← c + F e, softened, where "
    "F is the filter that best turned the measured motions into their commands. That is the law "
    "of armdraw draw --learn."
)
TERMS = {
    "first_error": Term("mrad", "The largest error in the first trial, with no correction."),
    "best_error": Term("mrad", "The largest error in the best trial."),
    "best_trial": Term("", "Which trial that was."),
    "last_error": Term("mrad", "The largest error in the last trial."),
}

Update = Callable[[Array, Array], Array]
"""Gives the next correction from the last and its error, each (n, 1), rad."""


class Options(LabOptions):
    """One joint repeats a motion, and three laws correct its command from each trial's error.

    Example: armdraw lab learning --lead 0.02 --cutoff 20 --trials 30
    """

    trials: Annotated[int, Field(ge=2, le=200)] = option(12, "How many each law has.")
    gain: Annotated[float, Field(ge=0, le=5)] = option(0.8, "γ of the textbook laws.")
    lead: Annotated[float, Field(ge=0, le=0.2)] = option(0.05, "δ of the filtered law, s.")
    cutoff: Annotated[float, Field(ge=0.5, le=60)] = option(10, "Where its Q is a half, Hz.")
    resonance: Annotated[float, Field(ge=0.5, le=50)] = option(7, "The servo's, Hz.")
    damping: Annotated[float, Field(ge=0.01, le=2)] = option(0.35, "That mode's damping ratio.")
    lag: Annotated[float, Field(ge=0, le=0.1)] = option(0.03, "The servo's time constant, s.")
    noise: Annotated[float, Field(ge=0, le=1e-3)] = option(5e-6, "The encoder's, one sigma, rad.")


def run(options: Options) -> Outcome:
    """Let each law learn the same motion from nothing."""
    times = STEP * np.arange(round((2 * MOVE + 3 * REST) / STEP) + 1, dtype=np.float64)
    there, back = (np.clip((times - start) / MOVE, 0, 1) for start in (REST, MOVE + 2 * REST))
    target = TURN * (_quintic(there) - _quintic(back))[:, None]
    updates: dict[str, Update] = {
        "plain": lambda correction, error: correction + options.gain * error,
        "filtered": lambda correction, error: _filtered_update(options, correction, error),
        "inverse": _inverse_update(target),
    }
    errors = {name: 1000 * _learn(options, target, update) for name, update in updates.items()}
    worst = {name: np.abs(each).max(axis=1) for name, each in errors.items()}
    results: Results = {
        name: {
            "first_error": float(curve[0]),
            "best_error": float(curve.min()),
            "best_trial": int(curve.argmin()) + 1,
            "last_error": float(curve[-1]),
        }
        for name, curve in worst.items()
    }
    ends = ", ".join(f"{curve[-1]:.3g} mrad under {name}" for name, curve in worst.items())
    finding = f"The largest error begins at {worst['plain'][0]:.3g} mrad, and ends at {ends}."
    tables = {
        name: {"time_s": times, "target": target[:, 0]}
        | {f"error{number}": trial / 1000 for number, trial in enumerate(each, 1)}
        for name, each in errors.items()
    }
    sections = [_curves(options, worst), _signals(times, errors), _factors(options)]
    return Outcome(finding, results, sections, tables, EXPERIMENT, TERMS)


def _quintic(x: Array) -> Array:
    return x**3 * (10 - 15 * x + 6 * x**2)


def _lead_and_filter(options: Options, hertz: Array) -> tuple[Array, Array]:
    return np.exp(2j * np.pi * hertz * options.lead), 1 / (1 + (hertz / options.cutoff) ** 4)


def _filtered_update(options: Options, correction: Array, error: Array) -> Array:
    length = 2 * len(error)  # The zeros keep the end from wrapping round to the start.
    ahead, low_pass = _lead_and_filter(options, np.fft.rfftfreq(length, STEP).astype(float))
    old, wrong = np.fft.rfft([correction[:, 0], error[:, 0]], length)
    return np.fft.irfft(low_pass * (old + options.gain * ahead * wrong))[: len(error), None]


def _inverse_update(target: Array) -> Update:
    inverse, ones = law.Inverse(), np.ones(len(target))

    def update(correction: Array, error: Array) -> Array:
        inverse.add(target + correction, target - error)
        return law.next_correction(correction, -error, inverse.taps, ones, lambda _: 0 * ones)

    return update


def _learn(options: Options, target: Array, update: Update) -> Array:
    """Return each trial's error, (trials, n), rad."""
    servo = PlantSettings(
        servo_delay_cycles=1,
        servo_lag_s=options.lag,
        servo_resonance_hz=options.resonance,
        servo_damping=options.damping,
        position_noise_rad=options.noise,
    )
    cell = load_cell()
    home, first_joint = np.array(cell.arm.home), np.eye(cell.arm.dof)[:1]
    robot = SimulatedRobot(cell, servo, "servo", home, gravity=True)
    correction, errors = np.zeros_like(target), list[Array]()
    while len(errors) < options.trials and np.abs(correction).max() < RUNAWAY:
        command = through(home + (target + correction) @ first_joint)
        states = np.stack([command.values, command.rates], axis=1)
        robot.place(home)
        measured = [robot.q[0]]
        for span in np.concatenate([states[:-1], states[1:]], axis=1):
            robot.follow(span)
            measured.append(robot.q[0])
        errors.append(target[:, 0] + home[0] - measured)
        correction = update(correction, errors[-1][:, None])
    return np.array(errors)


def _curves(options: Options, worst: dict[str, Array]) -> Section:
    figure, (axes,) = panels("", xlabel="trial's number", ylabel="largest error, mrad")
    text = ""
    for name, curve in worst.items():
        log_plot(axes, np.arange(1, len(curve) + 1), curve, "o-", label=name)
        if curve[-1] > 2 * curve.min():
            text += f"{name} is best in trial {curve.argmin() + 1}, and then its error grows. "
        if len(curve) < options.trials:
            text += f"{name} was stopped, as its correction passed {RUNAWAY:g} rad. "
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    key_below(figure, axes)
    text += "No law can go below the encoder's noise, which does not repeat."
    return Section("The error by trial", text, figure)


def _signals(times: Array, errors: dict[str, Array]) -> Section:
    figure, row = panels(*errors)
    for axes, trials in zip(row, errors.values(), strict=True):
        axes.plot(times, trials[-1])
        axes.set_ylabel("error, mrad")
    text = "Each plot has its own scale. An error that grows does so at one frequency."
    return Section("What is left in the last trial", text, figure)


def _factors(options: Options) -> Section:
    hertz = np.geomspace(0.3, 60, 400)
    s, ratio = 2j * np.pi * hertz, hertz / options.resonance
    servo = (
        np.exp(-STEP * s) / (1 + options.lag * s) / (1 - ratio**2 + 2j * options.damping * ratio)
    )
    ahead, low_pass = _lead_and_filter(options, hertz)
    factors = {
        "plain": np.abs(1 - options.gain * servo),
        "filtered": np.abs(low_pass * (1 - options.gain * ahead * servo)),
    }
    figure, (axes,) = panels("", xlabel="frequency, Hz", ylabel="factor per trial, no unit")
    text = (
        "In theory, each trial multiplies a frequency's distance from its final error by "
        "|Q (1 − γ e^(jωδ) G)|. A law converges if that is under 1 everywhere. Where Q is under 1, "
        "some error stays for good."
    )
    for name, factor in factors.items():
        axes.semilogx(hertz, factor, label=name)
        text += f" For {name} it peaks at {factor.max():.2f}, at {hertz[factor.argmax()]:.1f} Hz."
    axes.axhline(1, color="black", linestyle=":")
    key_below(figure, axes)
    return Section("Why a law converges", text, figure)
