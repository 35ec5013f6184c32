"""Gomoku positions and helpers for tests."""

from entrant.bots.gomoku.catalogue import make_search_bot
from entrant.bots.interface import BotConfig
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import parse_point, spell, split_points
from entrant.protocol.gomoku.server import GomocupServer
from entrant.protocol.host.handler import Request

MIDGAME = "h8i9c3h9g9f10"
# Renju, black to move: white's five is at g7, which is a double three for black.
FORBIDDEN_DEFENCE = "h8g6f6g5f7g4h7g3g2a1"


def xy(move):
    return spell(parse_point(move))


def set_up(black, white="", *, to_move=0, **options):
    board = Board(**options)
    stones = [
        (parse_point(p), c) for c, text in enumerate((black, white)) for p in split_points(text)
    ]
    board.set_up(stones, to_move)
    return board


def random_game(random, size, rule, stones):
    """An unfinished game in which nobody has taken a five."""
    board = Board(size=size, rule=rule)
    moves = board.legal_moves()
    for move in random.sample(moves, len(moves)):
        if board.ply < stones:
            board.play(move)
            if board.over:
                board.undo()
    return board


def search_bot(threads=1, **options):
    return make_search_bot(BotConfig(hash_mb=1, threads=threads, model_options=options))


def board_command(moves, command="BOARD"):
    points = split_points(moves)
    lines = [f"{xy(point)},{1 + (len(points) - i) % 2}" for i, point in enumerate(points)]
    return "\n".join([command, *lines, "DONE"])


class Manager:
    """Talks to a server in this process. ``messages`` are those of the last ``say``."""

    def __init__(self, *lines, **config):
        self.warnings = []
        self.server = GomocupServer(BotConfig(**{"hash_mb": 1, **config}), self.warnings.append)
        self.say("INFO max_node 2000", *lines)

    def say(self, *texts):
        output = []
        for line in "\n".join(texts).split("\n"):
            reply = self.server.handle(Request(line.strip()), output.append)
            output += reply
        self.messages = [line[8:] for line in output if line.startswith("MESSAGE ")]
        return [line for line in output if not line.startswith("MESSAGE ")]

    @property
    def session(self):
        return self.server._session
