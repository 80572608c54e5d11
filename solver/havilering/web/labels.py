"""The pages' words for options: the labels of their forms."""

from havilering.base.wording import Wording

_LABELS = {
    "season": "the Season menu",
    "pinned": "Hold this trick",
    "holds": "Deal a seat cards",
    "play": "Begin a trick with",
    "at": "Put cards in a trick",
    "wins": "Let a seat win tricks",
}


class Labels(Wording):
    def name(self, keyword: str) -> str:
        return _LABELS.get(keyword, keyword)

    def given(self, keyword: str, value: str) -> str:
        return f"{self.name(keyword)} “{value}”"
