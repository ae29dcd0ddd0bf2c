"""A run folder's inputs/: copies of the cell file, the plant file and the files that they name."""

import contextlib
import functools
import platform
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_common.yaml_editing import dump_yaml, edited
from armdraw_common.yaml_file import parse_yaml, read_yaml_text
from armdraw_model.catalog import is_file_name

FOLDER = "inputs"

COPIES = {"cell": "cell.yaml", "plant": "plant.yaml"}
"""The name of each option's copy."""

NAMED_FILES = {"calibration": "calibration.yaml", "surface": "surface.csv"}
"""The keys whose value is another file, and the name of that file's copy."""

LIBRARIES = ("armdraw", "numpy", "scipy", "mujoco", "pin")

Inputs = Mapping[str, bytes]
"""Files' contents, by their names in inputs/."""


def read_inputs(cell: str, plant: str) -> Inputs:
    """Read a graph's files as it starts, so that a later edit does not pass for a run's input."""
    files = {}
    for option, given in {"cell": cell, "plant": plant}.items():
        if given in ("", "ideal", "realistic", "warped"):
            continue
        if option == "plant" and given.startswith("{"):
            path, text = Path("--plant"), dump_yaml(parse_yaml(given, "--plant"))
        else:
            path = Path(given).expanduser()
            text = read_yaml_text(path)
        document = parse_yaml(text, str(path))
        if isinstance(document, dict) and option == "cell":  # arm/ holds such an arm, expanded.
            named = is_file_name(str(document.get("robot")))
            if gone := ["robot"] * named + ["xacro_args"] * ("xacro_args" in document):
                text = edited(text, dict.fromkeys(gone), str(path))
        for key, copy in NAMED_FILES.items():
            if isinstance(document, dict) and isinstance(document.get(key), str) and document[key]:
                source = path.parent / Path(document[key]).expanduser()
                try:
                    files[copy], text = source.read_bytes(), edited(text, {key: copy}, str(path))
                except OSError as error:
                    raise Refusal(f"Cannot read {source}: {error.strerror}.") from error
        files[COPIES[option]] = text.encode()
    return files


def write_inputs(folder: Path, inputs: Inputs) -> None:
    """Write the copies into a run folder."""
    for name, content in inputs.items():
        (folder / FOLDER).mkdir(exist_ok=True)
        (folder / FOLDER / name).write_bytes(content)


def remove_inputs(folder: Path) -> None:
    """Remove the copies from a run folder, and nothing else."""
    for name in (*COPIES.values(), *NAMED_FILES.values()):
        (folder / FOLDER / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        (folder / FOLDER).rmdir()


def copy_of(folder: Path, option: str) -> Path | None:
    """Return a run folder's copy of the file of an option in ``COPIES``, if it has one."""
    path = folder / FOLDER / COPIES[option]
    return path if path.is_file() else None


@functools.cache
def versions() -> dict[str, str]:
    """Return the versions of Python and of those ``LIBRARIES`` that state theirs."""
    found = {"python": platform.python_version()}
    for name in LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
