"""Wires a unit's network from a few traits, which are what a league evolves.

A genome's raw weights evolve badly: aiming needs several of them to cancel almost exactly. Each
trait here changes one behaviour, and sets all the weights that this takes.
"""

import math
from collections.abc import Mapping

from entrant.engines.nero.genome import BIAS, HIDDEN, INPUT, OUTPUT, Gene, Genome, Node
from entrant.engines.nero.rules import RULES, SENSORS, TEAM_SIZE

Traits = dict[str, float]
Signal = Mapping[str, float]  # the weight of each source, where "one" is a constant

# How far evolution tries each trait. A trait "turn_X" or "speed_X" is the weight of the signal X in
# that output's sum. In "turn", 1 is about 5 degrees a tick to the left.
STEPS: Traits = {
    "turn_searching": 0.1,
    "turn_locked": 0.05,
    "turn_near": 0.08,
    "turn_near_locked": 0.05,
    "turn_remembering": 0.1,
    "turn_late": 0.05,
    "turn_slightly_left": 0.1,
    "turn_leaning_left": 0.3,
    "turn_far_left": 0.8,
    "turn_behind": 0.8,
    "turn_wall_ahead": 0.6,
    "turn_wall_left": 0.2,
    "turn_stalled_at_wall": 0.6,
    "speed_one": 1.0,
    "speed_locked": 1.0,
    "speed_near": 1.0,
    "speed_close": 1.0,
    "speed_remembering": 1.0,
    "speed_late": 1.0,
    "speed_stalled": 1.0,
    "speed_wall_ahead": 1.0,
    "log_memory_ticks": 0.4,
    "log_early_ticks": 0.3,
    "log_stall_ticks": 0.1,
    "mirrored": 0.1,  # the share of the team for which left and right are swapped
}
_TIMES = {"log_memory_ticks": 3.0, "log_early_ticks": 6.0, "log_stall_ticks": 7.0}
_STILL = dict.fromkeys(STEPS, 0.0) | _TIMES
_CAMPER = _STILL | {
    "turn_searching": 0.55,
    "turn_locked": -0.06,
    "turn_slightly_left": 0.25,
    "turn_leaning_left": 0.5,
    "turn_far_left": 3.0,
    "turn_behind": 2.0,
    "mirrored": 0.5,
}
_PATIENT = _CAMPER | {"turn_stalled_at_wall": 8.0, "speed_stalled": 6.0}  # it attacks in the end
# The roles that evolution starts from. Their traits are set directly.
FOUNDERS: Mapping[str, Traits] = {
    "sniper": _PATIENT | {"speed_one": -3.0},
    "charger": _CAMPER | {"speed_one": 3.0, "turn_wall_ahead": 8.0},
    "ambusher": _PATIENT | {"speed_one": 3.0, "turn_wall_ahead": 0.8},
    "camper": _PATIENT,
}
PASSIVE = (_STILL, _CAMPER)

_SENSORS = [
    *("ray_left", "ray_half_left", "ray_ahead", "ray_half_right", "ray_right"),
    *(f"flag_{sector}" for sector in range(5)),
    *("far_left", "left", "right", "far_right", "behind"),
    *("friends", "friends_bearing", "target"),
]
_OUTPUTS = ("speed", "turn", "fire", "deaf")
_SHARP = 100.0  # makes a neuron a switch
_FIRM = 10.0  # holds a neuron on or off
_WALL_NEAR = 0.3  # of the signal "wall_ahead"
# A neuron that feeds itself by _LOOP has two resting levels. Just past the input _TIPPING the lower
# one is gone, but the neuron lingers near _LOW for _LINGERING / sqrt(excess) ticks: it is a timer.
_LOOP, _LINGERING = 8.0, 5.28
_LOW = (1 - math.sqrt(1 - 4 / _LOOP)) / 2
_TIPPING = math.log(_LOW / (1 - _LOW)) - _LOOP * _LOW
_TIMER_TICKS = 5, 2000  # longer times are lost in a file's six digits


def team_genomes(traits: Traits, rules: int, units: int = TEAM_SIZE) -> list[Genome]:
    """Return each unit's genome. Mirrored units turn the other way, and go round the other side."""
    mirrored = round(units * max(0, min(traits["mirrored"], 1)))
    usual, mirror = (_genome(_wiring(traits, rules, hand), rules) for hand in (1, -1))
    return [mirror] * mirrored + [usual] * (units - mirrored)


def _wiring(traits: Traits, rules: int, hand: int) -> dict[str, Signal]:
    """Return the weights into each neuron."""
    echo = {"left": _SHARP, "right": _SHARP}
    remembering = -_LOOP - _TIPPING - _excess(traits["log_memory_ticks"])
    # The rays of 2011 give the distance to a wall, and those of 2015 its nearness.
    ray, no_wall = (-1, 1) if rules == 2011 else (4, 0)
    neurons: dict[str, Signal] = {
        "sees_left": {"left": _SHARP, "one": -_FIRM / 2},
        "sees_right": {"right": _SHARP, "one": -_FIRM / 2},
        "near": {**echo, "one": -_FIRM / 2},
        "near_locked": {"near": _FIRM, "target": _FIRM, "one": -1.5 * _FIRM},
        "memory": {"memory": _LOOP, "target": _FIRM, "one": remembering},
        "clock": {"clock": _LOOP, "one": _TIPPING + _excess(traits["log_early_ticks"])},
        "stall": {"stall": _LOOP, "one": _TIPPING + _excess(traits["log_stall_ticks"])},
        "at_wall": {"ray_ahead": ray * _SHARP, "one": (no_wall - _WALL_NEAR) * _SHARP},
        "stalled_at_wall": {"stall": 2 * _FIRM, "at_wall": _FIRM, "one": -2.2 * _FIRM},
    }
    signals: dict[str, Signal] = {
        "one": {"one": 1},
        "searching": {"one": 1, "near": -1, "target": -1, "near_locked": 1},
        "locked": {"target": 1, "near_locked": -1},
        "near": {"near": 1},
        "near_locked": {"near_locked": 1},
        "close": {"left": 0.5, "right": 0.5},
        "remembering": {"memory": 1, "target": -(1 - _LOW)},
        "late": {"clock": 1, "one": -_LOW},
        "stalled": {"stall": 1, "one": -_LOW},
        "stalled_at_wall": {"stalled_at_wall": 1},
        "behind": {"behind": 1},
        "wall_ahead": {"ray_ahead": ray, "one": no_wall},
        # These swap sides in a mirrored unit, so it turns toward what it sees all the same.
        "slightly_left": {"sees_left": hand, "sees_right": -hand},
        "leaning_left": {"left": hand, "right": -hand},
        "far_left": {"far_left": hand, "far_right": -hand},
        "wall_left": {"ray_half_left": ray * hand, "ray_half_right": -ray * hand},
    }
    outputs: dict[str, dict[str, float]] = {"speed": {}, "turn": {}}
    for name, trait in traits.items():
        output, _, signal = name.partition("_")
        for source, weight in signals[signal].items() if output in outputs else ():
            weight *= trait * (hand if output == "turn" else 1)
            outputs[output][source] = outputs[output].get(source, 0) + weight
    return {**outputs, "fire": {"one": _FIRM}, "deaf": {"one": -_FIRM}, **neurons}


def _excess(log_ticks: float) -> float:
    least, most = map(math.log, _TIMER_TICKS)
    return (_LINGERING / math.exp(max(least, min(log_ticks, most)))) ** 2


def _genome(wiring: Mapping[str, Signal], rules: int) -> Genome:
    places = dict.fromkeys(_SENSORS, INPUT) | {"one": BIAS}
    places |= dict.fromkeys(_OUTPUTS[: RULES[rules].outputs], OUTPUT)
    places |= {name: HIDDEN for name in wiring if name not in _OUTPUTS}
    ids = {name: number for number, name in enumerate(places, 1)}
    nodes = (Node(ids[name], place, ids[name] <= SENSORS + 1) for name, place in places.items())
    genes: list[Gene] = []
    for target in (name for name in places if name in wiring):
        for source, weight in wiring[target].items():
            weight = float(f"{weight / (RULES[rules].bias if source == 'one' else 1):.6g}")
            link = ids[source], ids[target], weight, len(genes) + 1, weight
            genes.append(Gene(*link, recurrent=source == target))
    return Genome(1, tuple(nodes), tuple(genes))
