"""The options that the page offers: their labels, their values, and messages about them."""

import re
import typing
import unicodedata
from typing import Any

from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions

MAIN = {"pens": "Pens", "style": "Style", "font": "Lettering", "size": "Size", "minutes": "Minutes"}
OF_THE_FILE = {
    "units": "Units",
    "dpi": "Pixels to the inch",
    "layers": "Layers",
    "colors": "Colours",
    "pen_down": "Pen down",
}
"""These describe one file, so they are cleared when another is chosen."""
FIELDS = {
    **MAIN,
    "place": "Place",
    "rotate": "Turn",
    "margin": "Margin",
    "hatch": "Hatch",
    "caption_place": "Caption's place",
    "caption_height": "Caption's height",
    **OF_THE_FILE,
}
"""The label of each option. None can name a file, or make the arm faster."""

_FONTS = ["futural", "scripts", "timesr"]
_CHOICE_LABELS = dict(zip(_FONTS, ["Plain", "Script", "Serif"], strict=True)) | {
    "one": "One pen",
    "layer": "By layer",
    "color": "By colour",
    "center": "Centre",
    "both": "Lines and shade",
    "page": "As on its page",
}

_LABELS = {name: label for name, label in FIELDS.items() if name != "font"} | {"caption": "Caption"}
"""Messages speak of --font where they mean a font file, which the page cannot give."""
_TO_REWORD = re.compile(
    r"(?P<command>`[^`]*`|armdraw [\w-]+ --.*)"
    r"|(?P<pointer>See(?:(?:,| and)? --[a-z-]+)+\.)"
    rf"|(?<=The )font (?P<font>{'|'.join(_FONTS)})\b"
    r"|(?<![\w-])--(?P<flag>[a-z]+(?:-[a-z]+)*)(?![\w-])(?P<then> [a-z]+)?"
)


def describe_fields(defaults: DrawingOptions) -> list[dict[str, Any]]:
    """Describe each of ``FIELDS`` for the page."""
    return [
        {
            "name": name,
            "label": label,
            "unit": DrawingOptions.uses()[name].unit.replace("degrees", "°"),
            "help": in_page_terms(DrawingOptions.model_fields[name].description or ""),
            "main": name in MAIN,
            "number": _takes_number(name),
            "choices": [(choice, _label_of(name, choice)) for choice in _choices(name)],
            "default": getattr(defaults, name),
        }
        for name, label in FIELDS.items()
    ]


def read_field(name: str, typed: str) -> str | float:
    """Return the value of what was typed in a field, or raise ``Refusal``."""
    label, unit = f"“{FIELDS[name]}”", DrawingOptions.uses()[name].unit
    if (choices := _choices(name)) and typed not in choices:
        raise Refusal(f"{label} has no choice {typed[:40]!r}.")
    if not _takes_number(name):
        return typed
    text = unicodedata.normalize("NFKC", typed).replace("−", "-").strip()
    text = text.removesuffix(unit).removesuffix("°" * (unit == "degrees")).strip()
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise Refusal(f"{label}: type {text.replace(',', '')} or {text.replace(',', '.')}.")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)", text):
        of = f" of {unit}" if unit else ""
        raise Refusal(f"{label} needs a number{of}, such as 12.5, not “{typed[:40]}”.")
    return float(text.replace(",", "."))


def in_page_terms(message: str) -> str:
    """Reword the flags in a message, except within a command that it quotes.

    An option that the page has gets its label. Any other is left out of a pointer such as "See
    --size and --paper". Elsewhere it is put in plain words, with where it is set.
    """
    lacking: list[str] = []

    def reword(found: re.Match[str]) -> str:
        if found["font"]:
            return f"“{_CHOICE_LABELS[found['font']]}” lettering"
        if found["pointer"]:
            names = (flag.replace("-", "_") for flag in re.findall(r"--([a-z-]+)", found[0]))
            labels = [f"“{_LABELS[name]}”" for name in names if name in _LABELS]
            return f"See {_listed(labels)}." if labels else ""
        name, then = (found["flag"] or "").replace("-", "_"), found["then"] or ""
        if name not in Settings.model_fields:
            return found[0]
        if name not in _LABELS:
            lacking.append(name.replace("_", " "))
            return lacking[-1] + then
        if then.strip() in _choices(name):
            return f"“{_LABELS[name]}: {_label_of(name, then.strip())}”"
        return f"“{_LABELS[name]}”{then}"

    text = _TO_REWORD.sub(reword, message).strip()
    if lacking:
        text += f" Whoever starts the studio sets the {_listed(list(dict.fromkeys(lacking)))}."
    return text


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _takes_number(name: str) -> bool:
    annotation = DrawingOptions.model_fields[name].annotation
    return float in (annotation, *typing.get_args(annotation))


def _choices(name: str) -> list[str]:
    return _FONTS if name == "font" else _literals(DrawingOptions.model_fields[name].annotation)


def _literals(annotation: object) -> list[str]:
    if isinstance(annotation, str):
        return [annotation]
    return [choice for part in typing.get_args(annotation) for choice in _literals(part)]


def _label_of(name: str, choice: str) -> str:
    plain = choice if name == "units" else choice.replace("-", " ").capitalize()
    return _CHOICE_LABELS.get(choice, plain)
