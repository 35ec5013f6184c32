"""What the engine tells the user while it thinks."""

from entrant.bots.gomoku.scores import spell_score
from entrant.bots.interface import Progress
from entrant.engines.gomoku.board import Board
from entrant.protocol.moves import legal_part


def summary(board: Board, progress: Progress, seconds: float, *, ranked: bool = False) -> str:
    rank = f"({progress.rank + 1}) " if ranked else ""
    return (
        f"MESSAGE {rank}depth {progress.depth} eval {spell_score(progress.score)} "
        f"nodes {progress.nodes} ms {seconds * 1000:.0f} rule {board.rule} "
        f"pv {' '.join(legal_part(board, progress.line))}"
    ).rstrip()


def realtime(board: Board, progress: Progress) -> list[str]:
    """The lines that Yixin-Board draws on its board."""
    line = legal_part(board, progress.line)
    if progress.rank or not line:
        return []
    facts = ["REFRESH", f"BEST {line[0]}", f"VAL {progress.score}", f"PV {' '.join(line)}"]
    return [f"MESSAGE REALTIME {fact}" for fact in facts]
