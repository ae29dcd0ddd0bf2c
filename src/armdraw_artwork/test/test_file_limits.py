"""Files past a limit are refused, and damaged ones never raise anything else."""

import contextlib
import gzip
import tracemalloc
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armdraw_artwork import limits
from armdraw_artwork.readers.csv_points import read_table
from armdraw_artwork.readers.dxf.reader import read_dxf
from armdraw_artwork.readers.gcode.reader import read_gcode
from armdraw_artwork.readers.hpgl.reader import read_hpgl
from armdraw_artwork.readers.svg.path_data import parse_path
from armdraw_artwork.readers.svg.reader import read_svg
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions

A4 = (0.297, 0.21)
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def svg(body):
    return f'<svg width="99" height="99" stroke="red">{body}</svg>'.encode()


def tenfold(level, leaf):
    """Nine definitions, each of which refers ten times to the next."""
    return "".join(level(f"a{n}", f"a{n + 1}") for n in range(9)) + leaf


TOO_LARGE = {
    "use": lambda: svg(
        tenfold(lambda a, b: f"<g id='{a}'>" + f"<use href='#{b}'/>" * 10 + "</g>", "<g id='a9'/>")
    ),
    "clips": lambda: svg(
        tenfold(
            lambda a, b: (
                f"<clipPath id='{a}'>"
                + "".join(
                    f"<rect transform='rotate({i}) translate({a[1]} 1)' clip-path='url(#{b})'/>"
                    for i in range(10)
                )
                + "</clipPath>"
            ),
            "<path d='M0 0h9' clip-path='url(#a0)'/>",
        )
    ),
    "masks": lambda: svg(
        tenfold(
            lambda a, b: (
                f"<mask id='{a}'>" + f"<path d='M0 0h9v9' mask='url(#{b})'/>" * 10 + "</mask>"
            ),
            "<path d='M0 0h9v9' mask='url(#a0)'/>",
        )
    ),
    "markers": lambda: svg(
        tenfold(
            lambda a, b: (
                f"<marker id='{a}'><path d='M0 0{'h1' * 10}' marker-mid='url(#{b})'/></marker>"
            ),
            "<path d='M0 0h9' marker-end='url(#a0)'/>",
        )
    ),
    "entities": lambda: b'<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + svg("&b;"),
    "long entity": lambda: b'<!DOCTYPE svg [<!ENTITY a "%s">]>' % (b"x" * 10**5) + svg("&a;" * 999),
    "nesting": lambda: svg("<g>" * 5000 + "</g>" * 5000),
    "use chain": lambda: svg("".join(f"<use id='a{n}' href='#a{n + 1}'/>" for n in range(999))),
    "use chain, backward": lambda: svg(
        "<defs>"
        + "".join(f"<use id='a{n + 1}' href='#a{n}'/>" for n in range(200))
        + "</defs><use href='#a100'/><use href='#a200'/>"
    ),
    "elements": lambda: svg("<g/>" * 300_000),
    "points": lambda: svg(f"<polyline points='{'1,2 ' * 2_100_000}'/>"),
    "subpaths": lambda: svg(f"<path d='{'m1 1h1' * 300_000}'/>"),
    "curve": lambda: svg("<path d='M0 0C1e30 0 0 1e30 9 9'/>"),
    "dashes": lambda: svg("<path d='M0 0h90' stroke-dasharray='1e-7'/>"),
    "selector": lambda: svg(f"<style>x {'g ' * 12}{{fill:red}}</style>" + "<g>" * 60 + "</g>" * 60),
    "svgz": lambda: gzip.compress(b" " * 10**6) * 500,
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_an_svg_past_a_limit_is_refused(name, monkeypatch):
    # These two count work as it is done. A tenth of each shows as well that they stop it.
    for counted in ("NESTED_REFERENCES", "STYLE_STEPS"):
        limit = getattr(limits, counted)
        monkeypatch.setattr(limits, counted, replace(limit, most=limit.most // 10))
    with pytest.raises(Refusal, match=r"limit|other entities"):
        read_svg(TOO_LARGE[name](), DrawingOptions(), A4)


@pytest.mark.parametrize("name", ["use", "points", "long entity", "curve", "dashes"])
def test_the_refusal_comes_before_the_expansion(name):
    data = TOO_LARGE[name]()
    tracemalloc.start()
    try:
        with pytest.raises(Refusal):
            read_svg(data, DrawingOptions(), A4)
        assert tracemalloc.get_traced_memory()[1] < 60e6
    finally:
        tracemalloc.stop()


def test_a_csv_past_the_limit_is_refused():
    with pytest.raises(Refusal, match="limit of 2,000,000 points"):
        read_table(b"1,2\n" * 2_000_002, DrawingOptions(), A4)


@given(st.lists(st.tuples(*[st.integers(-999, 999)] * 2), min_size=2, max_size=9), st.booleans())
@SEEDED
def test_minified_relative_paths_reach_the_same_points(steps, spaced):
    numbers = [f"{n / 100:+.2f}".replace("0.", ".", abs(n) < 100) for step in steps for n in step]
    (subpath,), is_sound = parse_path("m" + (" , " if spaced else "").join(numbers))
    expected = np.cumsum([complex(*step) / 100 for step in steps])
    assert is_sound and np.allclose(subpath.controls[::3], expected)


@given(st.text("MmLlHhVvCcSsQqTtAaZz0011239.e-+, ", max_size=60))
@SEEDED
def test_any_path_data_is_drawn_or_refused(data):
    with contextlib.suppress(Refusal):
        picture = read_svg(svg(f"<path d='M9 9{data}'/>"), DrawingOptions(hatch=2), A4)
        assert np.isfinite(np.concatenate(picture.strokes)).all()


READERS = {".svg": read_svg, ".csv": read_table, ".dxf": read_dxf, ".hpgl": read_hpgl}
READERS |= {".gcode": read_gcode}
SAMPLES = [path for path in sorted(Path(__file__).parent.glob("cases/*")) if path.suffix in READERS]
DAMAGE = [
    b"",
    b"-",
    b"0",
    b"1e308",
    b"1e-308",
    b"%",
    b'"',
    b"(",
    b";",
    b",",
    b"\n",
    b"\xff",
    b"nan",
]


@pytest.mark.parametrize("suffix", READERS)
def test_a_damaged_file_is_drawn_or_refused(suffix):
    random = Random(0)
    samples = [path.read_bytes() for path in SAMPLES if path.suffix == suffix]
    for _ in range({".svg": 250, ".dxf": 20}.get(suffix, 100)):
        data = bytearray(random.choice(samples))
        for _ in range(random.randint(1, 3)):
            at = random.choice([i for i, byte in enumerate(data) if chr(byte).isdigit()])
            data[at : at + random.randint(0, 1)] = random.choice(DAMAGE)
        with contextlib.suppress(Refusal):
            strokes = READERS[suffix](bytes(data), DrawingOptions(hatch=3), A4).strokes
            assert np.isfinite(np.concatenate(strokes)).all()
