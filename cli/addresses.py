"""The flags of the commands that listen on a socket or connect to one."""

from argparse import SUPPRESS, ArgumentParser


def add_token_arguments(parser: ArgumentParser) -> None:
    token = parser.add_mutually_exclusive_group()
    token.add_argument(
        "--token-file", metavar="FILE", help="holds the token (or ENTRANT_TOKEN does)"
    )
    token.add_argument("--token", help="the same, but other users can see a command line")


def add_listen_arguments(parser: ArgumentParser) -> None:
    """For an engine. Its own flags pass on to the process that each client gets."""
    add = parser.add_argument
    add("--listen", metavar="HOST:PORT", help="serve on a socket; beyond loopback, with a token")
    add("--for-client", action="store_true", help=SUPPRESS)
    add_token_arguments(parser)
