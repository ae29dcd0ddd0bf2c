"""``python -m armdraw_virtual`` is ``armdraw virtual-robot``, without the rest of armdraw."""

import os
import sys

import typer

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Before NumPy is imported.

from armdraw_common.errors import Refusal
from armdraw_common.printing import printable
from armdraw_virtual.command import command

if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    try:
        app(prog_name="python -m armdraw_virtual")
    except Refusal as refusal:
        print(f"Refused. {printable(refusal)}", file=sys.stderr)
        sys.exit(2)
