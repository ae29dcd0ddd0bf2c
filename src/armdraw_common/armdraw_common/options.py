"""Options that describe themselves, so that no command, report or sweep keeps a list of them."""

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from armdraw_common.errors import Refusal
from armdraw_common.validation import Model, flag_of, validated

Own = TypeVar("Own", bound="Options")

Group = Literal["Layout", "Motion", "Arm and run"]
"""An option's panel in ``--help``. Layout is over once the strokes are placed and ordered."""

Sources = Collection[str] | None
"""The kinds of source that a drawing is read from, or None while they are not known."""


@dataclass(frozen=True)
class Need:
    """Where an option has an effect.

    Attributes:
        what: Ends the sentence "--name is for ...".
        holds: Gets all the options, and the kind of the drawing's source.
    """

    what: str
    holds: Callable[[Any, str], object]


@dataclass(frozen=True)
class Use:
    """How an option may be used.

    Attributes:
        needs: Where it has an effect. Anywhere else it is refused.
        with_reference: It also acts on a run that follows a joint reference.
        inherited_by: The commands that take it from an earlier run.
        varies: A sweep may vary it.
    """

    unit: str = ""
    group: Group = "Arm and run"
    needs: Need | None = None
    with_reference: bool = False
    inherited_by: Collection[Literal["resume", "rerun"]] = ("resume", "rerun")
    varies: bool = True


def option(default: Any, meaning: str, **rules: Any) -> Any:
    """Declare a field of ``Options``. ``rules`` are those of ``Use``, and pydantic's limits."""
    use = Use(**{name: rules.pop(name) for name in Use.__dataclass_fields__ if name in rules})
    if use.unit:
        first, _, rest = meaning.partition(".")
        meaning = f"{first}, {use.unit}.{rest}"
    field = Field(default=default, description=meaning, **rules)
    field.metadata.append(use)
    return field


class Options(BaseModel):
    """Checked values, in the units in which users type them."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @classmethod
    @functools.cache
    def uses(cls) -> dict[str, Use]:
        """Return the use of each field that was declared with ``option``."""
        fields = cls.model_fields.items()
        return {name: use for name, at in fields for use in at.metadata if isinstance(use, Use)}

    @property
    def given(self) -> dict[str, Any]:
        """The options that somebody set."""
        return {name: value for name, value in self if name in self.model_fields_set}

    @property
    def unusual(self) -> list[str]:
        """The names of the options that are not at their defaults."""
        fields = type(self).model_fields
        return [name for name, value in self if value != fields[name].default]

    def changed(self: Own, **changes: Any) -> Own:
        """Return these options with changes. None takes one back to its default."""
        values = self.given | changes
        return validated(type(self), {k: v for k, v in values.items() if v is not None})

    def part(self, kind: type[Model], **more: Any) -> Model:
        """Return the given options that ``kind`` has too, with ``more``."""
        own = {name: value for name, value in self.given.items() if name in kind.model_fields}
        return validated(kind, own | more)

    def applies(self, name: str, sources: Sources = None) -> bool:
        """Tell whether an option can have an effect. Layout has none where there is no source."""
        use = self.uses()[name]
        if use.group != "Layout":
            return not use.needs or bool(use.needs.holds(self, ""))
        return sources is None or any(not use.needs or use.needs.holds(self, s) for s in sources)

    def idle(self, sources: Sources = None) -> list[str]:
        """Name the options that are set, and would have no effect."""
        return [name for name in self.unusual if not self.applies(name, sources)]

    def refuse_idle(self, sources: Sources = None) -> None:
        """Refuse an option that would have no effect."""
        for name in self.idle(sources):
            need = self.uses()[name].needs
            what = need.what if need else "a drawing that is not placed yet"
            raise Refusal(f"{flag_of(name)} is for {what}. Here it would do nothing: leave it out.")

    def overridden(self: Own, given: Mapping[str, Any], sources: Sources = None) -> Own:
        """Take these options as defaults for ``given``. Defaults with no effect are dropped."""
        merged = self.changed(**given)
        return merged.changed(**{name: None for name in merged.idle(sources) if name not in given})

    def in_effect(self, sources: Sources) -> dict[str, str]:
        """Map each option that has an effect to its unit, for a report."""
        return {name: use.unit for name, use in self.uses().items() if self.applies(name, sources)}
