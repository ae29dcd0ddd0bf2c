"""Every option of a run, for the command line, Python and the launch files.

Most are declared by the package whose node uses them. Here are those that no single node takes.
"""

from pydantic import field_validator

from armdraw_bringup.driver_command import DriverOptions
from armdraw_common.options import Need, option
from armdraw_core.target import Target
from armdraw_schemes.parameters import SchemeOptions, under
from armdraw_trajectories.options import DrawingOptions


class Settings(DriverOptions, SchemeOptions, DrawingOptions):
    """The options as they were given. ``resolve`` checks them, and loads what they name."""

    target: Target = option(
        Target.SIM,
        "The simulated plant; the driver on mock hardware, on the virtual robot, or on a robot.",
        with_reference=True,
        varies=False,
    )
    transpose_steps: int | None = option(
        None,
        "jacobian-transpose: steps in a cycle. 1 is the textbook law.",
        ge=1,
        le=1000,
        needs=under("jacobian-transpose"),
    )
    wrench: str = option(
        "",
        "The WrenchStamped topic of an outside force sensor, in the flange's axes.",
        pattern=r"^(/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*)?$",
    )
    namespace: str = option(
        "",
        "Run the graph under this ROS namespace, such as left, beside other graphs.",
        pattern=r"^(/?[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*)?/?$",
        needs=Need(
            "the plant, or a driver that you start in that namespace yourself, as its launch file "
            "takes no namespace",
            lambda options, _: not options.starts_driver,
        ),
        inherited_by=[],
        varies=False,
    )
    view: bool = option(False, "Watch live in a browser.", inherited_by=[], varies=False)
    out: str = option(
        "",
        "The run folder. Default: a new one under runs/.",
        with_reference=True,
        inherited_by=[],
        varies=False,
    )

    @field_validator("namespace")
    @classmethod
    def _absolute(cls, namespace: str) -> str:
        return f"/{namespace.strip('/')}".rstrip("/")

    @property
    def in_one_process(self) -> bool:
        """Whether nobody can tell if a graph runs: a fast simulation with no view or namespace."""
        return self.fast and not (self.view or self.namespace)

    def hurried(self) -> "Settings":
        """Return the settings with ``fast``, if they are a simulation's that is not watched."""
        return self if self.target.uses_driver or self.view else self.changed(fast=True)

    def drawing_options(self) -> DrawingOptions:
        """Return only the drawing's options."""
        return self.part(DrawingOptions)
