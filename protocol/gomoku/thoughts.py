"""Reads the lines, depths and scores that Gomocup engines print as they think."""

import re
from collections.abc import Callable

from entrant.engines.gomoku.notation import parse_point, spell
from entrant.protocol.games import Thought
from entrant.protocol.gomoku.client import EVALUATION

_DEPTH = re.compile(r"\bdepth[ :=]*([0-9]{1,4})", re.IGNORECASE)
_POINT = r"[0-9]{1,2},[0-9]{1,2}|[a-z][0-9]{1,2}"
_LINE = re.compile(rf"(?:\bpv\b:?|\bbestline\b:?|\|)((?:\s+(?:{_POINT}))+)\s*$", re.IGNORECASE)
_OTHER_RANK = re.compile(r"message\s+\((?!1\))[0-9]+\)|.*\bmultipv\s+(?!1\b)", re.IGNORECASE)
_WIN_RATE = re.compile(
    r"info\s+winrate\s+(0(?:\.[0-9]+)?|1(?:\.0*)?|[1-9](?:\.[0-9]+)?e-[0-9]+)$", re.I
)
_PERCENTAGE = re.compile(r"\bwin ?rate[ :=]*([0-9]{1,3}(?:\.[0-9]+)?)%", re.IGNORECASE)


class ThoughtReader:
    """Follows the best line in one search's MESSAGE lines, and in Rapfi's INFO lines.

    Points such as ``H8`` are in an engine's own frame, which may be a mirror image of the
    protocol's. So such a line counts only once the engine has played its first move.
    """

    def __init__(self, report: Callable[[Thought], None]) -> None:
        self._report = report
        self._latest = Thought([])
        self._lettered: list[str] = []
        self._in_other_rank = False

    def read(self, text: str) -> None:
        """Take a line of the engine's output."""
        words = text.upper().split()
        if words[:2] == ["INFO", "PV"]:
            self._in_other_rank = words[2:] not in (["0"], ["DONE"])
        if self._in_other_rank or _OTHER_RANK.match(text) or words[:1] == ["DEBUG"]:
            return
        if found := _DEPTH.search(text):
            self._latest = self._latest._replace(depth=int(found[1]))
        if found := EVALUATION.search(text):
            self._latest = self._latest._replace(score=found[1].upper())
        if found := _WIN_RATE.match(text):
            self._latest = self._latest._replace(win_rate=min(float(found[1]), 1.0))
        if found := _PERCENTAGE.search(text):
            self._latest = self._latest._replace(win_rate=min(float(found[1]) / 100, 1.0))
        if found := _LINE.search(text):
            line = [spell(parse_point(point)) for point in found[1].split()]
            if "," not in found[1]:
                self._lettered = line
            else:
                if line != self._latest.line[: len(line)]:  # an unfinished depth gives less of it
                    self._latest = self._latest._replace(line=line)
                self._report(self._latest)

    def conclusion(self, move: str) -> Thought:
        """Return what the engine last said, with a line that starts with the move that it made."""
        lines = (line for line in (self._latest.line, self._lettered) if line[:1] == [move])
        return self._latest._replace(line=next(lines, [move]))
