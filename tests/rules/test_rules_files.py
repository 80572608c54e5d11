"""Rules files as people write them, and rules in words."""

import inspect
import tomllib

import pytest

import havilering
from havilering import ReadError, Rules, load_rules
from havilering.rules.house import KEYS, all_fields
from havilering.rules.house_files import as_rules, rules_file_text
from havilering.rules.house_words import changes_in_words
from helpers import ROOT, SAMPLES, random_rules

FILES = SAMPLES / "reading/rules"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("capital-false", "true or false, in lower case"),
        ("curly-quotes", "curly quotes"),
        ("empty-table", "sets no rules"),
        ("havel-unquoted", "a key with a full stop needs quotes"),
    ],
)
def test_a_slip_is_named(name, cause):
    with pytest.raises(ReadError, match=cause):
        load_rules(FILES / f"{name}.toml")


def test_a_setting_may_stand_below_any_table():
    assert load_rules(FILES / "setting-below-values.toml") == Rules(trumps="none", values={"A": 11})
    assert not load_rules(FILES / "setting-below-categories.toml").wrap


def test_the_names_on_our_pages_are_keys_in_any_case():
    assert as_rules({"Points": {"Fifteen": 2, "runs of three": 5}, "TRUMPS": "None"}) == Rules(
        {"15": 2, "3-run": 5}, trumps="none"
    )
    own = as_rules({"categories": {"fifteen": {"count": 14, "points": 3}}})
    assert (own["fifteen"], own["15"]) == (3, 1)


@pytest.mark.parametrize("seed", range(12))
def test_a_written_file_reads_back(seed):
    rules = random_rules(seed) if seed else Rules()
    assert as_rules(tomllib.loads(rules_file_text(rules))) == rules


def test_changes_are_said_as_a_person_would():
    rules = Rules({"15": 2, "Pair": 0, "Trick": 1}, categories={"21": {"count": 21, "points": 1}})
    assert changes_in_words(rules) == [
        "fifteens score 2 (usually 1)",
        "pairs score nothing (usually 2)",
        "every trick scores 1 (usually nothing)",
        'cards that count 21 score 1, as "21"',
    ]


def test_show_says_the_rules(run, tmp_path):
    variant = ROOT / "data/variants/no-trumps.toml"
    assert run("show", variant).out == run("show", "--rules", variant).out != run("show").out
    assert "There are no trumps" in run("show", variant).out
    (tmp_path / "own.toml").write_text('[categories]\n"<b>x" = {count = 21, points = 1}')
    assert run("show", "own.toml", "--out", "sheet.html").code == 0
    sheet = (tmp_path / "sheet.html").read_text()
    assert ("&lt;b&gt;x" in sheet, "<b>x" in sheet, "Worked tricks" in sheet) == (True, False, True)


def test_the_funnel_has_a_row_for_a_designers_own_categories():
    rules = Rules(categories={"Marriage": {"ranks": "KQ", "points": 2}})
    funnel = havilering.stats(rules=rules)["funnel"]
    assert list(funnel[-1].values())[1] == sum(1 for _ in havilering.tricks(pointless=True, rules=rules))


def test_the_declared_keys_are_the_arguments_of_rules_and_rebuild_any_rules():
    assert list(KEYS) == list(inspect.signature(havilering.Rules).parameters)
    for rules in map(random_rules, range(6)):
        assert havilering.Rules(**all_fields(rules)) == rules
