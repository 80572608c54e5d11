"""Who may come in. A key gives a cookie: a token that stands for one browser, signed by that key."""

import hashlib
import hmac
import re
import secrets
from typing import NamedTuple

from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response

from havilering.web.addresses import Addresses
from havilering.web.sharing.store import Keys

JOIN = "/join"
_TOKEN = "[0-9a-f]{32}"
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
        self._addresses = addresses
        self.other_links = [f"{origin}{JOIN}?key={keys.guests}" for origin in addresses.others]
        self.link = f"{addresses.for_guests}{JOIN}?key={keys.guests}"
        self.hosts_link = f"{addresses.own}{JOIN}?key={keys.host}"
        self.hosts_link_through_the_proxy = f"{addresses.for_guests}{JOIN}?key={keys.host}"

    def _token(self, request: HTTPConnection) -> str | None:
        found = re.match(rf"{_TOKEN}(?=\.)", request.cookies.get(self._cookie, ""))
        return found[0] if found else None

    def visitor(self, request: HTTPConnection) -> Visitor | None:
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
        token, then = (
            self._token(request) or secrets.token_hex(16),
            "/friends",
        )  # which takes the key out of the address
        own, for_guests = self._addresses.own, self._addresses.for_guests
        if key == self._keys.host and own != for_guests:
            # A cookie belongs to one address. So the host calls at the guests' too, where their copied links lead.
            if origin == own and not self._addresses.is_proxied:
                then = f"{for_guests}{JOIN}?key={key}&token={token}"
            elif re.fullmatch(_TOKEN, passed := request.query_params.get("token", "")):
                token, then = self._token(request) or passed, f"{own}/friends"
        response = RedirectResponse(then, 303)
        if key and not (known and known.is_host):
            is_secure = origin.startswith("https:")
            response.set_cookie(self._cookie, _signed(token, key), _COOKIE_SECONDS, secure=is_secure, httponly=True)
        return response
