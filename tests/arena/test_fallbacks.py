"""No result hides that an engine stood in for its bot."""

import json
import os
import shlex
from pathlib import Path

import failing_bots
import pytest
from bundles import bundle, check
from engine_process import ENTRANT
from in_process import entrant
from pages import data_of
from servers import listener

from entrant.api import Limit, open_engine, play_match
from entrant.arena import planning
from entrant.arena.checks import checks_of
from entrant.arena.fallbacks import FallbackFile
from entrant.arena.in_process import InProcessEngine, line_responder
from entrant.arena.referee import Outcome
from entrant.bots.user import config_of
from entrant.engines.gomoku.board import Board
from entrant.protocol.halite.frames import FrameReader
from entrant.protocol.host.fallbacks import MAX_DETAILED, MAX_TRACEBACK_CHARS, Fallback

slow = pytest.mark.slow
SHORT = {
    "gomoku": ["--size", 9, "--max-moves", 8, "--setup", "a1", "--time", 5],
    "hive": ["--max-moves", 8, "--setup", "Base", "--time", 5],
    "halite": ["--size", 8, "--turn-limit", 6],
    "kore": ["--steps", 6],
    "nero": ["--max-ticks", 6, "--time", 5],
    "connect4": ["--max-moves", 6, "--setup", "", "--time", 5],
}
SECOND_MOVE = {"gomoku": 5, "hive": 3, "halite": 2, "kore": 1, "nero": 2, "connect4": 3}
GAMES = [game if game == "gomoku" else pytest.param(game, marks=slow) for game in SHORT]
ZERO = "ZeroDivisionError: division by zero"


def spec(name):
    return f"{failing_bots.__file__}:{name}"


def match(out, game, player, *flags, games=1, **options):
    words = [f"bad={player}", "random", "--games", games, *SHORT[game], *flags]
    done = entrant("match", game, *words, "--out", out, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["players"][0], done.stderr


def details(out, game=1):
    header, *lines = (out / f"game-{game:04}-fallbacks.jsonl").read_text().splitlines()
    assert json.loads(header) == {"format": "entrant-fallbacks", "version": 1}
    return list(map(json.loads, lines))


def record_in(out):
    return next(path for path in sorted(out.glob("game-0001.*")) if path.suffix != ".psq")


def only(game, *names):
    return ["--skip", ",".join(name for name in checks_of(game) if name not in names)]


@pytest.mark.parametrize("game", GAMES)
def test_one_failure_is_reported_whatever_is_printed_after_it(tmp_path, plain_games, game):
    player, told = match(tmp_path, game, spec("Second"))
    assert (player["fallbacks"], player["games_with_warnings"], player["forfeits"]) == (1, 1, 0)
    (found,) = details(tmp_path)
    facts = [found[key] for key in ("game", "seat", "cause", "move", "message")]
    assert facts == [1, 1, "raised", SECOND_MOVE[game], ZERO]
    assert "return 1 / 0" in found["traceback"] and "watchdog" not in found["traceback"]
    assert found["position"] and f"  bad: {ZERO}" in told
    if game == "gomoku":
        size, rule, moves = found["position"].split()
        assert (size, rule, Board(moves, size=9).ply) == ("9x9", "freestyle", found["move"] - 1)
    if game == "halite":
        reader = FrameReader(iter(found["position"].split("\n")))
        assert [reader.read_frame().turn for _ in range(2)][1] == found["move"]
    page = tmp_path / "page.html"
    assert ZERO in entrant("replay", record_in(tmp_path), "--html", page).stderr
    (shown,) = data_of(page)["games"][0]["fallbacks"]
    assert (shown["move"], shown["traceback"]) == (found["move"], found["traceback"])


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("bot", ["Second", pytest.param("Unready", marks=slow)])
def test_strict_makes_it_a_forfeit_whose_record_verifies(tmp_path, plain_games, game, bot):
    player, told = match(tmp_path, game, spec(bot), "--strict")
    assert (player["forfeits"], player["losses"]) == (1, 1)
    assert "--strict" in told.splitlines()[-1]  # in the command that repeats it
    assert told.count('failing_bots.py", line') == (2 if bot == "Second" else 1)  # only once
    page = tmp_path / "page.html"
    alone = record_in(tmp_path).rename(tmp_path / f"alone{record_in(tmp_path).suffix}")
    assert entrant("replay", alone, "--verify", "--html", page).returncode == 0
    (notice,) = data_of(page)["games"][0]["notices"]
    assert notice["kind"] == "forfeit" and "--strict allows no fallback" in notice["text"]
    assert (ZERO if bot == "Second" else "no book") in notice["text"]


@pytest.mark.parametrize(
    ("bot", "cause", "moves"),
    [("Illegal", "illegal", 1), ("Reports", "raised", 1), ("Unready", "new_game", 0)],
)
def test_each_cause_of_a_bot_in_this_process(tmp_path, bot, cause, moves):
    players = [getattr(failing_bots, bot), "random"]
    results = play_match("gomoku", players, 2, out=tmp_path, size=9, max_moves=10, time=5)
    mine, rival = results["players"]
    assert (mine["fallbacks"], mine["games_with_warnings"]) == (2 * moves, 2)
    assert (rival["fallbacks"], rival["games_with_warnings"]) == (0, 0)
    assert {(each["cause"], each["seat"]) for each in details(tmp_path, 2)} == {(cause, 2)}


@slow
@pytest.mark.parametrize("game", SHORT)
def test_an_overrun_says_where_the_bot_was(tmp_path, plain_games, game):
    patience = ["--overage", 10] if game == "kore" else ["--margin", 30]
    player, _ = match(tmp_path, game, spec("Sleeps"), "--time", 0.5, *patience)
    first = next(each for each in details(tmp_path) if each["move"] == SECOND_MOVE[game])
    assert player["fallbacks"] >= 1 and first["cause"] == "overran"
    assert first["traceback"].endswith("in fail") and "attempt.py" not in first["traceback"]


@slow
def test_a_command_that_runs_our_engine_reports_and_cannot_forge(tmp_path):
    for name, count in ("Second", 1), ("Forger", 0):
        command = shlex.join([*ENTRANT, "engine", "gomoku", "--bot", spec(name)])
        player, _ = match(tmp_path / name, "gomoku", command)
        assert (player["fallbacks"], player["games_with_warnings"]) == (count, count)


def test_an_engine_that_sends_no_reports_is_judged_by_its_warnings():
    outcome = Outcome([1, 0], "five", {}, [[], []], "", reporting={1})
    outcome.stderr = dict.fromkeys((0, 1), "entrant: warning: the bot failed:\n")
    assert [outcome.warned(seat) for seat in (0, 1)] == [True, False]


def test_swap2_reports_too(monkeypatch):
    monkeypatch.setattr("entrant.bots.gomoku.balance.DEFAULT_MODEL", "absent")  # as in a bundle
    config = config_of(failing_bots.Always)
    engine = InProcessEngine(lambda warn: line_responder("gomoku", config, warn))
    engine.send("START 15\nSWAP2BOARD\nDONE\nSWAP2BOARD\n7,7\n8,8\n9,7\nDONE")
    found = [(each.cause, each.move) for each in engine.take_fallbacks()]
    assert found == [("raised", 1), ("raised", 4)]


def test_tables_pages_and_verdicts_show_a_bot_that_always_raises(tmp_path):
    flags = ["--sprt", "0,200", "--max-moves", 60, "--size", 15]
    player, _ = match(tmp_path, "gomoku", spec("Always"), *flags, games=2)
    assert player["fallbacks"] == player["moves"] > 0
    text = entrant("ratings", tmp_path, "--html", tmp_path / "run.html").stdout
    heading = text.splitlines()[0]
    row = next(line for line in text.splitlines() if " bad " in f" {line}")
    assert row[: heading.index("fallbacks") + len("fallbacks")].endswith(f" {player['moves']}")
    assert "this rests on 2 games in which fallbacks stood in" in text
    games = data_of(tmp_path / "run.html")["games"]
    assert sum(sum(game[5].values()) for game in games) == player["moves"]
    assert "<b>lost" not in (tmp_path / "run-games" / "game-0001.html").read_text()


@slow
def test_details_are_capped_but_counts_are_not(tmp_path):
    players = [failing_bots.Always, "random"]
    results = play_match("hive", players, 2, out=tmp_path, max_moves=40, time=5, setup="Base")
    found = details(tmp_path, 1) + details(tmp_path, 2)
    assert len(found) == results["players"][0]["fallbacks"] > 2 * MAX_DETAILED
    assert sum(bool(each["traceback"]) for each in found) == 2 * MAX_DETAILED


def test_a_journal_without_counts_still_opens(tmp_path):
    match(tmp_path, "gomoku", spec("Second"))
    header, line = (tmp_path / "journal.jsonl").read_text().splitlines()
    entry = {key: value for key, value in json.loads(line).items() if key != "fallbacks"}
    (tmp_path / "journal.jsonl").write_text(f"{header}\n{json.dumps(entry)}\n")
    player = json.loads(entrant("ratings", tmp_path, "--json").stdout)["players"][0]
    assert (player["fallbacks"], player["games_with_warnings"]) == (0, 1)


def test_the_file_passes_over_nonsense_and_is_removed():
    file, good = FallbackFile(), Fallback("raised", 3, "a\x1b\nb", "", "x" * 10**5)
    line = json.dumps(good._asdict()).encode()
    with open(file.path, "ab", buffering=0) as engine:
        engine.write(b'\xff\n[]\n{"cause": "raised", "move": -1, "message": ""}\n' + line[:9])
        assert file.take() == []
        engine.write(line[9:] + b"\n")
        file.empty()
        assert os.path.getsize(file.path) == 0
        engine.write(line + b"\n")
    file.close()
    first, second = file.take()
    assert first == second and (first.message, len(first.traceback)) == (
        "a? b",
        MAX_TRACEBACK_CHARS,
    )
    assert not os.path.exists(file.path)


@slow
def test_a_remote_failure_is_reported_as_a_local_one(tmp_path):
    with listener("serve", "--bot", f"gomoku:mine={spec('Second')}") as server:
        player, told = match(tmp_path, "gomoku", f"rpc://{server.address}?bot=mine")
        call = server.client().call
        table = call("open", "gomoku", {"bot": "mine"})
        replies = [call("think", table, {"seconds": 5}) for _ in range(2)]
    assert (player["fallbacks"], player["games_with_warnings"]) == (1, 1) and ZERO in told
    (found,) = details(tmp_path)
    assert (found["cause"], found["move"], found["message"]) == ("raised", 5, ZERO)
    assert 'File "failing_bots.py"' in found["traceback"]
    assert "fallbacks" not in replies[0] and replies[1]["fallbacks"][0]["message"] == ZERO
    assert str(Path(failing_bots.__file__).parent) not in str(replies)


@pytest.mark.parametrize(
    ("game", "bot", "name", "line"),
    [
        ("gomoku", "Always", "five", "raise KeyError"),
        ("kore", "AfterThirty", "four-players", '{}["late"]'),
        ("gomoku", "AfterThirty", "long-game", '{}["late"]'),
        ("hive", "AfterThirty", "long-game", '{}["late"]'),
        pytest.param("hive", "Always", "depth", "raise KeyError", marks=slow),
        pytest.param("halite", "Second", "solo", "return 1 / 0", marks=slow),
        pytest.param("nero", "BrokenAgent", "dead-units", "sensors[99]", marks=slow),
        pytest.param("connect4", "Always", "depth", "raise KeyError", marks=slow),
        pytest.param("connect4", "Second", "long-game", "return 1 / 0", marks=slow),
        pytest.param("gomoku", "Sleeps", "games", "in fail", marks=slow),
    ],
)
def test_check_fails_and_shows_the_traceback(plain_games, game, bot, name, line):
    done = entrant("check", game, spec(bot), *only(game, name))
    assert done.returncode == 1 and done.stdout.startswith(f"FAIL {name}: the bot failed")
    assert line in done.stdout.partition("\n")[2]


@slow
def test_bundle_and_check_show_the_traceback(tmp_path):
    def write(turn):
        method = f"def choose(self, state, turn): return 1 / (state.turn - {turn}) and ''"
        (tmp_path / "bot.py").write_text(f"class Bot:\n    {method}\n")
        return "--bot", f"{tmp_path}/bot.py:Bot"

    done = entrant("bundle", "halite", "--target", "halite", *write(2), "-o", tmp_path / "bot.zip")
    *trace, line = done.stderr.splitlines()
    assert done.returncode == 2 and ZERO in line and "Traceback" not in line and trace[-1] == ZERO
    _, failed = check("halite", bundle(tmp_path / "bot.zip", "halite", "halite", *write(300)))
    assert list(failed) == ["game"] and f"{ZERO} (move 300)\nTraceback" in failed["game"]


@slow
@pytest.mark.parametrize("bot", ["Second", "Sleeps"])
def test_tuning_stops_with_the_traceback(tmp_path, bot):
    (tmp_path / "params.json").write_text('{"x": 5}')
    flags = ["--player", spec(bot), "--params", tmp_path / "params.json", "--size", 9]
    done = entrant("train", "gomoku", "tune", *flags, "--time", 0.5, "--out", tmp_path / "run")
    assert done.returncode == 2 and "in fail" in done.stderr
    assert done.stderr.endswith("tuning would measure its fallbacks\n")
    assert len((tmp_path / "run" / "journal.jsonl").read_text().splitlines()) == 1


@slow
@pytest.mark.parametrize("student", [[], ["--student", "random"]])
def test_gathering_stops_with_the_traceback(tmp_path, student):
    flags = ["--expert", spec("Second"), *student, "--games", 1, *SHORT["halite"]]
    done = entrant("train", "halite", "gather", *flags, "--out", tmp_path)
    assert done.returncode == 2 and "return 1 / 0" in done.stderr


@slow
def test_full_logs_keep_everything_up_to_a_cap(tmp_path, monkeypatch):
    def log_of(folder, *flags):
        match(tmp_path / folder, "gomoku", spec("Talker"), *flags)
        return (tmp_path / folder / "game-0001-seat-1.log").read_text()

    monkeypatch.setenv("LINES_A_MOVE", "100")
    whole = log_of("full", "--logs", "full")
    assert [int(line[:8]) for line in whole.splitlines()] == list(range(1, 301))
    assert len(log_of("tail")) <= 4097
    monkeypatch.setattr(planning, "FULL_LOG_BYTES", 100_000)
    note, _, rest = log_of("cut", "--logs", "full").partition("\n")
    assert note == "[entrant: 200000 bytes are cut here; a log keeps the last 100000]"
    assert whole.endswith(rest) and len(rest) == 100_000


@slow
@pytest.mark.parametrize("game", ["hive", "halite", "kore", "nero", "connect4"])
def test_an_illegal_answer_is_reported_in_every_game(tmp_path, plain_games, game):
    player, _ = match(tmp_path, game, spec("Illegal"))
    (found,) = details(tmp_path)
    assert (player["fallbacks"], found["cause"], found["move"]) == (1, "illegal", SECOND_MOVE[game])


@pytest.mark.parametrize("game", ["halite", "kore", "nero"])
def test_strict_holds_for_a_bot_in_this_process(game):
    results = play_match(game, [failing_bots.Second, "random"], 1, strict=True)
    assert [(each["fallbacks"], each["forfeits"]) for each in results["players"]] == [
        (1, 1),
        (0, 0),
    ]


@slow
def test_a_kaggle_agent_that_holds_our_engine_reports(tmp_path):
    source = "from entrant.protocol.kore.kaggle_agent import make_agent\n"
    (tmp_path / "main.py").write_text(f"{source}agent = make_agent({spec('Second')!r})\n")
    player, _ = match(tmp_path / "run", "kore", tmp_path / "main.py")
    assert player["fallbacks"] == 1 and details(tmp_path / "run")[0]["message"] == ZERO


@slow
def test_a_resumed_run_keeps_its_counts_and_stays_strict(tmp_path):
    match(tmp_path, "gomoku", spec("Second"), "--strict", games=2)
    results = json.loads(entrant("resume", tmp_path, "--games", 4, "--json").stdout)
    assert [results["players"][0][key] for key in ("fallbacks", "forfeits")] == [4, 4]
    assert details(tmp_path, 4)[0]["message"] == ZERO


@slow
def test_an_engine_that_cannot_report_still_fails_a_check():
    engine = [*ENTRANT, "engine", "gomoku", "--bot", spec("Always")]
    command = shlex.join(["env", "-u", "ENTRANT_FALLBACKS", *engine])  # as ssh would drop it
    done = entrant("check", "gomoku", command, *only("gomoku", "five"))
    assert done.returncode == 1 and "FAIL five: the bot failed" in done.stdout


@slow
def test_the_halite_referee_counts_them():
    command = shlex.join([*ENTRANT, "engine", "halite", "--bot", spec("Second")])
    flags = ["--width", 8, "--height", 8, "--turn-limit", 4, "--no-replay", "--no-logs"]
    done = entrant("referee", "halite", *flags, "--results-as-json", "random", command)
    assert json.loads(done.stdout)["fallbacks"] == {"1": 1}


def test_a_driven_engine_logs_them(caplog):
    with open_engine("gomoku", spec("Always")) as engine:
        engine.play(Board("h8"), Limit(5))
    (record,) = caplog.records
    assert record.levelname == "WARNING" and "raise KeyError" in record.message
