"""Choosing the detail at which a picture takes the time that it was given."""

from collections.abc import Callable
from dataclasses import replace

from armdraw_artwork.artwork import Artwork, Picture
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.pace import Pace
from armdraw_common import progress
from armdraw_common.errors import Refusal

LEAST_SHARE, AIM = 0.955, 0.98
"""A plan that takes from this share of the budget to all of it will do. Each try aims between."""

_MOST_TRIES = 14
_LIFT_TIME = 0.5  # s, for the first guess only


def fit_to_minutes(
    picture: Picture, lay_out: Callable[[Artwork], Drawing], options: ArtworkOptions, pace: Pace
) -> Drawing:
    """Return the drawing with the most detail whose plan keeps to the picture's minutes.

    Each try is placed, ordered and planned in full, so the time is that of the plan itself.
    """
    whole = picture.at_detail(1.0)
    if picture.minutes is None:
        return lay_out(whole)
    budget = 60 * picture.minutes
    detail = min(1.0, budget / _rough_time(whole, options, pace.speed))
    tries: dict[float, float] = {}  # the time at each detail, s
    best: tuple[float, Drawing] | None = None
    with progress.stage("Choosing the detail") as report, progress.reported_to(None):
        for number in range(_MOST_TRIES):
            report(number / _MOST_TRIES)
            artwork, seconds = whole if detail == 1 else picture.at_detail(detail), 0.0
            if artwork.pens:
                drawing = lay_out(artwork)
                seconds = pace.duration(drawing)
            if (best[0] if best else 0) < seconds <= budget:
                best = seconds, drawing
            if seconds <= budget and (detail == 1 or seconds >= LEAST_SHARE * budget):
                break
            tries[detail] = seconds
            detail = _next_detail(tries, AIM * budget)
    if best is None:
        raise Refusal(
            f"Nothing of the picture can be drawn in {picture.minutes:g} minutes. "
            "Raise --minutes or --speed."
        )
    seconds, drawing = best
    if options.minutes and seconds < 0.95 * budget:
        cause = "has no more detail for this pen and size" if detail == 1 else "has few lines"
        taken = f"only {seconds / 60:.1f} of its {options.minutes:g} minutes"
        notice = f"The picture takes {taken}: it {cause}."
        return replace(drawing, notices=(*drawing.notices, notice))
    return drawing


def _next_detail(tries: dict[float, float], aim: float) -> float:
    """Interpolate between the nearest tries on both sides of a time, s, or go on past the last."""
    low, early = max([(0.0, 0.0)] + [each for each in tries.items() if each[1] < aim])
    over = [each for each in tries.items() if each[1] > aim]
    if not over:
        return min(1.0, low * (min(aim / early, 4) if early else 4))
    high, late = min(over)
    # Where the time jumps, interpolation would creep. So it keeps away from both ends.
    margin = 0.25 if len(tries) > 3 else 0.0
    return low + (high - low) * min(max((aim - early) / (late - early), margin), 1 - margin)


def _rough_time(artwork: Artwork, options: ArtworkOptions, speed: float) -> float:
    """Guess the time from the lines' length at their own size, s."""
    drawn = Drawing([artwork.strokes[index] for index in artwork.pens], [])
    own_size = max(float(stroke.max() - stroke.min()) for stroke in artwork.strokes) or 1.0
    scale = options.size / 1000 / own_size if options.size else 1.0
    return 1.3 * scale * drawn.pen_down_length / speed + _LIFT_TIME * len(drawn.strokes)
