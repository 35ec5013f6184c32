"""The web app's server, as its page uses it, and what it refuses."""

import base64
import json
import time

import psutil
import pytest
from tornado.httpclient import HTTPClientError
from web_app import GOMOKU, HIVE, PATIENCE, App, Page, fake

from entrant.api import play_match
from entrant.arena.games import replay_file
from entrant.base.limits import MAX_UPLOAD_BYTES
from entrant.ui.games import UI
from entrant.ui.guards import Guard
from entrant.ui.runs import AllRuns, Run, runs_in

SECRET = "a1b2c3d4"
RAISER = "class Raiser:\n    def choose(self, board, turn):\n        raise KeyError('cheese')\n"
THREES = ["6,7", "0,0", "8,7", "0,2", "7,6", "0,4", "7,8", "0,6"]
MISSED = ["7,7", "6,7", "8,7", "0,2", "9,7", "0,4", "10,7", "0,6", "14,14"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ui")
    (folder / "given.txt").write_text("h8i9h9\n")
    (folder / "secret.txt").write_text(SECRET)
    (folder / "raiser.py").write_text(RAISER)
    (folder / "run").mkdir()
    return folder


@pytest.fixture(scope="module")
def app(folder):
    engines = {
        "hive:crash": fake("uhp", "crash"),
        "hive:cheat": fake("uhp", "cheat"),
        "hive:hang": fake("uhp", "hang"),
        "hive:other": fake("uhp", "none"),
        "gomoku:crash": fake("gomocup", "crash"),
        "gomoku:raiser": f"{folder}/raiser.py:Raiser",
        "gomoku:random": "random",
    }
    flags = [f"--engine={name}={spec}" for name, spec in engines.items()]
    with App(folder, folder / "given.txt", folder / "run", *flags) as app:
        yield app


@pytest.fixture
def page(app):
    yield (page := Page(app))
    page.close()


def eventually(condition):
    until = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < until
        time.sleep(0.05)


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "192.0.2.1", "a@[::1]"])
def test_a_wrong_host_is_refused(app, host):
    assert app.fetch("/", Host=f"localhost:{app.port}").status == 200
    assert app.fetch("/", Host=f"{host}:{app.port}").status in (400, 403)
    with pytest.raises(HTTPClientError):
        Page(app, Host=host, Origin=f"http://{host}")


@pytest.mark.parametrize("origin", ["http://evil.example", "http://127.0.0.1:1", "null", None])
def test_a_wrong_origin_is_refused(app, origin):
    with pytest.raises(HTTPClientError, match="403"):
        Page(app, Origin=origin)
    assert app.fetch("/upload", b"h8", **{"Origin": origin} if origin else {}).status == 403


def test_another_site_may_only_link_to_the_front_page(app):
    def status(path, use):
        return app.fetch(path, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest=use).status

    assert status("/", "document") == 200
    refused = status("/", "iframe"), status("/app.js", "script"), status("/files/0/0", "document")
    assert refused == (403, 403, 403)


def test_a_missing_or_wrong_token_is_refused(tmp_path):
    with App(tmp_path, "--token=open sesame") as app:
        paths = "/", "/app.js", "/?token=open", "/?token=%ff"
        assert {app.fetch(path).status for path in paths} == {401}
        assert app.fetch("/upload", b"h8", Origin=app.origin).status == 401
        with pytest.raises(HTTPClientError, match="401"):
            Page(app)
        cookie = app.fetch(app.url.removeprefix(app.origin)).getheader("Set-Cookie")
        assert "HttpOnly" in cookie
        page = Page(app, Cookie=cookie.partition(";")[0])
        assert page.ask("position", HIVE)["mover"] == 0
        page.close()


def test_with_a_token_any_address_is_a_host_but_no_unknown_name():
    def refusal(host):
        return Guard("0.0.0.0", "t").refusal({"Host": host}, b"t", acts=False, front_page=True)

    assert refusal("192.0.2.1:80") is None
    assert refusal("evil.example").status == 403


def test_an_oversize_upload_is_refused_unread(app):
    length = str(MAX_UPLOAD_BYTES + 1)
    response = app.fetch("/upload", b"", Origin=app.origin, Content_Length=length)
    assert (response.status, "limit of 16 MB" in response.text) == (413, True)


def test_no_path_leads_outside_the_given_files(app, page, folder):
    secret = folder / "secret.txt"
    paths = "/../secret.txt", f"/{secret}", "/%2e%2e/server.py", "/files/../0", "/files/1/0"
    for path in *paths, "/files/0/1", "/runs/0/1", "/runs/1/1", "/runs/f/1":
        assert app.fetch(path).status == 404, path
    for key in str(secret), "../secret", "1":
        assert "is no file that was given" in page.ask("open", key=key, number=0)
        assert "names no game" in page.ask("fetch", key=key)
        assert "names no game" in page.ask("forget", key=key)
    assert "was given at start-up" in page.ask("move", HIVE, engine=fake("uhp"), seconds=1)
    key = app.upload("../secret.txt", b"h8h9")
    assert page.ask("listing", key=key, first=0)["count"] == 1
    assert secret.read_text() == SECRET
    assert [step["name"] for step in page.ask("open", key="0", number=0)["moves"]][-1] == "h9"


@pytest.mark.parametrize(
    ("place", "engine", "words"),
    [
        (HIVE, "crash", "crash exited with status 1; stderr ends: out of cheese"),
        (HIVE, "cheat", "cheat moved illegally"),
        (GOMOKU, "crash", "crash exited with status 3"),
        (GOMOKU, "raiser", "KeyError"),
    ],
)
def test_an_engine_that_fails_gives_a_message_and_play_goes_on(page, place, engine, words):
    assert words in page.ask("move", place, engine=engine, seconds=30)
    assert page.ask("move", place, engine="entrant", level="Beginner", seconds=1)["side"] == 0


def test_closing_the_page_ends_its_searches(app):
    page, server = Page(app), psutil.Process(app.process.pid)

    def programs():
        children = psutil.process_iter(["ppid", "cmdline"])
        return [
            c
            for c in children
            if c.info["ppid"] == server.pid and "hang" in (c.info["cmdline"] or ())
        ]

    def is_idle():
        before = sum(server.cpu_times()[:2])
        time.sleep(0.3)
        return sum(server.cpu_times()[:2]) == before

    page.send("move", HIVE, engine="hang", seconds=3000)
    page.send("analyse", GOMOKU, moves=["7,7"], engine="entrant", lines=3, seconds=3000)
    assert page.read()["news"]
    eventually(programs)
    page.close()
    eventually(lambda: not programs())
    eventually(is_idle)


def test_analysis_gives_distinct_lines_and_other_engines_give_one(page):
    search = {"engine": "entrant", "lines": 3, "seconds": 3000}
    number = page.send("analyse", GOMOKU, search, moves=["7,7", "8,8"])
    while len(lines := page.read()["news"]) < 3:
        pass
    assert len({line["steps"][0]["to"] for line in lines}) == 3
    page.write(json.dumps({"cancel": number}))
    assert page.ask("analyse", GOMOKU, search, moves=MISSED[:8], lines=1) is None
    best = page.news[-1][0]
    assert (best["steps"][0]["to"], best["win_in"], best["win_rate"]) == ("11,7", 1, 1)
    for place, engine in (HIVE, "other"), (GOMOKU, "random"):
        assert page.ask("analyse", place, engine=engine, lines=3, seconds=0.2) is None
        ((line,),) = page.news[-1:]
        assert line["win_rate"] is None and line["steps"][0] in page.ask("position", place)["legal"]


@pytest.mark.parametrize(
    ("place", "moves", "spots", "reason"),
    [
        (GOMOKU, THREES, ("7,7", None), "h8 is forbidden to Black: double three"),
        (GOMOKU, THREES, ("0,0", None), "a1 is taken"),
        (HIVE, [], ("wQ", None), "the queen cannot be placed on the first turn"),
        (HIVE, [], ("bA", None), "it is White's turn"),
        (HIVE, [], ("wA", "3,3"), "the first piece goes in the middle"),
        (HIVE, ["wS1", "bS1 wS1-"], ("wA", "2,0"), "touches only its own colour"),
        (HIVE, ["wS1", "bS1 wS1-"], ("wA", "5,0"), "a piece must touch the hive"),
        (HIVE, ["wS1", "bS1 wS1-"], ("0,0", None), "before its side's queen is placed"),
        (HIVE, ["wS1", "bS1 wS1-", "wQ -wS1", "bQ bS1-"], ("0,0", None), "split the hive"),
    ],
)
def test_a_refused_move_has_its_reason(page, place, moves, spots, reason):
    assert reason in page.ask("objection", place, {"from": spots[0], "to": spots[1]}, moves=moves)


def test_a_review_is_saved_and_each_format_reads_back(page, tmp_path):
    assert page.ask("review", GOMOKU, moves=MISSED, engine="entrant", seconds=0.02) is None
    reviews = [item["review"] for news in page.news for item in news]
    assert (reviews[0]["ply"], reviews[0]["mark"], len(reviews)) == (9, "missed win", 9)
    sheet = {"setup": GOMOKU["setup"], "moves": MISSED, "reviews": reviews, "names": ["A]", "B"]}
    for name in "a.sgf", "a.psq", "a.rec", "a.pos", "a.lib", "a.txt":
        saved = page.ask("export", game="gomoku", name=name, sheets=[sheet])
        (tmp_path / name).write_bytes(base64.b64decode(saved["base64"]))
        assert replay_file(str(tmp_path / name))[0].state.history == MISSED
        assert (f"{name}: leaves out the review" in saved["warnings"]) == (name != "a.sgf")
    assert "missed win" in (tmp_path / "a.sgf").read_text()


@pytest.mark.parametrize(
    ("place", "lines"),
    [
        (GOMOKU, [["7,7", "6,6", "8,8"], ["7,7", "6,6", "9,9"], ["7,7", "8,7", "1,1"], ["0,0"]]),
        (HIVE, [["wS1", "bG1 -wS1", "wQ wS1-"], ["wS1", "bA1 wS1-", "wQ -wS1"], ["wG1"]]),
    ],
)
def test_variations_are_saved_as_one_sgf_tree_and_open_again(app, page, place, lines):
    comment = "é (;B[aa\\] :)"
    sheets = [{"setup": place["setup"], "moves": m, "comments": {len(m): comment}} for m in lines]
    saved = page.ask("export", game=place["game"], name="a.sgf", sheets=sheets)
    key = app.upload("a.sgf", base64.b64decode(saved["base64"]))
    assert page.ask("listing", key=key, first=0)["count"] == 1
    main = page.ask("open", key=key, number=0)
    for game, line in zip([main, *main["variations"]], lines, strict=True):
        assert [step["move"] for step in game["moves"]] == line
        assert (game["comments"], game["warnings"]) == ({str(len(line)): comment}, [])


@pytest.mark.parametrize(
    ("others", "count", "warning"),
    [
        ("(;B[aa])", 0, "The variations are left out: move 2 is not B's"),
        ("(;W[aa])" * 501, 500, "Only the first 500 variations are shown."),
    ],
    ids=["unreadable", "too many"],
)
def test_variations_that_are_left_out_are_told_of(app, page, others, count, warning):
    key = app.upload("a.sgf", f"(;GM[4]SZ[15]RU[0];B[hh](;W[gg]){others})".encode())
    main = page.ask("open", key=key, number=0)
    assert (len(main.get("variations", ())), main["warnings"]) == (count, [warning])


def test_all_matches_are_put_together_game_by_game(tmp_path):
    class First:
        def choose(self, board, turn):
            return board.legal_moves()[0]

    for name, game in ("a", "gomoku"), ("b", "hive"), ("c", "gomoku"):
        short = {"size": 5} if game == "gomoku" else {"max_moves": 8}
        play_match(game, {name: First, "rival": First}, 2, out=tmp_path / name, **short)
    views = AllRuns(runs_in(tmp_path)).view()["views"]
    assert [(v["game"], v["results"]["games"]) for v in views] == [("gomoku", 4), ("hive", 2)]


def test_two_pages_that_change_one_game_both_keep_their_version(page):
    def keep(key, stamps, text):
        return page.ask("keep", key=key, stamps=stamps, summary={}, content={"text": text})

    key = "0123456789ab"
    assert keep(key, ["", "a"], "first") == keep(key, ["a", "b"], "mine") == key
    other = keep(key, ["a", "c"], "theirs")
    texts = [page.ask("fetch", key=each)["content"]["text"] for each in (key, other)]
    assert texts == ["mine", "theirs"]


def test_a_malformed_request_gets_an_error_and_junk_closes_the_socket(page):
    for fields in {"moves": 3}, {"moves": [None]}, {"setup": []}, {"game": "nero"}, {"game": {}}:
        answer = page.ask("position", HIVE, fields)
        assert answer.startswith("error: ") and "entrant failed" not in answer
    assert "above 0" in page.ask("move", HIVE, engine="entrant", seconds=float("nan"))
    assert "no level" in page.ask("move", HIVE, engine="entrant", level="x", seconds=1)
    page.write("[" * 100_000)
    assert page.read() is None and page.socket.close_code == 1008


def test_a_bad_upload_is_named_as_the_user_knows_it(app, page):
    answer = page.ask("listing", key=app.upload("notes.sgf", b"(;GM[4]SZ[15];B[h"), first=0)
    assert answer.startswith("error: notes.sgf: ") and "entrant-ui-" not in answer


def test_a_training_run_is_followed_from_before_its_start(tmp_path):
    run = Run(tmp_path)
    assert run.view() == {"kind": "waiting"}
    header = {"format": "entrant-training-journal", "version": 1, "kind": "hive fit"}
    (tmp_path / "journal.jsonl").write_text(json.dumps(header) + "\n")
    assert run.view() == {"kind": "training", "title": "hive fit", "curves": {}}
    history = [{"at": 1, "loss": 0.5}, {"at": 2, "loss": 0.25, "elo": 7}]
    (tmp_path / "checkpoint.json").write_text(
        json.dumps({"version": 1, "seconds": 3, "history": history})
    )
    assert run.view()["curves"] == {"loss": [(1, 0.5), (2, 0.25)], "elo": [(2, 7)]}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--listen=0.0.0.0:0"], "needs a token"),
        (["absent.sgf"], "absent.sgf: No such file"),
        (["--engine=kore:a=default"], "kore has no board in the browser"),
        (["--engine=hive:entrant=random"], "two engines of hive are named 'entrant'"),
        (["--engine=hive:a=absent.json"], "absent.json"),
        (["--option=a:level=Easy"], "no --engine is named 'a'"),
    ],
)
def test_bad_arguments_get_one_line(run, tmp_path, monkeypatch, flags, words):
    monkeypatch.delenv("ENTRANT_TOKEN", raising=False)
    status, out, error = run("ui", "--no-browser", "--keep", tmp_path, *flags)
    assert (status, out, error.count("\n")) == (2, "", 1) and words in error


def test_a_game_that_gives_only_its_rules_has_a_board(plain_games):
    part = UI.of("connect4")
    moves = part.start({}).legal_moves()[:2] * 4
    position = part.position(part.board_after({}, moves[:6]), {})
    assert (len(position["legal"]), position["over"]) == (7, None)
    assert part.position(part.board_after({}, moves[:7]), {})["over"]["winner"] == 0
