"""armdraw studio."""

from armdraw_bringup.graph import describe_studio
from armdraw_bringup.settings import Settings
from armdraw_cli.commands.up import serve
from armdraw_cli.commands.view import Port
from armdraw_cli.flags import with_settings


@with_settings("out")
def command(settings: Settings, port: Port = 8080) -> None:
    """Choose, place, queue and draw in a browser, until Ctrl-C. The options are the defaults.

    Example: armdraw studio --paper A3 --speed 100
    """
    serve(settings, describe_studio(settings, settings.checked_cell(), port))
