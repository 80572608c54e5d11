import doctest
import re
import shlex

import pytest

import havilering
from havilering.base.release import VERSION
from helpers import ROOT

pytestmark = pytest.mark.alone
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, run):
    """In a `console` block, what follows a command is part of its output."""
    text = page.read_text().replace("\\\n", "")
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for example in block.split("$ ")[1:]:
            command, _, shown = example.partition("\n")
            piped = ""
            for stage in command.replace("data/", shlex.quote(f"{ROOT}/data/")).split(" | "):
                outcome = run(*shlex.split(stage, comments=True)[1:], stdin=piped)
                assert outcome.code == 0, (stage, outcome.err)
                piped = outcome.out
            assert shown.strip() in piped, command
    examples = doctest.DocTestParser().get_doctest(text.replace("```", "\n"), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(examples).failed == 0
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / target).exists(), target


def test_the_changelog_and_the_citation_have_this_version():
    assert f"## {VERSION}\n" in (ROOT / "CHANGELOG.md").read_text()
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text()


def test_the_api_page_names_everything():
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in havilering.__all__ if not re.search(f"`{name}[`(]", page)] == []
