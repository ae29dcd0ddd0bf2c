"""What reports and drawing.svg tell their reader."""

import html
import json
import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from armdraw_metrics.exports.figures import export_plots
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.measuring.measures import Measures
from armdraw_metrics.reports.chart import Axis, Chart, Curve, Panel
from armdraw_metrics.reports.comparison import write_comparison
from armdraw_metrics.reports.page import Section, new_figure, write_page
from armdraw_metrics.reports.plots import error_figure
from armdraw_metrics.reports.settings_table import shown_settings
from armdraw_metrics.storage.run import load_run
from armdraw_metrics.storage.run_folder import finish_run, write_plan
from armdraw_metrics.storage.summary import new_summary

LINE = np.array([[0, 0], [0.04, 0]])
ABOVE = LINE + np.array([0, 0.01])


def words(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def test_an_aborted_run_says_how_far_it_got_and_judges_only_its_ink(make_run, plots):
    bump = np.array([[0, 0], [0.01, 0], [0.012, 1e-4], [0.014, 0], [0.02, 0]])
    folder = make_run([LINE, ABOVE], [bump], "my run", fault="protective-stop@2")
    finish_run(folder, "aborted", "It stopped.")
    page = words(folder)
    assert "It drew 20 of 80 mm. The ink ends at (20.0, " in page
    assert f"armdraw resume '{folder}'" in page
    assert "Ink error, max 0.100 mm" in page
    assert "Drawn 24%" in page  # Less the overlap of 0.5 mm.
    assert "rehearsal of a fault" in page
    [[panel]] = plots[1].rows
    marks = {curve.style: (curve.x[0], curve.y[0]) for curve in panel.curves}
    assert marks["ring"] == pytest.approx((12, 0.1 * 10), abs=0.01)
    assert marks["cross"] == pytest.approx((20, 0), abs=0.01)


def test_notices_and_a_remainder_are_told_only_where_they_apply(make_run, plots):
    told = make_run([LINE], name="a", notices=["Scaled to <58%>."], remainder_of="runs/first")
    plain = make_run([LINE], name="b")
    for folder in (told, plain):
        finish_run(folder, "done")
    assert "Scaled to <58%>." in words(told)
    assert "remainder that runs/first left undrawn" in words(told)
    assert not re.search("remainder|resume|rehears|Scaled", words(plain))


def edit_trace(folder, change):
    header, *rows = (folder / "trace.csv").read_text().splitlines()
    table = np.loadtxt(rows, delimiter=",")
    change(dict(zip(header.split(","), table.T, strict=True)))
    np.savetxt(folder / "trace.csv", table, delimiter=",", header=header, comments="")


def test_the_wait_for_a_pen_is_in_no_time_and_each_pen_has_its_colour(make_run, plots):
    def wait_a_minute(trace):
        trace["plan_time_s"] %= trace["plan_time_s"][103]
        trace["time_s"][103:] += 60

    edit_trace(folder := make_run([LINE, ABOVE], pens=["red", "blue"]), wait_a_minute)
    summary = finish_run(folder, "done")
    assert (summary["draw_time_s"], summary["paused_s"]) == pytest.approx((202 * 0.008, 60.008))
    error, pause = error_figure({"": Measures(load_run(folder))}).rows[0][0].curves
    assert (np.diff(error.x[np.isfinite(error.x)]) >= 0).all()
    assert (np.nanmin(error.x), np.nanmax(error.x)) == pytest.approx((0, summary["draw_time_s"]))
    assert pause.x[0] == pytest.approx(101 * 0.008)
    _, *inks = plots[0].rows[0][0].curves
    heights = {(ink.label, ink.colour): np.nanmean(ink.y) for ink in inks}
    assert heights == pytest.approx({("red", "red"): 0, ("blue", "blue"): 10}, abs=1e-4)


def test_the_error_s_plot_reaches_a_peak_that_lies_between_two_samples(make_run):
    corner = np.array([[0, 0], [0.01, 0], [0.01, 0.01]])
    run = Measures(load_run(make_run([corner])))
    run.lines = Lines.from_strokes([np.array([[0.00993, 0], [0.01, 0.00007]])])
    run.drawn[:] = np.arange(len(run.drawn)) < 2
    assert np.nanmax(error_figure({"": run}).rows[0][0].curves[0].y) == pytest.approx(0.035)


def test_the_sentence_on_tracking_covers_the_stop_that_its_plot_shows(make_run, plots):
    def stall(trace):
        trace["plan_time_s"][-9:] = trace["plan_time_s"][-10]
        trace["elbow_joint_ref"][-9:] += 0.015

    edit_trace(folder := make_run([LINE]), stall)
    assert finish_run(folder, "aborted", "It stopped.")["J_max"] < 1e-6
    [panel] = [p for chart in plots for p in chart.rows[0] if p.y.label == "‖e‖, mrad"]
    assert np.nanmax(panel.curves[0].y) == pytest.approx(15)
    assert "at most 15.0 mrad from the plan" in words(folder)


def test_a_chart_puts_values_on_their_ticks_and_keeps_text_as_text():
    curve = Curve(np.array([0, 5, np.nan, 10]), np.array([1, 10, 10, 100]), "red", "<b>\0&")
    panel = Panel([curve], Axis("x", 0, 10), Axis("y", 1, 100, log=True), height=100)
    svg = ElementTree.fromstring(Chart([[panel]]).svg())
    texts = {(t.text, t.get("text-anchor")): t for t in svg.findall(".//{*}text")}
    assert ("<b> &", "start") in texts
    assert (texts["5", "middle"].get("x"), texts["10", "end"].get("y")) == ("388.0", "54.0")
    assert svg.find(".//{*}svg/{*}path").get("d") == "M0 100h0L388 50M776 0h0"


def test_a_page_leaves_matplotlib_s_settings_alone(tmp_path):
    before = matplotlib.rcParams.copy()
    write_page(tmp_path / "page.html", "", "", [Section("Plot", figure=new_figure())])
    assert matplotlib.rcParams.copy() == before


def test_a_comparison_explains_links_and_lines_up_its_runs(make_run, plots, tmp_path):
    runs = {
        "ik": make_run([LINE], name="a #1", notices=["Its text was left out."]),
        "resolved-rate": make_run([LINE], name="b", scheme="resolved-rate"),
    }
    header, first, *rows = (runs["ik"] / "trace.csv").read_text().splitlines()
    late = "\n".join([header, first.replace("100.000000", "95", 1), *rows])  # A slow approach.
    (runs["ik"] / "trace.csv").write_text(late + "\n")
    write_comparison(tmp_path, runs, "Schemes")
    links = re.findall(r'<a href="(.*?)"', (tmp_path / "report.html").read_text(encoding="utf-8"))
    assert set(links) == {"a%20%231/report.html", "b/report.html"}
    for expected in (
        "resolved-rate works in every cycle",
        "speed 50 mm/s every run",
        "scheme resolved-rate resolved-rate",
        "Its text was left out.",
        "J_tau, N² m² s",
        "0.100* 0.100*",
        "* ik plans before the arm moves",
    ):
        assert expected in words(tmp_path)
    assert [row[0].title for row in plots[-1].rows] == list(runs)
    assert [row[0].curves[0].x[-1] for row in plots[-1].rows] == pytest.approx([101 * 0.008] * 2)


def test_a_comparison_of_laws_makes_no_law_of_a_refused_run(make_run, plots, tmp_path):
    runs = {law: make_run([LINE], name=law, controller=law) for law in ("pd", "adaptive")}
    write_comparison(tmp_path, runs | {"servo": tmp_path / "refused"}, "Laws")
    assert "pd needs no model" in words(tmp_path) and "is a plugin" not in words(tmp_path)


def test_a_run_lists_the_settings_that_it_says_were_in_effect_or_else_all():
    summary = {"what": "batman", "air": False, "margin": 0, "font": "futural", "cell": ""}
    assert shown_settings(summary) == {"what": "batman", "margin": "0 mm", "font": "futural"}
    in_effect = {"in_effect": {"margin": "mm", "air": ""}}
    assert shown_settings(summary | in_effect) == {"what": "batman", "margin": "0 mm"}


def test_the_drawing_has_its_sheet_margin_key_and_a_colour_for_each_pen(make_run, plots):
    pens = ["red", "<sky>"]
    folder = make_run([LINE, ABOVE], [ABOVE, LINE, ABOVE], pens=pens, margin=15)
    finish_run(folder, "done")
    svg = ElementTree.parse(folder / "drawing.svg").getroot()
    assert svg.get("viewBox") == f"0 0 297 {svg.get('height').removesuffix('mm')}"
    assert float(svg.find("{*}rect[@id='sheet']").get("height")) == pytest.approx(210, abs=0.5)
    paths = {path.get("id"): path for path in svg.findall("{*}path")}
    assert paths["margin"].get("d").startswith("M282.000 15.000L15.000 15.000")
    assert paths["ink"].get("stroke") == "red" != paths["ink-2"].get("stroke")
    assert paths["ink"].get("d") == paths["strokes"].get("d")
    assert paths["ink-2"].get("d") == 2 * paths["strokes-2"].get("d")
    key = [text.text for text in svg.findall("{*}g/{*}text")]
    assert key[:2] == ["Sheet 297 × 210 mm. Drawing 40.0 × 10.0 mm.", "margin, 15 mm"]
    assert key[2:] == [f"{pen}: {kind}" for pen in pens for kind in ("asked for", "measured ink")]


def test_a_preview_with_very_many_pens_keeps_every_stroke_and_a_short_key(tmp_path, cell):
    pens = [f"#0000{n:02}" for n in range(50)]
    write_plan(tmp_path, [LINE] * 50, new_summary("plan", pens, {}, {}, cell))
    svg = ElementTree.parse(tmp_path / "drawing.svg")
    strokes = [path.get("d") for path in svg.findall("{*}path") if "strokes" in path.get("id")]
    assert "".join(strokes).count("M") == 50
    assert svg.findall("{*}g/{*}text")[-1].text == "39 more pens: strokes"
    assert len(json.loads((tmp_path / "summary.json").read_text())["pen_changes"]) == 50


def test_every_plot_of_a_report_is_exported(make_run, tmp_path):
    folder = make_run([LINE])
    [pdf] = export_plots(folder, tmp_path / "all.pdf")
    assert not (folder / "report.html").exists()
    finish_run(folder)
    count = (folder / "report.html").read_text(encoding="utf-8").count("<img")
    [stacked] = export_plots(folder, tmp_path / "all.svg")
    each = export_plots(folder, tmp_path / "each/{}.svg")
    assert f"/Count {count}".encode() in pdf.read_bytes()
    assert len(ElementTree.parse(stacked).findall("{*}svg")) == len(each) == count > 3
    assert each[0].name == "1-the-ink-over-the-drawing.svg"
    assert "x on the paper, mm" in "".join(ElementTree.parse(each[0]).getroot().itertext())
