"""Four people, each with a browser of their own, over plain HTTP."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import havilering
from browsing import CHROMIUM, MARKUP, PATIENCE, QUIET, own_cards, press
from helpers import wait_until

NAMES = ["Andy", "Bea", MARKUP[:17] + ">", "Dée"]
SEATS = ["North", "East", "South", "West"]
# Browsers trust a loopback address as they do HTTPS. Under this name they do not, though it leads to loopback.
HOME = "table.test"


@pytest.fixture
def pages(browser):
    arguments = [*QUIET, f"--host-resolver-rules=MAP {HOME} 127.0.0.1", "--no-proxy-server"]
    arguments += ["--single-process", "--no-zygote", "--disable-gpu"]  # to save memory
    browser.close()
    browsers = [browser.browser_type.launch(executable_path=CHROMIUM, args=arguments) for _ in NAMES]
    opened, faults = [each.new_page(viewport={"width": 375, "height": 740}) for each in browsers], []
    for page in opened:
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
    yield opened
    for each in browsers:
        each.close()
    assert not faults


def require_accessible(page):
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def take_seats(site, pages):
    for seat, page in enumerate(pages):
        page.goto(site.invitation)
        if seat:
            page.get_by_role("link", name="Join").click()
            page.wait_for_url("**/friends/table?*")
        page.fill("#name", NAMES[seat])
        if seat < 2:
            require_accessible(page)
        press(page, f"Sit {SEATS[seat]}" if seat else "Make a table")
        expect(page.get_by_role("button", name="Stand up")).to_be_visible()
    press(pages[0], "Start the match")


def play_a_card(pages):
    """Whoever's turn it is plays, and everyone sees the card."""
    wait_until(lambda: any(page.locator(".playable").count() for page in pages))
    card = next(page for page in pages if page.locator(".playable").count()).locator(".playable").first
    name = card.get_attribute("data-card")
    card.press("Enter")
    for page in pages:
        page.locator(f'.middle [data-card="{name}"]').wait_for()


def test_a_whole_match_with_a_reload_and_a_killed_server(site, pages, tmp_path):
    (rules := tmp_path / "short.toml").write_text("target = 41")
    address = ("--url", f"http://{HOME}:{site.port}")
    site.start(*address, "--rules", rules)
    take_seats(site, pages)
    andy, bea, *_ = pages
    assert andy.evaluate("[isSecureContext, navigator.clipboard, crypto.subtle]") == [False, None, None]

    assert json.loads(bea.evaluate("localStorage['havilering.name']")) == {"name": "Bea", "format": "havilering.name/1"}

    played = 0
    while not andy.locator("#match-end").count():
        if played and played % 52 == 0:
            for page in pages:
                press(page, "Next hand")
        play_a_card(pages)
        played += 1
        if played == 6:
            held = own_cards(bea)
            bea.reload()
            wait_until(lambda held=held: own_cards(bea) == held)
            require_accessible(bea)
        if played == 14:
            site.kill()
            expect(bea.locator("#connection")).to_contain_text("lost")
            site.start(*address)
            for page in pages:
                expect(page.locator("#connection")).to_be_empty()

    games = list(havilering.read(site.folder))
    assert (sum(len(game.line) for game in games), games[0].players) == (played, tuple(NAMES))
    scores = [sum(game.scores[side] for game in games) for side in (0, 1)]
    for seat, page in enumerate(pages):
        ours, theirs = scores[seat % 2], scores[1 - seat % 2]
        expect(page.locator("#caption")).to_contain_text(
            f"You {'win' if ours >= 41 else 'lose'} the match, {ours} to {theirs}"
        )
        assert page.locator("img").count() == 0
    press(bea, "Review my cards")
    expect(bea.locator("#reviewed")).to_contain_text(f"of your {len(games[-1].tricks)} cards")
    expect(bea.locator("#reviewed")).to_contain_text(f"Hand {len(games)}:")
    press(bea, "Rematch")
    andy.get_by_role("link", name="Join the rematch").click()
    for page in (andy, bea):
        expect(page.locator("#seats")).to_contain_text("North: Andy")
        expect(page.locator("#results")).to_contain_text(f"{max(scores)} to {min(scores)}")
