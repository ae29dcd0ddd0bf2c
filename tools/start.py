"""Set the checkout up if it needs it, then run a program in it: start.py armdraw|python ARGS"""

import os
import sys

from prerequisites import SetUpError, check_packages, check_platform, say
from runtimes import choose_runtime
from steps import bring_up_to_date


def main() -> int:
    """Return an exit status, only if the set-up fails."""
    try:
        check_platform()
        runtime = choose_runtime()
        bring_up_to_date(runtime.steps(), runtime.records, lambda: check_packages(venv=True))
    except (SetUpError, OSError) as error:
        say(f"{error}\nThe set-up stopped. It goes on from here when you run the command again.")
        return 2
    except KeyboardInterrupt:
        say("\nThe set-up was interrupted. It goes on from here when you run the command again.")
        return 130
    command = runtime.command(sys.argv[1], sys.argv[2:])
    os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main())
