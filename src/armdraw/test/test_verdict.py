"""A run is done only if its drawing is good, and a run folder is whole or refused."""

import errno
import json
import shutil

import numpy as np
import pytest

import armdraw
from armdraw_bringup.outcome import RunOutcome
from armdraw_metrics.storage.run_folder import finish_run

WOULD_STOP = "A robot would have stopped"


class Frozen(armdraw.CartesianLaw):
    def command(self, q, last, wanted, target, period):
        return last


@pytest.fixture(scope="module")
def good():
    return armdraw.simulate("square", size=10)


@pytest.fixture
def sheet(tmp_path):
    """Give the options of a flat simulated sheet that is so much higher than the cell says, m."""

    def options(height):
        rows = [f"{x},{y},{1e3 * height}\n" for x in (-200, 200) for y in (-200, 200)]
        (tmp_path / "sheet.csv").write_text("x_mm,y_mm,z_mm\n" + "".join(rows))
        (tmp_path / "plant.yaml").write_text("surface: sheet.csv\n")
        return {"plant": tmp_path / "plant.yaml"}

    return options


def test_a_good_drawing_and_a_rehearsal_are_done(good):
    assert (good.status, good.reason) == ("done", "")
    assert (good.summary["limits"]["path_error_mm"], good.summary["limits"]["depth_mm"]) == (5, 2)
    assert armdraw.simulate("square", size=10, air=True).status == "done"


def test_a_sheet_that_the_pen_never_meets_is_flawed_though_no_robot_would_stop(sheet, capsys):
    run = armdraw.simulate("square", size=10, **sheet(-0.002))
    assert (run.status, run.reason) == ("flawed", "The pen left no ink.")
    assert "flawed (The pen left no ink.)" in repr(run)
    assert RunOutcome(run.status, run.reason, str(run.folder)).announce() == 1
    printed = capsys.readouterr()
    assert printed.err == "Flawed. The pen left no ink.\n" and "armdraw resume" in printed.out


def test_a_press_test_may_skip_and_a_drawing_may_not(tmp_path):
    options = {"size": 60, "plant": "warped", "speed": 100}
    run = armdraw.simulate("square", **options)
    assert run.status == "flawed"
    assert run.reason == f"The pen missed {1 - run.summary['inked_share']:.1%} of the line."
    file = run.folder / "summary.json"
    file.write_text(json.dumps(run.summary | {"ramp": True}))
    assert finish_run(run.folder, "done", report=False)["status"] == "done"


@pytest.mark.parametrize("size", [3, 30])
def test_a_scheme_that_never_moves_is_flawed(size):
    run = armdraw.simulate("square", size=size, scheme=Frozen)
    assert run.status == "flawed", run.summary


def test_a_soft_law_runs_on_but_a_robot_would_have_stopped(plots, tmp_path):
    run = armdraw.simulate("square", size=10, controller="pd", gains={"kp": 1500})
    depth = -1e3 * run.trace["pen_z_m"].min()
    assert run.status == "flawed" and depth > 2
    assert f"The pen went {depth:.1f} mm into the paper" in run.reason and WOULD_STOP in run.reason
    page = (run.save(tmp_path / "run") / "report.html").read_text()
    assert page.index("This run was flawed") < page.index("Run on a simulated")
    assert armdraw.load(tmp_path / "run").status == "flawed"


@pytest.mark.parametrize(("swing", "status"), [(0.002, "done"), (0.008, "flawed")])
def test_an_experiment_that_strays_only_with_the_pen_up_is_flawed(swing, status):
    class Swerving(armdraw.CartesianLaw):
        def command(self, q, last, wanted, target, period):
            aside = target.copy()
            aside[0, 3] += swing * np.clip(target[2, 3] / 0.002 - 0.5, 0, 1)
            return self.cell.joints_for(aside[None], last)[0]

    run = armdraw.simulate("square", size=10, scheme=Swerving)
    assert run.summary["path_error_mm"]["max"] < 1
    assert run.status == status, run.reason
    assert ("left its path" in run.reason and WOULD_STOP in run.reason) == (status == "flawed")


def test_a_stored_run_keeps_its_status(good, tmp_path):
    folder = shutil.copytree(good.folder, tmp_path / "run")
    tight = {"limits": good.summary["limits"] | {"path_error_mm": 0.001}}
    (folder / "summary.json").write_text(json.dumps(good.summary | tight))
    assert finish_run(folder, report=False)["status"] == "done"
    assert "the cell allows 0.001 mm" in finish_run(folder, "done", report=False)["reason"]


@pytest.mark.parametrize("name", ["trace.csv", "strokes.csv", "robot.urdf", "summary.json"])
def test_a_cut_file_is_neither_left_nor_loaded(good, tmp_path, monkeypatch, name):
    folder = shutil.copytree(good.folder, tmp_path / "cut")
    lines = (folder / name).read_text().splitlines(keepends=True)
    (folder / name).write_text(half := "".join(lines[: len(lines) // 2]))
    with pytest.raises(armdraw.Refusal, match=name):
        armdraw.load(folder)

    def copy_to_a_full_disk(source, target):
        target.write_text(half if source.name == name else source.read_text())
        if source.name == name:
            raise OSError(errno.ENOSPC, "No space left on device")

    whole = shutil.copytree(good.folder, tmp_path / "whole")
    (whole / "inspection.svg").write_text("<svg/>")
    monkeypatch.setattr(shutil, "copyfile", copy_to_a_full_disk)
    with pytest.raises(armdraw.Refusal, match="No space left"):
        armdraw.load(whole).save(tmp_path / "saved")
    assert not any((tmp_path / "saved").iterdir())
    assert armdraw.load(whole).status == "done"
