"""The 3D scene that the live view and the replay share: the arm, the sheet and the camera."""

import numpy as np
import viser

from armdraw_metrics.recording import display
from armdraw_model.arrays import Array
from armdraw_viewer import framing
from armdraw_viewer.robot import ArmShapes
from armdraw_viewer.sheet import Colours, Sheet

LAYERS = {
    "plan": (1.5, 1e-4),
    "pen_up": (1.0, 1e-4),
    "earlier": (2.0, 5e-4),
    "ink": (2.0, 6e-4),
}
"""Each layer's width in pixels, and how far it is raised to stay in sight, m."""

PALE = 0.6
"""How much white is in the colour of a stroke that is only planned."""

NOTHING = np.empty((0, 2, 3))


def _linear(colours: Array | Colours) -> Colours:
    """Convert sRGB colours (k, 3) to linear light, which viser takes a vertex's colour for."""
    level = colours / 255
    light = np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    return np.rint(255 * light).astype(np.uint8)


class Stage:
    """Fills a server's scene.

    Attributes:
        sheet: What is shown on the paper.
    """

    def __init__(
        self, server: viser.ViserServer, urdf: str, paper_size: tuple[float, float]
    ) -> None:
        self._server, self._paper_size = server, paper_size
        server.gui.configure_theme(show_logo=False, show_share_button=False)
        server.scene.configure_default_lights(cast_shadow=False)
        self.robot = ArmShapes(server.scene, urdf)
        self.sheet = Sheet()
        self._from_above = False
        self._reach = reach = float(np.linalg.norm(self.robot.paper_pose.translation()))
        side = max(paper_size) + 2.6 * reach
        server.scene.add_box(
            f"{self.robot.paper}/table",
            (150, 160, 174),
            (side, side, 0.01),
            position=(0, 0, -0.008 if reach < 1 else -0.06),
        )
        first = server.initial_camera
        first.position, first.look_at = self.viewpoint(1.5)
        first.fov = framing.FIELD
        server.on_client_connect(self._follow_window)

    def show_sheet(self, sheet: Sheet) -> None:
        """Show a sheet's plan and its earlier ink."""
        self.sheet = sheet
        self.show_lines("plan", sheet.plan)
        self.show_lines("earlier", sheet.earlier)

    def show_lines(self, layer: str, segments: Array) -> None:
        """Replace one of ``LAYERS`` with segments (k, 2, 3) in the ``paper`` frame, m."""
        pixels, height = LAYERS[layer]
        shown = segments if len(segments) else np.zeros((1, 2, 3))
        if layer == "pen_up":
            colours = np.tile(display.PEN_UP_COLOUR, (len(shown), 1))
        else:
            colours = self.sheet.colours_for(shown)
        if layer == "plan":
            colours = PALE * 255 + (1 - PALE) * colours
        self._server.scene.add_line_segments(
            f"{self.robot.paper}/{layer}",
            shown,
            _linear(colours)[:, None].repeat(2, axis=1),
            thickness=pixels,
            thickness_units="screen",
            position=(0, 0, height),
            visible=bool(len(segments)),
        )

    def look(self, from_above: bool) -> None:
        """Turn every window to the sheet from above, or to the sheet and the arm."""
        self._from_above = from_above
        self.robot.show_arm(not from_above)  # It would cover the sheet.
        for client in self._server.get_clients().values():
            self._aim(client.camera)

    def viewpoint(self, aspect: float) -> tuple[Array, Array]:
        """Return the eye and its target in the scene, for a window's width over its height."""
        pose, up = self.robot.paper_pose, np.array([0.0, 0.0, 1.0])
        turn = np.asarray(pose.rotation().as_matrix(), dtype=np.float64)
        subject = framing.corners(self._paper_size) @ turn.T + pose.translation()
        lying = turn[2, 2] > 0.7
        if not self._from_above:  # The arm stands at the origin.
            elbow = pose.translation() / 2 + 0.85 * self._reach * up
            subject = np.vstack([subject, np.zeros(3), *[elbow] * int(lying)])
        side = framing.FROM_THE_READER if lying and not self._from_above else framing.FROM_ABOVE
        return framing.frame(subject, turn @ side, turn[:, 2] if lying else up, aspect)

    def _aim(self, camera: viser.CameraHandle) -> None:
        with camera.client.atomic():
            camera.position, camera.look_at = self.viewpoint(max(camera.aspect, 0.1))

    def _follow_window(self, client: viser.ClientHandle) -> None:
        """Frame the scene when a window opens, and whenever it changes its shape."""
        framed = 0.0

        def update(camera: viser.CameraHandle) -> None:
            nonlocal framed
            if camera.image_height and abs(camera.aspect - framed) > 0.01:
                framed = camera.aspect
                self._aim(camera)

        client.camera.on_update(update)
        update(client.camera)
