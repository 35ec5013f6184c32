"""The promises that every game's engine keeps, tested on real processes.

A new game adds its entry to SCRIPTS. NERO speaks no lines: tests/protocol/nero has its like.
"""

import signal
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

import kore_games
import pytest
from engine_process import ENTRANT, PATIENCE, entrant
from halite_games import position
from hive_games import FOUR_PIECES

from entrant.arena import games as arena_games
from entrant.base.errors import InputError
from entrant.bots import games as bot_games
from entrant.cli import games as cli_games
from entrant.engines.gomoku.board import Board as GomokuBoard
from entrant.engines.hive.board import Board
from entrant.engines.kore.state import State
from entrant.protocol.channel import PeerError
from entrant.protocol.games import GAMES
from entrant.protocol.halite import frames as halite_frames
from entrant.protocol.kore import lines as kore_lines


class Script(NamedTuple):
    start: str | None
    think_briefly: str
    think_by_nodes: str
    think_for_ever: str
    is_legal: Callable[[str], bool]
    choices: str = "state.legal_moves()"  # for a user's bot; the last is not the fallback
    spoil: str = "state.undo(2)"


def allowed(check):
    def is_legal(line):
        try:
            check(line)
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
SCRIPTS = {
    "hive": Script(
        f"newgame {FOUR_PIECES}",
        "bestmove seconds 0.2",
        "bestmove nodes 20000",
        "bestmove time 10:00:00",
        lambda move: move in Board(FOUR_PIECES).legal_moves(),
    ),
    "gomoku": Script(
        "START 15",
        f"INFO timeout_turn 200\nINFO max_node 0\n{TWO_STONES}",
        f"INFO timeout_turn 36000000\nINFO max_node 3000\n{TWO_STONES}",
        f"INFO timeout_turn 36000000\nINFO max_node 0\n{TWO_STONES}",
        lambda move: move in GomokuBoard("2,2 3,3").legal_moves(),
    ),
    "halite": Script(
        halite_frames.opening_text(HALITE, 0, turn_seconds=1),
        *[halite_frames.turn_text(HALITE)] * 3,
        allowed(HALITE.check),
        "[f'm 0 {a} m 1 {b}' for a in 'nsew' for b in 'nsew']",
        "state.eject(0)",
    ),
    "kore": Script(
        None,
        *map(kore_turn, (0.2, 3600, 36000)),
        allowed(lambda line: KORE.check(kore_lines.parse_reply(line))),
        "[{'0-1': f'LAUNCH_{ships}_N'} for ships in range(1, 40)]",
        "state.remove(0)",
    ),
}
BAD_BOTS = {
    "raises": ("raise RuntimeError('boom')", "boom"),
    "exits": ("sys.exit(3)", "SystemExit"),
    "sleeps": ("time.sleep(3600)", "overran"),
    "spins": ("while True: pass", "overran"),
    "cheats": ("return 'no such move'", "refused"),
    "returns nothing": ("return None", "refused"),
    "reads stdin": ("return input()", "EOFError"),
    "reports nonsense": ("turn.report(7)", "TypeError"),
}

pytestmark = pytest.mark.parametrize("game", GAMES)


def bot_file(folder, body, top=""):
    path = folder / "my bot.py"
    lines = ["import os, sys, time", top, "class Bot:", "    def choose(self, state, turn):"]
    path.write_text("\n".join(lines + [f"        {line}" for line in body.splitlines()]))
    return f"{path}:Bot"


def think(engine, game, how="think_briefly"):
    (move,) = engine.ask(getattr(SCRIPTS[game], how))
    assert SCRIPTS[game].is_legal(move)
    return move


def started(start_engine, game, *arguments):
    engine = start_engine(*arguments, game=game)
    if SCRIPTS[game].start:
        engine.ask(SCRIPTS[game].start)
    return engine


def test_every_layer_knows_the_game(game):
    assert all(game in table.GAMES for table in (arena_games, cli_games))
    assert game in arena_games.CHECKS
    assert {"default", "random"} <= set(bot_games.catalogue(game).bots)


def test_every_built_in_bot_is_legal_and_repeatable(start_engine, game):
    for bot in bot_games.catalogue(game).bots:
        twins = [started(start_engine, game, "--bot", bot, "--seed", 7) for _ in range(2)]
        assert len({think(engine, game, "think_by_nodes") for engine in twins}) == 1


@pytest.mark.parametrize("fault", BAD_BOTS)
def test_a_bad_bot_still_gives_legal_moves_and_is_logged(start_engine, game, tmp_path, fault):
    body, logged = BAD_BOTS[fault]
    log = tmp_path / "engine.log"
    engine = started(start_engine, game, "--bot", bot_file(tmp_path, body), "--log", log)
    think(engine, game)
    think(engine, game)
    assert logged in log.read_text()
    engine.process.close()
    assert engine.process.exit_status == 0


def test_a_late_answer_is_discarded_and_the_bot_gets_its_next_turn(start_engine, game, tmp_path):
    body = f"calls.append(1)\nwhile len(calls) == 1: pass\nreturn {SCRIPTS[game].choices}[-1]"
    engine = started(start_engine, game, "--bot", bot_file(tmp_path, body, top="calls = []"))
    assert think(engine, game) != think(engine, game, "think_for_ever")


def test_the_seed_reaches_a_users_bot(start_engine, game, tmp_path):
    spec = bot_file(tmp_path, f"return random.choice({SCRIPTS[game].choices})", top="import random")

    def moves(seed):
        engine = started(start_engine, game, "--bot", spec, "--seed", seed)
        return [think(engine, game, "think_by_nodes") for _ in range(6)]

    assert moves(1) == moves(1) != moves(2)


def test_only_protocol_text_reaches_stdout(start_engine, game, tmp_path):
    noise = "print('noise'); os.write(1, b'noise'); os.system('echo noise')"
    spec = bot_file(tmp_path, f"{noise}; {SCRIPTS[game].spoil}; return None", top=noise)
    engine = started(start_engine, game, "--bot", spec)
    assert engine.banner == start_engine(game=game).banner
    think(engine, game)
    think(engine, game)  # the bot spoilt only its copy of the state
    assert "noise" in engine.process.take_stderr()


def test_the_end_of_input_answers_what_is_queued_and_exits(game):
    script = SCRIPTS[game]
    done = entrant(
        "engine", game, stdin="\n".join([script.start or "", *[script.think_for_ever] * 200])
    )
    assert done.returncode == 0
    assert sum(map(script.is_legal, done.stdout.splitlines())) == 200


def test_an_engine_whose_output_is_closed_exits_quietly(game):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*ENTRANT, "engine", game], stdin=pipe, stdout=pipe, stderr=pipe
    ) as child:
        child.stdout.close()
        child.stdin.write((SCRIPTS[game].start or SCRIPTS[game].think_briefly).encode() + b"\n")
        child.stdin.flush()
        assert (child.wait(PATIENCE), child.stderr.read()) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigterm_ends_a_thinking_engine(start_engine, game):
    engine = started(start_engine, game)
    engine.process.send(SCRIPTS[game].think_for_ever)
    engine.signal(signal.SIGTERM)
    engine.process.close()
    assert engine.process.exit_status == -signal.SIGTERM


def test_the_default_bot_starts_without_heavy_imports(game):
    command = [sys.executable, "-X", "importtime", *ENTRANT[1:], "engine", game]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    assert "entrant.engines" in done.stderr
    for module in ("numpy", "onnxruntime", "entrant.arena", "entrant.training", "xml", "inspect"):
        assert f" {module}" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--model", "absent.json"], "absent.json: No such file"),
        (["--bot", "nobody"], "'nobody' is not a"),
        (["--bot", "absent.py:Bot"], "absent.py: no such file"),
        (["--bot", "json:Bot"], "json has no class Bot"),
        (["--bot", "json:JSONDecoder"], "needs a method choose"),
        (["--bot", "json:JSONDecoder", "--level", "easy"], "only for built-in bots"),
        (["--threads", "0"], "--threads"),
        (["--log", "absent/engine.log"], "cannot write the log"),
    ],
)
def test_a_bad_start_is_one_line_and_status_2(game, arguments, cause):
    done = entrant("engine", game, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
