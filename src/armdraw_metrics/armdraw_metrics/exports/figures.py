"""A report's plots as vector files. They are taken from its page, so every report has them."""

import base64
import json
import re
import tempfile
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from armdraw_common.errors import Refusal
from armdraw_metrics.storage.files import new_file
from armdraw_metrics.storage.run_folder import copy_run, finish_run
from armdraw_metrics.storage.summary import read_summary

EACH = "{}"
"""In a file's name, this stands for a plot's, and gives every plot a file of its own."""

Plots = Mapping[str, bytes]
"""The SVG of each plot, by its heading."""

_SVG_URI = "data:image/svg+xml;base64,"
_WIDTH, _HEADING = 864, 44  # Of plots that are stacked, in CSS pixels.


def export_plots(folder: Path | str, file: Path | str) -> list[Path]:
    """Write the plots of a folder's report as new files, and return their paths.

    A .pdf has a page for each plot, and a .svg has one under the other.
    """
    file = Path(file).expanduser()
    if file.suffix.lower() not in FORMATS:
        raise Refusal(f"Cannot tell a format from {file}. End it in {' or '.join(FORMATS)}.")
    plots = read_plots(Path(folder).expanduser())
    files = {file: plots}
    if EACH in file.name:
        files = {
            file.with_name(file.name.replace(EACH, f"{number}-{_words(title)}")): {title: svg}
            for number, (title, svg) in enumerate(plots.items(), start=1)
        }
    for path in filter(Path.exists, files):
        raise Refusal(f"{path} exists, and is never overwritten. Give another name.")
    for path, own in files.items():
        with new_file(path) as draft:
            draft.write_bytes(FORMATS[file.suffix.lower()](own))
    return list(files)


def read_plots(folder: Path) -> Plots:
    """Read the plots of a folder's report. For a run with none, a copy of it is given one."""
    from bs4 import BeautifulSoup

    page = folder / "report.html"
    if not page.is_file():
        read_summary(folder)  # Any other folder is refused by its own name.
        with tempfile.TemporaryDirectory() as scratch:
            finish_run(copy_run(folder, Path(scratch)))
            return read_plots(Path(scratch))
    plots: dict[str, bytes] = {}
    for image in BeautifulSoup(page.read_bytes(), "html.parser").find_all("img"):
        source, title = str(image.get("src")), str(image.get("alt")).removeprefix("Plot: ")
        if source.startswith(_SVG_URI):
            title += f" ({len(plots) + 1})" * (title in plots)
            try:
                plots[title] = base64.b64decode(source.removeprefix(_SVG_URI))
                _aspect(plots[title])
            except (ValueError, ElementTree.ParseError):
                raise Refusal(f"A plot in {page} is damaged. Restore the file.") from None
    if not plots:
        raise Refusal(f"{page} has no plots, so there is nothing to export.")
    return plots


def _words(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower().replace("'", "")))[:60]


def _aspect(svg: bytes) -> float:
    """Return a plot's height over its width."""
    _, _, width, height = map(float, ElementTree.fromstring(svg).get("viewBox", "").split())
    return height / width


def _as_svg(plots: Plots) -> bytes:
    if len(plots) == 1:
        return next(iter(plots.values()))
    parts, top = [], 0.0
    for title, svg in plots.items():
        top, height = top + _HEADING, _WIDTH * _aspect(svg)
        root = re.search(r"<svg\b[^>]*>", text := svg.decode())
        assert root
        place = f'<svg y="{top:g}" width="{_WIDTH}" height="{height:g}"'
        parts += [
            f'<text x="8" y="{top - 10:g}" font-family="sans-serif">{escape(title)}</text>',
            re.sub(r'\s(width|height)="[^"]*"', "", root[0]).replace("<svg", place),
            text[root.end() :],
        ]
        top += height
    size = f'viewBox="0 0 {_WIDTH} {top:g}" width="{_WIDTH}" height="{top:g}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>'.encode()


def _as_pdf(plots: Plots) -> bytes:
    """Give each plot a page of its own size. Text stays text, and its font is embedded."""
    import matplotlib as mpl

    try:
        import typst
    except ImportError as error:
        raise Refusal(
            f"PDF needs the library typst, which does not load: {error}. Install it from "
            "requirements/libraries.txt, or export as .svg."
        ) from error
    source = """
        #set page(width: auto, height: auto, margin: 2pt)
        #set text(font: "DejaVu Sans")
        #for svg in json(bytes(sys.inputs.plots)) { page(image(bytes(svg), width: 9in)) }
    """
    inputs = {"plots": json.dumps([svg.decode() for svg in plots.values()])}
    fonts: Any = [Path(mpl.get_data_path(), "fonts", "ttf")]
    return typst.compile(source.encode(), font_paths=fonts, sys_inputs=inputs)


FORMATS = {".pdf": _as_pdf, ".svg": _as_svg}
