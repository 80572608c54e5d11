"""The almanac: figures for players, from games of the bot `network`, with diamonds in season."""

from pathlib import Path
from string import Template

import numpy as np

import havilering
from havilering import DECK, Position
from havilering.bots.levels import built_in
from havilering.bots.playing import chance_key, play_games
from havilering.results.measures import measure_of
from havilering.rules.cards import RANKS
from havilering.views.drawing import plots

_JACK = DECK.index("JD")
_SEED = 2
_LEAD_RANKS = {"2 to 4": "234", "5": "5", "6 to 9": "6789", "10 to K": "TJQK", "A": "A"}
_LEAD_LENGTHS = {"1": (1,), "2": (2,), "3": (3,), "4": (4,), "5": (5,), "6 or more": range(6, 14)}
_SCORES = (0, 30, 60, 90, 105, 115)
_HANDS_FOR_MATCHES = 20_000


class Means:
    """Running means, by a small whole number."""

    def __init__(self, size):
        self.counts, self._sums = np.zeros(size), np.zeros(size)

    def add(self, keys, values):
        keys, values = (array.ravel() for array in np.broadcast_arrays(keys, values))
        self.counts += np.bincount(keys, minlength=len(self.counts))
        self._sums += np.bincount(keys, values, len(self.counts))

    @property
    def means(self):
        return self._sums / self.counts.clip(min=1)


def _suit_lengths(hands):
    return (hands[..., None] % 4 == np.arange(4)).sum(axis=-2)


class Tally:
    def __init__(self):
        self.by_card, self.by_length, self.by_trick = Means(52), Means(14), Means(13)
        self.jack_trick, self.jack_winner = np.zeros(13), np.zeros(4)
        self.jack_to_dealer = 0
        self.edges, self.hands = [], []

    def add(self, batch):
        for_dealer = (batch.winners - batch.dealers[:, None]) % 2 == 0
        points = np.stack([batch.scores * for_dealer, batch.scores * ~for_dealer], axis=-1)
        edges = points[..., 0].sum(axis=1) - points[..., 1].sum(axis=1)
        leads = edges[:, None] * (-1) ** ((np.arange(4) - batch.dealers[:, None]) % 2)  # by game and seat
        self.by_card.add(batch.hands, leads[..., None])
        self.by_length.add(_suit_lengths(batch.hands), leads[..., None])
        self.by_trick.add(np.arange(13), batch.scores)

        games, tricks, places = np.nonzero(batch.cards == _JACK)
        winners = batch.winners[games, tricks]
        self.jack_trick += np.bincount(tricks, minlength=13)
        self.jack_winner += np.bincount((winners - batch.leaders[games, tricks] - places) % 4, minlength=4)
        self.jack_to_dealer += (winners == batch.dealers).sum()
        self.edges.append(edges)
        if sum(map(len, self.hands)) < _HANDS_FOR_MATCHES:
            self.hands.append(points)


def chances_of_winning(hands, target=121):
    """For the side about to deal, by the points that it and the other still need. `hands` are by trick and side."""
    running = hands.cumsum(axis=1)
    ends = (running[None] < np.arange(target + 1)[:, None, None, None]).sum(axis=2)  # by need, hand and side
    chances = np.zeros((target + 1, target + 1))
    for ours, theirs in sorted(np.ndindex(target + 1, target + 1), key=sum):
        if ours and theirs:
            our_end, their_end = ends[ours, :, 0], ends[theirs, :, 1]
            going_on = running[our_end == their_end, -1]  # neither side gets there in this hand
            later = 1 - chances[theirs - going_on[:, 1], ours - going_on[:, 0]]
            chances[ours, theirs] = ((our_end < their_end).sum() + later.sum()) / len(hands)
    return chances


def _opening_leads(setting):
    """Each deal is played once for each of the leader's cards. Returns the cards, and what each gains on their mean."""

    def played(deal):
        hand = deal.hands[deal.first_seat]
        keys = [chance_key(_SEED, deal.origin["hand"])] * 13
        batch = play_games([Position(deal, [card]) for card in hand], [built_in("network")] * 4, keys)
        leads = (batch.scores * (-1) ** ((batch.winners - deal.first_seat) % 2)).sum(axis=1)
        return batch.cards[:, 0, 0].copy(), leads - leads.mean()

    cards, gains = zip(*setting.map(played, havilering.deals(setting.size(30_000, 60), number=_SEED)), strict=True)
    return np.array(cards, np.int64), np.array(gains)


def _gain(gains, chosen):
    """Of leading one of the chosen cards, over the hands that have one."""
    having = chosen.any(axis=1)
    if having.sum() < 2:
        return "–"
    measure = measure_of(((gains * chosen).sum(axis=1)[having] / chosen.sum(axis=1)[having]).tolist())
    return f"{measure.mean:+.2f} ± {measure.margin:.2f}"


def _table(head, rows):
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (head, ["---"] * len(head), *rows))


def _lead_tables(cards, gains):
    lengths = np.take_along_axis(_suit_lengths(cards), cards % 4, axis=1)

    def of_ranks(ranks):
        return np.isin(cards // 4, [RANKS.index(rank) for rank in ranks])

    rows = [
        [name, *(_gain(gains, of_ranks(ranks) & np.isin(lengths, sizes)) for sizes in _LEAD_LENGTHS.values())]
        for name, ranks in _LEAD_RANKS.items()
    ]
    is_plain = cards % 4 != _JACK % 4
    holds_jack = (cards == _JACK).any(axis=1, keepdims=True)
    thumbs = {
        "Lead an ace": of_ranks("A"),
        "Lead an ace outside the suit in season": of_ranks("A") & is_plain,
        "Lead a singleton outside the suit in season": (lengths == 1) & is_plain,
        "Lead your highest card": cards // 4 == (cards // 4).max(axis=1, keepdims=True),
        "Lead a 2, 3 or 4": of_ranks("234"),
        "Lead a five": of_ranks("5"),
        "Lead Jack Havel": cards == _JACK,
        "Without Jack Havel, lead the ace of its suit": (cards == DECK.index("AD")) & ~holds_jack,
    }
    measured = sorted(([name, _gain(gains, chosen)] for name, chosen in thumbs.items()), key=_by_gain)
    return _table(["Lead; suit length", *_LEAD_LENGTHS], rows), _table(["First lead", "Gain, a hand"], measured)


def _by_gain(row):
    return -float(row[1].split()[0].replace("–", "0"))


def _save_plots(setting, tally, chances):
    figure, (cards, lengths) = plots.panels(2)
    worth = tally.by_card.means.reshape(13, 4)
    cards.bar(list(RANKS), worth[:, 1:].mean(axis=1), color=plots.GREEN, label="out of season")
    cards.plot(list(RANKS), worth[:, 0], "D", color=plots.GOLD, label="in season")
    cards.legend(frameon=False)
    plots.label(cards, "What a card is worth", "rank", "its holder's side's lead")
    lengths.bar(range(9), tally.by_length.means[:9], color=plots.GREEN)
    plots.label(lengths, "What a suit's length is worth", "cards in the suit", "its holder's side's lead")
    setting.save_plot("almanac-cards", figure)

    figure, (points, jack) = plots.panels(2)
    points.bar(range(1, 14), tally.by_trick.means, color=plots.GREEN)
    plots.label(points, "Points, trick by trick", "trick", "mean points")
    jack.bar(range(1, 14), 100 * tally.jack_trick / tally.jack_trick.sum(), color=plots.GREEN)
    plots.label(jack, "When Jack Havel falls", "trick", "% of hands")
    setting.save_plot("almanac-tricks", figure)

    figure, (axes,) = plots.panels(1, height=4.5)
    contours = axes.contour(100 * chances[:0:-1, :0:-1].T, levels=(1, 10, 25, 50, 75, 90, 99), colors=plots.GREEN)
    axes.clabel(contours, fmt="%d%%")
    plots.label(axes, "The chance that the side about to deal wins the match", "its score", "the other side's score")
    setting.save_plot("almanac-match", figure)


def almanac(setting):
    tally, games = Tally(), setting.size(1_000_000, 400)
    for batch in havilering.simulate(games, seed=_SEED, bots="network", workers=setting.workers).batches():
        tally.add(batch)
    chances = chances_of_winning(np.concatenate(tally.hands)[:_HANDS_FOR_MATCHES])
    _save_plots(setting, tally, chances)
    cards, gains = _opening_leads(setting)
    leads, thumbs = _lead_tables(cards, gains)

    edges, worth = np.concatenate(tally.edges), tally.by_card.means.reshape(13, 4)
    edge = measure_of(edges.tolist())
    holder, after, partner, before = (f"{share:.0%}" for share in tally.jack_winner / games)
    figures = {
        "games": f"{games:,}",
        "margin": f"{edge.margin:.2f}",
        "cards": _table(
            ["Rank", *RANKS],
            [
                [name, *(f"{each:+.1f}" for each in row)]
                for name, row in (("Out of season", worth[:, 1:].mean(axis=1)), ("In season", worth[:, 0]))
            ],
        ),
        "lengths": _table(["Length", *range(9)], [["Lead", *(f"{each:+.2f}" for each in tally.by_length.means[:9])]]),
        "lead_deals": f"{len(cards):,}",
        "leads": leads,
        "total": f"{tally.by_trick.means.sum():.1f}",
        "tricks": _table(
            ["Trick", *range(1, 14)],
            [
                ["Points", *(f"{each:.1f}" for each in tally.by_trick.means)],
                ["Jack Havel", *(f"{each / games:.0%}" for each in tally.jack_trick)],
            ],
        ),
        "jack": _table(
            ["Its holder", "The partner", "The next seat", "The seat before"], [[holder, partner, after, before]]
        ),
        "to_dealer": f"{tally.jack_to_dealer / games:.0%}",
        "edge": f"{edge.mean:.2f}",
        "dealer_wins": f"{((edges > 0) + (edges == 0) / 2).mean():.1%}",
        "match_hands": f"{min(games, _HANDS_FOR_MATCHES):,}",
        "match": _table(
            ["Its score; the other's", *_SCORES],
            [[ours, *(f"{chances[121 - ours, 121 - theirs]:.0%}" for theirs in _SCORES)] for ours in _SCORES],
        ),
        "thumbs": thumbs,
    }
    page = Template(Path(__file__).with_name("almanac.template").read_text(encoding="utf-8")).substitute(figures)
    setting.path("docs/almanac.md").write_text(page, encoding="utf-8")
