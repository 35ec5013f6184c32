"""Where Gomoku games start."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

from entrant.base.errors import InputError
from entrant.base.unread import warn
from entrant.bots.gomoku.balance import even_opening
from entrant.bots.gomoku.catalogue import UNLINKED_MODEL, make_search_bot
from entrant.bots.interface import BotConfig
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, mirrored, spell, spell_game, symmetries
from entrant.protocol.gomoku.records.reader import read_openings
from entrant.protocol.gomoku.records.record import Record

EVEN_MARGIN = 100


def read_book(path: str, size: Point, rule: str, length: int | None = None) -> list[list[Point]]:
    """Read the openings in a file, except those marked for another size or rule.

    With a ``length`` its games are cut to that, and those that then give no opening are left out.
    """
    records, book, faults = read_openings(path, size), [], []
    for record in records:
        if (record.size or size, record.rule or rule) != (size, rule):
            continue
        try:
            book.append(_opening(record, size, rule, length))
        except InputError as error:
            faults.append(f"{path}: line {record.line}: {error}")
    if faults and not (length and book):
        raise InputError(faults[0])
    if faults:
        warn(f"{faults[0]}; games left out: {len(faults)} of {len(faults) + len(book)}")
    if not book:
        wanted, found = (
            "{} on {}x{}".format(*each)
            for each in ((rule, *size), (records[0].rule or rule, *(records[0].size or size)))
        )
        raise InputError(f"{path}: the file holds no opening for {wanted}; its first is {found}")
    return book


def _opening(record: Record, size: Point, rule: str, length: int | None) -> list[Point]:
    points = record.points()[:length]
    if not record.alternates():
        raise InputError("its stones cannot have been played in turn, with Black first")
    if record.fault and len(points) != length:
        raise InputError(record.fault)
    if length and not points:
        raise InputError("the game has no move")
    if Board(" ".join(map(spell, points)), size=size, rule=rule).over:
        raise InputError("the game is already over; --opening-moves N takes only its start")
    return points


def deal(book: list[list[Point]], size: Point, rule: str, seed: int) -> Iterator[str]:
    """Yield the book's openings in a random order, and then their mirror images, without end.

    If the book is empty, the openings are random and balanced.
    """
    random = Random(seed)
    if not book:
        yield from map(spell_game, _invented(size, rule, random))
    book = [list(each) for each in dict.fromkeys(map(tuple, random.sample(book, len(book))))]
    images = (
        spell_game([mirrored(point, size, symmetry) for point in opening])
        for symmetry in symmetries(size)
        for opening in book
    )
    yield from cycle(dict.fromkeys(images))


def _invented(size: Point, rule: str, random: Random) -> Iterator[list[Point]]:
    """Yield random even openings. Their judge never changes, or no older run could be resumed."""
    bot = make_search_bot(BotConfig(model=UNLINKED_MODEL, hash_mb=1))
    while True:
        yield [point for point, _ in even_opening(bot, size, rule, EVEN_MARGIN, random).stones]
