"""The flags of the commands that listen on a socket or connect to one."""

from argparse import SUPPRESS, ArgumentParser


def add_token_arguments(parser: ArgumentParser) -> None:
    token = parser.add_mutually_exclusive_group()
    token.add_argument(
        "--token-file",
        metavar="FILE",
        help="read the token from FILE. The token is a password that both ends must share on "
        "any address but loopback. The variable ENTRANT_TOKEN may hold it instead",
    )
    token.add_argument(
        "--token",
        help="give the token directly; other users of this machine can see a command line",
    )


def add_listen_arguments(parser: ArgumentParser) -> None:
    """Add the flags that put an engine on a socket, where each client gets a new process."""
    add = parser.add_argument
    add(
        "--listen",
        metavar="HOST:PORT",
        help="play on this socket, for entrant connect, and not on stdin and stdout; any "
        "address but loopback needs a token",
    )
    add("--for-client", action="store_true", help=SUPPRESS)
    add_token_arguments(parser)
