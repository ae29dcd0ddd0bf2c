"""The two ways in which armdraw fails on purpose. Each message names the cause and the fix."""

import contextlib
import sys
from collections.abc import Iterator

from armdraw_common.printing import printable


class Refusal(ValueError):
    """The request is wrong or unsafe, and nothing has moved. Commands exit with status 2."""


class RunFailure(RuntimeError):
    """Something went wrong while running. Commands exit with status 1."""


@contextlib.contextmanager
def exit_on_error() -> Iterator[None]:
    """End a program with a message and its exit status, in the place of a traceback."""
    try:
        yield
    except Refusal as refusal:
        print(f"Refused. {printable(refusal)}", file=sys.stderr)
        sys.exit(2)
    except (RunFailure, OSError) as failure:
        print(f"Failed. {printable(failure)}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
