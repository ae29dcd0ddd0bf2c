"""What stands at the end of the graph, and what it can do."""

from enum import Enum


class Target(str, Enum):
    """The plant; or the driver on mock hardware, on the virtual robot or on a robot."""

    SIM = "sim"
    MOCK = "mock"
    VIRTUAL = "virtual"
    ROBOT = "robot"

    def __str__(self) -> str:
        return self.value

    @property
    def uses_driver(self) -> bool:
        """Whether ur_robot_driver commands it. If not, the plant node does, and owns the clock."""
        return self is not Target.SIM

    @property
    def has_plant(self) -> bool:
        """Whether our own simulation moves it, as a plant file describes."""
        return self in (Target.SIM, Target.VIRTUAL)

    @property
    def has_dynamics(self) -> bool:
        """Whether it answers to torque and can touch paper. Mock hardware copies its commands."""
        return self is not Target.MOCK

    @property
    def has_robot_rules(self) -> bool:
        """Whether it follows a real robot's rules, such as arming and short time-outs."""
        return self in (Target.VIRTUAL, Target.ROBOT)

    @property
    def may_be_physical(self) -> bool:
        """Whether it may be an arm that can hurt someone."""
        return self is Target.ROBOT
