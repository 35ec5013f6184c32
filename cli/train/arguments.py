"""The flags that every training run has."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from entrant.base.errors import quote
from entrant.base.options import seconds, whole_number
from entrant.cli.arguments import add_seed
from entrant.cli.match.arguments import add_worker_arguments
from entrant.training.run import Options


def add_run_arguments(parser: ArgumentParser) -> None:
    add_out(parser)
    add_minutes(parser)
    add_seed(parser)
    add_worker_arguments(parser)


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="the folder for the result and the checkpoints; if it holds a run already, that "
        "run continues",
    )


def add_minutes(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--minutes",
        type=_minutes,
        metavar="N",
        help="stop after about N minutes; the same command then continues the run",
    )


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        default="auto",
        help="where PyTorch trains: cpu, cuda or mps (default: a GPU if there is one)",
    )


def add_length(
    parser: ArgumentParser, flag: str, usual: int, least: int = 1, most: int = 10**9
) -> None:
    """Add the flag that says how long a run lasts, which ``run_length`` reads."""
    summary = (
        f"how many {flag[2:]} the run has in all (default {usual}, or as many as fit --minutes)"
    )
    parser.add_argument(flag, type=whole_number(least, most), metavar="N", help=summary)


def run_length(given: int | None, usual: int, minutes: float | None) -> int | None:
    """Return how many steps a run takes, or None for as many as fit a lone ``--minutes``."""
    return usual if given is None and minutes is None else given


def run_options(args: Namespace) -> Options:
    return Options(args.out, args.seed, args.minutes, args.jobs or 1, args.cluster, args.game)


def _minutes(text: str) -> float:
    try:
        return seconds(text)
    except ArgumentTypeError:
        raise ArgumentTypeError(f"{quote(text)} is not a number of minutes") from None
