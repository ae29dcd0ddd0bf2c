"""What holds of a running graph, however it was started. launch_testing and pytest both run it."""

import json
from pathlib import Path

import numpy as np
import pytest
from armdraw_interfaces.msg import PenPath, Stroke
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

LINE = [Stroke(x=[0.0, 0.02], y=[0.0, 0.0])]


class GraphChecks:
    """A subclass gives the ``observer``, the graph's ``scheme`` and a ``folder`` for runs."""

    def draw(self, name, **goal):
        result = self.observer.draw(out=str(self.folder / name), **goal)
        assert result.status == "done", result.message
        return json.loads(Path(result.directory, "summary.json").read_text())

    def test_every_node_is_on_the_graph(self):
        scheme = f"{self.scheme.replace('-', '_')}_scheme"
        nodes = {"plant", "drawing_server", scheme, "metrics_logger", "watchdog"}
        self.observer.until(lambda: nodes <= set(self.observer.node.get_node_names()))
        assert "pen_tip" in self.observer.latched(String, "/robot_description").data

    def test_batman_is_drawn_within_a_tenth_of_a_millimetre(self):
        summary = self.draw("batman", what="batman")
        assert summary["scheme"] == self.scheme
        assert summary["path_error_mm"]["max"] <= 0.1, summary
        assert not self.observer.active_controllers()

    def test_an_outside_client_draws_its_own_strokes_and_sees_the_path_and_the_ink(self):
        summary = self.draw("line", strokes=LINE, speed_mm_s=80.0, options="{rotate: 90}")
        assert summary["path_error_mm"]["max"] < 0.1, summary
        assert summary["speed"] == 80
        points = np.reshape(self.observer.latched(PenPath, "/pen_path").positions, (-1, 3))
        assert np.ptp(points, axis=0) == pytest.approx([0, 0.02, 0.02], abs=1e-4)
        [ink] = self.observer.latched(MarkerArray, "/ink").markers
        assert np.ptp([point.y for point in ink.points]) == pytest.approx(0.02, abs=2e-4)

    def test_a_drawing_that_leaves_the_paper_is_refused_before_any_motion(self):
        result = self.observer.draw(strokes=[Stroke(x=[0.0, 0.2], y=[0.0, 0.0])], as_given=True)
        assert (result.status, result.directory) == ("refused", "")
        assert self.observer.travel(0.1) < 1e-5
