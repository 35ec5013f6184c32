"""What ``entrant check`` asks of an engine that speaks the line protocol."""

from collections.abc import Callable
from functools import partial
from random import Random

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
from entrant.base.errors import quote
from entrant.base.limits import MAX_MOVE_CHARS
from entrant.base.registry import Game
from entrant.engines.plain.board import Board
from entrant.protocol.channel import PeerError, RefusedError
from entrant.protocol.limits import Limits
from entrant.protocol.plain.driver import LineDriver

RULE_GAMES, RULE_PLIES = 5, 200
UNTIMED_SECONDS = 60.0  # for a small search, since rules in plain Python may be slow
_NO_MOVE = "?" * (MAX_MOVE_CHARS + 1)

# Given an engine that has said hello, its process, and the start of the game.
Step = Callable[[LineDriver, PlayerProcess, Board], str]


def _require_position(client: LineDriver, board: Board, fault: str) -> None:
    listed = client.ask("moves").get("moves")
    require(listed is not None, "answers 'moves' without a line that starts with that word")
    require(set(str(listed).split()) == set(board.legal_moves()), fault)


def _require_legal(board: Board, move: str | None) -> None:
    require(move in board.legal_moves(), f"names {quote(move)}, which is not a legal move")


def _require_refusal(client: LineDriver, command: str) -> None:
    try:
        client.ask(command)
    except RefusedError:
        return
    raise PeerError(f"accepts {quote(command)}")


def _hello(client: LineDriver, process: PlayerProcess, board: Board) -> str:
    require(client.name != "unknown", "answers 'hello' without a line 'name'")
    return client.name


def _rules(client: LineDriver, process: PlayerProcess, start: Board) -> str:
    random, positions = Random(0), 0
    for _ in range(RULE_GAMES):
        board = start.copy()
        client.ask("newgame")
        _require_position(client, board, "is not at the start after 'newgame'")
        while not board.over and board.ply < RULE_PLIES:
            board.play(random.choice(board.legal_moves()))
            client.ask(f"position {board}")
            _require_position(client, board, f"lists other moves than the rules after {board}")
            positions += 1
        if board.over:
            _require_refusal(client, "go depth 1")
    return f"the moves of {positions} positions agree"


def _errors(client: LineDriver, process: PlayerProcess, board: Board) -> str:
    board.play(board.legal_moves()[-1])
    client.ask(f"position {board}")
    wrong = [
        f"position {_NO_MOVE}",
        " ".join([f"position {board}", *board.legal_moves()[:1], _NO_MOVE]),
    ]
    for command in *wrong, "dance", "go depth x", "option no-such-option 1":
        _require_refusal(client, command)
        _require_position(client, board, f"loses its position over {quote(command)}")
    return "refuses bad commands and keeps its position"


def _search(limits: Limits, client: LineDriver, process: PlayerProcess, board: Board) -> str:
    client.best_move(board, Limits(0.05), UNTIMED_SECONDS)  # whatever warms up does so now
    excuse_lateness(process)
    allowance = min(limits.seconds + LATE_SECONDS, UNTIMED_SECONDS)
    move, seconds = client.best_move(board, limits, allowance)
    if not limits.seconds:
        excuse_lateness(process)
    _require_legal(board, move)
    _require_position(client, board, "plays the move that it names")
    return f"a legal move in {seconds:.3f} s"


def _long_game(client: LineDriver, process: PlayerProcess, board: Board) -> str:
    """Check that the engine's move is legal in each position of a long game.

    The moves that are really played are random, so the game is as long for every engine.
    """
    random = Random(0)
    while not board.over and board.ply < RULE_PLIES:
        _require_legal(board, client.best_move(board, Limits(0.05, depth=1), UNTIMED_SECONDS)[0])
        board.play(random.choice(board.legal_moves()))
    excuse_lateness(process)
    return f"a legal move in each of {board.ply} positions"


def _stop(client: LineDriver, process: PlayerProcess, board: Board) -> str:
    sent = process.send("go time 60\nstop")
    _require_legal(board, client.reply("stop", sent, REPLY_SECONDS)[0].get("bestmove"))
    client.reply("stop", sent, REPLY_SECONDS)
    return "stop ends the search with a move"


def _quit(client: LineDriver, process: PlayerProcess, board: Board) -> str:
    process.send("quit")
    return require_exit(process, "quit")


_STEPS: dict[str, Step] = {
    "hello": _hello,
    "rules": _rules,
    "errors": _errors,
    "depth": partial(_search, Limits(depth=1)),
    "nodes": partial(_search, Limits(nodes=20)),
    "long-game": _long_game,
    "time": partial(_search, Limits(0.3)),
    "time-zero": partial(_search, Limits(0.0)),
    "stop": _stop,
    "quit": _quit,
}


def _check(game: str, step: Step, process: PlayerProcess, start: float) -> str:
    client = LineDriver(game, process, start)
    client.new_game()
    client.patience = REPLY_SECONDS
    return step(client, process, Board(game))


def for_game(game: Game) -> dict[str, Check]:
    checks = {name: partial(_check, game.name, step) for name, step in _STEPS.items()}
    return {**checks, "end-of-input": exit_at_end_of_input(partial(LineDriver, game.name))}
