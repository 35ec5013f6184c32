"""A game as a file tells it, before anything is checked against the rules."""

from dataclasses import dataclass, field

from entrant.base.errors import InputError, quote

RESULTS = ("WhiteWins", "BlackWins", "Draw")
STATES = (*RESULTS, "InProgress", "NotStarted")


@dataclass
class Record:
    line: int = 1  # where it starts in its file
    game_type: str = "Base"
    moves: list[str] = field(default_factory=list)
    state: str | None = None  # one of STATES, if the file says
    turn: str | None = None  # such as "White[3]"; only a GameString says
    tags: dict[str, str] = field(default_factory=dict)  # as in PGN: White, Black, Termination...
    comments: dict[int, str] = field(default_factory=dict)  # by the move that they follow, from 1


def state_named(text: str) -> str | None:
    chess = {"1-0": "WhiteWins", "0-1": "BlackWins", "1/2-1/2": "Draw", "*": "InProgress"}
    return {**chess, **{state.lower(): state for state in STATES}}.get(text.strip().lower())


def stated_result(text: str) -> str | None:
    """The state in a field that is meant to hold one, and may be left blank."""
    state = state_named(text)
    if state is None and text.strip() not in ("", "?"):
        raise InputError(f"{quote(text)} is not one of {', '.join(STATES)}")
    return state
