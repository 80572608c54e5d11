"""The table teaches the game, no press loses work, and what has just changed is in view."""

import datetime
import json

import pytest
from playwright.sync_api import expect

from browsing import answering, open_table, own_cards, paste, play_cards, press
from helpers import GAMES, SAMPLES

LAPTOP, PHONE = {"width": 1366, "height": 650}, {"width": 375, "height": 667}
SHEET = (SAMPLES / "reading/evenings/partners-together.txt").read_text()


def boxes(page):
    script = "all => all.map(each => [each.id, each.offsetLeft, each.offsetTop, each.offsetWidth])"
    return page.locator(".controls > *").evaluate_all(script)


def test_the_table_shows_the_rules_that_matter_and_opens_the_rest(page):
    open_table(page, "/table?deal=42&season=S&rules=" + json.dumps({"target": 61, "trumps": "reversed"}))
    for fact in ("each trumps the next", "Jack Havel J♠", "Hand 1, to 61", "Your partner sits opposite"):
        expect(page.locator("#facts")).to_contain_text(fact)
    while not 0 < page.locator(".middle .card").count() < 4:
        play_cards(page, 1)
        expect(page.locator(".playable").first).to_be_visible()
    expect(page.locator(".middle .winning")).to_have_count(1)
    page.get_by_role("link", name="Rules", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("diamonds trump hearts")
    press(page, "Back to the table")
    assert page.url.endswith("/table")


def test_a_new_match_follows_the_date_and_todays_deal_is_everyones(page):
    page.clock.set_fixed_time(datetime.datetime(2027, 7, 4, 12))
    open_table(page)
    press(page, "Start a match")
    expect(page.locator("#facts")).to_contain_text("J♠")
    press(page, "New match")
    page.select_option("[name=season]", "C")
    page.select_option("[name=style]", "whist")
    press(page, "Today's deal")
    expect(page.locator("#about")).to_contain_text("Random dealing. Spades are in season")
    page.goto("/lab")
    page.evaluate("localStorage.clear()")
    page.goto("/table?deal=42")
    expect(page.locator("#facts")).to_contain_text("J♦")


def test_controls_stay_put_and_an_earlier_hand_can_be_reviewed(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 2)
    places = boxes(page)
    page.locator("#undo").focus()
    while page.locator("#undo").is_enabled():
        held = len(own_cards(page))
        page.keyboard.press("Enter")
        expect(page.locator(".seat-0 .card")).not_to_have_count(held)
    assert page.evaluate("document.activeElement.id") == "felt"
    play_cards(page, 13)
    expect(page.locator("#next")).to_be_enabled()
    assert boxes(page) == places
    press(page, "Next hand")
    expect(page.locator("#facts")).to_contain_text("Hand 2")
    press(page, "Review my cards")
    expect(page.locator("#reviewed h2")).to_contain_text("Hand 1:")
    expect(page.locator("#reviewed h2")).to_be_in_viewport()
    worst = page.locator("#reviewed .panel > ul > li").all_inner_texts()
    assert (0 < len(worst) <= 3, all(" points;" in text for text in worst)) == (True, True)


def test_a_burst_of_undo_in_a_stale_tab_takes_back_nothing(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 1)
    (other := page.context.new_page()).goto("/table")
    press(other, "Resume")
    play_cards(other, 4)
    page.evaluate("""async () => {
        for (let press = 0; press < 12; press += 1) {
            document.getElementById("undo").click();
            await new Promise((resolve) => setTimeout(resolve, 60));
        }
    }""")
    expect(page.locator("#notice")).to_contain_text("another tab")
    assert len(own_cards(page)) == 8


def test_a_match_that_would_not_count_asks_first(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 13)
    press(page, "Show all hands")
    expect(page.locator("#all-hands .card")).to_have_count(52)
    asked = []
    page.on(
        "dialog",
        lambda dialog: (asked.append(dialog.message), dialog.accept() if len(asked) == 1 else dialog.dismiss()),
    )
    with page.expect_event("dialog", lambda dialog: "would not count" in dialog.message):
        press(page, "Restart the match")
    expect(page.locator("#all-hands .card")).to_have_count(52)


def test_going_back_in_an_ending_keeps_the_later_cards(page):
    page.goto("/ending?number=7&grade=easy&tricks=5")
    first = page.locator(".playable").first.get_attribute("data-card")
    for _ in range(3):
        with page.expect_response("**/api/ending"):
            page.locator(".playable").first.press("Enter")
    kept = page.evaluate("localStorage['havilering.puzzles']")
    press(page, "Start")
    page.locator(f'.playable[data-card="{first}"]').press("Enter")
    press(page, "Start")
    asked = answering(page, False)
    page.locator(".playable").last.press("Enter")
    assert ("cards that were played" in asked[0], page.evaluate("localStorage['havilering.puzzles']")) == (True, kept)


def test_finding_a_game_keeps_a_pasted_sheet_and_back_returns_to_it(page):
    page.goto("/")
    paste(page, SHEET)
    expect(page.locator("#replay")).to_contain_text("Dee deals")
    press(page, "Find a pointless game")
    expect(page.locator("#title")).to_have_text("Total 5")
    expect(page.get_by_label("Record").locator("option")).to_have_count(2)
    page.go_back()
    expect(page.locator("#replay")).to_contain_text("Dee deals")
    press(page, "Least total from here")
    expect(page.locator("#answer")).to_contain_text("If Andy now plays")


def test_back_keeps_the_other_records_of_a_file(page, tmp_path):
    (file := tmp_path / "games.jsonl").write_text("\n".join(json.dumps(game.to_json()) for game in GAMES[:3]))
    page.goto("/")
    expect(page.locator("#title")).to_be_visible()
    page.set_input_files("#file", file)
    expect(page.get_by_label("Record").locator("option")).to_have_count(3)
    page.go_back()
    expect(page.get_by_label("Record").locator("option")).to_have_count(4)


def test_a_variation_that_is_played_again_reopens_where_it_was(page):
    page.goto("/")
    paste(page, SHEET)
    expect(page.locator("#replay")).to_contain_text("Dee deals")
    for is_deleted in (True, False):
        page.locator('.playable[data-card="KS"]').press("Enter")
        expect(page.locator("#variation")).to_be_visible()
        if is_deleted:
            answering(page, True)
            page.get_by_role("button", name="Delete").click()
    press(page, "Find a pointless game")
    expect(page.locator("#title")).to_have_text("Total 5")
    page.go_back()
    expect(page.locator('.middle [data-card="KS"]')).to_be_visible()


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_what_has_just_changed_is_in_view(page, size):
    page.set_viewport_size(size)
    page.goto("/")
    for _ in range(4):
        press(page, "Next")
    expect(page.locator(".middle")).to_be_in_viewport(ratio=1)
    press(page, "Least total from here")
    expect(page.locator("#answer .panel")).to_be_in_viewport(ratio=0.99)
    open_table(page, "/table?deal=42")
    widths = []
    for choice in ("medium", "large"):
        page.select_option("[name=size]", choice)
        page.evaluate("scrollTo(0, 0)")
        expect(page.locator(".own .card").last).to_be_in_viewport(ratio=1)
        widths.append(page.locator(".own .card").last.bounding_box()["width"])
    assert widths[1] > 1.1 * widths[0]
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto("/table")
    press(page, "Resume")
    expect(page.locator("#unsaved")).to_be_in_viewport(ratio=1)
