"""Tries a raw net on one-move wins. One that misses them is often fed the wrong planes."""

from functools import cache
from random import Random

from entrant.base.errors import InputError
from entrant.bots.gomoku.policy_bot import PolicyValueNet, first_choice
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, spell

PROBE_SIZE = (15, 15)  # for a net that plays on any
POSITIONS = 64
ENOUGH = 48
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


def random_position(size: Point, stones: int, random: Random) -> Board:
    """Make a position of at most this many random stones, with no five."""
    board = Board(size=size)
    for move in random.sample(board.legal_moves(), stones):
        if not board.winning_run(move):
            board.play(move)
    return board


def one_move_win(size: Point, mover: int, random: Random) -> Board:
    """Make a position in which the mover has four of a line, among a few other stones.

    The opponent has one too, so that a net which mistakes the colours blocks instead.
    """
    while True:
        lines = [_line(size, random), _line(size, random)]
        if set(lines[0]) & set(lines[1]):
            continue
        spare = [(x, y) for x in range(size[0]) for y in range(size[1])]
        spare = [point for point in spare if point not in lines[0] + lines[1]]
        board, others = Board(size=size), random.sample(spare, 2 * random.randint(0, 2) + mover)
        fours = [random.sample(line, 4) for line in lines]
        for point in [*others, *(point for pair in zip(*fours, strict=True) for point in pair)]:
            if not board.over:
                board.play(spell(point))
        if not board.over:
            return board


def _line(size: Point, random: Random, length: int = 5) -> list[Point]:
    while True:
        x, y = random.randrange(size[0]), random.randrange(size[1])
        across, down = random.choice(DIRECTIONS)
        line = [(x + step * across, y + step * down) for step in range(length)]
        if line[-1][0] < size[0] and 0 <= line[-1][1] < size[1]:
            return line


@cache
def probe_positions(size: Point) -> list[Board]:
    """Give ``POSITIONS`` one-move wins, half with black to move. They must not be changed."""
    random = Random(0)
    return [one_move_win(size, number % 2, random) for number in range(POSITIONS)]


def decided_position(size: Point, mover: int, winner: int, random: Random) -> Board:
    """Give the winner four in a row, open if the board has room, and the loser stray stones."""
    while True:
        line = _line(size, random, min(6, *size))
        spare = [(x, y) for x in range(size[0]) for y in range(size[1]) if (x, y) not in line]
        stones = [line[1:5], random.sample(spare, 5)]
        stones[0] = [stones[1].pop(), *stones[0]] if mover and not winner else stones[0]
        stones[1] = stones[1][: 4 + (mover and winner)]
        black, white = stones[::-1] if winner else stones
        board = Board(size=size)
        for at in range(8 + mover):
            if not board.over:
                board.play(spell((white if at % 2 else black)[at // 2]))
        if not board.over:
            return board


def wins_found(net: PolicyValueNet, size: Point) -> int:
    """Count the one-move wins that the net finds, out of ``POSITIONS``."""
    boards = probe_positions(size)
    try:
        return sum(bool(b.winning_run(first_choice(b, net.judge(b)[0]))) for b in boards)
    except ValueError as error:
        raise InputError(str(error)) from None
