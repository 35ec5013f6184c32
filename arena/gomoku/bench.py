"""Gomoku's fixed workload, alone or turn about with a Gomocup peer."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

from entrant.arena.games import Bench
from entrant.arena.gomoku.openings import read_book
from entrant.arena.match_spec import MatchSpec
from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.arena.work import PEER_PATIENCE_SECONDS, Work
from entrant.base.errors import CheckFailedError
from entrant.base.options import Option, whole_number
from entrant.bots.gomoku.catalogue import make_search_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.clock import now
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import spell_game
from entrant.protocol.channel import PeerError
from entrant.protocol.gomoku.client import FOREIGN_PAUSE_SECONDS, GomocupClient
from entrant.protocol.limits import Limits

POSITIONS = str(Path(__file__).with_name("bench_positions.txt"))
SIZE, RULE = (15, 15), "freestyle"
SEARCH_NODES = 1_000_000  # per position
_PEER_LEAST_SECONDS = 0.1
_NODES = re.compile(r"\bnodes?[ =:]+([0-9]{1,15})([kmg]?)\b", re.IGNORECASE)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


class Peer:
    """Measures another engine, by the last count of nodes in its messages and its time."""

    def __init__(self, player: Player) -> None:
        self.process = PlayerProcess(player.command)
        self.nodes = Work()
        self._client = GomocupClient(self.process, PEER_PATIENCE_SECONDS, FOREIGN_PAUSE_SECONDS)

    def measure(self, board: Board, seconds: float) -> None:
        self._client.start(SIZE, RULE, Limits(max(seconds, _PEER_LEAST_SECONDS)), {})
        _, seconds = self._client.best_move(board, PEER_PATIENCE_SECONDS)
        if counts := _NODES.findall(" ".join(self._client.messages)):
            self.nodes.add(int(counts[-1][0]) * _MULTIPLES[counts[-1][1].lower()], seconds)


def run_bench(
    path: str = POSITIONS, nodes: int = SEARCH_NODES, rival: Player | None = None
) -> dict[str, Any]:
    boards = [Board(spell_game(moves)) for moves in read_book(path, SIZE, RULE)]
    if rival is None:
        return _measure(boards, nodes, None)
    peer = Peer(rival)
    try:
        results = _measure(boards, nodes, peer)
    except PeerError as error:
        raise CheckFailedError(f"{rival.name} {error}") from None
    finally:
        peer.process.close()
    rate = peer.nodes.rate
    ratio = round(results["nodes_per_second"] / rate, 2) if rate else None
    return {
        **results,
        "peer": {"name": rival.name, "nodes_per_second": rate},
        "times_the_peer": {"nodes_per_second": ratio},
    }


def _measure(boards: Sequence[Board], nodes: int, peer: Peer | None) -> dict[str, Any]:
    bot = make_search_bot(BotConfig())
    searched = Work()
    signature = depths = 0
    for board in boards:
        bot.new_game()
        start = now()
        found = bot.analyse(board, Turn(nodes=nodes))
        seconds = now() - start
        searched.add(found.nodes, seconds)
        depths += found.depth
        signature = crc32(str(found[:4]).encode(), signature)
        if peer:
            peer.measure(board, seconds)
    return {
        "game": "gomoku",
        "positions": len(boards),
        "nodes": searched.count,
        "nodes_per_second": searched.rate or 0,
        "mean_depth": round(depths / len(boards), 1),
        "signature": signature,
    }


_POSITIONS = Option(
    "positions",
    str,
    POSITIONS,
    "search the positions in this file and not the built-in ones; they are played "
    "as freestyle on 15x15",
    "FILE",
)
_NODE_LIMIT = Option(
    "nodes",
    whole_number(1),
    SEARCH_NODES,
    f"the nodes to search in each position (default {SEARCH_NODES})",
)
BENCH = Bench(
    lambda given, peer: run_bench(_POSITIONS.of(given), _NODE_LIMIT.of(given), peer),
    (_POSITIONS, _NODE_LIMIT),
    (
        MatchSpec("gomoku", ["random", "random"], setup="h8"),
        MatchSpec("gomoku", ["default", "default"], nodes=5000, game_options={"max_moves": 100}),
    ),
)
