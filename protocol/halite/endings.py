"""How a finished game went."""

from collections.abc import Collection

from entrant.engines.halite.state import State


def points_of(state: State, ejected: Collection[int] = ()) -> list[float]:
    """Give each seat the share of the others that it beat. A player alone only has to last."""
    ranks = state.ranks()
    rivals = len(ranks) - 1
    return [
        0.0 if seat in ejected else (len(ranks) - rank) / rivals if rivals else 1.0
        for seat, rank in enumerate(ranks)
    ]


def ending_of(state: State) -> str:
    reason = "turn limit" if state.turn > state.constants["MAX_TURNS"] else "ended early"
    return f"{reason}: halite {', '.join(str(player.score) for player in state.players())}"
