"""Where Gomoku games start."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

from entrant.base.errors import InputError
from entrant.bots.gomoku.balance import even_opening
from entrant.bots.gomoku.catalogue import make_search_bot
from entrant.bots.interface import BotConfig
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, mirrored, spell, spell_game, symmetries
from entrant.protocol.gomoku.records.reader import read_openings

EVEN_MARGIN = 100


def read_book(path: str, size: Point, rule: str) -> list[list[Point]]:
    """The openings in a file, except those that it marks for another size or rule."""
    book = []
    for record in read_openings(path, size):
        if (record.size or size, record.rule or rule) != (size, rule):
            continue
        try:
            if Board(" ".join(map(spell, record.moves)), size=size, rule=rule).over:
                raise InputError("the game is already over")
        except InputError as error:
            raise InputError(f"{path}: line {record.line}: {error}") from None
        book.append(record.moves)
    if not book:
        raise InputError(f"{path}: the file holds no opening for {rule} on {size[0]}x{size[1]}")
    return book


def deal(book: list[list[Point]], size: Point, rule: str, seed: int) -> Iterator[str]:
    """The book in a random order and then its mirror images; without one, even random openings."""
    random = Random(seed)
    if not book:
        yield from map(spell_game, _invented(size, rule, random))
    book = random.sample(book, len(book))
    images = (
        spell_game([mirrored(point, size, symmetry) for point in opening])
        for symmetry in symmetries(size)
        for opening in book
    )
    yield from cycle(dict.fromkeys(images))


def _invented(size: Point, rule: str, random: Random) -> Iterator[list[Point]]:
    bot = make_search_bot(BotConfig(hash_mb=1))
    while True:
        yield [point for point, _ in even_opening(bot, size, rule, EVEN_MARGIN, random).stones]
