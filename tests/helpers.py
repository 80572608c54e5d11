import random
import subprocess
import sys
import time
from pathlib import Path

import havilering
from havilering import DECK, Deal, Rules
from havilering.rules.cards import RANKS
from havilering.rules.house import STANDARD_POINTS
from havilering.rules.position import Position
from havilering.rules.trumps import TRUMPS

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests/samples"
GAME_FILES = sorted((ROOT / "data/published").glob("game-*.json"))
PARTITIONS_FILE = ROOT / "data/published/partitions.json"
GAMES = [next(havilering.read(path)) for path in GAME_FILES]
PARTITIONS = list(havilering.read(PARTITIONS_FILE))
COMMAND = [sys.executable, "-m", "havilering"]
# Between them these break every assumption that a fast path might make.
FREE_PAIRS = Rules({"Pair": 0, "Flush": 2, "J. Havel": 7, "J. Havel (d)": 1, "Last": 0}, wrap=False)
FREE_RUNS = Rules({"3-run": 0, "4-ruffle": 0, "Flush": 0, "31": 0, "Morny": 1})
DEAR_FLUSHES = Rules({"Flush": 9, "3-run": 20, "15": 0, "4-ruffle": 2, "J. Havel": 0})


def as_set(tricks):
    return frozenset(map(frozenset, tricks))


def random_ending(seed, tricks, *, played=0, jack=None, rules=None):
    """An ending with `played` random cards already played. `jack` forces Jack Havel in or out."""
    generator = random.Random(seed)
    cards = generator.sample([card for card in DECK if jack is None or card != "JD"], 4 * tricks)
    if jack:
        cards[generator.randrange(len(cards))] = "JD"
    hands = [cards[seat::4] for seat in range(4)]
    position = Position(Deal(hands, "D", generator.randrange(4), generator.randrange(4), rules=rules or Rules()))
    for _ in range(played):
        position.play(generator.choice(position.legal_cards))
    return position.as_deal()


def balanced_ending(seed, tricks, *, suits=2, rules=None):
    """A few suits shared almost evenly, which forces flushes and strains every bound."""
    cards = random.Random(seed).sample([card for card in DECK if card[1] in "DHSC"[:suits]], 4 * tricks)
    cards.sort(key=lambda card: card[1])
    return Deal([cards[seat::4] for seat in range(4)], dealer=seed % 4, rules=rules or Rules())


def random_position(seed, moves, **options):
    generator, position = random.Random(seed), Position(next(havilering.deals(number=seed + 1, **options)))
    for _ in range(moves):
        position.play(generator.choice(position.legal_cards))
    return position


def process(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=240, **options)


def started(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def wait_until(condition):
    deadline = time.monotonic() + 180  # only so that a fault cannot hang the suite
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def chi_square(counts, cells):
    """Pearson's statistic against equal cells, as standard deviations from its mean."""
    expected = sum(counts) / cells
    statistic = sum((count - expected) ** 2 / expected for count in counts) + (cells - len(counts)) * expected
    return (statistic - (cells - 1)) / (2 * (cells - 1)) ** 0.5


def random_rules(seed, pack=None):
    """Every key of a rules file, drawn at random. `pack` is how many ranks there are."""
    chance = random.Random(seed)
    ranks = "".join(chance.sample(RANKS, pack or chance.choice((8, 13))))
    kinds = ({"count": chance.randint(1, 30)}, {"ranks": "".join(chance.choices(ranks, k=chance.randint(1, 3)))})
    return Rules(
        {name: chance.choice((0, 0, 1, 5, 30)) for name in chance.sample(sorted(STANDARD_POINTS), 4)}
        | {"Trick": seed % 3},
        wrap=chance.random() < 0.5,
        trumps=sorted(TRUMPS)[seed % len(TRUMPS)],
        ranks=ranks,
        target=chance.randint(20, 200),
        values={rank: chance.choice((0, 5, 11, 15, 31)) for rank in chance.sample(RANKS, chance.randint(0, 3))},
        categories={
            f"<Own> '{index}": kinds[index] | {"points": chance.randint(0, 6)}
            for index in chance.sample((0, 1), chance.randint(0, 2))
        },
    )
