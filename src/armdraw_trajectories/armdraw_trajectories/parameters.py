"""The drawing server's parameters."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator

from armdraw_core.parameters import CellOptions

JsonObject = Annotated[
    dict[str, Any],
    BeforeValidator(lambda text: json.loads(text) if isinstance(text, str) else text),
]


class ServerParameters(CellOptions):
    """The drawing server's parameters.

    Attributes:
        options: The drawing options that a goal gets where it sets none.
        graph_settings: What summary.json is to say of the graph.
    """

    options: JsonObject = {}  # noqa: RUF012
    graph_settings: JsonObject = {}  # noqa: RUF012
