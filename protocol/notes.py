"""What our referees add to a record, in places that other programs' readers pass over."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from entrant.base import formats
from entrant.base.errors import reading

NOTES_KEY = "referee_notes"  # in the JSON records of the simultaneous games
NOTES_KEYS = dict.fromkeys(("version", "seconds", "forfeits"))
SCORE = r"[-+]?(?:M[0-9]{1,4}|[0-9]{1,12}(?:\.[0-9]{1,20})?)"  # +M7 is a win within seven plies

_AMOUNT = r"[0-9]{1,12}(?:\.[0-9]{1,9})?"
_MOVE_NOTE = re.compile(
    rf"\s*({_AMOUNT})ms(?:\s+eval\s+({SCORE}))?(?:\s+left\s+({_AMOUNT})s)?(?!\S)", re.IGNORECASE
)


class MoveNote(NamedTuple):
    """A comment on a move, such as ``120ms eval -35 left 58.2s``.

    Other programs give only the time.
    """

    seconds: float | None = None
    score: str | None = None  # as the mover's engine saw it
    left: float | None = None  # on a whole-game clock, after the move
    remark: str = ""  # the rest of the comment

    def __str__(self) -> str:
        words = [
            self.seconds is not None and f"{self.seconds * 1000:.1f}".removesuffix(".0") + "ms",
            self.score and f"eval {self.score}",
            self.left is not None and self.left < float("inf") and f"left {self.left:.3f}s",
            self.remark,
        ]
        return " ".join(word for word in words if word)


def parse_note(comment: str) -> MoveNote:
    if not (found := _MOVE_NOTE.match(comment)):
        return MoveNote(remark=comment.strip())
    milliseconds, score, left = found.groups()
    remark = comment[found.end() :].strip()
    return MoveNote(
        float(milliseconds) / 1000, score and score.upper(), float(left) if left else None, remark
    )


class GameNotes(NamedTuple):
    """The times and forfeits that our referee notes for a simultaneous game."""

    seconds: Sequence[Sequence[float]]  # by seat, for each turn that it answered
    forfeits: Mapping[int, str]  # by seat, such as "forfeit at turn 7: NAME exited with status 1"

    def as_json(self) -> dict[str, Any]:
        return {
            "version": formats.REFEREE_NOTES.version,
            "seconds": [[round(each, 5) for each in seat] for seat in self.seconds],
            "forfeits": {str(seat): cause for seat, cause in self.forfeits.items()},
        }


def notes_in(holder: Mapping[str, Any]) -> GameNotes:
    """Read the times and forfeits that our referee noted. Other referees' records have none."""
    if (notes := holder.get(NOTES_KEY)) is None:
        return GameNotes([], {})
    with reading(NOTES_KEY):
        notes = formats.REFEREE_NOTES.upgrade(notes)
        return GameNotes(
            [[round(each * 1e5) / 1e5 for each in seat] for seat in notes["seconds"]],  # finite
            {int(seat): str(cause) for seat, cause in notes["forfeits"].items()},
        )
