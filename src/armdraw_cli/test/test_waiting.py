import io

import pytest
from rich.console import Console

from armdraw_cli import waiting
from armdraw_common import progress


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_shown_only_in_a_terminal(terminal, monkeypatch):
    monkeypatch.setattr(waiting, "PERIOD", 0)
    monkeypatch.setenv("TERM", "xterm")
    console = Console(file=(output := io.StringIO()), force_terminal=terminal)
    with waiting.progress_shown(console):
        list(progress.tracked(range(4), "Ordering"))
    assert ("Ordering" in output.getvalue() and "75%" in output.getvalue()) == terminal
    assert terminal or not output.getvalue()
