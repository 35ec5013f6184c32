"""The methods of ``entrant train hive`` that work on a folder of profiles."""

import json
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from pathlib import Path

from entrant.arena.executors import open_pool
from entrant.arena.hive.openings import RANDOM_PLIES
from entrant.arena.views.progress import open_display
from entrant.base.errors import InputError, printable
from entrant.base.files import write_atomically
from entrant.base.limits import MAX_GAME_PLIES, MAX_MATCH_GAMES, MAX_PROFILES
from entrant.base.options import real_number, seconds, whole_number
from entrant.bots.hive.weights import PROFILE_KINDS
from entrant.cli.arguments import add_json, add_number, add_seed
from entrant.cli.match.arguments import add_worker_arguments
from entrant.cli.train.arguments import add_length, add_minutes, run_length, run_options
from entrant.engines.hive.board import game_type_named
from entrant.training.hive import breeding, lifecycle, reports
from entrant.training.hive.contests import Competition, OutOfTimeError, Rules
from entrant.training.hive.genes import Variation
from entrant.training.hive.population import (
    CULLED,
    Population,
    Profile,
    open_population,
    read_population,
)

Log = Callable[[str], None]

BATTLE_RULES = Rules(depth=2, nodes=0, seconds=0, max_moves=300, adjudicate=False, games=2)
# Evolution needs thousands of games that end in a result, and bolder children than `mate` makes.
LIFECYCLE_RULES = BATTLE_RULES._replace(max_moves=60, adjudicate=True)
LIFECYCLE_VARIATION = Variation(spread=0.6)
LIFECYCLE_OPPONENTS = 6
WARM_UP_GENERATIONS = 20
DEFAULT_GENERATIONS = 50
_COUNT = whole_number(1, MAX_PROFILES)


def add_profile_methods(add_method: Callable[..., ArgumentParser]) -> None:
    for name, (summary, add_arguments, train) in _METHODS.items():
        parser = add_method(name, help=summary, description=summary)
        parser.add_argument(
            "folder",
            type=Path,
            nargs="?" if train is _lifecycle else None,
            metavar="FOLDER",
            help="of profiles, in JSON or XML",
        )
        add_arguments(parser)
        parser.add_argument("--variant", default="Base", metavar="TYPE", help="default Base")
        parser.set_defaults(train=train)


def _add_game_arguments(parser: ArgumentParser, usual: Rules = BATTLE_RULES) -> None:
    add = parser.add_argument
    add_number(parser, "--games", whole_number(1, MAX_MATCH_GAMES), usual.games, "for each pair")
    add("--depth", type=whole_number(1), metavar="N", help=f"per move (default {usual.depth})")
    add("--nodes", type=whole_number(1), metavar="N", help="per move")
    add("--time", type=seconds, metavar="SECONDS", help="per move")
    moves = whole_number(RANDOM_PLIES + 1, MAX_GAME_PLIES)
    add_number(parser, "--max-moves", moves, usual.max_moves, "in a game, counting both sides'")
    add(
        "--draws",
        choices=("even", "pressure"),
        default="pressure" if usual.adjudicate else "even",
        help="rated as half a point, or by each side's attack (default %(default)s)",
    )
    add_minutes(parser)
    add_seed(parser)
    add_worker_arguments(parser)


def _rules(args: Namespace, usual: Rules = BATTLE_RULES) -> Rules:
    if args.time == 0:
        raise InputError("--time must be above 0")
    depth = args.depth or (0 if args.nodes or args.time else usual.depth)
    adjudicate = args.draws == "pressure"
    return Rules(depth, args.nodes or 0, args.time or 0, args.max_moves, adjudicate, args.games)


def _add_variation(parser: ArgumentParser, usual: Variation) -> None:
    add, share, count = partial(add_number, parser), real_number(0, 2), whole_number(0, 10_000)
    add("--fuzz", share, usual.fuzz, "original: each mean is multiplied by 1-F to 1+F", "F")
    add("--mutations", count, usual.mutations, "extended: how often a weight is moved by 1 to 10")
    add("--spread", share, usual.spread, "both: how far whole bugs and metrics are rescaled", "S")


def _variation(args: Namespace) -> Variation:
    return Variation(args.fuzz, args.mutations, args.spread)


def _open(args: Namespace, log: Log, create: bool = False) -> AbstractContextManager[Population]:
    return open_population(args.folder, game_type_named(args.variant), log, create=create)


def _listing(args: Namespace, profiles: Sequence[Profile], **more: object) -> str:
    if args.json:
        return json.dumps({"profiles": list(map(reports.profile_row, profiles)), **more})
    remarks = [printable(f"{key}: {value}") for key, value in more.items() if value is not None]
    return "\n".join([reports.profile_table(profiles), *remarks])


def _add_generate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_number(parser, "--count", _COUNT, lifecycle.POPULATION, "of profiles")
    add("--kind", choices=PROFILE_KINDS, default="original", help="default original")
    add("--format", choices=("json", "mzinga", "port"), default="json", help="or a program's XML")
    add_seed(parser)
    add_json(parser)


def _generate(args: Namespace, log: Log) -> str:
    if (args.kind, args.format) == ("extended", "mzinga"):
        raise InputError("Mzinga has no extended profiles; use --format port or json")
    with _open(args, log, create=True) as population:
        random = population.random(args.seed, "generate")
        made = [
            breeding.random_profile(population, args.kind, args.format, random)
            for _ in range(args.count)
        ]
        population.commit()
    return _listing(args, made)


def _compete(
    args: Namespace,
    population: Population,
    battles: int,
    play: Callable[[Competition], dict[str, object]],
) -> dict[str, object]:
    """Play a competition and commit it. When the time is up, the games so far are rated."""
    rules, total = _rules(args), battles * args.games
    if total > MAX_MATCH_GAMES:
        raise InputError(f"that takes {total} games, and the limit is {MAX_MATCH_GAMES}")
    seconds = math.inf if args.minutes is None else 60 * args.minutes
    with open_pool(args.jobs or 1, args.cluster) as pool, open_display(0, total) as display:

        def report(done: int) -> None:
            marks_a_tenth = 10 * done // total > 10 * (done - min(args.games, 2)) // total
            display.step(done, "games", [f"game {done} of {total}"] * marks_a_tenth)

        competition = Competition(
            population, rules, pool, population.random(args.seed, "games"), seconds, report
        )
        try:
            results = play(competition)
        except OutOfTimeError:
            results = {"stopped": "the time ran out"}
    population.commit()
    return {"games": competition.played, **results}


def _add_battle(parser: ArgumentParser) -> None:
    parser.add_argument("players", nargs=2, metavar="PROFILE", help="a name, an id or a file")
    _add_game_arguments(parser)
    add_json(parser)


def _battle(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        first, second = map(population.find, args.players)
        if first is second:
            raise InputError("a battle takes two different profiles")

        def play(competition: Competition) -> dict[str, object]:
            (points,) = competition.battles([(first, second)])
            wins, losses = (sum(game[side] == 1 for game in points) for side in (0, 1))
            draws = len(points) - wins - losses
            return {"result": f"{first.name} won {wins}, lost {losses} and drew {draws}"}

        return _listing(args, [first, second], **_compete(args, population, 1, play))


def _add_royale(parser: ArgumentParser) -> None:
    parser.add_argument("--opponents", type=_COUNT, metavar="N", help="for each (default: all)")
    _add_game_arguments(parser)
    add_json(parser)


def _royale(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require(2)
        size = len(population.profiles)
        rounds = len(range(size - 1 + size % 2)[: args.opponents])

        def play(competition: Competition) -> dict[str, object]:
            competition.royale(population.ranked(), args.opponents)
            return {}

        results = _compete(args, population, rounds * (size // 2), play)
        return _listing(args, population.ranked(), **results)


def _add_pairing(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pairing", choices=("rating", "random"), default="rating", help="default rating"
    )


def _add_tournament(parser: ArgumentParser) -> None:
    _add_pairing(parser)
    _add_game_arguments(parser)
    add_json(parser)


def _tournament(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require(2)
        seeded = population.ranked()
        if args.pairing == "random":
            population.random(args.seed, "pairing").shuffle(seeded)
        results = _compete(
            args,
            population,
            len(seeded) - 1,
            lambda games: {"champion": games.knockout(seeded).name},
        )
        return _listing(args, population.ranked(), **results)


def _add_cull(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--keep", type=_COUNT, metavar="N", help="default: the square root of their number")
    add("--count", type=_COUNT, metavar="N", help="or: how many to cull")
    add_json(parser)


def _cull(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require((args.count or 0) + 1)
        population.require_ratings()
        size = len(population.profiles)
        keep = size - args.count if args.count else args.keep or max(round(math.sqrt(size)), 2)
        culled = population.ranked()[keep:]
        population.cull(culled)
        population.commit()
    return _listing(args, population.ranked(), culled=len(culled), into=str(args.folder / CULLED))


def _enumerate(args: Namespace, log: Log) -> str:
    population = read_population(args.folder, game_type_named(args.variant), log)
    population.require(1)
    return _listing(args, population.ranked())


def _add_analyze(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, metavar="CSV", help="default FOLDER/analyze.csv")


def _analyze(args: Namespace, log: Log) -> str:
    population = read_population(args.folder, game_type_named(args.variant), log)
    population.require(1)
    text, out = reports.population_csv(population), args.out or args.folder / "analyze.csv"
    if out.suffix.lower() in (".json", ".xml"):
        raise InputError(f"{out}: that is the name of a profile; analyze writes CSV")
    write_atomically(out, text if text.isascii() else f"\ufeff{text}")  # Excel needs the mark
    return str(out)


def _add_mate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--parents", type=whole_number(2, MAX_PROFILES), metavar="N", help="the best (default: all)"
    )
    add("--count", type=_COUNT, metavar="N", help="of children (default: one for each pair)")
    _add_pairing(parser)
    _add_variation(parser, Variation())
    add_seed(parser)
    add_json(parser)


def _mate(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require(2)
        parents, random = population.ranked()[: args.parents], population.random(args.seed, "mate")
        couples = breeding.couples(parents, random if args.pairing == "random" else None)
        children = [
            breeding.child_of(population, couple, _variation(args), random)
            for couple in islice(couples, args.count or len(breeding.pair_off(parents)))
        ]
        population.commit()
    return _listing(args, children)


def _add_lifecycle(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="new, or a run to go on with (FOLDER/lifecycle)")
    add_length(parser, "--generations", DEFAULT_GENERATIONS)
    add("--kind", choices=PROFILE_KINDS, help="of the profiles that fill an empty folder")
    add(
        "--population",
        type=whole_number(3, MAX_PROFILES),
        metavar="N",
        help=f"default: as many as there are, or {lifecycle.POPULATION}",
    )
    add("--keep", type=whole_number(2, MAX_PROFILES), metavar="N", help="default: a quarter")
    add("--contest", choices=("battle-royale", "tournament"), default="battle-royale")
    add_number(parser, "--opponents", _COUNT, LIFECYCLE_OPPONENTS, "for each in a battle royale")
    add(
        "--warm-up",
        type=whole_number(0),
        metavar="N",
        help=f"generations at depth 1 (default {WARM_UP_GENERATIONS}; 0 with any limit per move)",
    )
    _add_variation(parser, LIFECYCLE_VARIATION)
    _add_game_arguments(parser, LIFECYCLE_RULES)


def _lifecycle(args: Namespace, log: Log) -> str:
    if not (args.folder or args.out):
        raise InputError("name a FOLDER of profiles, or --out DIR to start from random ones")
    if args.out and args.folder and args.out.resolve() == args.folder.resolve():
        args.out = None
    folder, args.out = args.folder or args.out / "profiles", args.out or args.folder / "lifecycle"
    usual_warm_up = 0 if args.depth or args.nodes or args.time else WARM_UP_GENERATIONS
    config = lifecycle.LifecycleConfig(
        game_type_named(args.variant),
        args.kind,
        args.population,
        args.keep,
        args.contest == "tournament",
        args.opponents,
        _rules(args, LIFECYCLE_RULES),
        usual_warm_up if args.warm_up is None else args.warm_up,
        _variation(args),
    )
    total = run_length(args.generations, DEFAULT_GENERATIONS, args.minutes)
    return str(lifecycle.evolve(folder, run_options(args), config, total, log))


_Method = tuple[str, Callable[[ArgumentParser], None], Callable[[Namespace, Log], str]]
_METHODS: dict[str, _Method] = {
    "generate": ("add profiles with random weights", _add_generate, _generate),
    "battle": ("play two profiles against each other", _add_battle, _battle),
    "battle-royale": ("play every profile against every other", _add_royale, _royale),
    "tournament": ("play a knockout tournament", _add_tournament, _tournament),
    "cull": ("move the lowest rated profiles to FOLDER/culled", _add_cull, _cull),
    "enumerate": ("list the profiles by rating", add_json, _enumerate),
    "analyze": ("write all their records and weights as CSV", _add_analyze, _analyze),
    "mate": ("pair the profiles off, and add their children", _add_mate, _mate),
    "lifecycle": ("evolve profiles: compete, cull and mate", _add_lifecycle, _lifecycle),
}
