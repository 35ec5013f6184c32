"""Reads the values of the match flags that have a syntax of their own."""

from entrant.base.errors import quote
from entrant.base.options import BadValueError, seconds, whole_number

MAX_SPRT_ELO = 200


def parse_game_clock(text: str) -> tuple[float, float]:
    """Read ``S[+S]``: the seconds for a game, and the increment."""
    whole, _, increment = text.partition("+")
    if not seconds(whole):
        raise BadValueError(f"{quote(text)} leaves no time for the first move")
    return seconds(whole), seconds(increment or "0")


def parse_hypotheses(text: str) -> tuple[float, float]:
    """Read ``ELO0,ELO1``, the bounds of an SPRT."""
    try:
        elo0, elo1 = map(float, text.split(","))
        if -MAX_SPRT_ELO <= elo0 < elo1 <= MAX_SPRT_ELO:
            return elo0, elo1
    except ValueError:
        pass
    raise BadValueError(f"{quote(text)} is not two rising numbers within {MAX_SPRT_ELO} of 0")


def parse_error_rate(text: str) -> float:
    """Read an SPRT's chance of a wrong verdict."""
    try:
        if 0 < float(text) < 0.5:
            return float(text)
    except ValueError:
        pass
    raise BadValueError(f"{quote(text)} is not a chance between 0 and 0.5")


def parse_lineup(text: str) -> tuple[int, ...]:
    """Read ``N,N``: the players by seat, counted from 1."""
    return tuple(whole_number(1)(word) for word in text.split(","))
