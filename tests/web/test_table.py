"""The table under house rules, and what it counts."""

import datetime
import json

import pytest
from playwright.sync_api import expect

import havilering
from browsing import MARKUP, answering, backup, open_table, own_cards, play_cards, press
from helpers import SAMPLES, started

RULES = havilering.Rules(trumps="season", ranks="TJQKA", target=5, categories={MARKUP: {"ranks": "K", "points": 2}})


@pytest.fixture(scope="module")
def variant(tmp_path_factory):
    """The address of a server with short matches and a trained bot."""
    folder = tmp_path_factory.mktemp("variant")
    text = f'trumps = "season"\nranks = "TJQKA"\ntarget = 5\n[categories]\n"{MARKUP}" = {{ ranks = "K", points = 2 }}\n'
    (folder / "rules.toml").write_text(text)
    bot = havilering.train(folder / "mine.npz", 64, rules=RULES).path
    with started(
        "web", "--port", 0, "--no-browser", "--rules", folder / "rules.toml", "--bots", bot, stderr=None
    ) as child:
        yield child.stdout.readline().strip()
        child.kill()


def finish(page):
    expect(page.locator(".playable").first).to_be_visible()
    while not page.locator("#match-end").count():
        play_cards(page, 1)


def test_the_table_plays_the_variant_and_the_rules_page_describes_it(page, variant):
    page.goto(variant + "rules")
    expect(page.locator("main")).to_contain_text("The suit in season is trumps")
    expect(page.locator(".scoring")).to_contain_text(MARKUP)
    expect(page.locator("#deck .card")).to_have_count(20)

    open_table(page, variant + "table")
    page.select_option("[name=opponents]", label="mine.npz")
    page.select_option("[name=partner]", "master")
    press(page, "Start a match")
    expect(page.locator(".seat-0 .card")).to_have_count(5)
    press(page, "Hint")
    expect(page.locator("#caption")).to_contain_text("The trained bot would play")
    finish(page)
    press(page, "Copy deal details")
    (game,) = havilering.parse(page.input_value("#copied"))
    assert (game.rules, havilering.verify(game).valid) == (RULES, True)
    kept = backup(page)
    assert (kept["statistics"]["played"], kept["variants"][0]["statistics"]["played"]) == (0, 1)


def test_a_saved_match_keeps_its_rules_on_another_server(page):
    open_table(page)
    page.fill("#backup", (SAMPLES / "released/backup-3.txt").read_text())
    press(page, "Restore this text")
    press(page, "Resume")
    expect(page.locator("#about")).to_contain_text("there are no trumps")
    press(page, "Hint")
    expect(page.locator("#caption")).to_contain_text("The Master would play")


def test_a_backup_of_version_4_restores_whole(page):
    text = (SAMPLES / "released/backup-4.txt").read_text()
    open_table(page)
    page.fill("#backup", text)
    press(page, "Restore this text")
    expect(page.locator("#notice")).to_contain_text("Restored")
    assert backup(page) == json.loads(text)


def test_other_cards_count_again_and_todays_deal_counts_from_a_link(page, variant):
    page.clock.set_fixed_time(datetime.datetime(2031, 7, 4, 12))
    number = havilering.todays_number(datetime.date(2031, 7, 4))
    for style, played in (("random", 1), ("whist", 2), ("whist", 2)):
        open_table(page, f"{variant}table?deal={number}&style={style}")
        finish(page)
        statistics = backup(page)["variants"][0]["statistics"]
        assert (statistics["played"], [day["date"] for day in statistics["days"]]) == (played, ["2031-07-04"])
    expect(page.locator("#caption")).to_contain_text("does not count")


def test_a_held_enter_stops_at_the_result_and_the_hand_can_be_replayed(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 12)
    page.locator(".playable").focus()
    page.keyboard.down("Enter")
    expect(page.locator("#next")).to_be_enabled()
    sent = []
    page.on(
        "request", lambda request: request.url.endswith("/api/table") and sent.append(request.post_data_json["action"])
    )
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    press(page, "Show all hands")
    expect(page.locator("#all-hands .card")).to_have_count(52)
    assert sent == ["reveal"]

    press(page, "Next hand")
    expect(page.locator(".seat-0 .card")).to_have_count(13)
    expect(page.locator("#felt")).to_be_in_viewport()
    dealt = own_cards(page)
    play_cards(page, 3)
    answering(page, accept=True)
    press(page, "Replay this hand")
    expect(page.locator(".seat-0 .card")).to_have_count(13)
    assert (own_cards(page), "hand 2" in page.inner_text("#about")) == (dealt, True)


def test_declining_a_shared_link_leaves_the_defaults_alone(page):
    open_table(page, "/table?deal=42")
    play_cards(page, 2)
    defaults = backup(page)["settings"]["options"]
    open_table(page, "/table?deal=7&opponents=expert&style=whist")
    answering(page, accept=False)
    press(page, "Start a match")
    assert backup(page)["settings"]["options"] == defaults
