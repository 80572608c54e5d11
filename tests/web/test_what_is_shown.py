"""A press acts on what the person sees, and what matters is in sight."""

import json

import pytest
from playwright.sync_api import expect

import havilering
from browsing import CHROMIUM, QUIET, answering, open_table, paste, play_cards, press
from havilering.results.analyses import Analysis
from havilering.web.viewer import _proven_best
from helpers import GAMES, PARTITIONS, random_ending

FITS = "box => box.scrollHeight <= box.clientHeight + 1"


def holding(page, route):
    """The requests to a route, which wait until the test lets them go."""
    held = []
    page.route(f"**/api/{route}", lambda request: held.append(request))
    return held


def let_go(page, route, held):
    while not held:
        page.wait_for_timeout(20)
    page.unroute(f"**/api/{route}")


def open_record(page, record):
    page.goto("/")
    expect(page.locator("#title")).to_have_text("Total 5")
    paste(page, json.dumps(record.to_json()))
    expect(page.locator("#opener")).not_to_have_attribute("open", "")


def play_a_variation(page, lines):
    expect(page.locator(".playable").first).to_be_visible()
    page.keyboard.press("Home")
    page.locator(f".playable:not([data-card='{GAMES[1].line[0]}'])").nth(lines).press("Enter")
    expect(page.locator("#variations li")).to_have_count(lines)


def test_start_again_does_not_reach_a_puzzle_that_is_still_coming(page):
    page.goto("/grid?number=7&grade=easy")
    press(page, "Hint")
    page.locator("#left .won").click()
    expect(page.locator("button.cell .chip")).to_have_count(1)
    page.goto("/grid?number=3&grade=easy")
    expect(page.locator("#title")).to_have_text("Puzzle 3, easy")
    held = holding(page, "grid")
    page.fill("#number", "7")
    press(page, "Go")
    answering(page, True)
    press(page, "Start again")
    let_go(page, "grid", held)
    expect(page.locator("#title")).to_have_text("Puzzle 7, easy")
    press(page, "Check")
    expect(page.locator("#status")).to_contain_text("All is right")
    expect(page.locator("button.cell .chip")).to_have_count(1)


def test_undo_during_a_refused_trick_keeps_the_good_one(page):
    page.goto("/puzzle?number=7")
    with page.expect_response(lambda response: "hint" in (response.request.post_data or "")) as answer:
        expect(page.locator("#grade")).to_contain_text("Graded")
        press(page, "Hint")
    for card in answer.value.json()["hint"]:
        page.click(f"#left [data-card='{card}']")
    expect(page.locator("#played tr")).to_have_count(1)
    held = holding(page, "puzzle")
    for card in page.locator("#left .row").first.locator("button").all():
        card.click()
    press(page, "Undo")
    held[0].fulfill(status=400, json={"error": "no"})
    page.unroute("**/api/puzzle")
    press(page, "Can it be finished?")
    expect(page.locator("#status")).to_contain_text("Yes")
    expect(page.locator("#played tr")).to_have_count(1)


def test_the_back_button_loses_no_variation(browser, server):
    cached = browser.browser_type.launch(
        executable_path=CHROMIUM, args=QUIET, ignore_default_args=["--disable-back-forward-cache"]
    )
    page = cached.new_page(base_url=server)
    open_record(page, GAMES[1])
    page.evaluate("window.isTheFirst = true")
    for name in ("Rules", "Viewer"):
        page.get_by_role("link", name=name, exact=True).click()
    for lines in (2, 3):
        play_a_variation(page, lines)
    page.evaluate("history.go(-2)")
    page.wait_for_function("() => window.isTheFirst")
    expect(page.locator("#variations li")).to_have_count(3)
    page.reload()
    expect(page.locator("#variations li")).to_have_count(3)
    cached.close()


def test_an_ending_reopens_with_its_variations_and_a_link_makes_no_copy(page):
    open_record(page, random_ending(1, 5))
    for lines in (2, 3):
        play_a_variation(page, lines)
    with page.expect_download() as download:
        press(page, "Download JSON")
    press(page, "Copy link")
    link = page.input_value("#copied")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("button", name="Back")).to_be_disabled()
    paste(page, link[:60] + "\n" + link[60:])
    expect(page.get_by_role("button", name="Back")).to_be_enabled()
    expect(page.get_by_label("Record")).to_have_count(0)

    press(page, "Find a pointless game")
    page.get_by_label("Record").select_option(index=1)
    answering(page, True)
    press(page, "Close record")
    expect(page.locator("#variations")).to_have_count(0)
    page.set_input_files("#file", download.value.path())
    expect(page.locator("#variations li")).to_have_count(3)
    expect(page.locator("#notice")).to_be_empty()


def test_two_questions_are_both_answered_and_can_be_closed(page):
    page.clock.install()
    open_record(page, random_ending(2, 4))
    held = holding(page, "analyse")
    press(page, "Greatest total from here")
    press(page, "Least total from here")
    page.clock.run_for(20_000)
    expect(page.locator("#notice")).to_have_text("Working…")
    let_go(page, "analyse", held)
    expect(page.locator("#answer h2")).to_have_count(2)
    expect(page.locator("#notice")).to_be_empty()
    press(page, "Close: Least total")
    expect(page.locator("#answer h2")).to_contain_text("Greatest total")


def test_only_a_proof_marks_a_card_best():
    def best(**bounds):
        return _proven_best(Analysis(random_ending(1, 3), "max", 0, 0, 9, (), card_bounds=bounds))

    assert (best(AS=(5, 9), KS=(2, 7)), best(AS=(7, 9), KS=(2, 7))) == ([], ["AS"])


def test_rebuild_keeps_to_the_constraints_and_a_reload_to_the_season(page):
    open_record(page, PARTITIONS[0])
    page.select_option("#season", "S")
    page.locator("#finder summary").click()
    page.fill("[name=holds]", "2:AS KS")
    page.reload()
    expect(page.locator("#season")).to_have_value("S")
    press(page, "Rebuild into a game")
    expect(page.locator(".seat-2 [data-card=AS], .seat-2 [data-card=KS]")).to_have_count(2)
    expect(page.locator("#replay .heading")).to_contain_text("spades in season")


def test_an_endings_answers_are_about_the_position_on_show(page):
    (puzzle,) = havilering.puzzles("ending")
    page.goto("/ending?number=1")
    expect(page.locator("#task")).to_contain_text("You play both")
    wrong = next(line for _, line in puzzle.defences if line[0] == "4C")
    page.click(f".playable[data-card='{wrong[0]}']")
    press(page, "Can it be made?")
    expect(page.locator("#status")).to_contain_text("no longer")
    press(page, "Start")
    expect(page.locator("#status")).not_to_contain_text("no longer")
    press(page, "Hint")
    expect(page.locator("#why")).to_contain_text("The natural")
    page.click(".hinted")
    expect(page.locator("#why")).to_have_count(0)
    page.click(f".playable[data-card='{puzzle.solution[2]}']")
    expect(page.locator("#last-trick")).to_contain_text("Seat 3 wins trick 1")


def test_a_double_click_acts_once_and_back_finds_the_review(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 13)
    press(page, "Review my cards")
    expect(page.locator("#reviewed li p").first).to_be_visible()
    review = page.inner_text("#reviewed")
    press(page, "Open in the viewer")
    expect(page.locator("#title")).to_contain_text("Total")
    page.go_back()
    expect(page.locator("#reviewed")).to_have_text(review, use_inner_text=True)

    asked = []
    page.on(
        "request", lambda request: request.url.endswith("/table") and asked.append(request.post_data_json["action"])
    )
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Undo")
    page.get_by_role("button", name="Hint").dblclick()
    expect(page.locator("#why")).to_be_visible()
    assert asked == ["undo", "hint"]


@pytest.mark.parametrize("width", [320, 1280])
def test_no_caption_is_cut_off(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    open_record(page, GAMES[5])
    for trick in range(1, 14):
        page.get_by_label(f"Go to trick {trick}", exact=True).click()
        assert page.locator("#caption").evaluate(FITS)


def test_the_lab_prints_its_bars(page):
    page.goto("/lab")
    page.emulate_media(media="print")
    expect(page.locator(".bars span").first).to_have_css("print-color-adjust", "exact")
