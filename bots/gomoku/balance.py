"""Even positions: for analysts, for Swap2, for matches and for self-play."""

import os
from collections.abc import Callable, Container
from random import Random

from entrant.bots.gomoku.catalogue import DEFAULT_MODEL, make_search_bot
from entrant.bots.gomoku.judge import MAX_NODES, Judge, after
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.interface import Bot, BotConfig, Progress, Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, parse_point, spell
from entrant.engines.gomoku.search import MAX_DEPTH

SPREAD = 3  # how far an opening's stones lie from its centre
GLANCE_NODES = 2000
MAX_TRIES = 50
MAX_STONES = 6
# Swap2 searches many openings briefly, and then the most even quarter with eight times the nodes.
SWAP2_ROUNDS = ((64, GLANCE_NODES), (16, 16_000), (4, 128_000))
ADVISER_HASH_MB = 4
SWAP2_MARGIN = 50  # within this score of level, neither colour is worth taking
JUDGING_SHARE = 0.4  # of a turn in which two stones may be added afterwards
BALANCE_NODES = range(150, MAX_NODES)
# How many of the best, the nearest and the further moves are tried, as a pair's first and second
# move.
FIRST_MOVES, SECOND_MOVES = (3, 4, 4), (3, 12, 10)


def scatter(size: Point, rule: str, stones: int, random: Random) -> Board:
    """Make a board with a random cluster of at most eight stones, anywhere on it."""
    width, height = size
    x, y = random.randrange(1, width - 1), random.randrange(1, height - 1)
    points = [
        (column, row)
        for column in range(max(x - SPREAD, 0), min(x + SPREAD + 1, width))
        for row in range(max(y - SPREAD, 0), min(y + SPREAD + 1, height))
    ]
    return Board(" ".join(map(spell, random.sample(points, stones))), size=size, rule=rule)


def even_opening(
    bot: SearchBot, size: Point, rule: str, margin: int, random: Random, nodes: int = GLANCE_NODES
) -> Board:
    """Find an opening of three to six stones that a brief search scores within ``margin`` of 0.

    If there is none, the most even one that was tried is returned.
    """
    tried = []
    for _ in range(MAX_TRIES):
        board = scatter(size, rule, random.randint(3, MAX_STONES), random)
        tried.append((abs(bot.analyse(board, Turn(nodes=nodes)).score), board))
        if tried[-1][0] <= margin:
            break
    return min(tried, key=lambda pair: pair[0])[1]


def fit_judge(playing: Bot[Board, str]) -> Bot[Board, str]:
    """Return the bot that judges balance: ``default``, unless this one is as good or is alone."""
    fit = isinstance(playing, SearchBot) and not playing.weakened
    if fit or not os.path.exists(DEFAULT_MODEL):
        return playing
    return make_search_bot(BotConfig(hash_mb=ADVISER_HASH_MB))


class Consultant:
    """Takes a bot's place for one turn, to answer a question of balance with a strong judge."""

    def __init__(self, playing: Bot[Board, str], question: Callable[[Judge], str]) -> None:
        self._bot = fit_judge(playing)
        self._question = question

    def choose(self, board: Board, turn: Turn, /) -> str:
        return self._question(Judge(self._bot, turn))


def nearest_first(board: Board) -> list[str]:
    """List the legal moves by their distance from the nearest stone, or else from the centre."""
    stones = [point for point, _ in board.stones] or [(board.size[0] // 2, board.size[1] // 2)]

    def distances(move: str) -> tuple[int, int]:
        x, y = parse_point(move)
        squares = [(x - a) ** 2 + (y - b) ** 2 for a, b in stones]
        return min(squares), sum(squares)

    return sorted(board.legal_moves(), key=distances)


def balancing_moves(
    judge: Judge,
    board: Board,
    count: int,
    target: int = 0,
    blocked: Container[tuple[str, ...]] = (),
) -> list[str]:
    """Find one move or two, after which the score of the side to move now is nearest ``target``.

    Each round reports its best, as a line whose first item holds all those moves.
    Neither a move nor a pair is one of ``blocked``, unless nothing else is left.
    """
    field: list[tuple[str, ...]] = [(move,) for move in nearest_first(board)]
    if count == 2:
        pairs = [
            (first, second)
            for first in _assorted(judge, board, *FIRST_MOVES)
            if not (next_board := after(board, [first])).over
            for second in _assorted(judge, next_board, *SECOND_MOVES)
        ]
        field = [*pairs] or field
    field = [each for each in field if each[:1] not in blocked and each not in blocked] or field
    lines = {}

    def measure(moves: tuple[str, ...], nodes: int) -> int:
        lines[moves] = judge.line_after(board, moves, nodes=nodes)
        return abs(lines[moves].score - target)

    def lead(moves: tuple[str, ...]) -> None:
        judge.turn.report(lines[moves]._replace(line=[" ".join(moves)], nodes=judge.nodes))

    return list(judge.narrow(field, measure, BALANCE_NODES, lead))


def _assorted(judge: Judge, board: Board, best: int, near: int, far: int) -> list[str]:
    """Pick candidate moves: the ``best``, some ``near`` the stones, and some ``far`` off.

    To even out a position, a side that is behind needs its best moves, and one that is ahead must
    play weak ones. So the ``far`` moves lie ever further off, up to the farthest.
    """
    moves, nodes = nearest_first(board), judge.first_nodes(4 * sum(FIRST_MOVES), GLANCE_NODES)
    lines = [] if judge.stopped else judge.lines(board, best, nodes=nodes)
    leading = [line.line[0] for line in lines if line.line[0] in moves]
    growth = (len(moves) / near) ** (1 / far)
    further = [moves[: round(near * growth**step)][-1] for step in range(1, far + 1)]
    return list(dict.fromkeys([*leading, *moves[:near], *further]))


class Swap2Adviser:
    """Makes Swap2's choices, by the scores that a bot reports.

    On an empty board it offers three stones. Otherwise it moves, or says SWAP if it stands worse.
    With ``may_add``, it answers three stones that are about even with two more.
    """

    def __init__(self, playing: Bot[Board, str], seed: str, *, may_add: bool = False) -> None:
        self._bot = fit_judge(playing)
        self._random = Random(seed)
        self._may_add = may_add

    def choose(self, board: Board, turn: Turn, /) -> str:
        judge = Judge(self._bot, turn)
        if not board.ply:
            offers = [
                scatter(board.size, board.rule, 3, self._random) for _ in range(SWAP2_ROUNDS[0][0])
            ]
            return evenest_offer(judge, offers)
        adding = self._may_add and board.ply == 3
        found = judge.lines(board, share=JUDGING_SHARE if adding else 1)[0]
        if adding and abs(found.score) <= SWAP2_MARGIN and not judge.stopped:
            turn.report(found._replace(line=["SWAP" if found.score < 0 else found.line[0]]))
            return " ".join(balancing_moves(judge, board, 2))
        return "SWAP" if found.score < 0 else found.line[0]


def evenest_offer(judge: Judge, offers: list[Board]) -> str:
    """Return the moves of the opening whose score is nearest level. Only the clock limits it."""
    for count, nodes in SWAP2_ROUNDS:
        scores = {}
        for offer in offers[:count]:
            score = judge.lines(offer, nodes=nodes, depth=MAX_DEPTH)[0].score
            if judge.stopped:
                break
            scores[offer] = abs(score)
        offers = sorted(scores, key=scores.__getitem__) or offers
        judge.turn.report(Progress(0, 0, [" ".join(offers[0].history)], 0))
    return " ".join(offers[0].history)
