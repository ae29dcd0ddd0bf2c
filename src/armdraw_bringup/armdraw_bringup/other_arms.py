"""What an arm that is no UR can do with a driver: draw under ``ik``, through ros2_control."""

from armdraw_bringup.mock_arm import require_ros2_control
from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_core.target import Target
from armdraw_model.catalog import CATALOG
from armdraw_model.cell import Cell


def require_driver(settings: Settings, cell: Cell) -> None:
    """Refuse an arm that no driver runs, and by name whatever needs a UR's own."""
    arm = cell.arm
    if arm.name in CATALOG:
        return arm.robot.require("has_driver", "Use --target sim, or another arm.")
    own_driver = "Start the arm's own ros2_control driver, and give --target robot alone."
    by_ik = "Use --scheme ik with --controller servo, or --target sim."
    given = (
        (settings.target is Target.VIRTUAL, "--target virtual", "protocols", "Use --target mock."),
        (settings.robot_ip, "--robot-ip", "driver", own_driver),
        (settings.headless, "--headless", "driver", "Leave it out."),
        (settings.driver_args, "--driver-args", "driver", "Leave it out."),
        (settings.playback == "robot", "--playback robot", "queue of points", "Leave it out."),
        (settings.force, "--force", "speed scaling and program state", by_ik),
        (
            settings.scheme != "ik",
            f"--scheme {settings.scheme}",
            "speed scaling and program state",
            by_ik,
        ),
        (
            settings.controller != "servo",
            f"--controller {settings.controller}",
            "torque interface",
            by_ik,
        ),
    )
    for is_given, option, needed, fix in given:
        if is_given:
            raise Refusal(
                f"With a driver, {option} needs a UR's {needed}, which the {arm.name} lacks. {fix}"
            )
    if settings.target is Target.MOCK:
        require_ros2_control()
