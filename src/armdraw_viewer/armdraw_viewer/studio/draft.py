"""The drawing that is being chosen: the form, and the preview that follows it."""

import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from armdraw_artwork.limits import FILE_BYTES
from armdraw_common.errors import Refusal
from armdraw_core.stepper import Abandoned, Stepper
from armdraw_viewer.studio import choices
from armdraw_viewer.studio.choices import INKS, Choice, Source
from armdraw_viewer.studio.fields import FIELDS, OF_THE_FILE, describe_fields, in_page_terms
from armdraw_viewer.studio.plans import Plan, Planner
from armdraw_viewer.studio.worker import Work

TYPING = 0.3
"""A choice is planned once it has stood for this long, s."""

COMMANDS = ("example", "upload", "words", "inks", "field", "clear")


def uploaded(command: Mapping[str, Any]) -> Source:
    """Take a command's file, or refuse it. Of one that is too large, only the size comes."""
    FILE_BYTES.check(size if isinstance(size := command.get("size"), int) else 0)
    return Source.upload(str(command.get("name", "")), command["data"])


class Draft:
    """Keeps the newest choice, and plans it.

    Attributes:
        number: Counts the choices.
        plan: What the preview shows. While there is a ``stage``, that is still an older choice.
        stage: What the planner is doing, if anything.
        refusal: Why the choice cannot be drawn.
        taken: The choice has become a job, and nobody has changed it since.
    """

    def __init__(self, planner: Planner, stepper: Stepper, work: Work) -> None:
        self._planner, self._stepper, self._work = planner, stepper, work
        self.choice, self.number, self.taken = Choice(), 0, False
        self.plan: Plan | None = None
        self.stage = self.refusal = ""
        self._examples = choices.examples()
        self._gallery = dict.fromkeys(self._examples, "")
        self._offer = {
            "fields": describe_fields(planner.spec.options),
            "inks": INKS,
            "suffixes": choices.SUFFIXES,
            "most_bytes": FILE_BYTES.most,
        }
        self._form = self._describe(self.choice)
        stepper.start(self._follow())

    @property
    def ready(self) -> Plan | None:
        """The newest choice's plan, once it has passed the check."""
        return None if self.stage or self.refusal else self.plan

    def change(self, command: Mapping[str, Any]) -> None:
        """Take one of ``COMMANDS``."""
        try:
            self._choose(self._changed(command))
        except Refusal as refusal:
            self._choose(replace(self.choice, picture=None), in_page_terms(str(refusal)))

    def put_away(self) -> None:
        """Clear the form for the next drawing."""
        self._choose(self.choice.for_the_next_drawing())

    def _choose(self, choice: Choice, refusal: str = "") -> None:
        self.refusal = refusal
        if choice.picture != self.choice.picture or self.refusal or not choice.source:
            self.plan = None
        self.choice, self.number, self.taken = choice, self.number + 1, False
        self.stage = "Reading" if choice.source and not self.refusal else ""
        self._form = self._describe(choice)

    def _changed(self, command: Mapping[str, Any]) -> Choice:
        do, name, old = command["do"], str(command.get("name", "")), self.choice
        text = str(command.get("text", "")).encode(errors="replace").decode().replace("\0", "")
        if do in ("example", "upload"):
            picture = uploaded(command) if do == "upload" else self._examples.get(name)
            typed = {key: value for key, value in old.typed.items() if key not in OF_THE_FILE}
            if self.taken and picture:
                return replace(old.for_the_next_drawing(), picture=picture)
            return replace(old, picture=picture, typed=typed)
        if do == "words":
            return replace(old, words=text)
        if do == "inks":
            known = (
                ink for ink in text.split() if ink in INKS or re.fullmatch("#[0-9a-f]{6}", ink)
            )
            return replace(old, inks=tuple(dict.fromkeys(known)))
        if do == "field":
            typed = {**old.typed, name: text}
            return replace(
                old, typed={key: typed[key] for key in FIELDS if typed.get(key, "").strip()}
            )
        return Choice()

    def _describe(self, choice: Choice) -> dict[str, Any]:
        picture = choice.picture
        example = next((label for label, each in self._examples.items() if each is picture), "")
        return {
            "example": example,
            "file": picture.what if picture and not example else "",
            "words": choice.words,
            "inks": choice.used_inks,
            "most_inks": choice.most_inks,
            "idle_pens": choice.idle_pens,
            "fields": choice.fields(self._planner.spec.options),
            "typed": choice.in_use,
            "used": choice != Choice(),
        }

    def state(self) -> dict[str, Any]:
        """Return the form's part of the page. With it, a page that is loaded anew is the same."""
        wrong = [name for name, label in FIELDS.items() if f"“{label}”" in self.refusal]
        form = self._form | {"wrong": wrong}
        return {"offer": self._offer, "gallery": list(self._gallery.items()), "form": form}

    async def _follow(self) -> None:
        """Picture the examples, and then plan the newest choice whenever there is one."""
        stepper = self._stepper
        with contextlib.suppress(Refusal):  # The examples can do without their pictures.
            self._gallery |= await stepper.in_thread(partial(self._work, self._planner.gallery))
        while await stepper.until(lambda: self.stage):
            number, read = self.number, None
            await stepper.sleep(TYPING)
            try:
                read = await self._advance(number, partial(self._planner.read, self.choice))
                await self._advance(number, partial(self._planner.check, read))
                self.stage = ""
            except Refusal as refusal:
                if number == self.number:
                    self.plan = read  # Strokes that fail the check are shown beside the cause.
                    self.stage, self.refusal = "", in_page_terms(str(refusal))

    async def _advance(self, number: int, work: Callable[[], Plan]) -> Plan:
        """Show the plan that ``work`` gives, unless something else is chosen first."""
        stage = self.stage

        def hear(newest: str) -> None:
            nonlocal stage
            stage = newest or stage
            if number != self.number:
                raise Abandoned("Something else has been chosen.")

        def show_stage() -> None:
            if number == self.number:
                self.stage = stage

        hear("")
        plan: Plan = await self._stepper.in_thread(partial(self._work, work, hear), show_stage)
        hear("")
        self.plan = plan
        return plan
