"""The viewer's tree of variations."""

import json

import pytest
from playwright.sync_api import expect

import havilering
from browsing import answering, downloaded, paste, press
from havilering import Position
from helpers import GAMES, PARTITIONS, random_ending

GAME = GAMES[1]


def play(page, card):
    page.locator(f".playable[data-card='{card}']").press("Enter")
    expect(page.locator(f".middle [data-card='{card}']")).to_be_visible()


def lines(page):
    return page.locator("#variations .line").all_inner_texts()


def with_two_branches(page):
    page.goto("/")
    paste(page, json.dumps(GAME.to_json()))
    expect(page.locator("#title")).to_have_text("Total 31")
    first, second = [card for card in Position(GAME.deal).legal_cards if card != GAME.line[0]][:2]
    for card in (first, second):
        play(page, card)
        page.keyboard.press("Home")
    return first, second


def test_every_line_stays_until_it_is_deleted(page):
    first, _ = with_two_branches(page)
    play(page, GAME.line[0])
    expect(page.locator("#variation")).to_have_count(0)
    assert len(lines(page)) == 3

    page.locator("#variations li").nth(1).get_by_role("button", name="Promote").click()
    page.get_by_role("button", name="Main line", exact=True).click()
    assert downloaded(page, "Download JSON").line == (first,)
    answering(page, accept=True)
    page.get_by_role("button", name="Delete").last.click()
    assert len(lines(page)) == 2

    press(page, "Find a pointless game")
    expect(page.locator("#title")).to_have_text("Total 5")
    page.get_by_label("Record").select_option(index=1)
    assert len(lines(page)) == 2


def test_a_link_and_a_download_both_reopen_the_tree(page, tmp_path):
    first, _ = with_two_branches(page)
    play(page, first)
    shown, link = lines(page), page.url
    with page.expect_download() as download:
        press(page, "Download JSON")

    other = page.context.new_page()
    other.goto(link)
    expect(other.locator(f".middle [data-card='{first}']")).to_be_visible()
    assert (lines(other), other.url) == (shown, link)
    other = page.context.new_page()
    other.goto("/")
    other.set_input_files("#file", download.value.path())
    other.wait_for_url(link)
    assert lines(other) == shown


@pytest.mark.parametrize("record", [random_ending(3, 4, played=2), next(havilering.deals(number=5)), PARTITIONS[0]])
def test_the_address_holds_any_record(page, record):
    page.goto("/")
    paste(page, json.dumps(record.to_json()))
    expect(page.locator("#title")).not_to_have_text("Total 5")
    other = page.context.new_page()
    other.goto(page.url)
    assert downloaded(other, "Download JSON").to_json() == record.to_json()


def test_a_damaged_link_is_called_that(page):
    page.goto("/")
    expect(page.locator("#title")).to_have_text("Total 5")
    for link in (page.url[:-20], page.url.replace("hands=", "hands=2D"), page.url.replace("step=0", "on=3&step=0")):
        other = page.context.new_page()
        other.goto(link)
        expect(other.locator("#notice")).to_contain_text("This link is damaged")


def test_an_answer_stays_with_its_position_and_marks_the_best_card(page):
    position = next(at for at in (Position(GAME.deal, GAME.line[:ply]) for ply in range(37, 48)) if at.turn % 2)
    best = havilering.analyse(position, "side", cards=True)
    page.goto("/")
    paste(page, json.dumps(position.to_json()))
    expect(page.locator("#title")).to_contain_text("so far")
    page.keyboard.press("End")
    press(page, "Most that this side can make")
    heading = f"Most that seats 1 and 3 can make sure of: {position.scores[1] + best.value} (proven)"
    expect(page.locator("#answer h2")).to_have_text(heading)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#answer h2")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#answer h2")).to_have_text(heading)
    expect(page.locator(".hinted")).to_have_count(sum(value == best.value for value in best.cards.values()))


def test_constraints_show_survive_a_reload_and_go_by_their_labels(page):
    page.goto("/")
    expect(page.locator("#title")).to_have_text("Total 5")
    page.click("#finder summary")
    page.fill("[name=wins]", "3:1-13")
    page.reload()
    expect(page.locator("#finder summary")).to_contain_text("Let a seat win tricks 3:1-13")
    press(page, "Find a pointless game")
    expect(page.locator("#notice")).to_contain_text("Let a seat win tricks “3:1-13”: the dealer would win Jack Havel")
