"""``entrant bundle``."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from entrant.arena.players import refuse_bare_class
from entrant.base.errors import InputError, printable, quote, showing_users_failures
from entrant.base.files import write_atomically
from entrant.base.options import key_value, lone_key_value
from entrant.base.registry import GAMES
from entrant.bots.games import CATALOGUE
from entrant.bots.interface import BotConfig
from entrant.bots.strength import is_weakened
from entrant.build.games import BUNDLE
from entrant.build.making.bundle import Order, make_bundle
from entrant.build.making.options import with_options
from entrant.build.targets import (
    CONTESTS,
    MB,
    MIB,
    SOURCE,
    TAR,
    Target,
    limit_text,
    size_text,
    target_for,
)
from entrant.cli.arguments import stop_cleanly_on_sigterm
from entrant.cli.strength import add_strength, with_strength

_SOURCE_FLAGS = ("game", "target", "output", "bot", "include", "option", "max_size")


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    defaults, add = BotConfig(), parser.add_argument

    def add_many(flag: str, metavar: str, text: str, **options: object) -> None:
        add(flag, action="append", default=[], metavar=metavar, help=text, **options)  # type: ignore[arg-type]

    add("game", choices=GAMES, metavar="GAME", help="%(choices)s")
    add(
        "--target",
        required=True,
        type=str.lower,
        choices=CONTESTS,
        metavar="TARGET",
        help="%(choices)s",
    )
    add("-o", "--output", required=True, metavar="FILE")
    add("--name", type=_name, default="entrant", help="the entry's name (default entrant)")
    add("--bot", default=defaults.bot, help="a built-in name, FILE.py:CLASS, or a program's folder")
    add_many(
        "--model", "[LEAGUE=]FILE", "a game with leagues takes one for each RULE, SIZE or RULE-SIZE"
    )
    add_many("--model-option", "KEY=VALUE", "as for entrant engine", type=key_value)
    add_many("--option", "KEY=VALUE", "a setting of the bot, as in a match", type=lone_key_value)
    add_strength(parser)
    add_many("--include", "PATH", "pack this file or folder too")
    add_many("--require", "PACKAGE", "pack this too, written as for pip")
    add_many("--without", "PACKAGE", "leave this to the target environment")
    add_many("--python", "3.N", "pack packages for this Python of the contest's", type=_python)
    add("--python-runtime", metavar="DIR", help="pack this Python, and fetch none")
    add(
        "--max-size", type=_size, metavar="BYTES", help="refuse more (default: the contest's limit)"
    )
    args = parser.parse_args(arguments)
    BUNDLE.of(args.game)  # that the game has none is told before any lesser mistake
    target = target_for(args.game, args.target)
    _require_output(args.output, target.suffix)
    target = target._replace(most_bytes=args.max_size or target.most_bytes)
    if target.suffix == SOURCE:
        _join(parser, args, target)
        return
    refuse_bare_class(args.bot)
    config = with_strength(BotConfig(args.bot, None, dict(args.model_option)), args)
    levels = CATALOGUE.of(args.game).levels if CATALOGUE.exists(args.game) else ()
    if is_weakened(config) and target.script and len(levels) < 2:
        raise InputError(f"the bots of {args.game} have no levels")
    if (args.python or args.without) and not target.script:
        raise InputError("--python and --without are for a contest with its own Python")
    order = Order(
        game=args.game,
        target=target,
        output=args.output,
        program="entrant.cli.main",
        name=args.name,
        config=config._replace(varies=False),
        seeded=args.seed is not None,
        models=args.model,
        includes=args.include,
        requirements=args.require,
        without=args.without,
        pythons=args.python,
        runtime=args.python_runtime,
    )
    stop_cleanly_on_sigterm()
    with showing_users_failures():  # as of a plug-in's contest
        packed = make_bundle(with_options(order, dict(args.option), _log), _log)
    write_atomically(args.output, packed)
    limit = f" of the {limit_text(target.most_bytes)} allowed" if target.most_bytes else ""
    print(printable(f"{args.output}: {size_text(len(packed))}{limit}"))


def _join(parser: ArgumentParser, args: Namespace, target: Target) -> None:
    """Make an entry that is one source file."""
    for name, value in vars(args).items():
        if name not in _SOURCE_FLAGS and value != parser.get_default(name):
            raise InputError(f"--{name.replace('_', '-')} has no meaning for {target.name}")
    if args.bot == parser.get_default("bot"):
        raise InputError(f"{target.name} needs the bot's first file, as in --bot main.py")
    stop_cleanly_on_sigterm()
    joined = target.join(args.bot, args.include, dict(args.option), args.output, _log)
    write_atomically(args.output, joined)
    limit = f" of the {target.most_bytes:,} allowed" if target.most_bytes else ""
    print(printable(f"{args.output}: {len(joined):,} bytes{limit}"))


def _size(text: str) -> int:
    units = {"": 1, "k": 1000, "kb": 1000, "kib": 1024, "m": MB, "mb": MB, "mib": MIB}
    found = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?([a-z]*)", text.lower())
    if not found or (size := int(float(found[1]) * units.get(found[2], 0))) < 1:
        raise ArgumentTypeError(f"{quote(text)} is not a size such as 100000, 100kB or 8MB")
    return size


def _log(text: str) -> None:
    print(f"entrant: {printable(text)}", file=sys.stderr)


def _require_output(path: str, suffix: str) -> None:
    """Now, and not after the work. A slip must not overwrite the bot itself."""
    if not path.lower().endswith((TAR, ".tgz") if suffix == TAR else suffix):
        raise InputError(f"{path}: this target's file must end in {suffix}")
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or os.curdir):
        raise InputError(f"{path}: cannot write: it is a folder, or its folder is missing")


def _name(text: str) -> str:
    if not re.fullmatch(r"\w([\w .+-]{0,58}\w)?", text):
        raise ArgumentTypeError(
            f"{quote(text)} is not up to 60 letters, digits and . _ + - or spaces"
        )
    return text


def _python(text: str) -> str:
    if not re.fullmatch(r"3\.(1[1-9]|[2-9][0-9])", text):
        raise ArgumentTypeError(f"{quote(text)} is not a version from 3.11, such as 3.12")
    return text
