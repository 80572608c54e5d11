"""Bots that users write. Code is loaded only here, and only from a name in the user's own command or call."""

import hashlib
import importlib
import inspect
import json
import os
import random
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from havilering.base.splitmix import derive
from havilering.bots.user.folders import BotFolder, digest_of_sources
from havilering.errors import BotError, IllegalPlayError
from havilering.rules.house import Rules
from havilering.rules.notation import shortened
from havilering.rules.position import Position
from havilering.rules.view import View

Bot = Callable[[View, random.Random], str]


@dataclass(frozen=True)
class UserBot:
    name: str
    function: Bot
    version: str  # a digest of its source, so that a store notices when it is edited

    folder: BotFolder | None = None
    errs: bool = False  # whether it plays one choice in three at random

    def version_under(self, rules: Rules) -> str:
        return self.version

    def play(self, position: Position, key: int) -> None:
        view = position.view()
        rng = random.Random(derive("user bot", key, view.moves))
        if self.errs and rng.randrange(3) == 0:
            position.play(rng.choice(position.legal_cards))
            return
        try:
            with self.folder.entered() if self.folder else nullcontext():
                card: object = self.function(view, rng)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._fault(position, f"raised {_described(error)}") from error
        if not isinstance(card, str):
            raise self._fault(position, f"returned {_safely(shortened, card)}, which is not a card")
        try:
            position.play("".join(card))  # a plain string, whatever its class was
        except IllegalPlayError as error:
            raise self._fault(position, f"broke the rules: {error}") from None

    def _fault(self, position: Position, what: str) -> BotError:
        origin = position.deal.origin
        deal = f"deal {origin['number']}, hand {origin['hand']}, " if origin.keys() >= {"number", "hand"} else ""
        return BotError(
            f"the bot {self.name} {what}\nIt was seat {position.turn}, in {deal}trick {len(position.tricks) + 1}, "
            f"and could play {' '.join(position.legal_cards)}. The position: {json.dumps(position.as_deal().to_json())}"
        )


def _safely(show: Callable[[object], str], value: object) -> str:
    """A bot's own objects may fail even to print."""
    try:
        return show(value)
    except Exception:
        return f"an object of the class {type(value).__name__}"


def _described(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    places = [f" at {Path(frame.filename).name}, line {frame.lineno}" for frame in frames if frame.filename[0] != "<"]
    return f"{type(error).__name__}{places[-1] if places else ''}: {_safely(str, error)}"


def _digest(code: object) -> str:
    try:
        source = inspect.getsource(code)  # type: ignore[arg-type]
    except (OSError, TypeError):
        return "?"  # typed at a prompt, or not a plain function
    return hashlib.sha256(source.encode()).hexdigest()[:8]


def from_function(function: Bot) -> UserBot:
    return UserBot(getattr(function, "__name__", type(function).__name__), function, _digest(function))


def _search_last(folder: str) -> None:
    if folder not in sys.path:
        sys.path.append(folder)


def _module_of_file(path: Path) -> ModuleType:
    """It is left out of `sys.modules`, so that Dask sends workers the code and not just its name."""
    module = ModuleType(f"havilering_bot_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # a dataclass looks its module up while it is defined
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module


def _digest_of_module(module: ModuleType) -> str:
    """It covers the module's package, and what it imports from the current folder."""
    file = getattr(module, "__file__", None)
    if not file or not file.endswith(".py"):
        return "?"
    package = sys.modules[module.__name__.partition(".")[0]]
    here = Path.cwd()
    if not hasattr(package, "__path__"):
        return digest_of_sources(Path(file), here, BotFolder(here).names)
    return digest_of_sources(Path(file), here, BotFolder(here).names, os.path.abspath(next(iter(package.__path__))))


def load(name: str) -> UserBot:
    """The bot `file.py:function` or `module:function`."""
    place, _, attribute = name.rpartition(":")
    is_file = place.endswith(".py")
    if is_file and not os.path.isfile(place):
        raise BotError(f"cannot load the bot {name}: there is no file {place}")
    _search_last(os.getcwd())
    folder = None
    try:
        if is_file:
            path = Path(place).resolve()
            folder = BotFolder(path.parent)
            with folder.entered():
                module = _module_of_file(Path(place))
            version = digest_of_sources(path, path.parent, folder.names)
        else:
            module = importlib.import_module(place)
            version = _digest_of_module(module)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise BotError(f"cannot load the bot {name}: {type(error).__name__}: {_safely(str, error)}") from error
    function = getattr(module, attribute, None)
    if not callable(function):
        raise BotError(f"cannot load the bot {name}: {place} has no function {attribute!r}")
    return UserBot(name, function, version, folder)
