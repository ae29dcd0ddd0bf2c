"""Choosing layers and colours, and naming the pen that draws each line."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from armdraw_artwork.geometry.plane import Points
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers.colors import css_color
from armdraw_common.errors import Refusal

NO_LAYER = "no layer"
_LEADING_NUMBER = re.compile(r"(?:^|/)!?\s*(\d{1,9})")
_PLAIN_NAME = re.compile(r"(?:^|/)(?:pen|tool|layer)[ _]?(\d{1,9})(?:/|$)", re.IGNORECASE)
_COLOR_NAMES = "black white gray red green lime blue yellow orange purple magenta cyan brown pink"
_NAME_OF = {color[0]: name for name in _COLOR_NAMES.split() if (color := css_color(name))}
_MOST_LISTED = 30


@dataclass(frozen=True)
class Trace:
    """One polyline of a file, with its layer's name and its colour, '#rrggbb'."""

    points: Points
    layer: str
    color: str


def choose_pens(traces: list[Trace], options: ArtworkOptions) -> dict[int, str]:
    """The pen of each chosen trace, by the trace's index. With one pen, its name is empty."""
    layers = _chosen_layers(options.layers, list(dict.fromkeys(t.layer for t in traces)))
    present = list(dict.fromkeys(t.color for t in traces if t.layer in layers))
    colors = named_colors(options.colors) or present
    for color in colors:
        if color not in present:
            raise Refusal(
                f"Nothing is drawn in {color_name(color)}. Give --colors some of: "
                f"{_listed([color_name(color) for color in present])}."
            )
    by_layer = options.pens == "layer" or (options.pens == "auto" and bool(options.layers))
    by_color = options.pens == "color" or (options.pens == "auto" and bool(options.colors))
    wanted = set(colors)
    return {
        index: ", ".join([trace.layer] * by_layer + [color_name(trace.color)] * by_color)
        for index, trace in enumerate(traces)
        if trace.layer in layers and trace.color in wanted
    }


def layer_colors(traces: list[Trace], pens: dict[int, str]) -> dict[str, str]:
    """The colour of most of each layer's line, for the pens that are named after a layer alone."""
    lengths: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for index, pen in pens.items():
        if pen == (trace := traces[index]).layer and trace.color:
            lengths[pen][trace.color] += np.abs(np.diff(trace.points)).sum()
    return {pen: max(own, key=own.__getitem__) for pen, own in lengths.items()}


def named_colors(choice: str) -> list[str]:
    """The colours in a list such as 'red, #00f, rgb(0,80,160)', as '#rrggbb'. 'all' names none."""
    colors = []
    for word in re.findall(r"[^,\s(]+(?:\([^)]*\))?", "" if _is_all(choice) else choice):
        color = css_color(word) or css_color(f"#{word}")
        if color is None:
            raise Refusal(f"{word!r} is not a colour. Give --colors names or codes: red,#0050a0.")
        colors.append(color[0])
    return colors


def _chosen_layers(choice: str, present: list[str]) -> set[str]:
    """A layer is chosen by its name, by that of a layer that it is in, or by its number."""
    if _is_all(choice):
        return set(present)
    chosen, numbers = set(), _numbers(present)
    for word in [choice] if choice in present else filter(str.strip, choice.split(",")):
        word = word.strip()
        named = [name for name in present if f"/{word.casefold()}/" in f"/{name.casefold()}/"]
        named += [name for name in numbers if word.lstrip("0") == numbers[name].lstrip("0")]
        if not named:
            listed = _listed(
                [f"{numbers[name]} ({name})" if name in numbers else name for name in present]
            )
            raise Refusal(f"It has no visible layer {word!r}. Give --layers some of: {listed}.")
        chosen.update(named)
    return chosen


def _numbers(layers: list[str]) -> dict[str, str]:
    """A layer has the number that its name starts with. If no name does, they count from 1."""
    named = [name for name in layers if name != NO_LAYER]
    is_plain = all(map(_PLAIN_NAME.search, named))
    found = {name: (_PLAIN_NAME if is_plain else _LEADING_NUMBER).search(name) for name in named}
    numbers = {name: match[1] for name, match in found.items() if match}
    return numbers or {name: str(number) for number, name in enumerate(layers, start=1)}


def _is_all(choice: str) -> bool:
    return choice.strip(", ").lower() in ("", "all")


def color_name(color: str) -> str:
    """The name of the pen for a colour, '#rrggbb': a common word, or else that code."""
    return _NAME_OF.get(color, color)


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
