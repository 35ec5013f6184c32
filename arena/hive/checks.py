"""What ``entrant check hive`` asks of a UHP engine. Where engines differ, Mzinga decides."""

import re
import sys
import time
from functools import partial
from random import Random

from entrant.arena.checks import (
    LATE_SECONDS,
    REPLY_SECONDS,
    Check,
    excuse_lateness,
    exit_at_end_of_input,
    require,
)
from entrant.arena.process import PlayerProcess
from entrant.base.errors import IllegalMoveError, quote
from entrant.bots.hive.catalogue import make_search_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.hive.board import Board
from entrant.protocol.channel import PeerError
from entrant.protocol.hive.client import RefusalError, UhpClient

OPENING = "Base;InProgress;White[3];wG1;bG1 wG1-;wQ -wG1;bQ bG1-"
SHUFFLE = ["wQ \\wG1", "bQ bG1/", "wQ -wG1", "bQ bG1-"]
EXPANSIONS = ("Mosquito", "Ladybug", "Pillbug")
RULE_GAMES, RULE_PLIES = 6, 80
LONG_PLIES = 64
_OPTION = r"[^;]+;(bool;(True|False);(True|False)|(int|double)(;[-+.\deE]+){4}|enum(;[^;]*){3,})"


def _greet(process: PlayerProcess, start: float, game: str | None = None) -> UhpClient:
    client = UhpClient(process, start)
    client.patience = REPLY_SECONDS
    client.configure({})
    if game:
        client.new_game(game)
    return client


def _refusal(client: UhpClient, command: str) -> str:
    """Send a command that must be refused, and return the first word of the refusal."""
    try:
        client.ask(command)
    except RefusalError as error:
        return error.reply.split()[0]
    raise PeerError(f"accepts {quote(command)}")


def _legal(board: Board, moves: list[str]) -> list[str]:
    try:
        return sorted(map(board.canonical, moves))
    except IllegalMoveError as error:
        raise PeerError(f"names an illegal move, {error}, in {board}") from None


def _state(lines: list[str]) -> list[str]:
    return "".join(lines[-1:]).split(";")[:3]


def _handshake(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start)
    require(client.id != "unknown", "starts without an 'id' line")
    require(f"id {client.id}" in client.ask("info"), "answers 'info' without its 'id' line")
    return client.id


def _rules(process: PlayerProcess, start: float) -> str:
    client, random = _greet(process, start), Random(0)
    offered = ";".join(client.ask("info")[1:]).split(";")
    letters = "".join(name[0] for name in EXPANSIONS if name in offered)
    positions = 0
    for game_type in ["Base", f"Base+{letters}".rstrip("+")] * (RULE_GAMES // 2):
        board = Board(game_type)
        client.new_game(game_type)
        while not board.over and board.ply < RULE_PLIES and board.occurrences < 2:
            listed = _legal(board, "".join(client.ask("validmoves")).split(";"))
            require(listed == sorted(board.legal_moves()), f"omits or repeats moves in {board}")
            move = random.choice(listed)
            board.play(move)
            said = _state(client.ask("pass" if move == "pass" else f"play {move}"))
            require(said == _state([str(board)]), f"gives the state {';'.join(said)} for {board}")
            positions += 1
    return f"the moves and states of {positions} positions agree"


def _undo(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start, OPENING)
    for command, turn in ("undo", "Black[2]"), ("undo 2", "Black[1]"):
        require(_state(client.ask(command))[2:] == [turn], f"is not at {turn} after {command!r}")
    return "takes back one move and two"


def _errors(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start, OPENING)
    expected = {
        "play wQ bQ-": "invalidmove",
        "pass": "invalidmove",
        "dance": "err",
        "undo 9": "err",
    }
    for command, word in expected.items():
        require(_refusal(client, command) == word, f"refuses {command!r} without {word!r}")
    _refusal(client, "newgame Chess")
    require(_state(client.ask("undo"))[2:] == ["Black[2]"], "loses the game over a refused command")
    return "refuses bad commands and keeps its game"


def _first_moves(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start, "Base")
    for move in ("wQ", "bS1"):
        _refusal(client, f"play {move}")
    return "refuses a queen and the wrong colour"


def _arguments(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start, OPENING)
    for command in ("undo 0", "undo x", "bestmove depth x"):
        _refusal(client, command)
    return "refuses counts that make no sense"


def _spelling(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start)
    client.ask("NEWGAME Base")
    client.ask("  play   wG1 ")
    return "accepts capitals and extra spaces"


def _options(process: PlayerProcess, start: float) -> str:
    options = _greet(process, start).ask("options")
    for line in options:
        require(re.fullmatch(_OPTION, line), f"lists a malformed option, {quote(line)}")
    return f"lists {len(options)}"


def _repetition(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start, OPENING)
    for move in SHUFFLE * 3:
        state = _state(client.ask(f"play {move}"))[1:2]
        require(
            state == ["InProgress"], "ends the game at a repetition, which MzingaViewer does not"
        )
    return "plays on"


def _finished(process: PlayerProcess, start: float) -> str:
    board, bot, random = Board(OPENING), make_search_bot(BotConfig(hash_mb=1)), Random(0)
    while not board.over:
        moves = board.legal_moves() if board.to_move else [bot.choose(board, Turn(depth=3))]
        board.play(random.choice(moves))
    client = _greet(process, start, str(board))
    for command in ("bestmove depth 1", "validmoves", "pass"):
        _refusal(client, command)
    return "refuses to move"


def _best_move(limit: str, seconds: float, *, may_overrun: bool = False) -> Check:
    def check(process: PlayerProcess, start: float) -> str:
        client = _greet(process, start, OPENING)
        client.timed("bestmove depth 1", start)  # whatever warms up does so now
        lines, taken = client.timed(f"bestmove {limit}", seconds + LATE_SECONDS)
        if may_overrun:
            excuse_lateness(process)
        _legal(Board(OPENING), ["".join(lines[-1:]).partition(";")[0]])
        require(_state(client.ask("undo"))[2:] == ["Black[2]"], "plays the move that it names")
        return f"a legal move in {taken:.3f} s"

    return check


def _long_game(process: PlayerProcess, start: float) -> str:
    """Check that the engine's move is legal in each position of a long game.

    The moves that are really played are random, so the game is as long for every engine.
    """
    client, board, random = _greet(process, start, "Base"), Board("Base"), Random(0)
    while board.ply < LONG_PLIES:
        lines, _ = client.timed("bestmove depth 1", REPLY_SECONDS if board.ply else start)
        _legal(board, ["".join(lines[-1:]).partition(";")[0]])
        board.play(move := random.choice(sorted(board.legal_moves())))
        client.play(move)
    return f"a legal move in each of {LONG_PLIES} positions"


def _cancel(process: PlayerProcess, start: float) -> str:
    client = _greet(process, start, OPENING)
    sent = process.send("bestmove time 00:01:00")
    time.sleep(0.5)
    process.interrupt()
    lines, _ = client.reply("SIGINT", sent, REPLY_SECONDS)
    _legal(Board(OPENING), ["".join(lines[-1:]).partition(";")[0]])
    client.ask("info")
    return "SIGINT ends the search with a move"


CHECKS: dict[str, Check] = {
    "handshake": _handshake,
    "rules": _rules,
    "undo": _undo,
    "errors": _errors,
    "first-moves": _first_moves,
    "arguments": _arguments,
    "spelling": _spelling,
    "options": _options,
    "repetition": _repetition,
    "finished-game": _finished,
    "depth": _best_move("depth 2", REPLY_SECONDS),
    "long-game": _long_game,
    "time": _best_move("time 00:00:01", 1.0),
    "time-fraction": _best_move("time 00:00:00.2", 0.2),
    "time-zero": _best_move("time 00:00:00", 0.1, may_overrun=True),
    **({} if sys.platform == "win32" else {"cancel": _cancel}),
    "end-of-input": exit_at_end_of_input(partial(_greet, game=OPENING)),
}
