"""Fills in the placeholders of a referee's command. Nothing here involves a shell."""

import re
from collections.abc import Mapping, Sequence

from entrant.base.errors import InputError, quote

PLAYERS, SEED, TIME, LOG = "players", "seed", "time", "log"
_NAMES = f"{PLAYERS}|{SEED}|{TIME}|{LOG}|p[0-9]{{1,3}}"
# Also as cgarena writes them, in capitals, and as psyleague does, between percent signs.
_PLACEHOLDER = re.compile(rf"\{{({_NAMES})\}}|%(?:all_)?({PLAYERS}|p[0-9]{{1,3}})%", re.IGNORECASE)
_MISSPELT = re.compile(r"\{\w+\}|%[A-Z_]+%")
_SHELL_WORDS = ("|", "||", "&&", ">", ">>", "<", "2>&1", "2>/dev/null", ">/dev/null")


def placeholders(words: Sequence[str]) -> set[str]:
    """Name the placeholders in a command, in lower case."""
    return {_name(found) for word in words for found in _PLACEHOLDER.finditer(word)}


def names_players(words: Sequence[str]) -> bool:
    return bool(placeholders(words) - {SEED, TIME, LOG})


def completed(words: Sequence[str], seats: int) -> list[str]:
    """Check a command. One that names no player gets the flags that cg-brutaltester would add."""
    for word in words:
        if word in _SHELL_WORDS:
            raise InputError(f"{quote(word)} needs a shell, and none is used; put it in a script")
        if _MISSPELT.fullmatch(word.partition("/")[0]) and not _PLACEHOLDER.match(word):
            known = "{players}, {p1}, {p2} and so on, {seed}, {time} and {log}"
            raise InputError(f"{quote(word)} is not a placeholder; they are {known}")
    named, wanted = placeholders(words), [f"p{seat + 1}" for seat in range(seats)]
    if not names_players(words):
        flags = [word for name in wanted for word in (f"-{name}", f"{{{name}}}")]
        return [*words, *flags, *["-d", "seed={seed}"] * (SEED not in named)]
    for name in sorted(named - {PLAYERS, SEED, TIME, LOG, *wanted}):
        raise InputError(f"it has {{{name}}}, but a game has {seats} seats; see --seats")
    for name in (name for name in wanted if not named & {name, PLAYERS}):
        raise InputError(f"it lacks {{{name}}}, though a game has {seats} seats; see --seats")
    return list(words)


def takes_bare_players(words: Sequence[str]) -> bool:
    """Tell whether each player is a whole argument or a flag's value, and not part of a path."""
    named = (word.rpartition("=")[2] for word in words if names_players([word]))
    return all(_PLACEHOLDER.fullmatch(word) for word in named)


def filled(words: Sequence[str], players: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """Write the command of one game. A word with ``{players}`` is repeated for each seat."""
    known = {**values, **{f"p{seat}": text for seat, text in enumerate(players, 1)}}

    def fill(word: str, player: str) -> str:
        return _PLACEHOLDER.sub(lambda found: known.get(_name(found), player), word)

    return [
        fill(word, player)
        for word in words
        for player in (players if PLAYERS in placeholders([word]) else [""])
    ]


def _name(found: re.Match[str]) -> str:
    return (found[1] or found[2]).lower()
