"""Games that people played: who won, how each played, and whether they bear out the bots."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from havilering.base.notices import progress, without_progress
from havilering.bots.names import names_a_bot
from havilering.bots.players import BotLike, parse_player, play_on, players_for
from havilering.bots.playing import chance_key
from havilering.results.documents import Heading, Part, Table
from havilering.results.measures import TAIL, mean_and_error, student_quantile
from havilering.rules.cards import COMPASS_POINTS, SEATS
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.house_words import house_sentence
from havilering.rules.match import as_far_as_played
from havilering.rules.position import Position
from havilering.rules.standing import added, ending_of
from havilering.runtime.threads import ordered_map
from havilering.studies.reviews import review
from havilering.views.text.records import counted

_MOST_REVIEWED = 200  # hands; each takes a second or two
_FEWEST_FOR_AN_INTERVAL = 5  # hands in which the figure is not 0
_TOTAL = "all points"


def _name_of(game: Game, seat: int) -> str:
    if names_a_bot(name := game.players[seat]) and game.origin.get("style") == "shared":  # as its table called it
        return f"Bot {COMPASS_POINTS[seat]}"
    return COMPASS_POINTS[seat] if name == NO_PLAYERS[seat] else name


def people_in(game: Game) -> list[int]:
    """Their seats."""
    if "reward" in game.origin or "number" in game.origin or "human" in game.players:
        # Simulations, the solo table and the author's app: any other name may be that of a user's bot.
        return [seat for seat in SEATS if game.players[seat] in ("You", "human")]
    is_known = [game.is_from_a_sheet or name != unknown for name, unknown in zip(game.players, NO_PLAYERS, strict=True)]
    return [seat for seat in SEATS if is_known[seat] and not names_a_bot(game.players[seat])]


def _winners(games: Sequence[Game]) -> Iterator[Part]:
    rows = []
    for game in games:
        if (winner := game.match_winner) is not None and game.match_scores:
            scores, sides = added(game.match_scores, game.scores), (winner, 1 - winner)
            names = [f"{_name_of(game, side)} and {_name_of(game, side + 2)}" for side in sides]
            rows.append([*names, " to ".join(str(scores[side]) for side in sides)])
    if rows:
        yield Table("Matches", ["winners", "losers", "score"], rows)


def _margin(samples: Sequence[float], tail: float = TAIL) -> float | None:
    """None where the samples are too few to show their own spread."""
    if sum(sample != 0 for sample in samples) < _FEWEST_FOR_AN_INTERVAL:
        return None
    return student_quantile(len(samples) - 1, tail) * mean_and_error(samples)[1]


def _mean_in_words(samples: Sequence[float]) -> str:
    if not samples:
        return ""
    margin = _margin(samples)
    return f"{sum(samples) / len(samples):.2f} " + ("(too few to tell)" if margin is None else f"± {margin:.2f}")


@dataclass
class _Player:
    hands: int = 0
    hands_won: int = 0
    matches_won: int = 0
    own_points: int = 0
    side_points: int = 0
    costs: list[float] = field(default_factory=list)  # by hand
    chances_lost: float = 0

    def add(self, game: Game, seat: int) -> None:
        self.hands += 1
        self.hands_won += game.scores[seat % 2] > game.scores[1 - seat % 2]
        self.matches_won += game.match_winner == seat % 2
        self.own_points += sum(trick.score for trick in game.tricks if trick.winner == seat)
        self.side_points += game.scores[seat % 2]

    def add_review(self, game: Game, seat: int, workers: int | None) -> None:
        with without_progress():
            losses = review(game, seat=seat, workers=workers).players  # none, if a bot played every card
        self.costs += [each.loss for each in losses]
        self.chances_lost += sum(each.chance_loss for each in losses)

    def row(self) -> list[object]:
        tallies = [self.hands, self.hands_won, self.matches_won, self.own_points, self.side_points]
        return [*tallies, sum(self.costs, 0.0), _mean_in_words(self.costs), float(self.chances_lost)]


def _players(games: Sequence[Game], workers: int | None) -> Iterator[Part]:
    players: dict[str, _Player] = defaultdict(_Player)
    for index, game in enumerate(games):
        progress.info("people's hands: %s of %s", index + 1, len(games))
        for seat in people_in(game):
            players[_name_of(game, seat)].add(game, seat)
            if len(games) - index <= _MOST_REVIEWED:
                players[_name_of(game, seat)].add_review(game, seat, workers)
    columns = ["", "hands", "hands won", "matches won", "points in own tricks", "side's points"]
    columns += ["cost of mistakes", "cost in a hand", "matches thrown away"]
    yield Table("The players", columns, [[name, *player.row()] for name, player in players.items()])
    yield (
        "A mistake is a card that a review blames, from what its player could see. Near the end of a match it costs a "
        "share of that match, and no points. Cards that a bot played for someone are left out."
        + f" Only the last {_MOST_REVIEWED} hands were reviewed."
        * (len(games) > _MOST_REVIEWED)
    )


def _stopped_alike(bots: Game, peoples: Game) -> Game:
    """By the rule that stopped the people. To drop the hands that end matches would drop the high ones."""
    if peoples.match_scores is not None:
        bots = as_far_as_played(bots, peoples.match_scores, ending_of(peoples, peoples.rules))
    if peoples.is_over:
        return bots
    return replace(bots, tricks=bots.tricks[: len(peoples.line) // 4])


def _points_by_category(game: Game) -> Counter[str]:
    points = Counter({_TOTAL: game.total})
    for trick in game.tricks:
        for name in trick.categories or ():
            points[name] += game.rules[name]
    return points


def _beside_bots(games: Sequence[Game], bot: BotLike, workers: int | None) -> Iterator[Part]:
    players = players_for([parse_player(bot)] * 4, games[0].rules, workers)

    def both(numbered: tuple[int, Game]) -> tuple[Counter[str], Counter[str]]:
        number, game = numbered
        again = play_on(Position(game.deal), players, chance_key(1, number))
        return _points_by_category(game), _points_by_category(_stopped_alike(again, game))

    pairs = list(ordered_map(both, enumerate(games, 1), workers))
    names = [name for name, _ in sum((theirs + bots for theirs, bots in pairs), Counter()).most_common()]
    gaps = {name: [theirs[name] - bots[name] for theirs, bots in pairs] for name in names}
    rows = [
        [name, *(sum(pair[who][name] for pair in pairs) / len(pairs) for who in (0, 1)), _mean_in_words(gaps[name])]
        for name in names
    ]
    columns = ["points in a hand", "people", players[0].name, "difference"]
    yield Table("Beside bots on the same deals", columns, rows)
    yield _verdict(gaps, len(games))


def _verdict(gaps: dict[str, list[int]], hands: int) -> str:
    """Each row is held to a stricter level, so that chance names one in at most 5% of reports."""
    margins = {name: _margin(samples, TAIL / len(gaps)) for name, samples in gaps.items()}
    clear = [name for name, margin in margins.items() if margin is not None and abs(sum(gaps[name])) / hands > margin]
    method = "The intervals are of 95%, over the deals, each of which is paired with the bots' play of it."
    if clear:
        return f"People clearly differ from the bots in: {', '.join(clear)}. {method}"
    if margins.get(_TOTAL) is None:
        return f"That is too few hands to tell whether people bear out the bots. {method}"
    return f"No difference is clear yet, though any within its interval may be real. {method}"


def _cards_by_people(game: Game) -> int:
    theirs = {card for seat in people_in(game) for card in game.hands[seat]}
    return len(theirs.intersection(game.line).difference(game.stand_in_cards))


def parts_about_people(games: Sequence[Game], bot: BotLike, workers: int | None) -> Iterator[Part]:
    """Of checked games under one set of rules."""
    yield Heading(" ".join(["How people played.", *house_sentence(games[0].rules)]).removesuffix("."))
    share = sum(map(_cards_by_people, games)) / sum(len(game.line) for game in games)
    yield f"In {counted(len(games), 'hand')}, people played {share:.0%} of the cards, and bots any others."
    yield from _winners(games)
    yield from _players(games, workers)
    yield from _beside_bots(games, bot, workers)
