"""``entrant layers kore``."""

import json
from argparse import ArgumentParser, Namespace

from entrant.arena.views.kore_layers import Layer, layers_svg, layers_text
from entrant.base.errors import InputError, WrongGameError, reading
from entrant.base.files import read_json_object, write_atomically
from entrant.base.options import whole_number
from entrant.bots.kore.model_file import SHIPPED, game_settings, load_model, make_planner
from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.settings import checked_settings
from entrant.cli.arguments import add_json, add_model_option
from entrant.cli.commands import Command
from entrant.engines.kore.state import State
from entrant.protocol.kore.episode import read_episode, state_at

HELP = """\
example:
  %(prog)s episode.json --step 120 --svg layers.svg
      Draw what the first player's bot would see at step 120.

Draw the two maps by which the gravity bot steers its fleets: how much each
cell attracts them, and how dangerous each cell is."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help="a JSON file with an episode, which is Kaggle's record of a game, or one observation",
    )
    add(
        "--step",
        type=whole_number(0),
        help="the step of the episode to draw (default: the middle one)",
    )
    add(
        "--seat",
        type=whole_number(0),
        help="the player whose view is drawn, counting from 0 (default: the observation's "
        "player, or 0)",
    )
    add(
        "--turns",
        type=_turns,
        default=[1, 5, 10],
        metavar="N,N",
        help="draw the layers for these numbers of turns ahead (default 1,5,10)",
    )
    add(
        "--model",
        default=SHIPPED["gravity"],
        metavar="FILE",
        help="a model file of the gravity bot (default: the shipped one)",
    )
    add_model_option(parser, "change a setting of that model")
    add("--svg", metavar="FILE", help="write a picture to this file, and print no text boards")
    add_json(parser)
    args = parser.parse_args(arguments)
    state, model = _position(args), load_model(args.model)
    if model["kind"] != "gravity":
        raise InputError(f"{args.model}: only a model of the kind gravity has layers")
    settings = game_settings(model, len(state.banks()))
    settings |= checked_settings(dict(args.model_option), SETTINGS_BY_KIND["gravity"])
    fields = make_planner(state, "gravity", settings).layers(state)
    if max(args.turns) > len(fields):
        raise InputError(f"at step {state.turn}, the layers reach only {len(fields)} turns ahead")
    boards = state.project(len(fields))
    layers = [Layer(turn, boards[turn - 1], *fields[turn - 1]) for turn in args.turns]
    if args.svg:
        write_atomically(args.svg, layers_svg(layers))
    if args.json:
        rows = [{"turn": turn, "gravity": pull, "danger": risk} for turn, _, pull, risk in layers]
        print(json.dumps({"step": state.turn, "size": state.size, "layers": rows}))
    else:
        print(args.svg or layers_text(layers))


def _turns(text: str) -> list[int]:
    return [whole_number(1, 30)(word) for word in text.split(",")]


def _position(args: Namespace) -> State:
    try:
        episode = read_episode(args.file)
    except WrongGameError:
        fields = read_json_object(args.file)
        with reading(args.file):
            state = State(fields.get("observation", fields), fields.get("configuration"))
            state.me = state.me if args.seat is None else args.seat
        return state
    with reading(args.file):
        steps, seats = len(episode["steps"]), len(episode["steps"][0])
        step, seat = steps // 2 if args.step is None else args.step, args.seat or 0
        if step >= steps or seat >= seats:
            raise InputError(f"its steps are 0 to {steps - 1}, and its seats 0 to {seats - 1}")
        return state_at(episode, step, seat)


LAYERS = Command(run)
