"""Who may come in. A key gives a cookie: a token that stands for one browser, signed by that key."""

import hashlib
import hmac
import re
import secrets
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from havilering.web.addresses import Addresses
from havilering.web.sharing.store import Keys

JOIN = "/join"
_COOKIE_SECONDS = 365 * 24 * 3600


class Visitor(NamedTuple):
    browser: str  # a digest of its token, which is itself kept nowhere
    is_host: bool


def _signed(token: str, key: str) -> str:
    return f"{token}.{hmac.new(key.encode(), token.encode(), 'sha256').hexdigest()}"


def _are_equal(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


class Invitations:
    def __init__(self, keys: Keys, addresses: Addresses) -> None:
        self._keys, self._cookie = keys, f"havilering-{keys.site}"
        self.link = f"{addresses.for_guests}{JOIN}?key={keys.guests}"
        self.hosts_link = f"{addresses.own}{JOIN}?key={keys.host}"

    def _token(self, request: Request) -> str | None:
        found = re.match(r"[0-9a-f]{32}(?=\.)", request.cookies.get(self._cookie, ""))
        return found[0] if found else None

    def visitor(self, request: Request) -> Visitor | None:
        if token := self._token(request):
            for key in (self._keys.guests, self._keys.host):
                if _are_equal(request.cookies[self._cookie], _signed(token, key)):
                    return Visitor(hashlib.sha256(token.encode()).hexdigest(), key == self._keys.host)
        return None

    def welcome(self, request: Request, origin: str) -> Response | None:
        """None for a wrong key. A browser keeps its token, and so its seats, when it is invited again."""
        given = request.query_params.get("key", "").strip().rstrip(".,)>")  # as a message may end a link
        key = next((key for key in (self._keys.guests, self._keys.host) if _are_equal(given, key)), None)
        known = self.visitor(request)
        if not key and not known:
            return None
        response = RedirectResponse("/friends", 303)  # which takes the key out of the address bar
        if key and not (known and known.is_host):
            cookie = _signed(self._token(request) or secrets.token_hex(16), key)
            response.set_cookie(
                self._cookie, cookie, _COOKIE_SECONDS, secure=origin.startswith("https:"), httponly=True
            )
        return response
