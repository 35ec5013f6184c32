"""``entrant engine``. It starts on a contest's clock, so it imports as little as it can."""

from argparse import ArgumentParser

from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.base.options import key_value, whole_number
from entrant.bots.interface import BotConfig
from entrant.cli.addresses import add_listen_arguments
from entrant.cli.arguments import BOT_HELP, MODEL_HELP, add_model_option, take_game
from entrant.cli.commands import ENGINE
from entrant.cli.ending import exiting, loading_bots
from entrant.cli.strength import add_strength, with_strength
from entrant.protocol.games import SERVER, make_handler
from entrant.protocol.host.loop import FINISH_FLAG, EngineLoop
from entrant.protocol.host.streams import Log, Stdio

HELP = """\
examples:
  entrant engine {game}
      Run the strongest built-in bot. Give this command to a GUI or a referee.
  entrant engine {game} --bot mybot.py:MyBot --log engine.log
      Run your own Python class, and log all that the engine reads and writes.

Run a bot as an engine, which reads the game's own protocol on stdin and
replies on stdout. To play against a bot yourself, use entrant ui or entrant
play."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    if arguments[:1] and not arguments[0].startswith("-") and ENGINE.exists(arguments[0]):
        game, arguments = take_game(parser, arguments, ENGINE)
        ENGINE.of(game).run(parser, arguments)
        return
    parser.description = HELP
    defaults = BotConfig()
    add = parser.add_argument
    add("game", metavar="GAME", help="the game to play; entrant games lists them")
    add("--bot", default=defaults.bot, help=f"{BOT_HELP} (default: the game's strongest)")
    add("--model", metavar="FILE", help=MODEL_HELP)
    add_model_option(parser)
    add_strength(parser)
    add(
        "--threads",
        type=whole_number(1, MAX_THREADS),
        default=defaults.threads,
        metavar="N",
        help="how many threads a search uses (default %(default)s)",
    )
    add(
        "--hash",
        type=whole_number(1, MAX_HASH_MB),
        default=defaults.hash_mb,
        metavar="MB",
        help="the size of the search's transposition table, in MB (default %(default)s)",
    )
    add("--log", metavar="FILE", help="append all requests, replies and warnings to this file")
    add(
        "--option",
        type=key_value,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set one of the protocol's options at the start, as a GUI would; may be repeated",
    )
    add(
        FINISH_FLAG,
        action="store_true",
        help="when the input ends, let each search run to its limit; useful with piped commands",
    )
    add(  # which works by being unknown to protocol/host/sure_flags.py
        "--load-first",
        action="store_true",
        help="load the bot before the first reply, so that the first move does not wait for it",
    )
    add_listen_arguments(parser)
    args = parser.parse_args(arguments)
    if ENGINE.exists(args.game):
        parser.error(f"give {args.game} before its flags")
    if args.listen and not args.for_client:
        from entrant.cli.engine.listen import listen

        listen(args, arguments)
    config = BotConfig(
        bot=args.bot,
        model=args.model,
        model_options=dict(args.model_option),
        seed=args.seed,
        threads=args.threads,
        hash_mb=args.hash,
        for_client=args.for_client,
    )
    stdio = Stdio()  # before the bot is loaded, since loading may print
    log = Log(args.log)
    if guard := SERVER.of(args.game).guard_printing:
        guard(stdio, log, config)
    with loading_bots(log):
        handler = make_handler(args.game, with_strength(config, args), log.warn)
        for name, text in args.option:
            handler.preset(name, text)
    with exiting(log):
        EngineLoop(handler, stdio, log, finish_searches=args.finish_searches).run()
