import json
from xml.etree import ElementTree

import numpy as np
import pinocchio
import pytest

from armdraw_common.errors import Refusal
from armdraw_core.reports import RunStart
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.recording.trace_writer import TraceWriter
from armdraw_metrics.reports.comparison import write_comparison
from armdraw_metrics.storage import run_folder
from armdraw_metrics.storage.run import load_run
from armdraw_metrics.storage.run_folder import finish_run, write_plan
from armdraw_metrics.storage.summary import new_summary
from armdraw_metrics.storage.tables import write_csv
from armdraw_model import load_cell

LINE = np.array([[0, 0], [0.04, 0]])
ASIDE = LINE + np.array([0, 3e-4])
MARKUP = "text:<script>$\\frac$ & co"


def test_a_finished_run_has_its_figures_and_keeps_text_as_text(make_run):
    folder = make_run([LINE], [ASIDE], joint_error=0.01, what=MARKUP)
    summary = finish_run(folder, "done", "")
    assert summary == json.loads((folder / "summary.json").read_text())
    assert summary["path_error_mm"] == pytest.approx({"max": 0.3, "rms": 0.3}, abs=1e-5)
    assert summary["draw_time_s"] == pytest.approx(0.8)
    assert summary["peak_speed_mm_s"] == pytest.approx(50, rel=1e-4)
    assert summary["J_e"] == pytest.approx(6 * 0.01**2 * 103 * 0.008, rel=1e-5)
    assert summary["J_tau"] == pytest.approx(6 * 2**2 * 103 * 0.008)
    assert summary["compute_ms"] == pytest.approx({"median": 0.1, "p99": 0.1})
    assert "<script" not in (folder / "report.html").read_text()
    assert ElementTree.parse(folder / "drawing.svg").findtext("{*}title") == MARKUP


def test_the_pens_acceleration_on_a_circle_is_centripetal(make_run):
    turn = np.linspace(0, np.pi, 2000)
    run = load_run(make_run([0.01 * np.column_stack([np.cos(turn), np.sin(turn)])]))
    assert Measures(run).figures()["peak_accel_mm_s2"] == pytest.approx(50**2 / 10, rel=0.02)


def test_the_folders_urdf_turns_its_joints_into_its_pen_positions(make_run):
    run = load_run(make_run([LINE]))
    model = pinocchio.buildModelFromXML(run.urdf)
    data = model.createData()
    pinocchio.framesForwardKinematics(model, data, run.trace.stack(run.arm.joint_names)[50])
    paper, tip = (data.oMf[model.getFrameId(name)] for name in ("paper", "pen_tip"))
    logged = run.trace.stack(["pen_x_m", "pen_y_m", "pen_z_m"])[50]
    np.testing.assert_allclose(paper.actInv(tip).translation, logged, atol=1e-8)


@pytest.mark.parametrize("torn", [2, 3, 40])
def test_a_killed_run_opens_without_its_torn_line(make_run, torn):
    trace = make_run([LINE]) / "trace.csv"
    trace.write_bytes(trace.read_bytes()[:-torn])
    run = load_run(trace.parent)
    assert (run.summary["status"], len(run.trace["time_s"])) == ("aborted", 102)


def test_a_run_without_states_says_so(make_run):
    folder = make_run([LINE], [])
    summary = finish_run(folder)
    assert summary["path_error_mm"] is summary["draw_time_s"] is summary["J_e"] is None
    assert "was aborted" in (folder / "report.html").read_text()


def test_a_rehearsal_has_no_ink_but_an_error_in_the_air(make_run, plots):
    summary = finish_run(make_run([LINE], [ASIDE], height=0.02, air=True), "done")
    assert summary["path_error_mm"] is summary["draw_time_s"] is None
    assert summary["air_error_mm"]["max"] == pytest.approx(0.3, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("summary.json", '"format_version": 1', '"format_version": 2', "Update armdraw"),
        ("summary.json", "{", "", "as JSON"),
        ("trace.csv", "100.016000", "soon", "Line 4 of"),
        ("trace.csv", ",", ";", "commas"),
        ("strokes.csv", "0.04", "nan", "Line 3 of"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(make_run, name, old, new, cause):
    path = make_run([LINE]) / name
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(Refusal, match=cause):
        load_run(path.parent)


def test_nothing_is_overwritten(make_run, tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="holds a run"):
        run_folder.new_folder(make_run([LINE]), "again")
    (tmp_path / "drawing.svg").write_text("mine")
    with pytest.raises(Refusal, match=r"drawing\.svg"):
        run_folder.check_free(tmp_path)
    with pytest.raises(Refusal, match="is a file"):
        run_folder.check_free(tmp_path / "drawing.svg" / "run")
    monkeypatch.chdir(tmp_path)
    first, second = (run_folder.new_folder(None, "text:../a b") for _ in range(2))
    assert first != second
    assert first.parent == second.parent == tmp_path / "runs"


def test_a_preview_is_three_files_with_the_pen_up_moves(tmp_path, cell):
    write_plan(tmp_path, [LINE, ASIDE], new_summary("plan", ["", ""], {}, {}, cell))
    assert {p.name for p in tmp_path.iterdir()} == {"summary.json", "strokes.csv", "drawing.svg"}
    moves = ElementTree.parse(tmp_path / "drawing.svg").find("{*}path[@id='pen-up']")
    assert moves.get("d") == "M188.500 105.000L148.500 104.700"
    with pytest.raises(Refusal, match="holds a plan"):
        load_run(tmp_path)


def test_the_planar_arm_inks_when_a_late_and_sparse_reference_says_so(tmp_path):
    cell = load_cell(robot="planar2")
    run_folder.open_run(tmp_path, RunStart("", {}, {}, [LINE], [""]), cell)
    writer = TraceWriter(tmp_path, cell, torque_known=False)
    writer.states += [[0.1 * n, 0.1, 0.2] for n in range(7)]
    assert len(writer.write(expired=-1)[0]) == 0
    writer.add_references([0.1, 0.3, 0.5], [1, 3, 5], np.zeros((3, 2)), [1, 1, 0], [0, 0, 0])
    assert len(writer.write(expired=-1)[0]) == 6
    writer.write()
    run = load_run(tmp_path)
    assert run.trace["pen_down"].tolist() == [0, 1, 1, 1, 0, 0, 0]
    assert run.trace["has_ref"].tolist() == [0, 1, 0, 1, 0, 1, 0]
    assert run.trace["plan_time_s"].tolist() == [-1, 1, 2, 3, 4, 5, 5]
    assert Measures(run).figures()["J_tau"] is None


def test_a_comparison_ranks_only_the_runs_that_are_done(make_run, tmp_path):
    runs = {
        "pd": make_run([LINE], [ASIDE], "a", joint_error=0.02, controller="pd"),
        "pd-gravity": make_run([LINE], None, "b", joint_error=0.01, controller="pd-gravity"),
        "$mine": make_run([LINE], [LINE / 2], "c", controller="$mine"),
        "none": tmp_path / "missing",
    }
    for label in ("pd", "pd-gravity"):
        path = runs[label] / "summary.json"
        path.write_text(path.read_text().replace("aborted", "done"))
    table, _ = write_comparison(tmp_path, runs, "Laws", [("Other", "Text", {"pd": runs["pd"]})])
    assert [row[1] for row in table[1:]] == ["done", "done", "aborted", "refused"]
    assert (table[1][2], table[3][table[0].index("Drawn")]) == ("0.300", "48%")
    assert float(table[3][2]) < 1e-3  # Its ink is exact, though half of it is missing.
    own = (runs["$mine"] / "report.html").read_text()
    assert f"<dd>{table[3][2]} mm</dd>" in own and "<title>$mine: test on the UR5" in own
    page = (tmp_path / "report.html").read_text()
    assert "to 0.300 mm under pd." in page
    assert "4.00 times smaller than pd" in page
    assert "$mine was aborted" in page
    assert "choose pd-gravity" in page
    assert list(json.loads((tmp_path / "summary.json").read_text())["results"]) == list(runs)


def test_text_in_a_csv_is_not_a_formula(tmp_path):
    write_csv(tmp_path / "t.csv", {"=name": ["=1+1", "a,b"], "x": [-1.5, 2], "on": [True, False]})
    assert (tmp_path / "t.csv").read_text() == "'=name,x,on\n'=1+1,-1.5,1\n\"a,b\",2.0,0\n"
