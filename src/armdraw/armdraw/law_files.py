"""Laws that are handed in as Python files, one to a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from armdraw.arguments import GROUPS
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal


@dataclass(frozen=True)
class LawFile:
    """A file that only its own trials run, and the ``label`` of their rows."""

    label: str
    path: str

    def __str__(self) -> str:
        return self.label


def open_folders(role: str, names: Iterable[object]) -> list[object]:
    """Put a ``LawFile`` in the place of each Python file, and of all that are in each folder."""
    taken = {*plugins.installed(GROUPS[role]).names, Settings.model_fields[role].default}
    laws: list[object] = []
    for name in names:
        path = Path(str(name)).expanduser()
        if not isinstance(name, str) or name in taken:
            laws.append(name)
        elif path.is_dir():
            laws += _files_in(path)
        elif path.suffix == ".py" and path.is_file():
            laws.append(LawFile(path.stem, str(path.absolute())))
        else:
            laws.append(name)
    return laws


def _files_in(folder: Path) -> list[LawFile]:
    """List a folder's Python files at any depth, but for those that are hidden or private."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*.py") if path.is_file())
    files = [
        LawFile(str(name.with_suffix("")), str(folder.absolute() / name))
        for name in names
        if not any(part.startswith((".", "_")) for part in name.parts)
    ]
    if not files:
        raise Refusal(f"{folder} has no .py file. Give a folder with one law in each file.")
    return files
