"""Beside the pinned libraries, as sitecustomize.py, this puts them before the system's own.

Ubuntu's Matplotlib claims the namespace mpl_toolkits while Python starts, whatever PYTHONPATH
says. Python imports sitecustomize just after that.
"""

import sys
from pathlib import Path

if claimed := sys.modules.get("mpl_toolkits"):
    claimed.__path__ = [str(Path(__file__).with_name("mpl_toolkits")), *claimed.__path__]
