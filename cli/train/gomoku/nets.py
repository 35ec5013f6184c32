"""``entrant train gomoku dqn`` and ``alphazero``."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from entrant.base.errors import quote
from entrant.base.options import real_number, whole_number
from entrant.cli.arguments import add_number
from entrant.cli.train.arguments import (
    add_device,
    add_length,
    add_run_arguments,
    run_length,
    run_options,
)
from entrant.engines.gomoku.board import RULES, SIZES
from entrant.training.networks import require_torch

PUBLISHED_SIZE, PUBLISHED_HIDDEN = 20, [10_800]
DQN_SIZE, DQN_HIDDEN = 9, [256]
MAX_HIDDEN_LAYERS = 7

DQN_STEPS, ROUNDS = 600_000, 20
_COUNT = whole_number(1, 10**9)
_SHARE = real_number(0, 1)
_SIDE = whole_number(SIZES[0], SIZES[-1])

_DQN_HELP = """\
example:
  %(prog)s -j 2 --out runs/dqn
      Train a net for the 9x9 board, and write runs/dqn/model.json.

Train a fully connected net by deep Q-learning, in games against a frozen copy
of itself. The method alphazero gives a far stronger net in the same time. This
needs the optional packages of entrant[train]."""

_ALPHAZERO_HELP = """\
example:
  %(prog)s --minutes 30 -j 2 --out runs/zero
      Train for half an hour, and write runs/zero/model.json.

Train a residual net that guides a Monte Carlo tree search, as AlphaZero does.
Each round plays games and then learns from them. This needs the optional
packages of entrant[train]."""


def _widths(text: str) -> list[int]:
    widths = [whole_number(1, 1 << 15)(word) for word in text.replace(",", " ").split()]
    if not 0 < len(widths) <= MAX_HIDDEN_LAYERS:
        raise ArgumentTypeError(f"{quote(text)} is not a list of 1 to {MAX_HIDDEN_LAYERS} widths")
    return widths


def _flags(parser: ArgumentParser, rule: Callable[[str], str]) -> Callable[..., None]:
    """Add the flags that both methods share, and return a function that adds a numeric flag."""
    add_run_arguments(parser)
    rules = f"the rule to play by: {', '.join(RULES)} (default {RULES[0]})"
    parser.add_argument("--rule", type=rule, default=RULES[0], help=rules)
    add_device(parser)
    return partial(add_number, parser)


def add_dqn(parser: ArgumentParser, rule: Callable[[str], str]) -> None:
    parser.description = _DQN_HELP
    add = _flags(parser, rule)
    parser.add_argument(
        "--size",
        type=_SIDE,
        metavar="N",
        help=f"the length of the board's side (default {DQN_SIZE})",
    )
    parser.add_argument(
        "--hidden",
        type=_widths,
        metavar="N,...",
        help=f"the width of each hidden layer (default {DQN_HIDDEN[0]})",
    )
    parser.add_argument(
        "--published",
        action="store_true",
        help="use the sizes of the DeepQLearning-Gomoku project as defaults: --size "
        f"{PUBLISHED_SIZE} --hidden {PUBLISHED_HIDDEN[0]}",
    )
    add_length(parser, "--steps", DQN_STEPS)
    add(
        "--train-every",
        whole_number(1, 10**6),
        4000,
        "train the net after every N steps; a step is one of its own moves",
    )
    add(
        "--refresh-every",
        _COUNT,
        40_000,
        "after every N steps, copy the net's weights to its opponent and test the net",
    )
    add(
        "--discount",
        _SHARE,
        0.95,
        "the factor by which a game's result counts less for each step before the end",
    )
    add("--epsilon", _SHARE, 0.1, "the share of the net's moves that are made at random")
    add("--epochs", _COUNT, 2, "how many passes over the stored moves each training makes")
    add("--batch", whole_number(1, 10**5), 128, "the moves in each training batch")
    add("--learning-rate", _SHARE, 0.0003, "the learning rate of the Adam optimiser")
    add(
        "--test-games",
        _COUNT,
        10,
        "how many games each test plays against a tree search without a net",
    )
    add("--simulations", _COUNT, 200, "the tree search's simulations for each move of a test game")
    parser.set_defaults(train=_dqn)


def add_alphazero(parser: ArgumentParser, rule: Callable[[str], str]) -> None:
    parser.description = _ALPHAZERO_HELP
    add = _flags(parser, rule)
    add("--size", _SIDE, 15, "the length of the board's side")
    add("--blocks", whole_number(0, 40), 2, "how many residual blocks the net has")
    add("--channels", whole_number(1, 512), 16, "the channels in each block")
    parser.add_argument(
        "--planes",
        type=str.lower,
        choices=("lines", "stones"),
        default="lines",
        help="the net's inputs: lines (the default) is the stones and the shapes that they "
        "form, and stones is the stones alone",
    )
    add_length(parser, "--rounds", ROUNDS)
    add(
        "--teacher-rounds",
        whole_number(0),
        16,
        "in the first N rounds, the net learns from the games of the default bot and "
        "not from its own",
    )
    add("--teacher-games", whole_number(1, 10**6), 250, "the games in each of those rounds")
    add(
        "--teacher-nodes",
        whole_number(100),
        2000,
        "the nodes that the default bot searches for each move",
    )
    add("--games", whole_number(1, 10**6), 40, "the games in each round of self-play")
    add(
        "--simulations",
        _COUNT,
        100,
        "the tree search's simulations for each move, in self-play and in the test games",
    )
    add(
        "--gate-games",
        whole_number(1, 10**6),
        40,
        "how many test games a new net plays against the best one so far, to replace it",
    )
    add("--steps", _COUNT, 600, "the training batches in each round")
    add("--batch", whole_number(1, 10**5), 64, "the positions in each training batch")
    add("--learning-rate", _SHARE, 0.003, "the learning rate of the AdamW optimiser")
    parser.set_defaults(train=_alphazero)


def _plan_fields(args: Namespace, fields: tuple[str, ...]) -> dict[str, Any]:
    from entrant.training.gomoku.examples import Variant

    given = {**vars(args), "variant": Variant(args.size, args.rule)}
    return {name: given[name] for name in fields}


def _dqn(args: Namespace, log: Callable[[str], None]) -> Path:
    require_torch()
    from entrant.training.gomoku.dqn import Plan, train

    args.size = args.size or (PUBLISHED_SIZE if args.published else DQN_SIZE)
    args.hidden = args.hidden or (PUBLISHED_HIDDEN if args.published else DQN_HIDDEN)
    plan = Plan(**_plan_fields(args, Plan._fields))
    return train(
        run_options(args), plan, run_length(args.steps, DQN_STEPS, args.minutes), args.device
    )


def _alphazero(args: Namespace, log: Callable[[str], None]) -> Path:
    require_torch()
    from entrant.training.gomoku.alphazero import Plan, train

    plan = Plan(**_plan_fields(args, Plan._fields))
    rounds = run_length(args.rounds, ROUNDS, args.minutes)
    return train(run_options(args), plan, rounds, args.teacher_rounds, args.device)
