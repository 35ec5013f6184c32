"""The records that a page may open, which were given at start-up or uploaded, and saves."""

import os
import re
import secrets
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from entrant.arena.games import REPLAY, Replay, replay_file
from entrant.arena.review import REVIEW, annotated
from entrant.arena.run_folder import entry_of
from entrant.arena.views.pages.replay_page import replay_page
from entrant.base.errors import InputError, printable, quote
from entrant.base.files import read_bytes, read_unpacked_start, write_atomically
from entrant.base.unread import InputWarning
from entrant.protocol.notes import parse_note
from entrant.protocol.sgf import decode_sgf
from entrant.protocol.sgf_trees import Node, games_of, joined, lines_of
from entrant.ui.games import UI, Fields, Sheet

MAX_UPLOADS = 16  # that are kept at once; a new one pushes out the oldest
LISTED_GAMES = 200  # of a file, at a time
MAX_VARIATIONS = 500  # of an SGF game
MAX_VARIATION_CHARS = 2**21  # of those, each counted from the game's start
_SGF = re.compile(rb"[\0\s\xef\xbb\xbf\xfe\xff]*\(")  # after any byte-order mark


@contextmanager
def noting_warnings() -> Iterator[list[str]]:
    """Collect what readers and writers warn of. Only one thread may do so at a time."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        yield texts
    texts += dict.fromkeys(str(each.message) for each in caught)


class Source(NamedTuple):
    name: str
    path: Path


class _Opened(NamedTuple):
    key: str
    replays: Sequence[Replay]
    warnings: list[str]
    trees: Sequence[Node] = ()  # if the file is in SGF


def _trees(path: Path, replays: Sequence[Replay]) -> list[Node]:
    if not (UI.exists(str(replays[0].facts["game"])) and _SGF.match(read_unpacked_start(path))):
        return []
    return games_of(decode_sgf(read_bytes(path), path))


class Records:
    """Knows each file by a key, so that no path ever comes from a page."""

    def __init__(self, paths: Sequence[Path], uploads: Path) -> None:
        """Check the given records.

        Raises InputError unless each path holds a record. ``uploads`` is an empty folder.
        """
        self.given = {str(at): Source(path.name, path) for at, path in enumerate(paths)}
        self._uploads, self._uploaded = uploads, dict[str, Source]()
        self._opened = _Opened("", [], [])
        for path in paths:
            replay_file(str(path))

    def upload(self, name: str, data: bytes) -> str:
        """Keep a file under a name of our own, but for its suffix, which hints at its format."""
        key, suffix = secrets.token_hex(6), re.search(r"(\.[A-Za-z0-9]{1,8}){0,2}\Z", name[-20:])
        path = self._uploads / f"{key}{suffix[0] if suffix else ''}"
        write_atomically(path, data, durable=False)
        self._uploaded[key] = Source(printable(name[-100:]), path)
        if len(self._uploaded) > MAX_UPLOADS:
            self._uploaded.pop(next(iter(self._uploaded))).path.unlink()
        return key

    def listing(self, key: str, first: int = 0) -> Fields:
        """Sum up some of a file's games. Those of a game with no live board have only a replay."""
        replays = self._open(key).replays
        game = str(replays[0].facts["game"])
        with self._under_its_name(key):
            rows = [_row(each) for each in replays[max(first, 0) :][:LISTED_GAMES]]
        return {"name": self._source(key).name, "game": game, "count": len(replays), "games": rows}

    def game(self, key: str, number: int) -> Fields:
        """Give one of a file's games, counted from 0, for the analysis board."""
        opened = self._open(key)
        with self._under_its_name(key):
            fields = game_fields(self._replay(key, number), opened.warnings)
        try:
            return fields | {"variations": self._variations(opened, number, fields["warnings"])}
        except InputError as error:
            cause = re.sub(r"^(.*: )?line \d+: |^.*variations\.sgf: ", "", str(error))
            fields["warnings"].append(f"The variations are left out: {cause}")
            return fields

    def _variations(self, opened: _Opened, number: int, noted: list[str]) -> list[Fields]:
        """Read an SGF game's variations, each as a game, since the readers take only main lines."""
        if not any(tree.forks for tree in opened.trees):
            return []
        if len(opened.trees) != len(opened.replays):
            raise InputError("the file's parentheses do not match its games")
        lines, room = list[str](), MAX_VARIATION_CHARS
        for line in islice(lines_of(opened.trees[number]), 1, None):
            if (room := room - len(line)) < 0 or len(lines) == MAX_VARIATIONS:
                noted.append(f"Only the first {len(lines):,} variations are shown.")
                break
            lines.append(line)
        if not lines:
            return []
        path = self._uploads / "variations.sgf"
        write_atomically(path, "".join(lines).encode("utf-8-sig", "replace"), durable=False)
        with noting_warnings():  # most would repeat those of the main line
            return [game_fields(replay) for replay in replay_file(str(path))]

    def replay_page(self, key: str, number: int) -> str:
        source = self._source(key)
        with self._under_its_name(key):
            given, replay = key in self.given, self._replay(key, number)
            entry = entry_of(source.path) if given else None
            return replay_page(source.path, [replay], entry=entry)

    def _replay(self, key: str, number: int) -> Replay:
        replays = self._open(key).replays
        if not 0 <= number < len(replays):
            raise InputError(f"{self._source(key).name} has no game {number + 1}")
        return replays[number]

    def _open(self, key: str) -> _Opened:
        """Read a file, unless it was the last to be read and has not changed."""
        source = self._source(key)
        stamp = f"{key} {source.path.exists() and os.stat(source.path).st_mtime_ns}"
        if self._opened.key != stamp:
            with noting_warnings() as noted, self._under_its_name(key):
                replays = replay_file(str(source.path))
                trees = _trees(source.path, replays)
            texts = [text.replace(str(source.path), source.name) for text in noted]
            self._opened = _Opened(stamp, replays, texts, trees)
        return self._opened

    def _source(self, key: str) -> Source:
        if not (source := self.given.get(key) or self._uploaded.get(key)):
            raise InputError(f"{quote(key)} is no file that was given or uploaded")
        return source

    @contextmanager
    def _under_its_name(self, key: str) -> Iterator[None]:
        name, path = self._source(key)
        try:
            yield
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _row(replay: Replay) -> Fields:
    facts, game = replay.facts, str(replay.facts["game"])
    roles = UI.of(game).sides if UI.exists(game) else ()
    names = [str(facts.get(role.lower()) or role) for role in roles]
    return {"names": names, "moves": facts.get("moves"), "result": facts.get("result")}


def game_fields(replay: Replay, noted: Sequence[str] = ()) -> Fields:
    """Describe a recorded game for the page. A referee's notes are kept apart from the comments."""
    game = str(replay.facts["game"])
    part = UI.of(game)
    sheet = part.sheet_of(replay)
    steps = part.steps(part.start(sheet.setup), sheet.moves)
    faults = [*noted, *filter(None, [replay.difference])]
    remarks = {at: parse_note(text).remark for at, text in sheet.comments.items()}
    notes = {at: text.strip().removesuffix(remarks[at]) for at, text in sheet.comments.items()}
    told = {"comments": remarks, "notes": notes, "warnings": faults}
    return sheet._asdict() | {"game": game, "moves": steps, **told}


def written(game: str, sheets: Sequence[Sheet], name: str) -> tuple[bytes, list[str]]:
    """Write one game's lines in the format of the name's suffix, and say what that leaves out."""
    suffix, writers = Path(name).suffix, REPLAY.of(game).writers
    if suffix not in writers:
        raise InputError(f"the name of a {game} record ends in one of {', '.join(writers)}")
    annotates = suffix in REVIEW.of(game).suffixes
    replays = [_replay_of(game, s if annotates else s._replace(reviews=())) for s in sheets]
    with noting_warnings() as noted:
        content = writers[suffix](replays, name)
    noted = [text.partition("; --game")[0] for text in noted]  # a page has no flags
    if suffix == ".sgf" and len(sheets) > 1:
        content = joined(content if isinstance(content, str) else content.decode())
    if not annotates and any(sheet.reviews for sheet in sheets):
        noted.append(f"{name}: leaves out the review")
    return content.encode(errors="replace") if isinstance(content, str) else content, noted


def _replay_of(game: str, sheet: Sheet) -> Replay:
    part = UI.of(game)
    end = part.board_after(sheet.setup, sheet.moves)
    replay = Replay({"game": game}, "", None, _no_page, state=end, record=part.record_of(sheet))
    return annotated(replay, sheet.reviews) if sheet.reviews else replay


def _no_page() -> NoReturn:
    raise InputError("a game that is being saved has no replay page")
