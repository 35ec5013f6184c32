"""Where Hive games start."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from entrant.base.errors import InputError
from entrant.engines.hive.board import Board, game_string_fields
from entrant.protocol.hive.records.reader import read_records
from entrant.protocol.hive.records.record import opens_with_queen

RANDOM_PLIES = 4
_TRIES_FOR_A_NEW_ONE = 20


def read_positions(path: str, variants: Sequence[str] = ()) -> list[Board]:
    """Read the unfinished games in a file; with ``variants``, only those of these types."""
    boards = []
    for record in read_records(path):
        if variants and record.game_type not in variants:
            continue
        try:
            board = record.played()
            board.repetition_draws = True
            if board.over:
                raise InputError("the game is already over")
        except InputError as error:
            raise InputError(f"{path}: line {record.line}: {error}") from None
        boards.append(board.normalised())  # in the one form that every engine accepts
    for variant in variants:
        if all(board.game_type != variant for board in boards):
            raise InputError(f"{path}: the file holds no {variant} position")
    return boards


def opening_board(setup: str) -> Board:
    """Make the board of an opening's GameString, which may have begun with a queen."""
    queen_first = opens_with_queen(game_string_fields(setup)[3])
    return Board(setup, repetition_draws=True, queen_first=queen_first)


def deal(book: Sequence[Board], variants: Sequence[str], seed: int) -> Iterator[str]:
    """Yield GameStrings without end, from the book or else at random. Game types take turns."""
    random = Random(seed)
    types = variants or list(dict.fromkeys(board.game_type for board in book)) or ["Base"]
    sources = [
        _shuffled([str(board) for board in book if board.game_type == game_type], random)
        if book
        else _invented(game_type, random)
        for game_type in types
    ]
    return (next(source) for source in cycle(sources))


def _shuffled(games: list[str], random: Random) -> Iterator[str]:
    games = list(dict.fromkeys(games))
    while True:
        yield from random.sample(games, len(games))


def _invented(game_type: str, random: Random) -> Iterator[str]:
    dealt = set()
    while True:
        for _ in range(_TRIES_FOR_A_NEW_ONE):
            board = Board(game_type)
            for _ in range(RANDOM_PLIES):
                board.play(random.choice(board.legal_moves()))
            if board.hash not in dealt:
                break
        dealt.add(board.hash)
        yield str(board)
