"""The puzzles on the page, and that no page loses work."""

import datetime
import json

import pytest
from playwright.sync_api import expect

import havilering
from browsing import backup, open_table, own_cards, play_cards, press
from havilering.results.puzzles import cells_of


def hinted_trick(page):
    with page.expect_response("**/api/puzzle") as answer:
        press(page, "Hint")
    expect(page.locator("#status")).to_contain_text("Try")
    return answer.value.json()["hint"]


def pick(page, cards):
    for card in cards:
        page.locator(f"#left [data-card='{card}']").press("Enter")


def held_back(page, route):
    """Requests to a route wait in the list that this gives, until `let_go`."""
    waiting = []
    page.route(f"**/api/{route}", lambda request: waiting.append(request), times=1)
    return waiting


def enter(page, trick, seat, card):
    page.click(f"[data-cell='{trick}-{seat}']")
    pick(page, [card])
    expect(page.locator(f"[data-cell='{trick}-{seat}'] .chip")).to_be_visible()


def test_a_grid_is_solved_with_a_deduction_for_a_hint(page):
    (puzzle,) = havilering.puzzles(number=7, grade="easy")
    first, second, *rest = (cell for cell in cells_of(puzzle.game) if cell not in puzzle.clues)
    page.goto("/grid?number=7&grade=easy")
    press(page, "Hint")
    placed = next(step.placed for step in puzzle.steps if step.placed)
    expect(page.locator("#status")).to_contain_text(f"Only one place is left: In trick {placed.trick}")
    enter(page, first.trick, first.seat, second.card)
    press(page, "Check")
    expect(page.locator(".wrong")).to_have_count(1)
    page.reload()
    for cell in (second, first, *rest):
        enter(page, *cell)
    expect(page.locator("#status")).to_contain_text("Solved")
    with page.expect_download() as download:
        press(page, "Save to print")
    assert "Solution: Puzzle 7, easy" in download.value.path().read_text()


def test_an_ending_meets_the_best_defence(page):
    (puzzle,) = havilering.puzzles("ending", number=7, tricks=3)
    side = puzzle.deal.first_seat % 2
    page.goto("/ending?number=7&tricks=3")
    page.locator(f".playable[data-card='{puzzle.defences[0].line[0]}']").press("Enter")
    press(page, "Can it be made?")
    expect(page.locator("#status")).to_contain_text("no longer")
    press(page, "Undo")
    position = havilering.Position(puzzle.deal)
    for card in puzzle.solution:
        if position.turn % 2 == side:
            page.locator(f".playable[data-card='{card}']").press("Enter")
            expect(page.locator(f".seat [data-card='{card}']")).to_have_count(0)
        position.play(card)
    expect(page.locator("#status")).to_contain_text(f"Solved: you made {puzzle.target}")


@pytest.mark.parametrize("address", ["/grid", "/ending"])
def test_there_is_a_puzzle_for_the_day(page, address):
    page.clock.set_fixed_time(datetime.datetime(2031, 7, 4, 12))
    page.goto(address)
    expect(page.locator("#title")).to_contain_text(
        f" {havilering.todays_number(datetime.date(2031, 7, 4)) % 999_999 + 1},"
    )


def test_an_older_tab_never_wipes_a_puzzle(page):
    page.goto("/puzzle?number=7")
    expect(page.locator("#grade")).to_contain_text("Graded")
    newer = page.context.new_page()
    newer.goto("/puzzle?number=7")
    expect(newer.locator("#grade")).to_contain_text("Graded")
    pick(newer, hinted_trick(newer))
    expect(newer.locator("#played tr")).to_have_count(1)

    page.fill("#number", "x")
    press(page, "Go")
    expect(page.locator("#notice")).to_contain_text("must be")
    press(page, "Hint")
    expect(page.locator("#notice")).to_contain_text("another tab")
    expect(page.locator("#played tr")).to_have_count(1)


def test_a_hint_waits_for_a_slow_reply_and_a_failure_changes_nothing(page):
    page.goto("/puzzle?number=7")
    expect(page.locator("#grade")).to_contain_text("Graded")
    cards = hinted_trick(page)
    waiting = held_back(page, "puzzle")
    with page.expect_request("**/api/puzzle"):
        pick(page, cards)
    press(page, "Hint")
    waiting[0].continue_()
    expect(page.locator("#played tr")).to_have_count(1)
    expect(page.locator("#status")).to_contain_text("Try")

    page.route("**/api/puzzle", lambda request: request.abort())
    page.fill("#number", "8")
    press(page, "Go")
    expect(page.locator("#notice")).to_contain_text("did not answer")
    expect(page.locator("#title")).to_have_text("Puzzle 7")
    expect(page.locator("#sheet h2").first).to_have_text("Havilering puzzle 7")


def test_undo_during_a_slow_reply_takes_back_one_card(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 1)
    held = own_cards(page)
    waiting = held_back(page, "table")
    with page.expect_request("**/api/table"):
        page.locator(".playable").first.press("Enter")
    press(page, "Undo")
    with page.expect_response(
        lambda answer: "/api/table" in answer.url and answer.request.post_data_json["action"] == "undo"
    ):
        waiting[0].continue_()
    expect(page.locator(".seat-0 .card")).to_have_count(len(held))


@pytest.mark.parametrize("damage", [[["2D", "2D"]], "nonsense", [None]])
def test_a_bad_stored_attempt_does_not_lock_its_puzzle(page, damage):
    page.goto("/fair-play")
    kept = {"format": "havilering.puzzles/1", "latest": 7, "attempts": {"7": damage}}
    page.evaluate("kept => localStorage['havilering.puzzles'] = JSON.stringify(kept)", kept)
    page.goto("/puzzle")
    expect(page.locator("#notice")).to_contain_text("damaged")
    pick(page, hinted_trick(page))
    expect(page.locator("#played tr")).to_have_count(1)


def test_puzzle_work_goes_into_the_backup(page):
    page.goto("/puzzle?number=7")
    expect(page.locator("#grade")).to_contain_text("Graded")
    pick(page, hinted_trick(page))
    expect(page.locator("#played tr")).to_have_count(1)
    open_table(page)
    text = json.dumps(backup(page))
    page.evaluate("localStorage.clear()")
    page.fill("#backup", text)
    press(page, "Restore this text")
    expect(page.locator("#notice")).to_have_text("Restored.")
    page.goto("/puzzle")
    expect(page.locator("#played tr")).to_have_count(1)
