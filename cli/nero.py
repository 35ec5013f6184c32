"""NERO's part of ``match``, ``bench`` and ``train``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.nero.referee import NeroReferee
from entrant.arena.players import Player
from entrant.arena.seeds import map_seeds
from entrant.base.errors import InputError, quote
from entrant.bots.nero.catalogue import common_rules
from entrant.cli.arguments import key_value, whole_number
from entrant.cli.playing import require_plain_clock
from entrant.cli.run_arguments import add_run_arguments, run_options
from entrant.engines.nero.rules import RULES, TEAM_SIZE
from entrant.protocol.nero.pipes import TICK_SECONDS
from entrant.training.nero import battles, plans, staged
from entrant.training.nero.runs import BEST

DIALECTS: tuple[str, ...] = ()
SEATS = (2,)
MOVE_SECONDS = TICK_SECONDS
MAX_SEED = 2**32 - 1
MAX_TICKS = 20_000  # so that a record fits the limit on files
DEFAULT_GENERATIONS = 100
BATTLE_SIZES = {"population": 50, "battles": 6, "squad": 16, "max_ticks": 1500}


def _add_rules(parser: ArgumentParser) -> None:
    parser.add_argument("--rules", type=int, choices=RULES, help="default: the teams', else 2015")


def add_match_arguments(parser: ArgumentParser) -> None:
    _add_rules(parser)
    parser.add_argument(
        "--max-ticks",
        type=whole_number(1, MAX_TICKS),
        metavar="N",
        help="then the damage decides (default: 5000 in 2011, and a whole life in 2015)",
    )


def make_referee(args: Namespace, clock: Clock) -> NeroReferee:
    """Our own engine, where it hosts a user's class, is told the rules and the time."""
    require_plain_clock(args)
    ours = [player for player in args.entrants if player.bot]
    rules = common_rules([player.bot.model for player in ours if player.bot.model], args.rules)
    for player in ours:
        player.command += [f"--rules={rules}", f"--time={clock.limits.seconds}"]
    return NeroReferee(clock, rules, args.max_ticks or RULES[rules].battle_ticks)


def make_setups(args: Namespace) -> Callable[[], Iterator[str]]:
    return lambda: map(str, map_seeds(args.seed, MAX_SEED))


def check_setup(args: Namespace, setup: str) -> str:
    if not (setup.isdecimal() and len(setup) < 20 and int(setup) <= MAX_SEED):
        raise InputError(f"{quote(setup)} is not a seed from 0 to {MAX_SEED}")
    return str(int(setup))


def add_bench_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def bench(args: Namespace, peer: Player | None) -> dict[str, Any]:
    from entrant.arena.nero.bench import run_bench

    if peer:
        raise InputError("NERO's benchmark is of the world, which no peer can be asked to run")
    return run_bench()


def add_train_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_run_arguments(parser)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--plan", metavar="FILE", help="train in real time, by these stages")
    way.add_argument(
        "--pool", nargs="+", default=[], metavar="TEAM", help="battle these (default: itself)"
    )
    _add_rules(parser)
    add("--generations", type=whole_number(1), metavar="N", help=f"default {DEFAULT_GENERATIONS}")
    add("--population", type=whole_number(2, 10_000), metavar="N", help="default 50")
    add("--battles", type=whole_number(1, 1000), metavar="N", help="a genome (default 6)")
    add(
        "--squad",
        type=whole_number(1, TEAM_SIZE),
        metavar="N",
        help="a side (default 16)",
    )
    add("--max-ticks", type=whole_number(1), metavar="N", help="default 1500")
    add("--neat", type=key_value, action="append", default=[], metavar="KEY=VALUE")
    parser.set_defaults(train=_train)


def _train(args: Namespace, log: Callable[[str], None]) -> str:
    (_train_by_plan if args.plan else _train_by_battles)(args)
    return str(args.out / BEST)


def _train_by_plan(args: Namespace) -> None:
    for name in "jobs", "cluster", "generations", *BATTLE_SIZES:
        if getattr(args, name):
            raise InputError(
                f"--{name.replace('_', '-')} is for training by battles, not by a plan"
            )
    plan = plans.read_plan(args.plan)
    plan = plan._replace(neat=plans.neat_settings(plan.neat, dict(args.neat)))
    teams = [plan.team, *(stage.opponent for stage in plan.stages)]
    rules = common_rules(
        [team.model for team in teams if team and team.model], args.rules or plan.rules
    )
    staged.train_by_plan(plan, rules, run_options(args))


def _train_by_battles(args: Namespace) -> None:
    pool = [plans.team_config(spec) for spec in args.pool]
    rules = common_rules([team.model for team in pool if team.model], args.rules)
    neat = plans.neat_settings(battles.BATTLE_SETTINGS, dict(args.neat))
    size, bouts, squad, ticks = (getattr(args, key) or n for key, n in BATTLE_SIZES.items())
    course = battles.Course(rules, pool, neat, size, bouts, squad, ticks, args.seed)
    total = args.generations or (DEFAULT_GENERATIONS if args.minutes is None else None)
    battles.train_by_battles(course, run_options(args), total)
