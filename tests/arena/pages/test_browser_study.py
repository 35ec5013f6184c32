"""Studying a game in Chromium: reviews, selection, zoom, jumps and the address."""

import json
import re

import halite_games
import pytest
from accessibility import serious_findings
from pages import data_of, kore_fights, sample, write_page, write_run

from entrant.cli.main import main

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api", reason="needs the extra browser").expect
expect.set_options(timeout=60_000)

LOST = "(;GM[4];B[hh];W[aa];B[ih];W[ab];B[jh];W[ac];B[kh];W[gh];B[lh])"


def picture(page):
    return page.locator("#board").evaluate("board => board.toDataURL()")


def wait_for_frame(page, frame):
    expect(page.locator("#board")).to_have_attribute("data-frame", str(frame))


def cell_position(page, x, y, side):
    box = page.locator("#board").bounding_box()
    cell = min(box["width"], box["height"]) / side
    middle = {"x": (box["width"], x), "y": (box["height"], y)}
    return {axis: room / 2 + (far + 0.5 - side / 2) * cell for axis, (room, far) in middle.items()}


def test_a_mistake_is_jumped_to_and_its_better_line_is_shown(page, tmp_path):
    path = write_page(tmp_path, LOST)
    (film,) = data_of(path)["games"]
    marked = [move for move in film["review"] if move["mark"]]
    ply, better = marked[0]["ply"], marked[0]["steps"][0]["name"]
    page.set_viewport_size({"width": 1366, "height": 640})
    page.goto(path.as_uri())
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#caption")).to_contain_text(f"The better move is {better}.")
    assert page.locator("#moves .mark").count() == page.locator("#marks i").count() == len(marked)
    assert page.locator(".plot .marked").count() == len(marked)
    assert page.locator(".plot .proven").count() == 1
    moves = page.locator("#moves").bounding_box()
    assert moves["height"] >= 80 and moves["y"] + moves["height"] <= 640
    game = picture(page)
    page.keyboard.press("b")
    wait_for_frame(page, ply - 1)
    expect(page.locator("#caption")).to_contain_text(f"In place of move {ply}: {better}")
    assert picture(page) != game and serious_findings(page) == []
    page.keyboard.press("b")
    wait_for_frame(page, ply)
    page.keyboard.press("End")
    expect(page.locator(".chart output")).to_have_text(["won", "lost"])


def test_the_address_keeps_the_move_and_space_presses_the_focused_button(page, tmp_path):
    page.goto(write_page(tmp_path, sample("hive")).as_uri() + "#at=11")
    wait_for_frame(page, 11)
    page.locator("#forward").focus()
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    expect(page).to_have_url(re.compile("#at=12$"))
    page.reload()
    expect(page.locator("#counter")).to_have_text("move 12 / 30")


def test_a_halite_wreck_names_its_ships_and_one_can_be_followed(page, tmp_path):
    replay = halite_games.play(halite_games.short_game(turns=40), "random", "random")
    path = write_page(tmp_path, json.dumps(replay))
    wreck = next(e for e in data_of(path)["games"][0]["events"] if e["kind"] != "dropoff")
    page.goto(path.as_uri())
    page.locator("#kind").select_option(wreck["kind"])
    page.locator("#later").click()
    wait_for_frame(page, wreck["frame"])
    board, ship = page.locator("#board"), wreck["pieces"][0]
    board.hover(position=cell_position(page, *wreck["point"], 16))
    expect(page.locator("#caption")).to_contain_text(wreck["text"])
    page.locator("#find").fill("9999")
    page.keyboard.press("Enter")
    expect(page.locator("#story")).to_have_text("This game has no ship 9999.")
    page.locator("#find").fill(ship)
    page.keyboard.press("Enter")
    expect(page.locator("#story")).to_contain_text(f"At turn {wreck['frame']}: {wreck['text']}")
    expect(page.locator("#follow")).to_have_attribute("aria-pressed", "true")
    expect(board).to_have_attribute("data-zoom", "2.5")
    expect(page).to_have_url(re.compile(f"piece={ship}$"))
    board.hover()
    page.mouse.down()
    page.mouse.move(200, 200)
    page.mouse.up()
    expect(page.locator("#follow")).to_have_attribute("aria-pressed", "false")
    page.mouse.wheel(0, 150)
    expect(board).not_to_have_attribute("data-zoom", "2.5")
    page.locator("#statistics summary").click()
    expect(page.locator("#figures")).to_contain_text("ships spawned")
    assert serious_findings(page) == []


def test_a_kore_fleet_is_selected_by_a_click_and_a_capture_is_jumped_to(page, tmp_path):
    page.goto(write_page(tmp_path, kore_fights()).as_uri())
    wait_for_frame(page, 0)
    for cell, words in [
        ((7, 3), r"Fleet 1-2 .* at \(7, 17\)\. At step 2: .* loses 12 of its 12 ships"),
        ((2, 16), r"At step 2: It docks at shipyard 0-1 at \(2, 2\)"),
        ((10, 10), r"Shipyard 0-2 .* At step 3: .* takes the shipyard"),
    ]:
        page.locator("#board").click(position=cell_position(page, *cell, 21))
        expect(page.locator("#story")).to_contain_text(re.compile(words))
    page.locator("#kind").select_option(label="Capture (1)")
    expect(page.locator("#marks i")).to_have_attribute("title", "Capture at step 3")
    page.keyboard.press("]")
    expect(page.locator("#happening")).to_contain_text("at (10, 10)")


def test_four_seats_filter_as_the_crosstable_counts_and_like_names_stay_apart(page, tmp_path):
    names = [f"my-long-experiment-of-tuesday-{end}" for end in "ABCD"]
    journal = write_run(tmp_path / "run", 12, names) / "journal.jsonl"
    terms, *games = map(json.loads, journal.read_text().splitlines())
    seats = {"players": [0, 1, 2, 3], "points": [1, 2 / 3, 1 / 3, 0]}
    seats |= dict.fromkeys(("forfeited", "warned"), (False,) * 4)
    seats |= dict.fromkeys(("moves", "late_moves", "seconds", "max_seconds"), (1,) * 4)
    lines = [terms | {"seats": 4}, *(game | seats for game in games)]
    journal.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert main(["ratings", str(journal.parent), f"--html={tmp_path}/a.html", "--replays=0"]) == 0
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((tmp_path / "a.html").as_uri())
    cell = page.locator("#crosstable tbody tr").nth(2).get_by_role("button").last
    expect(cell).to_contain_text("+12 =0")
    cell.click()
    for outcome, count in ("win", 12), ("loss", 0):
        page.locator("#outcome").select_option(outcome)
        expect(page.locator("#count")).to_have_text(f"{count} of 12 games")
    whole = (
        "ends => ends.filter(e => e.scrollWidth <= e.clientWidth).map(e => e.textContent.at(-1))"
    )
    assert page.locator("#ratings bdi > :last-child").evaluate_all(whole) == list("ABCD")
    assert serious_findings(page) == []
