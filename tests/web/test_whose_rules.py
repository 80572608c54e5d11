"""Every match, link and text names its rules. One browser's storage meets servers with different `--rules`."""

import json
import socket
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from browsing import answering, backup, open_table, own_cards, paste, play_cards, press
from helpers import SAMPLES, started

SHORT = 'trumps = "season"\nranks = "TJQKA"\ntarget = 5\n'


@pytest.fixture
def serving(tmp_path):
    """Starts a server, always on the same port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    @contextmanager
    def serve(rules=None):
        (tmp_path / "rules.toml").write_text(rules or "target = 121")
        with started(
            "web", "--port", port, "--no-browser", *["--rules", tmp_path / "rules.toml"] * bool(rules)
        ) as child:
            try:
                yield child.stdout.readline().strip()
            finally:
                child.kill()

    return serve


def finish(page):
    expect(page.locator(".playable").first).to_be_visible()
    while not page.locator("#match-end").count():
        play_cards(page, 1)


def test_across_restarts_with_other_rules(page, serving):
    with serving() as address:
        page.goto(address + "grid?number=3&grade=easy")
        expect(page.locator("#cells tr")).to_have_count(13)
        puzzle_link = page.url
        open_table(page, address + "table?deal=42&season=H")
        play_cards(page, 3)
        held = own_cards(page)
        press(page, "Copy link")
        link = page.input_value("#copied")
        press(page, "Copy deal details")
        details = page.input_value("#copied")

    with serving(SHORT) as address:
        open_table(page, address + "table")
        expect(page.locator("#saved")).to_contain_text("The standard rules.")
        page.select_option("[name=season]", "S")
        press(page, "Start a match")
        expect(page.locator("#trumps")).to_have_text("Spades are trumps.")
        finish(page)
        press(page, "New match")
        press(page, "Resume")
        expect(page.locator(".seat-0 .card")).to_have_count(len(held))
        assert own_cards(page) == held
        page.get_by_role("link", name="Rules", exact=True).click()
        expect(page.locator("main")).to_contain_text("Each is dealt 13 cards")

        page.goto(link)
        expect(page.locator("#notice")).to_contain_text("shared link")
        expect(page.locator("#lobby-title")).to_have_text("A match to 121")
        page.goto(puzzle_link)
        expect(page.locator("#cells tr")).to_have_count(13)
        page.goto(address + "ending?number=1&tricks=3&grade=easy")
        expect(page.locator("#task")).to_contain_text("the suit in season is trumps")
        page.goto(address)
        for text in (details, (SAMPLES / "released/details-2.txt").read_text()):
            paste(page, text)
            expect(page.locator("#opener")).not_to_have_attribute("open", "")
            expect(page.locator("#notice.problem")).to_have_count(0)
            expect(page.locator("#replay .heading")).not_to_contain_text("House rules")

    with serving() as address:
        open_table(page, address + "table")
        expect(page.locator("#result")).to_contain_text("House rules: the suit in season is trumps")
        expect(page.locator("#saved-text")).to_have_text("You are in hand 1 of deal 42.")


def test_a_match_does_not_count_once_its_cards_are_shown_and_taken_back(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 13)
    press(page, "Show all hands")
    expect(page.locator("#about")).not_to_contain_text("does not count")
    answering(page, accept=True)
    press(page, "Undo")
    expect(page.locator("#about")).to_contain_text("does not count")
    page.reload()
    press(page, "Resume")
    expect(page.locator("#about")).to_contain_text("after all its cards were shown")


def test_a_backup_is_refused_for_a_low_best_score_or_unreadable_rules(page):
    open_table(page)
    won = {"played": 1, "won": 1}
    statistics = won | {"bestScore": 125, "streak": 1, "bestStreak": 1, "levels": {"easy": won}, "days": []}
    day = {"date": "2026-01-02", "won": True, "us": 130, "them": 3}
    variant = {"rules": {"trumps": "no such"}, "house": "x", "counted": [], "statistics": statistics}
    fresh = backup(page)
    for changes, message in [
        ({"statistics": statistics | {"bestScore": 9}}, "bestScore cannot be right"),
        ({"variants": [variant]}, "rules that cannot be read"),
        ({"statistics": statistics | {"days": [day]}}, "Restored."),
    ]:
        page.fill("#backup", json.dumps(fresh | changes))
        press(page, "Restore this text")
        expect(page.locator("#notice")).to_contain_text(message)


def test_the_places_of_the_third_release_open(page):
    places = json.loads((SAMPLES / "released/places-3.json").read_text())
    page.goto("/fair-play")
    page.evaluate(
        "places => { Object.assign(sessionStorage, places.session); Object.assign(localStorage, places.local) }", places
    )
    page.goto("/")
    expect(page.locator("#variations li")).to_have_count(2)
    expect(page.locator("#answer h2")).to_contain_text("Least total")
    expect(page.locator("#in-force")).to_contain_text("0:AS")
    page.goto("/grid")
    expect(page.locator("#title")).to_have_text("Puzzle 7, easy")
    expect(page.locator("button.cell .chip")).to_have_count(1)
    page.evaluate("sessionStorage.clear()")
    page.goto(places["link"])
    expect(page.locator("#variations li")).to_have_count(2)
