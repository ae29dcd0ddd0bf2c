"""What the live view and the replay share: the server, the 3D scene and the status panel."""

import contextlib
import html
import io
import os
import sys
import threading
import webbrowser

import numpy as np

from armdraw_metrics import display
from armdraw_model.arrays import Array
from armdraw_viewer.gate import HOST, guarded_server
from armdraw_viewer.robot import Robot

PORT = 8080

LAYERS = {
    "plan": (display.PLAN_COLOUR, 1.5, 1e-4),
    "pen_up": (display.PEN_UP_COLOUR, 1.0, 1e-4),
    "ink": (display.INK_COLOUR, 3.0, 6e-4),
}
"""Each layer's colour, its width in pixels, and how far it is raised to stay in sight, m."""


class Stage:
    """A page on ``port``, or on the next one that is free."""

    def __init__(self, urdf: str, paper_size: tuple[float, float], port: int) -> None:
        self.server = guarded_server(port)
        gui, scene = self.server.gui, self.server.scene
        gui.configure_theme(
            control_width="small",
            show_logo=False,
            show_share_button=False,
            brand_color=(11, 98, 164),
        )
        self._status = gui.add_html("")
        self._progress = gui.add_progress_bar(0.0)
        scene.configure_default_lights(cast_shadow=False)
        try:
            self.robot = Robot(scene, urdf)
        except ValueError:
            self.close()
            raise
        self._add_surroundings(max(paper_size))

    @property
    def url(self) -> str:
        """The page's address."""
        return f"http://{HOST}:{self.server.get_port()}"

    def announce(self) -> None:
        """Print the address, and open it where there is a desktop or BROWSER is set."""
        # The command's progress bar may be on this line. It draws itself again below.
        erase = "\r\x1b[2K" if sys.stdout.isatty() else ""
        print(f"{erase}The view is at {self.url}", flush=True)
        if any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")):
            threading.Thread(target=webbrowser.open, args=[self.url], daemon=True).start()

    def show_lines(self, layer: str, segments: Array) -> None:
        """Replace one of ``LAYERS`` with segments (k, 2, 3) in the ``paper`` frame, m."""
        colour, pixels, height = LAYERS[layer]
        self.server.scene.add_line_segments(
            f"{self.robot.paper}/{layer}",
            segments if len(segments) else np.zeros((1, 2, 3)),
            colour,
            thickness=pixels,
            thickness_units="screen",
            position=(0, 0, height),
            visible=bool(len(segments)),
        )

    def show_status(self, heading: str, progress: float, *lines: str) -> None:
        """Fill the panel with plain text, and its bar from 0 to 1."""
        text = "".join(f"<br>{html.escape(line)}" for line in lines if line)
        self._status.content = (
            '<div style="padding: 0.2em 0.8em 0.6em; font-size: 0.85em; overflow-wrap: anywhere">'
            f"<b>{html.escape(heading)}</b>{text}</div>"
        )
        self._progress.value = round(100 * min(max(progress, 0.0), 1.0), 1)  # type: ignore[misc]

    def close(self) -> None:
        """Stop serving the page."""
        with contextlib.redirect_stdout(io.StringIO()):
            self.server.flush()
            self.server.stop()

    def _add_surroundings(self, sheet: float) -> None:
        """Lay a table under the paper, and look at the sheet from its reader's side."""
        pose = self.robot.paper_pose
        reach = float(np.linalg.norm(pose.translation()))
        self.server.scene.add_box(
            f"{self.robot.paper}/table",
            (150, 160, 174),
            (sheet + 2.6 * reach, sheet + 2.6 * reach, 0.01),
            position=(0, 0, -0.008 if reach < 1 else -0.06),
        )
        lying = pose.rotation().as_matrix()[2, 2] > 0.7
        if lying:
            eye, target = np.array([0.42, -0.56, 0.56]), np.array([0.08, 0.18, 0.16])
        else:
            eye, target = np.array([-0.2, 0.0, 1.1]), np.array([-0.2, 0.0, 0.0])
        scale = max(reach / 0.5, sheet / 0.42)
        camera = self.server.initial_camera
        camera.position, camera.look_at = pose @ (scale * eye), pose @ (scale * target)
        camera.fov = 0.75
