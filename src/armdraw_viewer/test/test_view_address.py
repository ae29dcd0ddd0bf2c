"""The view's address, printed beside another process's progress bar."""

import sys

import pytest

from armdraw_model import load_cell
from armdraw_viewer.page import PORT, Page


@pytest.mark.parametrize(("terminal", "erase"), [(True, "\r\x1b[2K"), (False, "")])
def test_the_address_clears_its_line_on_a_terminal_only(monkeypatch, capsys, terminal, erase):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    cell = load_cell(robot="planar2")
    page = Page(cell.urdf(), cell.paper_size, PORT)
    try:
        capsys.readouterr()
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        page.announce()
        assert capsys.readouterr().out == f"{erase}The view is at {page.url}\n"
    finally:
        page.close()
