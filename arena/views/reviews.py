"""Reviews and lines of analysis as plain text."""

from collections.abc import Sequence

from entrant.arena.review import REVIEW, GameReview, Reviewing
from entrant.arena.views.tables import aligned_left
from entrant.base.errors import printable
from entrant.bots.analyst import win_rate
from entrant.bots.interface import Progress
from entrant.bots.review import MARKS, MoveReview

_PLURALS = dict(zip(MARKS, ("inaccuracies", "mistakes", "blunders", "missed wins"), strict=True))


def review_table(review: GameReview) -> str:
    """Lay out a row for each move, and then one for each side."""
    part = REVIEW.of(review.game)
    moves = [["ply", "side", "played", "win rate", "lost", "mark", "better"]]
    moves += [_move_row(move, part) for move in review.moves]
    sides = [["side", "player", "accuracy", *_PLURALS.values()]]
    sides += [
        [
            side["side"],
            printable(side["name"] or "-"),
            "-" if side["accuracy"] is None else f"{side['accuracy']:.0%}",
            *(str(side["marks"][mark]) for mark in MARKS),
        ]
        for side in review.sides
    ]
    return f"{aligned_left(moves, right=(0, 3, 4))}\n\n{aligned_left(sides, right=range(2, 7))}"


def _move_row(move: MoveReview, part: Reviewing) -> list[str]:
    return [
        str(move.ply),
        part.sides[move.seat],
        part.spell(move.played),
        _outlook(move.win_rate, move.win_in),
        f"{move.loss:.0%}" * (move.loss >= 0.005),
        " ".join(filter(None, [move.mark, "(opening)" * move.opening])),
        part.line(move.line) if move.mark else "",
    ]


def lines_table(game: str, lines: Sequence[Progress]) -> str:
    """Lay out a row for each line of one position."""
    part = REVIEW.of(game)
    rows = [["move", "win rate", "depth", "line"]]
    for each in lines:
        outlook = _outlook(win_rate(each), each.win_in)
        rows.append([part.spell(each.line[0]), outlook, str(each.depth), part.line(each.line)])
    return aligned_left(rows, right=(1, 2))


def _outlook(rate: float, win_in: int) -> str:
    if win_in:
        return f"{'wins' if win_in > 0 else 'loses'} in {abs(win_in)}"
    return {"0%": "<1%", "100%": ">99%"}.get(text := f"{rate:.0%}", text)
