"""Print, as JSON, this Python's site folders and packages, and the named modules that it lacks."""

import json
import site
import sys
from importlib import import_module
from importlib.metadata import distributions


def imports(module: str) -> bool:
    """Tell whether a module loads, its compiled parts included."""
    try:
        import_module(module)
    except ImportError:
        return False
    return True


if __name__ == "__main__":
    found = reversed(list(distributions()))  # The first on the path is the one that counts.
    description = {
        "folders": site.getsitepackages(),
        "versions": {package.metadata["Name"]: package.version for package in found},
        "missing": [module for module in sys.argv[1:] if not imports(module)],
    }
    print(json.dumps(description))
