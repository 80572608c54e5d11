import doctest
import re
import shlex

import pytest

import havilering
from havilering.base.release import VERSION
from helpers import ROOT

pytestmark = pytest.mark.alone
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def is_shown_truly(shown, printed):
    """Each line must be a whole line of the output, in order. A line of `...` stands for any that are left out."""
    lines = [
        r"(?:.*\n)*" if line == "..." else re.escape(line.rstrip()) + r" *\n" for line in shown.strip("\n").split("\n")
    ]
    return re.fullmatch("".join(lines), printed.strip("\n") + "\n") is not None


def test_a_part_of_a_line_is_not_real_output():
    shown = ["one two\nthree", "one two\n...", "one", "one two", ""]
    assert [is_shown_truly(each, "one two\nthree\n") for each in shown] == [True, True, False, False, False]


def examples_in(text):
    for block in re.findall(r"```console\n(.*?)```", text.replace("\\\n", ""), re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            yield example.partition("\n")[::2]


def outcome_of(command, run):
    piped = ""
    for stage in command.split(" | "):
        outcome = run(*shlex.split(stage, comments=True)[1:], stdin=piped)
        piped = outcome.out
    return outcome


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_show_their_real_output(page, run, tmp_path):
    """An example shows standard output, with or without the messages before it."""
    (tmp_path / "data").symlink_to(ROOT / "data")
    for command, shown in examples_in(text := page.read_text()):
        outcome = outcome_of(command, run)
        assert outcome.code == 0 or "error:" in shown or "invalid" in shown, (command, outcome.err)
        assert is_shown_truly(shown, outcome.out) or is_shown_truly(shown, outcome.err + outcome.out), (
            command,
            outcome,
        )
    examples = doctest.DocTestParser().get_doctest(text.replace("```", "\n"), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def anchors_of(page):
    """Return the anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "data/README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), (path, anchor)


def test_the_changelog_and_the_citation_have_this_version():
    assert f"## {VERSION}\n" in (ROOT / "CHANGELOG.md").read_text()
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text()


def test_the_api_page_names_everything():
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in havilering.__all__ if not re.search(f"`{name}[`(]", page)] == []
