"""Reading YAML that people write, within bounds and with errors that say where."""

import re
from pathlib import Path
from typing import Any

import yaml

from armdraw_common.errors import Refusal
from armdraw_common.text_file import read_bytes

LARGEST = 100_000
"""The most bytes in a file, and the most characters and values once its aliases are expanded."""

DEEPEST = 20
"""How deeply lists and mappings may nest."""

_NOT_TEXT = "is not YAML text. Save it as plain text, in UTF-8."
_TAG = "tag:yaml.org,2002:"
_PLAIN_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9][0-9_]*",
    "float": r"[-+]?((\.[0-9]+|[0-9][0-9_]*(\.[0-9_]*)?)([eE][-+]?[0-9]+)?|\.(?i:inf|nan))",
    "merge": r"<<",
}
_KINDS = {_TAG + kind for kind in (*_PLAIN_SCALARS, "str", "seq", "map")}
# What a page or a word processor puts in place of a space or a minus, and what it hides in text.
_PASTED = str.maketrans("\u00a0\u2007\u2009\u202f\u3000\u2212", "     -", "\u200b\ufeff")


class Scalars(yaml.resolver.BaseResolver):
    """YAML 1.2's plain values. PyYAML's own take 1e-3 for text, 010 for 8 and `no` for false."""


class _Loader(Scalars, yaml.CSafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError):
            raise _fault(node, f"cannot read the value as {node.tag.replace(_TAG, '!!')}") from None

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        return int(self.construct_scalar(node))


for _kind, _pattern in _PLAIN_SCALARS.items():
    Scalars.add_implicit_resolver(_TAG + _kind, re.compile(f"({_pattern})$"), None)
_Loader.add_constructor(_TAG + "int", _Loader.construct_decimal)


def read_yaml(path: Path) -> Any:
    """Return a user's file as plain values. An empty file gives None."""
    return parse_yaml(read_yaml_text(path), str(path))


def read_yaml_text(path: Path) -> str:
    """Return a user's file as text. YAML is UTF-8, or UTF-16 with a byte-order mark."""
    try:
        data = read_bytes(path, LARGEST)
        return data.decode(yaml.reader.Reader(data).encoding).translate(_PASTED)
    except (Refusal, ValueError) as error:  # A name with a NUL in it is a ValueError.
        raise Refusal(f"Cannot read {path}. {error}") from None
    except yaml.YAMLError:
        raise Refusal(f"{path} {_NOT_TEXT}") from None


def read_shipped(path: Path) -> Any:
    """Return a file of our own as plain values. It needs no checks, so it loads sooner."""
    return yaml.load(path.read_bytes(), _Loader)


def parse_yaml(text: str, source: str) -> Any:
    """Return a user's text as plain values. A refusal begins with ``source``."""
    text = text.translate(_PASTED)
    try:
        if root := compose(text):
            _check_expansion(root)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        row = error.problem_mark.line if error.problem_mark else 0
        line = "".join(text.splitlines()[row : row + 1])
        raise Refusal(
            f"{source}, line {row + 1} is not valid YAML: {error.problem}, in {line[:60]!r}. Write "
            "each key once, as 'key: value', indented with spaces and not tabs."
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise Refusal(f"{source} {_NOT_TEXT}") from None


def compose(text: str) -> yaml.Node | None:
    """Return a document's tree, whose nodes know their places in the text."""
    depth = 0
    for event in yaml.parse(text, _Loader):  # An older libyaml would recurse until it crashed.
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise _fault(event, f"it nests more than {DEEPEST} deep")
    return yaml.compose(text, _Loader)


def _check_expansion(root: yaml.Node) -> None:
    """Visit the tree as a reader would, through each alias as often as it is used."""
    size, waiting = 0, [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        size += len(node.value) or 1
        if size > 2 * LARGEST or depth > DEEPEST:
            raise _fault(node, "it grows too large, or its aliases (*name) repeat too much")
        if node.tag not in _KINDS:
            raise _fault(node, f"the tag {node.tag.replace(_TAG, '!!'):.40} is not needed")
        if isinstance(node, yaml.MappingNode):
            _check_keys([key for key, _ in node.value])
            waiting += [(part, depth + 1) for pair in node.value for part in pair]
        elif isinstance(node, yaml.SequenceNode):
            waiting += [(item, depth + 1) for item in node.value]


def _check_keys(keys: list[yaml.Node]) -> None:
    seen = set()
    for key in keys:
        if not isinstance(key, yaml.ScalarNode):
            raise _fault(key, "a list or a mapping stands where a key should")
        if key.value in seen:
            raise _fault(key, f"found the duplicate key {key.value!r:.60}")
        seen.add(key.value)


def _fault(place: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=place.start_mark)
