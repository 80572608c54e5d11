"""The dealing lab's pictures, as numbers from the real dealing code."""

import statistics
from typing import Any

from havilering.dealing import measures, shuffles
from havilering.dealing.shuffles import Style, shuffler
from havilering.rules.cards import CARD_INDEX, DECK, Cards
from havilering.rules.house import STANDARD
from havilering.web.asking import Question

_CUTS = 1000
_MOST_SHUFFLES = 100
_DEALS = 100


def _order(pack: Cards) -> dict[str, Any]:
    return {"places": [CARD_INDEX[card] for card in pack], "neighbours": measures.closeness(DECK, pack)[0]}


def _style_picture(name: str, number: int) -> dict[str, Any]:
    """One hand as an example, and averages over an evening of them."""
    games = measures.evening(Style.parse(name), _DEALS, number, "D", STANDARD)
    lengths = [measures.suit_lengths(hand) for game in games for hand in game.hands]
    return {
        "style": name,
        "cards": games[-1].hands[0],
        "lengths": sorted(lengths[-4], reverse=True),
        "hands": len(lengths),
        "longest": statistics.fmean(map(max, lengths)),
        "voids": statistics.fmean(0 in each for each in lengths),
    }


def answer(question: Question) -> Any:
    number, picture = shuffles.new_number(), question.choice("picture", ("cuts", "steps", "shuffles", "hands"))
    chance = shuffler(number)
    if picture == "cuts":
        return [row["cuts"] for row in measures.cuts(_CUTS, number, len(DECK))]
    if picture == "steps":
        steps, pack = [], DECK
        for _ in range(Style.parse("manille").shuffles):
            packet = shuffles.middle_packet(len(pack), chance)
            steps.append(_order(pack) | {"packet": [packet.start, packet.stop]})
            pack = shuffles.to_the_back(pack, packet)
        return [*steps, _order(pack)]
    if picture == "shuffles":
        human = shuffles.human_shuffle(DECK, chance, question.number("times", 0, _MOST_SHUFFLES))
        return [_order(human), _order(shuffles.full_shuffle(DECK, chance))]
    return [_style_picture(name, number) for name in ("whist", "random", "manille")]
