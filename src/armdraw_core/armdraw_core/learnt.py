"""learning.json: what a run's rehearsals measured, and what was learnt from them."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from armdraw_common.errors import Refusal

FILE = "learning.json"

Samples = list[tuple[float, float, float]]


class Learnt(BaseModel):
    """The file's keys.

    Attributes:
        trials: Each rehearsal's path error: its ``max`` and ``rms``, mm.
        outcome: Which command was kept, and why, for the user.
        fits: What the corrections were learnt for, by the name that a refusal gives each part.
        inverse: The filter that turned the measured motions into their commands.
        targets, corrections: For each pen, the planned tip and its command's offset, m.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    format_version: Literal[1] = 1
    trials: list[Annotated[dict[Literal["max", "rms"], float], Field(min_length=2)]] = []
    outcome: str = ""
    fits: dict[str, Any]
    inverse: list[float]
    targets: list[Samples]
    corrections: list[Samples]

    @classmethod
    def read(cls, folder: Path | str) -> "Learnt":
        """Read a run folder's file, named by itself or by the folder, or refuse."""
        path = Path(folder) if Path(folder).name == FILE else Path(folder, FILE)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise.)
            raise Refusal(f"There is no {path}. Give --learnt the folder of a run with --learn.")
        try:
            return cls.model_validate_json(path.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
        except (ValidationError, UnicodeDecodeError):
            raise Refusal(
                f"{path} is not as armdraw wrote it. Restore it, or learn anew."
            ) from None

    def write(self, folder: Path | str) -> None:
        """Replace the file in one step, so that a reader never finds half of it."""
        draft = Path(folder, f".{FILE}.part")
        try:
            draft.write_text(self.model_dump_json(), encoding="utf-8")
            draft.replace(Path(folder, FILE))
        finally:
            draft.unlink(missing_ok=True)
