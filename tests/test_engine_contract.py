"""The promises that every installed game keeps, and its engine too, tested on real processes.

A game of plain rules needs nothing here. One with a protocol of its own adds its entry to SCRIPTS.
"""

import json
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import in_process
import kore_games
import msgpack
import pytest
from engine_process import ENTRANT, PATIENCE, entrant
from halite_games import position
from hive_games import FOUR_PIECES
from plug_ins import EXAMPLE_GAMES, installed

from entrant.arena.checks import CHECKS
from entrant.arena.console import CONSOLE
from entrant.arena.games import BENCH, REPLAY
from entrant.arena.match_spec import MATCH
from entrant.arena.process import PlayerProcess
from entrant.base.errors import InputError
from entrant.base.registry import GAMES
from entrant.bots.games import CATALOGUE
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.nero.battle import checked_outputs
from entrant.build.games import BUNDLE
from entrant.cli.commands import ENGINE, LAYERS, REFEREE
from entrant.cli.train import TRAINING
from entrant.engines.core.clock import now
from entrant.engines.gomoku.board import Board as GomokuBoard
from entrant.engines.hive.board import Board as HiveBoard
from entrant.engines.kore.state import State
from entrant.engines.plain.board import Board
from entrant.protocol.channel import PeerError
from entrant.protocol.games import DRIVER, SERVER
from entrant.protocol.halite import frames as halite_frames
from entrant.protocol.host.streams import Stdio
from entrant.protocol.kore import lines as kore_lines
from entrant.protocol.plain.server import LineServer
from entrant.protocol.rpc.table import TABLE

BRIEFLY, FOR_EVER = 0.2, 36000  # seconds


class Script(NamedTuple):
    """How to ask an engine for a move. Each function is given the seconds that it may take."""

    start: Callable[[float], str]
    think: Callable[[float], str | bytes]
    think_by_nodes: str | bytes  # in a game started FOR_EVER
    is_legal: Callable[[Any], bool]
    framing: tuple[str, ...] = ()  # how the lines start that are not moves
    choices: str = "state.legal_moves()"  # for a user's bot; the last is not the fallback
    spoil: str = "state.undo(2)"
    flags: Callable[[float], list[str]] = lambda seconds: []
    name_lines: int = 0  # that it answers the start with


def allowed(check):
    def is_legal(answer):
        try:
            check(answer)
        except (InputError, PeerError):
            return False
        return True

    return is_legal


def kore_turn(seconds):
    return kore_lines.turn_text(
        State({**KORE.observation(), "remainingOverageTime": 0}, {"actTimeout": seconds})
    )


TWO_STONES = "BOARD\n2,2,1\n3,3,2\nDONE"
HALITE = position([(0, 5, 5, 100), (0, 9, 9, 100), (1, 12, 3, 0)], sea=80)
KORE = kore_games.board([(0, 110, 40, 50), (1, 330, 40, 50)], sea=30)
SENSORS = [[0.25] * 18, [], [0.5] * 18]
SCRIPTS = {
    "hive": Script(
        lambda seconds: f"newgame {FOUR_PIECES}",
        lambda seconds: f"bestmove seconds {seconds}",
        "bestmove nodes 20000",
        lambda move: move in HiveBoard(FOUR_PIECES).legal_moves(),
        ("id entrant", "Mosquito;", "Base", "ok"),
    ),
    "gomoku": Script(
        lambda seconds: "START 15",
        lambda seconds: f"INFO timeout_turn {seconds * 1000:.0f}\nINFO max_node 0\n{TWO_STONES}",
        f"INFO timeout_turn 36000000\nINFO max_node 3000\n{TWO_STONES}",
        lambda move: move in GomokuBoard("2,2 3,3").legal_moves(),
        ("OK", "MESSAGE"),
    ),
    "halite": Script(
        lambda seconds: halite_frames.opening_text(HALITE, 0, turn_seconds=seconds),
        lambda seconds: halite_frames.turn_text(HALITE),
        halite_frames.turn_text(HALITE),
        allowed(HALITE.check),
        (),
        "[f'm 0 {a} m 1 {b}' for a in 'nsew' for b in 'nsew']",
        "state.eject(0)",
        name_lines=1,
    ),
    "kore": Script(
        lambda seconds: "",
        kore_turn,
        kore_turn(3600),
        allowed(lambda line: KORE.check(kore_lines.parse_reply(line))),
        (),
        "[{'0-1': f'LAUNCH_{ships}_N'} for ships in range(1, 40)]",
        "state.remove(0)",
    ),
    "nero": Script(
        lambda seconds: "",
        lambda seconds: msgpack.packb(SENSORS),
        msgpack.packb(SENSORS),
        allowed(lambda rows: checked_outputs(rows, SENSORS)),
        (),
        "[[[speed / 16, 0.5, 1, 0]] * 3 for speed in range(16)]",
        "state.clear()",
        lambda seconds: [f"--time={seconds}"],
    ),
}
QUICK_FAULTS = {
    "raise RuntimeError('boom')": "boom",
    "sys.exit(3)": "SystemExit",
    "answer = 'no such move'": "refused",
    "answer = None": "refused",
    "input()": "EOFError",
    "turn.report(7)": "TypeError",
}
SLOW_FAULTS = {"while True: pass": "overran", "time.sleep(3600)": "overran"}
SHORT_GAMES = {"max_moves": 16, "turn_limit": 10, "steps": 10, "max_ticks": 10}

pytestmark = pytest.mark.parametrize("game", list(dict.fromkeys([*GAMES, *EXAMPLE_GAMES])))


@pytest.fixture(scope="module", autouse=True)
def example(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("site"), EXAMPLE_GAMES):
        yield


@pytest.fixture
def script(game):
    if game in SCRIPTS:
        return SCRIPTS[game]
    serve = SERVER.of(game).make_handler if SERVER.exists(game) else None
    if getattr(serve, "func", None) is not LineServer:
        pytest.skip(f"{game} does not speak the line protocol, and has no entry in SCRIPTS")
    board = Board(game)
    while len(board.legal_moves()) == 1:
        board.play(board.legal_moves()[0])
    return Script(
        lambda seconds: f"position {board}",
        lambda seconds: f"go time {seconds}",
        "go nodes 50",
        lambda line: line in [f"bestmove {move}" for move in board.legal_moves()],
        ("info depth ", "ok"),
        spoil="state.play(state.legal_moves()[0])",
    )


def wire(*requests):
    """Text as lines, and bytes as they are."""
    return b"".join(r if isinstance(r, bytes) else f"{r}\n".encode() for r in requests if r)


def answers(game, script, chunks):
    """The moves in an engine's output, given as lines or as msgpack."""
    unpacker = msgpack.Unpacker()
    for chunk in islice(chunks, script.name_lines, None):
        if SERVER.of(game).pipe_flags:
            unpacker.feed(chunk)
            yield from unpacker
        elif not (line := chunk.decode().rstrip("\r\n")).startswith(script.framing):
            yield line


def command(game, script, seconds, *arguments):
    flags = *SERVER.of(game).pipe_flags, *script.flags(seconds)
    return [*ENTRANT, "engine", game, *flags, *map(str, arguments)]


class Engine:
    def __init__(self, game, script, *arguments, seconds=FOR_EVER):
        binary = bool(SERVER.of(game).pipe_flags)
        self.process = PlayerProcess(command(game, script, seconds, *arguments), binary=binary)
        self.process.send_bytes(wire(script.start(seconds)))
        self._script, self._answers = script, answers(game, script, iter(self._receive, None))

    def _receive(self):
        received = self.process.receive_bytes(now() + PATIENCE)
        assert received, "the engine hangs"
        return received[0]

    def think(self, seconds=None):
        script = self._script
        self.process.send_bytes(wire(script.think(seconds) if seconds else script.think_by_nodes))
        answer = next(self._answers)
        assert script.is_legal(answer)
        return answer


@pytest.fixture
def start(game, script):
    engines = []

    def start(*arguments, **options):
        engines.append(Engine(game, script, *arguments, **options))
        return engines[-1]

    yield start
    for engine in engines:
        engine.process.close()


def bot_file(folder, body, top=""):
    path = folder / "my bot.py"
    lines = ["import os, sys, time", top, "class Bot:", "    def choose(self, state, turn):"]
    path.write_text("\n".join(lines + [f"        {line}" for line in body.splitlines()]))
    return f"{path}:Bot"


def needs(game, *parts):
    for part in parts:
        if game not in GAMES.built_in and not GAMES[game].rules and not part.exists(game):
            pytest.skip(f"{game} has no part {part.name}")


def test_every_part_loads(game):
    usual = [CATALOGUE, SERVER, TABLE, MATCH, REPLAY, CHECKS]
    usual += [DRIVER, CONSOLE] * GAMES[game].turn_based
    promised = usual if game in GAMES.built_in or GAMES[game].rules else []
    for part in *usual, BENCH, BUNDLE, ENGINE, LAYERS, REFEREE, TRAINING:
        if part in promised or part.exists(game):
            assert part.of(game) is not None
    assert not CATALOGUE.exists(game) or {"default", "random"} <= set(CATALOGUE.of(game).bots)


def test_the_record_of_a_short_match_verifies(game, tmp_path):
    needs(game, MATCH, REPLAY)
    own = [option for option in MATCH.of(game).options if option.name in SHORT_GAMES]
    flags = [f"{option.flag}={SHORT_GAMES[option.name]}" for option in own]
    flags += ["--games=1", f"--time={PATIENCE}", "--json", "--out", tmp_path]
    done = in_process.entrant("match", game, "random", "random", *flags)
    assert done.returncode == 0, done.stderr
    assert [player["forfeits"] for player in json.loads(done.stdout)["players"]] == [0, 0]
    record = tmp_path / f"game-0001{REPLAY.of(game).suffixes[0]}"
    done = in_process.entrant("replay", record, "--verify", "--json")
    assert (done.returncode, json.loads(done.stdout)["games"][0]["game"]) == (0, game)


def test_the_table_plays_and_its_states_can_be_pickled(game):
    needs(game, TABLE)
    maker, config = TABLE.of(game), BotConfig("random")
    table = maker.open_table({name: f.default for name, f in maker.options.items()}, config)
    before, actions = table.observe(), []
    for seat in range(table.bot_count):
        question = table.question(seat)
        state = pickle.loads(pickle.dumps(question.state))
        assert maker.position_of(state) == maker.position_of(question.state)
        actions.append(question.check(table.make_bot(config).choose(state, Turn())))
    assert table.observe() == before
    table.play(actions[0] if GAMES[game].turn_based else actions)
    assert msgpack.packb(table.observe()) != msgpack.packb(before)


def test_every_built_in_bot_is_legal_and_repeatable(start, game):
    for bot in CATALOGUE.of(game).bots:
        first, second = (start("--bot", bot, "--seed", 7) for _ in range(2))
        assert first.think() == second.think()


@pytest.mark.parametrize(
    ("faults", "seconds"), [(QUICK_FAULTS, FOR_EVER), (SLOW_FAULTS, BRIEFLY)], ids=["quick", "slow"]
)
def test_a_bad_bot_still_gives_legal_moves_and_is_logged(start, tmp_path, faults, seconds):
    log, code = tmp_path / "engine.log", tmp_path / "fault.py"
    body = f"names = {{**globals(), 'turn': turn}}\nexec(open({str(code)!r}).read(), names)"
    spec = bot_file(tmp_path, f"{body}\nreturn names['answer']")
    engine = start("--bot", spec, "--log", log, seconds=seconds)
    for fault, logged in faults.items():
        code.write_text(fault)
        for _ in range(2):
            engine.think(seconds)
            assert logged in log.read_text(), fault
            log.write_text("")
    engine.process.close()
    assert engine.process.exit_status == 0


def test_a_late_answer_is_discarded_and_the_bot_gets_its_next_turn(start, script, tmp_path):
    body = f"calls.append(1)\nwhile len(calls) == 1: pass\nreturn {script.choices}[-1]"
    engine = start("--bot", bot_file(tmp_path, body, top="calls = []"), seconds=1)
    assert engine.think(BRIEFLY) != engine.think(FOR_EVER)


def test_the_seed_reaches_a_users_bot(start, script, tmp_path):
    spec = bot_file(tmp_path, f"return random.choice({script.choices})", top="import random")
    engines = [start("--bot", spec, "--seed", seed) for seed in (1, 1, 2)]
    first, again, other = ([engine.think() for _ in range(6)] for engine in engines)
    assert first == again != other


def test_only_protocol_text_reaches_stdout(start, script, tmp_path):
    noise = "print('noise'); os.write(1, b'noise'); os.system('echo noise')"
    engine = start("--bot", bot_file(tmp_path, f"{noise}; {script.spoil}; return None", top=noise))
    assert engine.think() == engine.think()  # the bot spoilt only its copy of the state
    engine.process.close()
    assert engine.process.take_stderr().count("noise") >= 6


def test_the_end_of_input_answers_what_is_queued_and_exits(game, script):
    requests = wire(script.start(FOR_EVER), *[script.think(FOR_EVER)] * 200)
    done = subprocess.run(
        command(game, script, FOR_EVER), input=requests, capture_output=True, timeout=PATIENCE
    )
    moves = answers(game, script, done.stdout.splitlines(keepends=True))
    assert (done.returncode, list(map(script.is_legal, moves))) == (0, [True] * 200)


def test_an_engine_whose_output_is_closed_exits_quietly(game, script):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command(game, script, BRIEFLY), **pipes) as child:
        child.stdout.close()
        child.stdin.write(wire(script.start(BRIEFLY) or script.think(BRIEFLY)))
        child.stdin.flush()
        assert (child.wait(PATIENCE), child.stderr.read()) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigterm_ends_a_thinking_engine(start, script):
    engine = start()
    engine.think()
    engine.process.send_bytes(wire(script.think(FOR_EVER)))
    engine.process._process.send_signal(signal.SIGTERM)
    engine.process.close()
    assert engine.process.exit_status == -signal.SIGTERM


def test_the_default_bot_starts_without_heavy_imports(game, script):
    if game not in (*GAMES.built_in, *EXAMPLE_GAMES):
        pytest.skip("a plug-in imports what it likes")
    python, *words = command(game, script, BRIEFLY)
    run = partial(subprocess.run, input="", capture_output=True, text=True, check=True)
    imported = run([python, "-X", "importtime", *words]).stderr
    assert "entrant.engines" in imported
    heavy = ["numpy", "onnxruntime", "entrant.arena", "entrant.training", "xml", "xopen", "bs4"]
    if game in GAMES.built_in:  # a plug-in is found by its metadata
        heavy += ["inspect", "importlib.metadata"]
    assert [module for module in heavy if f" {module}" in imported] == []


def test_a_bad_start_is_one_line_and_status_2(game, script):
    done = entrant(*command(game, script, BRIEFLY, "--model", "absent.json")[len(ENTRANT) :])
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    has_models = CATALOGUE.of(game).default_model
    assert ("absent.json: No such file" if has_models else "takes no model") in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bot", "nobody"], "'nobody' is not a"),
        (["--bot", "absent.py:Bot"], "absent.py: no such file"),
        (["--bot", "json:Bot"], "json has no class Bot"),
        (["--bot", "json:JSONDecoder"], "needs a method choose"),
        (["--bot", "json:JSONDecoder", "--level", "easy"], "only for built-in bots"),
        (["--threads", "0"], "--threads"),
        (["--log", "absent/engine.log"], "cannot write the log"),
    ],
)
def test_each_cause_of_a_bad_start_is_named(game, script, monkeypatch, arguments, cause):
    if "--level" in arguments and ENGINE.exists(game):
        pytest.skip(f"{game} has an engine command of its own, with no levels")
    monkeypatch.setattr(Stdio, "__init__", lambda self: None)  # it would take this process's
    monkeypatch.setattr("entrant.protocol.gomoku.printing.PrintingGuard", lambda *_, **__: None)
    monkeypatch.setattr("os.isatty", lambda descriptor: True)  # so that stderr is left alone too
    monkeypatch.setattr(sys, "path", sys.path.copy())
    status, out, err = in_process.run(*command(game, script, BRIEFLY, *arguments)[len(ENTRANT) :])
    assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True)
