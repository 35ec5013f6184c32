"""Trains the default bot's move net by playing games, in a run that can be resumed."""

import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from operator import call, index
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from entrant.arena.halite.setups import deal, parse_setup
from entrant.base.errors import reading
from entrant.bots.halite.model_file import case_of, game_net, game_settings
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model, credited, model_text, pack_tensor, save_model
from entrant.engines.halite.maps import Point, default_size
from entrant.engines.halite.planner import NET_SHAPES
from entrant.training.halite.actor_critic import Lesson, lesson_from
from entrant.training.halite.move_net import (
    CRITIC_SHAPES,
    MOVE_FEATURES,
    SHIP_FEATURES,
    Floats,
    new_net,
    tensors_of,
)
from entrant.training.halite.practice import Practice
from entrant.training.halite.whitening import adam_step, transformed, whitening
from entrant.training.run import Chart, Options, Run, open_run

SEATS = 4
CRITIC_RATE = 0.006
HEAD_START = 100  # games from which only the critic learns, or a fifth of a shorter run
WARM_UP = 20  # games over which a rate rises to its full size
LAST_RATE = 0.05  # the share of a rate that is left at the end. It falls over the second half
MOMENTS_MEMORY = 200  # games
POOL_EVERY = 3  # games
REPORT_EVERY = 50

_SHAPES = {"net": NET_SHAPES, "critic": CRITIC_SHAPES}
_CHART = Chart("game", [["score"], ["entropy"], ["critic's loss"]])


class Course(NamedTuple):
    """Describes a run. Each field is named after its flag."""

    model: Model
    size: Point | None
    pool: Sequence[BotConfig]
    games: int
    rate: float


def reinforce(options: Options, course: Course) -> str:
    """Run or resume, and return the path of the model with the new net."""
    with open_run(options, "halite reinforce", _terms(course), _CHART) as run:
        done, arrays = _resumed(run, _first_arrays(course, options.seed))
        recent: list[dict[str, float]] = []
        tasks = _tasks(course, options.seed, done, arrays)
        lessons = run.pool.as_finished(call, tasks, ahead=options.jobs > 1)
        for _ in run.steps(done, course.games):
            done, (_, lesson) = done + 1, next(lessons)
            _learn(arrays, lesson, done, course)
            recent.append(lesson.measures)
            if done % REPORT_EVERY == 0 or done == course.games:
                run.record(done, {name: fmean(each[name] for each in recent) for name in recent[0]})
                recent.clear()
            if run.save_is_due:
                run.save({"games": done}, arrays)
        run.save({"games": done}, arrays)
        save_model(run.folder / "model.json", _model_with(course, arrays["net"]))
    return str(options.out / "model.json")


def _terms(course: Course) -> dict[str, object]:
    """List what a resumed run must share."""
    files = [Path(bot.model).read_bytes() for bot in course.pool if bot.model]
    return {
        "size": course.size,
        "rate": course.rate,
        "pool": [bot.bot for bot in course.pool],
        "the model's checksum": zlib.crc32(model_text(course.model).encode()),
        "the checksum of the pool's models": zlib.crc32(b"".join(files)),
    }


def _resumed(run: Run, first: dict[str, Floats]) -> tuple[int, dict[str, Floats]]:
    """Return the number of games played and the arrays, as the checkpoint has them."""
    if not run.checkpoint.exists():
        return 0, first
    arrays = run.load_arrays()
    with reading(str(run.checkpoint)):
        done = index(run.state["games"])
        if done < 0 or any(arrays[name].shape != each.shape for name, each in first.items()):
            raise ValueError
    return done, arrays


def _first_arrays(course: Course, seed: int) -> dict[str, Floats]:
    random = np.random.default_rng(Random(seed).getrandbits(64))
    arrays = {name: new_net(shapes, random) for name, shapes in _SHAPES.items()}
    if (net := game_net(course.model, SEATS)) is not None:
        arrays["net"] = np.array(net, "f4")
    arrays["moments"] = np.zeros((SHIP_FEATURES + MOVE_FEATURES + 1,) * 2, "f4")
    return arrays | {f"{name}_adam": np.zeros((3, len(arrays[name])), "f4") for name in _SHAPES}


def _tasks(
    course: Course, seed: int, done: int, arrays: dict[str, Floats]
) -> Iterator[partial[Lesson]]:
    """Yield each game when a worker is free for it, so that it is played by the latest net."""
    for number, text in islice(enumerate(deal(seed, course.size)), done, course.games):
        setup, random = parse_setup(text), Random(text)
        seats: list[BotConfig | None] = [None] * SEATS
        if course.pool and number % POOL_EVERY == 0:
            for seat in random.sample(range(SEATS), SEATS // 2):
                seats[seat] = random.choice(course.pool)
        side = default_size(setup.seed)
        settings = game_settings(course.model, SEATS, setup.size or (side, side))
        practice = Practice(setup, seats, settings, arrays["net"])
        yield partial(lesson_from, arrays["critic"], practice)


def _learn(arrays: dict[str, Floats], lesson: Lesson, number: int, course: Course) -> None:
    """Take a step. The nets' arrays are replaced, not changed, since waiting games hold them."""
    arrays["moments"] += (lesson.moments - arrays["moments"]) / min(number, MOMENTS_MEMORY)
    fading = min(1, LAST_RATE + 2 * (1 - number / course.games))
    for name, gradient, rate, age in (
        ("net", lesson.net, course.rate, number - min(HEAD_START, course.games // 5)),
        ("critic", lesson.critic, CRITIC_RATE, number),
    ):
        shapes = _SHAPES[name]
        matrix = whitening(arrays["moments"], shapes)
        if number == 1 and not tensors_of(arrays[name], shapes)["output"].any():
            arrays[name] = transformed(arrays[name], matrix, shapes)  # it is new
        elif age > 0:
            step = adam_step(arrays[f"{name}_adam"], gradient, matrix, shapes)
            arrays[name] = arrays[name] + rate * min(fading, age / WARM_UP) * step


def _model_with(course: Course, net: Floats) -> Model:
    tensors = {
        name: pack_tensor(tensor.ravel(), "float32", tensor.shape)
        for name, tensor in tensors_of(net, NET_SHAPES).items()
    }
    model = course.model | {"nets": course.model.get("nets", {}) | {case_of(SEATS): tensors}}
    return credited(model, "move net", "entrant train halite reinforce")
