"""YAML as people write it: what is read, what is refused, and what an edit keeps."""

import json
import random

import pytest
import yaml

from armdraw_common.errors import Refusal
from armdraw_common.yaml_editing import edited
from armdraw_common.yaml_file import parse_yaml

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 30}]}}\n" for n in range(8)
)
LEAVES = [None, 1, 2.5, "two words", "a\nb\n", [1, 2], [[1], [2]], [{"k": 1}]]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a: 1e-3", 0.001),
        ("a: 010", 10),
        ("a: no", "no"),
        ("a: 1:30", "1:30"),
        ("a: !!float 1", 1.0),
        ("a:\n\u00a0\u00a0b:\u00a0[\u22121,\u202f2]\u200b", {"b": [-1, 2]}),
        ("b: &b {x: 1}\na: {<<: *b, y: 2}", {"x": 1, "y": 2}),
    ],
)
def test_values_are_read_as_they_look(text, value):
    assert parse_yaml(text, "It")["a"] == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param(BOMB, "aliases", id="bomb"),
        pytest.param(MERGES, "aliases", id="merges"),
        pytest.param(f"a: &a {'x' * 9000}\nb: [{'*a,' * 9000}]", "aliases", id="long"),
        pytest.param("[" * 90_000, "nest", id="deep"),
        ("a: &a [*a]", "aliases"),
        ("a: !!bool x", "cannot read"),
        ("a: !!float ''", "cannot read"),
        ("a: !!int [1]", "line 1"),
        ("a: !!python/name:os.system x", "tag"),
        ("a: !!timestamp x", "tag"),
        ("a: 1\n{b: 1}: 2", "line 2 .* where a key should"),
        ("a: {{b: 1}}", "where a key should"),
        ("a: {b: 1, b: 2}", "duplicate key 'b'"),
        ("a: 1\n---\nb: 2", "line 2"),
        pytest.param("a: \ud800", "not YAML text", id="surrogate"),
    ],
)
def test_what_cannot_be_meant_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_yaml(text, "It")


def random_mapping(dice, depth=0):
    return {
        key: random_mapping(dice, depth + 1)
        if depth < 2 and dice.random() < 0.5
        else dice.choice(LEAVES)
        for key in dice.sample("abcd", dice.randint(1, 3))
    }


def merged(old, changes):
    old = old if isinstance(old, dict) else {}
    kept = {key: value for key, value in old.items() if key not in changes}
    return kept | {
        key: merged(old.get(key), value) if isinstance(value, dict) else value
        for key, value in changes.items()
        if value is not None
    }


def test_an_edit_of_any_layout_gives_the_merged_values_and_keeps_the_comments():
    dice = random.Random(0)
    for _ in range(100):
        old, changes = json.loads(json.dumps(random_mapping(dice))), random_mapping(dice)
        flow, indent, width = (
            dice.choice([None, False, True]),
            dice.randint(2, 5),
            dice.choice([20, 80]),
        )
        lines = yaml.safe_dump(
            old, default_flow_style=flow, indent=indent, width=width
        ).splitlines()
        plain = not any("'" in line or "two" in line for line in lines)  # These may span lines.
        notes = {n: f"  # note {n}." for n in range(len(lines)) if plain}
        text = "".join(f"{line}{notes.get(n, '')}\n" for n, line in enumerate(lines))
        result = edited(text, changes, "It")
        assert (yaml.safe_load(result) or {}) == merged(old, changes), (text, changes)
        assert all(note.strip() in result for note in notes.values())
