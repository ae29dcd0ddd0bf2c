"""The studio on the graph in one process: its logic alone, then through a browser."""

import contextlib
import io
import json
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from armdraw_bringup.preflight import plan_motion
from armdraw_common.errors import Refusal
from armdraw_core.reports import Phase
from armdraw_core.stepper import Stepper
from armdraw_model import load_cell
from armdraw_trajectories.order import Order
from armdraw_viewer.live import Live
from armdraw_viewer.page import Page
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.status_text import DrawState
from armdraw_viewer.studio.choices import Source
from armdraw_viewer.studio.plans import LOW_END, Planner
from armdraw_viewer.studio.studio import Studio
from sheet_pictures import drawn_sheet, scan

TWO_PENS = b"""<svg xmlns="http://www.w3.org/2000/svg" width="2cm" height="2cm" viewBox="0 0 20 20">
<path d="M0 0H20" stroke="#0050a0"/><path d="M0 9H20" stroke="red"/></svg>"""


class Rig:
    """A studio whose jobs go to a bench. It stands in for the studio's node."""

    def __init__(self, bench):
        self.bench, self.live, settings = bench, None, bench.settings
        self.stepper = Stepper(lambda: bench.network.time, threads=False)
        planner = Planner(
            bench.cell,
            settings.drawing_options(),
            lambda drawing, own: plan_motion(bench.spec, Order("", drawing, own))[0],
        )
        self.studio = Studio(planner, self.stepper, self._send, settings.real)

    async def _send(self, job):
        bench = self.bench
        bench.send(job.plan.drawing, options=job.plan.options, ask_for_pen=job.plan.new_pen)
        await self.stepper.until(
            lambda: setattr(job, "directory", bench.job.status.directory) or bench.task.done
        )
        return bench.task.result.status, bench.task.result.message, bench.task.result.directory

    @property
    def state(self):
        return self.studio.state(lambda directory: directory)

    def step(self):
        self.bench.run_for(0.04)
        self.stepper.step()
        if self.live and self.bench.job:
            fields = {k: v for k, v in vars(self.bench.job.status).items() if k != "waited"}
            if self.bench.task.done:
                fields |= {"phase": Phase.IDLE, "outcome": self.bench.task.result.status}
            self.live.hear_status(DrawState(**fields))
        if self.live:
            self.live.update()

    def until(self, condition, steps=1):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, self.state
            for _ in range(steps):
                self.step()

    def do(self, do, **details):
        self.studio.handle({"do": do} | details)

    def choose(self, do, **details):
        self.do(do, **details)
        self.until(lambda: self.state["preview"].keys() & {"choice", "refusal"})
        return self.state["preview"]

    def ends(self):
        self.until(lambda: self.state["can"]["start"])
        return [job["state"] for job in self.state["jobs"]]


@pytest.fixture
def rig(bench):
    return lambda **settings: Rig(bench(**{"size": 20.0, "speed": 100, "accel": 2000} | settings))


def test_a_photograph_is_drawn_and_the_next_job_waits_clear_of_the_sheet(rig):
    rig = rig()
    picture = io.BytesIO()
    Image.linear_gradient("L").resize((48, 48)).save(picture, "JPEG")
    rig.do("options", values={"minutes": "0.05", "style": "shade", "place": "top-left"})
    photo = rig.choose("upload", name="me.jpg", data=picture.getvalue())
    for _ in range(2):  # A double click.
        rig.do("draw", choice=photo["choice"])
    rig.do("queue", choice=rig.choose("words", name="I")["choice"])
    rig.do("next", job=2)  # Too early.
    assert rig.ends() == ["Finished", "In the queue"]
    summary = rig.bench.result().summary
    assert summary["path_error_mm"]["max"] < 0.2
    assert photo["figures"].endswith(f"{summary['draw_time_s']:.0f} s")
    assert (np.vstack(rig.bench.run().strokes).mean(axis=0) * (-1, 1) > 0.07).all()
    assert rig.bench.height == pytest.approx(0.12, abs=1e-3)
    for _ in range(10):
        rig.step()
    assert rig.bench.travel() < 1e-6
    rig.do("next", job=2)
    assert rig.ends() == ["Finished", "Finished"]


def test_a_stopped_job_is_resumed_once_with_its_earlier_ink_shown(rig):
    rig = rig()
    rig.do("draw", choice=rig.choose("example", name="square")["choice"])
    rig.until(lambda: rig.bench.job and rig.bench.job.status.progress > 0.2)
    rig.bench.job.cancelled = True
    assert rig.ends() == ["Stopped"]
    rig.do("resume", job=1)
    assert rig.ends() == ["Stopped", "Finished"]
    assert not rig.state["jobs"][0]["resumable"]
    sheet = Sheet.of_run(Path(rig.bench.result().directory))
    earlier, rest = (
        np.linalg.norm(np.diff(part, axis=1), axis=2).sum() for part in (sheet.earlier, sheet.plan)
    )
    assert min(earlier, rest) > 0.005
    assert earlier + rest == pytest.approx(0.08, abs=0.002)


def test_a_picture_of_a_finished_job_shows_a_gap_that_is_then_drawn(rig):
    rig = rig(paper="148x105")
    rig.do("draw", choice=rig.choose("words", name="F")["choice"])
    assert rig.ends() == ["Finished"]
    *drawn, dry = rig.bench.run().strokes
    scan(drawn_sheet(drawn, (0.148, 0.105), 100), 20).save(picture := io.BytesIO(), "PNG")
    for data, told in ((b"%PDF", "not a JPEG"), (picture.getvalue(), "with 1 gap")):
        assert not rig.state["jobs"][0]["resumable"]
        rig.do("inspect", job=1, name="sheet.png", data=data)
        rig.until(lambda: rig.state["jobs"][0]["inspectable"])
        assert told in " ".join(rig.state["jobs"][0]["findings"])
    rig.do("resume", job=1)
    assert rig.ends() == ["Finished", "Finished"]
    assert rig.bench.run().strokes[0][[0, -1]] == pytest.approx(dry[[0, -1]], abs=5e-4)


def test_only_the_newest_preview_can_be_drawn_and_not_while_another_client_draws(rig):
    rig = rig()
    old = rig.choose("example", name="square")["choice"]
    rig.do("example", name="circle")
    rig.do("draw", choice=old)
    new = rig.choose("options", values={"size": "25", "font": "/a/file"})
    assert (new["title"], new["figures"][:10]) == ("circle", "25 × 25 mm")
    rig.do("draw", choice=old)
    rig.studio.arm_is_free = False
    rig.do("draw", choice=new["choice"])
    rig.do("queue", choice=new["choice"])
    assert [job["state"] for job in rig.state["jobs"]] == ["In the queue"]
    rig.do("remove", job=1)
    assert not rig.state["jobs"]


def test_bad_choices_are_refused_in_the_page_s_terms(rig):
    rig = rig()
    for name, data, size, cause in [
        ("a.docx", b"PK", 2, "a.docx is not named as a file that can be drawn"),
        ("../../b.png", b"not a picture", 13, "b.png: "),
        ("c.svg", b"", 50_000_001, "The drawing is over the limit of 50,000,000 bytes"),
        ("..", b"", 0, "drawing is not named"),
    ]:
        assert rig.choose("upload", name=name, data=data, size=size)["refusal"].startswith(cause)
    rig.do("example", name="square")
    assert rig.choose("options", values={"size": "big"})["refusal"].startswith("“Size” should")
    rig.do("example", name=__file__)
    for _ in range(10):
        rig.step()
    assert rig.state["preview"] == {}


def test_several_pens_are_listed_and_the_first_is_asked_for(rig):
    rig = rig()
    rig.do("options", values={"pens": "color"})
    preview = rig.choose("upload", name="flag.svg", data=TWO_PENS)
    assert [pen["name"] for pen in preview["pens"]] == ["dark blue (#0050a0)", "red"]
    assert set(preview["paths"]) == {"#0050a0", "#ff0000"}
    rig.do("draw", choice=preview["choice"])
    rig.until(lambda: rig.bench.job and rig.bench.job.status.phase is Phase.PAUSED)
    assert (rig.bench.job.status.pen, rig.bench.job.status.stroke) == ("#0050a0", 0)


def test_a_drawing_whose_arm_cannot_rise_clear_is_drawn_all_the_same(bench):
    bench = bench()

    def check(drawing, options):
        if options.park:
            raise Refusal("Out of reach.")
        return plan_motion(bench.spec, Order("", drawing, options))[0]

    planner = Planner(bench.cell, bench.settings.drawing_options(), check)
    plan = planner.plan(Source("square"), {}, lambda *_: None)
    assert (plan.options.park, plan.drawing.notices) == (0, (LOW_END,))


def test_a_goal_carries_a_job_s_options_notices_and_earlier_run():
    conversions = pytest.importorskip("armdraw_trajectories.conversions")
    drawing = conversions.Drawing([np.zeros((2, 2))], [""], ("Née 😀: #1",), None, "/runs/a")
    options = conversions.DrawingOptions(park=120, tolerance=1e-3)
    goal = conversions.order_to_goal(Order("a", drawing, options, ask_for_pen=True))
    order = conversions.order_from_goal(goal, conversions.DrawingOptions(lift=9), load_cell())
    assert (dict(order.options), order.ask_for_pen) == (dict(options), True)
    assert order.drawing.record() == drawing.record()


def test_in_a_browser_a_dropped_file_moves_a_robot_only_after_each_job_s_arm(rig, page):
    rig = rig(target="robot")
    bench, name = rig.bench, "<img src=x onerror=alert(1)>.svg"
    with contextlib.closing(Page(bench.cell.urdf(), bench.cell.paper_size, 0)) as served:
        rig.live = Live(served, rig.stepper, lambda service: getattr(bench.motion, service)())
        rig.live.studio = rig.studio
        page.route("**/index.html?*", lambda scene: scene.fulfill(body=""))  # It is slow to render.
        page.goto(served.url)

        def press(label):
            button = page.get_by_role("button", name=label, exact=True)
            rig.until(lambda: button.count() and button.is_enabled(), steps=5)
            button.click()

        def until_heading(text):
            rig.until(lambda: page.inner_text("h1") == text, steps=5)

        rig.until(page.locator("#drop").is_visible)
        dropped = page.evaluate_handle(
            "([text, name]) => { const drag = new DataTransfer();"
            "drag.items.add(new File([text], name)); return drag }",
            [TWO_PENS.decode(), name],
        )
        page.dispatch_event("body", "drop", {"dataTransfer": dropped})
        press("Draw")
        press("Add to queue")
        earlier = ""
        for number in (1, 2):
            until_heading("Waiting to be armed")
            assert "to reach the paper" in page.inner_text("#lines")
            late = json.dumps({"run": earlier})
            page.evaluate(f"import('/link.js').then(link => link.send('arm', {late}))")
            for _ in range(10):
                rig.step()
            assert bench.travel() < 1e-6
            assert bench.job.status.phase is Phase.UNARMED
            press("Arm")
            until_heading("Finished")
            earlier = bench.result().directory
            if number == 1:
                press("Next sheet")
        assert page.locator("#jobs b").all_inner_texts() == [name, name]
        assert not page.locator("img").count()
        Path(earlier, "report.html").write_text("<h1>The report</h1>")
        rig.until(page.get_by_text("Open the report").is_visible)
        page.goto(served.url + page.get_by_text("Open the report").get_attribute("href"))
        assert page.inner_text("h1") == "The report"
