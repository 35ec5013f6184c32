"""A game's review on its replay page: the win rates, the marks and the better lines."""

from collections.abc import Iterable

from entrant.arena.views.pages.replay_data import Chart, Event, ReplayData, Value, called
from entrant.bots.review import MoveReview, side_summary


def add_review(replay_data: ReplayData, moves: Iterable[MoveReview], title: str) -> Chart:
    """Put the reviewed moves and each side's accuracy in the data, and return their chart."""
    analyst = replay_data.analyst
    assert analyst and analyst.steps_of
    by_ply = {move.ply: move for move in moves}
    rates: list[list[Value]] = [[None] * len(replay_data.numbers) for _ in replay_data.sides]
    for at, board in zip(range(len(replay_data.moves)), analyst.boards(), strict=False):
        if not (move := by_ply.get(at + 1)):
            continue
        move = by_ply[at + 1] = move._replace(seat=board.to_move)
        steps = analyst.steps_of(board, move.line or [move.best])
        replay_data.review.append({**move._asdict(), "steps": steps})
        left = move.played_win_in - (move.played_win_in > 0) + (move.played_win_in < 0)
        _set(rates, at, move.seat, move.win_rate, abs(move.win_in) or None)
        _set(
            rates,
            at + 1,
            move.seat,
            move.win_rate - move.loss,
            abs(left) if move.played_win_in else None,
        )
        if move.mark:
            replay_data.events.append(Event(move.mark, move.ply, _account(replay_data, move)))
    replay_data.accuracy = [side_summary(by_ply.values(), seat) for seat in range(len(rates))]
    return Chart(title, rates, "%")


def _set(rates: list[list[Value]], frame: int, seat: int, rate: float, plies: int | None) -> None:
    """Enter one side's win rate, and the other's. ``plies`` are those to a proven end."""
    for side, share in (seat, rate), (1 - seat, 1 - rate):
        proven = f"{'+' if share > 0.5 else '-'}M{plies}"
        rates[side][frame] = round(100 * share, 1) if plies is None else proven


def _account(replay_data: ReplayData, move: MoveReview) -> str:
    def spell(rate: float, win_in: int) -> str:
        return f"a forced {'win' if win_in > 0 else 'loss'}" if win_in else f"{rate:.0%}"

    before = spell(move.win_rate, move.win_in)
    after = spell(move.win_rate - move.loss, move.played_win_in)
    name = called(replay_data.sides, move.seat) + ", in the set opening" * move.opening
    return f"{replay_data.moves[move.ply - 1]} by {name}: from {before} to {after}."
