"""What a Gomoku bot's score says."""

from entrant.engines.gomoku.evaluator import PROVEN_SCORE, WIN_SCORE


def is_proven(score: int) -> bool:
    return PROVEN_SCORE <= abs(score) <= WIN_SCORE


def spell_score(score: int) -> str:
    """Write a score. ``+M7`` is a proven five within seven plies, and ``-M6`` the opponent's."""
    if is_proven(score):
        return f"{'+' if score > 0 else '-'}M{WIN_SCORE - abs(score)}"
    return str(score)
