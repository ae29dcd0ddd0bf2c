"""The studio on the graph in one process: its logic alone, then through a browser."""

import base64
import contextlib
import io
import pickle
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from armdraw_artwork.pictures import reader
from armdraw_bringup.preflight import plan_motion
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_core.reports import Phase
from armdraw_core.stepper import Stepper
from armdraw_model import load_cell
from armdraw_trajectories.order import Order
from armdraw_viewer.live import Live
from armdraw_viewer.page import Page
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.studio.choices import Choice, Source, examples
from armdraw_viewer.studio.plans import LOW_END, Planner
from armdraw_viewer.studio.studio import Studio
from sheet_pictures import drawn_sheet, scan

TWO_PENS = b"""<svg xmlns="http://www.w3.org/2000/svg" width="2cm" height="2cm" viewBox="0 0 20 20">
<path d="M0 0H20" stroke="#0050a0"/><path d="M0 9H20" stroke="red"/></svg>"""


def as_if_elsewhere(work, hear=None):
    """Do work at once, on copies such as another process would get and give."""
    return pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(work))()))


class Rig:
    """A studio whose jobs go to a bench. It stands in for the studio's node."""

    def __init__(self, bench, page):
        self.bench, self.page = bench, page
        self.stepper = Stepper(lambda: bench.network.time, threads=False)
        planner = Planner(bench.settings.model_dump_json(exclude_unset=True))
        self.live = Live(page, self.stepper, self._call)
        self.live.studio = Studio(planner, self.stepper, as_if_elsewhere, self._send)
        self.step()

    def _call(self, service):
        job = self.bench.job
        job.cancelled, job.paused = service == "stop", service == "pause"
        if service == "arm":
            self.bench.motion.arm()

    async def _send(self, job):
        bench, order = self.bench, job.plan.order
        bench.send(order.drawing, options=order.options, ask_for_pen=order.ask_for_pen)
        await self.stepper.until(
            lambda: setattr(job, "directory", bench.job.status.directory) or bench.task.done
        )
        return bench.task.result.status, bench.task.result.message, bench.task.result.directory

    def __getitem__(self, part):
        return self.page._state[part]

    def step(self):
        bench = self.bench
        bench.run_for(0.04)
        if bench.job:
            status = replace(bench.job.status)
            if end := bench.task.result:
                status = replace(status, phase=Phase.IDLE, outcome=end.status, message=end.message)
            self.live.hear_status(status)
        self.stepper.step()
        self.live.update()

    def until(self, condition, steps=1):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, self["step"]
            for _ in range(steps):
                self.step()

    def until_heading(self, text):
        self.until(lambda: self["step"]["heading"].startswith(text))
        return self["step"]

    def do(self, do, times=1, **details):
        for _ in range(times):
            self.page._commands.put({"do": do} | details)
        self.step()

    def choose(self, do, **details):
        self.do(do, **details)
        self.until(lambda: not self["label"]["working"])
        return self["step"]["message"]

    @property
    def offered(self):
        parts = [self["step"], self["label"], *self["cards"]]
        buttons = [button for part in parts for button in part.get("buttons", [])]
        return {button["label"]: button["key"] for button in reversed(buttons)}

    def press(self, label):
        """Press a button twice, as a double click does."""
        self.do("press", times=2, key=self.offered[label])

    @property
    def jobs(self):
        return [job.state for job in self.live.studio.jobs]

    def stop_a_square(self):
        self.choose("example", name="Square")
        self.press("Draw")
        self.until(lambda: self.bench.job and self.bench.job.status.progress > 0.2)
        self.press("Stop")
        return self.until_heading("Stopped")


@pytest.fixture
def rig(bench, monkeypatch):
    monkeypatch.setattr("armdraw_viewer.studio.plans.examples", dict)  # They need no pictures.
    with contextlib.ExitStack() as stack:

        def make(**settings):
            own = bench(**{"size": 20.0, "speed": 100, "accel": 2000, "park": 30} | settings)
            page = Page(own.cell.urdf(), own.cell.paper_size, 0)
            made = Rig(own, stack.enter_context(contextlib.closing(page)))
            stack.callback(lambda: (made.stepper.step(), made.stepper.close()))
            return made

        yield make


def length(lines):
    return sum(np.linalg.norm(np.diff(each, axis=1), axis=2).sum() for each in lines.values())


def test_a_photograph_is_drawn_with_its_caption_and_the_next_job_waits(rig):
    rig = rig()
    Image.linear_gradient("L").resize((48, 48)).save(picture := io.BytesIO(), "JPEG")
    for name, text in {"minutes": "0,06", "style": "shade", "place": "top-left"}.items():
        rig.do("field", name=name, text=text)
    rig.do("upload", name="me.jpg", data=picture.getvalue())
    assert rig.choose("words", text="I") == ""
    label = rig["label"]
    assert (label["title"], rig["form"]["file"]) == ("me.jpg", "me.jpg")
    rig.press("Draw")
    rig.choose("example", name="Circle")
    assert (rig["form"]["words"], rig["form"]["typed"]) == ("", {"minutes": "0,06"})
    rig.press("Add to queue")
    assert "Next sheet" not in rig.offered
    assert "press Next sheet" in rig.until_heading("Finished")["advice"]
    summary = rig.bench.result().summary
    assert (summary["caption"], summary["minutes"]) == ("I", 0.06)
    assert summary["path_error_mm"]["max"] < 0.2
    assert label["figures"].endswith(f"{summary['draw_time_s']:.0f} s")
    assert (np.vstack(rig.bench.run().strokes).mean(axis=0) * (-1, 1) > 0.07).all()
    for _ in range(10):
        rig.step()
    assert rig.bench.travel() < 1e-6
    assert rig.jobs == ["Finished", "In the queue"]
    rig.press("Next sheet")
    assert rig.jobs == ["Finished", "Under way"]


def test_a_stopped_job_is_resumed_once_with_its_earlier_ink_shown(rig):
    rig = rig()
    rig.choose("words", text="I")
    rig.press("Add to queue")
    assert "fresh" not in rig.stop_a_square()["advice"]
    assert "Next sheet" not in rig.offered
    rig.page._commands.put({"do": "press", "key": rig.offered["Resume"]})
    rig.do("press", key="Stop ")  # While the rest is being planned.
    rig.step()
    assert rig.jobs == ["In the queue", "Stopped"]
    assert rig.live.studio.unfinished == rig.bench.result().directory
    rig.press("Resume")
    rig.until_heading("Finished")
    assert rig.jobs == ["In the queue", "Resumed", "Finished"]
    assert "Resume…" not in rig.offered
    assert not rig.live.studio.unfinished
    sheet = Sheet.of_run(Path(rig.bench.result().directory))
    assert min(length(sheet.earlier), length(sheet.plan)) > 0.005
    assert length(sheet.earlier) + length(sheet.plan) == pytest.approx(0.08, abs=0.002)


def test_after_another_sheet_resume_waits_until_its_own_is_back(rig):
    rig = rig()
    rig.stop_a_square()
    late = rig.offered["Resume"]
    rig.choose("words", text="I")
    rig.press("Draw")
    rig.until_heading("Finished")
    rig.press("Resume…")
    rig.do("press", key=late)
    assert "sheet back" in rig["step"]["advice"]
    assert rig.jobs == ["Stopped", "Finished"]
    rig.press("The sheet is back")
    rig.step()
    assert rig.jobs == ["Resumed", "Finished", "Under way"]


def test_each_pen_is_asked_for_and_resume_asks_for_the_one_that_was_next(rig):
    rig = rig()
    rig.do("field", name="pens", text="color")
    rig.choose("upload", name="flag.svg", data=TWO_PENS)
    assert [pen["name"] for pen in rig["pens"]] == ["dark blue (#0050a0)", "red"]
    rig.press("Draw")
    assert rig.until_heading("Change to the pen for dark blue")["swatch"] == "#0050a0"
    assert rig.bench.job.status.stroke == 0
    rig.press("Continue")
    rig.until_heading("Change to the pen for red")
    rig.press("Stop")
    rig.until_heading("Stopped")
    rig.press("Resume")
    assert rig.until_heading("Change")["heading"] == "Change to the pen for red"
    rig.press("Stop")
    rig.until_heading("Stopped")
    rig.press("Not now")
    assert (rig.jobs, "Resume…" in rig.offered) == (["Stopped"], True)  # The rest drew nothing.


def test_a_picture_of_a_finished_job_shows_a_gap_that_is_then_drawn(rig):
    rig = rig(paper="148x105")
    rig.choose("words", text="F")
    rig.press("Draw")
    rig.until_heading("Finished")
    *drawn, dry = rig.bench.run().strokes
    scan(drawn_sheet(drawn, (0.148, 0.105), 100), 20).save(picture := io.BytesIO(), "PNG")
    for data, told in ((b"%PDF", "not a JPEG"), (picture.getvalue(), "with 1 gap")):
        assert "The sheet is back" not in rig.offered
        rig.do("inspect", job=1, name="sheet.png", data=data)
        rig.until(lambda: rig["label"]["inspect"])
        assert told in " ".join(rig["label"]["notes"])
    rig.press("The sheet is back")
    rig.until(lambda: rig.jobs == ["Resumed", "Finished"])
    assert rig.bench.run().strokes[0][[0, -1]] == pytest.approx(dry[[0, -1]], abs=5e-4)


def test_only_the_newest_preview_can_be_drawn_and_not_while_another_client_draws(rig):
    rig = rig()
    rig.choose("example", name="Square")
    old = rig.offered["Draw"]
    rig.do("example", name="Circle")
    rig.do("press", key=old)
    rig.choose("field", name="size", text="25 mm")
    assert (rig["label"]["title"], rig["label"]["figures"][:10]) == ("circle", "25 × 25 mm")
    rig.do("press", key=old)
    new = rig.offered["Draw"]
    rig.bench.send()
    rig.step()
    rig.do("press", key=new)
    assert rig.jobs == []
    rig.choose("upload", name="a.docx", data=b"PK")
    assert "a.docx" in rig["step"]["alert"]
    assert rig["step"]["buttons"][0]["label"] == "Stop"


def test_a_failure_stays_in_view_of_somebody_who_was_typing(rig):
    rig = rig()
    rig.choose("words", text="I")
    rig.press("Draw")
    rig.until(lambda: rig.bench.job)
    rig.bench.job.alarm("The cable is out.")
    rig.until_heading("Refused")
    rig.choose("words", text="L")
    assert rig["step"]["alert"] == "The last drawing was refused. The cable is out."


def test_bad_choices_are_refused_in_the_page_s_terms(rig):
    rig = rig()
    for name, data, size, cause in [
        ("a.docx", b"PK", 2, "a.docx is not named as a file that can be drawn"),
        ("../../b.png", b"not a picture", 13, "b.png: "),
        ("c.svg", b"", 50_000_001, "The drawing is over the limit of 50,000,000 bytes"),
        ("..", b"", 0, "drawing is not named"),
    ]:
        assert rig.choose("upload", name=name, data=data, size=size).startswith(cause)
    rig.do("example", name="Square")
    assert rig.choose("field", name="size", text="-3").startswith("“Size” should")
    assert rig["form"]["wrong"] == ["size"]
    rig.choose("field", name="size", text="900")
    assert rig["label"]["notes"][0].endswith("See “Size”, “Margin” and “Turn”.")
    rig.choose("example", name=__file__)
    assert (rig["label"]["blank"], rig["plan"]) == (True, [])


@pytest.mark.parametrize("pens", ["color", "layer"])
def test_every_stroke_of_a_file_is_shown_in_its_own_colour(pens):
    choice = Choice(examples()["Lighthouse"], typed={"size": "50", "pens": pens})
    plan = Planner("{}").read(choice)
    sheet, drawing = plan.sheet, plan.order.drawing
    assert list(sheet.plan) == ["#e07000", "#1060c0", "black" if pens == "color" else "#000000"]
    ink = sheet.by_pen(np.vstack(list(sheet.plan.values())) + 4e-5)
    for pen, colour in zip(sheet.pens.names, sheet.plan, strict=True):
        own = [each for each, its in zip(drawing.strokes, drawing.pens, strict=True) if its == pen]
        true = sum(np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum() for stroke in own)
        for shown in (sheet.plan, ink):
            assert length({colour: shown[colour]}) == pytest.approx(true, abs=1e-3)


def test_one_colour_names_the_pen_and_several_are_a_photograph_s_pens():
    inks, defaults = ("black", "#0050a0"), Settings().drawing_options()
    order = Planner("{}").read(Choice(words="I", inks=inks)).order
    assert (order.drawing.pens, order.ask_for_pen) == (["#0050a0"], True)
    photograph = Source("a.jpg", b"")
    for typed, picked, given in [
        ("", inks, {"pens": "color", "colors": "black,#0050a0"}),
        ("one", inks, {"pens": "one", "colors": ""}),
        ("color", inks[:1], {"pens": "one", "colors": ""}),
        ("color", (), {"pens": "color"}),
        ("layer", (), {}),  # That was picked for another file.
    ]:
        choice = Choice(photograph, inks=picked, typed={"pens": typed} if typed else {})
        assert choice.given(defaults) == given


def test_a_photograph_is_read_again_only_if_its_caption_shrinks_it(monkeypatch):
    Image.radial_gradient("L").resize((24, 24)).save(picture := io.BytesIO(), "JPEG")
    planner, read, readings = Planner('{"paper": "60x60"}'), reader.read_picture, []
    monkeypatch.setattr(reader, "read_picture", lambda *all: readings.append(all) or read(*all))

    def strokes(name, **chosen):
        typed = {"size": "15", "style": "shade"}
        choice = Choice(Source(name, picture.getvalue()), typed=typed, **chosen)
        return [stroke.tolist() for stroke in planner.read(choice).order.drawing.strokes]

    strokes("a.jpg")
    kept = strokes("a.jpg", words="I", inks=("red",))
    assert len(readings) == 1
    strokes("a.jpg", words="I\nI")
    assert len(readings) == 2
    assert strokes("b.jpg", words="I") == kept


def test_each_example_has_a_picture():
    gallery = Planner("{}").gallery()
    assert list(gallery) == list(examples())
    for uri in gallery.values():
        picture = Image.open(io.BytesIO(base64.b64decode(uri.partition(",")[2]))).convert("L")
        assert 0.005 < (np.asarray(picture) < 160).mean() < 0.5


def test_a_job_ends_clear_of_the_sheet_unless_the_arm_cannot_rise_so_far(monkeypatch):
    def check(spec, order):
        if order.options.park:
            raise Refusal("Out of reach.")
        return plan_motion(spec, order)

    planner = Planner("{}")
    plan = planner.read(Choice(words="I"))
    assert plan.order.options.park == 120
    monkeypatch.setattr("armdraw_viewer.studio.plans.plan_motion", check)
    order = planner.check(plan).order
    assert (order.options.park, order.drawing.notices) == (0, (LOW_END,))


def test_a_goal_carries_a_job_s_options_notices_and_earlier_run():
    conversions = pytest.importorskip("armdraw_trajectories.conversions")
    drawing = conversions.Drawing(
        [np.zeros((2, 2))], [""], ("Née 😀: #1",), None, "/runs/a", (), {"sun": "#e07000"}
    )
    options = conversions.DrawingOptions(park=120, tolerance=1e-3)
    goal = conversions.order_to_goal(Order("a", drawing, options, ask_for_pen=True))
    order = conversions.order_from_goal(goal, conversions.DrawingOptions(lift=9), load_cell())
    assert (dict(order.options), order.ask_for_pen) == (dict(options), True)
    assert order.drawing.record() == drawing.record()


class Visitor:
    """Uses a rig's page in a browser."""

    def __init__(self, rig, page):
        self.rig, self.page = rig, page
        page.route("**/index.html?*", lambda scene: scene.fulfill(body=""))  # It is slow to render.
        page.set_viewport_size({"width": 1000, "height": 700})
        page.clock.install()
        page.goto(rig.page.url)
        self.sees("What shall")

    def button(self, label):
        button = self.page.get_by_role("button", name=label, exact=True).first
        self.rig.until(lambda: self.page.wait_for_timeout(20) or button.count(), steps=5)
        self.page.clock.fast_forward(500)  # A button that has only just come takes no click.
        return button

    def sees(self, heading):
        """Wait for a state, and require all of its bar to be in a phone's and a laptop's window."""
        page = self.page
        self.rig.until(lambda: page.inner_text("h1").startswith(heading), steps=5)
        for width, height in ((400, 800), (1000, 700)):
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("document.getElementById('room').scrollTop = 9999")
            assert page.eval_on_selector_all("#bar :is(h1, p, button)", HIDDEN) == []
        assert page.eval_on_selector_all("#cards li", HIDDEN) == []
        return page.inner_text("#bar")


HIDDEN = """all => all.filter(each => {
    const box = each.getBoundingClientRect(), x = box.x + box.width / 2;
    const seen = y => each.contains(document.elementFromPoint(x, y));
    return box.height && !(seen(box.top + 3) && seen(box.bottom - 3));
}).map(each => each.textContent)"""


def test_in_a_browser_a_robot_is_refused_armed_aborted_and_resumed(rig, page):
    rig = rig(target="robot")
    bench, visitor, name = rig.bench, Visitor(rig, page), "<img src=x onerror=alert(1)>.svg"
    dropped = page.evaluate_handle(
        "([text, name]) => { const drag = new DataTransfer();"
        "drag.items.add(new File([text], name)); return drag }",
        [TWO_PENS.decode(), name],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    bench.driver.protective_stop = True
    visitor.button("Draw").click()
    assert "protective stop" in visitor.sees("Refused")
    bench.driver.protective_stop = False
    visitor.button("Try again").click()
    assert "to reach the paper" in visitor.sees("Waiting to be armed")
    assert bench.travel() < 1e-6
    late = rig.offered["Arm"]
    visitor.button("Arm").click()
    rig.until(lambda: bench.job.status.progress > 0.2)
    bench.driver.protective_stop = True
    assert "protective stop" in visitor.sees("Aborted")
    bench.driver.protective_stop = False
    visitor.button("Resume").click()
    visitor.sees("Waiting to be armed")
    rig.do("press", key=late)
    assert bench.travel() < 1e-6
    assert bench.job.status.phase is Phase.UNARMED
    visitor.button("Arm").click()
    visitor.sees("Finished")
    assert page.locator("#cards b").all_inner_texts() == ["The rest of test", name]
    assert not page.locator("img:not([src^='data:'])").count()
    Path(bench.result().directory, "report.html").write_text("<h1>The report</h1>")
    rig.until(page.get_by_text("Report", exact=True).is_visible)
    page.goto(page.get_by_text("Report", exact=True).evaluate("link => link.href"))
    assert page.inner_text("h1") == "The report"


def test_in_a_browser_a_double_click_acts_once_and_a_reload_loses_nothing(rig, page):
    rig = rig()
    visitor = Visitor(rig, page)
    for words in ("I", "L"):
        page.get_by_label("Words").fill(words)
        visitor.sees("Ready to draw")
        visitor.button("Add to queue").dblclick()
        visitor.sees("In the queue")
    assert rig.jobs == ["In the queue"] * 2
    visitor.button("Remove").click()
    rig.until(lambda: page.locator("#cards li").count() == 1)
    page.mouse.down(click_count=2)  # The next job's button is now under the pointer.
    page.mouse.up(click_count=2)
    visitor.button("Square").click()
    page.get_by_role("button", name="red", exact=True).click()
    visitor.sees("Ready to draw")
    assert rig.jobs == ["In the queue"]

    page.get_by_label("Caption", exact=True).fill("L")
    page.get_by_label("Size, mm").fill("big")
    assert "“Size” needs a number" in visitor.sees("This cannot be drawn")
    page.reload()
    visitor.sees("This cannot be drawn")
    assert page.get_by_label("Caption", exact=True).input_value() == "L"
    assert page.get_by_label("Size, mm").input_value() == "big"
    assert page.locator("#form :is(#gallery, #inks) [aria-pressed=true]").count() == 2

    visitor.button("Take a photograph").click()
    visitor.button("Take it").click()
    page.clock.run_for(3000)
    rig.until(lambda: page.wait_for_timeout(20) or rig["form"]["file"] == "photograph.jpg")
    choice = rig.live.studio.draft.choice
    assert (Image.open(io.BytesIO(choice.picture.data)).width, choice.words) == (1280, "L")
    assert page.evaluate("document.getElementById('video').srcObject") is None
