"""``entrant train hive book``: makes an opening book from a model's own searches.

The book grows where games from it are likeliest to go. A move's score is that of the best reply in
the book, if the position after it has been searched, so deeper lines correct the earlier ones.
"""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from entrant.base.errors import reading
from entrant.base.files import read_text
from entrant.bots.hive.book import Shape, board_after, shape_after, shape_of
from entrant.bots.hive.catalogue import bot_of_model, load_model
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import Model, save_model
from entrant.training.run import Chart, Options, open_run

MOVES = 4  # that are scored in each position
ROUND = 8  # positions of a game type that are searched at once
DOUBT = 15  # a move that scores this much worse is e times less likely to be followed
HASH_MB = 64
CHART = Chart("position", [["score"]])

Lines = dict[str, dict[str, int]]  # the scores of each position's moves, by the line to it


class Plan(NamedTuple):
    game_types: Sequence[str]
    positions: int  # of each game type
    nodes: int
    plies: int  # the book has no move after so many


class _Position(NamedTuple):
    line: str
    scores: dict[str, int]
    children: dict[str, Shape]


def make_book(options: Options, model_path: str, plan: Plan) -> Path:
    """Run or resume, and return the path of the model with its book."""
    kept, out = options.out / "searcher.json", options.out / "model.json"
    model = load_model(str(kept) if kept.exists() else model_path)
    with open_run(options, "hive book", {"nodes": plan.nodes}, CHART) as run:
        save_model(kept, model)
        search = partial(_search, read_text(kept), plan.nodes)
        with reading(str(run.checkpoint)):
            searched: dict[str, Lines] = dict(run.state)
            trees = {name: _tree(name, lines) for name, lines in searched.items()}
        run.display.start(sum(map(len, trees.values())), plan.positions * len(plan.game_types))
        while tasks := [
            (name, line)
            for name in plan.game_types
            for line in _likeliest(name, trees.get(name, {}), plan)
        ]:
            found = dict(run.pool.as_finished(search, tasks))
            for name, line in tasks:
                searched.setdefault(name, {})[line] = found[name, line]
                trees.setdefault(name, {}).update(_tree(name, {line: found[name, line]}))
            done, first = sum(map(len, trees.values())), _backed_up(trees[tasks[0][0]])[""]
            run.record(done, {"score": max(first.values())})
            run.display.advance(done)
            run.save(searched)
            if run.seconds_left <= 0:
                break
        book = {name: _backed_up(tree) for name, tree in trees.items()}
        save_model(out, {**model, "book": {**model.get("book", {}), **book}})
    return out


def _search(model: str, nodes: int, task: tuple[str, str]) -> dict[str, int]:
    """Score a position's best moves. Of moves that are mirror images, only one is searched."""
    content: Model = json.loads(model)
    options = {"contempt": "0", "book": "0"}
    bot = bot_of_model(content, BotConfig(model_options=options, hash_mb=HASH_MB))
    board = board_after(*task)
    distinct = {shape_after(board, move): move for move in reversed(board.legal_moves())}
    lines = bot.best_lines(board, Turn(nodes=nodes, lines=MOVES, moves=list(distinct.values())))
    return {found.line[0]: found.score for found in lines}


def _tree(game_type: str, lines: Lines) -> dict[Shape, _Position]:
    tree = {}
    for line, scores in lines.items():
        board = board_after(game_type, line)
        children = {move: shape_after(board, move) for move in scores}
        tree[shape_of(board)] = _Position(line, {m: int(s) for m, s in scores.items()}, children)
    return tree


def _by_ply(tree: dict[Shape, _Position]) -> list[Shape]:
    return sorted(tree, key=lambda shape: shape[1])


def _backed_up(tree: dict[Shape, _Position]) -> Lines:
    best: dict[Shape, int] = {}
    lines = {}
    for shape in reversed(_by_ply(tree)):
        line, scores, children = tree[shape]
        backed = {move: -best.get(children[move], -score) for move, score in scores.items()}
        lines[line] = dict(sorted(backed.items(), key=lambda pair: -pair[1]))
        best[shape] = max(backed.values())
    return dict(reversed(lines.items()))


def _likeliest(game_type: str, tree: dict[Shape, _Position], plan: Plan) -> list[str]:
    """List the lines to search next: those that games from the book are likeliest to reach."""
    if not tree:
        return [""]
    scores, order = _backed_up(tree), _by_ply(tree)
    chances = defaultdict(float, {order[0]: 1.0})
    lines: dict[Shape, str] = {}
    for shape in order:
        line, _, children = tree[shape]
        best = max(scores[line].values())
        weights = {move: math.exp((score - best) / DOUBT) for move, score in scores[line].items()}
        for move, weight in weights.items():
            child, onward = children[move], f"{line};{move}".removeprefix(";")
            chances[child] += chances[shape] * weight / sum(weights.values())
            if child not in tree and child[1] < plan.plies:
                lines.setdefault(child, onward)
    leaves = sorted(lines, key=lambda shape: -chances[shape])
    unfinished = (lines[leaf] for leaf in leaves if not board_after(game_type, lines[leaf]).over)
    count = max(min(ROUND, plan.positions - len(tree)), 0)
    return [line for _, line in zip(range(count), unfinished, strict=False)]
