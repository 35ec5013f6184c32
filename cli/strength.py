"""The flags that choose how well a built-in bot plays."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from entrant.bots.interface import BotConfig
from entrant.bots.strength import LEVELS, parse_strength


def add_strength(parser: ArgumentParser) -> None:
    """Add ``--level``, ``--strength`` and ``--seed``. Of the first two, the last given counts."""
    add, usual = parser.add_argument, BotConfig().level
    names = ", ".join(LEVELS)
    level = f"how well a built-in bot plays, in a game that has levels: {names} (default {usual})"
    add("--level", default=usual, type=str.capitalize, help=level)
    numbers = ", ".join(map(str, LEVELS.values()))
    scale = f"a strength from 0 to 100, in place of --level; the levels equal {numbers}"
    add("--strength", dest="level", default=SUPPRESS, type=parse_strength, metavar="N", help=scale)
    add_optional_seed(parser)


def add_optional_seed(parser: ArgumentParser) -> None:
    meaning = (
        "the seed of the bot's random choices (default 0, except that a bot below full strength "
        "then plays differently in each game)"
    )
    parser.add_argument("--seed", type=int, metavar="N", help=meaning)


def with_seed(config: BotConfig, args: Namespace) -> BotConfig:
    return config._replace(seed=args.seed or 0, varies=args.seed is None)


def with_strength(config: BotConfig, args: Namespace) -> BotConfig:
    """Put what the flags of ``add_strength`` say into a bot's configuration."""
    config = with_seed(config, args)
    if isinstance(args.level, int):
        return config._replace(strength=args.level)
    return config._replace(level=args.level)
