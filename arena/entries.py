"""What a run's journal holds: its terms, and an entry for each finished game."""

from hashlib import blake2b
from typing import NamedTuple

from entrant.arena.fallbacks import moves_in
from entrant.arena.referee import Outcome
from entrant.arena.schedule import Fixture

LATE_SECONDS = 0.010  # a move this far over its time counts as late


class MatchConfig(NamedTuple):
    names: list[str]
    seats: int
    games: int  # the most, in all
    schedule: str
    move_seconds: float | None = None
    sprt: dict[str, float | str] | None = None  # the fields of an Sprt
    # How to start the run again: the words after ``entrant match``, and where they were given.
    arguments: list[str] | None = None
    working_folder: str | None = None


class Entry(NamedTuple):
    """Each list has an item per seat."""

    game: int
    group: int
    setup: str
    players: list[int]
    points: list[float]
    ending: str
    digest: str  # equal for the same moves by the same players
    forfeited: list[bool]
    warned: list[bool]
    moves: list[int]
    late_moves: list[int]
    seconds: list[float]
    max_seconds: list[float]
    fallbacks: list[int] | None = None  # moves that the engine made for the bot; None if unknown

    def fallback_moves(self, seat: int) -> int:
        return self.fallbacks[seat] if self.fallbacks else 0


def entry_for(fixture: Fixture, outcome: Outcome, terms: MatchConfig) -> Entry:
    seats, times = range(len(fixture.players)), outcome.move_seconds
    late_after = float("inf") if terms.move_seconds is None else terms.move_seconds + LATE_SECONDS
    played = f"{fixture.players} {fixture.setup} {outcome.transcript} {outcome.points}"
    return Entry(
        game=fixture.number,
        group=fixture.group,
        setup=fixture.setup,
        players=list(fixture.players),
        points=outcome.points,
        ending=outcome.reason,
        digest=blake2b(played.encode(), digest_size=8).hexdigest(),
        forfeited=[seat in outcome.forfeits for seat in seats],
        warned=[outcome.warned(seat) for seat in seats],
        moves=[len(each) for each in times],
        late_moves=[sum(seconds > late_after for seconds in each) for each in times],
        seconds=[round(sum(each), 5) for each in times],
        max_seconds=[round(max(each, default=0.0), 5) for each in times],
        fallbacks=[moves_in(outcome.fallbacks.get(seat, ())) for seat in seats],
    )
