"""The record folder's database. Whatever a method has stored is on disk when it returns."""

import io
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import filelock
import msgspec
import platformdirs

from havilering.base.wording import wording
from havilering.bots.learning.trained import save_trained, trained_in
from havilering.bots.levels import BuiltIn, learner
from havilering.errors import UsageError, VersionError, WriteError
from havilering.formats.record_folders import PRIVATE_FILE

_VERSION = 2  # Version 1 has the same tables. Its descriptions lack the later fields, whose defaults give its meaning.
_SCHEMA = f"""
CREATE TABLE keys (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE tables (id TEXT PRIMARY KEY, is_filed INTEGER NOT NULL, description BLOB NOT NULL);
CREATE TABLE cards (
    table_id TEXT, number INTEGER, hand INTEGER NOT NULL, card TEXT NOT NULL, by_stand_in INTEGER NOT NULL,
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
CREATE TABLE bots (level TEXT PRIMARY KEY, deals INTEGER, networks BLOB NOT NULL);
PRAGMA user_version = {_VERSION};
"""


class Keys(NamedTuple):
    site: str  # no secret; it tells this record's cookie from another's on the same machine
    guests: str
    host: str


class Seat(msgspec.Struct, frozen=True):
    name: str | None = None  # None for a bot's
    browsers: tuple[str, ...] = ()  # all that have held it; the last owns it
    has_stand_in: bool = False
    # A latecomer takes over from a bot in this hand, after so many cards of the match.
    first_hand: int = 1
    first_card: int = 0


class Result(msgspec.Struct, frozen=True):
    """An earlier match of the same evening."""

    names: tuple[str, ...]
    scores: tuple[int, int]


class Description(msgspec.Struct, frozen=True):
    """All of a table but its cards."""

    id: str
    made: str
    maker: str  # a browser
    secret: bytes
    season: str
    rules: dict[str, Any]
    level: str
    bot_name: str
    is_paced: bool
    seats: tuple[Seat, ...]
    hands: int = 0  # that have begun
    is_abandoned: bool = False
    draws_dealer: bool = False
    earlier: tuple[Result, ...] = ()
    rematch: str | None = None  # the id of the table that follows this one


class StoredCard(NamedTuple):
    hand: int
    card: str
    by_stand_in: bool


def usual_folder() -> Path:
    return platformdirs.user_data_path("havilering") / "tables"


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database

    def _write(self, statement: str, *values: object) -> None:
        try:
            self._database.execute(statement, values)
        except sqlite3.Error as error:  # guests see this, so it names no path
            raise WriteError(f"the host's machine cannot save the match: {error}") from None

    def _empty_the_log(self) -> None:
        """Keep keys and secrets in the one file that hosts are told of, and out of the write-ahead log beside it."""
        self._write("PRAGMA wal_checkpoint(TRUNCATE)")

    def keys(self, are_new: bool) -> Keys:
        for name in Keys._fields:
            keeping = "REPLACE" if are_new and name != "site" else "IGNORE"
            self._write(
                f"INSERT OR {keeping} INTO keys VALUES (?, ?)", name, secrets.token_hex(4 if name == "site" else 16)
            )
        self._empty_the_log()
        return Keys(**dict(self._database.execute("SELECT name, value FROM keys")))

    def keep(self, table: Description) -> None:
        statement = (
            "INSERT INTO tables VALUES (?, 0, ?) ON CONFLICT (id) DO UPDATE SET description = excluded.description"
        )
        self._write(statement, table.id, msgspec.json.encode(table))
        self._empty_the_log()

    def keep_card(self, table: str, number: int, card: StoredCard) -> None:
        self._write("INSERT INTO cards VALUES (?, ?, ?, ?, ?)", table, number, *card)

    def mark_filed(self, table: str) -> None:
        """Its match is over, and in its file."""
        self._write("UPDATE tables SET is_filed = 1 WHERE id = ?", table)
        self._empty_the_log()

    def keep_bot(self, level: str, bot: BuiltIn) -> None:
        """So that a match goes on with its trained bot, whatever the server is next started with."""
        assert bot.trained
        save_trained(bot.trained, file := io.BytesIO())
        self._write("INSERT OR IGNORE INTO bots VALUES (?, ?, ?)", level, bot.iterations or None, file.getvalue())

    def bot(self, level: str) -> BuiltIn | None:
        row = self._database.execute("SELECT deals, networks FROM bots WHERE level = ?", [level]).fetchone()
        return learner(level, trained_in(io.BytesIO(row[1])), row[0]) if row else None

    def ids(self, most_filed: int) -> list[str]:
        """Of all the tables that are not filed, and the latest of the rest."""
        latest = "SELECT id FROM tables WHERE is_filed ORDER BY rowid DESC LIMIT ?"
        query = f"SELECT id FROM tables WHERE NOT is_filed OR id IN ({latest}) ORDER BY rowid"
        return [name for (name,) in self._database.execute(query, [most_filed])]

    def table(self, table: str) -> tuple[Description, bool] | None:
        """With whether it is filed."""
        row = self._database.execute("SELECT description, is_filed FROM tables WHERE id = ?", [table]).fetchone()
        return (msgspec.json.decode(row[0], type=Description), bool(row[1])) if row else None

    def cards(self, table: str) -> list[StoredCard]:
        query = "SELECT hand, card, by_stand_in FROM cards WHERE table_id = ? ORDER BY number"
        return [StoredCard(*row) for row in self._database.execute(query, [table])]


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > _VERSION:
        raise VersionError(
            f"{path} is of version {version}, which is newer than this release reads; upgrade havilering"
        )
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    if not version:
        database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
    database.execute(f"PRAGMA user_version = {_VERSION}")


@contextmanager
def opened_store(folder: Path) -> Iterator[Store]:
    path = folder / PRIVATE_FILE
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            stack.enter_context(filelock.FileLock(folder / ".lock", blocking=False))
            path.touch(mode=0o600)
            database = stack.enter_context(closing(sqlite3.connect(path, isolation_level=None)))
            _prepare(database, path)
        except filelock.Timeout:
            raise UsageError(
                f"another server is using {folder}; stop it, or give another {wording().name('record')}"
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise WriteError(f"cannot keep matches in {folder}: {getattr(error, 'strerror', error)}") from None
        yield Store(folder, database)
