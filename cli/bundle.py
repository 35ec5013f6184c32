"""``entrant bundle``."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from entrant.arena.players import refuse_bare_class
from entrant.base.errors import InputError, printable, quote, showing_users_failures
from entrant.base.files import write_atomically
from entrant.base.options import lone_key_value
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
from entrant.cli.arguments import add_model_option, stop_cleanly_on_sigterm
from entrant.cli.strength import add_strength, with_strength

_SOURCE_FLAGS = ("game", "target", "output", "bot", "include", "option", "max_size")

HELP = """\
examples:
  entrant bundle {game} --target windows -o engine.zip
      Pack the strongest built-in bot as a Windows program.
  entrant bundle {game} --target linux --bot mybot.py:MyBot -o mine.zip
      Pack your own Python class as a Linux program.

Pack a bot with all that it needs, so that it runs in a contest or a GUI where
entrant is not installed. Then test the result with entrant check. Most targets
need the optional packages of entrant[bundle]."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    defaults, add = BotConfig(), parser.add_argument

    def add_many(flag: str, metavar: str, text: str, **options: object) -> None:
        text += "; may be repeated"
        add(flag, action="append", default=[], metavar=metavar, help=text, **options)  # type: ignore[arg-type]

    add("game", choices=GAMES, metavar="GAME", help="the bot's game: %(choices)s")
    add(
        "--target",
        required=True,
        type=str.lower,
        choices=CONTESTS,
        metavar="TARGET",
        help="the contest or the system that the bundle is for: %(choices)s",
    )
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="the file to write; the target decides its suffix, such as .zip or .tar.gz",
    )
    add(
        "--name",
        type=_name,
        default="entrant",
        help="the name of the entry, which its executable gets too (default entrant)",
    )
    add(
        "--bot",
        default=defaults.bot,
        help="a built-in bot's name, your own class as FILE.py:CLASS, or the folder of your "
        "own program (default: the game's strongest bot)",
    )
    add_many(
        "--model",
        "[LEAGUE=]FILE",
        "the model file to pack. If the contest has several leagues, give each its own "
        "model with RULE=FILE, SIZE=FILE or RULE-SIZE=FILE",
    )
    add_model_option(parser)
    add_many(
        "--option",
        "KEY=VALUE",
        "give the bot a setting, as --option does in a match",
        type=lone_key_value,
    )
    add_strength(parser)
    add_many("--include", "PATH", "also pack this file or folder")
    add_many("--require", "PACKAGE", "also pack this Python package, written as for pip install")
    add_many(
        "--without",
        "PACKAGE",
        "do not pack this Python package, because the contest's machine provides it",
    )
    add_many(
        "--python",
        "3.N",
        "the version of Python on the contest's machine, for which compiled packages are packed",
        type=_python,
    )
    add(
        "--python-runtime",
        metavar="DIR",
        help="pack the Python installation in this folder, and do not download one",
    )
    add(
        "--max-size",
        type=_size,
        metavar="BYTES",
        help="refuse to write a bundle larger than this, such as 100000 or 8MB (default: the "
        "contest's limit)",
    )
    args = parser.parse_args(arguments)
    BUNDLE.of(args.game)  # refuse a game that has no bundles before any lesser mistake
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
    with showing_users_failures():  # a plug-in's contest is a user's code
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
    """Refuse a bad output path before any work. The suffix rule also protects the bot's files."""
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
