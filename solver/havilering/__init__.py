"""A solver and laboratory for Andy Bond's trick-taking game Havilering.

The names listed here are the public API, and are imported on first use. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from havilering.catalogue.database import stats as stats
    from havilering.catalogue.database import tricks as tricks
    from havilering.errors import CheckError as CheckError
    from havilering.errors import DeckError as DeckError
    from havilering.errors import HavileringError as HavileringError
    from havilering.errors import IllegalPlayError as IllegalPlayError
    from havilering.errors import NoSolutionError as NoSolutionError
    from havilering.errors import ReadError as ReadError
    from havilering.errors import StoppedError as StoppedError
    from havilering.errors import TooLargeError as TooLargeError
    from havilering.errors import UsageError as UsageError
    from havilering.errors import VersionError as VersionError
    from havilering.errors import WriteError as WriteError
    from havilering.formats.house import load_rules as load_rules
    from havilering.formats.reader import parse as parse
    from havilering.formats.reader import read as read
    from havilering.formats.reader import verify_file as verify_file
    from havilering.formats.writer import write as write
    from havilering.play.dealing import collect as collect
    from havilering.play.dealing import cut as cut
    from havilering.play.dealing import deal_in_packets as deal_in_packets
    from havilering.play.dealing import full_shuffle as full_shuffle
    from havilering.play.dealing import human_shuffle as human_shuffle
    from havilering.play.dealing import pre_deal as pre_deal
    from havilering.play.dealing import shuffler as shuffler
    from havilering.play.dealing import todays_number as todays_number
    from havilering.play.hints import hint as hint
    from havilering.play.matches import match as match
    from havilering.play.measures import dealing_stats as dealing_stats
    from havilering.play.sequence import deals as deals
    from havilering.rules.cards import DECK as DECK
    from havilering.rules.deal import Deal as Deal
    from havilering.rules.game import Game as Game
    from havilering.rules.house import Rules as Rules
    from havilering.rules.notation import parse_cards as parse_cards
    from havilering.rules.partition import Partition as Partition
    from havilering.rules.referee import play_cards as play_cards
    from havilering.rules.referee import verify as verify
    from havilering.rules.tricks import score as score
    from havilering.search.analysis.positions import analyse as analyse
    from havilering.search.analysis.reviews import review as review
    from havilering.search.counting.estimates import estimate_count as estimate_count
    from havilering.search.counting.exact import count as count
    from havilering.search.extremes.answers import extreme as extreme
    from havilering.search.partitions.stream import partition_array as partition_array
    from havilering.search.partitions.stream import partitions as partitions
    from havilering.search.rebuild.games import rebuild as rebuild
    from havilering.studies.batch import simulate as simulate
    from havilering.studies.batch import solve as solve
    from havilering.studies.batch import survey as survey
    from havilering.studies.queries import sql as sql
    from havilering.studies.reports import report as report
    from havilering.views.files import save_picture as save_picture

_NAMES_BY_MODULE = {
    "catalogue.database": "stats tricks",
    "errors": "CheckError DeckError HavileringError IllegalPlayError NoSolutionError "
    "ReadError StoppedError TooLargeError UsageError VersionError WriteError",
    "formats.house": "load_rules",
    "formats.reader": "parse read verify_file",
    "formats.writer": "write",
    "play.dealing": "collect cut deal_in_packets full_shuffle human_shuffle pre_deal shuffler todays_number",
    "play.hints": "hint",
    "play.matches": "match",
    "play.measures": "dealing_stats",
    "play.sequence": "deals",
    "rules.cards": "DECK",
    "rules.deal": "Deal",
    "rules.game": "Game",
    "rules.house": "Rules",
    "rules.notation": "parse_cards",
    "rules.partition": "Partition",
    "rules.referee": "play_cards verify",
    "rules.tricks": "score",
    "search.analysis.positions": "analyse",
    "search.analysis.reviews": "review",
    "search.counting.estimates": "estimate_count",
    "search.counting.exact": "count",
    "search.extremes.answers": "extreme",
    "search.partitions.stream": "partition_array partitions",
    "search.rebuild.games": "rebuild",
    "studies.batch": "simulate solve survey",
    "studies.queries": "sql",
    "studies.reports": "report",
    "views.files": "save_picture",
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'havilering' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"havilering.{_MODULE_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
