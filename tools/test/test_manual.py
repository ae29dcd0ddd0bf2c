"""The manual's links lead somewhere, its commands parse, and its Python examples run.

So do the commands and examples of the last release's manual.
"""

import ast
import inspect
import re
import shlex
import shutil
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
import typer
from markdown_it import MarkdownIt

from armdraw_cli.cli import make_app

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
RELEASED = sorted(ROOT.glob("testing/released/*/examples/*.md"))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

NEEDS_OTHER_PROCESSES = re.compile(r"rclpy\.init|Pendant\(|armdraw\.(draw|Session|sweep)\(")
"""Of an example that needs a graph, a virtual robot or workers, only the imports are run."""


def name_of(page):
    return str(page.relative_to(ROOT))


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """Name a page's headings as GitHub does."""
    found = tokens(page)
    titles = [found[i + 1].content for i, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def local_links(page):
    """Yield the file and the anchor of each link or image that stays within the checkout."""
    for token in tokens(page):
        target = token.attrs.get("href") or token.attrs.get("src")
        if target and "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def fenced(page, *languages):
    return [t.content for t in tokens(page) if t.type == "fence" and t.info in languages]


def commands(page):
    """Yield the arguments of each armdraw command in a code block, or with options in the text."""
    blocks = "".join(fenced(page, "", "sh")).replace("\\\n", " ")
    inline = [t.content for t in tokens(page) if t.type == "code_inline" and " --" in t.content]
    # A sentence may name an option and leave out the drawing.
    inline = [re.sub(r"\b(draw|plan|compare) --", r"\1 square --", each) for each in inline]
    for line in [*blocks.splitlines(), *inline]:
        if found := re.match(r"(?:\S+=\S+ )*(?:\S*/)?armdraw (.*)", line.strip()):
            yield shlex.split(found[1], comments=True)


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in local_links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_image_is_shown():
    assert set(PAGES) - {path for path, _ in local_links(ROOT / "README.md")} <= {
        ROOT / "README.md"
    }
    shown = {path for page in PAGES for path, _ in local_links(page)}
    assert not set(ROOT.glob("docs/images/*")) - shown


@pytest.fixture(scope="module")
def parse():
    """Give arguments to the real command line, with commands that check but do nothing."""
    from armdraw_artwork.formats import source_kind
    from armdraw_bringup.settings import Settings
    from armdraw_common.validation import validated
    from armdraw_labs.catalog import load_lab

    def checker(command):
        def check(**values):
            if hasattr(command, "__wrapped__"):  # Its options come from Settings.
                own = inspect.signature(command.__wrapped__).parameters
                given = {k: v for k, v in values.items() if k not in own and v is not None}
                given.pop("gains", None)  # Its file is the reader's own.
                kind = source_kind(values.get("what", ""))
                if "directory" not in own and "scheme" not in own:  # Else more options follow.
                    validated(Settings, given | command.fixed).refuse_idle([kind] if kind else None)

        check.__signature__ = inspect.signature(command)
        check.__annotations__ = command.__annotations__
        return check

    def check_lab(name, options, out):
        validated(load_lab(name).Options, options)
        raise typer.Exit

    app = make_app()
    for registered in app.registered_commands:
        registered.callback = checker(registered.callback)
    main = typer.main.get_command(app).main

    def parse(arguments):
        with mock.patch("armdraw_labs.runner.run_lab", check_lab):
            main(arguments, "armdraw", standalone_mode=False)

    return parse


@pytest.mark.parametrize("page", PAGES + RELEASED, ids=name_of)
def test_commands_have_real_options_with_valid_values(page, parse):
    for arguments in commands(page):
        print("armdraw", *arguments)
        parse(arguments)
        for example in (word for word in arguments if word.startswith("examples/")):
            assert (ROOT / example.partition(":")[0]).exists()


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("draw batman --sped 5", "sped"),
        ("draw batman --speed -5", "speed"),
        ("draw batman --target robot --fast", "fast"),
        ("lab circle --radius wide", "radius"),
    ],
)
def test_a_wrong_command_would_be_noticed(line, complaint, parse):
    with pytest.raises(Exception, match=complaint):
        parse(line.split())


DISTINCT = {tuple(fenced(page, "python")): page for page in RELEASED + PAGES}


@pytest.mark.parametrize("page", [DISTINCT[code] for code in DISTINCT if code], ids=name_of)
def test_python_examples_run_in_order(page, tmp_path, monkeypatch, plots):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "runs").mkdir()
    old_run = ROOT / "testing/released/88c885d/run-done"
    shutil.copytree(old_run, tmp_path / "runs/20250131-140502-batman")
    names = {"__name__": "example"}
    for example in fenced(page, "python"):
        code = ast.parse(example)
        if NEEDS_OTHER_PROCESSES.search(example):
            code.body = [
                line for line in code.body if isinstance(line, ast.Import | ast.ImportFrom)
            ]
        exec(compile(code, page.name, "exec"), names)
