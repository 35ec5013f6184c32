"""``entrant analyse``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from entrant.api.analysis import make_analyst
from entrant.api.engines import Limit
from entrant.base.limits import MAX_HASH_MB, MAX_JOBS, MAX_LINES, MAX_THREADS
from entrant.base.options import board_size, key_value, seconds, whole_number
from entrant.bots.analyst import Analyst
from entrant.cli.analyse.games import review_file
from entrant.cli.analyse.position import LAST, study_position
from entrant.cli.arguments import add_json, stop_cleanly_on_sigterm

MOVE_SECONDS, POSITION_SECONDS = 0.25, 3.0
EXAMPLES = """\
examples:
  entrant analyse game.pgn --html review.html    review a game
  entrant analyse game.sgf --position 12         what could move 12 have been?
  entrant analyse GAME --position TEXT --holds   which moves do not lose?"""
_FOR_REVIEWS = {"out": "-o", "html": "--html"}
_FOR_POSITIONS = {"lines": "--lines", "holds": "--holds"}


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    _add_arguments(parser)
    args = parser.parse_args(arguments)
    studying = args.position is not None
    if args.file is None and args.position in (None, LAST):
        parser.error("give a record's file, or a position with --position")
    for name, flag in (_FOR_REVIEWS if studying else _FOR_POSITIONS).items():
        if getattr(args, name):
            parser.error(f"{flag} {'cannot go with' if studying else 'needs'} --position")
    stop_cleanly_on_sigterm()
    (study_position if studying else review_file)(args, lambda game: _analyst(game, args))


def _analyst(game: str, args: Namespace) -> Analyst:
    studying = args.position is not None
    limit = Limit(args.time, args.depth, args.nodes)
    if limit == Limit():
        limit = Limit(POSITION_SECONDS if studying else MOVE_SECONDS)
    bot = {"bot": args.bot, "model": args.model, "model_options": dict(args.model_option)}
    threads = min(args.jobs, MAX_THREADS) if studying else 1
    return make_analyst(game, limit, bot | {"threads": threads, "hash_mb": args.hash})


def _add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, count = EXAMPLES, whole_number(1)
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a record, or the name of a position's game")
    add("--game", type=count, metavar="N", help="only this game of the file, from 1")
    add("--variant", "--rule", help="the rule, where the record or the position does not give it")
    add("--size", type=board_size(range(1, 100)), metavar="N|WxH", help="likewise the board's size")
    add_json(parser)
    add = parser.add_argument_group("the search").add_argument
    usual = f"default {MOVE_SECONDS:g}, or {POSITION_SECONDS:g} with --position"
    add("--time", type=seconds, metavar="SECONDS", help=f"for each position ({usual})")
    add("--nodes", type=whole_number(1, 10**15), metavar="N", help="for each position; repeatable")
    add("--depth", type=count, metavar="N", help="for each position, in plies; repeatable")
    jobs = whole_number(1, MAX_JOBS)
    add("-j", "--jobs", type=jobs, default=1, metavar="N", help="cores to use (default 1)")
    add("--hash", type=whole_number(1, MAX_HASH_MB), default=16, metavar="MB", help="default 16")
    add("--bot", default="default", help="the built-in bot that searches")
    add("--model", metavar="FILE", help="a model for it to use")
    add(
        "--model-option",
        type=key_value,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting of that bot or model",
    )
    add = parser.add_argument_group("reviewing whole games").add_argument
    add("-o", "--out", type=Path, help="write the games with comments, as .sgf or .pgn")
    add("--html", type=Path, metavar="OUT", help="write a page that shows the review")
    group = parser.add_argument_group("studying one position")
    group.add_argument(
        "--position",
        nargs="?",
        const=LAST,
        metavar="N|TEXT",
        help="the one before move N of FILE, its last if N is left out, or one given as text",
    )
    add = group.add_mutually_exclusive_group().add_argument
    lines = whole_number(1, MAX_LINES)
    add("--lines", "--multipv", type=lines, metavar="N", help="how many best lines (default 3)")
    add("--holds", "--defend", action="store_true", help="list every move not proven to lose")
