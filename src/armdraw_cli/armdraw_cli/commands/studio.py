"""armdraw studio."""

from armdraw_bringup.graph import describe
from armdraw_bringup.run_spec import resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.commands.up import serve
from armdraw_cli.commands.view import PORT, Port
from armdraw_cli.flags import with_settings


@with_settings("out", view=True)
def command(settings: Settings, port: Port = PORT) -> None:
    """Choose, place, queue and draw in a browser, until Ctrl-C. The options are the defaults.

    Example: armdraw studio --paper A3 --speed 100
    """
    spec = resolve(settings)
    serve(spec, describe(spec, port))
