"""``entrant model``: describes and converts model files, and lists a bot's settings."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from entrant.arena.views.tables import fact_list
from entrant.base.errors import InputError
from entrant.bots.games import catalogue
from entrant.bots.model_files import convert, describe, usual_output
from entrant.cli.arguments import add_json, add_model_option

HELP = """\
examples:
  entrant model info net.onnx
      Check a model file, and say what it holds.
  entrant model settings {game}
      List the settings of the strongest built-in bot.

Inspect or convert a model, which is a file with the weights or settings that a
bot plays by. For an action's flags, run entrant model ACTION --help."""

_INFO_HELP = """\
example:
  %(prog)s net.onnx
      Say which game the net is for, and which bots can play with it.

Check any file that --model takes, and describe it."""

_CONVERT_HELP = """\
example:
  %(prog)s net.onnx -o net.json
      Convert an ONNX net to entrant's JSON format.

Convert a model to entrant's JSON format, or from JSON back to another
program's format. Not every kind of model can be converted; the command says so
if yours cannot."""

_SETTINGS_HELP = """\
example:
  %(prog)s {game}
      List the settings of the strongest built-in bot.

List a bot's settings, with the value, range and meaning of each. Change one
with --model-option KEY=VALUE, or in a match with --option NAME:KEY=VALUE."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    actions = parser.add_subparsers(dest="action", required=True, title="actions")
    info = actions.add_parser(
        "info", help="check a model, and say what it holds and who plays it", description=_INFO_HELP
    )
    converter = actions.add_parser(
        "convert", help="write a model in another format", description=_CONVERT_HELP
    )
    for each, act in (info, _info), (converter, _convert):
        each.add_argument("file", metavar="FILE", help="the model file")
        add_model_option(each, "say how to read the model, such as the order of a net's inputs")
        each.set_defaults(act=act)
    add_json(info)
    converter.add_argument(
        "-o",
        "--out",
        type=Path,
        help="the file to write, whose suffix chooses the format (default: FILE with a new "
        "suffix, converted to or from JSON)",
    )
    converter.add_argument(
        "--detect",
        action="store_true",
        help="convert an ONNX net with the model options that entrant model info finds for it",
    )
    lister = actions.add_parser(
        "settings",
        help="list the numbers that --model-option can change",
        description=_SETTINGS_HELP,
    )
    lister.add_argument("game", metavar="GAME", help="the bot's game; entrant games lists them")
    lister.add_argument(
        "--bot",
        default="default",
        help="the built-in bot whose settings to list (default: the game's strongest)",
    )
    lister.add_argument(
        "--model",
        metavar="FILE",
        help="show the values in this model file, and not those of the shipped model",
    )
    add_json(lister)
    lister.set_defaults(act=_settings)
    args = parser.parse_args(arguments)
    args.act(args)


def _info(args: Namespace) -> None:
    facts = describe(args.file, dict(args.model_option))
    if args.json:
        print(json.dumps(facts))
    else:
        print(fact_list({key: _plainly(value) for key, value in facts.items()}))


def _plainly(value: object) -> object:
    words = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    return (", ".join(cast(Sequence[str], value)) or None) if words else value


def _settings(args: Namespace) -> None:
    settings = catalogue(args.game).settings(args.model, args.bot)
    if args.json:
        print(json.dumps({name: setting._asdict() for name, setting in settings.items()}))
        return
    rows = [
        (name, f"{each.default:g}", f"{each.least:g} to {each.most:g}", each.doc)
        for name, each in settings.items()
    ]
    rows.insert(0, ("setting", "value", "range", "meaning"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    print("\n".join(lines) if settings else f"the {args.bot} bot has no settings")


def _convert(args: Namespace) -> None:
    out = args.out or usual_output(args.file)
    if not args.out and out.exists():
        raise InputError(f"{out}: exists already; name the output with -o")
    convert(args.file, out, dict(args.model_option), detect=args.detect)
    print(out)
