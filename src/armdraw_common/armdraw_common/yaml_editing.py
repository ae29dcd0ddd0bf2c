"""Changing some keys of a YAML file, and leaving its other lines and all its comments alone."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from armdraw_common.errors import Refusal
from armdraw_common.yaml_file import Scalars, compose, parse_yaml


class _Dumper(Scalars, yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


_Dumper.add_representer(
    dict, lambda dumper, keys: dumper.represent_mapping("tag:yaml.org,2002:map", keys, False)
)


def dump_yaml(document: Any) -> str:
    """Write plain values, or NumPy's, with each key on a line of its own."""
    plain = _plain(document)
    return yaml.dump(plain, Dumper=_Dumper, default_flow_style=None, width=10_000, sort_keys=False)


def edited(text: str, changes: Mapping[str, Any], source: str) -> str:
    """Return a mapping's text with ``changes`` merged into its sections. None removes a key."""
    text = "".join(f"{line}\n" for line in text.splitlines())
    old = parse_yaml(text, source) or {}
    new = _merged(old, _plain(changes))
    lines, root = text.splitlines(keepends=True), compose(text)
    if _is_editable(root) and not any(isinstance(t, yaml.AliasToken) for t in yaml.scan(text)):
        _edit(lines, root, old, new)
        return "".join(lines)
    return "".join(_comments(lines)) + dump_yaml(new)


def replace_file(path: Path, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _edit(lines: list[str], node: Any, old: dict, new: dict) -> None:
    """Rewrite the entries of a block mapping that differ, the last first so that no line shifts."""
    indent = " " * node.value[0][0].start_mark.column

    def written(keys: list[str]) -> list[str]:
        text = dump_yaml({key: new[key] for key in keys}) if keys else ""
        return [indent + line for line in text.splitlines(keepends=True)]

    end = _last_line(node) + 1
    lines[end:end] = written([key for key in new if key not in old])
    for key, value in reversed(node.value):
        name, span = key.value, slice(key.start_mark.line, _last_line(value) + 1)
        if name not in old or (name in new and old[name] == new[name]):
            continue
        if _is_editable(value) and isinstance(new.get(name), dict) and new[name]:
            _edit(lines, value, old[name], new[name])
            continue
        entry, comments = written([name] * (name in new)), _comments(lines[span])
        if len(entry) == len(lines[span]) == len(comments) == 1:
            entry = [f"{entry[0].rstrip()}  {comments.pop()}"]
        lines[span] = [indent + comment for comment in comments] + entry


def _is_editable(node: Any) -> bool:
    """Tell whether a node is a mapping whose own keys each begin a line."""
    block = isinstance(node, yaml.MappingNode) and not node.flow_style
    return block and all(key.value != "<<" for key, _ in node.value)


def _last_line(node: Any) -> int:
    """Return where a value's own text ends. A block's end mark lies beyond later comments."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.line - (node.end_mark.column == 0))


def _comments(lines: list[str]) -> list[str]:
    """Return the comments in some lines. A # inside quotes counts too, which loses nothing."""
    return [match[1] for line in lines if (match := re.search(r"(?<!\S)(#.*\n)", line))]


def _merged(old: Any, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes
    merged = dict(old) if isinstance(old, dict) else {}
    for key, value in changes.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = _merged(merged.get(key), value)
    return merged


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return str(value) if isinstance(value, Path) else value
