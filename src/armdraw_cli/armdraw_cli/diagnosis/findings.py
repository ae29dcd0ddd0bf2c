"""The result of one check, and how it is printed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rich.console import Console
from rich.text import Text

from armdraw_common.printing import printable

COLOURS = {"ok": "green", "note": "dim", "warning": "yellow", "problem": "bold red"}


class Finding(NamedTuple):
    """One check's result. A ``problem`` would stop a drawing, and a ``warning`` would not."""

    level: Literal["ok", "note", "warning", "problem"]
    subject: str
    text: str
    fix: str = ""


def show(findings: Iterable[Finding]) -> int:
    """Print each finding as it comes, and return the number of problems."""
    console, problems = Console(highlight=False, soft_wrap=True), 0
    for level, subject, text, fix in findings:
        console.print(
            Text.assemble((f"{level:<8}", COLOURS[level]), f"{subject:<16}{printable(text)}")
        )
        if fix:
            console.print(Text(f"{'':<24}{printable(fix)}"))
        problems += level == "problem"
    return problems
