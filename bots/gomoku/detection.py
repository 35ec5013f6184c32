"""Finds an unknown ONNX net's conventions, by trying them on positions whose answers are plain."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import permutations, product
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError
from entrant.bots.games import make_bot
from entrant.bots.gomoku.conventions import CONVENTIONS, MIRRORS, ONNX_CONVENTIONS
from entrant.bots.gomoku.policy_bot import cell_of
from entrant.bots.gomoku.policy_net import Layout, PolicyNet, mirrored, value_of
from entrant.bots.gomoku.probe import (
    ENOUGH,
    POSITIONS,
    PROBE_SIZE,
    decided_position,
    probe_positions,
)
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.onnx_net import OnnxNet, trying
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, spell

Names = tuple[str, ...]

MAX_SEARCHED_PLANES = 12
FIRST_LOOK = 8  # positions, on which most candidates already fail
GAME_POSITIONS, GAME_PLIES = 64, 24
RANK_WEIGHT = 0.25  # of the logarithm of the rank that the net gives to the engine's move
CLEAR_GAIN = 0.08  # of the share of wins, without which the more usual convention stays
CLEAR_VALUE_GAIN = 0.15
LEAST_SHARE = 0.4  # of wins, below which nothing is said to work
STONES = (("mover", "waiter"), ("black", "white"))
# What nets have beside the stones, the most usual first.
FURTHER: dict[int, list[Names]] = {
    0: [()],
    1: [("empty",), ("black_to_move",), ("last",), ("white_to_move",), ("ones",)],
    2: [("last", "black_to_move"), ("empty", "black_to_move"), ("empty", "last")],
    3: [("empty", "last", "black_to_move"), ("empty", "last", "ones")],
}
OTHER_PLANES = ("empty", "last", "black_to_move", "white_to_move", "ones", "zeros", "signed")


class Trial(NamedTuple):
    """How a net does under some options."""

    share: float  # of the probe's positions in which its first choice wins
    merit: float  # that share, less a penalty for ranking the engine's moves low in real games
    options: dict[str, str]


NOTHING = Trial(0, -math.inf, {})


def find_options(net: OnnxNet, given: Mapping[str, str]) -> dict[str, str]:
    """Return the options, beside those ``given``, under which the net does clearly better."""
    try:
        current: PolicyNet | None = PolicyNet(net.path, given, net)
    except InputError:  # it may only lack the names of its planes
        current = None
    found = _PolicySearch(net, given, current).better_options()
    if not (current or found):
        return {}
    working = PolicyNet(net.path, {**found, **given}, net)
    with trying(working.layout.misfit):
        found |= _output_options(working) | _value_options(working, given)
    return {key: value for key, value in found.items() if key not in given}


class _PolicySearch:
    """Seeks the layout, the planes, the mirror image and the output that find one-move wins."""

    def __init__(self, net: OnnxNet, given: Mapping[str, str], current: PolicyNet | None) -> None:
        self._net, self._given, self._current = net, given, current
        self._trial = cache(self._try)

    def better_options(self) -> dict[str, str]:
        best, usual = NOTHING, {"layout": Layout(self._net, None).name, "mirror": "none"}
        if net := self._current:
            usual = net.reading | {"planes": ",".join(net.planes.names)}
            best = _judged(_policies(net, None)[net.policy_output], "none", {})
        if best.share >= ENOUGH / POSITIONS:
            return {}
        least = max(best.share + CLEAR_GAIN, LEAST_SHARE)
        for name in Layout(self._net, None).choices:
            if self._given.get("layout", name).lower() == name:
                best = _better(best, self._search(name, least))
        return {key: value for key, value in best.options.items() if usual.get(key) != value}

    def _search(self, layout: str, least: float) -> Trial:
        best, count = NOTHING, Layout(self._net, layout).planes

        def consider(names: Iterable[str]) -> None:
            nonlocal best
            if self._trial(layout, planes := ",".join(names), FIRST_LOOK).share * 2 >= least:
                trial = self._trial(layout, planes, None)
                best = _better(best, trial) if trial.share >= least else best

        if "planes" in self._given:
            consider([self._given["planes"]])
        elif count <= MAX_SEARCHED_PLANES:
            for names in _plane_lists(count):
                consider(names)
            for at, other in product(range(count), OTHER_PLANES) if best.options else ():
                names = tuple(best.options["planes"].split(","))
                if names[at] in OTHER_PLANES:
                    consider([*names[:at], other, *names[at + 1 :]])
        return best

    def _try(self, layout: str, planes: str, positions: int | None) -> Trial:
        """Test how well the net finds wins under one layout and order of planes.

        One run for each position serves every mirror image, since the game is symmetric.
        """
        options = {"layout": layout, "planes": planes, "mirror": "none"}
        try:
            net = PolicyNet(self._net.path, {**self._given, **options}, self._net)
        except InputError:
            return NOTHING
        policies, best = _policies(net, positions), NOTHING
        mirrors = MIRRORS[: 4 if len(set(net.size or ())) > 1 else 8]
        for output, mirror in product(dict.fromkeys([net.policy_output, *net.policies]), mirrors):
            chosen = {"policy_output": self._net.output_names[output]}
            chosen = {"mirror": mirror} | (chosen if output != net.policy_output else {})
            if all(self._given.get(key, value) == value for key, value in chosen.items()):
                best = _better(best, _judged(policies[output], mirror, options | chosen))
        return best


def _better(usual: Trial, other: Trial) -> Trial:
    return other if other.merit > usual.merit + CLEAR_GAIN else usual


def _plane_lists(count: int) -> Iterator[Names]:
    """Yield the two planes of stones at every pair of places, the usual places first."""
    if count == 1:
        yield ("signed",)
        return
    further = FURTHER.get(count - 2) or [(*each, *["zeros"] * (count - 5)) for each in FURTHER[3]]
    for places in permutations(range(count), 2):
        for stones, others in product(STONES, further if places == (0, 1) else further[:1]):
            names, rest = dict(zip(places, stones, strict=True)), iter(others)
            yield tuple(names.get(at) or next(rest) for at in range(count))


def _policies(net: PolicyNet, positions: int | None) -> dict[int, NDArray[Any]]:
    """Give each output that may be the policy as ``[row, column, position]``."""
    width, height = size = net.size or PROBE_SIZE
    with trying(net.layout.misfit):
        runs = [net.outputs(net.planes.encode(b), size) for b in _exam(size)[0][:positions]]
    return {
        at: np.stack([run[at].ravel()[: width * height].reshape(height, width) for run in runs], -1)
        for at in net.policies
    }


@cache
def _exam(size: Point) -> tuple[list[Board], NDArray[np.int8]]:
    """Give the probe's positions and then some of real games, and answers by cell and position.

    An answer is 1 for a winning move or the engine's, 0 for another, and -1 where a stone stands.
    The real games tell against a reading that hides the opponent, which makes wins easier to see.
    """
    boards = [*probe_positions(size)]
    right = [{move for move in b.legal_moves() if b.winning_run(move)} for b in boards]
    random, engine = Random(0), make_bot("gomoku", BotConfig(hash_mb=1))
    while len(boards) < POSITIONS + GAME_POSITIONS:
        board = Board(spell((size[0] // 2, size[1] // 2)), size=size)
        while not board.over and board.ply < GAME_PLIES:
            move = engine.choose(board.copy(), Turn(nodes=random.randint(20, 300)))
            if board.ply > 3 and random.random() < 0.3:
                boards.append(board.copy())
                right.append({move})
            board.play(move if board.ply != 2 else random.choice(board.legal_moves()))
    answers = np.full((size[0] * size[1], len(boards)), -1, np.int8)
    for at, board in enumerate(boards):
        for move in board.legal_moves():
            answers[cell_of(move, size), at] = move in right[at]
    return boards, answers


def _judged(policies: NDArray[Any], mirror: str, options: dict[str, str]) -> Trial:
    height, width, count = policies.shape
    answers = _exam((width, height))[1][:, :count]
    seen = np.where(answers >= 0, mirrored(policies, mirror).reshape(-1, count), -np.inf)
    share = float(np.mean((answers[seen.argmax(axis=0), np.arange(count)] == 1)[:POSITIONS]))
    right = np.where(answers == 1, seen, -np.inf).max(axis=0)
    ranks = (seen >= right).sum(axis=0)[POSITIONS:]
    penalty = RANK_WEIGHT * float(np.log(ranks.clip(1)).mean()) if ranks.size else 0
    return Trial(share, share - penalty, options)


def _output_options(net: PolicyNet) -> dict[str, str]:
    """Suggest ``output=logits`` for a policy that has no negative number, but exceeds 1."""
    policies = _policies(net, FIRST_LOOK)[net.policy_output]
    misread = net.conventions["output"] == "probabilities" and policies.min() >= 0
    return {"output": "logits"} if misread and policies.max() > 1.001 else {}


def _value_options(net: PolicyNet, given: Mapping[str, str]) -> dict[str, str]:
    """Seek the reading that is high where the mover has won, and low where it has lost."""
    size, random = net.size or PROBE_SIZE, Random(0)
    cases = [(mover, winner) for mover in (0, 1) for winner in (0, 1)] * FIRST_LOOK
    runs = [net.outputs(net.planes.encode(decided_position(size, *c, random)), size) for c in cases]
    signs = [1 if mover == winner else -1 for mover, winner in cases]

    def fit(output: int, conventions: Mapping[str, str]) -> float:
        values = [value_of(r[output], conventions, c[0]) for r, c in zip(runs, cases, strict=True)]
        return float(np.mean(np.clip(values, -1, 1) * signs))

    if net.value_output is None:
        return {}
    current = net.conventions | net.reading
    best, found = max(fit(net.value_output, current), 0), {}
    for output in dict.fromkeys([net.value_output, *net.values]):
        for change in _value_readings([run[output] for run in runs]):
            if output != net.value_output:
                change["value_output"] = net.net.output_names[output]
            allowed = all(given.get(key, value) == value for key, value in change.items())
            if allowed and (fitted := fit(output, current | change)) >= best + CLEAR_VALUE_GAIN:
                best, found = fitted, change
    return {key: value for key, value in found.items() if current.get(key) != value}


def _value_readings(heads: list[NDArray[Any]]) -> Iterator[dict[str, str]]:
    if heads[0].size > 1:
        for whose, order in product(("mover", "black"), ONNX_CONVENTIONS["outcomes"]):
            yield {"value": whose, "outcomes": order}
    elif np.abs(heads).max() <= 1.5:  # or it is some count, such as of the moves that are left
        unit = 0 <= np.min(heads) <= np.max(heads) <= 1
        for whose in CONVENTIONS["value"]:
            yield {"value": whose, "range": "0..1" if unit else "-1..1"}
