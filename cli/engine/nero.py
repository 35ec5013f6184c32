"""``entrant engine nero``: the training window's server, or a team over pipes."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace

from entrant.base.options import seconds, whole_number
from entrant.bots.interface import BotConfig
from entrant.cli.addresses import add_listen_arguments
from entrant.cli.arguments import add_model_option, add_seed
from entrant.cli.commands import Command
from entrant.cli.ending import exiting, loading_bots
from entrant.engines.nero.rules import BLUE, RED, RULES
from entrant.protocol.host.streams import Log, Stdio

DEFAULT_PORT = 8888
DEFAULT_RATE = 500

HELP = """\
examples:
  %(prog)s --flag 400,150
      Start a world with a flag in it, and wait for OpenNERO's training window.
  %(prog)s --stdio --model team.json
      Play a team over stdin and stdout, as a player in a match.

Simulate NERO for OpenNERO's training window, which connects to a local port.
With --stdio, play one team for another program's referee instead."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    add = parser.add_argument
    add(
        "--bot",
        help="a built-in team's name, or your own class as FILE.py:CLASS. It plays over the "
        "pipes, or is the training window's first blue team",
    )
    add("--model", metavar="FILE", help="a team file or an ONNX net, to use in the same way")
    add_model_option(parser, "change a setting of the team, or pass a keyword to your class")
    add(
        "--rules",
        type=int,
        choices=RULES,
        help="the year of the rule set (default: the one that the team needs, or else 2015)",
    )
    add("--log", metavar="FILE", help="append all warnings to this file")
    add(
        "--threads",
        type=whole_number(1),
        help="has no effect, since a NERO world runs on one thread",
    )
    add_seed(parser)
    add_listen_arguments(parser)
    add = parser.add_argument_group("playing over pipes").add_argument
    add(
        "--stdio",
        action="store_true",
        help="read each tick's sensors from stdin and write the units' outputs to stdout, as "
        "msgpack",
    )
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        default=1.0,
        help="the seconds that the team has for each tick (default 1)",
    )
    add = parser.add_argument_group("serving the training window").add_argument
    add(
        "--port",
        type=whole_number(0, 65535),
        default=DEFAULT_PORT,
        help="the port to listen on, or 0 for any free one (default %(default)s)",
    )
    add(
        "--files",
        default=os.curdir,
        metavar="DIR",
        help="the only folder in which the window may save and load teams (default: the "
        "current one)",
    )
    add(
        "--rate",
        type=whole_number(0),
        default=DEFAULT_RATE,
        help="ticks to simulate each second, or 0 for as many as possible (default %(default)s)",
    )
    add("--enemy", metavar="FILE", help="the file of a red team to train against")
    add("--flag", metavar="X,Y", help="put the flag at this point of the 800 by 800 field")
    add(
        "--turret",
        action="append",
        default=[],
        metavar="X,Y",
        help="put an enemy turret at this point; may be repeated",
    )
    add(
        "--wall",
        action="append",
        default=[],
        metavar="X,Y[,W,D]",
        help="put a wall at this point, with width W and depth D; may be repeated",
    )
    args = parser.parse_args(arguments)
    if args.listen and not args.for_client:
        from entrant.cli.engine.listen import listen

        listen(args, ["nero", *arguments, "--stdio"])
    config = BotConfig(args.bot or BotConfig().bot, args.model, dict(args.model_option), args.seed)
    (_serve_pipes if args.stdio else _serve_socket)(args, config)


def _serve_pipes(args: Namespace, config: BotConfig) -> None:
    from entrant.protocol.nero.pipes import PipeEngine

    stdio, log = Stdio(), Log(args.log)  # before the bot is loaded, which may print
    with loading_bots(log):
        engine = PipeEngine(config, args.rules, args.time, log.warn)
    with exiting(log):
        for reply in engine.replies(stdio.chunks()):
            try:
                stdio.write_bytes(reply)
            except OSError:  # the other end has gone
                break


def _serve_socket(args: Namespace, config: BotConfig) -> None:
    from entrant.bots.nero.catalogue import agent_class, common_rules, make_team
    from entrant.bots.nero.scene import Scene, parse_point
    from entrant.protocol.host.addresses import LOOPBACK
    from entrant.protocol.nero.server import Server
    from entrant.protocol.nero.session import Session
    from entrant.protocol.nero.team_folder import TeamFolder

    scene = Scene(
        flag=parse_point(args.flag) if args.flag else None,
        walls=tuple(parse_point(wall, 4) for wall in args.wall),
        turrets=tuple(map(parse_point, args.turret)),
    )
    log, rules = (
        Log(args.log),
        common_rules(list(filter(None, (args.model, args.enemy))), args.rules),
    )
    session = Session(scene, rules, TeamFolder(args.files), args.seed, log.tell)
    with loading_bots(log):
        session.owner = agent_class(config)  # before the enemy's file, which may name it
        if args.enemy:
            enemy = BotConfig(model=args.enemy, seed=args.seed)
            session.deploy(RED, make_team(enemy, rules), False)
        if args.bot or args.model:
            session.deploy(BLUE, make_team(config, rules), False)
        session.running = False
        server = Server(session, args.port, args.rate, log.warn)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(0))
    with exiting(log):
        log.tell(f"listening on {LOOPBACK}:{server.port}")
        server.run()


ENGINE = Command(run)
