"""What is typed in the studio's fields, and messages about options."""

import pytest

from armdraw_common.errors import Refusal
from armdraw_viewer.studio.fields import in_page_terms, read_field


@pytest.mark.parametrize("typed", ["12.5", "12,5", " 12,50 mm", "12.5mm", "+12.5", "１２．５"])
def test_a_number_may_be_typed_as_people_type_it(typed):
    assert read_field("size", typed) == 12.5
    assert read_field("rotate", "−90°") == -90


@pytest.mark.parametrize(
    ("name", "typed", "told"),
    [
        ("size", "12 cm", "“Size” needs a number of mm"),
        ("minutes", "nan", "“Minutes” needs a number,"),
        ("dpi", "1,200", "type 1200 or 1.200"),
        ("font", "/a/file.ttf", "“Lettering” has no choice"),
    ],
)
def test_anything_else_is_refused_in_plain_words(name, typed, told):
    with pytest.raises(Refusal, match=told):
        read_field(name, typed)


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("Scaled. See --size, --paper and --rotate.", "Scaled. See “Size” and “Turn”."),
        ("Scaled. See --paper.", "Scaled."),
        ("Or try --style shade.", "Or try “Style: Shade”."),
        ("The font futural lacks '李'.", "The “Plain” lettering lacks '李'."),
        ("Give a smaller --caption-height.", "Give a smaller “Caption's height”."),
        (
            "Raise --minutes or --speed.",
            "Raise “Minutes” or speed. Whoever starts the studio sets the speed.",
        ),
        ("Run `armdraw probe --cell a.yaml`, or see --size.", None),
        ("a--size.svg has a layer --sky.", None),
    ],
)
def test_a_message_names_no_flag_outside_a_command(message, reworded):
    assert in_page_terms(message) == (reworded or message.replace(" --size", " “Size”"))
