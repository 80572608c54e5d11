import xml.etree.ElementTree as ET
from dataclasses import replace

from hypothesis import strategies as st

import havilering
from havilering import Rules
from havilering.views.pages.replay import replay_page
from helpers import FREE_PAIRS, GAMES, PARTITIONS, random_ending, random_position

seeds, rules = st.integers(0, 10**6), st.sampled_from([Rules(), FREE_PAIRS])


def test_names_stay_text_in_pictures():
    game = replace(GAMES[1], players=("</script><b>", "&\x00\"'", "<svg onload=x>", "]]>"))
    assert "<svg onload=x>" in [text.text for text in ET.fromstring(game._repr_svg_()).iter()]
    assert "<b>" not in replay_page([game])
    for record, cards in ((game, 104), (game.deal, 52), (PARTITIONS[0], 52), (random_ending(1, 3, played=2), 12)):
        assert record._repr_svg_().count("<title>") == cards


def test_positions_and_found_games_are_drawn(run, tmp_path):
    havilering.save_picture(tmp_path / "two.svg", [random_position(1, 5), random_position(2, 0)])
    assert (tmp_path / "two.svg").read_text().count('rx="10"') == 2
    assert run("solve", "--out", "game.svg").code == 0
    assert "Total 5" in (tmp_path / "game.svg").read_text()
