"""``entrant analyse``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from entrant.api.analysis import make_analyst
from entrant.api.engines import Limit
from entrant.base.limits import MAX_HASH_MB, MAX_JOBS, MAX_LINES, MAX_THREADS
from entrant.base.options import board_size, seconds, whole_number
from entrant.bots.analyst import Analyst
from entrant.cli.analyse.games import review_file
from entrant.cli.analyse.position import LAST, study_position
from entrant.cli.arguments import add_json, add_model_option, stop_cleanly_on_sigterm

MOVE_SECONDS, POSITION_SECONDS = 0.25, 3.0
_FOR_REVIEWS = {"out": "-o", "html": "--html"}
_FOR_POSITIONS = {"lines": "--lines", "holds": "--holds"}

HELP = """\
examples:
  entrant analyse game.sgf --html review.html
      Review a game, and write a page that marks its mistakes.
  entrant analyse game.sgf --position 12
      Show the best choices for move 12.
  entrant analyse game.sgf --position 12 --holds
      List all the choices for move 12 that do not lose.

Review a recorded game to find where it was won or lost, or study one position.
This works for turn-based games."""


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
    parser.description, count = HELP, whole_number(1)
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        metavar="FILE",
        help="a game record; or the name of a game, if --position gives a position as text",
    )
    add(
        "--game",
        type=count,
        metavar="N",
        help="take only game N of a file that holds several, counting from 1",
    )
    add(
        "--variant",
        "--rule",
        help="the rule or game type, if the record or the position does not state it",
    )
    add(
        "--size",
        type=board_size(range(1, 100)),
        metavar="N|WxH",
        help="the board's size, if the record or the position does not state it",
    )
    add_json(parser)
    search = parser.add_argument_group("the search")
    add = search.add_argument
    usual = f"default {MOVE_SECONDS:g}, or {POSITION_SECONDS:g} with --position"
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help=f"search each position for this long ({usual})",
    )
    add(
        "--nodes",
        type=whole_number(1, 10**15),
        metavar="N",
        help="search each position for N nodes; unlike --time, this gives the same result "
        "every time",
    )
    add(
        "--depth",
        type=count,
        metavar="N",
        help="search each position N plies deep; this too gives the same result every time",
    )
    jobs = whole_number(1, MAX_JOBS)
    add(
        "-j",
        "--jobs",
        type=jobs,
        default=1,
        metavar="N",
        help="how many processor cores to use (default 1)",
    )
    add(
        "--hash",
        type=whole_number(1, MAX_HASH_MB),
        default=16,
        metavar="MB",
        help="the size of the search's transposition table, in MB (default 16)",
    )
    add(
        "--bot",
        default="default",
        help="the built-in bot that searches (default: the game's strongest)",
    )
    add("--model", metavar="FILE", help="the model file that the bot searches with")
    add_model_option(search, "change a setting of that bot or model")
    add = parser.add_argument_group("reviewing whole games").add_argument
    add(
        "-o",
        "--out",
        type=Path,
        help="write the games to this .sgf or .pgn file, with the review as comments",
    )
    add("--html", type=Path, metavar="OUT", help="write a web page that shows the review")
    group = parser.add_argument_group("studying one position")
    group.add_argument(
        "--position",
        nargs="?",
        const=LAST,
        metavar="N|TEXT",
        help="study the position before move N of FILE, or FILE's last position if N is left "
        "out, or a position given as text in the game's notation",
    )
    add = group.add_mutually_exclusive_group().add_argument
    lines = whole_number(1, MAX_LINES)
    add(
        "--lines",
        "--multipv",
        type=lines,
        metavar="N",
        help="show the N best moves, each with the play that is expected to follow (default 3)",
    )
    add(
        "--holds",
        "--defend",
        action="store_true",
        help="list every move that the search cannot prove to lose",
    )
