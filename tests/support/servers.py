"""Starts our servers on loopback, as a user does."""

import os
import subprocess
from contextlib import contextmanager

from engine_process import ENTRANT, PATIENCE

from entrant.protocol.host.addresses import parse_address
from entrant.protocol.rpc.client import Client


class Listener:
    def __init__(self, process):
        self.process = process
        line = process.stderr.readline()
        assert line.startswith("entrant: listening on "), line + process.stderr.read()
        self.address = parse_address(line.removeprefix("entrant: listening on ").strip())
        self.clients = []

    def client(self, token=None):
        self.clients.append(Client(self.address, token))
        self.clients[-1].connection.settimeout(PATIENCE)
        return self.clients[-1]

    def finish(self):
        """The exit status after SIGTERM, and what it wrote to stderr since it began to listen."""
        was_running = self.process.poll() is None
        self.process.terminate()
        status = self.process.wait(PATIENCE)
        killed = was_running and os.name == "nt"  # there, no signal asks a program to end
        return 0 if killed else status, self.process.stderr.read()


@contextmanager
def listener(*arguments, address="0", variables=None):
    command = [*ENTRANT, *map(str, arguments), "--listen", str(address)]
    options = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env={**os.environ, **(variables or {})}, **options) as process:
        try:
            started = Listener(process)
            yield started
            for client in started.clients:
                client.close()
        finally:
            process.terminate()


def play_out(call, table, limits):
    """Every seat is the table's bot. Returns the last state and the actions."""
    state, actions = call("observe", table), []
    while not state["over"]:
        seats = [state["to_move"]] if "to_move" in state else range(state["seats"])
        each = [call("think", table, {**limits, "seat": seat})["action"] for seat in seats]
        actions.append(each[0] if "to_move" in state else each)
        state = call("play", table, actions[-1])
    return state, actions
