"""Reviews recorded games, on several threads, and puts the verdicts into their records."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any, NamedTuple

from entrant.arena.games import Replay
from entrant.arena.playback import TurnPlayback
from entrant.base.errors import IllegalMoveError, InputError
from entrant.base.registry import Part
from entrant.base.rules import TurnBoard
from entrant.bots.analyst import Analyst
from entrant.bots.review import GameReviewer, MoveReview, side_summary

_EARLIER_REVIEW = re.compile(r"\s*\bReview: .*", re.DOTALL)


class GameReview(NamedTuple):
    """Holds the review of one game.

    ``moves`` has a ``MoveReview`` for each move, in the order of play. ``sides`` has, for each
    seat, its ``side`` and ``name``, its ``accuracy`` from 0 to 1, its ``mean_loss``, and the counts
    of its ``moves`` and ``marks``.
    """

    game: str
    moves: list[MoveReview]
    sides: list[dict[str, Any]]


def _as_recorded(replay: Replay, variant: str | None, size: tuple[int, int] | None) -> Replay:
    raise InputError(f"a {replay.facts['game']} record always names its own variant and size")


class Reviewing(NamedTuple):
    """A turn-based game's part in ``entrant analyse``."""

    sides: tuple[str, str]  # by seat; in lower case, they are the keys of the names in its facts
    picture: Callable[[Any], str]  # draws a board
    spell: Callable[[str], str] = str  # a move, for people
    gap: str = " "  # between the moves of a line
    suffixes: tuple[str, ...] = ()  # of the formats that hold comments
    # Spells a move's lines as they will be in the game's record, once that is written.
    as_written: Callable[[Any, MoveReview], MoveReview] = lambda record, move: move
    # Adds more than comments, such as variations, to the game's record.
    mark_up: Callable[[Any, Sequence[MoveReview]], None] = lambda record, moves: None
    # Plays a record again under the variant and size that the user knows it to have.
    restate: Callable[[Replay, str | None, tuple[int, int] | None], Replay] = _as_recorded

    def line(self, moves: Sequence[str]) -> str:
        return self.gap.join(map(self.spell, moves))


REVIEW = Part("review", Reviewing, "entrant.arena.{}.review", "analysis, which needs turns")


class Played(NamedTuple):
    """The part of a game that follows the rules."""

    game: str
    start: TurnBoard
    moves: list[str]
    end: TurnBoard
    names: Sequence[str | None] = (None, None)
    opening: int = 0


def played_in(replay: Replay) -> Played:
    """Follow a record up to its first illegal move, or the first time that the game ends."""
    game = str(replay.facts["game"])
    sides, playback = REVIEW.of(game).sides, replay.playback
    if not isinstance(playback, TurnPlayback):
        raise InputError(f"the records of {game} do not tell their moves")
    start, recorded, opening = playback.course()
    board = start.copy()
    with suppress(IllegalMoveError):
        for move in recorded:
            board.play(move)
    if replay.state.over and replay.state.history == board.history:  # as by a claimed repetition
        board = replay.state
    names: list[Any] = [replay.facts.get(side.lower()) for side in sides]
    return Played(game, start, board.history[start.ply :], board, names, opening)


@contextmanager
def reviewing(
    analyst: Analyst, jobs: int = 1, advance: Callable[[], None] = lambda: None
) -> Iterator[Callable[[Played], GameReview]]:
    """Give a function that reviews a game. It calls ``advance`` twice for each move."""

    def review(played: Played) -> GameReview:
        reviewer = GameReviewer(analyst, played.start, played.moves, played.end)
        for stage in reviewer.searches_ahead() if played.moves else ():
            for number, _ in enumerate(pool.map(lambda search: search(), stage)):
                if number < len(played.moves):
                    advance()
        found = pool.submit(lambda: list(reviewer.reviews())).result()
        moves = [move._replace(opening=move.ply <= played.opening) for move in reversed(found)]
        sides = [
            {"side": side, "name": played.names[seat]} | side_summary(moves, seat)
            for seat, side in enumerate(REVIEW.of(played.game).sides)
        ]
        return GameReview(played.game, moves, sides)

    pool = ThreadPoolExecutor(jobs)
    try:
        yield review
    finally:
        analyst.cut(0)
        pool.shutdown(cancel_futures=True)


def require_annotatable(game: str, suffix: str) -> None:
    """Raise InputError unless a review of the game can be written in the suffix's format."""
    if not (suffixes := REVIEW.of(game).suffixes):
        raise InputError(f"{game} records cannot hold a review; --json and --html can")
    if suffix.lower() not in suffixes:
        raise InputError(f"the name of an annotated {game} record ends in {' or '.join(suffixes)}")


def annotated(replay: Replay, moves: Sequence[MoveReview]) -> Replay:
    """Return the game with a review in its record, in place of any earlier one."""
    part, record = REVIEW.of(str(replay.facts["game"])), deepcopy(replay.record)
    for move in moves:
        kept = _EARLIER_REVIEW.sub("", record.comments.get(move.ply, ""))
        verdict = comment_on(part.as_written(record, move) if move.mark else move, part)
        record.comments[move.ply] = f"{kept} Review: {verdict}".lstrip()
    part.mark_up(record, moves)
    return replay._replace(record=record)


def comment_on(move: MoveReview, part: Reviewing) -> str:
    """Put a verdict in words."""
    side, after = part.sides[move.seat], move.win_rate - move.loss
    if not move.mark:
        return f"{side} has {after:.0%}."
    text = f"{move.mark}. {side} falls from {move.win_rate:.0%} to {after:.0%}."
    if move.played_win_in < -1:
        text += f" It loses by {part.line(move.played_line[1:])}."
    return f"{text} {'Winning' if move.win_in > 0 else 'Better'} was {part.line(move.line)}."


def review_facts(review: GameReview, facts: Mapping[str, object] = {}) -> dict[str, Any]:
    """Describe a review in plain values, after what is known of its game."""
    moves = [move._asdict() for move in review.moves]
    return {**facts, **review._asdict(), "moves": moves}
