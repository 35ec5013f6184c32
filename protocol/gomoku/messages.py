"""What the engine tells the user while it thinks."""

from contextlib import suppress

from entrant.base.errors import IllegalMoveError
from entrant.bots.gomoku.scores import spell_score
from entrant.bots.interface import Progress
from entrant.engines.gomoku.board import Board


def summary(board: Board, progress: Progress, seconds: float, *, ranked: bool = False) -> str:
    rank = f"({progress.rank + 1}) " if ranked else ""
    return (
        f"MESSAGE {rank}depth {progress.depth} eval {spell_score(progress.score)} "
        f"nodes {progress.nodes} ms {seconds * 1000:.0f} rule {board.rule} "
        f"pv {' '.join(_legal_part(board, progress.line))}"
    ).rstrip()


def realtime(board: Board, progress: Progress) -> list[str]:
    """The lines that Yixin-Board draws on its board."""
    line = _legal_part(board, progress.line)
    if progress.rank or not line:
        return []
    facts = ["REFRESH", f"BEST {line[0]}", f"VAL {progress.score}", f"PV {' '.join(line)}"]
    return [f"MESSAGE REALTIME {fact}" for fact in facts]


def _legal_part(board: Board, line: list[str]) -> list[str]:
    """A GUI indexes its board by what it is shown, so a bot's line is checked first."""
    twin = board.copy()
    with suppress(IllegalMoveError):
        for move in line:
            twin.play(move)
    return twin.history[board.ply :]
