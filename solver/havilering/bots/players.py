"""Who sits at a table: built-in bots, users' bots, or both."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from havilering.base.notices import messages
from havilering.bots.advice import card_of, heeds_the_score
from havilering.bots.levels import BuiltIn, built_in, from_file, names_a_file
from havilering.bots.playing import play_games, starts_from
from havilering.bots.suited import suited
from havilering.bots.user.loading import Bot, UserBot, from_function, load
from havilering.errors import StoppedError, UsageError
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.house_words import changes_in_words
from havilering.rules.position import Position
from havilering.rules.standing import standing_of
from havilering.runtime.limits import cancellation

BotLike = str | os.PathLike[str] | Bot
Bots = BotLike | Iterable[BotLike]
Player = BuiltIn | UserBot
ERRING = " with a third of its cards at random"  # how the name of such a bot ends
_USER_BOT_PLAYOUTS = 2000  # a guess at its cost, which only sizes chunks


def parse_player(bot: BotLike) -> Player:
    if callable(bot):
        return from_function(bot)
    if not isinstance(bot, str | os.PathLike):
        raise UsageError(f"a bot must be a name or a function, not {bot!r:.60}")
    name = os.fspath(bot).strip()
    if names_a_file(name):
        return from_file(name)
    if ":" in name and not re.fullmatch(r"ismcts:.*|(expert|master|network):[^a-z_]*", name.lower()):
        return load(name)
    return built_in(name.lower())


def parse_players(bots: Bots) -> tuple[Player, ...]:
    """Four, from one or four."""
    if isinstance(bots, str):
        bots = bots.split(",")
    elif callable(bots) or isinstance(bots, os.PathLike):
        bots = [bots]
    given = list(bots)
    if len(given) not in (1, 4):
        raise UsageError(f"give one bot or four, not {len(given)}")
    return tuple(map(parse_player, given)) * (4 // len(given))


def playouts_of(player: Player) -> int:
    return player.playouts if isinstance(player, BuiltIn) else _USER_BOT_PLAYOUTS


def erring(bot: Player) -> Player:
    """A weaker bot that understands the rules just as well."""
    name = bot.name + ERRING
    return bot._replace(name=name, errs=True) if isinstance(bot, BuiltIn) else replace(bot, name=name, errs=True)


def warn_of_other_rules(players: Iterable[Player], rules: Rules) -> None:
    """Of a bot's file, which is used as it is."""
    learners = {each.name: each.trained for each in players if isinstance(each, BuiltIn) and names_a_file(each.name)}
    for name, trained in learners.items():
        if trained and not trained.knows(rules):
            learnt = "; ".join(changes_in_words(trained.rules)) or "the standard rules"
            messages.warning("The bot %s learnt other rules (%s), so it may play these badly.", name, learnt)


def players_for(players: Sequence[Player], rules: Rules, workers: int | None = None) -> tuple[Player, ...]:
    """Ready to play under these rules."""
    warn_of_other_rules(players, rules)
    return tuple(suited(player, rules, workers) for player in players)


def all_compiled(players: Iterable[Player]) -> list[BuiltIn] | None:
    """The same four, if they can play in one kernel call. They choose the same cards either way."""
    bots = [player for player in players if isinstance(player, BuiltIn)]
    return bots if len(bots) == 4 else None


def play_on(start: Position, players: tuple[Player, ...], key: int, reward: str = "competitive") -> Game:
    """To the end of a game that began as a whole deal."""
    names = tuple(player.name for player in players)
    bots = all_compiled(players)
    if bots and (start.deal.match_scores is None or not any(map(heeds_the_score, bots))):
        for game in play_games(starts_from([start], [key]), bots, reward):
            return replace(game, hands=start.deal.hands, origin=start.deal.origin, **standing_of(start.deal))
        raise StoppedError("the game was cancelled")

    position = start.copy()
    while not position.finished:
        if cancellation().requested:
            raise StoppedError("the game was cancelled")
        player = players[position.turn]
        if isinstance(player, UserBot):
            player.play(position, key)
        else:
            position.play(card_of(player, position.view(), key, reward))
    return position.as_game(names)
