"""The SGF of boardspace.net, which logs what each player's hand did: pick, drop, done."""

import re
from collections import defaultdict

from entrant.base.errors import InputError, quote
from entrant.engines.hive.board import game_type_named
from entrant.protocol.hive.records.record import Record
from entrant.protocol.notes import MoveNote
from entrant.protocol.sgf import tokens

_PIECE = re.compile(r"([wb]?)([qsbgamlp])([123]?)", re.IGNORECASE)
_TARGET = re.compile(r"([-/\\]?)(\w+)([-/\\]?)")
_DROPS = ("dropb", "pdropb")
_WHOLE_MOVES = ("move", "pmove", "movedone")
_ENDINGS = ("done", "movedone")
_PASS = ("pass", ("", ""), "")

Cell = tuple[str, str]  # the site's column letter and row number


def read_sgf(text: str) -> list[Record]:
    games: list[_Game] = []
    line = 1
    for token in tokens(text):
        if not token.name or token.value is None:  # parentheses say nothing in a log
            continue
        line, name, value = token.line, token.name, token.value
        if name == "GM":
            games.append(_Game(line))
        elif not games:
            continue
        try:
            games[-1].add(name, value)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    if games and not text.rstrip().endswith(")"):
        raise InputError(f"line {line}: the file is cut short after this")
    return [game.finish() for game in games]


class _Game:
    def __init__(self, line: int) -> None:
        self._record = Record(line)
        self._names: dict[str, str] = {}  # by P0 and P1
        self._white = "P0"
        self._verdict = ""
        self._stacks: defaultdict[Cell, list[str]] = defaultdict(list)
        self._lifted: str | None = None
        self._actor = "P0"
        self._last_verb = ""
        self._milliseconds: dict[int, int] = {}  # that its player had used, by move from 1
        # A move may be taken back or changed until its player says "done".
        self._pending: tuple[str, Cell, str] | None = None

    def add(self, name: str, value: str) -> None:
        if name == "GM" and value.strip() != "27":
            raise InputError(f"this is SGF game {quote(value)}; Hive is 27")
        if name == "SU":
            letters = (value.split() or [""])[0].partition("-")[2]
            self._record.game_type = game_type_named(f"Base+{letters}" if letters else "Base")
        elif name == "RE":
            self._verdict = value
        elif name == "TM" and self._last_verb in _ENDINGS and re.fullmatch("[0-9]{1,12}", value):
            if self._record.moves and not self._has_the_move(self._actor):
                self._milliseconds.setdefault(len(self._record.moves), int(value))
        elif name == "DT":
            self._record.tags["Date"] = value
        elif name in ("P0", "P1") and value.lower().startswith("id "):
            self._names[name] = value[3:].strip().strip('"')
        elif name in ("P0", "P1"):
            words = value.split()
            if len(words) > 1 and words[0].isdigit():
                self._act(name, words[1].lower(), words[2:])

    def _act(self, player: str, verb: str, words: list[str]) -> None:
        if player != self._actor:
            self._commit()
        self._actor = player
        if verb == "start" and words:
            self._white = words[0].upper()
        elif verb == "pickb" and len(words) >= 2:
            self._lift((words[0].upper(), words[1]))
        elif verb in ("pick", "reset", "drop"):
            self._lifted = self._pending = None
        elif verb in _DROPS or verb in _WHOLE_MOVES:
            self._drop(verb, words)
        elif verb == "pass":
            self._pending = _PASS
        elif verb == "resign":
            self._record.state = "BlackWins" if player == self._white else "WhiteWins"
            self._record.tags["Termination"] = "resignation"
        elif verb == "acceptdraw":
            self._record.state = "Draw"
        elif verb == "done" and self._last_verb in _ENDINGS and self._has_the_move(player):
            self._pending = _PASS  # newer files log a pass as a bare "done"
        if verb in _ENDINGS:
            self._commit()
        self._last_verb = verb

    def _has_the_move(self, player: str) -> bool:
        return (player == self._white) == (len(self._record.moves) % 2 == 0)

    def _lift(self, cell: Cell) -> None:
        if self._pending and self._pending[1] == cell:
            self._lifted = self._pending[0]
        else:
            self._lifted = self._stacks[cell][-1] if self._stacks[cell] else None
        self._pending = None

    def _drop(self, verb: str, words: list[str]) -> None:
        colour = "w" if self._actor == self._white else "b"
        if verb in _WHOLE_MOVES and words and words[0].lower() in ("w", "b"):
            colour, words = words[0].lower(), words[1:]
        elif self._lifted:  # old files name a thrown piece without its colour
            colour = self._lifted[0]
        if len(words) < 3:
            raise InputError(f"{verb} needs a piece, a column and a row")
        piece, cell = _piece(words[0], colour), (words[1].upper(), words[2])
        self._lifted = None
        put_back = piece in self._stacks[cell]
        self._pending = None if put_back else (piece, cell, "".join(words[3:4]))

    def _commit(self) -> None:
        if self._pending is None:
            return
        (piece, cell, written), self._pending = self._pending, None
        target = ""
        if self._stacks[cell]:
            target = self._stacks[cell][-1]
        elif self._record.moves and (parts := _TARGET.fullmatch(written)):
            target = parts[1] + _piece(parts[2], "") + parts[3]
        if piece != "pass":
            for stack in self._stacks.values():
                if piece in stack:
                    stack.remove(piece)
            self._stacks[cell].append(piece)
        self._record.moves.append(f"{piece} {target}".rstrip())

    def finish(self) -> Record:
        self._commit()
        for number, used in self._milliseconds.items():
            before = self._milliseconds.get(number - 2, 0 if number <= 2 else used + 1)
            if before <= used:
                self._record.comments[number] = str(MoveNote((used - before) / 1000))
        for player, name in self._names.items():
            self._record.tags["White" if player == self._white else "Black"] = name
        # The verdict is a sentence in the player's language; only the winner's name is certain.
        winners = [
            player
            for player, name in self._names.items()
            if name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", self._verdict)
        ]
        if len(winners) == 1:
            self._record.state = "WhiteWins" if winners[0] == self._white else "BlackWins"
        elif "draw" in self._verdict.lower():
            self._record.state = "Draw"
        elif self._verdict.strip():
            self._record.tags.setdefault("Termination", self._verdict)
        return self._record


def _piece(word: str, colour: str) -> str:
    """The UHP name. The site numbers single pieces too, and old files omit the colour."""
    parts = _PIECE.fullmatch(word)
    if not parts:
        raise InputError(f"{quote(word)} is not a piece")
    bug = parts[2].upper()
    return (parts[1].lower() or colour) + bug + (parts[3] if bug in "SBGA" else "")
