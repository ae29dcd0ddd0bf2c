"""Expanding a user's xacro file, with or without a sourced ROS installation."""

import contextlib
import io
from collections.abc import Mapping
from pathlib import Path

from armdraw_common.errors import Refusal
from armdraw_model.described import packages


def expanded(path: Path, source: str, arguments: Mapping[str, str]) -> str:
    """Return the URDF that the text of the file at ``path`` gives with these arguments."""
    from unittest import mock  # Most nodes need neither, and both are slow to import.

    import xacro.substitution_args

    unknown: list[str] = []

    def find(package: str) -> str:
        if not (folder := packages.find_package(package, path)):
            unknown.append(package)
        return str(folder or package)

    given = _Arguments(arguments)
    # xacro asks only a sourced ROS installation for a package.
    finder = xacro.substitution_args
    with (
        mock.patch.object(finder, "_eval_find", find),
        mock.patch.dict(finder._eval_dict, find=find),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        try:
            xacro.init_stacks(str(path))
            document = xacro.parse(source)
            xacro.process_doc(document, mappings=given)
        except Exception as error:
            why = " ".join(str(error).split())[:400].rstrip(".")
            raise Refusal(
                f"{path} needs the package {unknown[0]}. {packages.HOW_TO_FIND}"
                if unknown
                else f"xacro cannot expand {path}: {why}. Its arguments go under xacro_args in "
                "the cell file."
            ) from None
    for name in sorted(arguments.keys() - given.used):
        raise Refusal(
            f"{path} never uses the argument {name}. Correct xacro_args in the cell file."
        )
    return str(document.documentElement.toxml())


class _Arguments(dict[str, str]):
    """xacro's arguments, which note their use. xacro itself ignores one that is misspelt."""

    def __init__(self, given: Mapping[str, str]) -> None:
        super().__init__(given)
        self.used: set[str] = set()

    def __getitem__(self, name: str) -> str:
        self.used.add(name)
        return super().__getitem__(name)
