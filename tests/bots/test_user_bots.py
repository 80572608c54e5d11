import pytest

import havilering
from havilering import BotError, balance, compare, simulate


def any_card(view, rng):
    return rng.choice(view.legal_cards)


@pytest.fixture
def bot_file(tmp_path):
    path = tmp_path / "My Bots.py"
    path.write_text("def First(view, rng):\n    return view.legal_cards[0]\n")
    return path


def test_a_users_bot_repeats_and_plays_wherever_a_built_in_one_does(bot_file):
    bots = [any_card, "easy", f"{bot_file}:First", "standard"]
    games = list(simulate(6, bots=bots, workers=1))
    assert games == list(simulate(6, bots=bots, workers=2))
    assert games[0].players == ("any_card", "easy", f"{bot_file}:First", "standard")
    assert all(map(havilering.verify, games))
    assert max(havilering.match(number=1, bots=any_card).scores) >= 121
    assert balance(n=4, bots=any_card)[0].bots == "any_card"


def test_a_store_notices_an_edited_bot_and_never_loads_one(bot_file, tmp_path):
    store = tmp_path / "store"
    list(simulate(2, bots=f"{bot_file}:First", store=store))
    bot_file.write_text(bot_file.read_text().replace("[0]", "[-1]"))
    list(simulate(4, bots=f"{bot_file}:First", store=store))
    bot_file.write_text("raise SystemExit")
    assert list(havilering.sql("SELECT count(DISTINCT engine) AS n FROM games", store=store)) == [{"n": 2}]


def test_bots_are_sent_to_dask_workers(bot_file):
    from distributed import LocalCluster

    bots = [lambda view, rng: rng.choice(view.legal_cards), f"{bot_file}:First"] * 2
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert list(simulate(2, bots=bots, scheduler=cluster.scheduler_address)) == list(simulate(2, bots=bots))


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view, rng: 1 / 0, "<lambda> raised ZeroDivisionError at test_user_bots.py, line"),
        (lambda view, rng: view.unseen[0], "<lambda> broke the rules: trick 1: seat 0 played .. but does not hold it"),
        (lambda view, rng: None, "returned None, which is not a card"),
    ],
)
def test_a_faulty_bot_is_named_with_the_position(bot, message):
    with pytest.raises(BotError, match=message) as caught:
        compare(bot, "easy", 2)
    assert havilering.parse(str(caught.value).partition("The position: ")[2]) == list(havilering.deals(number=1))


@pytest.mark.parametrize("name", ["missing.py:f", "no_such_module:f", "json:nothing", "json:"])
def test_a_bot_that_cannot_be_loaded_is_named(name):
    with pytest.raises(BotError, match=f"cannot load the bot {name}"):
        compare(name, "easy", 2)


def test_bots_in_two_folders_each_get_their_own_modules(tmp_path):
    for name, index in (("old", 0), ("new", -1)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "taste.py").write_text(f"INDEX = {index}\n")
        (tmp_path / name / "bot.py").write_text(
            "def play(view, rng):\n    import taste\n    return view.legal_cards[taste.INDEX]\n"
        )
    old, new = (f"{tmp_path}/{name}/bot.py:play" for name in ("old", "new"))
    expected = compare(lambda view, rng: view.legal_cards[0], lambda view, rng: view.legal_cards[-1], 20).lead
    assert compare(old, new, 20, store=tmp_path / "store").lead == expected
    (tmp_path / "new/taste.py").write_text("INDEX = 0\n")
    assert compare(old, new, 20).lead.mean == 0
    with pytest.raises(havilering.HavileringError, match="versions"):
        compare(old, new, 20, store=tmp_path / "store")


@pytest.mark.parametrize("answer", ["numpy.array(view.legal_cards)", "view", "exit(0)", "iter(()).__next__()"])
def test_whatever_a_bot_returns_or_raises_stops_with_the_position(run, tmp_path, answer):
    (tmp_path / "odd.py").write_text(f"import numpy\ndef play(view, rng):\n    return {answer}\n")
    outcome = run("compare", "odd.py:play", "easy", "-n", "2")
    assert (outcome.code, "The position: " in outcome.err) == (2, True)
