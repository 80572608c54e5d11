"""Five changes to the game itself."""

import tempfile
from pathlib import Path

import havilering
from research.setting import ROOT


def _files(setting):
    return sorted((ROOT / "data/variants").glob("*.toml"))[: setting.size(None, 1)]


def variants(setting):
    """Each is played by a bot that has learnt it. The weaker side is the same bot, with some cards at random."""
    files = _files(setting)
    deals, games = setting.size((40_000, 30_000), (4, 8))
    found = {"deals": deals, "training_games": games}
    for row in havilering.balance(files, deals, seed=2, train=games, weaker="erring", workers=setting.workers):
        highest = havilering.extreme("max-max", rules=row.rules)
        found[row.name] = {
            "pointless_tricks": sum(1 for _ in havilering.tricks(pointless=True, rules=row.rules)),
            "pointless_game": row.pointless_game,
            "even_target": row.even_target,
            "highest_total": {"value": highest.value, "bound": highest.bound},
            **{name: measure.to_json() | {"clear": row.change[name].clear} for name, measure in row.measures.items()},
        }
    found["retraining"] = {name: measure.mean for name, measure in row.retraining.items()}
    return found


def head_start(setting):
    """Training from the shipped networks, beside those themselves and beside training from nothing.

    Under no trumps it also meets a far longer training, which shows how much is left to learn there.
    """
    deals, games, long = setting.size((20_000, 30_000, 300_000), (4, 8, 8))
    found = {"deals": deals, "training_games": games, "long_training_games": long}
    with tempfile.TemporaryDirectory() as folder:
        for file in _files(setting):
            common = {"rules": file, "workers": setting.workers}
            own, blank, longer = (Path(folder, f"{name}.npz") for name in ("own", "blank", "longer"))
            havilering.train(own, games, start="network", **common)
            havilering.train(blank, games, **common)
            rivals = {"over network": "network", "over training from nothing": blank, "over standard": "standard"}
            if file.stem == "no-trumps":
                havilering.train(longer, long, start="network", **common)
                rivals["over the long training"] = longer
            leads = {
                name: havilering.compare(own, rival, deals, seed=2, **common).lead for name, rival in rivals.items()
            }
            found[file.stem] = {name: lead.to_json() for name, lead in leads.items()}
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
