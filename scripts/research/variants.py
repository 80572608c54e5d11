"""Five changes to the game itself."""

import havilering
from research.setting import ROOT


def variants(setting):
    """Each is played by a bot that has learnt it, and `skill` is that bot's lead over `standard`."""
    files = sorted((ROOT / "data/variants").glob("*.toml"))[: setting.size(None, 1)]
    deals, games = setting.size((6000, 30_000), (4, 8))
    found = {"deals": deals, "training_games": games}
    for row in havilering.balance(files, deals, seed=2, train=games, weaker="standard", workers=setting.workers):
        highest = havilering.extreme("max-max", rules=row.rules)
        found[row.name] = {
            "pointless_tricks": sum(1 for _ in havilering.tricks(pointless=True, rules=row.rules)),
            "pointless_game": row.pointless_game,
            "highest_total": {"value": highest.value, "bound": highest.bound},
            **{name: measure.to_json() | {"clear": row.change[name].clear} for name, measure in row.measures.items()},
        }
    found["retraining"] = {name: measure.mean for name, measure in row.retraining.items()}
    return found
