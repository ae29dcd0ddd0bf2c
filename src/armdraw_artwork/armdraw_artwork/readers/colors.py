"""Colours as CSS writes them, in a file or in ``--colors``."""

import re
from functools import lru_cache

from tinycss2 import color4

_LONGEST = 2000  # characters


@lru_cache(maxsize=4096)
def css_color(text: str) -> tuple[str, float] | None:
    """A CSS colour as '#rrggbb' and its alpha, or None if it is not one."""
    if len(text) > _LONGEST or text.count("(") > 10:
        return None
    try:
        parsed = color4.parse_color(re.sub(r"icc-color\(.*", "", text))
        if not isinstance(parsed, color4.Color):
            return None
        channels = [round(255 * min(max(c or 0, 0), 1)) for c in parsed.to("srgb").coordinates]
    except NotImplementedError:  # A space such as Lab: the pen only needs a name for it.
        return text, parsed.alpha
    except (ValueError, OverflowError, IndexError):
        return None
    return "#{:02x}{:02x}{:02x}".format(*channels), parsed.alpha
