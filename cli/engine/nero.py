"""``entrant engine nero``: the training window's server, or a team over pipes."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace

from entrant.base.options import key_value, seconds, whole_number
from entrant.bots.interface import BotConfig
from entrant.cli.addresses import add_listen_arguments
from entrant.cli.arguments import add_seed
from entrant.cli.commands import Command
from entrant.cli.ending import exiting, loading_bots
from entrant.engines.nero.rules import BLUE, RED, RULES
from entrant.protocol.host.streams import Log, Stdio

DEFAULT_PORT = 8888
DEFAULT_RATE = 500


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("--bot", help="a built-in team or your class: it plays, or starts as blue")
    add("--model", metavar="FILE", help="a team file or an ONNX net, likewise")
    add("--model-option", type=key_value, action="append", default=[], metavar="KEY=VALUE")
    add("--rules", type=int, choices=RULES, help="default: the team's, else 2015")
    add("--log", metavar="FILE", help="append all warnings to this file")
    add("--threads", type=whole_number(1), help="a world has one")
    add_seed(parser)
    add_listen_arguments(parser)
    add = parser.add_argument_group("over pipes").add_argument
    add("--stdio", action="store_true", help="msgpack sensors in, and outputs out")
    add("--time", type=seconds, default=1.0, help="for each tick (default 1 s)")
    add = parser.add_argument_group("for the training window").add_argument
    add("--port", type=whole_number(0, 65535), default=DEFAULT_PORT, help="0 picks a free one")
    add("--files", default=os.curdir, metavar="DIR", help="teams are saved and loaded only here")
    add("--rate", type=whole_number(0), default=DEFAULT_RATE, help="ticks a second; 0 is no limit")
    add("--enemy", metavar="FILE", help="a red team to train against")
    add("--flag", metavar="X,Y")
    add("--turret", action="append", default=[], metavar="X,Y")
    add("--wall", action="append", default=[], metavar="X,Y[,W,D]")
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
