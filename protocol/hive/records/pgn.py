"""PGN as MzingaViewer reads and writes it: tags, one numbered move per line, the result."""

import re

from entrant.base.errors import InputError, printable, quote
from entrant.engines.hive.board import game_type_named
from entrant.protocol.hive.records.record import Record, state_named, stated_result

_TOKEN = re.compile(
    r"""\[[ \t]*(?P<tag>\w+)[ \t]+"(?P<value>.*?)"[ \t]*\](?=[ \t]*(?:\[\w+[ \t]+"|$))
    | (?P<comment>\{[^{}]*\})
    | (?P<number>\d{1,9})\.+
    | (?P<word>\S+)""",
    re.VERBOSE | re.MULTILINE,
)
_PROPER_TAGS = {tag.lower(): tag for tag in ("White", "Black", "Date", "Termination")}


def write_pgn(record: Record) -> str:
    state = record.state or "InProgress"
    tags = {"GameType": record.game_type, **record.tags, "Result": state}
    lines = [f'[{name} "{_escape(value)}"]' for name, value in tags.items()]
    lines.append("")
    for number, move in enumerate(record.moves, 1):
        lines.append(f"{number}. {move}")
        if comment := record.comments.get(number):  # MzingaViewer needs it on a line of its own
            lines.append("{" + re.sub("[{}]", "", printable(comment)) + "}")
    return "\n".join([*lines, "", state]) + "\n"


def _escape(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"')


def read_pgn(text: str) -> list[Record]:
    records: list[Record] = []
    in_moves = True
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token["comment"]:
            if records:
                _add_comment(records[-1], token["comment"][1:-1])
            continue
        try:
            if not records or (token["tag"] and in_moves):
                records.append(Record(line))
            if token["tag"]:
                _add_tag(records[-1], token["tag"], re.sub(r'\\([\\"])', r"\1", token["value"]))
            elif token["number"]:
                _add_move(records[-1], int(token["number"]))
            elif token["word"]:
                _add_word(records[-1], token["word"])
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        in_moves = not token["tag"]
    return records


def _add_tag(record: Record, name: str, value: str) -> None:
    if name.lower() == "gametype":
        record.game_type = game_type_named(value)
    elif name.lower() == "result":
        record.state = stated_result(value)
    else:
        record.tags[_PROPER_TAGS.get(name.lower(), name)] = value


def _add_comment(record: Record, text: str) -> None:
    number = len(record.moves)
    record.comments[number] = f"{record.comments.get(number, '')} {text.strip()}".strip()


def _add_move(record: Record, number: int) -> None:
    record.moves.append("")
    if number != len(record.moves):
        raise InputError(f"expected move {len(record.moves)}, found move {number}")


def _add_word(record: Record, word: str) -> None:
    if word.startswith("{"):
        raise InputError("a comment is not closed")
    if state := state_named(word):
        if record.state not in (None, state):
            raise InputError(f"the result is {state} here but {record.state} in the tags")
        record.state = state
    elif record.moves and len(record.moves[-1].split()) < 2:
        record.moves[-1] = f"{record.moves[-1]} {word}".lstrip()
    else:
        raise InputError(f"expected a tag or a numbered move, found {quote(word)}")
