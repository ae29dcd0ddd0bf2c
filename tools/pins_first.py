"""Beside the pinned libraries, as sitecustomize.py, this puts them before the system's own.

Ubuntu's Matplotlib and ruamel.yaml claim the namespaces mpl_toolkits and ruamel while Python
starts, whatever PYTHONPATH says. Python imports sitecustomize just after that.
"""

import sys
from pathlib import Path

for name in ("mpl_toolkits", "ruamel"):
    if claimed := sys.modules.get(name):
        claimed.__path__ = [str(Path(__file__).with_name(name)), *claimed.__path__]
