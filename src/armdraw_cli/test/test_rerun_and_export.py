"""Runs that repeat from their folder alone, sweeps on the command line, and exports."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from rosbags.highlevel import AnyReader
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

import armdraw
from armdraw_bringup.outcome import RunOutcome
from armdraw_cli.cli import make_app
from armdraw_cli.commands import rerun, resume
from armdraw_cli.value_lists import read_vary
from armdraw_model import load_arm

RELEASED = Path(__file__).resolve().parents[3] / "testing/released/88c885d"


def run_command(*arguments):
    words = [*map(str, arguments)]
    result = CliRunner().invoke(make_app(words[0]), words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def calibration():
    """The nominal UR5, with a forearm that is 1 mm off."""
    links, keys = "shoulder upper_arm forearm wrist_1 wrist_2 wrist_3", "x y z roll pitch yaw"
    origins = load_arm("ur5").origins.copy()
    origins[2, 0, 3] += 0.001
    numbers = np.hstack(
        [origins[:, :3, 3], Rotation.from_matrix(origins[:, :3, :3]).as_euler("xyz")]
    )
    joints = [dict(zip(keys.split(), row, strict=True)) for row in numbers.tolist()]
    return json.dumps({"kinematics": dict(zip(links.split(), joints, strict=True))})


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """A run that was stopped, in a folder that has moved. The files that it came from are gone."""
    sources, home = tmp_path_factory.mktemp("sources"), tmp_path_factory.mktemp("home")
    files = {
        "line.csv": "x_mm,y_mm\n0,0\n30,10\n",
        "cell.yaml": "format_version: 1\ncalibration: mine.yaml\npen: {tip_m: [0, 0, 0.11]}\n",
        "mine.yaml": calibration(),
        "plant.yaml": "payload_kg: 0.3\n",
        "gains.yaml": "kp: 9000\n",
    }
    for name, text in files.items():
        (sources / name).write_text(text)
    options = {name: sources / f"{name}.yaml" for name in ("cell", "plant", "gains")}
    options |= {"controller": "computed-torque", "fault": "protective-stop@0.4"}
    result = armdraw.simulate(sources / "line.csv", **options)
    folder = shutil.copytree(result.folder, home / "run")
    shutil.rmtree(sources)
    return armdraw.load(folder)


def spec_given_to(module, function, monkeypatch, *arguments):
    calls = []
    monkeypatch.setattr(module, function, lambda *call: calls.append(call) or RunOutcome("done"))
    run_command(module.__name__.rpartition(".")[2], *arguments)
    return calls[0][0]


def edited(folder, target, /, **changes):
    file = shutil.copytree(folder, target) / "summary.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))
    return target


def test_a_moved_run_repeats_and_resumes_without_its_sources(moved, tmp_path, plots, monkeypatch):
    arguments = ["rerun", str(moved.folder), "--out", str(tmp_path / "again")]
    assert CliRunner().invoke(make_app("rerun"), arguments).exit_code == 1  # The fault repeats too.
    again = armdraw.load(tmp_path / "again")
    assert np.abs(again.q - moved.q).max() < 1e-7
    assert (again.folder / "inputs" / "calibration.yaml").read_text() == calibration()
    spec = spec_given_to(resume, "run_drawing", monkeypatch, moved.folder)
    assert not spec.cell.nominal
    assert spec.record()["controller_gains"]["kp"] == [9000] * 6


def test_a_rerun_inherits_no_way_to_hardware(moved, tmp_path, monkeypatch):
    hardware = {"target": "robot", "robot_ip": "127.0.0.1", "headless": True}
    hardware |= {"hardware_torque": True, "effort_controller": True, "driver_args": "a:=b"}
    folder = edited(moved.folder, tmp_path / "run", **hardware)
    settings = spec_given_to(rerun, "run_trial", monkeypatch, folder).settings
    assert settings.target == "sim"
    assert not any(getattr(settings, name, None) for name in hardware.keys() - {"target"})


@pytest.mark.parametrize("command", ["rerun", "resume"])
def test_no_code_that_a_folder_names_is_run(moved, tmp_path, command):
    folder = edited(moved.folder, tmp_path / "run", controller=f"{tmp_path}/run/law.py:Law")
    (folder / "law.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(armdraw.Refusal, match=r"--controller FILE\.py:Law"):
        run_command(command, folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "run", sorted(RELEASED.parent.glob("*/run-done")), ids=lambda run: run.parent.name
)
def test_a_released_run_repeats(run, tmp_path, plots):
    run_command("rerun", run, "--out", tmp_path / "again")
    old, new = (armdraw.load(each).summary for each in (run, tmp_path / "again"))
    assert new["path_error_mm"] == pytest.approx(old["path_error_mm"], abs=0.01)


def test_compare_varies_an_option(tmp_path, plots):
    options = ("--size", 10, "--vary", "speed=20:40:2", "--jobs", 1, "--out", tmp_path / "sweep")
    assert "[2/2] speed=40: done" in run_command("compare", "circle", *options)
    slow, quick = json.loads((tmp_path / "sweep" / "summary.json").read_text())["results"]
    assert slow["draw_time_s"] > 1.5 * quick["draw_time_s"]


def test_values_are_lists_or_ranges():
    given = ["kp=1:100:3:log", "pd.kd=[1,2],3", "plant=ideal,realistic", "hatch-angle=0:90:3"]
    assert read_vary(given) == {
        "kp": [1, 10, 100],
        "pd.kd": [[1, 2], 3],
        "plant": ["ideal", "realistic"],
        "hatch_angle": [0, 45, 90],
    }
    for wrong in ("kp", "kp=", "kp=1:2", "kp=0:9:3:log", "kp=1:2:1e9", "kp=[1"):
        with pytest.raises(armdraw.Refusal, match="Write kp="):
            read_vary([wrong])


def test_the_bag_holds_the_trace_and_its_frames_lead_to_the_pen(moved, tmp_path):
    run_command("export", moved.folder, tmp_path / "run.mcap")
    topics = {}
    with AnyReader([tmp_path / "run.mcap"]) as bag:
        for connection, _, data in bag.messages():
            topics.setdefault(connection.topic, []).append(
                bag.deserialize(data, connection.msgtype)
            )
    assert np.array_equal([state.position for state in topics["/joint_states"]], moved.q)
    links = {
        t.child_frame_id: t for name in ("/tf", "/tf_static") for t in topics[name][-1].transforms
    }

    def in_root(link):
        if link not in links:
            return np.eye(4)
        shift, turn, pose = (
            links[link].transform.translation,
            links[link].transform.rotation,
            np.eye(4),
        )
        pose[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
        pose[:3, 3] = shift.x, shift.y, shift.z
        return in_root(links[link].header.frame_id) @ pose

    tip = (np.linalg.inv(in_root("paper")) @ in_root("pen_tip"))[:3, 3]
    assert tip == pytest.approx([moved.trace[f"pen_{axis}_m"][-1] for axis in "xyz"], abs=1e-5)
    assert topics["/ink"]


def test_the_gif_starts_with_no_ink_and_ends_with_some(moved, tmp_path):
    def ink(image):
        return (np.asarray(image.convert("RGB"))[30:320, 380:].sum(axis=2) < 250).sum()

    with Image.open(moved.export(tmp_path / "run.gif")) as gif:
        assert ink(gif) == 0
        gif.seek(gif.n_frames - 1)
        assert ink(gif) > 10
    with pytest.raises(armdraw.Refusal, match=r"\.mcap"):
        moved.export(tmp_path / "run.avi")
