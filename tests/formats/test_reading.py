import codecs
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import havilering
from havilering import DeckError, ReadError, TooLargeError, VersionError, parse, parse_cards, verify
from havilering.formats.foreign.pbn import to_pbn
from havilering.formats.parquet.batches import bounded_batches
from helpers import GAME_FILES, GAMES, PARTITIONS, SAMPLES

PARTITION, DEAL = PARTITIONS[0], havilering.Deal(GAMES[0].hands)
LINES = [" ".join(trick) for trick in PARTITION.tricks]
HANDS = [" ".join(hand) for hand in DEAL.hands]
GAME_LINE = json.dumps(GAMES[1].to_json())


def verdicts(text, **options):
    return list(havilering.verify_file(io.BytesIO(text.encode()), **options))


def hand_sets(deal):
    return [set(hand) for hand in deal.hands]


@pytest.mark.parametrize("word", ["TD", "td", "10D", "DT", "D10", "T♦", "♦10", "T♢", "10♦\ufe0f", "\U0001f0ca"])
def test_a_card_as_people_write_it(word):
    assert parse_cards(f"{word}, 2c,3H  4s") == ("TD", "2C", "3H", "4S")


@pytest.mark.parametrize("word", ["1D", "TX", "T", "\U0001f0cc", "11D"])
def test_what_is_not_a_card(word):
    with pytest.raises(ReadError, match="not a card"):
        parse_cards(word)


PARTITION_TEXTS = {
    "plain": "\n".join(LINES),
    "indented": "".join(f"  {line.replace(' ', chr(0xA0))}\r\n" for line in LINES) + "\r\n\r\n",
    "csv": "\n".join(line.replace(" ", ",") for line in LINES),
    "sheet": "My tricks;;;;\n;;;;\nNo;c1;c2;c3;c4\n"
    + "\n".join(f"{n};{line.replace(' ', ';')}" for n, line in enumerate(LINES, 1)),
    "tsv": "card 1\tcard 2\tcard 3\tcard 4\n" + "\n".join(line.replace(" ", "\t") for line in LINES),
    "empty row": "\n".join([*LINES[:5], ",,,", *LINES[5:]]),
    "json": json.dumps(PARTITION.tricks, indent=2),
    "fenced": f"// mine\n```json\n{json.dumps(PARTITION.to_json() | {'spare': float('nan')})}\n```",
    "list": json.dumps([PARTITION.tricks]),
    "unknown key": json.dumps(PARTITION.to_json() | {"note": {"by": "me"}}),
}


@pytest.mark.parametrize("name", PARTITION_TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_partitions(name, encoding):
    assert list(havilering.read(io.BytesIO(PARTITION_TEXTS[name].encode(encoding)))) == [PARTITION]


def test_blank_lines_part_partitions():
    assert parse("\n\n".join("\n".join(map(" ".join, each.tricks)) for each in PARTITIONS)) == PARTITIONS


def test_deals():
    pbn = to_pbn(DEAL).split('"')[3]
    from_east = "E:" + " ".join(pbn[2:].split()[1:] + pbn[2:].split()[:1])
    labelled = "\n".join(f"{seat}: {HANDS['NESW'.index(seat)]}" for seat in "SWNE")
    seats = "\n".join(f"Seat {seat}: {hand}" for seat, hand in enumerate(HANDS))
    for text in ("\n".join(HANDS), labelled, seats, pbn, from_east, f'[Event "x"]\n[Dealer "W"]\n[Deal "{pbn}"]'):
        (deal,) = parse(text)
        assert (hand_sets(deal), deal.dealer) == (hand_sets(DEAL), 3)
    assert ".." in pbn or " ." in pbn or ". " in pbn  # it has a void
    assert parse(f'[Dealer "E"]\n[Deal "{pbn}"]')[0].dealer == 1
    assert parse(json.dumps(DEAL.to_json() | {"dealer": "1", "seasonal_suit": "S"}), season="H")[0].seasonal_suit == "S"


def test_deal_numbers_as_text():
    assert parse(json.dumps(DEAL.to_json() | {"number": "12", "hand": 3.0}))[0].origin == {"number": 12, "hand": 3}


def test_the_app_log():
    log = json.loads((SAMPLES / "app-log.json").read_text())
    (game,) = parse(json.dumps(log))
    assert (verify(game).total, verify(game).complete) == (26, True)
    wrong = next(suit for suit in "DHSC" if suit != game.seasonal_suit)
    assert not verify(parse(json.dumps(log), season=wrong)[0])
    begun = json.dumps(log | {"tricks": log["tricks"][:1], "complete": False})
    with pytest.raises(ReadError, match=r"fit the seasonal suits .*with season"):
        parse(begun)
    assert verdicts(begun, season=game.seasonal_suit)[0].complete is False


def test_seats_as_strings_and_a_powershell_redirect():
    text = GAME_FILES[3].read_text().replace(", 0]", ', "0"]').replace("\n", "\r\n")
    assert list(havilering.read(io.BytesIO(codecs.BOM_UTF16_LE + text.encode("utf-16-le")))) == [GAMES[3]]


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("\n".join(LINES).replace("7S", "7H"), DeckError, "line 1: 7H appears twice and 7S is missing"),
        ("\n".join([*HANDS[:2], HANDS[2][3:], HANDS[3]]), DeckError, "seat 2 has 12 cards"),
        ("\n".join([*LINES[:3], "2D XX 4H 5S", *LINES[4:]]), ReadError, "line 4: 'XX' is not a card"),
        (GAME_LINE.replace("game/1", "game/2"), VersionError, "havilering.game/2 is newer"),
        (GAME_LINE.replace('"dealer": 1', '"dealer": 7'), ReadError, "dealer must be a seat"),
        (GAME_LINE[:-20], ReadError, "not valid JSON"),
        ('{"a":' + "[" * 100 + "]" * 100 + ',"tricks":[]}', TooLargeError, "nested"),
        ("[" * 100_000, TooLargeError, "nested"),
        ('{"hands":"' + "x" * (2 << 20) + '"}', TooLargeError, "limit"),
        (" \n", ReadError, "empty"),
    ],
    ids=range(10),
)
def test_errors_name_the_place_and_the_cause(text, kind, message):
    with pytest.raises(kind, match=message):
        parse(text)


def test_a_text_document_has_a_limit():
    with pytest.raises(TooLargeError, match="64 MB"):
        parse("a title\n" * (9 << 20))


def test_one_bad_record_does_not_hide_the_others():
    found = verdicts("\n".join([GAME_LINE, "{oops", GAME_LINE.replace('"total": 31', '"total": 30'), GAME_LINE]))
    assert [(each.valid, each.kind) for each in found] == [
        (True, "game"),
        (False, "unreadable"),
        (False, "game"),
        (True, "game"),
    ]
    assert "line 2" in found[1].problem


def test_bulk_reading_notices_one_wrong_game_among_many(tmp_path):
    havilering.write(path := tmp_path / "many.jsonl", havilering.solve(2500).batches())
    lines = path.read_text().splitlines()
    lines[1500] = lines[1500].replace('"total":5', '"total":6')
    found = verdicts("\n".join(lines))
    assert [each.source for each in found] == [f"the text, line {line}" for line in range(1, 2501)]
    assert [index for index, each in enumerate(found) if not each] == [1500]


def test_house_rules_files():
    def loaded(text):
        return havilering.load_rules(io.BytesIO(text.encode("utf-16")))

    assert loaded('wrap = false\n[points]\nPair = 0\n"Jack Havel" = 4') == havilering.Rules(
        {"Pair": 0, "J. Havel": 4}, wrap=False
    )
    for text, message in (
        ("warp = false", "unknown key 'warp'"),
        ("[points]\nPiar = 1", "not a category"),
        ("Pair = -1", "from 0 to 100"),
        ("Pair = = 1", "TOML"),
        ("Pair = 1.5", "whole"),
    ):
        with pytest.raises(ReadError, match=message):
            loaded(text)


def logs(*changes):
    log = json.loads((SAMPLES / "app-log-with-season.json").read_text())
    return "\n".join(json.dumps(log | change(log)) for change in changes)


def test_the_apps_later_logs():
    (whole,), (last,) = (havilering.read(SAMPLES / f"app-log-{name}.json") for name in ("with-season", "match-ends"))
    assert (whole.seasonal_suit, verify(whole).total, last.seasonal_suit) == ("C", 52, "C")
    assert verify(last)[:5] == (True, 18, None, "game", False)
    assert last.tricks[0].categories == ("15", "15", "Flush")
    under_the_other_key = logs(lambda log: {"tricks": None, "tricks_score_cards_winner_cats": log["tricks"]})
    assert parse(under_the_other_key) == [whole]
    with pytest.raises(ReadError, match="six-player"):
        parse(logs(lambda log: {"playerCount": 6}))


def test_the_hands_of_one_match_share_their_season():
    def short(log):
        return {"seasonalSuit": None, "tricks": log["tricks"][:3]}

    assert [game.seasonal_suit for game in parse(logs(short, lambda log: {}, short))] == ["C"] * 3
    unnamed = json.loads((SAMPLES / "app-log.json").read_text()) | {"gameID": "sample-2", "seasonalSuit": None}
    assert [game.seasonal_suit for game in parse(logs(short, lambda log: unnamed))] == ["D"] * 2
    with pytest.raises(ReadError, match="line 1: the scores fit"):
        parse(logs(short, lambda log: {"gameID": "another"}))
    with pytest.raises(ReadError, match="line 2: it has hearts in season, but an earlier"):
        parse(logs(lambda log: {}, lambda log: {"seasonalSuit": "H"}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_names_come_through_each_encoding(encoding):
    line = json.dumps(GAMES[1].to_json() | {"players": ["José", "Zoë", "Þór", "€"]}, ensure_ascii=False) + "\r\n"
    for count in (1, 70):
        games = havilering.read(io.BytesIO((line * count).encode(encoding)))
        assert [game.players for game in games] == [("José", "Zoë", "Þór", "€")] * count


def test_a_late_accent_is_read_and_a_byte_that_is_no_text_is_placed(monkeypatch):
    plain = json.dumps(GAMES[1].to_json()) + "\n"
    late = json.dumps(GAMES[1].to_json() | {"players": ["Bézique", "b", "c", "d"]}, ensure_ascii=False)
    data = (plain * 300 + late).encode("cp1252")
    assert list(havilering.read(io.BytesIO(data)))[-1].players[0] == "Bézique"
    monkeypatch.setattr("havilering.files.streams.ORDINARY_BYTES", 1000)
    with pytest.raises(ReadError, match="line 301: the byte 0xE9 is not UTF-8"):
        list(havilering.read(io.BytesIO(data)))
    assert list(havilering.read(io.BytesIO((plain * 3 + late).encode("utf-16"))))[-1].players[0] == "Bézique"


def shared_extra(path, size, rows, **options):
    havilering.write(path, GAMES[1])
    one = pq.read_table(path).take([0] * rows)
    extra = pa.DictionaryArray.from_arrays(pa.array([0] * rows, pa.int32()), [json.dumps({"note": "x" * size})])
    pq.write_table(
        one.set_column(one.schema.get_field_index("extra"), "extra", extra), path, store_schema=False, **options
    )


def test_parquet_is_read_in_pieces_of_a_bounded_decoded_size(tmp_path):
    shared_extra(path := tmp_path / "games.parquet", 400_000, 500)
    with path.open("rb") as file:
        sizes = [(len(batch), batch.nbytes) for batch in bounded_batches(file)]
    assert sum(rows for rows, _ in sizes) == 500
    assert max(size for _, size in sizes) <= 8 << 20
    assert sum(verdict.valid for verdict in havilering.verify_file(path)) == 500
    shared_extra(path, 2_000_000, 3)
    assert ["limit of 1 MB" in verdict.problem for verdict in havilering.verify_file(path)] == [True] * 3
    shared_extra(path, 400_000, 130, use_dictionary=False, compression="zstd")
    with pytest.raises(TooLargeError, match="too large"):
        list(havilering.read(path))
