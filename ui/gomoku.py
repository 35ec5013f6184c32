"""Gomoku in the browser."""

from collections.abc import Sequence

from entrant.arena.games import Replay
from entrant.arena.gomoku.frames import frame_of, steps_of
from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.gomoku.board import FIVE_MADE, SIZES, Board
from entrant.engines.gomoku.notation import parse_point, spell, spell_game
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.ui.games import Choice, Fields, LiveBoard, Setup, Sheet

_POINTS = {BLACK_WINS: 1.0, WHITE_WINS: 0.0, DRAW: 0.5}
_RULES = {
    "freestyle": ("Freestyle", "Five or more in a row win."),
    "standard": ("Standard", "Exactly five win. Six or more in a row do not."),
    "renju": (
        "Renju",
        "Black wins with exactly five, and may not make six or more, two fours at once or two open "
        "threes at once. Red crosses mark those points. White has no limits.",
    ),
    "caro": ("Caro", "Exactly five win, unless the other side's stones block both ends."),
    "caro-overlines": ("Caro with overlines", "As in caro, but six or more in a row also win."),
}
_SIDES = [(str(side), str(side)) for side in SIZES]


class GomokuBoard(LiveBoard[Board]):
    sides = ("Black", "White")
    choices = (
        Choice("rule", "Rule", [(rule, texts[0]) for rule, texts in _RULES.items()], "freestyle"),
        Choice("width", "Width", _SIDES, "15"),
        Choice("height", "Height", _SIDES, "15"),
    )
    guide = (
        (
            "The goal",
            "The sides take turns to put a stone on an empty point, and Black begins. The first to "
            "make five in a row, across, down or diagonally, wins. A full board is a draw.",
        ),
        *_RULES.values(),
    )
    how_to_move = "Pick an empty point."
    example = "h8"
    places_freely = True

    def start(self, setup: Setup) -> Board:
        board = Board(size=(int(setup["width"]), int(setup["height"])), rule=setup["rule"])
        stones = [(parse_point(spot), side) for spot, side in setup.get("placed", ())]
        board.set_up(stones, setup.get("first", 0))
        return board

    def frame(self, board: Board, setup: Setup) -> Fields:
        return frame_of(board, len(setup.get("placed", ())))

    def steps(self, board: Board, line: Sequence[str]) -> list[Fields]:
        return steps_of(board, line)

    def pieces(self, board: Board) -> list[tuple[str, int]]:
        return [(spell(point), colour) for point, colour in board.stones]

    def ending(self, board: Board) -> str:
        return "five in a row" if board.ending == FIVE_MADE else str(board.ending)

    def read(self, board: Board, text: str) -> str:
        point = parse_point(text)
        if not all(0 <= place < side for place, side in zip(point, board.size, strict=True)):
            raise IllegalMoveError(f"{text.strip()} is off the board")
        if spell(point) not in board.legal_moves():
            raise IllegalMoveError(self.objection(board, None, spell(point)))
        return spell(point)

    def objection(self, board: Board, source: str | None, target: str | None) -> str:
        point = parse_point(target or source or "")
        if point in dict(board.stones):
            return f"{spell_game([point])} is taken"
        return f"{spell_game([point])} is forbidden to Black: {board.why_forbidden(spell(point))}"

    def sheet_of(self, replay: Replay) -> Sheet:
        record, board = replay.record, replay.state
        if record.may_continue:
            raise InputError("a game that goes on after a five can only be replayed")
        setup = {
            "rule": board.rule,
            "width": str(board.size[0]),
            "height": str(board.size[1]),
            "placed": [(spell(point), side) for point, side in record.set_up],
            "first": record.first,
        }
        return Sheet(
            setup,
            board.history[len(record.set_up) :],
            [record.black or "", record.white or ""],
            record.comments,
            _POINTS.get(record.result),
            record.ending,
        )

    def record_of(self, sheet: Sheet) -> Record:
        start, end = self.start(sheet.setup), self.board_after(sheet.setup, sheet.moves)
        return Record(
            size=start.size,
            rule=start.rule,
            moves=list(map(parse_point, sheet.moves)),
            black=sheet.names[0] or None,
            white=sheet.names[1] or None,
            result=next((result for result in _POINTS if _POINTS[result] == sheet.points), None),
            on_the_board=end.over,
            ending=None if end.over else sheet.ending,
            comments=dict(sheet.comments),
            set_up=tuple(start.stones),
            first=start.to_move,
        )


UI = GomokuBoard()
