"""A game that gives only its rules, in the browser: its text, and a button for each move."""

from collections.abc import Sequence

from entrant.arena.games import Replay
from entrant.arena.plain.replay import ROLES
from entrant.base.registry import Game
from entrant.engines.plain.board import RESULTS, Board
from entrant.protocol.moves import BY_THE_RULES
from entrant.ui.games import Fields, LiveBoard, Setup, Sheet

_POINTS = {RESULTS[0]: 1.0, RESULTS[1]: 0.0, RESULTS[None]: 0.5}


class PlainBoard(LiveBoard[Board]):
    sides = ROLES
    how_to_move = "Pick one of the moves."
    example = ""

    def __init__(self, game: str) -> None:
        self._game = game

    def start(self, setup: Setup) -> Board:
        return Board(self._game)

    def frame(self, board: Board, setup: Setup) -> Fields:
        return {"picture": board.picture()}

    def steps(self, board: Board, line: Sequence[str]) -> list[Fields]:
        board, steps = board.copy(), []
        for move in line:
            steps.append(
                {"move": move, "name": move, "side": board.to_move, "from": None, "to": None}
            )
            board.play(move)
        return steps

    def ending(self, board: Board) -> str:
        return BY_THE_RULES

    def sheet_of(self, replay: Replay) -> Sheet:
        names = [str(replay.facts.get(role.lower()) or "") for role in ROLES]
        return Sheet(
            {}, replay.state.history, names, points=_POINTS.get(str(replay.facts["result"]))
        )


def for_game(game: Game) -> PlainBoard:
    return PlainBoard(game.name)
