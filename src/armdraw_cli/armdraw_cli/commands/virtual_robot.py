"""armdraw virtual-robot: the simulated arm behind UR's own protocols."""

from armdraw_virtual.command import command

__all__ = ["command"]
