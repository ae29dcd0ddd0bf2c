"""The live view, the replay and the report, in headless Chromium."""

import contextlib
import io
import os
import re
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from PIL import Image

from armdraw_core.reports import RunStart
from armdraw_metrics.recording.trace_writer import TraceWriter
from armdraw_metrics.reports.comparison import COLUMNS
from armdraw_metrics.reports.page import Link, Section, new_figure, write_page
from armdraw_metrics.storage import run_folder
from armdraw_model import load_cell

playwright = pytest.importorskip("playwright.sync_api")

PATIENCE = 90
LINE = np.array([[-0.1, -0.05], [0.1, -0.05]])
TITLE = "<i>line"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, cell = tmp_path_factory.mktemp("run"), load_cell()
    tips = np.linspace((*LINE[0], 0), (*LINE[1], 0), 101) + np.array([0, 2e-4, 0])
    q = cell.joints_for(cell.upright_poses(tips), cell.arm.home)
    run_folder.open_run(folder, RunStart("", {"what": TITLE}, {}, [LINE], [""]), cell)
    writer = TraceWriter(folder, cell, torque_known=False)
    writer.states += np.column_stack([np.linspace(0, 1, 101), q]).tolist()
    writer.write()
    return folder


@contextlib.contextmanager
def serving(*arguments):
    """Run a module, and give the address that it prints."""
    environment = os.environ | {"BROWSER": "true"}
    command = [sys.executable, "-m", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]
            process.send_signal(signal.SIGTERM)
            process.wait(PATIENCE)
        finally:
            process.kill()


def ink_pixels(page, view="#sheet"):
    """Count a view's pixels that are dark blue, as only the ink is."""
    picture = page.screenshot(clip=page.locator(view).bounding_box())
    pixels = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), dtype=int)
    red, green, blue = np.moveaxis(pixels, 2, 0)
    return int(((red < 140) & (green < 150) & (blue > red + 45)).sum())


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)  # Screenshots without a break would starve the page.


def test_the_report_command_completes_a_run_and_its_page_loads(page, folder):
    command = [sys.executable, "-m", "armdraw_cli.cli", "report", str(folder)]
    assert "0.200 mm max" in subprocess.check_output(command, text=True)
    page.goto((folder / "report.html").as_uri())
    assert page.inner_text("h1") == f"{TITLE} on the UR5"
    assert "aborted" in page.inner_text(".warning")
    widths = page.eval_on_selector_all("img", "images => images.map(i => i.naturalWidth)")
    assert len(widths) >= 5
    assert min(widths) > 0


def test_no_table_is_cut_on_a4_and_no_label_is_tiny_in_a_narrow_window(page, tmp_path):
    label = Link("jacobian-transpose, computed-torque", "run/report.html")
    tables = [
        [["Run", "Status", *COLUMNS], [label, "cancelled", *[-4.321e-8] * len(COLUMNS)]],
        [["case", *["peak acceleration, rad/s²"] * 30], ["a", *["-8.888e-08 m/s² mm"] * 30]],
        [["Setting", "Value", "In"], ["cell", "/a" + "W" * 300, label]],
    ]
    figure = new_figure()
    figure.subplots()
    sections = [Section("Plot", figure=figure), *(Section("Table", table=t) for t in tables)]
    write_page(tmp_path / "report.html", "W" * 99, "", sections)
    page.goto((tmp_path / "report.html").as_uri())

    page.set_viewport_size({"width": 360, "height": 640})
    scale = page.locator("img").bounding_box()["width"] / (72 * figure.get_figwidth())
    assert figure.axes[0].get_xticklabels()[0].get_fontsize() * scale >= 10
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    name = page.locator("td").first
    before = name.bounding_box()["x"]
    assert page.locator(".table").first.evaluate("t => (t.scrollLeft = 999, t.scrollLeft)") > 100
    assert name.bounding_box()["x"] == before

    printable = int((210 - 2 * 15) / 25.4 * 96)
    page.set_viewport_size({"width": printable, "height": 1000})
    page.emulate_media(media="print")
    edges = page.eval_on_selector_all(
        "table, img", "all => all.map(each => each.getBoundingClientRect().right)"
    )
    assert max(edges) <= printable
    assert page.get_by_text("-4.321e-08").count() == len(COLUMNS)


def test_a_replay_follows_its_slider_and_plays(page, folder):
    with serving("armdraw_cli.cli", "view", str(folder), "--port", "18480") as url:
        page.set_viewport_size({"width": 700, "height": 520})
        page.goto(url)
        playwright.expect(page.get_by_text("Largest error: 0.200 mm")).to_be_visible()
        assert page.title() == f"{TITLE} · armdraw"
        assert page.get_by_role("slider").bounding_box()["width"] > 300
        wait_for(lambda: ink_pixels(page) > 60)
        wait_for(lambda: ink_pixels(page, "#scene") > 10)
        page.locator("#scene").evaluate("scene => scene.remove()")  # It is slow to render.
        page.get_by_role("slider").press("Home")
        playwright.expect(page.get_by_text("0.0 s of 1.0 s")).to_be_visible()
        wait_for(lambda: ink_pixels(page) < 20)
        page.get_by_label("Time, s").fill("-5")
        page.keyboard.press("Enter")
        playwright.expect(page.get_by_label("Time, s")).to_have_value("0.00")
        page.get_by_role("button", name="Play").click()
        playwright.expect(page.get_by_text("1.0 s of 1.0 s")).to_be_visible()


def test_the_live_view_shows_the_graph_and_its_buttons_call_the_services(page, ros_node):
    from armdraw_interfaces.msg import DrawStatus
    from std_srvs.srv import Trigger
    from visualization_msgs.msg import MarkerArray

    from armdraw_core import names
    from armdraw_metrics.conversions import ink_markers
    from armdraw_metrics.measuring.lines import Lines
    from armdraw_ros import qos

    status = ros_node.create_publisher(DrawStatus, names.DRAW_STATUS, qos.LATCHED)
    status.publish(DrawStatus(phase="drawing", progress=0.5, stroke=1, strokes=2))
    ink = ros_node.create_publisher(MarkerArray, names.INK, qos.LATCHED)
    ink.publish(ink_markers(Lines.from_strokes([LINE])))
    steps = [
        ("Pause", names.PAUSE, "paused"),
        ("Continue", names.CONTINUE, "approaching"),
        ("Stop", names.STOP, "stopping"),
    ]
    for _, service, phase in steps:

        def answer(_, response, phase=phase):
            status.publish(DrawStatus(phase=phase, message=f"It is {phase}. " * len(phase)))
            response.success = True
            return response

        ros_node.create_service(Trigger, service, answer)
    spinner = threading.Thread(target=ros_node.executor.spin)
    spinner.start()
    try:
        with serving("armdraw_viewer.viewer_node", "--ros-args", "-p", "port:=18490") as url:
            page.route("**/index.html?*", lambda scene: scene.fulfill(body=""))  # It is slow.
            page.goto(url)
            playwright.expect(page.get_by_text("Stroke 1 of 2, 50%")).to_be_visible()
            assert page.locator("#buttons button").all_inner_texts() == ["Stop", "Pause"]
            wait_for(lambda: ink_pixels(page) > 60)
            stop = page.get_by_role("button", name="Stop").bounding_box()
            for label, _, phase in steps:
                assert page.get_by_role("button", name="Stop").bounding_box() == stop
                page.get_by_role("button", name=label).click()
                playwright.expect(page.get_by_role("heading")).to_have_text(phase.capitalize())
    finally:
        ros_node.executor.shutdown()
        spinner.join()
