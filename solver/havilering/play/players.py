"""Who sits at a table: built-in bots, users' bots, or both."""

from collections.abc import Iterable

from havilering.errors import StoppedError, UsageError
from havilering.play.user_bots import Bot, UserBot, from_function, load
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.position import Position
from havilering.runtime.limits import cancellation

BotLike = str | Bot
Bots = BotLike | Iterable[BotLike]
Player = str | UserBot  # a string is the name of a built-in bot
_USER_BOT_PLAYOUTS = 2000  # a guess at its cost, which only sizes chunks


def parse_player(bot: BotLike) -> Player:
    from havilering.play.bots import built_in

    if callable(bot):
        return from_function(bot)
    if not isinstance(bot, str):
        raise UsageError(f"a bot must be a name or a function, not {bot!r:.60}")
    name = bot.strip()
    if ":" in name and not name.lower().startswith("ismcts:"):
        return load(name)
    built_in(name.lower())
    return name.lower()


def parse_players(bots: Bots) -> tuple[Player, ...]:
    """Four, from one or four."""
    given = list(bots.split(",") if isinstance(bots, str) else [bots] if callable(bots) else bots)
    if len(given) not in (1, 4):
        raise UsageError(f"give one bot or four, not {len(given)}")
    return tuple(map(parse_player, given)) * (4 // len(given))


def name_of(player: Player) -> str:
    return player if isinstance(player, str) else player.name


def version_of(player: Player) -> int | str:
    from havilering.play.bots import built_in

    return built_in(player).version if isinstance(player, str) else player.version


def playouts_of(player: Player) -> int:
    from havilering.play.bots import built_in

    return built_in(player).playouts if isinstance(player, str) else _USER_BOT_PLAYOUTS


def play_deal(deal: Deal, players: tuple[Player, ...], key: int, reward: str = "competitive") -> Game:
    """Built-in bots choose the same cards either way, but among themselves they play in one kernel call."""
    from havilering.play.bots import choose, play_game

    names = tuple(map(name_of, players))
    if names == players:
        return play_game(deal, names, key, reward)
    position = Position(deal)
    while not position.finished:
        if cancellation().requested:
            raise StoppedError("the game was cancelled")
        player = players[position.turn]
        if isinstance(player, UserBot):
            player.play(position, key)
        else:
            position.play(choose(player, position.view(), key, reward))
    return position.as_game(names)
