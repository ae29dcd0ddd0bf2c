"""The trials of a comparison or a sweep, each with its settings."""

import itertools
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from armdraw.law_files import LawFile, open_folders
from armdraw_bringup.laws import ROLES, GainOwners
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_controllers.gains import overridden, read_gains
from armdraw_plant.plant_settings import PlantSettings, with_keys

MOST_TRIALS = 2000

STAND_INS = {"scheme": "resolved-rate", "controller": "computed-torque"}
"""The laws with which the rest of the settings are checked, in the place of a ``LawFile``."""


@dataclass(frozen=True)
class Trial:
    """The ``values`` of what is varied, by name, and the run that they make.

    Attributes:
        with_files: Runs the code of the trial's ``LawFile``, if it has one, and returns the true
            run. ``spec`` then has one of the ``STAND_INS``.
    """

    values: dict[str, Any]
    spec: RunSpec
    with_files: Callable[[], RunSpec] | None = None

    @property
    def shown(self) -> dict[str, Any]:
        """The values, each as a number or as text."""
        return {name: _number_or_text(name, value) for name, value in self.values.items()}

    @property
    def label(self) -> str:
        """The values in one line."""
        return ", ".join(
            f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in self.shown.items()
        )


def _number_or_text(name: str, value: Any) -> Any:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return value
    if name in ROLES and not isinstance(value, LawFile):
        return plugins.short_name(value)
    if isinstance(value, Mapping):
        return " ".join(f"{key}={each}" for key, each in value.items())
    return str(value)


def expand(settings: Settings, vary: Mapping[str, Sequence[Any]]) -> list[Trial]:
    """List a trial for each combination of values.

    A name is an option's, or else a gain's, or else a key of the plant. A gain or an option that
    has an effect in only some of the trials is given to those.
    """
    vary = {k: open_folders(k, values) if k in ROLES else values for k, values in vary.items()}
    _check(vary)
    files = [law for role in ROLES for law in vary.get(role, ()) if isinstance(law, LawFile)]
    if files and not settings.in_one_process:
        raise Refusal(
            "Only a simulation with no graph can limit a file's time. Leave out --view and "
            "--target, or name each law as file.py:Class."
        )
    choices = [dict(zip(vary, each, strict=True)) for each in itertools.product(*vary.values())]
    drafts = [settings.changed(**_options(chosen)) for chosen in choices]
    never_of_use = set.intersection(*(set(draft.idle()) for draft in drafts))
    known = [_owners(d) for d, chosen in zip(drafts, choices, strict=True) if not _files(chosen)]
    sections = {Path(file.path).stem for file in files}

    def is_anothers(key: str) -> bool:
        return key in sections or any(each.has(key) for each in known)

    trials = []
    for chosen, draft in zip(choices, drafts, strict=True):
        varied = {name: value for name, value in chosen.items() if name not in _options(chosen)}
        draft = draft.changed(**dict.fromkeys(set(draft.idle()) - never_of_use))
        if own := _files(chosen):
            whole = partial(_resolve_files, own, draft, varied, is_anothers)
            trials.append(Trial(chosen, resolve(draft.changed(gains=None)), whole))
        else:  # A gain that no known law has may be a file's.
            trials.append(Trial(chosen, _resolve(draft, varied, bool if files else is_anothers)))
    return trials


def _check(vary: Mapping[str, Sequence[Any]]) -> None:
    count = 1
    for name, values in vary.items():
        if name in Settings.uses() and not Settings.uses()[name].varies:
            raise Refusal(f"{name} cannot be varied. It is the same for all trials.")
        if not len(values):
            raise Refusal(f"{name} has no values to try. Give at least one.")
        count *= len(values)
    if count > MOST_TRIALS:
        raise Refusal(f"That is {count} trials. Give fewer values, for {MOST_TRIALS} at most.")


def _options(chosen: Mapping[str, Any]) -> dict[str, Any]:
    options = {name: value for name, value in chosen.items() if name in Settings.model_fields}
    return options | {role: STAND_INS[role] for role in _files(chosen)}


def _files(chosen: Mapping[str, Any]) -> dict[str, LawFile]:
    return {role: law for role, law in chosen.items() if isinstance(law, LawFile)}


def _owners(draft: Settings) -> GainOwners:
    return GainOwners(draft, draft.load_cell().arm.name)


def _resolve_files(files: Mapping[str, LawFile], draft: Settings, *rest: Any) -> RunSpec:
    for role, file in files.items():
        file.load(role)
    return _resolve(draft.changed(**{role: file.path for role, file in files.items()}), *rest)


def _resolve(
    draft: Settings, varied: Mapping[str, Any], is_anothers: Callable[[str], bool]
) -> RunSpec:
    """Give a trial what is ``varied`` of its plant and gains, but no gain that is another law's."""
    owners = _owners(draft)
    keys = {k: k.removeprefix("plant.") for k in varied if not owners.has(k)}
    if keys := {k: key for k, key in keys.items() if key != k or key in PlantSettings.model_fields}:
        plant = with_keys(draft.plant, {key: varied[k] for k, key in keys.items()})
        draft, varied = draft.changed(plant=plant), {k: varied[k] for k in varied if k not in keys}
    if draft.transpose_steps and "steps" in varied:
        raise Refusal("--transpose-steps fixes the steps that are to vary. Leave it out.")
    shares = [
        owners.share({k: v for k, v in gains.items() if owners.has(k) or not is_anothers(k)})
        for gains in (draft.gains, read_gains(varied))
    ]
    gains = {role: given for role, given in overridden(*shares).items() if given}
    return resolve(draft.changed(gains=gains))
