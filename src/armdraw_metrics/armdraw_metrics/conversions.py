"""The markers and frames that the logger publishes. Stamps are zero: nothing here moves."""

from geometry_msgs.msg import Point, TransformStamped
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from armdraw_core.pen_path import PenPath
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.recording import display
from armdraw_model.arrays import Array

PAPER_DEPTH = 3e-4
"""The sheet is shown this far under the ink, m."""

SHEET = ((-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1))
"""The corners of its two triangles."""


def ink_markers(ink: Lines) -> MarkerArray:
    """Show the ink, in namespace ``ink``."""
    segments = display.shown_segments(ink)
    return MarkerArray(markers=[_lines("ink", segments, display.INK_COLOUR, 1.2e-3)])


def scene_markers(paper_size: tuple[float, float], path: PenPath | None) -> MarkerArray:
    """Show the ``paper`` and, with a path, its strokes (``plan``) and ``pen_up`` moves."""
    paper = _marker("paper", Marker.TRIANGLE_LIST, display.PAPER_COLOUR)
    paper.scale.x, paper.scale.y = map(float, paper_size)
    paper.scale.z = 1.0
    paper.points = [Point(x=x / 2, y=y / 2, z=-PAPER_DEPTH) for x, y in SHEET]
    paper.colors = [paper.color] * len(SHEET)  # RViz shades any other surface grey.
    markers = [paper]
    if path is not None:
        strokes, moves = display.planned_segments(path)
        markers.append(_lines("plan", strokes, display.PLAN_COLOUR, 6e-4))
        markers[-1].pose.position.z = -1.5e-4  # Under the ink.
        markers.append(_lines("pen_up", moves, display.PEN_UP_COLOUR, 4e-4))
    return MarkerArray(markers=markers)


def pen_markers(length: float) -> list[Marker]:
    """Show a pen of some length, m, which a driver's description lacks, in namespace ``pen``."""
    parts = []
    for number, (start, end, width) in enumerate([(0, 0.015, 0.003), (0.015, length, 0.012)]):
        part = _marker("pen", Marker.CYLINDER, display.INK_COLOUR)
        part.id, part.header.frame_id = number, "pen_tip"
        part.scale.x = part.scale.y = width
        part.scale.z, part.pose.position.z = end - start, -(start + end) / 2
        parts.append(part)
    return parts


def fixed_frame(parent: str, child: str, child_in_parent: Array) -> TransformStamped:
    """Make a static transform from a (4, 4) pose."""
    from scipy.spatial.transform import Rotation

    frame = TransformStamped(child_frame_id=child)
    frame.header.frame_id = parent
    shift, turn = frame.transform.translation, frame.transform.rotation
    shift.x, shift.y, shift.z = child_in_parent[:3, 3].tolist()
    quaternion = Rotation.from_matrix(child_in_parent[:3, :3].copy()).as_quat()
    turn.x, turn.y, turn.z, turn.w = quaternion.tolist()
    return frame


def _marker(name: str, kind: int, colour: tuple[int, int, int]) -> Marker:
    red, green, blue = (part / 255 for part in colour)
    marker = Marker(
        ns=name, type=kind, frame_locked=True, color=ColorRGBA(r=red, g=green, b=blue, a=1.0)
    )
    marker.header.frame_id = "paper"
    return marker


def _lines(name: str, segments: Array, colour: tuple[int, int, int], width: float) -> Marker:
    marker = _marker(name, Marker.LINE_LIST, colour)
    marker.action = Marker.ADD if len(segments) else Marker.DELETE
    marker.scale.x = width
    marker.points = [Point(x=x, y=y, z=z) for x, y, z in segments.reshape(-1, 3).tolist()]
    return marker
