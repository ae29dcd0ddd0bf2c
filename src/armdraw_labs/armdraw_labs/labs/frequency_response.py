"""One joint's loop by frequency, and its margins of stability, measured under any law."""

from typing import Any, NamedTuple

import numpy as np

from armdraw_common.options import option
from armdraw_labs.joint_loop import SERVO, JointLoop, LoopOptions
from armdraw_labs.outcome import Outcome, Term
from armdraw_labs.plots import key_below, panels
from armdraw_metrics.reports.page import Section
from armdraw_model.arrays import Array
from armdraw_model.dynamics import Dynamics
from armdraw_plant.physics import STEP

SINES, PERIODS = 80, 3
"""About so many sines are added up. Their sum is repeated, and its last period is measured."""

WIDEST = 0.002
"""No sine of the command is larger than this, rad."""

FASTEST = 100.0
"""Nor is any faster than this, Hz, or than 0.4 of the rate at which the law gets commands."""

UNSTEADY = 0.3
"""A loop whose last two periods differ by this share of their size has not settled."""

EXPERIMENT = (
    "The law holds the arm in its home pose. A sum of sines d is added to its torque τ at one "
    "joint, while the other joints' loops stay closed. The loop gain at each frequency is then "
    "L = −τ / (τ + d). The loop would oscillate if L were −1, and the margins say how far it is "
    "from that.\n\nIn a second run the sines are in the joint's command, with their speed fed "
    "forward but not their acceleration. The joint's angle over the command is the closed "
    f"loop's response T.\n\n{SERVO}"
)
TERMS = {
    "linear": Term("", "Whether the loop settled with no motor at its limit, and was measured."),
    "crossover_hz": Term("Hz", "Where |L| falls through 1."),
    "phase_margin": Term("°", "How far L's phase is from −180° there."),
    "delay_margin_ms": Term("ms", "The added delay that would use that up."),
    "gain_margin": Term("dB", "How much higher the gain could be, where L's phase is −180°."),
    "peak_sensitivity": Term("", "The largest 1 / |1 + L|: how much the loop can amplify noise."),
    "bandwidth_hz": Term("Hz", "Where |T| first falls by 3 dB. A dash if it does not."),
}


class Options(LoopOptions):
    """Sums of sines measure one joint's loop gain, its margins and its closed loop's response.

    Example: armdraw lab frequency-response --controllers computed-torque --gains kp=900,kd=30
    """

    amplitude: float = option(0.5, "Of each sine, as an acceleration, rad/s².", ge=1e-6, le=100)
    lowest: float = option(0.5, "About the lowest frequency, Hz.", ge=0.02, le=10)


class Bode(NamedTuple):
    """A complex ``gain`` (n,) at rising frequencies ``hz`` (n,)."""

    hz: Array
    gain: np.ndarray

    @property
    def decibels(self) -> Array:
        return 20 * np.log10(np.maximum(np.abs(self.gain), 1e-12))

    @property
    def degrees(self) -> Array:
        """The phase, without jumps, and between −270° and 90° where the gain is nearest to 1."""
        phase = np.degrees(np.unwrap(np.angle(self.gain)))
        return phase - 360 * np.round((phase[np.abs(self.decibels).argmin()] + 90) / 360)

    def where_zero(self, values: Array) -> "Bode":
        """Interpolate the response at each place where ``values`` (n,) change their sign."""
        before = np.flatnonzero(values[:-1] * values[1:] < 0)
        at = before + values[before] / (values[before] - values[before + 1])
        hz, decibels, degrees = (
            np.interp(at, np.arange(len(values)), each)
            for each in (np.log(self.hz), self.decibels, self.degrees)
        )
        return Bode(np.exp(hz), 10 ** (decibels / 20) * np.exp(1j * np.radians(degrees)))


def run(options: Options) -> Outcome:
    """Measure each loop twice."""
    measured = {case: _measure(loop, options) for case, loop in options.loops().items()}
    bodes = {case: pair for case, pair in measured.items() if pair}
    results: dict[str, dict[str, Any]] = {
        case: dict.fromkeys(TERMS) | {"linear": bool(pair)} | (_figures(*pair) if pair else {})
        for case, pair in measured.items()
    }
    sentences = [
        f"{case} crosses over at {row['crossover_hz']:.3g} Hz, with {row['phase_margin']:.0f}° of "
        "phase margin."
        for case, row in results.items()
        if row["crossover_hz"]
    ]
    if others := [case for case in results if case not in bodes]:
        sentences.append(
            f"Under {' and '.join(others)} the loop is unstable, is too slow for --lowest, or "
            "saturates at this --amplitude."
        )
    tables = {
        f"{case}-{kind}": {"frequency_hz": b.hz, "gain_db": b.decibels, "phase_deg": b.degrees}
        for case, pair in bodes.items()
        for kind, b in zip(("loop", "closed"), pair, strict=True)
    }
    finding = " ".join(sentences) or "No loop's gain falls through 1 at these frequencies."
    return Outcome(finding, results, _sections(bodes), tables, EXPERIMENT, TERMS)


def _measure(loop: JointLoop, options: Options) -> tuple[Bode, Bode] | None:
    """Return L and T, if the loop is linear and steady."""
    period = 8 * loop.cycle * round(1 / (8 * loop.cycle * STEP * options.lowest))
    bins = np.unique(np.geomspace(1, period // 2, SINES).round().astype(int))
    hz, steps = bins / (period * STEP), np.arange(PERIODS * period + 1)
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, len(bins)) * (bins < period // 2)
    fading_in = np.sin(np.pi / 2 * np.minimum(2 * steps / period, 1)) ** 2

    def sines(amplitudes: np.ndarray) -> Array:
        spectrum = np.zeros(period // 2 + 1, dtype=complex)
        spectrum[bins] = period / 2 * amplitudes * np.exp(1j * phases)
        return fading_in * np.fft.irfft(spectrum)[steps % period]

    def spectrum(values: Array, which: int = PERIODS - 1) -> np.ndarray:
        return np.fft.rfft(values[which * period : (which + 1) * period])[bins]

    inverse_mass = np.linalg.inv(Dynamics(loop.cell).mass_matrix(loop.cell.arm.home))
    torques = sines(np.full(len(bins), options.amplitude / inverse_mass[loop.joint, loop.joint]))
    shaken = loop.respond(np.zeros((3, len(steps))), torques[:-1])
    omega, slow = 2 * np.pi * hz, hz <= min(FASTEST, 0.4 / (loop.cycle * STEP))
    sizes = np.minimum(options.amplitude / omega**2, WIDEST) * slow
    command = np.array([sines(sizes), sines(1j * omega * sizes), 0 * steps])
    led = loop.respond(command, np.zeros(len(steps) - 1))
    for each, answer in ((shaken, shaken.asked), (led, led.angle)):
        last, before = spectrum(answer), spectrum(answer, PERIODS - 2)
        if each.saturated.any() or np.linalg.norm(last - before) > UNSTEADY * np.linalg.norm(last):
            return None
    closed = spectrum(led.angle)[slow] / spectrum(command[0])[slow]
    return Bode(hz, -spectrum(shaken.asked) / spectrum(shaken.applied)), Bode(hz[slow], closed)


def _figures(loop: Bode, closed: Bode) -> dict[str, Any]:
    # At the highest frequency, half of the law's rate, L is real.
    real = np.append(loop.where_zero(np.sin(np.radians(loop.degrees))).gain, loop.gain[-1]).real
    critical = -real[(real < 0) & (real > -1)]
    narrow = closed.where_zero(closed.decibels + 3).hz
    figures = {
        "gain_margin": float(-20 * np.log10(critical.max())) if len(critical) else None,
        "peak_sensitivity": float(1 / np.abs(1 + loop.gain).min()),
        "bandwidth_hz": float(narrow[0]) if len(narrow) else None,
    }
    crossings = loop.where_zero(loop.decibels)
    if len(crossings.hz):
        lags = np.degrees(np.angle(-crossings.gain)) % 360  # What a delay must add to reach −1.
        worst = lags.argmin()
        figures |= {
            "crossover_hz": float(crossings.hz[worst]),
            "phase_margin": float(lags[worst]),
            "delay_margin_ms": float((1000 * lags / 360 / crossings.hz).min()),
        }
    return figures


def _sections(bodes: dict[str, tuple[Bode, Bode]]) -> list[Section]:
    texts = {
        "The loop gain L": "The phase margin is read where the gain crosses the dotted 0 dB, and "
        "the gain margin where the phase reaches the dotted −180°. Where L is very large, τ + d "
        "is tiny, so a plant's noise and friction blur the curve.",
        "The closed loop T": "The bandwidth is where the gain falls through the dotted −3 dB. The "
        "servo's delay and lag act on its command, outside its loop: they show here, and not in L.",
    }
    sections = []
    for which, (title, text) in enumerate(texts.items() if bodes else ()):
        figure, (gain, phase) = panels("Gain, dB", "Phase, °", xlabel="frequency, Hz", xscale="log")
        for case, pair in bodes.items():
            gain.plot(pair[which].hz, pair[which].decibels, label=case)
            phase.plot(pair[which].hz, pair[which].degrees)
        gain.axhline(-3 * which, color="k", ls=":")
        if not which:
            phase.axhline(-180, color="k", ls=":")
        key_below(figure, gain)
        sections.append(Section(title, text, figure))
    return sections
