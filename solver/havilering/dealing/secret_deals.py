"""The hands of a shared table, which no player can work out. Each draw is in docs/sharing.md, and may not change."""

import hashlib
import hmac
import secrets
from itertools import count
from typing import NamedTuple

from havilering.base.splitmix import Draws
from havilering.dealing.shuffles import dealer_of, random_hands
from havilering.rules.cards import deck_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.standing import Ending

SECRET_BYTES = 16
SHARED_STYLE = "shared"


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def hash_of(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


class _SecretDraws(Draws):
    def __init__(self, secret: bytes, hand: int) -> None:
        self._words = (hmac.digest(secret, b"%d:%d" % (hand, draw), "sha256")[:8] for draw in count())

    def next(self) -> int:
        return int.from_bytes(next(self._words), "big")


class SecretTerms(NamedTuple):
    secret: bytes
    season: str
    rules: Rules
    draws_dealer: bool = False  # or else seat 3 deals first

    @property
    def ending(self) -> Ending:
        return Ending(self.rules.target)

    def deal(self, hand: int, before: Game | None = None) -> Deal:
        """The hand `before` plays no part: what was seen of it would give this one away."""
        hands = random_hands(deck_of(self.rules.ranks), _SecretDraws(self.secret, hand))
        dealer = (_SecretDraws(self.secret, 0).below(4) + hand - 1) % 4 if self.draws_dealer else dealer_of(hand)
        return Deal(hands, self.season, dealer, rules=self.rules, origin={"hand": hand, "style": SHARED_STYLE})
