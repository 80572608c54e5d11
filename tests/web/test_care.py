"""The pages teach the game, keep the person's work, and do what was meant."""

import json

from playwright.sync_api import expect

import havilering
from browsing import answering, downloaded, open_table, own_cards, paste, play_cards, press
from helpers import GAMES, PARTITIONS, SAMPLES, random_ending


def test_the_rules_page_scores_a_trick(page):
    page.goto("/lab")
    page.get_by_role("link", name="Rules", exact=True).click()
    expect(page.locator("main")).to_contain_text("follow suit")
    expect(page.locator(".scoring tbody tr")).to_have_count(13)
    for card in ("5D", "KC", "2H", "2S"):
        page.click(f"#deck [data-card='{card}']")
    expect(page.locator("#scored li")).to_have_text(
        ["fifteen: 5♦\ufe0e K♣\ufe0e, 1 point", "pair: 2♥\ufe0e 2♠\ufe0e, 2 points"]
    )
    expect(page.locator("#scored")).to_contain_text("It scores 3 points")


def test_a_hand_can_be_reviewed_and_opened_in_the_viewer(page):
    open_table(page, "/table?deal=42")
    expect(page.locator("#notice")).to_contain_text("shared link")
    while not page.locator(".barred").count():
        play_cards(page, 1)
    page.locator(".barred").first.dispatch_event("click")
    expect(page.locator("#notice")).to_contain_text("must follow suit")
    play_cards(page, len(own_cards(page)))
    press(page, "Review my cards")
    expect(page.locator("#reviewed")).to_contain_text("of your 13 cards")
    total = int(page.inner_text("#us")) + int(page.inner_text("#them"))
    losses = [float(text.split("cost ")[1].split()[0]) for text in page.locator("#reviewed li").all_inner_texts()]
    assert losses == sorted(losses, reverse=True) != []
    press(page, "Show all hands")
    expect(page.locator("#all-hands .card").first).to_be_in_viewport()
    press(page, "Open in the viewer")
    expect(page.locator(".seat-2 .name")).to_contain_text("Partner")
    expect(page.locator(".tricks .mark")).to_have_count(len(losses))
    expect(page.locator("#title")).to_have_text(f"Total {total}")


def test_a_variation_survives_a_reload_and_leaves_the_game_alone(page):
    game = havilering.Position(GAMES[1]).as_game(("Ann", "Bo", "Cy", "Di"))
    page.goto("/")
    paste(page, json.dumps(game.to_json()))
    expect(page.locator(".seat-0 .name")).to_contain_text("Ann")
    expect(page.locator(".felt")).to_be_focused()
    other = next(card for card in havilering.Position(game.deal).legal_cards if card != game.line[0])
    page.locator(f".playable[data-card='{other}']").press("Enter")
    expect(page.locator("#variation")).to_be_visible()
    page.reload()
    assert downloaded(page, "Download JSON").line == (other,)
    press(page, "Main line")
    assert downloaded(page, "Download JSON") == game


def test_a_found_game_meets_its_constraints_and_has_a_link(page):
    page.goto("/")
    expect(page.locator("#title")).to_have_text("Total 5")
    page.click("#finder summary")
    page.fill("[name=holds]", "0:AS KS; 1:2D")
    page.fill("[name=play]", "1:9D")
    press(page, "Find such a game")
    page.wait_for_url("**/#*line=9D*")
    found = downloaded(page, "Download JSON")
    assert {"AS", "KS"} <= set(found.hands[0])
    other = page.context.new_page()
    other.goto(page.url)
    assert downloaded(other, "Download JSON").line == found.line


def test_the_first_game_does_not_close_the_panel_on_someone_pasting(page):
    waiting = []
    page.route("**/solve", lambda route: waiting.append(route))
    with page.expect_request("**/solve"):
        page.goto("/")
    page.locator("#opener").evaluate("opener => opener.open = true")
    page.fill("#pasted", "half of a deal")
    waiting[0].continue_()
    expect(page.get_by_role("button", name="Next")).to_be_enabled()
    expect(page.locator("#pasted")).to_be_focused()


def test_best_play_on_an_ending_downloads_with_its_line(page):
    ending = random_ending(3, 4)
    best = havilering.analyse(ending, "duel")
    page.goto("/")
    paste(page, json.dumps(ending.to_json()))
    expect(page.locator("#title")).to_have_text("Deal")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    press(page, "Best play from here")
    expect(page.locator("#answer h2")).to_contain_text(f": {best.value * (-1) ** ending.turn} (proven)")
    press(page, "Follow the best line")
    expect(page.locator(".felt")).to_be_focused()
    with page.expect_download() as download:
        press(page, "Download JSON")
    even, odd = havilering.Position(ending, json.loads(download.value.path().read_text())["line"]).scores
    assert even - odd == best.value
    assert next(havilering.read(download.value.path())) == ending


def test_rebuilding_keeps_the_other_partitions_and_a_bad_file_is_named(page):
    page.goto("/")
    paste(page, json.dumps([partition.to_json() for partition in PARTITIONS[:3]]))
    press(page, "Rebuild into a game")
    expect(page.get_by_label("Record").locator("option")).to_have_count(4)
    expect(page.locator(".felt")).to_be_focused()
    page.set_input_files("#file", {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"nothing"})
    expect(page.locator("#notice")).to_contain_text("mine.txt")


def test_a_puzzle_is_kept_and_prints_with_its_solution_apart(page):
    page.goto("/puzzle?number=7")
    expect(page.locator("#grade")).to_contain_text("Graded")
    with page.expect_response("**/api/puzzle") as answer:
        press(page, "Hint")
    for card in answer.value.json()["hint"]:
        page.click(f"#left [data-card='{card}']")
    expect(page.locator("#played tr")).to_have_count(1)
    page.goto("/lab")
    page.goto("/puzzle")
    expect(page.locator("#played tr")).to_have_count(1)
    asked = answering(page, accept=False)
    press(page, "Start again")
    assert (len(asked), page.locator("#played tr").count()) == (1, 1)
    page.emulate_media(media="print")
    expect(page.locator("#solution .chip")).to_have_count(52)
    expect(page.locator("#screen")).to_be_hidden()
    assert page.pdf().count(b"/Type /Page\n") == 2


def test_the_released_places_open(page):
    places = json.loads((SAMPLES / "released/places-1.json").read_text())
    page.goto("/fair-play")
    page.evaluate("kept => localStorage['havilering.puzzles'] = JSON.stringify(kept)", places["puzzles"])
    page.evaluate("kept => sessionStorage['havilering.viewer'] = JSON.stringify(kept)", places["viewer"])
    page.goto("/puzzle")
    expect(page.locator("#played tr")).to_have_count(1)
    page.goto("/")
    expect(page.locator("#variation")).to_be_visible()
    other = page.context.new_page()
    other.goto("/" + places["viewer"]["link"])
    expect(other.locator("#title")).to_have_text("Total 5")


def test_a_match_is_not_lost_to_a_click_or_to_an_older_tab(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 1)
    asked = answering(page, accept=False)
    press(page, "Restart the match")
    assert (len(asked), len(own_cards(page))) == (1, 12)
    newer = page.context.new_page()
    open_table(newer)
    press(newer, "Resume")
    play_cards(newer, 2)
    press(page, "Hint")
    expect(page.locator("#notice")).to_contain_text("another tab")
    assert own_cards(page) == own_cards(newer)


def test_a_click_plays_the_card_under_it_once(page):
    open_table(page, "/table?deal=42")
    card = page.locator(".playable").nth(3)
    name, box = card.get_attribute("data-card"), card.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] - 4)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(f".seat-0 [data-card='{name}']")).to_have_count(0)
    sent = []
    page.on("request", lambda request: request.url.endswith("/table") and sent.append(request.post_data_json["action"]))
    page.locator(".playable").first.dispatch_event("click", {"detail": 2})
    press(page, "Hint")
    expect(page.locator(".hinted")).to_be_visible()
    assert sent == ["hint"]


def test_new_match_is_heard_while_an_answer_is_pending(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 1)
    page.route("**/api/table", lambda route: None)
    press(page, "Hint")
    with page.expect_event("requestfailed"):
        press(page, "New match")
    expect(page.locator("#lobby")).to_be_focused()
