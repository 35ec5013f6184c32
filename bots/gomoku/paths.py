"""A search that leaves out an analyst's blocked paths.

The few positions along those paths are searched one by one, each without the moves that go on
along a path, and minimax joins the results. So the hash table holds nothing that a block has
changed, and the search's own loop knows nothing of them.
"""

from collections.abc import Collection

from entrant.bots.gomoku.judge import Judge, after, backed_up
from entrant.bots.gomoku.scores import is_proven
from entrant.bots.interface import Bot, Progress, Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, parse_point, spell
from entrant.engines.gomoku.search import MAX_DEPTH

Path = tuple[Point, ...]


class PathBlocker:
    """Plays as a search bot would if no line could follow one of ``paths`` to its last move.

    The paths begin at the position that it is asked about.
    """

    def __init__(self, bot: Bot[Board, str], paths: Collection[Path]) -> None:
        self._bot = bot
        self._paths = paths

    def choose(self, board: Board, turn: Turn, /) -> str:
        judge, paths = Judge(self._bot, turn), self._paths
        if turn.moves:
            others = set(board.legal_moves()) - set(turn.moves)
            paths = {*paths, *((parse_point(move),) for move in others)}
        lines: list[Progress] = []
        for depth in range(1, min(turn.depth or MAX_DEPTH, MAX_DEPTH) + 1):
            found = _lines(judge, board, paths, depth, turn.lines)
            if lines and (judge.stopped or 0 < turn.nodes <= judge.nodes):
                break
            lines = found
            for rank, line in enumerate(lines):
                turn.report(line._replace(depth=depth, nodes=judge.nodes, rank=rank))
            if judge.spent or all(is_proven(line.score) for line in lines):
                break
        return lines[0].line[0]


def _lines(
    judge: Judge, board: Board, paths: Collection[Path], depth: int, count: int
) -> list[Progress]:
    legal = set(board.legal_moves())
    onward: dict[str, set[Path]] = {}
    for first, *rest in paths:
        if spell(first) in legal:
            onward.setdefault(spell(first), set()).add(tuple(rest))
    lines = []
    for move, rests in onward.items():
        if () in rests:
            continue
        if (next_board := after(board, [move])).over:
            lines.append(judge.line_after(board, [move]))
        else:
            lines.append(
                backed_up([move], _lines(judge, next_board, rests, max(depth - 1, 1), 1)[0])
            )
    # If every move of a side is blocked, all of them are allowed.
    if len(onward) < len(legal) or not lines:
        twin = board.copy()
        twin.bar(path[0] for path in paths)
        nodes = judge.turn.nodes and max(judge.turn.nodes - judge.nodes, 1)
        lines += judge.lines(twin, count, nodes=nodes, depth=depth)
    return sorted(lines, key=lambda line: -line.score)[:count]
