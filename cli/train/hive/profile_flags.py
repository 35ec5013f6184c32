"""The flags and help pages of the methods that work on a folder of Hive profiles."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from entrant.arena.hive.openings import RANDOM_PLIES
from entrant.base.limits import MAX_GAME_PLIES, MAX_MATCH_GAMES, MAX_PROFILES
from entrant.base.options import real_number, seconds, whole_number
from entrant.bots.hive.weights import PROFILE_KINDS
from entrant.cli.arguments import add_json, add_number, add_seed
from entrant.cli.match.arguments import add_worker_arguments
from entrant.cli.train.arguments import add_length, add_minutes
from entrant.training.hive import lifecycle
from entrant.training.hive.contests import Rules
from entrant.training.hive.genes import Variation

BATTLE_RULES = Rules(depth=2, nodes=0, seconds=0, max_moves=300, adjudicate=False, games=2)
# Evolution needs thousands of games that end in a result, and bolder children than `mate` makes.
LIFECYCLE_RULES = BATTLE_RULES._replace(max_moves=60, adjudicate=True)
LIFECYCLE_VARIATION = Variation(spread=0.6)
LIFECYCLE_OPPONENTS = 6
WARM_UP_GENERATIONS = 20
DEFAULT_GENERATIONS = 50
_COUNT = whole_number(1, MAX_PROFILES)

_EXAMPLES = {
    "generate": ("profiles --count 16", "Add 16 random profiles to the folder profiles."),
    "battle": (
        "profiles first.json second.json --games 20",
        "Play 20 games between two of the profiles, and update their ratings.",
    ),
    "battle-royale": ("profiles -j 2", "Rate all the profiles by playing, on two cores."),
    "tournament": ("profiles -j 2", "Find a champion among the profiles, on two cores."),
    "cull": ("profiles --keep 8", "Keep the eight best profiles."),
    "enumerate": ("profiles", "Print each profile's name, rating and results."),
    "analyze": ("profiles -o profiles.csv", "Write a table that a spreadsheet can open."),
    "mate": ("profiles --parents 8", "Add a child for each pair among the eight best profiles."),
    "lifecycle": (
        "--out runs/evolved --minutes 10 -j 2",
        "Evolve random profiles for ten minutes, and write runs/evolved/best.json.",
    ),
}
_HELP = """\
example:
  %(prog)s {}
      {}

{}.

A profile is a set of weights for Hive's evaluation, with a name and a rating."""


def description(method: str, summary: str) -> str:
    """Write the opening of a method's help page."""
    return _HELP.format(*_EXAMPLES[method], summary[0].upper() + summary[1:])


def _add_game_arguments(parser: ArgumentParser, usual: Rules = BATTLE_RULES) -> None:
    add = parser.add_argument
    add_number(
        parser,
        "--games",
        whole_number(1, MAX_MATCH_GAMES),
        usual.games,
        "how many games two profiles play when they meet",
    )
    add(
        "--depth",
        type=whole_number(1),
        metavar="N",
        help=f"search each move N plies deep (default {usual.depth})",
    )
    add("--nodes", type=whole_number(1), metavar="N", help="search each move for N nodes")
    add("--time", type=seconds, metavar="SECONDS", help="search each move for this long")
    moves = whole_number(RANDOM_PLIES + 1, MAX_GAME_PLIES)
    add_number(
        parser,
        "--max-moves",
        moves,
        usual.max_moves,
        "a game is drawn after N moves, counting both sides' moves",
    )
    add(
        "--draws",
        choices=("even", "pressure"),
        default="pressure" if usual.adjudicate else "even",
        help="how a draw is rated: even gives each side half a point, and pressure gives "
        "more to the side that is nearer to surrounding the enemy queen (default "
        "%(default)s)",
    )
    add_minutes(parser)
    add_seed(parser)
    add_worker_arguments(parser)


def _add_variation(parser: ArgumentParser, usual: Variation) -> None:
    add, share, count = partial(add_number, parser), real_number(0, 2), whole_number(0, 10_000)
    add(
        "--fuzz",
        share,
        usual.fuzz,
        "for the kind original: multiply each weight of a child by a random factor from 1-F to 1+F",
        "F",
    )
    add(
        "--mutations",
        count,
        usual.mutations,
        "for the kind extended: how many times a random weight of a child is moved by 1 to 10",
    )
    add(
        "--spread",
        share,
        usual.spread,
        "for both kinds: how widely a child's weights are rescaled at random, a whole "
        "bug or metric at a time",
        "S",
    )


def add_generate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_number(parser, "--count", _COUNT, lifecycle.POPULATION, "how many profiles to add")
    add(
        "--kind",
        choices=PROFILE_KINDS,
        default="original",
        help="the set of weights: original is Mzinga's, and extended has more metrics "
        "(default original)",
    )
    add(
        "--format",
        choices=("json", "mzinga", "port"),
        default="json",
        help="the files' format: entrant's JSON (the default), Mzinga's XML, or the XML of "
        "mzinga-py-port",
    )
    add_seed(parser)
    add_json(parser)


def add_battle(parser: ArgumentParser) -> None:
    parser.add_argument(
        "players",
        nargs=2,
        metavar="PROFILE",
        help="a profile's name, its file, or the start of its id",
    )
    _add_game_arguments(parser)
    add_json(parser)


def add_royale(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--opponents",
        type=_COUNT,
        metavar="N",
        help="each profile meets only N others (default: all)",
    )
    _add_game_arguments(parser)
    add_json(parser)


def _add_pairing(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pairing",
        choices=("rating", "random"),
        default="rating",
        help="pair the profiles by their ratings or at random (default rating)",
    )


def add_tournament(parser: ArgumentParser) -> None:
    _add_pairing(parser)
    _add_game_arguments(parser)
    add_json(parser)


def add_cull(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--keep",
        type=_COUNT,
        metavar="N",
        help="keep the best N profiles (default: the square root of their number)",
    )
    add("--count", type=_COUNT, metavar="N", help="remove the worst N profiles")
    add_json(parser)


def add_analyze(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="CSV",
        help="the file to write (default FOLDER/analyze.csv)",
    )


def add_mate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--parents",
        type=whole_number(2, MAX_PROFILES),
        metavar="N",
        help="only the best N profiles mate (default: all)",
    )
    add(
        "--count",
        type=_COUNT,
        metavar="N",
        help="how many children to add (default: one for each pair)",
    )
    _add_pairing(parser)
    _add_variation(parser, Variation())
    add_seed(parser)
    add_json(parser)


def add_lifecycle(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="the folder for the result and the checkpoints; if it holds a run already, that "
        "run continues (default FOLDER/lifecycle)",
    )
    add_length(parser, "--generations", DEFAULT_GENERATIONS)
    add(
        "--kind",
        choices=PROFILE_KINDS,
        help="the kind of random profiles that fill an empty folder: original has Mzinga's "
        "metrics, and extended has more",
    )
    add(
        "--population",
        type=whole_number(3, MAX_PROFILES),
        metavar="N",
        help="how many profiles each generation has (default: as many as the folder holds, "
        f"or {lifecycle.POPULATION})",
    )
    add(
        "--keep",
        type=whole_number(2, MAX_PROFILES),
        metavar="N",
        help="how many of the best profiles survive each generation (default: a quarter)",
    )
    add(
        "--contest",
        choices=("battle-royale", "tournament"),
        default="battle-royale",
        help="how the profiles compete in each generation: each against --opponents others "
        "(battle-royale, the default), or in a knockout (tournament)",
    )
    add_number(
        parser,
        "--opponents",
        _COUNT,
        LIFECYCLE_OPPONENTS,
        "how many others each profile meets in a battle royale",
    )
    add(
        "--warm-up",
        type=whole_number(0),
        metavar="N",
        help="play the first N generations at depth 1, which is quicker (default "
        f"{WARM_UP_GENERATIONS}, or 0 if --depth, --nodes or --time is given)",
    )
    _add_variation(parser, LIFECYCLE_VARIATION)
    _add_game_arguments(parser, LIFECYCLE_RULES)
