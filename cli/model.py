"""``entrant model``."""

import json
from argparse import ArgumentParser
from pathlib import Path

from entrant.arena.views.tables import fact_list
from entrant.base.errors import InputError, first_accepted
from entrant.bots.games import GAMES, catalogue
from entrant.bots.model import is_onnx, save_model
from entrant.cli.arguments import add_json


def _likely_games(path: str) -> list[str]:
    """A NERO team has no header, so the other games would call it damaged."""
    may_be_team = Path(path).is_file() and not is_onnx(path)
    return sorted(GAMES, key=lambda game: may_be_team and game != "nero")


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    info = actions.add_parser("info", help="check a model and say what it holds")
    info.add_argument("file", metavar="FILE")
    add_json(info)
    convert = actions.add_parser("convert", help="write another program's file as a JSON model")
    convert.add_argument("file", metavar="FILE")
    convert.add_argument("-o", "--out", type=Path, help="default: FILE with the suffix .json")
    args = parser.parse_args(arguments)
    games = _likely_games(args.file)
    if args.action == "info":
        facts = first_accepted(lambda game: catalogue(game).describe_model(args.file), games)
        print(json.dumps(facts) if args.json else fact_list(facts))
        return
    model = first_accepted(lambda game: catalogue(game).load_model(args.file), games)
    out = args.out or Path(args.file).with_suffix(".json")
    if out.suffix.lower() != ".json":
        raise InputError(f"{out}: only .json can be written")
    if not args.out and out.exists():
        raise InputError(f"{out}: exists already; name the output with -o")
    save_model(out, model)
    print(out)
