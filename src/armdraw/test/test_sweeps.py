"""Sweeps, and the example notebook."""

import csv
import json
import os
import sys
import time
from functools import partial
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest

import armdraw
from armdraw.workers import Work, run_all
from armdraw_bringup.outcome import RunOutcome
from armdraw_controllers.plugins import controller_type
from armdraw_model import load_cell

NOTEBOOK = Path(__file__).parents[3] / "examples" / "marking.ipynb"
HOME = load_cell().arm.home
STEP = armdraw.Reference([0, 0.2], [HOME, HOME + 0.01])


def test_the_notebook_marks_three_laws_and_plots_a_learning_curve(capsys, unspaced_plots):
    cells = json.loads(NOTEBOOK.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    style, names = dict(mpl.rcParams), {"__name__": "__main__"}
    exec(code, names)
    names["plt"].close()
    sweep, marks, [curve] = names["sweep"], names["marks"], names["axes"].lines
    assert "[6/6]" in capsys.readouterr().out
    assert marks["Sliding"] < marks["Integral"] < marks["Linear"] < 1
    assert sweep.best("J_e")["controller"] == "Sliding"
    assert curve.get_ydata()[-1] < curve.get_ydata()[0] / 3
    assert all("<img" in each._repr_html_() for each in (sweep, names["learnt"]))
    assert dict(mpl.rcParams) == style
    for learnt in (names["learnt"], names["learnt"].folder / "learning.json"):
        with pytest.raises(armdraw.Refusal, match="was learnt for"):
            armdraw.simulate([(0, 0), (0.001, 0)], learnt=learnt)


def test_a_trial_that_fails_is_a_marked_point(tmp_path, plots):
    class Gains(armdraw.Gains):
        scale: float = 1.0

    class Fragile(armdraw.TorqueController):
        gains_type = Gains

        def torque(self, q, v, q_d, v_d, a_d):
            return self.dynamics.gravity(q) * (np.nan if self.gains.scale == 2 else 1)

    sweep = armdraw.sweep(STEP, {"scale": [1, 2, 3]}, controller=Fragile, jobs=1)
    with (sweep.save(tmp_path / "sweep") / "sweep.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["status"] for row in rows] == ["done", "aborted", "done"]
    assert armdraw.load(tmp_path / "sweep" / rows[2]["folder"]).summary["J_e"] == float(
        rows[2]["J_e"]
    )
    [cross] = [line for line in plots[0].axes[0].lines if line.get_marker() == "x"]
    assert list(cross.get_xdata()) == [2]


def test_each_law_keeps_its_gains_and_a_varied_one_overrides_them():
    vary = {"controller": ["pd", "computed-torque", "servo"], "kd": [7]}
    gains = {"pd": {"kp": 100, "kd": 1}, "computed-torque": {"kp": 200}}
    sweep = armdraw.sweep(STEP, vary, gains=gains, jobs=1)
    used = [result.summary.get("controller_gains") for result in sweep.results]
    assert used == [{"kp": [100] * 6, "kd": [7] * 6}, {"kp": [200] * 6, "kd": [7] * 6}, None]


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({"kq": [1]}, "kq is not one of the gains"),
        ({"kp": [1, -1]}, "kp is -1"),
        ({"kp": []}, "no values"),
        ({"kp": 3}, "lists of values"),
        ({"target": ["sim", "mock"]}, "cannot be varied"),
        ({"kp": range(50), "kd": range(50)}, "2500 trials"),
    ],
)
def test_a_wrong_sweep_is_refused_before_any_trial(vary, cause, tmp_path):
    with pytest.raises(armdraw.Refusal, match=cause):
        armdraw.sweep("circle", vary, controller="pd", out=tmp_path / "sweep")
    assert not (tmp_path / "sweep").exists()


LAW = """
import os, signal, sys
import numpy as np
import armdraw
from armdraw_controllers.pd import PDGravity
{}
class Base(PDGravity):
    pass

class Law(Base):
    def torque(self, q, *state):
        print("noise")
        {}
        return super().torque(q, *state) * np.ones(len(q))
"""


def hand_in(folder, **files):
    for name, lines in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.py").write_text(LAW.format(*lines))


def test_a_broken_file_of_a_class_is_one_marked_row(tmp_path, capfd):
    files = {
        "a-meddles": ("np.ones = None", ""),
        "b/good": ("", ""),
        "c-exits": ("", "os._exit(3)"),
        "d-crashes": ("", "os.kill(os.getpid(), signal.SIGKILL)"),
        "e-quits": ("sys.exit()", ""),
        "f-asks": ("input()", ""),
        "g-typo": ("def (", ""),
        "h-two": ("class Old(PDGravity): pass", ""),
    }
    hand_in(tmp_path, **files, _private=("", ""))
    (tmp_path / "i-empty.py").touch()
    sweep = armdraw.sweep(STEP, {"controller": [tmp_path, "pd"]}, gains={"kd": 7})
    assert sweep["controller"] == [*files, "i-empty", "pd"]
    causes = ["raised", "", "status 3", "Killed", "SystemExit", "EOF", "line 6", "Law and Old"]
    for row, cause in zip(sweep.rows, [*causes, "no subclass", ""], strict=True):
        assert cause in row["reason"] and (row["status"] == "done") == (not cause)
    assert sweep.results[1].summary["controller_gains"]["kd"] == [7] * 6
    assert "noise" not in capfd.readouterr().out


def test_each_student_has_their_own_helpers_and_data(tmp_path, capfd):
    top = "import helpers; assert helpers.NAME == open('name.txt').read(); os.system('echo noise')"
    files = {"Zoë, v2/law": (top, "import late"), "bob/law": (top, "np.loadtxt('lost.txt')")}
    hand_in(tmp_path, **files, ann=("", ""), copier=("import ann", "q = q * np.nan"))
    for name in ("Zoë, v2", "bob"):
        (tmp_path / name / "helpers.py").write_text(f"NAME = {name!r}", encoding="utf-8-sig")
        (tmp_path / name / "name.txt").write_text(name)
    for name in ("Zoë, v2/late.py", "Zoë, v2/law.ipynb", "cy.ipynb"):
        (tmp_path / name).touch()
    (tmp_path / "di.py").write_text(LAW, encoding="utf-16")
    causes = {
        "Zoë, v2/law": "",
        "ann": "",
        "bob/law": "law.py, line 13",
        "copier": "finite",
        "cy.ipynb": "ends in .py",
        "di": "UTF-8",
    }
    sweep = armdraw.sweep(STEP, {"controller": [tmp_path]})
    assert sweep["controller"] == [*causes]
    for row, cause in zip(sweep.rows, causes.values(), strict=True):
        assert cause in row["reason"] and (row["status"] == "done") == (not cause)
    assert "noise" not in capfd.readouterr().out


def test_two_named_files_do_not_share_a_helper_of_the_same_name(tmp_path):
    for name in "ab":
        hand_in(tmp_path, **{f"{name}/law": (f"from mine import N; assert N == {name!r}", "")})
        (tmp_path / name / "mine.py").write_text(f"N = {name!r}")
        assert controller_type(f"{tmp_path}/{name}/law.py:Law").__name__ == "Law"


def test_a_trial_is_not_charged_for_waiting_for_a_core(tmp_path):
    def compute(seconds, rivals, _):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        for _ in range(rivals):
            if not os.fork():
                while time.process_time() < seconds:
                    pass
                os._exit(0)
        while time.process_time() < seconds:
            pass
        return RunOutcome("done", "")

    works = [Work(partial(compute, *each), tmp_path / "run", 0.3) for each in ((0.1, 7), (60, 0))]
    assert [each.status for each in run_all(works, 2, lambda *_: None)] == ["done", "aborted"]


@pytest.mark.parametrize("time_limit", [None, 1])
def test_a_law_that_never_ends_is_stopped(time_limit, tmp_path, monkeypatch):
    deaf = "signal.signal(signal.SIGTERM, signal.SIG_IGN); signal.pause()"
    hand_in(tmp_path, at_import=("while True: signal.pause()", ""), in_a_cycle=("", deaf))
    monkeypatch.setattr("armdraw.simulating_trials.PATIENCE", 60 if time_limit else 1)
    monkeypatch.setattr("armdraw.workers.LAST_WORDS", 0.1)
    sweep = armdraw.sweep(STEP, {"controller": [tmp_path]}, jobs=2, time_limit=time_limit)
    assert sweep["status"] == ["aborted"] * 2
    assert all("time limit of 1 s" in reason for reason in sweep["reason"])


def test_a_sweep_exports_its_plot(tmp_path, unspaced_plots, monkeypatch):
    sweep = armdraw.sweep(STEP, {"kp": [100, 200]}, controller="pd")
    assert "J_tau" in sweep.export(tmp_path / "costs.svg").read_text()
    assert b"/FontFile" in sweep.export(tmp_path / "costs.pdf").read_bytes()
    with pytest.raises(armdraw.Refusal, match="never overwritten"):
        sweep.export(tmp_path / "costs.pdf")
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(armdraw.Refusal, match="needs the library typst"):
        sweep.export(tmp_path / "more.pdf")
