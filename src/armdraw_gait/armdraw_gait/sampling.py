"""Even frames from a file's rows, and the gaps in them."""

from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from armdraw_common.errors import Refusal
from armdraw_gait.recording import MOST_ROWS
from armdraw_model.arrays import Array


def even_frames(time: Array, path: Path) -> tuple[Array, np.ndarray]:
    """Return the times of all frames, s, and the frame of each row, as rows may be missing.

    Files round their times, often to 1 ms, and differentiating twice would magnify that.
    """
    intervals = np.diff(time)
    typical = intervals[intervals < 1.6 * np.median(intervals)].mean()
    frame = np.concatenate([[0], np.cumsum(np.maximum(np.round(intervals / typical), 1))])
    step, start = np.polyfit(frame, time - time[0], 1)
    offsets = np.abs(time - time[0] - start - step * frame)
    if offsets.max() > 0.4 * step or frame[-1] > MOST_ROWS:
        raise Refusal(
            f"{path} is not evenly sampled near {time[np.abs(intervals - typical).argmax()]:g} s. "
            "Export it at one rate, with every decimal of its times."
        )
    if step > 0.1:
        raise Refusal(
            f"{path} has a frame every {step:g} s, too few for walking. "
            "If its times are in milliseconds, name the column time_ms."
        )
    rows = frame.astype(int)
    even = time[0] + step * np.arange(rows[-1] + 1)
    if offsets.max() < 1e-3 * step:
        even[rows] = time
    return even, rows


def on_frames(values: Array, rows: np.ndarray) -> Array:
    """Spread a file's rows over the frames, with NaN for the frames that it skips."""
    spread = np.full((rows[-1] + 1, *values.shape[1:]), np.nan)
    spread[rows] = values
    return spread


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """Return the start and the end, one past it, of every stretch in which ``mask`` is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def time_span(time: Array, digits: int = 3) -> str:
    """Say "from 0.100 s to 0.250 s", for the first and the last of some times."""
    return f"from {time[0]:.{digits}f} s to {time[-1]:.{digits}f} s"


def fill_gaps(time: Array, values: Array, what: str, longest: float) -> tuple[Array, list[str]]:
    """Bridge gaps in (n, k) values with a cubic spline, and return a notice of each.

    A gap of more than ``longest`` seconds is refused. One at either end, as before the subject
    comes into view, stays NaN however long it is.
    """
    missing = np.asarray(np.isnan(values).any(axis=1))
    if not missing.any():
        return values, []
    if (~missing).sum() < 2:
        raise Refusal(f"{what} has no data. Label it in the capture software, and export again.")
    step, filled = time[1] - time[0], []
    for start, end in runs(missing):
        span = time_span(time[start:end])
        if start == 0 or end == len(time):
            continue
        if (end - start - 0.01) * step > longest:
            raise Refusal(
                f"{what} has a gap {span}, longer than {longest:g} s. Leave it out with --from "
                "and --to, raise --max-gap, or fill it in the capture software."
            )
        filled.append(f"{end - start} frame{'s' * (end - start > 1)} {span}")
    spline = CubicSpline(time[~missing], values[~missing], extrapolate=False)
    listed = "; ".join(filled[:8]) + (f"; and {len(filled) - 8} more" if len(filled) > 8 else "")
    notices = [f"{what} had gaps, which were filled: {listed}."] if filled else []
    return np.where(missing[:, None], spline(time), values), notices
