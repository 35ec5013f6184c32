"""The choices of renju's opening rule Soosorv-8.

Black lays one of the 26 openings, and White may swap. White adds a fourth stone and names a number
from 1 to 8, and Black may swap. Black offers that many fifth moves, no two of them symmetric, and
White keeps one.
"""

from random import Random

from entrant.bots.gomoku.balance import evenest_offer, nearest_first
from entrant.bots.gomoku.judge import LEAST_NODES, Judge, after
from entrant.bots.interface import Progress
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, mirrored, parse_point, spell

MAX_OFFERS = 8
OPENINGS_TRIED = 8  # of the 26, so that games vary
FOURTH_MOVES, LISTING_NODES = 12, 30_000  # the best that a search this long finds are weighed
# A GUI does not show that the engine is thinking during these steps, so they are bounded.
STEP_NODES = 1_500_000
FOURTH_NODES, FIFTH_NODES = range(15_000, 200_000), range(2000, 200_000)


def opening(judge: Judge, board: Board, random: Random) -> str:
    """Choose three stones: the centre, a point beside it, and one within two points of it."""
    x, y = board.size[0] // 2, board.size[1] // 2

    def around(reach: int) -> list[str]:
        steps = range(-reach, reach + 1)
        return [spell((x + a, y + b)) for a in steps for b in steps if a or b]

    triples = [[spell((x, y)), b, c] for b in around(1) for c in around(2) if b != c]
    return evenest_offer(judge, [after(board, t) for t in random.sample(triples, OPENINGS_TRIED)])


def fourth_move(judge: Judge, board: Board) -> str:
    """Choose a move and a number of offers that leave the game evenest, as ``x,y number``."""
    lines = _distinct_lines(judge, board, FOURTH_MOVES, judge.first_nodes(1, LISTING_NODES))
    counts = {}

    def measure(move: str, nodes: int) -> int:
        fifths = _distinct_lines(judge, after(board, [move]), MAX_OFFERS, nodes)
        fault, count = min((abs(line.score), n) for n, line in enumerate(fifths, 1))
        if not judge.stopped:
            counts[move] = count
        return fault

    def answer(move: str) -> str:
        return f"{move} {counts.get(move, 1)}"

    def lead(move: str) -> None:
        judge.turn.report(Progress(0, 0, [answer(move)], judge.nodes))

    return answer(judge.narrow([line.line[0] for line in lines], measure, FOURTH_NODES, lead))


def keeps_side(judge: Judge, board: Board, count: int) -> bool:
    """Tell whether the mover is no worse off after the weakest of its ``count`` best moves."""
    return _distinct_lines(judge, board, count, STEP_NODES)[-1].score >= 0


def fifth_moves(judge: Judge, board: Board, count: int) -> list[str]:
    """Choose Black's offers, the best first."""
    best = [line.line[0] for line in _distinct_lines(judge, board, count, STEP_NODES)]
    return list(dict.fromkeys([*best, *distinct_moves(board)]))[:count]


def weakest_offer(judge: Judge, board: Board, offers: list[str]) -> str:
    """Choose the fifth move that is best for White."""
    return judge.narrow(
        offers,
        lambda move, nodes: judge.line_after(board, [move], nodes=nodes).score,
        FIFTH_NODES,
        lambda move: judge.turn.report(Progress(0, 0, [move], judge.nodes)),
    )


def distinct_moves(board: Board) -> list[str]:
    """List the legal moves, nearest first, with one for each set that the stones make symmetric.

    The edges do not count: stones off the centre are symmetric if their shape is.
    """
    stones = sorted(board.stones)

    def shape(point: Point, symmetry: int) -> tuple[tuple[int, int, int], ...]:
        x, y = mirrored(point, board.size, symmetry)
        images = [(mirrored(stone, board.size, symmetry), colour) for stone, colour in stones]
        return tuple(sorted((a - x, b - y, colour) for (a, b), colour in images))

    kept: dict[object, str] = {}
    for move in nearest_first(board):
        kept.setdefault(min(shape(parse_point(move), symmetry) for symmetry in range(8)), move)
    return list(kept.values())


def _distinct_lines(judge: Judge, board: Board, count: int, nodes: int) -> list[Progress]:
    """Search no longer than ``nodes``, nor than the turn allows."""
    twin = board.copy()
    twin.bar(map(parse_point, set(board.legal_moves()) - set(distinct_moves(board))))
    nodes = max(min(nodes, judge.turn.nodes or nodes), LEAST_NODES)
    return judge.lines(twin, count, nodes=nodes, share=1)
