"""``entrant model``: describes and converts model files, and lists a bot's settings."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from entrant.arena.views.tables import fact_list
from entrant.base.errors import InputError
from entrant.base.options import key_value
from entrant.bots.games import catalogue
from entrant.bots.model_files import convert, describe, usual_output
from entrant.cli.arguments import add_json


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    info = actions.add_parser("info", help="check a model, and say what it holds and who plays it")
    converter = actions.add_parser("convert", help="write a model in another format")
    for each, act in (info, _info), (converter, _convert):
        each.add_argument("file", metavar="FILE")
        each.add_argument(
            "--model-option", type=key_value, action="append", default=[], metavar="KEY=VALUE"
        )
        each.set_defaults(act=act)
    add_json(info)
    converter.add_argument(
        "-o", "--out", type=Path, help="its suffix is the format (default: to or from JSON)"
    )
    converter.add_argument(
        "--detect", action="store_true", help="use the options that model info finds for the net"
    )
    lister = actions.add_parser("settings", help="list the numbers that --model-option can change")
    lister.add_argument("game", metavar="GAME")
    lister.add_argument("--bot", default="default", help="a built-in bot (default: default)")
    lister.add_argument("--model", metavar="FILE", help="show its values, not the shipped model's")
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
