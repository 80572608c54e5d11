"""Every page is readable at every size, and passes axe."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import havilering
from browsing import press
from helpers import GAME_FILES, process

SIZES = ((320, 568), (667, 375), (720, 620), (1024, 768), (1366, 650))
READY = {
    "/": ".playable",
    "/rules": ".deck .card",
    "/puzzle": "#left .card",
    "/grid?number=1": "#left .card",
    "/ending?number=1": ".playable",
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


@pytest.mark.parametrize("address", ["/puzzle?number=7", "/grid?number=1", "/ending?number=1"])
def test_neither_a_notice_nor_a_hint_moves_the_board(page, address):
    page.goto(address)
    expect(page.locator(".playable").first).to_be_visible()
    expect(page.locator("#compiling")).to_be_hidden()
    top = "felt => felt.getBoundingClientRect().top + scrollY"
    before = page.locator(".felt").evaluate(top)
    with page.expect_response("**/api/*"):
        press(page, "Hint")
    page.fill("#number", "0")
    press(page, "Go")
    expect(page.locator("#notice")).to_contain_text("must be")
    assert page.locator(".felt").evaluate(top) == before


@pytest.mark.parametrize(("kind", "sheets"), [("rebuild", 8), ("ending", 5)])
def test_a_booklet_takes_the_same_sheets_on_a4_and_letter(page, tmp_path, kind, sheets):
    puzzles = havilering.puzzles(kind, grade=["easy", "medium", "hard"])
    havilering.save_booklet(tmp_path / "booklet.html", puzzles)
    page.set_viewport_size({"width": 800, "height": 1000})
    page.goto((tmp_path / "booklet.html").as_uri())
    expect(page.locator("body")).to_contain_text("the ace is high")
    assert [page.pdf(format=paper).count(b"/Type /Page\n") for paper in ("A4", "Letter")] == [sheets] * 2
