"""What ``entrant check gomoku`` asks of a Gomocup engine."""

import math
import re

from entrant.arena.checks import (
    LATE_SECONDS,
    REPLY_SECONDS,
    Check,
    excuse_lateness,
    exit_at_end_of_input,
    require,
    require_exit,
)
from entrant.arena.process import PlayerProcess
from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, parse_point, spell
from entrant.protocol.channel import PeerError
from entrant.protocol.gomoku.client import FOREIGN_PAUSE_SECONDS, GomocupClient
from entrant.protocol.limits import Limits

QUIET = "h8i9c3h9"
BRIEF, HASTY = Limits(0.3), Limits(0.1, depth=1)
MEMORY_MB = 350
_ANY_REPLY = r"(?!MESSAGE|DEBUG).+"


def _greet(
    process: PlayerProcess, start: float, rule: str = "freestyle", limits: Limits = BRIEF
) -> tuple[GomocupClient, Point]:
    """Start a game on 15x15, or on 20x20 if the engine refuses that."""
    client = GomocupClient(process, start, FOREIGN_PAUSE_SECONDS)
    try:
        client.start((15, 15), rule, limits, {})
    except InputError:
        client.start((20, 20), rule, limits, {})
        return client, (20, 20)
    return client, (15, 15)


def _move(
    client: GomocupClient, board: Board, allowance: float = REPLY_SECONDS, left: float = math.inf
) -> tuple[str, float]:
    move, seconds = client.best_move(board, allowance, left)
    try:
        return board.canonical(move), seconds
    except IllegalMoveError as error:
        raise PeerError(f"moves illegally after {board}: {error}") from None


def _about(process: PlayerProcess, start: float) -> str:
    received = process.receive(process.send("ABOUT") + start)
    line = received[0].strip() if received else ""
    require(re.search(r'name\s*=\s*"', line), f"its first line is {quote(line)}, not its name")
    return line


def _start(process: PlayerProcess, start: float) -> str:
    _, seconds = GomocupClient(process, start).ask(["START 20"], "OK", start)
    return f"OK on 20x20, {seconds:.3f} s after its launch"


def _bad_size(process: PlayerProcess, start: float) -> str:
    GomocupClient(process, start).ask(["START 1"], "ERROR.*", start)
    return "refuses a board of one cell"


def _unknown(process: PlayerProcess, start: float) -> str:
    client, _ = _greet(process, start)
    reply, _ = client.ask(["INFO no_such_key 1", "DANCE"], _ANY_REPLY, REPLY_SECONDS)
    require(reply[0].startswith("UNKNOWN"), f"answers an unknown command with {quote(reply[0])}")
    reply, _ = client.ask(["BEGIN"], _ANY_REPLY, REPLY_SECONDS)
    require(reply[0][0].isdigit(), f"does not skip an unknown INFO key: {quote(reply[0])}")
    return "skips an unknown key, and answers UNKNOWN to an unknown command"


def _spelling(process: PlayerProcess, start: float) -> str:
    client, size = _greet(process, start)
    client.ask([f"start {size[0]}\r"], "OK", REPLY_SECONDS)
    client.ask(["board\r", "7,7,2\r", "done\r"], r"\d+,\d+", REPLY_SECONDS)
    return "accepts lower case and CR LF"


def _games(process: PlayerProcess, start: float) -> str:
    client, size = _greet(process, start)
    for opening in ("", QUIET):
        client.start(size, "freestyle", BRIEF, {})
        board = Board(opening, size=size)
        for _ in range(3):
            if not board.over:
                board.play(_move(client, board)[0])
            if not board.over:
                board.play(board.obvious_move())
    return "legal moves after BEGIN, TURN and BOARD, in two games"


def _long_game(process: PlayerProcess, start: float) -> str:
    """Check that the engine moves legally in long games and on crowded boards.

    The opponent never makes five. The crowded boards test an engine that would otherwise win early.
    """
    client, size = _greet(process, start, limits=HASTY)
    points, asked = [(x, y) for y in range(size[1]) for x in range(size[0])], 0
    # In this tiling, no line has more than two stones of a colour in a row.
    sides = [[(x, y) for x, y in points if (x // 2 + y) % 2 == side] for side in (0, 1)]
    tiling = [spell(point) for pair in zip(*sides, strict=False) for point in pair]
    for stones, turns in (0, 36), (61, 6), (150, 6):
        client.start(size, "freestyle", HASTY, {})
        board = Board(" ".join(tiling[:stones]), size=size)
        for _ in range(turns):
            board.play(_move(client, board)[0])
            asked += 1
            replies = [] if board.over else [board.obvious_move(), *board.legal_moves()]
            if not (reply := next((each for each in replies if not board.winning_run(each)), None)):
                break
            board.play(reply)
    excuse_lateness(process)
    return f"{asked} legal moves, on boards of up to {board.ply} stones"


def _position(rule: str, moves: str, wanted: str | None, purpose: str) -> Check:
    def check(process: PlayerProcess, start: float) -> str:
        client, size = _greet(process, start, rule)
        move, _ = _move(client, Board(moves, size=size, rule=rule))
        if wanted:
            point = spell(parse_point(wanted))
            require(move == point, f"plays {move}, not {point}, after {moves}; it should {purpose}")
        return f"does {purpose}"

    return check


def _timed(limits: Limits, most: float) -> Check:
    def check(process: PlayerProcess, start: float) -> str:
        client, size = _greet(process, start, limits=limits)
        _, seconds = _move(client, Board(QUIET, size=size), most + LATE_SECONDS, limits.left)
        if not limits.seconds:
            excuse_lateness(process)
        return f"a legal move in {seconds:.3f} s"

    return check


def _memory(process: PlayerProcess, start: float) -> str:
    client, size = _greet(process, start, limits=Limits(1.0))
    _move(client, Board(QUIET, size=size))
    used = math.ceil(process.resident_bytes() / 2**20)
    require(used <= MEMORY_MB, f"uses {used} MB when told {MEMORY_MB}")
    return f"{used} MB after a move, when told {MEMORY_MB}"


def _end(process: PlayerProcess, start: float) -> str:
    _greet(process, start)
    process.send("END")
    return require_exit(process, "END")


# White threatens five at e3. Black can make six at d8, or a capped five at g8.
_SIX = "a8a3b8b3c8c3e8d3f8o15"
_CAPPED = "c8b8d8h8e8a3f8b3o1c3o5d3"

CHECKS: dict[str, Check] = {
    "about": _about,
    "start": _start,
    "bad-size": _bad_size,
    "unknown": _unknown,
    "spelling": _spelling,
    "games": _games,
    "long-game": _long_game,
    "five": _position("freestyle", "a1a3b1b3c1c3d1d3", "e1", "make five rather than block"),
    "block": _position("freestyle", "a1a3c1b3e1c3g1d3", "e3", "block a four"),
    "freestyle": _position("freestyle", _SIX, "d8", "win with six"),
    "standard": _position("standard", _SIX, "e3", "block rather than make six"),
    "renju": _position("renju", "h8g6f6g5f7g4h7g3g2a1", None, "avoid a forbidden point"),
    "caro": _position("caro", _CAPPED, "e3", "block rather than make a capped five"),
    "time": _timed(Limits(1.0), 1.0),
    "time-zero": _timed(Limits(0.0), 0.1),
    "time-left": _timed(Limits(30.0, left=1.0), 0.9),
    "memory": _memory,
    "end": _end,
    "end-of-input": exit_at_end_of_input(_greet),
}
