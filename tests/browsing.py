"""Driving the pages in Chromium."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import havilering

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--no-first-run"]
PATIENCE = int(os.environ.get("HAVILERING_PATIENCE", "180")) * 1000  # a first search may have to compile
MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=PATIENCE)


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    """A browser, its driver and our server take a gigabyte between them."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("alone")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("HAVILERING_REQUIRE_BROWSER") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, server):
    context, faults = browser.new_context(base_url=server, viewport={"width": 375, "height": 740}), []
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request",
        lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")) or faults.append(sent.url),
    )
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.locator("img").count() == 0
    context.close()
    assert not faults


def answering(page, accept):
    """Answer the page's next question, and give a list that will hold its words."""
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept() if accept else dialog.dismiss()))
    return asked


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return next(havilering.read(download.value.path()))


def paste(page, text):
    page.locator("#opener").evaluate("opener => opener.open = true")
    page.fill("#pasted", text)
    press(page, "Open the text")


def open_table(page, address="/table"):
    page.goto(address)
    page.locator("details").evaluate_all("panels => panels.forEach(panel => panel.open = true)")
    page.select_option("[name=speed]", "instant")


def own_cards(page):
    return page.locator(".seat-0 .card").evaluate_all("cards => cards.map(card => card.dataset.card)")


def play_cards(page, count):
    for _ in range(count):
        expect(page.locator(".playable").first).to_be_visible()
        held = len(own_cards(page))
        page.locator(".playable").first.press("Enter")
        expect(page.locator(".seat-0 .card")).to_have_count(held - 1)


def backup(page):
    press(page, "Make a backup")
    page.keyboard.press("Escape")
    return json.loads(page.input_value("#backup"))
