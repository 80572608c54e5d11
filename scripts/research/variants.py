"""Five changes to the game itself."""

import tempfile
from pathlib import Path

import havilering
from havilering.bots.players import parse_player
from havilering.measuring.findings import Findings
from havilering.measuring.hands import hands_of
from havilering.measuring.table import MEASURES, keys_for
from havilering.measuring.tally import Tally
from havilering.rules.house import categories_of
from havilering.studies.balance.rows import entry_for
from havilering.studies.series import Series
from research.setting import ROOT


def _files(setting):
    return sorted((ROOT / "data/variants").glob("*.toml"))[: setting.size(None, 1)]


def variants(setting):
    """As a plain `balance` judges them."""
    deals = setting.size(40_000, 4)
    found = {"deals": deals}
    for row in havilering.balance(_files(setting), deals, seed=2, workers=setting.workers):
        highest = havilering.extreme("max-max", rules=row.rules)
        found[row.name] = {
            "pointless_tricks": sum(1 for _ in havilering.tricks(pointless=True, rules=row.rules)),
            "pointless_game": row.pointless_game,
            "even_target": row.even_target,
            "highest_total": {"value": highest.value, "bound": highest.bound},
            **{name: measure.to_json() | {"clear": row.change[name].clear} for name, measure in row.measures.items()},
        }
    return found


def head_start(setting):
    """Training from the shipped networks, beside those themselves and beside training from nothing."""
    deals, games = setting.size((20_000, 30_000), (4, 8))
    found = {"deals": deals, "training_games": games}
    with tempfile.TemporaryDirectory() as folder:
        for file in _files(setting):
            common = {"rules": file, "workers": setting.workers}
            own, blank = Path(folder, "own.npz"), Path(folder, "blank.npz")
            havilering.train(own, games, **common)
            havilering.train(blank, games, start="nothing", **common)
            rivals = {"over network": "network", "over training from nothing": blank, "over standard": "standard"}
            leads = {
                name: havilering.compare(own, rival, deals, seed=2, **common).lead for name, rival in rivals.items()
            }
            found[file.stem] = {name: lead.to_json() for name, lead in leads.items()}
    return found


def _findings(setting, rules, bot, deals):
    tally = Tally("", rules, keys_for(categories_of(rules)))
    entry = entry_for("", rules, parse_player(bot), None, setting.workers)
    for games in Series(deals, 2, "random", "D", setting.workers, None, None).games(entry.seatings):
        tally.add(hands_of(games))
    return Findings(tally)


def shortfall(setting):
    """How each measure moves when `network` gives way to a bot with a far longer training on those very rules."""
    deals, games = setting.size((40_000, 400_000), (4, 8))
    found = {"deals": deals, "long_training_games": games}
    setting.stores.mkdir(parents=True, exist_ok=True)
    for file in _files(setting):
        rules, longer = havilering.load_rules(file), setting.stores / f"{file.stem}-{games}.npz"
        if not longer.exists():
            havilering.train(longer, games, rules=rules, workers=setting.workers)
        usual, better = (_findings(setting, rules, bot, deals) for bot in ("network", longer))
        changes = {key: better.change(key, usual) for key in usual.tally.keys}
        by_category = max(abs(change.mean) for key, change in changes.items() if key not in MEASURES)
        found[file.stem] = {key: changes[key].to_json() for key in MEASURES} | {"most_for_a_category": by_category}
    return found


def advisers(setting):
    """The master's lead over the expert, where only the points differ."""
    deals = setting.size(150, 2)
    changed = {
        "aces count 11": {"values": {"A": 11}},
        "a point a trick": {"Trick": 1},
        "four categories changed": {"15": 4, "Pair": 0, "Flush": 8, "3-run": 10},
    }
    found = {"deals": deals}
    for name, rules in list(changed.items())[: setting.size(None, 1)]:
        found[name] = havilering.compare(
            "master", "expert", deals, seed=2, rules=rules, workers=setting.workers
        ).lead.to_json()
    return found
