"""Gomocup's zips, in which the judge knows an executable by its name."""

import re
from collections.abc import Sequence
from pathlib import Path

from entrant.arena.submissions import Entry, Submissions, program_entry, programs_in
from entrant.base.errors import InputError

PREFIX = "pbrain-"
_LEAGUE_ENDING = re.compile(r"_((?:freestyle|standard|renju|caro|fastgame)(?:-\d+)?|15|20)$")


def league_ending(name: str) -> str | None:
    """Return the league that a program's name says it is for."""
    found = _LEAGUE_ENDING.search(name.lower().removesuffix(".exe"))
    return found[1] if found else None


class GomocupZips(Submissions):
    wanted = f"executable, such as {PREFIX}NAME.exe"

    def entry(self, root: Path, preferred: Sequence[str]) -> Entry | None:
        """Take the first of the ``preferred`` leagues' programs, else the general one."""
        brains = [path for path in programs_in(root) if path.name.lower().startswith(PREFIX)]
        if not brains:
            return super().entry(root, preferred)
        for wanted in *preferred, None:
            if fitting := [path for path in brains if league_ending(path.name) == wanted]:
                return program_entry(min(fitting, key=lambda path: "64" not in path.name))
        if preferred:
            names = ", ".join(path.name for path in brains)
            raise InputError(f"none of its programs ({names}) is for {preferred[0]}")
        return program_entry(brains[0])


SUBMISSIONS = GomocupZips()
