from armdraw_cli.waiting import ProgressLines
from armdraw_common import progress


def test_only_work_that_lasts_is_shown_and_no_line_twice():
    lines = ProgressLines()
    with progress.reported_to(lines.hear):
        with progress.stage("Reading"):
            assert [lines.look() for _ in range(3)] == ["", "Reading...", ""]
        shown = [lines.look() for _ in progress.tracked(range(4), "Ordering")]
        assert shown == ["Ordering...", "Ordering: 25%", "Ordering: 50%", "Ordering: 75%"]
        assert lines.look() == ""
        with progress.stage("Checking"):
            assert lines.look() == ""
