"""Reads the result that a referee prints: JSON, or the scores of a cg-brutaltester jar."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, takewhile
from statistics import fmean
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote

MAX_FIGURES, MAX_FIGURE_CHARS = 100, 100  # of each kind, in a game
_HUGE = 1e100
_SCORE_LINE = re.compile(r"[-+]?[0-9]{1,18}(\s+[-+]?[0-9]{1,18})*")
_RESULT_KEYS = ("ranks", "scores", "errors", "players")
_UNNAMED_GROUPS = ("test_data", "figures")  # whose keys need no prefix

Figures = dict[str, list[float | None]]  # each with a value for every seat


class Verdict(NamedTuple):
    """One game's result. Each list has an item per seat."""

    merits: Sequence[float]  # the higher, the better
    errors: Sequence[bool]
    scores: list[float] | None = None
    traits: Mapping[str, str] = {}  # the figures of the whole game
    figures: Mapping[str, list[float | None]] = {}

    def points(self) -> list[float]:
        """Give the share of the other seats that each beat. One with an error comes last."""
        keys = [(not error, merit) for error, merit in zip(self.errors, self.merits, strict=True)]
        if len(keys) == 1:
            return [float(not self.errors[0])]
        beaten = (sum((own > key) + (own >= key) for key in keys) - 1 for own in keys)
        return [halves / 2 / (len(keys) - 1) for halves in beaten]


def read_verdict(lines: Sequence[str], seats: int, *, plain_scores: bool = False) -> Verdict:
    """Read a referee's output, or raise InputError with what completes "the referee ..."."""
    parts = (part.strip() for line in lines for part in line.split("\r"))  # as a progress bar ends
    lines = [part for part in parts if part]
    if not lines:
        raise InputError("printed nothing")
    for text in lines[-1], "\n".join(lines):
        try:
            found = json.loads(text)
        except (ValueError, RecursionError):
            continue
        games = found if isinstance(found, list) else [found]
        if games and all(isinstance(game, dict) for game in games):
            return _together([_from_json(game, seats) for game in games])
    if plain_scores:
        return _from_scores(lines, seats)
    raise InputError(f"printed {quote(lines[-1])} last, which is not a JSON object")


def _from_scores(lines: Sequence[str], seats: int) -> Verdict:
    """Read a result that a referee printed as plain scores.

    Messages may come before the scores, and ``KEY=VALUE`` lines after them. A negative score means
    that the seat failed.
    """
    rest = list(dropwhile(lambda line: not _SCORE_LINE.fullmatch(line), lines))
    words = " ".join(takewhile(_SCORE_LINE.fullmatch, rest)).split()
    if len(words) < seats:
        raise InputError(f"printed neither JSON nor {seats} scores, and last {quote(lines[-1])}")
    scores = [float(word) for word in words[:seats]]
    pairs = (re.fullmatch(r"([\w.-]+) ?= ?(.*)", line) for line in rest)
    traits = _capped({pair[1]: pair[2][:MAX_FIGURE_CHARS] for pair in pairs if pair})
    return Verdict(scores, [score < 0 for score in scores], scores, traits)


def _from_json(fields: Mapping[str, Any], seats: int) -> Verdict:
    errors = [False] * seats if fields.get("errors") in (None, []) else fields["errors"]
    if not isinstance(errors, list) or len(errors) != seats:
        raise InputError(f"gave 'errors' as {_shown(errors)}, which is not a list of {seats}")
    failed = [bool(error) and error != "0" for error in errors]
    ranks, scores = (_numbers(fields, key, failed) for key in ("ranks", "scores"))
    if not (order := ranks or scores):
        raise InputError("printed JSON with neither 'ranks' nor 'scores'")
    merits = [-_HUGE if each is None else -each if ranks else each for each in order]
    known = [score for score in scores or () if score is not None]
    traits: dict[str, str] = {}
    figures: Figures = {}
    for name, seat, value in _figures(fields, seats):
        name = name[:MAX_FIGURE_CHARS]
        if seat is None and isinstance(value, str | int | float):
            traits[name] = (value if isinstance(value, str) else json.dumps(value))[
                :MAX_FIGURE_CHARS
            ]
        elif seat is not None and (number := _number(value)) is not None:
            figures.setdefault(name, [None] * seats)[seat] = number
    whole = known if len(known) == seats else None
    return Verdict(merits, failed, whole, _capped(traits), _capped(figures))


def _numbers(fields: Mapping[str, Any], key: str, failed: list[bool]) -> list[float | None] | None:
    """Read a list with a number for each seat.

    A seat that failed need have no number, so that its failure cannot make the game void.
    """
    if (given := fields.get(key)) is None:
        return None
    listed = given if isinstance(given, list) else []
    numbers = [n if type(n) in (int, float) and abs(n) < _HUGE else None for n in listed]
    seats = len(failed)
    if len(numbers) != seats or any(n is None and not failed[at] for at, n in enumerate(numbers)):
        raise InputError(f"gave '{key}' as {_shown(given)}, which is not a list of {seats} numbers")
    return numbers


def _figures(fields: Mapping[str, Any], seats: int) -> Iterator[tuple[str, int | None, object]]:
    """Yield each figure's name, its seat unless it is of the whole game, and its value."""
    for key, value in fields.items():
        if key in _RESULT_KEYS:
            continue
        if key == "attributes" and isinstance(value, list):  # cgarena's
            for each in value:
                whole = isinstance(each, dict) and "name" in each and each.get("turn") is None
                if whole and (seat := each.get("player")) in (None, *range(seats)):
                    yield str(each["name"]), None if seat is None else int(seat), each.get("value")
        elif isinstance(value, dict):
            prefix = "" if key in (*_UNNAMED_GROUPS, "attributes") else f"{key}."
            yield from ((prefix + name, None, each) for name, each in value.items())
        elif isinstance(value, list) and len(value) == seats:
            for seat, own in enumerate(value):  # psyleague's player_data has an object for each
                named = own if isinstance(own, dict) else {key: own}
                yield from ((name, seat, each) for name, each in named.items())
        else:
            yield key, None, value


def _number(value: Any) -> float | None:
    """Read a finite number, which may come as text, since scripts pass on what a bot logged."""
    with suppress(TypeError, ValueError, OverflowError):
        if abs(number := float(value)) < _HUGE:
            return number
    return None


def _together(games: Sequence[Verdict]) -> Verdict:
    """Make one result of the list of games that a psyleague script may print."""
    if len(games) == 1:
        return games[0]
    merits = [round(fmean(own), 9) for own in zip(*(game.points() for game in games), strict=True)]
    errors = [any(own) for own in zip(*(game.errors for game in games), strict=True)]
    shared = {k: v for k, v in games[0].traits.items() if all(g.traits.get(k) == v for g in games)}
    figures: Figures = {}
    for name in dict.fromkeys(name for game in games for name in game.figures):
        seats = zip(*(game.figures[name] for game in games if name in game.figures), strict=True)
        known = ([value for value in own if value is not None] for own in seats)
        figures[name] = [fmean(values) if values else None for values in known]
    return Verdict(merits, errors, None, shared, _capped(figures))


def _capped(figures: Mapping[str, Any]) -> dict[str, Any]:
    return dict(islice(figures.items(), MAX_FIGURES))


def _shown(value: object) -> str:
    return quote(json.dumps(value))
