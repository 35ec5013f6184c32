"""Gomocup: a zip of Windows executables, which the judge knows by their names."""

from collections.abc import Sequence

from entrant.arena.gomoku.submissions import PREFIX, league_ending
from entrant.base.errors import CheckFailedError, quote
from entrant.build.checking.layout import by_preference
from entrant.build.targets import MB, MIB, WINDOWS, Target


class Gomocup(Target):
    """Refuses an executable that a manager would not know by its name."""

    def choose_executable(self, programs: Sequence[str]) -> str:
        name = by_preference(programs, PREFIX)[0]
        if not name.rpartition("/")[2].lower().startswith(PREFIX):
            raise CheckFailedError(
                f"the name of {quote(name)} must begin with {PREFIX}, or a manager assumes an "
                "older protocol and waits for ever"
            )
        return name


def entry_for(endings: Sequence[str], entry: str, names: Sequence[str]) -> str:
    """Make the judge's choice for a league, whose ``endings`` are listed from the most telling."""
    brains = [name for name in names if name.lower().startswith(PREFIX) and "/" not in name]
    brains = sorted(name for name in brains if name.lower().endswith(".exe"))
    for wanted in *endings, None:
        fitting = [name for name in brains if league_ending(name) == wanted]
        if fitting and endings:
            return min(fitting, key=lambda name: "64" not in name)
    return entry


# The rule says "8 MB". Read as millions of bytes, it is safe either way.
TARGET = Gomocup("gomocup", "gomoku", WINDOWS, most_bytes=8 * MB, most_memory=350 * MIB)
