"""The names of paper sizes."""

import pytest

from armdraw_model.paper import paper_size


@pytest.mark.parametrize(
    ("name", "size_mm"),
    [
        ("A5", (210, 148)),
        ("a4-portrait", (210, 297)),
        ("A3 upright", (297, 420)),
        ("Legal", (14 * 25.4, 8.5 * 25.4)),
        ("letter-landscape", (11 * 25.4, 8.5 * 25.4)),
        ("100x150", (100, 150)),
    ],
)
def test_paper_sizes(name, size_mm):
    assert [1000 * side for side in paper_size(name)] == pytest.approx(size_mm)


def test_each_a_size_is_half_of_the_one_before():
    for number in range(7):
        long, short = paper_size(f"A{number}")
        assert paper_size(f"A{number + 1}") == pytest.approx((short, long / 2), abs=0.00051)
