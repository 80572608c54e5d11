"""A smoke test of each page in Firefox, if it and geckodriver are on the PATH."""

import json
import re
import shutil
import subprocess
from urllib.request import Request, urlopen

import pytest

pytestmark = pytest.mark.alone
FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
DRAWN = {
    "": ".playable",
    "rules": ".deck .card",
    "puzzle": "#left .card",
    "table?deal=42": ".playable",
    "lab": ".fan",
    "fair-play": "h2",
}


def webdriver(address, body=None, method="POST"):
    request = Request(address, json.dumps(body or {}).encode(), {"Content-Type": "application/json"}, method=method)
    with urlopen(request, timeout=200) as response:
        return json.load(response)["value"]


@pytest.mark.skipif(not (FIREFOX and shutil.which("geckodriver")), reason="Firefox or geckodriver is not on the PATH")
def test_each_page_draws_itself(server):
    options = {"moz:firefoxOptions": {"args": ["-headless"]}, "timeouts": {"implicit": 180_000}}
    with subprocess.Popen(["geckodriver", "--port", "0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            sessions = f"http://{re.search(r'127.0.0.1:[0-9]+', driver.stdout.readline())[0]}/session"
            session = f"{sessions}/{webdriver(sessions, {'capabilities': {'alwaysMatch': options}})['sessionId']}"
            try:
                for page, selector in DRAWN.items():
                    webdriver(f"{session}/url", {"url": server + page})
                    assert webdriver(f"{session}/elements", {"using": "css selector", "value": selector}), page
            finally:
                webdriver(session, method="DELETE")
        finally:
            driver.terminate()
