"""One browser's connection to a shared table, when tabs are many or messages go missing."""

import json

import pytest
from playwright.sync_api import expect

from browsing import PATIENCE, answering, press
from guests import play_until, seated

SPY = """
window.tones = 0;
OscillatorNode.prototype.start = () => (window.tones += 1);
OscillatorNode.prototype.stop = () => {};
delete Element.prototype.checkVisibility;
"""


@pytest.fixture
def phone(browser, site, tmp_path):
    (rules := tmp_path / "short.toml").write_text("target = 45")
    site.start("--rules", rules)
    context = browser.new_context(viewport={"width": 375, "height": 667})
    context.set_default_timeout(PATIENCE)
    context.add_init_script(SPY)
    yield context.new_page()
    context.close()


def start_alone(site, page):
    page.goto(site.invitation)
    page.fill("#name", "Andy")
    page.select_option("[name=pace]", "instant")
    press(page, "Make a table")
    asked = answering(page, True)
    press(page, "Start the match")
    assert "3 empty seats" in asked[0]


def play_one(page, held):
    page.locator(".playable").first.press("Enter")
    expect(page.locator(".seat-0 .card")).to_have_count(held - 1)


def test_many_tabs_a_lost_action_and_the_signal(site, phone):
    swallowed = []

    def relay(route):
        server = route.connect_to_server()

        def swallow_the_first_card(message):
            is_swallowed = json.loads(message)["action"] == "play" and not swallowed
            swallowed.append(message) if is_swallowed else server.send(message)

        route.on_message(swallow_the_first_card)

    phone.route_web_socket("**/friends-socket*", relay)
    start_alone(site, phone)
    for _ in range(7):
        (tab := phone.context.new_page()).goto(phone.url)
    play_one(phone, 13)
    expect(tab.locator(".seat-0 .card")).to_have_count(12)
    expect(phone.locator(".playable").first).to_be_visible()
    assert (len(swallowed), (tones := phone.evaluate("tones")) > 0) == (1, True)
    phone.uncheck("#signal")
    play_one(phone, 12)
    expect(phone.locator(".playable").first).to_be_visible()
    assert phone.evaluate("tones") == tones
    phone.evaluate("scrollTo(0, 0)")
    expect(phone.locator("#stand-in")).to_be_in_viewport(ratio=1)
    press(phone, "Bot plays for me")
    expect(phone.locator("#save")).to_be_enabled()


def test_the_page_says_when_a_proxy_blocks_its_socket(site, phone):
    phone.route_web_socket("**/friends-socket*", lambda route: route.close())
    phone.goto(site.invitation)
    expect(phone.locator("#connection")).to_contain_text("WebSocket is blocked")


def test_a_watcher_is_told_so_and_hears_the_winners_score_first(site, phone):
    guests = seated(site, ["Bartholomew Fortescue II", "Wilhelmina van der Berg"])
    phone.goto(site.invitation)
    phone.get_by_role("link", name="Join").click()
    expect(phone.locator("#watching")).to_contain_text("You are watching")
    expect(phone.get_by_role("button", name="Take Bot West's seat")).to_be_visible()
    scores = play_until(guests)["scores"]
    expect(phone.locator("#caption")).to_contain_text(f"win the match, {max(scores)} to {min(scores)}")
    assert phone.evaluate("document.documentElement.scrollWidth") == 375
    assert phone.locator("#match-end").evaluate("box => box.scrollWidth <= box.clientWidth")
    phone.goto(site.invitation)
    expect(phone.locator("#tables")).to_contain_text(f"{max(scores)} to {min(scores)} {guests[0].state['date']}")
