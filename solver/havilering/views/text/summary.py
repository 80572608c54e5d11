"""One line about many results."""

from collections import Counter
from collections.abc import Sequence

from havilering.checking.batches import GameBatch
from havilering.results.analyses import Analysis
from havilering.results.extremes import Extreme
from havilering.results.kinds import Result, Several, size_of
from havilering.results.verdicts import Verdicts
from havilering.rules.game import Game
from havilering.rules.referee import Verdict
from havilering.views.text.histograms import histogram_text
from havilering.views.text.records import counted
from havilering.views.text.terminal import Terminal, printable

_CLAIMS: dict[str | None, str] = {
    "confirmed": "with a claim that was confirmed",
    "unsettled": "with a claim that a brief search could not settle",
    "stopped": "with a proof that was stopped",
}
_PLURALS = {"analysis": "analyses", "match": "matches"}


class Summary:
    def __init__(self) -> None:
        self._nouns: Counter[str] = Counter()
        self._values: Counter[int] = Counter()
        self._notes: Counter[str] = Counter()
        self.players: Sequence[str] = ()  # the bots that played, for a command that has some

    @property
    def count(self) -> int:
        return self._nouns.total()

    def add(self, result: Result) -> None:
        if isinstance(result, Several):
            for item in result:
                self.add(item)
            return
        self._nouns[result.noun] += size_of(result)
        match result:
            case Verdict():
                self._notes[
                    "valid" if result.valid else "unreadable" if result.kind == "unreadable" else "invalid"
                ] += 1
                if result.note:
                    self._notes[_CLAIMS.get(result.claim, "with a search that was not repeated")] += 1
                if result.complete is False:
                    self._notes["unfinished"] += 1
                elif result.total is not None:
                    self._values[result.total] += 1
            case Game():
                self._values[result.total] += 1
            case GameBatch():
                self._values.update(result.totals.tolist())
            case Verdicts():
                self._notes["valid"] += len(result)
                self._values.update(() if result.totals is None else result.totals.tolist())
            case Analysis():
                self._notes[result.status] += 1
                if not result.gap:  # a stopped search's line is only a bound
                    self._values[result.value] += 1
            case Extreme():
                self._values[result.value] += 1
                self._notes[result.status] += 1

    @property
    def _value_name(self) -> str:
        return "total" if self._nouns.keys() & {Game.noun, "verdict"} else "value"

    def histogram(self, terminal: Terminal) -> str:
        return histogram_text(terminal, self._values, (self._value_name, "how many")) if self._values else ""

    def text(self) -> str:
        details = [f"{count:,} {note}" for note, count in self._notes.items()]
        if values := self._values:
            name = self._value_name
            mean = sum(value * times for value, times in values.items()) / values.total()
            spread = f"{name}s {min(values)} to {max(values)}, mean {mean:.2f}"
            details.append(spread if len(values) > 1 else f"{name} {min(values)}")
        if self.players:
            details.append("played by " + ", ".join(map(printable, self.players)))
        kinds = ", ".join(counted(count, noun, _PLURALS.get(noun)) for noun, count in self._nouns.items())
        return kinds + (f" ({'; '.join(details)})" if details else "")
