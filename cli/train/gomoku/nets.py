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


def _widths(text: str) -> list[int]:
    widths = [whole_number(1, 1 << 15)(word) for word in text.replace(",", " ").split()]
    if not 0 < len(widths) <= MAX_HIDDEN_LAYERS:
        raise ArgumentTypeError(f"{quote(text)} is not a list of 1 to {MAX_HIDDEN_LAYERS} widths")
    return widths


def _flags(parser: ArgumentParser, rule: Callable[[str], str]) -> Callable[..., None]:
    """Add the flags of both methods, and return an adder of more."""
    add_run_arguments(parser)
    rules = f"{', '.join(RULES)} (default {RULES[0]})"
    parser.add_argument("--rule", type=rule, default=RULES[0], help=rules)
    add_device(parser)
    return partial(add_number, parser)


def add_dqn(parser: ArgumentParser, rule: Callable[[str], str]) -> None:
    add = _flags(parser, rule)
    parser.add_argument("--size", type=_SIDE, metavar="N", help=f"the board's (default {DQN_SIZE})")
    parser.add_argument(
        "--hidden", type=_widths, metavar="N,...", help=f"layer widths (default {DQN_HIDDEN[0]})"
    )
    parser.add_argument(
        "--published",
        action="store_true",
        help=f"default to --size {PUBLISHED_SIZE} --hidden {PUBLISHED_HIDDEN[0]}",
    )
    add_length(parser, "--steps", DQN_STEPS)
    add(
        "--train-every",
        whole_number(1, 10**6),
        4000,
        "steps, which are moves of the learner",
    )
    add("--refresh-every", _COUNT, 40_000, "steps between new opponents, and tests")
    add("--discount", _SHARE, 0.95, "for each step before the result")
    add("--epsilon", _SHARE, 0.1, "the share of random moves")
    add("--epochs", _COUNT, 2, "passes over the stored transitions")
    add("--batch", whole_number(1, 10**5), 128, "transitions")
    add("--learning-rate", _SHARE, 0.0003, "Adam's")
    add("--test-games", _COUNT, 10, "against plain tree search")
    add("--simulations", _COUNT, 200, "per move, for both sides of those")
    parser.set_defaults(train=_dqn)


def add_alphazero(parser: ArgumentParser, rule: Callable[[str], str]) -> None:
    add = _flags(parser, rule)
    add("--size", _SIDE, 15, "the board's")
    add("--blocks", whole_number(0, 40), 2, "residual blocks")
    add("--channels", whole_number(1, 512), 16, "in each")
    parser.add_argument(
        "--planes",
        type=str.lower,
        choices=("lines", "stones"),
        default="lines",
        help="the stones and the shapes on their lines (the default), or the stones alone",
    )
    add_length(parser, "--rounds", ROUNDS)
    add("--teacher-rounds", whole_number(0), 16, "the first rounds learn from the default bot")
    add("--teacher-games", whole_number(1, 10**6), 250, "in such a round")
    add("--teacher-nodes", whole_number(100), 2000, "per move")
    add("--games", whole_number(1, 10**6), 40, "in a round of self-play")
    add("--simulations", _COUNT, 100, "per move, in self-play and at the gate")
    add("--gate-games", whole_number(1, 10**6), 40, "of a candidate against the best net")
    add("--steps", _COUNT, 600, "batches in a round")
    add("--batch", whole_number(1, 10**5), 64, "positions")
    add("--learning-rate", _SHARE, 0.003, "AdamW's")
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
