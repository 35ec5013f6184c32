"""What a Hive bot's score says."""

from entrant.engines.hive.search import WIN_SCORE

_LONGEST_WIN = 500  # plies


def spell_score(score: int) -> str:
    """Write a score. ``+M7`` is a proven win within seven plies, and ``-M6`` the opponent's."""
    plies = WIN_SCORE - abs(score)
    return f"{'+' if score > 0 else '-'}M{plies}" if 0 <= plies <= _LONGEST_WIN else str(score)
