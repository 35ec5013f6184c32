"""The pages in headless Chromium. Every test also fails on a script error or any request."""

import json

import failing_bots
import pytest
from accessibility import serious_findings
from pages import GAMES, HOSTILE, data_of, sample, write_page, write_run

from entrant.api import play_match
from entrant.cli.main import main

pytestmark = pytest.mark.browser
playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra browser")
expect = playwright.expect
expect.set_options(timeout=60_000)  # long enough for any machine

PHONE = {"width": 360, "height": 740}
COLOURS = """board => {
    const {data} = board.getContext("2d").getImageData(0, 0, board.width, board.height);
    return new Set(new Uint32Array(data.buffer)).size;
}"""


def at_frame(page, frame):
    """Waits for it to be painted, and gives the picture."""
    expect(page.locator("#board")).to_have_attribute("data-frame", str(frame))
    return page.locator("#board").evaluate("board => board.toDataURL()")


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("game", GAMES)
def test_each_game_is_drawn_in_both_schemes_and_on_a_phone(page, tmp_path, game):
    path = write_page(tmp_path, sample(game))
    (film,) = data_of(path)["games"]
    page.goto(path.as_uri())
    first = at_frame(page, 0)
    assert page.locator(".side bdi").all_text_contents() == HOSTILE
    assert page.locator(".chart").count() == len(film["charts"])
    page.keyboard.press("End")
    assert at_frame(page, len(film["numbers"]) - 1) != first
    assert page.locator("#board").evaluate(COLOURS) > 50
    page.keyboard.press("Home")
    assert at_frame(page, 0) == first
    page.emulate_media(color_scheme="dark")
    page.keyboard.press("End")
    at_frame(page, len(film["numbers"]) - 1)
    page.keyboard.press("Home")
    assert at_frame(page, 0) != first
    assert serious_findings(page) == []
    page.set_viewport_size(PHONE)
    assert fits_its_width(page) and page.locator("#board").bounding_box()["width"] > 300


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("hive", "white "),
        ("gomoku", "h8 (7,7)"),
        ("halite", " halite"),
        ("kore", "(10, 10), cell 220: "),
        ("nero", "("),
    ],
)
def test_the_pointer_tells_what_is_under_it(page, tmp_path, game, words):
    page.goto(write_page(tmp_path, "Base;;;wS1" if game == "hive" else sample(game)).as_uri())
    at_frame(page, 0)
    page.keyboard.press("ArrowRight")
    page.locator("#board").hover()
    expect(page.locator("#caption.pointed")).to_contain_text(words)


def test_keys_and_mouse_play_step_and_scrub(page, tmp_path):
    page.goto(write_page(tmp_path, sample("hive")).as_uri() + "#at=3")
    at_frame(page, 3)
    counter = page.locator("#counter")
    for key, move in [
        ("ArrowRight", 4),
        ("Shift+ArrowRight", 14),
        ("ArrowLeft", 13),
        ("PageUp", 3),
    ]:
        page.keyboard.press(key)
        expect(counter).to_have_text(f"move {move} / 30")
    for button, move in [("End", 30), ("Step back", 29), ("Start", 0), ("Step forward", 1)]:
        page.get_by_role("button", name=button, exact=True).click()
        expect(counter).to_have_text(f"move {move} / 30")
    for part, move in [("#scrub", 15), ("#moves button >> nth=6", 7), (".plot >> nth=0", 15)]:
        page.locator(part).click()
        expect(counter).to_have_text(f"move {move} / 30")
    page.mouse.down()
    page.mouse.move(0, 0)
    page.mouse.up()
    expect(counter).to_have_text("move 0 / 30")
    page.locator("#play").click()
    expect(counter).not_to_have_text("move 0 / 30")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    page.locator("#play").blur()
    page.keyboard.type("+++ ")
    at_frame(page, 30)
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")


def test_a_file_of_games_with_one_that_breaks_the_rules(page, tmp_path):
    page.goto(write_page(tmp_path, "Base\nBase;;;wS1;bS1 wS1-;wQ bS1-").as_uri())
    expect(page.locator("#counter")).to_have_text("move 0 / 0")
    page.locator("#games").select_option(index=1)
    page.get_by_text("line 2: move 3").click()
    expect(page.locator("#counter")).to_have_text("move 2 / 2")


def test_a_long_run_is_filtered_and_a_forfeit_opens_with_its_cause_and_log(page, tmp_path):
    path = tmp_path / "a #1.html"
    run = write_run(tmp_path / "run", 6000)
    assert main(["ratings", str(run), f"--html={path}", "--replays=1"]) == 0
    page.set_viewport_size(PHONE)
    page.goto(path.as_uri())
    rows = page.locator("#games tbody tr")
    expect(rows).to_have_count(100)
    assert page.locator("#ratings tbody bdi").all_text_contents() == [*HOSTILE, "c"]
    assert fits_its_width(page)
    page.get_by_role("button", name="Later").click()
    expect(rows.first).to_contain_text("Game 101")
    page.locator("#crosstable tbody tr").last.get_by_role("button").first.click()
    expect(page.locator("#count")).to_have_text("2,000 of 6,000 games")
    page.locator("#outcome").select_option("forfeit")
    page.get_by_role("link").click()
    expect(page.locator(".notice.forfeit")).to_contain_text(HOSTILE[1])
    expect(page.locator("#logs pre")).to_have_text(HOSTILE[0])
    assert serious_findings(page) == []
    page.get_by_role("link", name="All games").click()
    expect(rows).to_have_count(1)
    expect(page.locator("#outcome")).to_have_value("forfeit")
    assert serious_findings(page) == []


def test_a_game_of_plain_rules_is_drawn_as_text(page, tmp_path, plain_games):
    fields = {"game": "boxes", "moves": ["|0", "^0"], "players": HOSTILE}
    record = json.dumps({"format": "entrant-game", "version": 1, **fields})
    page.goto(write_page(tmp_path, record).as_uri())
    first = at_frame(page, 0)
    page.keyboard.press("End")
    assert at_frame(page, 2) != first
    assert page.locator(".side bdi").all_text_contents() == HOSTILE


def test_fallbacks_lead_from_the_run_to_their_tracebacks(page, tmp_path):
    players = [failing_bots.Always, "random", "rival=random"]
    play_match("gomoku", players, 6, out=tmp_path, max_moves=7, time=5, setup="a1")
    assert main(["ratings", str(tmp_path), "--html", str(tmp_path / "run.html")]) == 0
    page.goto((tmp_path / "run.html").as_uri())
    page.locator("#outcome").select_option("fallback")
    expect(page.locator("#games small.bad")).to_have_text(["3 fallbacks"] * 4)
    page.locator("#games a").first.click()
    page.locator("#fallbacks summary").click()
    page.locator("#fallbacks details button").first.click()
    at_frame(page, 3)
    expect(page.locator("#fallbacks > div pre")).to_contain_text("KeyError: '<b>lost</b>'")
    assert serious_findings(page) == []


def test_gomoku_set_up_stones_are_there_from_the_start(page, tmp_path):
    pictures = []
    for stones in "", "AB[cc:fc]AW[aa]":
        page.goto(write_page(tmp_path, f"(;GM[4]{stones}PL[W];W[hh];B[gc])").as_uri())
        pictures.append(at_frame(page, 0))
    assert pictures[0] != pictures[1]
    page.keyboard.press("End")
    assert at_frame(page, 2) not in pictures
