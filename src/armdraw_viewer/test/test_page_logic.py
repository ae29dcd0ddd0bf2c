"""What the page says and shows, with no browser."""

import contextlib
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh

from armdraw_artwork.drawing import Drawing
from armdraw_core.reports import JobStatus, Phase, Status
from armdraw_metrics.measuring.lines import Lines
from armdraw_model import load_cell
from armdraw_viewer import framing
from armdraw_viewer.colour_names import in_words
from armdraw_viewer.page import Page
from armdraw_viewer.playback import Playback
from armdraw_viewer.robot import with_meshes
from armdraw_viewer.sheet import Sheet
from armdraw_viewer.steps import run_step


@pytest.mark.parametrize(
    ("outcome", "heading", "advice"),
    [
        (Status.DONE, "Finished", "can be taken"),
        (Status.FLAWED, "Flawed", "mend the cause"),
        (Status.CANCELLED, "Stopped", "armdraw resume '/my runs/a'"),
        (Status.ABORTED, "Aborted", "Clear the cause"),
        (Status.REFUSED, "Refused", "draw again"),
    ],
)
def test_an_ending_says_how_and_why_and_what_to_do_next(outcome, heading, advice):
    drawing = JobStatus(
        Phase.IDLE, 0.4, 2, 5, "The cause.", outcome=outcome, directory="/my runs/a"
    )
    told = run_step(drawing, 5e-5, print, own=False)
    assert told.heading.startswith(heading)
    assert (told.message, told.buttons) == ("The cause.", [])
    assert advice in told.advice
    assert outcome not in (Status.ABORTED, Status.FLAWED) or "0.050" not in str(told)


@pytest.mark.parametrize(("own", "labels"), [(True, ["Stop", "Arm"]), (False, ["Stop"])])
def test_the_page_arms_only_its_own_drawing(own, labels):
    told = run_step(JobStatus(Phase.UNARMED, directory="/runs/a"), 0.0, print, own)
    assert [button.label for button in told.buttons] == labels


def test_the_pen_in_use_is_named_and_no_colour_is_a_bare_code():
    told = run_step(JobStatus(Phase.DRAWING, pen="sky, #0050a0"), 0.0, print, own=True)
    assert told.facts == ["Pen in use: sky, dark blue (#0050a0)"]
    codes = {"#111111": "black", "#e01b24": "red", "#8b4513": "brown", "#90ee90": "light green"}
    assert [in_words(code) for code in codes] == [f"{n} ({code})" for code, n in codes.items()]


def test_ink_keeps_its_pen_s_colour_where_it_crosses_another_s():
    across = np.linspace((-0.01, 0), (0.01, 0), 41)
    sheet = Sheet("", Drawing([across, across[:, ::-1]], ["red", "#0050a0"]))
    ink = Lines.from_strokes([across + 3e-4, across[:, ::-1] + 3e-4]).segments()
    sorted_ink = sheet.by_pen(ink)
    assert sorted_ink["red"].tolist() == ink[:40].tolist()
    assert sorted_ink["#0050a0"].tolist() == ink[40:].tolist()


@pytest.mark.parametrize("robot", ["ur5", "planar2"])
def test_the_whole_sheet_is_in_view_in_any_window(robot):
    cell = load_cell(robot=robot)
    with contextlib.closing(Page(cell.urdf(), cell.paper_size, 0)) as page:
        corners = [page.stage.robot.paper_pose @ c for c in framing.corners(cell.paper_size)]
        for aspect in (500 / 800, 640 / 360):
            eye, target = page.stage.viewpoint(aspect)
            ahead = (target - eye) / np.linalg.norm(target - eye)
            right = np.cross(ahead, [0, 0, 1]) / np.linalg.norm(np.cross(ahead, [0, 0, 1]))
            x, y, depth = np.array([right, np.cross(right, ahead), ahead]) @ (corners - eye).T
            extent = np.abs([x / aspect, y] / depth).max() / np.tan(framing.FIELD / 2)
            assert 0.2 < extent < 1


@pytest.mark.parametrize(("typed", "taken"), [(9999, 12), (-5, -2), (3.5, 3.5), (None, 12)])
def test_a_replay_s_time_stays_within_the_run(typed, taken):
    playback = Playback(-2.0, 12.0)
    playback.seek(typed)
    assert playback.time == taken


def test_the_maker_s_meshes_replace_the_shapes_of_the_links_that_have_one(tmp_path, monkeypatch):
    cell = load_cell()
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    assert "<mesh" not in with_meshes(cell.urdf(), cell.urdf(meshes=True))
    (folder := tmp_path / "share/ur_description/meshes/ur5/visual").mkdir(parents=True)
    trimesh.creation.box((0.1, 0.1, 0.1)).export(folder / "forearm.dae")
    urdf = with_meshes(cell.urdf(), cell.urdf(meshes=True))
    meshed = ElementTree.fromstring(urdf).findall("link/visual/geometry/mesh/../../..")
    assert [link.get("name") for link in meshed] == ["forearm_link"]
    added = []
    monkeypatch.setattr("viser.SceneApi.add_glb", lambda _, *given, **__: added.append(given))
    Page(urdf, cell.paper_size, 0).close()
    [(name, data)] = added
    assert name.endswith("forearm_link/shapes/0")
    assert data.startswith(b"glTF")
