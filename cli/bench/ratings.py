"""``entrant bench ratings``."""

from argparse import ArgumentParser, Namespace
from typing import Any

from entrant.arena.bench_ladder import newcomers
from entrant.arena.bench_ratings import FRESH, LUCKS, REGIMES, Regime, coverage
from entrant.arena.schedule import KNOCKOUT, LADDER, SCHEDULES
from entrant.base.errors import quote
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.base.options import BadValueError, one_of, whole_number
from entrant.cli.arguments import add_json, add_number, add_seed

_REGIME = "SCHEDULE,SEATS,PLAYERS,SPREAD,GAMES[,LUCK]"

HELP = """\
examples:
  %(prog)s --schedule gauntlet
      Check the ratings' intervals in simulated gauntlets.
  %(prog)s --regime round-robin,2,5,400,40
      Check them for 5 players within 400 Elo, who play 40 games of two seats.

Measure how often the 95% intervals of the ratings contain the true strength.
The games are decided by dice, between players of known strength. A regime is
one kind of simulated tournament."""


def add_ratings_arguments(parser: ArgumentParser) -> None:
    parser.description = HELP
    add = parser.add_argument
    add(
        "--schedule",
        type=one_of(SCHEDULES),
        help="check only the built-in regimes that have this schedule",
    )
    add(
        "--regime",
        type=_regime,
        action="append",
        metavar=_REGIME,
        help="check this regime and not the built-in ones; may be repeated. SPREAD is the "
        "range of the true ratings, in Elo. LUCK is how chance is dealt: "
        f"{', '.join(LUCKS)}",
    )
    add_number(
        parser, "--intervals", whole_number(1), 1000, "how many intervals to check in each regime"
    )
    add(
        "--newcomers",
        type=whole_number(2),
        metavar="N",
        help="measure something else: how many games a ladder and a gauntlet need to rate a "
        "new player, over N new players",
    )
    add(
        "--seats",
        type=one_of((2, 4)),
        default=2,
        help="with --newcomers: the players in each game, 2 or 4 (default 2)",
    )
    field_games = whole_number(400, MAX_MATCH_GAMES // 2)
    add_number(
        parser,
        "--field-games",
        field_games,
        3800,
        "with --newcomers: how many games the established players have played",
    )
    add_seed(parser)
    add_json(parser)
    parser.set_defaults(measure=bench_ratings)


def bench_ratings(args: Namespace) -> dict[str, Any]:
    if args.newcomers:
        return {"newcomers": newcomers(args.newcomers, args.seats, args.field_games, args.seed)}
    regimes = args.regime or [each for each in REGIMES if args.schedule in (None, each.schedule)]
    return {"coverage": {str(each): coverage(each, args.intervals, args.seed) for each in regimes}}


def _regime(text: str) -> Regime:
    words = text.split(",")
    if len(words) not in (5, 6):
        raise BadValueError(f"{quote(text)} is not {_REGIME}")
    mixed = words[:2] == [LADDER, "2+4"]
    regime = Regime(
        one_of(SCHEDULES)(words[0]),
        4 if mixed else whole_number(2, 4)(words[1]),
        whole_number(2, 100)(words[2]),
        whole_number(0, 10_000)(words[3]),
        whole_number(1, MAX_MATCH_GAMES)(words[4]),
        one_of(LUCKS)(words[5]) if words[5:] else FRESH,
        mixed,
    )
    ties = regime.players - 1
    if regime.schedule == KNOCKOUT and (regime.seats != 2 or regime.games % (2 * ties)):
        raise BadValueError(f"that knockout needs two seats, and a multiple of {2 * ties} games")
    return regime
