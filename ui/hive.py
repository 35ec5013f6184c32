"""Hive in the browser."""

import re
from collections.abc import Sequence

from entrant.arena.games import Replay
from entrant.arena.hive.frames import frame_of, steps_of
from entrant.base.errors import IllegalMoveError
from entrant.engines.hive.board import GAME_TYPES, Board, game_type_named
from entrant.protocol.hive.endings import ending_of
from entrant.protocol.hive.records.record import Record
from entrant.ui.games import Choice, Fields, LiveBoard, Setup, Sheet

_POINTS = {"WhiteWins": 1.0, "BlackWins": 0.0, "Draw": 0.5}
_EXPANSIONS = {"M": "Mosquito", "L": "Ladybug", "P": "Pillbug"}
# How a cell is written beside a piece, by the step from that piece to the cell.
_BESIDE = {
    (0, 0): "{}",
    (1, 0): "{}-",
    (1, -1): "{}/",
    (0, -1): "\\{}",
    (-1, 0): "-{}",
    (-1, 1): "/{}",
    (0, 1): "{}\\",
}
_GUIDE = (
    (
        "The goal",
        "Surround the other side's queen bee on all six sides, with pieces of either colour. "
        "If both queens are surrounded at once, or a position comes up three times, it is a draw.",
    ),
    (
        "A turn",
        "Place a piece from your hand, or move one. After each side's first turn, a new piece must "
        "touch your colour and not the other. Your queen must be placed by your fourth turn, and "
        "nothing of yours moves until then. You pass only if you have no move.",
    ),
    (
        "One hive",
        "The pieces must stay in one group, even during a move. A piece that slides cannot squeeze "
        "through a gap between two others.",
    ),
    ("Queen bee", "Slides one cell."),
    ("Beetle", "Moves one cell, and may climb onto the hive. A piece under it cannot move."),
    ("Grasshopper", "Jumps in a straight line over one piece or more, to the first empty cell."),
    ("Spider", "Slides exactly three cells, without turning back."),
    ("Soldier ant", "Slides any distance around the hive."),
    ("Mosquito", "Moves as any bug that it touches. On top of the hive it is a beetle."),
    ("Ladybug", "Moves two cells on top of the hive, and then one down."),
    (
        "Pillbug",
        "Slides one cell, or lifts a neighbour that is not in a stack to an empty cell beside it. "
        "It cannot lift the piece that just moved, and a lifted piece rests for a turn. "
        "To lift, click the neighbour.",
    ),
)


def _label(variant: str) -> str:
    return ", ".join(_EXPANSIONS[letter] for letter in variant[5:]) or "None"


class HiveBoard(LiveBoard[Board]):
    sides = ("White", "Black")
    choices = (
        Choice("variant", "Expansions", [(name, _label(name)) for name in GAME_TYPES], "Base"),
        Choice("queen_first", "Queen first", [("no", "No"), ("yes", "Allowed")], "no"),
    )
    guide = _GUIDE
    how_to_move = "Pick a piece in the hand or in the hive, and then a green cell."
    example = "wA1 -bQ"

    def start(self, setup: Setup) -> Board:
        return Board(game_type_named(setup["variant"]), queen_first=setup["queen_first"] == "yes")

    def claim(self, board: Board) -> None:
        board.repetition_draws = True

    def frame(self, board: Board, setup: Setup) -> Fields:
        return frame_of(board)

    def steps(self, board: Board, line: Sequence[str]) -> list[Fields]:
        return steps_of(board, line)

    def ending(self, board: Board) -> str:
        return ending_of(board)

    def objection(self, board: Board, source: str | None, target: str | None) -> str:
        stacks = {f"{q},{r}": stack for (q, r), stack in board.stacks().items()}
        in_hand = (p for side in (0, 1) for p in board.hand(side) if p[:2] == source)
        piece = stacks[source][-1] if source in stacks else next(in_hand, None)
        if piece is None:
            return "first pick a piece, in the hand or in the hive"
        if (move := _move_to(board, piece, target)) is None:
            return "a piece must touch the hive"
        try:
            board.canonical(move)
        except IllegalMoveError as error:
            cause = str(error).partition("': ")[2]
            if target is None and re.search("reach|new piece", cause):
                return f"{piece} has no cell to go to"
            return cause.replace(" there", "") if target is None else cause
        return "the first piece goes in the middle"

    def sheet_of(self, replay: Replay) -> Sheet:
        record: Record = replay.record
        tags = dict(record.tags)
        return Sheet(
            {"variant": record.game_type, "queen_first": "yes" if record.queen_first else "no"},
            replay.state.normalised().history,
            [tags.pop(side, "") for side in self.sides],
            record.comments,
            _POINTS.get(record.state or ""),
            tags.pop("Termination", None),
            tags,
        )

    def record_of(self, sheet: Sheet) -> Record:
        tags = dict(zip(self.sides, sheet.names, strict=True)) | {"Termination": sheet.ending}
        return Record(
            game_type=game_type_named(sheet.setup["variant"]),
            moves=list(sheet.moves),
            state=next((state for state in _POINTS if _POINTS[state] == sheet.points), None),
            tags={**{tag: text for tag, text in tags.items() if text}, **sheet.tags},
            comments=dict(sheet.comments),
            queen_first=sheet.setup["queen_first"] == "yes",
        )


def _move_to(board: Board, piece: str, spot: str | None) -> str | None:
    """Spell a move, legal or not, to a cell in or beside the hive. With no spot, to any cell."""
    if not board.ply:
        return piece
    spellings = (
        f"{piece} {form.format(stack[-1])}"
        for (across, down), form in _BESIDE.items()
        for (q, r), stack in board.stacks().items()
        if spot in (None, f"{q + across},{r + down}")
    )
    return next(spellings, None)


UI = HiveBoard()
