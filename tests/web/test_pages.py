import datetime
import json
import textwrap

from playwright.sync_api import expect

import havilering
from browsing import MARKUP, backup, downloaded, open_table, own_cards, paste, play_cards, press
from helpers import GAME_FILES, GAMES, PARTITIONS, SAMPLES, process, started


def test_the_viewer(page):
    page.goto("/")
    expect(page.locator("#title")).to_have_text("Total 5")
    assert havilering.verify(downloaded(page, "Download JSON")).total == 5
    paste(page, json.dumps(GAMES[1].to_json() | {"players": [MARKUP, "b", "c", "d"]}))
    expect(page.locator(".seat-0 .name")).to_contain_text(MARKUP)
    page.keyboard.press("End")
    expect(page.locator("#caption")).to_contain_text("Total 31")
    for _ in range(16):
        page.keyboard.press("ArrowLeft")
    expect(page.locator("#caption")).to_contain_text("c wins trick 9")
    expect(page.locator(".seat .card")).to_have_count(16)
    press(page, "Greatest total from here")
    so_far = havilering.play_cards(GAMES[1].deal, GAMES[1].line[:36])
    greatest = so_far.total + havilering.analyse(so_far, "max").value
    expect(page.locator("#answer h2")).to_have_text(f"Greatest total: {greatest} (proven)")
    expect(page.locator("[data-badge]")).to_have_count(4)
    press(page, "Follow the best line")
    expect(page.locator("#title")).to_have_text(f"Total {greatest}")
    paste(page, "\n".join(map(" ".join, PARTITIONS[0].tricks)).replace("7S", "7H"))
    expect(page.locator("#notice")).to_contain_text("7♥\ufe0e appears twice")
    paste(page, "\n".join(map(" ".join, PARTITIONS[0].tricks)))
    press(page, "Rebuild into a game")
    expect(page.locator("#title")).to_have_text("Total 5")
    page.set_input_files("#file", SAMPLES / "app-log.json")
    expect(page.locator("#title")).to_have_text("Total 26")


def test_a_file_given_to_the_server_and_a_replay_that_needs_none(page, tmp_path):
    with started("web", GAME_FILES[5], "--port", 0, "--no-browser") as child:
        try:
            page.goto(child.stdout.readline().strip())
            expect(page.locator("#title")).to_have_text("Total 30")
        finally:
            child.kill()
    process("show", GAME_FILES[3], "--out", tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    press(page, "End")
    expect(page.locator("#caption")).to_contain_text("Total 15")


def test_the_puzzle(page):
    page.goto("/puzzle?number=7")
    expect(page.locator("#grade")).to_contain_text("Graded")
    for done in range(13):
        with page.expect_response("**/api/puzzle") as answer:
            page.locator("#hint").press("Enter")
        state = answer.value.json()
        expect(page.locator("#status")).to_contain_text("Try")
        barred = [
            (trick, card) for trick in state["left"] for card in trick if card[1] in state["voids"][state["leader"]]
        ]
        for trick, card in barred[:1]:
            for each in (card, *(other for other in trick if other != card)):
                page.locator(f"#left [data-card='{each}']").press("Enter")
            expect(page.locator("#notice")).to_contain_text(": it did not follow")
        for card in state["hint"]:
            page.locator(f"#left [data-card='{card}']").press("Enter")
        expect(page.locator("#played tr")).to_have_count(done + 1)
    expect(page.locator(".voids", has_text="no ").first).to_be_visible()
    expect(page.locator("#status")).to_contain_text("Solved")
    page.keyboard.press("Escape")
    assert havilering.verify(downloaded(page, "Download the game")).total == 5
    press(page, "Undo")
    expect(page.locator("#played tr")).to_have_count(12)
    press(page, "Can it be finished?")
    expect(page.locator("#status")).to_contain_text("Yes")


def test_a_hand_with_a_hint_an_undo_and_a_reload(page):
    page.goto("/table?deal=42&season=H&style=manille&opponents=easy&partner=expert")
    expect(page.locator(".seat-0 .card")).to_have_count(13)
    dealt = own_cards(page)
    assert tuple(dealt) == next(havilering.deals(number=42, style="manille")).hands[0]
    press(page, "Hint")
    page.locator(".hinted").press("Enter")
    expect(page.locator(".seat-0 .card")).to_have_count(12)
    page.keyboard.press("Escape")
    press(page, "Undo")
    expect(page.locator(".seat-0 .card")).to_have_count(13)
    play_cards(page, 2)
    held = own_cards(page)
    open_table(page, "/table?deal=43")
    press(page, "Resume")
    expect(page.locator(".seat-0 .card")).to_have_count(11)
    assert own_cards(page) == held
    play_cards(page, 11)
    press(page, "Show all hands")
    expect(page.locator("#all-hands .card")).to_have_count(52)
    press(page, "Copy deal details")
    (game,) = havilering.parse(page.input_value("#copied"))
    assert (havilering.verify(game).complete, game.scores[0]) == (True, int(page.inner_text("#us")))
    page.keyboard.press("Escape")
    page.on("dialog", lambda dialog: dialog.accept())  # It asks about the lost match, and about the cards seen.
    press(page, "Restart the match")
    expect(page.locator(".seat-0 .card")).to_have_count(13)
    assert own_cards(page) == dealt


def play_the_match_out(page):
    while not page.locator("#match-end").count():
        if own_cards(page):
            play_cards(page, 1)
        else:
            press(page, "Next hand")
            expect(page.locator(".seat-0 .card")).to_have_count(13)


def test_a_whole_match_of_todays_deal_is_recorded_once(page):
    page.clock.set_fixed_time(datetime.datetime(2031, 7, 4, 12))
    open_table(page)
    press(page, "Today's deal")
    expect(page.locator("#about")).to_contain_text(f"Deal {havilering.todays_number(datetime.date(2031, 7, 4))},")
    play_cards(page, 2)
    page.reload()
    open_table(page)
    press(page, "Today's deal")
    expect(page.locator(".seat-0 .card")).to_have_count(11)
    expect(page.locator("#about")).to_contain_text("daily deal of 2031-07-04")
    play_the_match_out(page)
    expect(page.locator("#caption")).to_contain_text("This hand: us")
    press(page, "Show all hands")
    expect(page.locator("#all-hands .card")).to_have_count(52)
    us, them, kept = int(page.inner_text("#us")), int(page.inner_text("#them")), backup(page)
    assert max(us, them) >= 121 > min(us, them)
    assert (kept["game"], kept["statistics"]["levels"]["standard"]) == (None, {"played": 1, "won": us > them})
    assert kept["statistics"]["days"] == [{"date": "2031-07-04", "won": us > them, "us": us, "them": them}]
    open_table(page)
    expect(page.locator("#result")).to_contain_text(f"{us} to {them}")
    press(page, "See the last hand")
    press(page, "Restart the match")
    expect(page.locator(".seat-0 .card")).to_have_count(13)
    play_the_match_out(page)
    expect(page.locator("#caption")).to_contain_text("does not count")
    assert backup(page)["statistics"] == kept["statistics"]


def test_a_released_backup_restores_and_a_bad_one_changes_nothing(page):
    open_table(page)
    text = (SAMPLES / "released/backup-1.txt").read_text()
    page.fill("#backup", text)
    press(page, "Restore this text")
    expect(page.locator("#notice")).to_have_text("Restored.")
    kept = json.loads(text)
    restored = page.evaluate("localStorage.havilering")
    assert all(json.loads(restored)[part] == kept[part] for part in ("settings", "statistics"))

    def with_statistics(**changes):
        return json.dumps(kept | {"statistics": kept["statistics"] | changes})

    illegal = kept | {"game": kept["game"] | {"moves": [["2D", "2D"]]}}
    for bad in (
        text[:-30],
        "null",
        text.replace("browser/1", "browser/99"),
        with_statistics(levels=kept["statistics"]["levels"] | {"hard": None}),
        with_statistics(played=4, won=99),
        with_statistics(played=kept["statistics"]["played"] + 1),
        with_statistics(days=[{"date": "2026-01-01", "won": True, "us": 1, "them": 130}]),
        with_statistics(days=[{"date": "2026-99-99", "won": True, "us": 130, "them": 1}]),
        json.dumps(kept | {"statistics": MARKUP}),
        json.dumps(illegal),
    ):
        page.keyboard.press("Escape")
        page.fill("#backup", bad)
        press(page, "Restore this text")
        expect(page.locator("#notice")).to_contain_text("Nothing was changed")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-deck", "bold")
    assert page.evaluate("localStorage.havilering") == restored
    press(page, "Resume")
    expect(page.locator(".seat-0 .card")).to_have_count(12)


def test_a_backup_of_version_2_restores_whole(page):
    open_table(page)
    text = (SAMPLES / "released/backup-2.txt").read_text()
    page.fill("#backup", "\n".join(textwrap.wrap(text, 60)))
    press(page, "Restore this text")
    expect(page.locator("#notice")).to_have_text("Restored.")
    kept, released = backup(page), json.loads(text)
    released["game"]["options"]["rules"] = havilering.Rules().to_json()
    assert {key: kept[key] for key in released} == released | {"format": "havilering.browser/4"}


def test_with_storage_blocked_everything_still_plays(page):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked'); }})")
    open_table(page)
    press(page, "Start a match")
    play_cards(page, 13)
    expect(page.locator("#unsaved")).to_be_visible()
    assert len(backup(page)["game"]["moves"][0]) == 52


def test_text_in_a_link_stays_text(page):
    page.goto(f"/table?deal={MARKUP}")
    expect(page.locator("#notice")).to_contain_text(MARKUP)


def test_the_dealing_lab_and_fair_play(page):
    page.goto("/lab")
    expect(page.locator("[data-picture=steps] .pack")).to_have_count(4)
    expect(page.locator("[data-picture=hands] .card")).to_have_count(39)
    expect(page.locator("[data-picture=hands]")).to_contain_text("Manille dealing. Over 400 hands")
    cuts = page.locator("[data-picture=cuts] .bars")
    first = cuts.get_attribute("aria-label")
    assert sum(map(int, first.partition(": ")[2].split(", "))) == 1000
    cuts.click()
    expect(cuts).not_to_have_attribute("aria-label", first)
    page.fill("#times", "0")
    expect(page.locator("[data-picture=shuffles]")).to_contain_text("Packet moves: 100%")
    page.get_by_role("link", name="Fair play").click()
    expect(page.locator("h2")).to_have_count(4)
    page.go_back()
    expect(page.locator("#times-shown")).to_have_text(page.input_value("#times"))
