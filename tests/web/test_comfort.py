"""A table that is good to sit at, and presses that do what was meant."""

import json
import re

from playwright.sync_api import expect

from browsing import answering, open_table, own_cards, play_cards, press

EVERY_SAVED_STATE_RESTORES = """async () => {
  const storage = await import("/static/storage.js");
  let seed = 1;
  const pick = (...choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  const faults = [], fresh = JSON.stringify(storage.load());
  for (let step = 0; step < 1500; step += 1) {
    if (step % 15 === 0) storage.replace(JSON.parse(fresh));
    const rules = pick({ points: {}, wrap: true }, { points: {}, wrap: true, target: 31 });
    const target = rules.target ?? 121;
    const options = { deal: pick(1, 2, 3), opponents: pick("easy", "trained_0123abcd"), partner: "easy",
      season: "D", style: pick("random", "whist"), finish: "trick", rules };
    const scores = [target + pick(0, 3, 9), target - pick(1, 20)];
    const [us, them] = pick(scores, scores.toReversed());
    const date = pick(null, `2026-12-${pick(10, 11, 12, 13, 14, 15, 16, 17, 18)}`);
    const match = { options, date, moves: [], us, them };
    storage.update((kept) => {
      storage.keepMatch(kept, pick("game", "finished"), rules, pick(match, null));
      storage.noteRevealed(kept, match);
      storage.recordMatch(kept, match, rules.target ? "to 31" : "");
    });
    try { storage.parseBackup(storage.backupText()); } catch (error) { faults.push(error.message); }
  }
  return faults;
}"""


def test_every_state_that_can_be_saved_restores(page):
    page.goto("/table")
    assert page.evaluate(EVERY_SAVED_STATE_RESTORES) == []


def test_a_phone_has_whole_cards_and_buttons_that_stay_put(page):
    open_table(page, "/table?deal=42")
    expect(page.locator(".playable").first).to_be_visible()
    boxes = [card.bounding_box() for card in page.locator(".seat-0 .card").all()]
    assert sorted(sum(box["y"] == y for box in boxes) for y in {box["y"] for box in boxes}) == [6, 7]
    assert boxes[1]["x"] - boxes[0]["x"] > boxes[0]["width"] >= 44
    places = set()
    for _ in range(12):
        places.add(page.locator("#undo").evaluate("undo => undo.getBoundingClientRect().top + scrollY"))
        play_cards(page, 1)
    assert len(places) == 1
    page.set_viewport_size({"width": 1440, "height": 900})
    felt = page.locator("#felt").bounding_box()
    assert felt["width"] * felt["height"] > 0.55 * 1440 * 900  # Large cards fill the window, and these are medium.


def test_undo_repeats_and_warns_after_the_hands_are_shown(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 13)
    press(page, "Show all hands")
    expect(page.locator("#caption")).to_contain_text("Undo would stop this match counting")
    asked = answering(page, accept=False)
    press(page, "Undo")
    assert ("no longer count" in asked[0], own_cards(page)) == (True, [])
    open_table(page, "/table")
    page.on("dialog", lambda dialog: dialog.accept())
    page.fill("[name=deal]", "43")
    press(page, "Start a match")
    play_cards(page, 3)
    page.locator("#undo").click(click_count=3, delay=20)
    expect(page.locator(".seat-0 .card")).to_have_count(13)


def test_a_review_keeps_its_reasons_through_back_and_forward(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 13)
    press(page, "Review my cards")
    reason = page.locator("#reviewed li .quiet").first.inner_text()[:2]
    press(page, "Open in the viewer")
    for _ in range(2):
        expect(page.locator(".mark .quiet", has_text=reason).first).to_be_visible()
        page.go_back()
        expect(page.locator("#reviewed li").first).to_be_visible()
        page.go_forward()


def test_back_does_not_revive_a_deleted_variation(page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/")
    expect(page).to_have_url(re.compile("line="))
    first_card = page.url.partition("line=")[2][:2]
    page.locator(f'.playable:not([data-card="{first_card}"])').first.press("Enter")
    expect(page.locator("#variations")).to_be_visible()
    page.get_by_role("link", name="Rules").click()
    page.get_by_role("link", name="Viewer").click()
    page.get_by_role("button", name="Delete").click()
    page.go_back()
    page.go_back()
    expect(page.locator(".playable").first).to_be_visible()
    assert (page.locator("#variations").count(), "lines=" in page.url) == (0, False)


def test_a_click_does_not_erase_a_solved_ending(page):
    page.goto("/ending?number=1&grade=easy&tricks=3")
    while "Solved" not in page.locator("#status").inner_text():
        press(page, "Hint")
        with page.expect_response("**/api/ending"):
            page.locator(".hinted").press("Enter")
        expect(page.locator("#why")).to_have_count(0)
    attempts = "JSON.parse(localStorage['havilering.puzzles']).attempts"
    solution = json.dumps(page.evaluate(attempts))
    for place in range(2):
        page.keyboard.press("Home")
        page.locator(".playable").nth(place).press("Enter")  # another card asks first, and is declined
    press(page, "End")
    expect(page.locator("#status")).to_contain_text("Solved")
    assert json.dumps(page.evaluate(attempts)) == solution


def test_a_notice_shows_no_backticks(page):
    page.goto("/rules")
    page.evaluate("import('/static/page.js').then(({ notice }) => notice('Is `havilering web` running?'))")
    expect(page.locator("#notice")).to_have_text("Is havilering web running?")
