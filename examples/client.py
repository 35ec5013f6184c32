"""Plays a whole game on a server, with nothing but the msgpack package. Try it with:

entrant serve &
python examples/client.py gomoku
"""

import socket
import sys
from itertools import count
from typing import Any

import msgpack


class Server:
    def __init__(self, host: str, port: int) -> None:
        self._socket = socket.create_connection((host, port))
        self._messages = msgpack.Unpacker(self._socket.makefile("rb", buffering=0))
        self._ids = count()

    def call(self, method: str, *params: Any) -> Any:
        self._socket.sendall(msgpack.packb([0, next(self._ids), method, params]))
        for kind, *fields in self._messages:
            if kind == 1:  # the others are notifications, such as a search's progress
                _, error, result = fields
                if error:
                    sys.exit(f"error {error[0]}: {error[1]}")
                return result
        sys.exit("the server has closed the connection")


def main(game: str = "gomoku", address: str = "127.0.0.1:18800") -> None:
    host, port = address.rsplit(":", 1)
    server = Server(host, int(port))
    table = server.call("open", game, {"seed": 1})
    state, turns = server.call("observe", table), 0

    def think(seat: int) -> Any:
        return server.call("think", table, {"seat": seat, "nodes": 2000})["action"]

    while not state["over"]:
        if "to_move" in state:  # the players take turns
            action = think(state["to_move"])
        else:
            action = [think(seat) for seat in range(state["seats"])]
        state, turns = server.call("play", table, action), turns + 1
    server.call("close", table)
    print(f"the winner after {turns} turns: seat {state['winner']}, counting from 0")


if __name__ == "__main__":
    main(*sys.argv[1:])
