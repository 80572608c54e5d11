"""Every page is readable at every size, and passes axe."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browsing import press
from helpers import GAME_FILES, process

SIZES = ((320, 568), (667, 375), (720, 620), (1024, 768), (1366, 650))
READY = {
    "/": ".playable",
    "/rules": ".deck .card",
    "/puzzle": "#left .card",
    "/table?deal=42": ".playable",
    "/lab": ".fan",
}
HIDDEN_CORNERS = """() => [...document.querySelectorAll('.fan .card[data-card]')].filter((card) => {
  card.scrollIntoView({block: 'center'});
  const box = card.getBoundingClientRect();
  return !card.contains(document.elementFromPoint(box.left + 22, box.top + box.height / 2));
}).length"""


def check_sizes(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(HIDDEN_CORNERS) == 0
        page.evaluate("scrollTo(0, 0)")
        for caption in page.locator(".caption:visible").all():
            assert caption.bounding_box()["y"] < height - 20, (width, height)


@pytest.mark.parametrize(("address", "ready"), [*READY.items(), ("/table", "#start"), ("/fair-play", "h2")])
def test_a_page_fits_and_is_accessible(page, address, ready):
    page.goto(address)
    expect(page.locator(ready).first).to_be_visible()
    expect(page.locator("#compiling")).to_be_hidden()
    page.keyboard.press("Escape")
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
    check_sizes(page)
    page.set_viewport_size({"width": 320, "height": 568})
    page.evaluate("Object.assign(document.documentElement.dataset, {deck: 'bold', size: 'large'})")
    assert (page.evaluate("document.documentElement.scrollWidth"), page.evaluate(HIDDEN_CORNERS)) == (320, 0)


def test_the_one_file_replay_fits(page, tmp_path):
    process("show", GAME_FILES[1], "--out", tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    press(page, "Next")
    check_sizes(page)


def test_a_problem_covers_no_button(page):
    page.goto("/puzzle?number=0")
    expect(page.locator("#notice")).to_contain_text("must be")
    notice = page.locator("#notice").bounding_box()
    for box in (button.bounding_box() for button in page.locator("button:visible").all()):
        assert box["y"] + box["height"] <= notice["y"] or box["y"] >= notice["y"] + notice["height"]
