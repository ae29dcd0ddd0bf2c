"""The kinds of number that a lab's ``Options`` are made of."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from armdraw_common.validation import flag_of

Gain = Annotated[float, Field(ge=0, le=1e6)]
Positive = Annotated[float, Field(ge=1e-6, le=1e6)]
Angle = Annotated[float, Field(ge=-100, le=100)]
Coordinate = Annotated[float, Field(ge=-100, le=100)]
Seconds = Annotated[float, Field(ge=0.01, le=300)]


def exactly(count: int) -> Any:
    """Give a list its length."""
    return Field(min_length=count, max_length=count)


def _split(value: object) -> object:
    return value.strip("[]() ").replace(",", " ").split() if isinstance(value, str) else value


COMMAS = BeforeValidator(_split)
"""Lets a list be typed as 1,2,3."""

JointGains = Annotated[list[Gain], exactly(2), COMMAS]
TwoAngles = Annotated[list[Angle], exactly(2), COMMAS]
SixAngles = Annotated[list[Angle], exactly(6), COMMAS]
Point = Annotated[list[Coordinate], exactly(2), COMMAS]
Series = Annotated[list[Positive], Field(min_length=1, max_length=12), COMMAS]
Elbow = Annotated[Literal["up", "down"], Field(description="The IK branch: up or down.")]


def following(rule: Callable[[dict[str, Any]], object], description: str) -> Any:
    """Declare an option whose default is a ``rule`` of the options above it, by name."""
    return Field(default_factory=rule, description=description)


class LabOptions(BaseModel):
    """A lab's numbers. Each field is an option of its command; the docstring is its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    idle_without: ClassVar[dict[str, str]] = {}
    """For a field that may play no part, the field that idles it by being 0 or off."""

    def idle(self) -> dict[str, str]:
        """Return the fields that play no part in this run, each with the option that idles it."""
        return {
            name: flag_of(f"no_{cause}") if value is False else f"{flag_of(cause)} 0"
            for name, cause in self.idle_without.items()
            if not (value := getattr(self, cause))
        }

    @model_validator(mode="after")
    def _nothing_is_ignored(self) -> "LabOptions":
        for name, cause in self.idle().items():
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(
                    f"{flag_of(name)} has no effect with {cause}. Leave one of them out."
                )
        return self
