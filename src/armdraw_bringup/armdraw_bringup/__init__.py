"""The graph's description and its two readers: the command line and the launch files."""

__version__ = "0.1.0"
