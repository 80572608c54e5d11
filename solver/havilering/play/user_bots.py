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
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from havilering.errors import BotError, IllegalPlayError
from havilering.rules.position import Position
from havilering.rules.view import View
from havilering.splitmix import derive

Bot = Callable[[View, random.Random], str]


@dataclass(frozen=True)
class UserBot:
    name: str
    function: Bot
    version: str  # a digest of its source, so that a store notices when it is edited

    def play(self, position: Position, key: int) -> None:
        view = position.view()
        rng = random.Random(derive("user bot", key, view.moves))
        try:
            card = self.function(view, rng)
        except (Exception, SystemExit) as error:
            raise self._fault(position, f"raised {_described(error)}") from error
        try:
            position.play(card)
        except IllegalPlayError as error:
            raise self._fault(position, f"broke the rules: {error}") from None

    def _fault(self, position: Position, what: str) -> BotError:
        origin = position.deal.origin
        deal = f"deal {origin['number']}, hand {origin['hand']}, " if origin.keys() >= {"number", "hand"} else ""
        return BotError(
            f"the bot {self.name} {what}\nIt was seat {position.turn}, in {deal}trick {len(position.tricks) + 1}, "
            f"and could play {' '.join(position.legal_cards)}. The position: {json.dumps(position.as_deal().to_json())}"
        )


def _described(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    places = [f" at {Path(frame.filename).name}, line {frame.lineno}" for frame in frames if frame.filename[0] != "<"]
    return f"{type(error).__name__}{places[-1] if places else ''}: {error}"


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
    _search_last(str(path.resolve().parent))  # for its own imports, as when it is run as a script
    module = ModuleType(f"havilering_bot_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # a dataclass looks its module up while it is defined
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module


def load(name: str) -> UserBot:
    """The bot `file.py:function` or `module:function`."""
    place, _, attribute = name.rpartition(":")
    is_file = place.endswith(".py")
    if is_file and not os.path.isfile(place):
        raise BotError(f"cannot load the bot {name}: there is no file {place}")
    try:
        _search_last(os.getcwd())
        module = _module_of_file(Path(place)) if is_file else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        raise BotError(f"cannot load the bot {name}: {type(error).__name__}: {error}") from error
    function = getattr(module, attribute, None)
    if not callable(function):
        raise BotError(f"cannot load the bot {name}: {place} has no function {attribute!r}")
    version = hashlib.sha256(Path(place).read_bytes()).hexdigest()[:8] if is_file else _digest(module)
    return UserBot(name, function, version)
