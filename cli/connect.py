"""``entrant connect``."""

import os
import signal
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress

from entrant.base.errors import InputError
from entrant.cli.addresses import add_token_arguments
from entrant.protocol.host.addresses import dial, find_token, parse_address
from entrant.protocol.host.relay import bridge
from entrant.protocol.host.streams import INTERRUPT_LINE, Log, Stdio

HELP = """\
example:
  entrant connect big-machine:18801 --token-file token
      Give this command to a GUI, which then uses the engine on big-machine.

Pass stdin and stdout to and from an engine that was started elsewhere with
entrant engine GAME --listen."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    parser.add_argument(
        "address",
        metavar="HOST:PORT",
        help="the address on which entrant engine GAME --listen is waiting",
    )
    add_token_arguments(parser)
    args = parser.parse_args(arguments)
    token = find_token(args.token, args.token_file)
    connection = dial(parse_address(args.address), token)
    stdio, log, status = Stdio(), Log(None), 0

    between_lines = False

    def chunks() -> Iterator[bytes]:
        nonlocal between_lines
        for chunk in stdio.chunks():
            between_lines = chunk.endswith(b"\n")
            yield chunk

    def cancel(number: int, frame: object) -> None:
        if not between_lines:  # nothing is asked yet, or the protocol has no lines
            return
        with suppress(OSError):
            connection.sendall(f"{INTERRUPT_LINE}\n".encode())

    # A GUI sends SIGINT to cancel a search, while at a terminal it ends the program.
    if not stdio.is_terminal:
        signal.signal(signal.SIGINT, cancel)
    try:
        bridge(connection, token, chunks(), stdio.write_bytes)
    except InputError as error:
        log.tell(str(error))
        status = error.status
    log.close()
    os._exit(status)  # a thread may still be reading stdin
