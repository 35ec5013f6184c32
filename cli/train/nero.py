"""NERO's training methods."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.arena.nero.match import YEAR
from entrant.base.errors import InputError
from entrant.base.options import key_value, whole_number
from entrant.bots.nero.catalogue import common_rules
from entrant.cli.arguments import add_options
from entrant.cli.train import Training
from entrant.cli.train.arguments import add_length, add_run_arguments, run_length, run_options
from entrant.engines.nero.rules import TEAM_SIZE
from entrant.training.nero import battles, league, plans, staged
from entrant.training.nero.runs import BEST

DEFAULT_GENERATIONS = 100
BATTLE_SIZES = {"population": 50, "battles": 6, "squad": 16, "max_ticks": 1500}
LEAGUE_SIZES = {"population": 24, "battles": 6, "squad": 24, "max_ticks": 2000}

HELP = """\
examples:
  %(prog)s --league --minutes 5 -j 2 --out runs/team
      Evolve a team in a league for 5 minutes, and write runs/team/best.json.
  %(prog)s --minutes 10 -j 2 --out runs/neat
      Evolve a team from untrained nets, by battles.
  %(prog)s --plan plan.json --out runs/plan
      Train a team through the stages of a plan.

Train a NERO team without the training window. A league gives the strongest
teams. Without --league, the units' neural nets are evolved by NEAT, which
changes both their weights and their shape."""


def _add_methods(parser: ArgumentParser) -> None:
    parser.description = HELP
    add = parser.add_argument
    add_run_arguments(parser)
    way = parser.add_mutually_exclusive_group()
    way.add_argument(
        "--plan",
        metavar="FILE",
        help="train one team in real time, through the stages in this JSON file",
    )
    way.add_argument(
        "--pool",
        nargs="+",
        default=[],
        metavar="TEAM",
        help="evolve by battles against these teams (default: against the run's own earlier "
        "champions)",
    )
    add(
        "--league",
        action="store_true",
        help="evolve ready-made roles against the pool, passive teams, earlier champions and "
        "teams that are evolved to beat the champion",
    )
    add_options(parser, [YEAR])
    add_length(parser, "--generations", DEFAULT_GENERATIONS)
    add(
        "--population",
        type=whole_number(2, 10_000),
        metavar="N",
        help="how many genomes, which are candidate nets, each generation has "
        "(default 50, or 24 in a league)",
    )
    add(
        "--battles",
        type=whole_number(1, 1000),
        metavar="N",
        help="how many battles judge each genome (default 6)",
    )
    add(
        "--squad",
        type=whole_number(1, TEAM_SIZE),
        metavar="N",
        help="the units on each side of those battles (default 16, or 24 in a league)",
    )
    add(
        "--max-ticks",
        type=whole_number(1),
        metavar="N",
        help="end each of those battles after N ticks (default 1500, or 2000 in a league)",
    )
    add(
        "--neat",
        type=key_value,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting of the NEAT algorithm; may be repeated",
    )
    parser.set_defaults(train=_train)


def _train(args: Namespace, log: Callable[[str], None]) -> str:
    (_train_by_plan if args.plan else _train_by_battles)(args)
    return str(args.out / BEST)


def _train_by_plan(args: Namespace) -> None:
    for name in "jobs", "cluster", "generations", "league", *BATTLE_SIZES:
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
    if args.league and args.neat:
        raise InputError("a league does not evolve by NEAT, so it takes no --neat")
    pool = [plans.team_config(spec) for spec in args.pool]
    rules = common_rules([team.model for team in pool if team.model], args.rules)
    neat = plans.neat_settings(battles.BATTLE_SETTINGS, dict(args.neat))
    sizes = LEAGUE_SIZES if args.league else BATTLE_SIZES
    size, count, squad, ticks = (getattr(args, key) or n for key, n in sizes.items())
    config = battles.BattleConfig(rules, pool, neat, size, count, squad, ticks, args.seed)
    total = run_length(args.generations, DEFAULT_GENERATIONS, args.minutes)
    evolve = league.evolve_in_league if args.league else battles.evolve_by_battles
    evolve(config, run_options(args), total)


TRAINING = Training(_add_methods)
