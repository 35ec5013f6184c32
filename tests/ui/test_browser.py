"""The web app in headless Chromium, by real clicks. Any console message fails a test."""

import json
import shutil
from random import Random

import pytest
from accessibility import serious_findings
from web_app import App, fake

from entrant.api import new_game, play_match
from entrant.arena.games import replay_file
from entrant.arena.hive.frames import legal_steps

pytestmark = pytest.mark.browser
playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra browser")
expect = playwright.expect
expect.set_options(timeout=60_000)  # long enough for any machine

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
HOSTILE = "<img src=x onerror=document.title='hacked'>"
MISSED = f"(;GM[4]SZ[15]RU[4]PB[{HOSTILE}];B[hh]C[{HOSTILE}]"
MISSED += ";W[gh];B[ih];W[ac];B[jh];W[ae];B[kh];W[ag];B[oo])"
DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "game.txt"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--no-first-run", *(f"--disable-{each}" for each in QUIET)]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("ui")).joinpath("run").mkdir()
    return folder


@pytest.fixture(scope="module")
def app(folder):
    engines = f"gomoku:crash={fake('gomocup', 'crash')}", f"gomoku:rows={fake('gomocup', 'none')}"
    with App(folder, folder / "run", *(f"--engine={each}" for each in engines)) as app:
        yield app


class User:
    def __init__(self, browser, app, **device):
        self.page = browser.new_page(reduced_motion="reduce", **device)
        self.faults, self.board, self._url = [], self.page.locator("#board"), app.url
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", self.faults.append)
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("request", lambda r: r.url.startswith(app.url) or self.faults.append(r.url))

    def visit(self, address):
        self.page.goto(f"{self._url}#{address}")

    def start(self, game, side, **fields):
        self.visit("play/new")
        for radio in game, side:
            self.page.get_by_role("radio", name=radio).check()
        for label, value in fields.items():
            self.page.get_by_label(label, exact=True).select_option(value)
        self.press("Start")

    def at(self, ply):
        self.page.wait_for_selector(f'#board[data-ply="{ply}"][aria-busy="false"]')

    def place(self, spot):
        return self.board.evaluate("(board, s) => (({x, y}) => ({x, y}))(board.placeOf(s))", spot)

    def click(self, *spots):
        for spot in spots:
            box, place = self.board.bounding_box(), self.place(spot)
            self.page.mouse.click(box["x"] + place["x"], box["y"] + place["y"])

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def sees(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text)

    def moves(self):
        return [
            text.partition(" ")[2]
            for text in self.page.locator("#moves button").all_text_contents()
        ]

    def save(self, folder):
        self.press("Save")
        with self.page.expect_download() as download:
            self.press("Download")
        download.value.save_as(path := folder / download.value.suggested_filename)
        self.press("Close")
        return path

    def leave(self):
        assert self.page.locator("main img").count() == 0
        self.page.close()
        assert self.faults == []


@pytest.fixture
def user(browser, app):
    yield (user := User(browser, app, viewport={"width": 1366, "height": 768}))
    user.leave()


def test_a_whole_game_of_gomoku_with_a_hint_an_undo_a_reload_and_a_saved_record(user, tmp_path):
    user.start("Gomoku", "Black", Rule="renju", Opponent="rows", Clock="1800+20")
    for turn, spot in enumerate(["6,7", "8,7", "7,6", "7,8"]):
        user.at(2 * turn)
        user.click(spot)
    user.at(8)
    user.click("7,7")
    user.sees("#caption", "h8 is forbidden to Black: double three")
    user.press("Hint")
    user.sees("#caption", "Hint: e1")
    user.press("Undo")
    user.at(6)
    user.page.reload()
    for turn, spot in enumerate(["3,0", "7,7", "9,7", "10,7"], 3):
        user.at(2 * turn)
        user.click(spot)
    user.sees("#status", "Black wins: five in a row")
    (game,) = replay_file(str(user.save(tmp_path)))
    assert (game.facts["result"], game.facts["rule"], game.difference) == (
        "black wins",
        "renju",
        None,
    )
    assert serious_findings(user.page) == []


def test_a_whole_game_of_hive_and_its_analysis(user, tmp_path):
    """The person crowds their own queen, so that the game is short."""
    user.start("Hive", "White", Expansions="Base+MLP", Level="Medium")
    board, random = new_game("hive", variant="Base+MLP"), Random(1)
    board.repetition_draws = True

    def crowd(step):
        after = board.copy()
        after.play(step["move"])
        homes = [cell for cell, stack in after.stacks().items() if "wQ" in stack]
        gaps = [(q - x, r - y) for q, r in after.stacks() for x, y in homes]
        return sum(max(abs(q), abs(r), abs(q + r)) <= 1 for q, r in gaps), random.random()

    while not board.over:
        user.at(board.ply)
        step = max(legal_steps(board), key=crowd)
        user.click(step["from"], step["to"]) if step["to"] else user.press("pass")
        board.play(step["move"])
        if not board.over:
            user.at(board.ply + 1)
            board.play(user.moves()[-1])
    user.sees("#status", "queen surrounded")
    assert replay_file(str(user.save(tmp_path)))[0].state.history == board.history
    user.press("Analyse")
    user.at(board.ply)
    user.page.keyboard.press("ArrowLeft")
    user.sees("#headline", "wins in")
    expect(user.page.locator("#bar")).to_have_attribute("aria-valuenow", "0")


def test_a_pasted_record_is_reviewed_retried_varied_saved_and_reloaded(user, tmp_path):
    user.visit("games")
    user.press("Open a record")
    user.page.get_by_role("textbox").fill(MISSED)
    user.press("Open the text")
    user.at(9)
    user.sees(".players", HOSTILE)
    user.sees(".comment", HOSTILE)
    user.page.get_by_label("Review time").select_option("0.1")
    user.press("Review the game")
    user.sees(".note", "o15 was a missed win")
    assert serious_findings(user.page) == []
    user.press("Retry")
    user.at(8)
    user.click("13,13")
    user.sees("#review .status", "n14 is a missed win")
    user.at(8)
    user.click("11,7")
    user.sees("#review .status", "l8 is a good move")
    user.press("Done")
    user.page.keyboard.press("ArrowLeft")
    user.sees("#headline", "Black wins in 1")
    user.sees("#effort", "done")
    plain = user.board.evaluate("board => board.toDataURL()")
    user.page.locator(".line button").first.hover()
    user.page.wait_for_function("plain => board.toDataURL() !== plain", arg=plain)
    assert "missed win" in user.save(tmp_path).read_text()
    user.page.reload()
    user.sees(".variation", "l8")
    expect(user.page.locator('#moves [data-mark="missed win"]').last).to_contain_text("o15")


def test_a_position_is_set_up_and_played_from_by_keyboard(user):
    user.visit("analyse/new")
    user.at(0)
    user.press("Set up")
    user.page.get_by_role("radio", name="Gomoku").check()
    for spot in "3,7", "4,7", "5,7", "6,7":
        user.at(0)
        user.click(spot)
    user.press("Analyse")
    user.sees("#headline", "Black wins in 1")
    user.press("Play from here")
    user.at(0)
    user.board.focus()
    for key in "ArrowLeft", "Enter":
        user.page.keyboard.press(key)
    user.sees("#caption", "g8 is taken")
    for key in "ArrowRight", "Enter":
        user.page.keyboard.press(key)
    user.sees("#status", "Black wins")


def test_on_a_phone_an_engine_crashes_and_the_server_restarts_and_the_game_stays(browser, app):
    user = User(
        browser, app, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True
    )
    user.start("Gomoku", "Black", Opponent="crash")
    user.at(0)
    user.board.tap(position=user.place("7,7"))
    user.sees("#caption", "Tap again")
    user.board.tap(position=user.place("7,7"))
    user.sees("#status", "crash exited with status 3")
    assert user.page.evaluate("document.documentElement.scrollWidth <= 360")
    user.page.goto("about:blank")
    app.stop()
    app.start()
    user.page.goto(f"{app.url}#play")
    user.sees("#status", "crash exited with status 3")
    user.at(1)
    assert user.moves() == ["h8"]
    for _ in "asking", "confirming":
        user.press("Resign")
    user.sees("#status", "White wins: resignation")
    user.leave()


def test_a_piece_is_dragged_by_mouse_and_by_finger_in_a_dropped_record(browser, app):
    user = User(browser, app, viewport={"width": 390, "height": 500}, has_touch=True)
    user.visit("games")
    user.sees("main", "Open a record")
    user.page.evaluate(DROP, "Base;InProgress;White[2];wS1;bG1 -wS1")
    user.at(2)

    def point(spot):
        box, place = user.board.bounding_box(), user.place(spot)
        return {axis: box[axis] + place[axis] for axis in "xy"}

    user.page.mouse.move(**point("wQ"))
    user.page.mouse.down()
    user.page.mouse.move(**point("1,0"))
    user.page.mouse.up()
    user.at(3)
    tools = user.page.context.new_cdp_session(user.page)
    for kind, *spots in ("Start", "bQ"), ("Move", "0,0"), ("Move", "-2,0"), ("End",):
        touch = {"type": f"touch{kind}", "touchPoints": [*map(point, spots)]}
        tools.send("Input.dispatchTouchEvent", touch)
    user.at(4)
    assert user.moves()[2:] == ["wQ wS1-", "bQ -bG1"]
    user.leave()


def test_two_engines_are_watched(user):
    user.start("Gomoku", "Watch", Width="5", Height="5")
    user.page.locator("#moves button").nth(1).wait_for()
    user.press("Pause")
    user.sees("#status", "Paused")


def test_a_live_run_is_followed_and_a_game_opens_in_its_replay(user, folder, tmp_path):
    play_match("gomoku", ["a=default", "b=random"], games=4, depth=1, sprt="0,50", out=tmp_path)
    header, *games = (tmp_path / "journal.jsonl").read_text().splitlines(keepends=True)
    user.visit("runs")
    user.sees("main", "Waiting for this run")
    for record in tmp_path.glob("game-*"):
        shutil.copy(record, folder / "run")
    with (folder / "run" / "journal.jsonl").open("w", buffering=1) as journal:
        journal.write(header + games[0])
        user.sees("#progress", "1 of 4 games")
        journal.writelines(games[1:])
    user.sees("#progress", "Finished, with 4 games")
    user.sees(
        "#sprt", f"LLR {json.loads((tmp_path / 'results.json').read_text())['sprt']['llr']:.2f}"
    )
    assert serious_findings(user.page) == []
    user.page.get_by_role("link", name="Game 4").click()
    expect(user.board).to_have_attribute("data-frame", "0")
