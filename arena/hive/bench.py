"""Hive's fixed workload, alone or turn about with a UHP peer."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

from entrant.arena.games import Bench
from entrant.arena.hive.openings import read_positions
from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.arena.work import PEER_PATIENCE_SECONDS, Work
from entrant.base.errors import CheckFailedError
from entrant.base.options import Option, whole_number
from entrant.bots.hive.catalogue import make_search_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.clock import now
from entrant.engines.hive.board import Board
from entrant.engines.hive.perft import perft
from entrant.protocol.channel import PeerError
from entrant.protocol.hive.client import RefusalError, UhpClient
from entrant.protocol.limits import Limits

POSITIONS = str(Path(__file__).with_name("bench_positions.txt"))
PERFT_DEPTH = 4
SEARCH_NODES = 1_000_000  # per position
_PEER_LEAST_SECONDS = 0.05


class Peer:
    """Times a peer's ``perft``, and reads the nodes/sec that nokamute logs when it is Verbose."""

    def __init__(self, player: Player) -> None:
        self.process = PlayerProcess(player.command)
        self.leaves, self.nodes = Work(), Work()
        self._options = player.options

    def greet(self) -> str:
        self._client = UhpClient(self.process, PEER_PATIENCE_SECONDS)
        self._client.configure(self._options)
        try:
            self._client.ask("options set Verbose True")
        except RefusalError:
            self._verbose = False
        else:
            self._verbose = True
        return self._client.id

    def measure(self, board: Board, depth: int, leaves: int, search_seconds: float) -> None:
        self._client.new_game(str(board))
        lines, seconds = self._client.timed(f"perft {depth}", PEER_PATIENCE_SECONDS)
        if str(leaves) not in " ".join(lines).replace(",", "").split():
            raise PeerError(f"does not count {leaves} at depth {depth} of {board}")
        self.leaves.add(leaves, seconds)
        if self._verbose:
            limits = Limits(round(max(search_seconds, _PEER_LEAST_SECONDS), 3))
            _, seconds = self._client.best_move(limits, PEER_PATIENCE_SECONDS)
            self._client.ask("info")  # a round trip, by which time its stderr has been read
            if rates := re.findall(r"(\d+) nodes/sec", self.process.take_stderr()):
                self.nodes.add(round(int(rates[-1]) * seconds), seconds)


def run_bench(
    path: str = POSITIONS,
    depth: int = PERFT_DEPTH,
    nodes: int = SEARCH_NODES,
    rival: Player | None = None,
) -> dict[str, Any]:
    boards = read_positions(path)
    if rival is None:
        return _measure(boards, depth, nodes, None)
    peer = Peer(rival)
    try:
        name = peer.greet()
        results = _measure(boards, depth, nodes, peer)
    except PeerError as error:
        raise CheckFailedError(f"{rival.name} {error}") from None
    finally:
        peer.process.close()
    rates = {"perft_leaves_per_second": peer.leaves.rate, "nodes_per_second": peer.nodes.rate}
    ratios = {key: round(results[key] / rate, 2) if rate else None for key, rate in rates.items()}
    return {**results, "peer": {"name": name, **rates}, "times_the_peer": ratios}


def _measure(boards: Sequence[Board], depth: int, nodes: int, peer: Peer | None) -> dict[str, Any]:
    bot = make_search_bot(BotConfig())
    leaves, searched = Work(), Work()
    signature = 0
    for board in boards:
        start = now()
        count = [perft(board, ply) for ply in range(depth + 1)][-1] or 0  # as UHP's perft does
        leaves.add(count, now() - start)
        bot.new_game()
        start = now()
        found = bot.analyse(board, Turn(nodes=nodes))
        seconds = now() - start
        searched.add(found.nodes, seconds)
        signature = crc32(f"{count} {found[:4]}".encode(), signature)
        if peer:
            peer.measure(board, depth, count, seconds)
    return {
        "game": "hive",
        "positions": len(boards),
        "perft_depth": depth,
        "perft_leaves": leaves.count,
        "perft_leaves_per_second": leaves.rate or 0,
        "nodes": searched.count,
        "nodes_per_second": searched.rate or 0,
        "signature": signature,
    }


_POSITIONS = Option(
    "positions",
    str,
    POSITIONS,
    "search the positions in this file and not the built-in ones",
    "FILE",
)
_DEPTH = Option(
    "perft_depth",
    whole_number(1, 8),
    PERFT_DEPTH,
    f"count all sequences of legal moves that are N plies long (default {PERFT_DEPTH})",
    "N",
)
_NODES = Option(
    "nodes",
    whole_number(1),
    SEARCH_NODES,
    f"the nodes to search in each position (default {SEARCH_NODES})",
)
BENCH = Bench(
    lambda given, peer: run_bench(_POSITIONS.of(given), _DEPTH.of(given), _NODES.of(given), peer),
    (_POSITIONS, _DEPTH, _NODES),
)
