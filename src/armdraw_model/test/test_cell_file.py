import numpy as np
import pytest
from numpy.testing import assert_allclose

from armdraw_common.errors import Refusal
from armdraw_model import load_cell
from armdraw_model.cell_file import update_cell_file
from armdraw_model.resources import data_path

CALIBRATION = """kinematics:
  shoulder: {x: 0, y: 0, z: 0.0893, roll: 0, pitch: 0, yaw: 1e-4}
  upper_arm: {x: 0, y: 0, z: 0, roll: 1.5705, pitch: 0, yaw: 0}
  forearm: {x: -0.4253, y: 0, z: 0, roll: 3.1409, pitch: 3.1412, yaw: 3.1415}
  wrist_1: {x: -0.392, y: 0, z: 0.1101, roll: 0, pitch: 0, yaw: 0}
  wrist_2: {x: 0, y: -0.0948, z: 0, roll: 1.571, pitch: 0, yaw: 0}
  wrist_3: {x: 0, y: 0.0824, z: 0, roll: 1.571, pitch: 3.1416, yaw: 3.1416}
  hash: calib_1
"""


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "cell.yaml"
        path.write_text(f"format_version: 1\n{text}\n")
        return path

    return write


def test_the_example_is_the_simulators_cell_and_not_taught():
    cell = load_cell(data_path("config/example_cell.yaml"))
    assert not cell.taught and cell.nominal
    assert cell.urdf() == load_cell().urdf()
    assert (cell.safety.speed_cap, cell.safety.keep_out[0].name) == (0.1, "laptop")


def test_base_and_base_link_give_the_same_cell(write):
    text = """pen: {{tip_m: [0, 0, 0.1]}}
paper: {{frame: {}, position_m: {}, rpy_rad: [0.1, 0, {}]}}
safety: {{keep_out: [{{frame: {}, min_m: {}, max_m: {}}}]}}"""
    one = load_cell(write(text.format("base", [-0.5, 0.1, 0], 0.3, "base", [1, 2, 0], [3, 4, 1])))
    turned = ("base_link", [0.5, -0.1, 0], 0.3 - np.pi, "base_link", [-3, -4, 0], [-1, -2, 1])
    other = load_cell(write(text.format(*turned)))
    assert one.taught
    assert_allclose(one.paper_in_base, other.paper_in_base, atol=1e-14)
    assert_allclose(one.safety.keep_out[0].lower, other.safety.keep_out[0].lower)
    assert one.table_height == pytest.approx(-0.105 * np.sin(0.1))


def test_a_calibration_beside_the_file_wins_over_the_description(write, tmp_path):
    (tmp_path / "arm.yaml").write_text(CALIBRATION)
    cell = load_cell(write("calibration: arm.yaml"))
    assert cell.arm.origins[2, 0, 3] == -0.4253
    assert not cell.with_description(load_cell().urdf()).nominal
    with pytest.raises(Refusal, match="does not describe a ur5e"):
        load_cell(write("calibration: arm.yaml"), robot="ur5e")


def test_options_meet_the_file(write):
    path = write("robot: ur5e\npaper: {size_m: [0.1, 2e-1]}\npen:\nsafety:\n  keep_out:")
    assert (load_cell(path).arm.name, load_cell(path).paper_size) == ("ur5e", (0.1, 0.2))
    assert load_cell(path, paper="A3").paper_size == (0.42, 0.297)
    with pytest.raises(Refusal, match="for the ur5e, not the ur5"):
        load_cell(path, robot="ur5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("safety: {speed_cap: 0.1}", "Did you mean speed_cap_m_s"),
        ("safety: {keep_out: [{min: 1}]}", r"keep_out\[0\].min is not a known key"),
        ("colour: red", "The keys here are format_version, robot"),
        ("paper: {frame: world}", "'base' or 'base_link', not 'world'"),
        ("paper: {position_m: [1, 0, 0], rpy_rad: [0, 0, 0]}", "add frame"),
        ("paper: A4", "paper should hold"),
        ("pen: {tip_m: [0, 0, 120]}", "number of metres"),
        ("pen: {tip_m: [0, 0, 0,12]}", "only 3 values"),
        ("pen: {tip_m: [0, 0]}", r"tip_m\[2\] is missing"),
        ("safety:\n  speed_cap_m_s: 0,1", "metres a second, with a decimal point"),
        ("safety: {speed_cap_m_s: true}", "speed_cap_m_s should be"),
        ("safety: {speed_cap_m_s: .nan}", "speed_cap_m_s should be"),
        ("safety: {keep_out: [{min_m: [1, 1, 1], max_m: [0, 2, 2]}]}", "less than"),
        ("tuning: {lag_s: [0.1], delay_s: [0]}", "6 values each"),
        ("robot: planar2\npen: {tip_m: [0, 0, 0.1]}", "fixed pen"),
        ("robot: ur5\nrobot: ur5e", "line 3 .* duplicate key"),
        ("pen:\n\ttip_m: 1", "line 3 is not valid YAML"),
        ("table_height_m: 2024-13-45", "cell.yaml"),
        ("calibration: absent.yaml", "Cannot read .*absent.yaml"),
        pytest.param("#" * 200_000, "over the limit of 100,000 bytes", id="huge"),
    ],
)
def test_mistakes_are_named(write, text, message):
    with pytest.raises(Refusal, match=message):
        load_cell(write(text))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a cell file"),
        (CALIBRATION.encode(), "not a cell file"),
        (b"format_version: 2", "Update armdraw"),
        (b"\x89PNG\x00", "not YAML text"),
    ],
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(Refusal, match=message):
        load_cell(tmp_path / "file")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_load(tmp_path, encoding):
    path = tmp_path / "cell.yaml"
    path.write_bytes("format_version: 1\r\n# 30°\r\nrobot: ur5e\r\n".encode(encoding))
    assert load_cell(path).arm.name == "ur5e"


def test_an_update_creates_the_file(tmp_path):
    path = tmp_path / "new" / "cell.yaml"
    update_cell_file(
        path, robot="planar2", tuning={"lag_s": np.full(2, 0.03), "delay_s": (0, 1e-5)}
    )
    assert_allclose(load_cell(path).tuning.delay, [0, 1e-5])
    update_cell_file(path, tuning=None)
    assert load_cell(path).tuning is None
    assert list(path.parent.iterdir()) == [path]


def test_an_update_keeps_other_keys_and_comments(write):
    path = write(
        "# bench 3\npen:\n  press_depth_m: 0.001  # felt tip\nsafety: {speed_cap_m_s: 0.1}"
    )
    update_cell_file(path, pen={"tip_m": np.array([0, 0, 0.1])})
    cell = load_cell(path)
    assert (cell.press_depth, cell.safety.speed_cap, cell.pen_in_tool[2, 3]) == (0.001, 0.1, 0.1)
    assert "# bench 3" in path.read_text() and "# felt tip" in path.read_text()


PROBED = """format_version: 1
paper:  # by the window
  frame: base  # as on the pendant
  height_map:
    x_m: [-0.1, 0.1]
    y_m: [-0.1, 0.1]
    z_m:
      - [0, 0.001]  # the crease
      - [0, 0]

  # A4
  size_m: [0.297, 0.21]  # measured
# The limits.
safety: {speed_cap_m_s: 0.1}  # for students
# The end.
"""


def test_dropping_the_map_keeps_every_comment_in_its_place(tmp_path):
    (path := tmp_path / "cell.yaml").write_text(PROBED)
    update_cell_file(path, paper={"height_map": None, "size_m": (0.2, 0.1), "residual_m": 0})
    head, tail = PROBED.split("  height_map")[0], PROBED.split("# measured\n")[1]
    middle = "  # the crease\n\n  # A4\n  size_m: [0.2, 0.1]  # measured\n  residual_m: 0\n"
    assert path.read_text() == head + middle + tail


@pytest.mark.parametrize("change", [{"pen": {"tip_m": [0, 0, np.nan]}}, {"robot": "ur5"}])
def test_a_bad_update_leaves_the_file(write, change):
    path = write("robot: ur5e")
    before = path.read_bytes()
    with pytest.raises(Refusal):
        update_cell_file(path, **change)
    assert path.read_bytes() == before


def test_a_cell_lowers_only_the_limits_that_it_names(write):
    text = """safety:
  joint_limits:
    shoulder_pan_joint: {min_rad: 5, speed_rad_s: 0.5}
    elbow_joint: {max_rad: 1.5, min_rad: -3.15, accel_rad_s2: 2}"""
    arm, own = load_cell(write(text)).arm, load_cell().arm
    assert arm.lower.tolist() == [5, *own.lower[1:]]
    assert arm.upper.tolist() == [*own.upper[:2], 1.5, *own.upper[3:]]
    assert arm.max_velocity.tolist() == [0.5, *[np.pi] * 5]
    assert arm.max_acceleration.tolist() == [8, 8, 2, 15, 15, 15]
    assert_allclose(arm.home, [own.home[0] + 2 * np.pi, own.home[1], 1.4, *own.home[3:]])


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ("{elbow: {max_rad: 1}}", "elbow is not a joint of the ur5. It has .*elbow_joint"),
        ("{elbow_joint: {speed_rad_s: 30}}", "30, beyond the ur5's own 3.14.* not degrees"),
        ("{elbow_joint: {min_rad: -4}}", "can only lower"),
        ("{elbow_joint: {max_rad: 90}}", "radians"),
        ("{elbow_joint: {speed_rad_s: 0}}", "radians a second,"),
        ("{elbow_joint: {min_rad: 1, max_rad: -1}}", "no room"),
        ("{elbow_joint: {speed_rad: 1}}", "Did you mean speed_rad_s"),
        ("{elbow_joint: 1}", "'key: value' lines"),
        ("[elbow_joint]", "'key: value' lines"),
    ],
)
def test_bad_joint_limits_are_refused(write, limits, cause):
    with pytest.raises(Refusal, match=cause):
        load_cell(write(f"safety: {{joint_limits: {limits}}}"))
