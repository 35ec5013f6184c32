"""PGN as MzingaViewer reads and writes it: tags, one numbered move per line, the result."""

import re
from collections import defaultdict
from itertools import islice

from entrant.base.errors import InputError, printable, quote
from entrant.base.files import FilePath
from entrant.base.unread import hint, warn
from entrant.engines.hive.board import game_type_named
from entrant.protocol.hive.records.record import (
    NO_RESULT,
    Record,
    opens_with_queen,
    plain_move,
    require_few,
    require_few_in_game,
    require_few_moves,
    state_named,
    stated_result,
)

_TOKEN = re.compile(
    r"""\[[ \t]*(?P<tag>\w+)[ \t]+"(?P<value>.*?)"[ \t]*\](?=[ \t]*(?:\[\w+[ \t]+"|$))
    | (?P<comment>\{[^{}]*\})
    | (?P<number>\d{1,9})\.+
    | (?P<word>[^\s{]+|\{)""",
    re.VERBOSE | re.MULTILINE,
)
_PROPER_TAGS = {tag.lower(): tag for tag in ("White", "Black", "Date", "Termination")}
_CHECKED_TAGS = 20  # of a game, for a misspelt GameType or Result


def write_pgn(record: Record) -> str:
    state = record.state or "InProgress"
    tags = {"GameType": record.game_type, **record.tags, "Result": state}
    lines = [f'[{name} "{_escape(value)}"]' for name, value in tags.items()]
    lines.append("")
    for number, move in enumerate(["", *record.moves]):
        lines += [f"{number}. {move}"] if number else []
        if comment := record.comments.get(number):  # MzingaViewer needs it on a line of its own
            lines.append("{" + re.sub("[{}]", "", printable(" ".join(comment.split()))) + "}")
    return "\n".join([*lines, "", state]) + "\n"


def _escape(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"')


def read_pgn(text: str, path: FilePath = "PGN") -> list[Record]:
    """Read all the games of a PGN text. ``path`` is used only in warnings."""
    require_few(text, "{", "comments")
    require_few(text, "[", "tags")
    games: list[_Game] = []
    line, counted, count = 1, 0, 0
    for token in _TOKEN.finditer(text):
        breaks, counted = text.count("\n", counted, token.start()), token.start()
        line += breaks
        if token["comment"] and not games:
            continue
        if not games or (token["tag"] and games[-1].ends_before(token["tag"], breaks)):
            games.append(_Game(path, line))
            count = 0
        try:
            require_few_in_game(count := count + 1)
            if token["comment"]:
                games[-1].add_comment(token["comment"][1:-1])
            elif token["tag"]:
                games[-1].add_tag(token["tag"], re.sub(r'\\([\\"])', r"\1", token["value"]))
            elif token["number"]:
                games[-1].add_move(int(token["number"]))
            else:
                games[-1].add_word(token["word"])
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    return [game.finish() for game in games]


class _Game:
    def __init__(self, path: FilePath, line: int) -> None:
        self._path, self._record = path, Record(line)
        self._tags: dict[str, str] = {}  # all that it has, by their names in lower case
        self._comments: defaultdict[int, list[str]] = defaultdict(list)
        self._in_moves = False

    def ends_before(self, tag: str, line_breaks: int) -> bool:
        """Tell whether this tag begins the next game.

        A game with no moves ends where its tags start again after a blank line.
        """
        return self._in_moves or (line_breaks > 1 and tag.lower() in self._tags)

    def add_tag(self, name: str, value: str) -> None:
        if self._tags.setdefault(name.lower(), value) != value:
            warn(f"{self._path}: the tag {quote(name)} is given twice; only the last one counts")
        if name.lower() == "gametype":
            self._record.game_type = game_type_named(value)
        elif name.lower() == "result":
            self._record.state = stated_result(value)
        else:
            self._record.tags[_PROPER_TAGS.get(name.lower(), name)] = value

    def add_comment(self, text: str) -> None:
        self._comments[len(self._record.moves)].append(text.strip())

    def add_move(self, number: int) -> None:
        self._in_moves, moves = True, self._record.moves
        moves.append("")
        if number != len(moves):
            raise InputError(f"expected move {len(moves)}, found move {number}")
        require_few_moves(moves)

    def add_word(self, word: str) -> None:
        self._in_moves, record = True, self._record
        if word == "{":
            raise InputError("a comment is not closed")
        if state := state_named(word):
            if record.state not in (None, state):
                raise InputError(f"the result is {state} here but {record.state} in the tags")
            record.state = state
        elif word.lower() in NO_RESULT or (word == "." and len(record.moves) == 1):
            pass  # the dot is boardspace.net's target for the first piece
        elif record.moves and " " not in record.moves[-1] and not word.startswith("["):
            record.moves[-1] = f"{record.moves[-1]} {plain_move(word)}".lstrip()
        else:
            raise InputError(f"expected a tag or a numbered move, found {quote(word)}")

    def finish(self) -> Record:
        record = self._record
        record.queen_first = opens_with_queen(record.moves)
        record.comments = {at: " ".join(filter(None, each)) for at, each in self._comments.items()}
        lacking = [tag for tag in ("GameType", "Result") if tag.lower() not in self._tags]
        for name in islice(record.tags, _CHECKED_TAGS) if lacking else ():
            if nearest := hint(name, lacking):
                warn(f"{self._path}: the tag {quote(name)} has no effect{nearest}")
        return record
