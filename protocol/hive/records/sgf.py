"""The SGF of boardspace.net, which logs what each player's hand did: pick, drop, done."""

import re
from collections import defaultdict
from contextlib import suppress

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.base.files import FilePath
from entrant.base.unread import hint, warn, warn_of_unknown
from entrant.engines.hive.board import Board, game_type_named
from entrant.protocol.hive.records.record import (
    Record,
    opens_with_queen,
    require_few_in_game,
    require_few_moves,
    state_named,
)
from entrant.protocol.notes import MoveNote
from entrant.protocol.sgf import tokens

SIDE = 26  # of the site's board, which wraps around
TAGS = {"DT": "Date", "EV": "Event", "PC": "Site", "RO": "Round"}
WON_BY, DRAWN, RESIGNATION = "Game won by ", "The game is a draw", "resignation"

_PIECE = re.compile(r"([wb]?)([qsbgamlp])([123]?)", re.IGNORECASE)
_TARGET = re.compile(r"([-/\\]?)(\w+)([-/\\]?)")
_DROPS = ("dropb", "pdropb")
_WHOLE_MOVES = ("move", "pmove", "movedone", "pmovedone")
_ENDINGS = ("done", "movedone", "pmovedone", "passdone")
_CONCESSIONS = ("resign", "acceptdraw")
_ASIDES = ("time", "ranking", "pop", "vcr")  # the last two are commands of the site's viewer
_VERBS = (
    *(*_DROPS, *_WHOLE_MOVES, *_ENDINGS, *_CONCESSIONS, *_ASIDES),
    *("pick", "pickb", "drop", "reset", "pass", "start", "offerdraw", "declinedraw", "winontime"),
)
_PROPERTIES = (
    *("P0", "P1", "GM", "SU", "RE", "TM", "C", *TAGS),  # the rest are skipped
    *("VV", "CM", "TC", "GN", "GS", "GC", "FF", "CA", "AP", "ST", "US", "SO", "AN", "CP", "N"),
)
_SCORES = {"W+": "WhiteWins", "B+": "BlackWins"}
# A target's spelling, by the columns and rows from the piece that it names.
_SPELLINGS = {
    (columns % SIDE, rows % SIDE): spelling
    for (columns, rows), spelling in {
        (1, 0): "{}-",
        (1, 1): "{}/",
        (0, 1): "\\{}",
        (-1, 0): "-{}",
        (-1, -1): "/{}",
        (0, -1): "{}\\",
    }.items()
}
_PASS = ("pass", ("", ""), "", 0)

Cell = tuple[str, str]  # the site's column letter and row number


def read_sgf(text: str, path: FilePath = "SGF") -> list[Record]:
    """Read the main line of each game. ``path`` is for warnings."""
    records, game, depth, line = [], _Game(path, 1), 0, 1
    count, in_variation, stray_line = 0, False, 0
    for line, name, value in tokens(text.replace("P-1[", "P0[")):  # which the site takes for P0
        if (name == "(" and not depth) or (name == "GM" and game.named):
            if finished := game.finish():
                records += finished
                count = 0
            game, depth, in_variation = _Game(path, line), int(name == "GM"), False
        try:
            require_few_in_game(count := count + 1)
            if name in ("(", ")"):
                depth = depth + 1 if name == "(" else max(depth - 1, 0)
                in_variation |= name == ")"
            elif name in ("P0", "P1") and not depth:
                raise InputError("a move stands outside the game's parentheses")
            elif value is None or not name or not depth:
                stray_line = stray_line or line
            elif not in_variation:
                game.add(name, value, line)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    if depth:
        raise InputError(f"line {line}: the file is cut short after this")
    if stray_line:
        warn(f"{path}: line {stray_line}: text that is no property of a game is passed over")
    return records + game.finish()


class _Game:
    def __init__(self, path: FilePath, line: int) -> None:
        self.named = False  # whether it has said which game it is
        self._path, self._record = path, Record(line)
        self._properties: dict[str, str] = {}  # the first value of each
        self._verbs: dict[str, None] = {}
        self._names: dict[str, str] = {}  # by P0 and P1
        self._white = "P0"
        self._verdict = ""
        self._cells: dict[str, Cell] = {}  # by piece; of two on one cell, the later is on top
        self._astray = False  # whether some move's target and cell have disagreed
        self._board: Board | None = None  # made only if a pass may be missing
        self._lifted: str | None = None
        self._actor = "P0"
        self._last_verb = ""
        self._milliseconds: dict[int, int] = {}  # that its player had used, by move from 1
        self._comments: defaultdict[int, list[str]] = defaultdict(list)
        # A move may be taken back or changed until its player says "done".
        self._pending: tuple[str, Cell, str, int] | None = None  # piece, cell, target, line
        self._concession = ""  # which may be taken back likewise

    def add(self, name: str, value: str, line: int) -> None:
        if self._properties.setdefault(name, value) != value and name in ("SU", "RE"):
            warn(f"{self._path}: line {line}: {name} is given twice; only the last one counts")
        if name == "GM":
            if value.strip() != "27":
                raise InputError(f"this is SGF game {quote(value)}; Hive is 27")
            self.named, self._record.line = True, line
        elif name == "SU":
            self._record.game_type = _game_type(value)
        elif name == "RE":
            self._verdict = value.strip()
        elif name == "TM" and self._last_verb in _ENDINGS and re.fullmatch("[0-9]{1,12}", value):
            if self._record.moves and not self._has_the_move(self._actor):
                self._milliseconds.setdefault(len(self._record.moves), int(value))
        elif name == "C":
            self._comments[len(self._record.moves) + bool(self._pending)].append(value.strip())
        elif name in TAGS:
            self._record.tags[TAGS[name]] = value
        elif name in ("P0", "P1") and value.lstrip().lower().startswith("id "):
            self._names[name] = value.strip()[3:].strip().removeprefix('"').removesuffix('"')
        elif name in ("P0", "P1") and (words := value.split()):
            verb, *words = words[words[0].isdigit() :] or [""]
            self._act(name, verb.lower().partition(":")[0], words, line)

    def _act(self, player: str, verb: str, words: list[str], line: int) -> None:
        if verb not in _VERBS and len(words) >= 3:  # it has the form of a move
            raise InputError(f"{quote(verb)} is not an action{hint(verb, _VERBS)}")
        self._verbs[verb] = None
        if verb in _ASIDES:
            return
        if player != self._actor:
            self._commit()
        self._actor = player
        # Any other action cancels a pending offer, even a second press of its own button.
        if verb != "done":
            self._concession = verb if verb in _CONCESSIONS and verb != self._concession else ""
        if verb == "start" and words:
            self._white = words[0].upper()
        elif verb == "pickb" and len(words) >= 2:
            self._lift((words[0].upper(), words[1]))
        elif verb in ("pick", "reset", "drop"):
            self._lifted = self._pending = None
        elif verb in _DROPS or verb in _WHOLE_MOVES:
            self._drop(verb, words, line)
        elif verb in ("pass", "passdone"):
            self._pending = _PASS
        elif verb == "done" and self._last_verb in _ENDINGS and self._has_the_move(player):
            self._pending = _PASS  # newer files log a pass as a bare "done"
        if verb in _ENDINGS:
            self._commit()
        self._last_verb = verb

    def _has_the_move(self, player: str) -> bool:
        return (player == self._white) == (len(self._record.moves) % 2 == 0)

    def _top(self, cell: Cell) -> str | None:
        return next((piece for piece, at in reversed(self._cells.items()) if at == cell), None)

    def _lift(self, cell: Cell) -> None:
        pending, self._pending = self._pending, None
        self._lifted = pending[0] if pending and pending[1] == cell else self._top(cell)

    def _drop(self, verb: str, words: list[str], line: int) -> None:
        colour = "w" if self._actor == self._white else "b"
        if verb in _WHOLE_MOVES and words and words[0].lower() in ("w", "b"):
            colour, words = words[0].lower(), words[1:]
        elif self._lifted:  # old files name a thrown piece without its colour
            colour = self._lifted[0]
        if len(words) < 3:
            raise InputError(f"{verb} needs a piece, a column and a row")
        piece, cell = _piece(words[0], colour), (words[1].upper(), words[2])
        self._lifted = None
        put_back = self._cells.get(piece) == cell
        self._pending = None if put_back else (piece, cell, "".join(words[3:4]), line)

    def _commit(self) -> None:
        if self._concession == "resign":
            self._record.state = "BlackWins" if self._actor == self._white else "WhiteWins"
            self._record.tags["Termination"] = RESIGNATION
        elif self._concession:
            self._record.state = "Draw"
        self._concession = ""
        if self._pending is None:
            return
        (piece, cell, written, line), self._pending = self._pending, None
        moves, target = self._record.moves, ""
        if piece != "pass":
            if not self._has_the_move(self._actor) and self._must_pass():
                moves.append("pass")  # older files do not log one
            target = self._top(cell) or (self._beside(piece, cell, written, line) if moves else "")
            self._cells.pop(piece, None)
            self._cells[piece] = cell
        moves.append(f"{piece} {target}".rstrip())
        require_few_moves(moves)

    def _must_pass(self) -> bool:
        board = self._board = self._board or Board(self._record.game_type, queen_first=True)
        with suppress(IllegalMoveError):  # which the replay will report
            while board.ply < len(self._record.moves):
                board.play(self._record.moves[board.ply])
            return board.legal_moves() == ["pass"]
        return False

    def _beside(self, piece: str, cell: Cell, written: str, line: int) -> str:
        """Spell an empty cell as UHP does, by a neighbour: the one that is written, or else any."""
        parts = _TARGET.fullmatch(written)
        if parts and (named := _piece(parts[2], ""))[0] in "wb":
            target = parts[1] + named + parts[3]
            if named in self._cells and not self._astray:
                self._astray = _spelling(named, self._cells[named], cell) != target
                if self._astray:
                    warn(
                        f"{self._path}: line {line}: {quote(' '.join(cell))} is not the cell "
                        f"{target}, and is passed over"
                    )
            return target
        # The latest piece comes first, since it is on top, and the mover itself last.
        others = [*(each for each in reversed(self._cells) if each != piece), piece]
        spellings = (_spelling(each, self._cells.get(each, cell), cell) for each in others)
        return next(filter(None, spellings), "")

    def finish(self) -> list[Record]:
        """Return the game, or nothing if these parentheses held none."""
        self._commit()
        record = self._record
        place = f"{self._path}: line {record.line}"
        warn_of_unknown(place, self._properties, _PROPERTIES, "property")
        warn_of_unknown(place, self._verbs, _VERBS, "action")
        record.queen_first = opens_with_queen(record.moves)
        for number, used in self._milliseconds.items():
            before = self._milliseconds.get(number - 2, 0 if number <= 2 else used + 1)
            if before <= used:
                self._comments[number].insert(0, str(MoveNote((used - before) / 1000)))
        record.comments = {at: " ".join(texts) for at, texts in sorted(self._comments.items())}
        for player, name in self._names.items():
            record.tags["White" if player == self._white else "Black"] = name
        if state := self._stated_result():
            record.state = state
        elif self._verdict:
            record.tags.setdefault("Termination", self._verdict)
        return [record] if self.named or record.moves else []

    def _stated_result(self) -> str | None:
        """Read the result, which is mostly a sentence in any language with the winner's name."""
        verdict, names = self._verdict, self._names.items()
        if state := state_named(verdict) or _SCORES.get(verdict[:2].upper()):
            return state
        if verdict == DRAWN:
            return "Draw"
        winners = [player for player, name in names if verdict == WON_BY + name] or [
            player
            for player, name in names
            if name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", verdict, re.ASCII)
        ]
        if len(winners) == 1:
            return "WhiteWins" if winners[0] == self._white else "BlackWins"
        return "Draw" if not winners and "draw" in verdict.lower() else None


def _game_type(setup: str) -> str:
    variant = (setup.split() or [""])[0]
    letters = variant.partition("-")[2]
    try:
        return game_type_named(f"Base+{letters}" if letters else "Base")
    except InputError:
        raise InputError(f"{quote(variant)} is not Hive with any of P, L and M") from None


def _spelling(piece: str, at: Cell, cell: Cell) -> str | None:
    """Spell the cell as a neighbour of a piece, if it is one."""
    with suppress(TypeError, ValueError, KeyError):
        steps = (ord(cell[0]) - ord(at[0])) % SIDE, (int(cell[1]) - int(at[1])) % SIDE
        return _SPELLINGS[steps].format(piece)
    return None


def _piece(word: str, colour: str) -> str:
    """Convert a piece's name to UHP's.

    boardspace.net numbers single pieces too, and its old files omit the colour.
    """
    parts = _PIECE.fullmatch(word)
    if not parts:
        raise InputError(f"{quote(word)} is not a piece")
    bug = parts[2].upper()
    return (parts[1].lower() or colour) + bug + (parts[3] if bug in "SBGA" else "")
