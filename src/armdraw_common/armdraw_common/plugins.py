"""Find a user's class by its name: an entry point, ``file.py:Class``, or a class that was lent.

``file.py`` alone names the one such class in that file. A program lends its own classes for the
length of a call, so that settings can name them as text.
"""

import codecs
import contextlib
import functools
import itertools
import os
import pickle
import sys
import traceback
from collections.abc import Iterator, Sequence
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from types import FrameType, ModuleType
from typing import TypeVar

from armdraw_common.errors import Refusal

Base = TypeVar("Base")

LENT_FILE = "ARMDRAW_LENT_CLASSES"
"""The variable that gives the nodes of a graph the file that ``save_lent`` wrote."""

_FILE_MODULES = "_armdraw_file_"
"""How the module names of users' files begin."""

_lent: dict[str, type] = {}


def is_own_code(name: str) -> bool:
    """Tell whether a name is a file's or a lent class's, and not an installed plugin's."""
    return ":" in name or name.endswith(".py")


def short_name(name: str) -> str:
    """Return an installed plugin's name as it is, and of any other only its class's or file's."""
    file, own = _split(name)
    return own or Path(file).stem


def absolute(name: str) -> str:
    """Return the name with its file's whole path, if it has a file."""
    file, _ = _split(name)
    return (
        f"{Path(file).expanduser().absolute()}{name[len(file) :]}" if file.endswith(".py") else name
    )


def _split(name: str) -> tuple[str, str]:
    """Return the file's part of a name, and the class's."""
    return (name, "") if name.endswith(".py") else name.rpartition(":")[::2]


def installed(group: str) -> EntryPoints:
    """Return a group's entry points, without importing any."""
    return _entry_points(group, tuple((path, _changed_at(path)) for path in sys.path if path))


def _changed_at(path: str) -> int:
    try:
        return Path(path).stat().st_mtime_ns
    except OSError:
        return 0


@functools.lru_cache(maxsize=8)
def _entry_points(group: str, state_of_the_path: tuple) -> EntryPoints:
    """Read every package's metadata. That is slow, so it is cached until ``sys.path`` changes."""
    return entry_points(group=group)


@contextlib.contextmanager
def lent(own: type, group: str) -> Iterator[str]:
    """Give a class a name for a time. One that is installed in ``group`` keeps its name there."""
    for entry in installed(group):
        if entry.value == f"{own.__module__}:{own.__qualname__}":
            yield entry.name
            return
    first = f"class:{own.__name__}"
    names = itertools.chain([first], (f"{first}_{number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in _lent)
    _lent[name] = own
    try:
        yield name
    finally:
        del _lent[name]


def save_lent(file: Path, names: list[str]) -> None:
    """Write those of the named classes that are lent, for other processes."""
    import cloudpickle  # It keeps a notebook's class by its code, where pickle keeps a name.

    try:
        file.write_bytes(cloudpickle.dumps({name: _lent[name] for name in names if name in _lent}))
    except (pickle.PicklingError, TypeError) as error:
        raise Refusal(
            f"Your class cannot be sent to the graph's nodes: {error}. Put it in a file, and name "
            "it as file.py:Class."
        ) from error


def find(kind: str, name: str, group: str, base: type[Base]) -> type[Base]:
    """Return the subclass of ``base`` that is called ``name``. Messages call it a ``kind``."""
    try:
        found = _own_class(kind, name, base) if is_own_code(name) else _installed(kind, name, group)
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        raise Refusal(f"The {kind} {name} cannot start: {describe(error)}") from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise Refusal(f"The {kind} {name} must subclass {base.__name__}.")
    return found


def _installed(kind: str, name: str, group: str) -> object:
    entries = installed(group)
    targets = sorted({entry.value for entry in entries.select(name=name)})
    if not targets:
        raise Refusal(
            f"No {kind} plugin is called {name!r}. Installed: {', '.join(sorted(entries.names))}. "
            "Name a class of your own as file.py:Class."
        )
    if len(targets) > 1:
        raise Refusal(f"{' and '.join(targets)} are both called {name}. Rename or remove one.")
    return entries[name].load()


def _own_class(kind: str, name: str, base: type) -> object:
    if name not in _lent and name.startswith("class:") and LENT_FILE in os.environ:
        _lent.update(pickle.loads(Path(os.environ[LENT_FILE]).read_bytes()))
    if name in _lent:
        return _lent[name]
    file, own = _split(absolute(name))
    if not file.endswith(".py") or not Path(file).is_file():
        raise Refusal(f"There is no Python file {file}. Name your {kind} as file.py:Class.")
    module = _run_file(file, Path(file).read_bytes())
    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__
    }
    if not own:
        return _only_law(file, set(classes.values()), base)
    if not hasattr(module, own):
        raise Refusal(f"{file} has no class {own}. It has: {', '.join(classes) or 'none'}.")
    return getattr(module, own)


def _only_law(file: str, classes: set[type], base: type) -> type:
    """Pick the one subclass of ``base`` that no other class of a file builds on."""
    parents = {parent for each in classes for parent in each.__mro__[1:]}
    laws = [each for each in classes - parents if issubclass(each, base)]
    if not laws:
        raise Refusal(f"{file} has no subclass of armdraw.{base.__name__}.")
    if laws[1:]:
        names = " and ".join(sorted(law.__name__ for law in laws))
        raise Refusal(f"{file} has {names}. Keep one, or name it as file.py:Class.")
    return laws[0]


@functools.lru_cache(maxsize=32)
def _run_file(file: str, source: bytes) -> ModuleType:
    """Run a file once for each text that it has had.

    It may import the files beside it. Those are then forgotten, as another folder's may have the
    same names.
    """
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Refusal(f"{file} is UTF-16, which Python cannot run. Save it as UTF-8.")
    module = ModuleType(f"{_FILE_MODULES}{abs(hash((file, source)))}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # Dataclasses and pydantic look their module up.
    sys.path.append(folder := str(Path(file).parent))
    known = set(sys.modules)
    try:
        exec(compile(source, file, "exec"), vars(module))
    finally:
        del sys.path[len(sys.path) - 1 - sys.path[::-1].index(folder)]
        for name in () if folder in sys.path else sys.modules.keys() - known:
            origin = getattr(sys.modules[name], "__file__", None) or ""
            if origin.startswith(str(Path(folder, name.partition(".")[0]))):
                del sys.modules[name]
    return module


def describe(error: BaseException) -> str:
    """Name an exception and the line that raised it, as users see no traceback."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError: {error.msg} ({error.filename}, line {error.lineno})"
    calls = list(traceback.walk_tb(error.__traceback__))
    return f"{type(error).__name__}: {error}{own_line(calls) or _line_of(*calls[-1])}"


def own_line(calls: Sequence[tuple[FrameType, int]]) -> str:
    """Name the last of some calls that is in a user's file or one beside it, or else nothing."""
    folders = {
        Path(frame.f_code.co_filename).parent
        for frame, _ in calls
        if str(frame.f_globals.get("__name__")).startswith(_FILE_MODULES)
    }
    own = [call for call in calls if Path(call[0].f_code.co_filename).parent in folders]
    return _line_of(*own[-1]) if own else ""


def _line_of(frame: FrameType, line: int) -> str:
    return f" ({frame.f_code.co_filename}, line {line})"
