"""Laws that are handed in as Python files, one to a file."""

import ast
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from armdraw.arguments import GROUPS
from armdraw_bringup.settings import Settings
from armdraw_common import plugins
from armdraw_common.errors import Refusal
from armdraw_controllers.plugins import controller_type
from armdraw_schemes.laws.catalog import law_type

OTHER_FORMS = (".ipynb", ".zip", ".py.txt", ".PY")
"""Work that is handed in with one of these endings cannot run, but its row says so."""


@dataclass(frozen=True)
class LawFile:
    """A file that only its own trials run, and the ``label`` of their rows."""

    label: str
    path: str

    def __str__(self) -> str:
        return self.label

    def load(self, role: str) -> None:
        """Run the file as from its own folder, whose modules this process can import from now."""
        if not self.path.endswith(".py"):
            raise Refusal(f"{self.path} cannot be run. Save its law in a file that ends in .py.")
        folder, back = Path(self.path).parent, Path.cwd()
        sys.path.append(str(folder))
        os.chdir(folder)
        try:
            (law_type if role == "scheme" else controller_type)(self.path)
        finally:
            os.chdir(back)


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
    """List the work in a folder at any depth, but for hidden and private files, and helpers."""
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(p.startswith((".", "_")) for p in path.relative_to(folder).parts)
    ]
    code = {path: _parsed(path) for path in found if path.suffix == ".py"}
    if not code:
        raise Refusal(f"{folder} has no .py file. Give a folder with one law in each file.")
    imported = {path.parent / name for path in code for name in _imports(code[path] or [])}

    def is_work(path: Path) -> bool:
        if path not in code:
            return path.name.endswith(OTHER_FORMS) and path.with_suffix(".py") not in code
        nodes = code[path]
        if nodes is None or any(isinstance(node, ast.ClassDef) and node.bases for node in nodes):
            return True  # It may hold a law, so another's import must not take its row away.
        return imported.isdisjoint([path.with_suffix(""), path.parent])

    return [
        LawFile(str(path.relative_to(folder)).removesuffix(".py"), str(path.absolute()))
        for path in filter(is_work, found)
    ]


def _parsed(file: Path) -> list[ast.AST] | None:
    """Return all of a file's syntax without running it, or None if it is no Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return list(ast.walk(ast.parse(file.read_bytes())))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _imports(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Name the modules and packages that some code imports."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
