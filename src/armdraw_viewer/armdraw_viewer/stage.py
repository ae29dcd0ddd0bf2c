"""The 3D scene that the live view and the replay share: the arm, the sheet and the camera."""

import numpy as np
import viser
from numpy.typing import NDArray
from PIL import ImageColor

from armdraw_model.arrays import Array
from armdraw_viewer import framing
from armdraw_viewer.robot import ArmShapes
from armdraw_viewer.sheet import Coloured

LAYERS = {
    "plan": (1.5, 1e-4),
    "pen_up": (1.0, 1e-4),
    "earlier": (2.0, 5e-4),
    "ink": (2.0, 6e-4),
}
"""Each layer's width in pixels, and how far it is raised to stay in sight, m."""

WOOD = (112, 86, 58)

ELBOW_ROOM = 0.13
"""What is kept in view around each joint, as a share of the scene's size."""

PALE = 0.6
"""How much white is in the colour of a stroke that is only planned."""


def _linear(colours: Array) -> NDArray[np.uint8]:
    """Convert sRGB colours (k, 3) to linear light, which viser takes a vertex's colour for."""
    level = colours / 255
    light = np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    return np.rint(255 * light).astype(np.uint8)


class Stage:
    """Fills a server's scene."""

    def __init__(
        self, server: viser.ViserServer, urdf: str, paper_size: tuple[float, float]
    ) -> None:
        self._server, self._paper_size = server, paper_size
        server.gui.configure_theme(show_logo=False, show_share_button=False)
        server.scene.configure_default_lights(cast_shadow=False)
        self.robot = ArmShapes(server.scene, urdf)
        self._add_furniture()
        first = server.initial_camera
        first.position, first.look_at = self.viewpoint(1.5)
        first.fov = framing.FIELD
        server.on_client_connect(self._follow_window)

    def show_lines(self, layer: str, lines: Coloured) -> None:
        """Replace one of ``LAYERS``."""
        pixels, height = LAYERS[layer]
        counts = [len(segments) for segments in lines.values()]
        shown, colours = np.zeros((1, 2, 3)), np.zeros((1, 3))
        if any(counts):
            shown = np.vstack(list(lines.values()))
            colours = np.repeat([ImageColor.getrgb(colour) for colour in lines], counts, axis=0)
        if layer == "plan":
            colours = PALE * 255 + (1 - PALE) * colours
        self._server.scene.add_line_segments(
            f"{self.robot.paper}/{layer}",
            shown,
            _linear(colours)[:, None].repeat(2, axis=1),
            thickness=pixels,
            thickness_units="screen",
            position=(0, 0, height),
            visible=any(counts),
        )

    def viewpoint(self, aspect: float) -> tuple[Array, Array]:
        """Return the eye and its target in the scene, for a window's width over its height."""
        pose, joints = self.robot.paper_pose, self.robot.outline()
        turn = np.asarray(pose.rotation().as_matrix(), dtype=np.float64)
        sheet = framing.corners(self._paper_size) @ turn.T + pose.translation()
        size = np.ptp(np.vstack([sheet, joints]), axis=0).max()
        arm = joints[:, None] + ELBOW_ROOM * size * np.vstack([np.eye(3), -np.eye(3)])
        flat = np.ptp(joints @ turn[:, 2]) < 0.1 * size
        direction = framing.direction(turn, flat)
        return framing.frame(np.vstack([sheet, *arm]), direction, framing.UP, aspect)

    def _add_furniture(self) -> None:
        """Put one table under the arm and the sheet if they share a plane, or else two boards."""
        robot, scene, sheet = self.robot, self._server.scene, np.array(self._paper_size)
        base = (robot.paper_pose.inverse() @ robot.base_pose).translation()
        reach = float(np.linalg.norm(base))
        if abs(base[2]) < 0.05 * reach:
            sides, depth = np.full(2, sheet.max() + 2.6 * reach), 0.008 if reach < 1 else 0.06
        else:
            sides, depth = sheet + 0.5 * sheet.min(), 0.008
            plate = (0.4 * reach, 0.4 * reach, 0.01)
            scene.add_box(f"{robot.base}/plate", WOOD, plate, position=(0, 0, -0.006))
        scene.add_box(f"{robot.paper}/table", WOOD, np.append(sides, 0.01), position=(0, 0, -depth))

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
