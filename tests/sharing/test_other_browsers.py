"""Firefox and WebKit, driven through WebDriver. Each draws every page, and plays a shared hand."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, suppress
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from guests import Guest, free_port
from helpers import wait_until

pytestmark = pytest.mark.alone
DRAWN = {"": ".playable", "rules": ".deck .card", "puzzle": "#left .card", "table?deal=42": ".playable", "lab": ".fan"}
# Each has the programs that it needs, the command that starts its driver, and its capabilities.
BROWSERS = {
    "firefox": (["firefox-esr", "geckodriver"], ["geckodriver"], {"moz:firefoxOptions": {"args": ["-headless"]}}),
    "webkit": (["WebKitWebDriver", "xvfb-run"], ["xvfb-run", "--auto-servernum", "WebKitWebDriver"], {}),
}
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the key that the WebDriver standard gives an element


def command(address, body=None, method="POST"):
    request = Request(address, json.dumps(body or {}).encode(), {"Content-Type": "application/json"}, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=200) as response:
        return json.load(response)["value"]


class Session:
    def __init__(self, address):
        self.address = address

    def go(self, url):
        command(f"{self.address}/url", {"url": url})

    def run(self, script, *arguments):
        return command(f"{self.address}/execute/sync", {"script": script, "args": arguments})

    def has(self, selector):
        return self.run("return document.querySelector(arguments[0]) !== null", selector)

    def press_enter_on(self, selector):
        found = command(f"{self.address}/element", {"using": "css selector", "value": selector})
        command(f"{self.address}/element/{found[ELEMENT]}/value", {"text": "\ue007"})


def stop(driver):
    for process in [*psutil.Process(driver.pid).children(recursive=True), driver]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    driver.wait()


@pytest.fixture(params=BROWSERS)
def session(request, tmp_path):
    programs, start, capabilities = BROWSERS[request.param]
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.environ.get("HAVILERING_REQUIRE_BROWSER") else pytest.skip)(
            f"{missing[0]} is not on the PATH"
        )
    if request.param == "firefox":
        # Firefox must not look for updates or anything else, so all but loopback goes to a port that nothing has.
        nowhere = f"127.0.0.1:{free_port()}"
        capabilities = capabilities | {"proxy": {"proxyType": "manual", "httpProxy": nowhere, "sslProxy": nowhere}}
    port, opened = free_port(), []
    environment = os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}

    def is_open():
        try:
            opened.append(command(f"http://127.0.0.1:{port}/session", {"capabilities": {"alwaysMatch": capabilities}}))
        except HTTPError as error:
            pytest.fail(error.read().decode())
        except URLError:  # The driver is still starting.
            return False
        return True

    with ExitStack() as stack:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        stack.callback(stop, subprocess.Popen([*start, f"--port={port}"], env=environment, **quiet))
        wait_until(is_open)
        yield Session(f"http://127.0.0.1:{port}/session/{opened[0]['sessionId']}")


def test_a_shared_hand_and_every_page(site, session):
    andy, origin = Guest(site.start()), f"http://127.0.0.1:{site.port}"
    session.go(site.invitation)
    session.go(f"{origin}/friends/table?table={andy.make('Andy', 'easy')}")
    wait_until(lambda: session.has("#seats button"))
    session.run("document.getElementById('name').value = 'Bea'")
    session.press_enter_on("#seats .seat-3 button")
    wait_until(lambda: andy.act("look")["seats"][1]["name"] == "Bea")
    andy.act("start")
    while not (state := andy.move())["finished_hands"]:
        if state["felt"]["turn"] == 1:
            own_cards = 13 - sum(1 in trick["seats"] for trick in state["felt"]["tricks"])
            wait_until(
                lambda count=own_cards: (
                    session.has(f".own .slot:nth-child({count}):last-child") and session.has(".playable")
                )
            )
            session.press_enter_on(".playable")
            while andy.receive()["cards_played"] == state["cards_played"]:
                pass
    wait_until(lambda: session.has("#next:enabled"))
    assert session.run("return document.getElementById('them').textContent") == str(state["scores"][0])
    for page, selector in DRAWN.items():
        session.go(f"{origin}/{page}")
        wait_until(lambda selector=selector: session.has(selector))
