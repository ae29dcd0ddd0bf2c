"""A run as a rosbag in MCAP, on the topics that config/armdraw.rviz shows. It needs no ROS."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rosbags import interfaces
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from scipy.spatial.transform import Rotation

from armdraw_metrics.exports.frames import frames_of
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.recording import display
from armdraw_metrics.storage.run import PEN, Run
from armdraw_model.arrays import Array

FRAME_PERIOD = 0.02
"""The time between two messages on /tf, s."""

MOST_INK_MESSAGES = 1000
"""Each adds a marker with the ink since the one before, at most ten times a second."""

LATCHED = ("/robot_description", "/tf_static", "/scene", "/ink")

_STORE = get_typestore(Stores.ROS2_JAZZY)
_LINE_LIST, _CUBE = 5, 1
_NONE = np.empty(0)


def write_bag(run: Run, file: Path) -> None:
    """Write one MCAP file. Its times are the trace's, on the robot's clock."""
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        with Writer(Path(scratch, "bag"), version=8, storage_plugin=StoragePlugin.MCAP) as bag:
            connections = {}
            for topic, time, message in _messages(run):
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = bag.add_connection(
                        topic, kind, typestore=_STORE, offered_qos_profiles=[_qos(topic)]
                    )
                data = _STORE.serialize_cdr(message, kind)
                bag.write(connections[topic], round(1e9 * time), data)
        shutil.move(next(Path(scratch, "bag").glob("*.mcap")), file)


def _messages(run: Run) -> Iterator[tuple[str, float, Any]]:
    """Yield each message with its topic and its time, in the order of time."""
    trace, joints, times = run.trace, list(run.arm.joint_names), run.trace["time_s"]
    period = float(np.median(np.diff(times))) if len(times) > 1 else 1.0
    stride = max(round(FRAME_PERIOD / max(period, 1e-4)), 1)
    ink_stride = max(5 * stride, len(times) // MOST_INK_MESSAGES + 1)
    frames = frames_of(run, np.arange(0, len(times), stride))
    placed = {
        link: np.hstack([poses[:, :3, 3], Rotation.from_matrix(poses[:, :3, :3]).as_quat()])
        for link, (_, poses, _) in frames.items()
    }

    def transforms(time: float, moving: bool, index: int) -> Any:
        chosen = [
            _new(
                "geometry_msgs/TransformStamped",
                _header(time, frame.parent),
                link,
                _new("geometry_msgs/Transform", *_pose("Vector3", placed[link][index])),
            )
            for link, frame in frames.items()
            if frame.moves == moving
        ]
        return _new("tf2_msgs/TFMessage", chosen)

    def state(time: float, position: Array, effort: Array) -> Any:
        return _new("sensor_msgs/JointState", _header(time, ""), joints, position, _NONE, effort)

    yield "/robot_description", times[0], _new("std_msgs/String", run.urdf)
    yield "/tf_static", times[0], transforms(times[0], False, 0)
    yield "/scene", times[0], _new("visualization_msgs/MarkerArray", _scene(run))
    q, tip, down = trace.stack(joints), trace.stack(PEN), run.flags("pen_down")
    torques, wanted = (
        trace.stack([joint + end for joint in joints]) if joints[0] + end in trace else q[:, :0]
        for end in ("_tau", "_ref")
    )
    planned, inked = run.flags("has_ref"), 0
    for row, time in enumerate(times.tolist()):
        yield "/joint_states", time, state(time, q[row], torques[row])
        if planned[row]:
            yield "/joint_reference", time, state(time, wanted[row], _NONE)
        point = _new("geometry_msgs/Point", *tip[row].tolist())
        yield "/pen_tip", time, _new("geometry_msgs/PointStamped", _header(time, "paper"), point)
        if row % stride == 0:
            yield "/tf", time, transforms(time, True, row // stride)
        if row - inked >= ink_stride or row == len(times) - 1:
            fresh, inked = slice(inked, row + 1), row
            if down[fresh].any():
                segments = display.shown_segments(Lines.from_samples(tip[fresh, :2], down[fresh]))
                ink = _marker("ink", row, display.INK_COLOUR, (1.2e-3, 0, 0), segments)
                yield "/ink", time, _new("visualization_msgs/MarkerArray", [ink])


def _scene(run: Run) -> list[Any]:
    markers = [_marker("paper", 0, display.PAPER_COLOUR, (*run.paper_size, 2e-4), None, -4e-4)]
    if run.strokes:
        segments = display.shown_segments(Lines.from_strokes(run.strokes))
        markers.append(_marker("plan", 0, display.PLAN_COLOUR, (6e-4, 0, 0), segments, -1.5e-4))
    return markers


def _marker(
    name: str,
    number: int,
    colour: tuple[int, int, int],
    scale: tuple[float, ...],
    segments: Array | None,
    height: float = 0.0,
) -> Any:
    """Make lines on the paper from ``segments``, (k, 2, 3), m, or else a box."""
    points = [] if segments is None else segments.reshape(-1, 3).tolist()
    no_bytes = np.empty(0, np.uint8)
    return _new(
        "visualization_msgs/Marker",
        header=_header(0, "paper"),
        ns=name,
        id=number,
        type=_CUBE if segments is None else _LINE_LIST,
        action=0,
        pose=_new("geometry_msgs/Pose", *_pose("Point", np.array([0, 0, height, 0, 0, 0, 1]))),
        scale=_new("geometry_msgs/Vector3", *map(float, scale)),
        color=_new("std_msgs/ColorRGBA", *(part / 255 for part in colour), 1.0),
        lifetime=_new("builtin_interfaces/Duration", 0, 0),
        frame_locked=True,
        points=[_new("geometry_msgs/Point", *point) for point in points],
        colors=[],
        texture_resource="",
        texture=_new("sensor_msgs/CompressedImage", _header(0, ""), "", no_bytes),
        uv_coordinates=[],
        text="",
        mesh_resource="",
        mesh_file=_new("visualization_msgs/MeshFile", "", no_bytes),
        mesh_use_embedded_materials=False,
    )


def _new(kind: str, /, *fields: Any, **named: Any) -> Any:
    message: Any = _STORE.types[kind.replace("/", "/msg/")]
    return message(*fields, **named)


def _header(time: float, frame: str) -> Any:
    stamp = _new("builtin_interfaces/Time", *divmod(round(1e9 * time), 10**9))
    return _new("std_msgs/Header", stamp, frame)


def _pose(vector: str, numbers: Array) -> tuple[Any, Any]:
    """Make a position and a quaternion from x, y, z, then x, y, z, w."""
    position, turn = numbers[:3].tolist(), numbers[3:].tolist()
    return _new(f"geometry_msgs/{vector}", *position), _new("geometry_msgs/Quaternion", *turn)


def _qos(topic: str) -> interfaces.Qos:
    durability, never = interfaces.QosDurability, interfaces.QosTime(0, 0)
    return interfaces.Qos(
        history=interfaces.QosHistory.KEEP_LAST,
        depth=MOST_INK_MESSAGES,
        reliability=interfaces.QosReliability.RELIABLE,
        durability=durability.TRANSIENT_LOCAL if topic in LATCHED else durability.VOLATILE,
        deadline=never,
        lifespan=never,
        liveliness=interfaces.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=never,
        avoid_ros_namespace_conventions=False,
    )
