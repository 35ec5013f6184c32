"""Even openings: for Swap2, for matches and for self-play."""

import os
from math import inf
from random import Random

from entrant.bots.gomoku.catalogue import DEFAULT_MODEL, make_search_bot
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.interface import Bot, BotConfig, Progress, Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, spell

SPREAD = 3  # how far an opening's stones lie from its centre
GLANCE_NODES = 2000
MAX_TRIES = 50
MAX_STONES = 6
# Swap2 glances at many openings, and keeps the evenest quarter for eight times the nodes.
SWAP2_ROUNDS = ((64, GLANCE_NODES), (16, 16_000), (4, 128_000))
ADVISER_HASH_MB = 4


def scatter(size: Point, rule: str, stones: int, random: Random) -> Board:
    """A cluster of at most eight stones, anywhere on the board."""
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
    """Three to six stones that a glance scores within ``margin`` of level, or the best found."""
    tried = []
    for _ in range(MAX_TRIES):
        board = scatter(size, rule, random.randint(3, MAX_STONES), random)
        tried.append((abs(bot.analyse(board, Turn(nodes=nodes)).score), board))
        if tried[-1][0] <= margin:
            break
    return min(tried, key=lambda pair: pair[0])[1]


class Swap2Adviser:
    """Makes Swap2's choices, by the scores that a bot reports.

    On an empty board it offers three stones. Otherwise it moves, or says SWAP if it stands worse.
    """

    def __init__(self, playing: Bot[Board, str], seed: str) -> None:
        """It asks ``default``, unless the bot in play is as fit, or is all that a bundle holds."""
        fit = isinstance(playing, SearchBot) and not playing.weakened
        self._bot = playing
        if not fit and os.path.exists(DEFAULT_MODEL):
            self._bot = make_search_bot(BotConfig(hash_mb=ADVISER_HASH_MB))
        self._random = Random(seed)

    def choose(self, board: Board, turn: Turn, /) -> str:
        if board.ply:
            score, move = self._judge(board, turn, turn.depth, turn.nodes, turn.aim)
            return "SWAP" if score < 0 else move
        offers = [
            scatter(board.size, board.rule, 3, self._random) for _ in range(SWAP2_ROUNDS[0][0])
        ]
        for count, nodes in SWAP2_ROUNDS:
            scores = {}
            for offer in offers[:count]:
                score, _ = self._judge(offer, turn, 0, nodes, inf)
                if turn.seconds_left == 0:
                    break
                scores[offer] = abs(score)
            offers = sorted(scores, key=scores.__getitem__) or offers
            turn.report(Progress(0, 0, [" ".join(offers[0].history)], 0))
        return " ".join(offers[0].history)

    def _judge(
        self, board: Board, turn: Turn, depth: int, nodes: int, aim: float
    ) -> tuple[int, str]:
        """A bot that reports no score finds everything level."""
        reports: list[Progress] = []
        asked = Turn(turn.deadline, depth=depth, nodes=nodes, aim=aim, report=reports.append)
        move = self._bot.choose(board.copy(), asked)
        return reports[-1].score if reports else 0, move
