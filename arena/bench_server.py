"""Measures ``entrant serve`` on loopback: round trips, throughput, fairness and memory."""

import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle, islice
from typing import Any

import psutil

from entrant.base.errors import CheckFailedError
from entrant.base.registry import GAMES
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError
from entrant.protocol.host.addresses import Address, find_token, parse_address
from entrant.protocol.rpc.client import Client

MAX_MOVES = 60  # of the game that is played again and again
SEARCHES = 2  # that another client keeps running, in the test of fairness
MOVES_A_TABLE = 2  # in the crowd
THINKING_TABLES = 100  # one in this many also searches, so that bots are made and freed


def measure(calls: int, clients: int, tables: int) -> dict[str, Any]:
    with _server(clients + 8) as (address, process):
        try:
            with closing(Client(address, find_token())) as client:
                games = {game: _random_game(client, game) for game in GAMES.built_in}
                games = {game: moves for game, moves in games.items() if moves}
                play = {game: _play(client, game, moves, calls) for game, moves in games.items()}
                game, moves = next(iter(games.items()))
                with _searching(address, game):
                    busy = _play(client, game, moves, calls)
            crowd = _crowd(address, process, games, clients, tables)
        except PeerError as error:
            raise CheckFailedError(f"the server {error}") from None
    return {"play": play, f"{game}_beside_{SEARCHES}_searches": busy, "crowd": crowd}


@contextmanager
def _server(clients: int) -> Iterator[tuple[Address, psutil.Process]]:
    command = [sys.executable, "-P", "-m", "entrant.cli", "serve", "--listen=0"]
    with subprocess.Popen(
        [*command, f"--max-clients={clients}"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stderr is not None
            yield parse_address(server.stderr.readline().split()[-1]), psutil.Process(server.pid)
        finally:
            server.terminate()


def _random_game(client: Client, game: str) -> list[str]:
    """Return the moves of a random game, or none if the game's seats act at once."""
    table, moves = client.call("open", game, {"bot": "random"}), list[str]()
    state = client.call("observe", table)
    while "to_move" in state and not state["over"] and len(moves) < MAX_MOVES:
        moves.append(client.call("think", table)["action"])
        state = client.call("play", table, moves[-1])
    client.call("close", table)
    return moves


def _play(client: Client, game: str, moves: Sequence[str], calls: int) -> dict[str, float]:
    """Time calls of ``play``, first one by one and then pipelined.

    The rates count the time of opening and closing each table too.
    """
    rounds, trips = -(-calls // len(moves)), []
    start = now()
    for _ in range(rounds):
        table = client.call("open", game)
        for move in moves:
            sent = now()
            client.call("play", table, move)
            trips.append(now() - sent)
        client.call("close", table)
    middle = now()
    for _ in range(rounds):
        table = client.call("open", game)
        for call_id in [client.send("play", table, move) for move in moves]:
            client.wait(call_id)
        client.call("close", table)
    return {
        "calls_per_second": round(len(trips) / (middle - start)),
        "pipelined_per_second": round(len(trips) / (now() - middle)),
        "median_ms": round(1000 * statistics.median(trips), 3),
        "p99_ms": round(1000 * statistics.quantiles(trips, n=100)[-1], 3),
    }


@contextmanager
def _searching(address: Address, game: str) -> Iterator[None]:
    with closing(Client(address, find_token())) as other:
        for table in [other.call("open", game) for _ in range(SEARCHES)]:
            other.send("think", table, {"seconds": 600})
        yield


def _crowd(
    address: Address,
    process: psutil.Process,
    games: dict[str, list[str]],
    clients: int,
    tables: int,
) -> dict[str, Any]:
    """Load the server with many clients and tables, and measure its memory.

    All clients stay connected. Memory is read after each tenth of the tables.
    """
    share = -(-tables // (10 * clients))

    def visit(client: Client, first: int) -> None:
        for number, (game, moves) in enumerate(islice(cycle(games.items()), share), first):
            table = client.call("open", game)
            for move in moves[:MOVES_A_TABLE]:
                client.call("play", table, move)
            if number % (THINKING_TABLES + 1) == 0:
                client.call("think", table, {"nodes": 1000})
            client.call("close", table)

    crowd, memory = [Client(address, find_token()) for _ in range(clients)], []
    start = now()
    with ThreadPoolExecutor(clients) as pool:
        for _ in range(10):
            list(pool.map(visit, crowd, range(0, clients * share, share)))
            memory.append(round(process.memory_info().rss / 2**20, 1))
    seconds = now() - start
    for client in crowd:
        client.close()
    opened = 10 * clients * share
    return {"clients": clients, "tables": opened, "seconds": round(seconds, 1), "memory_mb": memory}
