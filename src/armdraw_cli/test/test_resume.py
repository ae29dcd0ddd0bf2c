"""What ``armdraw resume`` asks and warns of, and the command that is printed for it."""

import subprocess

import numpy as np
import pytest
import typer

from armdraw_artwork.drawing import Drawing
from armdraw_bringup.local.graph import LocalGraph
from armdraw_bringup.outcome import RunOutcome
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.commands import resume
from armdraw_common.errors import Refusal
from armdraw_core.reports import Phase
from armdraw_model.cell_file import update_cell_file

TWO_PENS = Drawing(
    [np.array([[0, y], [0.06, y]]) for y in (0.0, 0.01)], ["red", "blue"], ("A notice.",)
)
CELL = "format_version: 1\npen: {tip_m: [0, 0, %s]}\n"


def stopped_run(folder, when):
    (folder / "cell.yaml").write_text(CELL % 0.12)
    with LocalGraph(resolve(Settings(cell=str(folder / "cell.yaml")))) as graph:
        graph.recorder.report = False
        task = graph.start(graph.spec.order("two pens", TWO_PENS, folder / "run"))
        while not task.done:
            graph.cycle()
            if when(graph.job.status):
                graph.job.alarm("Stop.")
    return folder / "run"


def resumed(run, monkeypatch, **options):
    """Return the pens that the command would draw with, and whether it would ask for the first."""
    calls = []
    monkeypatch.setattr(
        resume, "run_drawing", lambda *call: calls.append(call) or RunOutcome("done")
    )
    with pytest.raises(typer.Exit):
        resume.command.__wrapped__(run, Settings(), **options)
    [(_, order, _)] = calls
    assert order.drawing.record() == {"notices": ["A notice."], "remainder_of": str(run)}
    return order.drawing.pens, order.ask_for_pen


def test_after_a_stop_at_a_change_of_pen_it_asks_for_the_new_pen(tmp_path, monkeypatch):
    run = stopped_run(tmp_path, lambda status: status.phase is Phase.PAUSED)
    assert resumed(run, monkeypatch) == (["blue"], True)


def test_it_keeps_the_pen_and_takes_a_new_tip_but_no_moved_sheet(tmp_path, monkeypatch, capsys):
    run = stopped_run(tmp_path, lambda status: status.progress > 0.18)
    assert resumed(run, monkeypatch) == (["red", "blue"], False)
    assert "Note" not in capsys.readouterr().out
    (tmp_path / "cell.yaml").write_text(CELL % 0.123)
    resumed(run, monkeypatch)
    assert "the pen's tip has moved by 3.00 mm" in capsys.readouterr().out
    moved = {"frame": "base", "position_m": [-0.5, 0.02, 0], "rpy_rad": [0, 0, -np.pi / 2]}
    update_cell_file(tmp_path / "cell.yaml", paper=moved)
    with pytest.raises(Refusal, match=r"the paper has moved by 20\.00 mm.*--same-sheet"):
        resume.command.__wrapped__(run, Settings())
    assert resumed(run, monkeypatch, same_sheet=True) == (["red", "blue"], False)


@pytest.mark.parametrize("name", ["my run", "it's $HOME; ls", "red\x1b[31m\nline", "Zoë"])
def test_the_printed_command_can_be_pasted_and_holds_no_control_character(tmp_path, capsys, name):
    (folder := tmp_path / name).mkdir()
    (folder / "summary.json").write_text("{}")
    RunOutcome("aborted", f"Cannot read {name}.", str(folder)).announce()
    printed = capsys.readouterr()
    assert "\x1b" not in printed.out + printed.err
    word = printed.out.splitlines()[-1].partition("armdraw resume ")[2]
    assert subprocess.check_output(["bash", "-c", f"printf %s {word}"], text=True) == str(folder)


def test_a_complete_run_has_nothing_to_resume(tmp_path, capsys):
    with LocalGraph(resolve(Settings())) as graph:
        graph.recorder.report = False
        graph.draw(graph.spec.order("two pens", TWO_PENS, tmp_path))
    resume.command.__wrapped__(tmp_path, Settings())
    assert "nothing to draw" in capsys.readouterr().out
