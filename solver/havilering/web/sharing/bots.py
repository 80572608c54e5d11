"""The bots at one shared table. They think on a thread, and play on the event loop."""

import asyncio
import secrets
from collections.abc import Callable

import anyio

from havilering.bots.advice import card_of
from havilering.bots.levels import BuiltIn
from havilering.bots.suited import suited
from havilering.errors import HavileringError
from havilering.rules.view import View
from havilering.web.sharing.match import SharedMatch

_CARD_PAUSE, _TRICK_PAUSE = 0.6, 1.5  # seconds before a bot's card, so that people can follow


class TableBots:
    def __init__(
        self, match: SharedMatch, bot: BuiltIn, thinkers: anyio.CapacityLimiter, on_change: Callable[[], None]
    ) -> None:
        self._match, self._bot, self._thinkers, self._on_change = match, bot, thinkers, on_change
        self._task: asyncio.Task[None] | None = None
        self.problem: str | None = None

    def wake(self) -> None:
        if self._match.awaits_a_bot and (not self._task or self._task.done()):
            self._task = asyncio.create_task(self._play())

    def _card_for(self, view: View) -> str:
        return card_of(suited(self._bot, view.rules), view, secrets.randbits(62))

    async def _play(self) -> None:
        """After a failure, such as a full disk, they wait a while and try again."""
        match = self._match
        while match.awaits_a_bot:
            view, played = match.hands[-1].view(), match.cards_played
            pause = match.table.is_paced * (_CARD_PAUSE if played % 4 else _TRICK_PAUSE)
            await asyncio.sleep(10 if self.problem else pause)
            try:
                card = await anyio.to_thread.run_sync(
                    self._card_for, view, limiter=self._thinkers, abandon_on_cancel=True
                )
                if match.awaits_a_bot and match.cards_played == played:  # Otherwise a person has taken over.
                    match.play(view.seat, card)
                self.problem = None
            except HavileringError as error:
                self.problem = str(error)
            self._on_change()
