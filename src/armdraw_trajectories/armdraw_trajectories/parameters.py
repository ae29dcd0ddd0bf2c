"""The drawing server's parameters."""

from armdraw_core.parameters import CellParameters


class ServerParameters(CellParameters):
    """The drawing server's parameters. ``options`` and ``graph_settings`` are JSON objects.

    Attributes:
        options: The drawing options that a goal gets where it sets none.
        graph_settings: What summary.json is to say of the graph.
    """

    options: str = "{}"
    graph_settings: str = "{}"
