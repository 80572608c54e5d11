"""A shared table's seats and cards. Each change is stored before it takes effect, so none that is seen is lost."""

from dataclasses import replace

from msgspec.structs import replace as changed

from havilering.base.notices import messages
from havilering.dealing.secret_deals import SHARED_STYLE, SecretTerms, hash_of
from havilering.dealing.table_matches import hand_is_over, next_hand, play_in_match, replayed_hands, winning_side
from havilering.errors import IllegalPlayError, UsageError, WriteError
from havilering.formats.record_folders import match_file
from havilering.formats.writer import writing
from havilering.results.matches import Match
from havilering.rules.cards import COMPASS_POINTS
from havilering.rules.game import Game
from havilering.rules.house_files import rules_from
from havilering.rules.match import match_scores
from havilering.rules.referee import checked
from havilering.web.sharing.names import comparable
from havilering.web.sharing.store import Description, Seat, Store, StoredCard


class SharedMatch:
    def __init__(self, store: Store, table: Description) -> None:
        self._store, self.table = store, table
        self.terms = SecretTerms(
            table.secret, table.season, rules_from(table.rules, "the table's rules"), table.draws_dealer
        )
        self._cards = store.cards(table.id)
        lines = [tuple(each.card for each in self._cards if each.hand == hand) for hand in range(1, table.hands + 1)]
        self.hands = list(replayed_hands(self.terms, lines))

    @property
    def cards_played(self) -> int:
        return len(self._cards)

    @property
    def is_over(self) -> bool:
        return self.table.is_abandoned or winning_side(self.terms, self.hands) is not None

    @property
    def turn(self) -> int | None:
        is_idle = not self.hands or self.table.is_abandoned or hand_is_over(self.terms, self.hands)
        return None if is_idle else self.hands[-1].turn

    @property
    def awaits_a_bot(self) -> bool:
        seat = None if (turn := self.turn) is None else self.table.seats[turn]
        return seat is not None and (seat.name is None or seat.has_stand_in)

    @property
    def finished_hands(self) -> int:
        return len(self.hands) - bool(self.hands and not hand_is_over(self.terms, self.hands))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name or f"Bot {point}" for seat, point in zip(self.table.seats, COMPASS_POINTS, strict=True))

    @property
    def scores(self) -> tuple[int, int]:
        return match_scores(self.hands)

    @property
    def maker(self) -> str:
        """The maker's browser. Their powers go with their seat, if that is given back to another browser."""
        first = self.table.maker
        return next((seat.browsers[-1] for seat in self.table.seats if first in seat.browsers), first)

    def has_played(self, number: int, card: str) -> bool:
        return [each.card for each in self._cards[number : number + 1]] == [card]

    @property
    def shown_secret(self) -> str | None:
        return self.table.secret.hex() if self.is_over else None

    def seat_of(self, browser: str) -> int | None:
        return next((place for place, seat in enumerate(self.table.seats) if seat.browsers[-1:] == (browser,)), None)

    def _keep(self, **changes: object) -> None:
        self._store.keep(table := changed(self.table, **changes))
        self.table = table

    def _keep_seat(self, place: int, **changes: object) -> None:
        seats = self.table.seats
        self._keep(seats=(*seats[:place], changed(seats[place], **changes), *seats[place + 1 :]))

    def _require_unbegun(self) -> None:
        if self.hands or self.is_over:
            raise UsageError("the match has begun, so the seats are settled")

    def _seats_without(self, browser: str) -> list[Seat]:
        return [Seat() if browser in seat.browsers else seat for seat in self.table.seats]

    def sit(self, browser: str, place: int, name: str) -> None:
        """Once the match has begun, only someone who has seen no hand of it can take a bot's seat."""
        if self.is_over or (self.hands and any(browser in seat.browsers for seat in self.table.seats)):
            raise UsageError("the match has begun, so your seat is settled")
        seats = self._seats_without(browser)
        if seats[place].name is not None:
            raise UsageError(f"{seats[place].name} has that seat")
        if comparable(name) in [comparable(seat.name) for seat in seats if seat.name]:
            raise UsageError(f"there is a {name} at this table already")
        seats[place] = Seat(name, (browser,), first_hand=self.finished_hands + 1, first_card=self.cards_played)
        self._keep(seats=tuple(seats))

    def free(self, place: int) -> None:
        self._require_unbegun()
        self._keep_seat(place, name=None, browsers=())

    def set_rematch(self, table: str) -> None:
        self._keep(rematch=table)

    def require_free_to_take(self, browser: str, place: int) -> None:
        """A browser that has seen one hand may never see another."""
        if self.table.seats[place].name is None:
            raise UsageError("that seat is a bot's")
        if any(browser in seat.browsers for other, seat in enumerate(self.table.seats) if other != place):
            raise UsageError("this browser has had another seat in this match")

    def give_back(self, browser: str, place: int) -> None:
        self.require_free_to_take(browser, place)
        former = [each for each in self.table.seats[place].browsers if each != browser]
        self._keep_seat(place, browsers=(*former, browser), has_stand_in=False)

    def set_stand_in(self, place: int, has_one: bool) -> None:
        if self.table.seats[place].has_stand_in != has_one:
            self._keep_seat(place, has_stand_in=has_one)

    def begin_hand(self) -> None:
        if self.table.is_abandoned:
            raise UsageError("this table is closed")
        position = next_hand(self.terms, self.hands)
        self._keep(hands=len(self.hands) + 1)
        self.hands.append(position)

    def play(self, place: int, card: str) -> None:
        if self.turn != place:
            raise IllegalPlayError("it is not your turn")
        trial = self.hands[-1].copy()
        play_in_match(self.terms, [*self.hands[:-1], trial], card)
        stored = StoredCard(len(self.hands), card, self.table.seats[place].has_stand_in)
        self._store.keep_card(self.table.id, self.cards_played, stored)
        self.hands[-1] = trial
        self._cards.append(stored)
        if self.turn is None:
            self.export()

    def abandon(self) -> None:
        if not self.is_over:
            self._keep(is_abandoned=True)
            self.export()

    def game(self, hand: int) -> Game:
        """A finished hand, from 1."""
        position, seats = self.hands[hand - 1], self.table.seats
        players = tuple(seat.name if seat.name and seat.first_hand <= hand else self.table.bot_name for seat in seats)
        # In the hand in which a latecomer sat down, the bot's earlier cards count as those of a stand-in.
        first_cards = {
            card: seat.first_card if seat.first_hand == hand else 0
            for seat, cards in zip(seats, position.deal.hands, strict=True)
            for card in cards
        }
        stand_ins = tuple(
            each.card
            for number, each in enumerate(self._cards)
            if each.hand == hand and (each.by_stand_in or number < first_cards[each.card])
        )
        return checked(replace(position.as_game(players), stand_in_cards=stand_ins))

    def record(self) -> Match:
        """Of the finished hands alone."""
        games, ending = tuple(map(self.game, range(1, self.finished_hands + 1))), self.terms.ending
        return Match(
            None,
            SHARED_STYLE,
            games,
            ending.target,
            ending.finish,
            hash_of(self.table.secret),
            self.shown_secret,
            self.table.draws_dealer,
        )

    def export(self) -> None:
        """The database has the match whatever happens here, and the next start tries again."""
        try:
            if self.finished_hands:
                with writing(match_file(self._store.folder, f"{self.table.made}-{self.table.id}")) as file:
                    file.add(self.record())
            if self.is_over:
                self._store.mark_filed(self.table.id)
        except WriteError as error:
            messages.error("error: %s", error)
