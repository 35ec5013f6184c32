"""The arguments of ``go``, read and written."""

import math

from entrant.base.errors import InputError, naming
from entrant.base.options import seconds, whole_number
from entrant.protocol.limits import Limits, per_move

_COUNT = whole_number(1, 10**18)


def parse_limits(words: list[str]) -> Limits:
    given = dict(zip(map(str.lower, words[::2]), words[1::2], strict=False))
    if 2 * len(given) != len(words) or given.keys() - {"time", "depth", "nodes"}:
        raise InputError("go takes any of time SECONDS, depth N and nodes N")
    with naming("go"):
        time = seconds(given.pop("time")) if "time" in given else math.inf
        counts = {name: _COUNT(text) for name, text in given.items()}
        return Limits(time, counts.get("depth", 0), counts.get("nodes", 0))


def go_command(limits: Limits) -> str:
    limits = per_move(limits)
    time = [] if limits.seconds == math.inf else [f"time {limits.seconds:.3f}"]
    counts = {"depth": limits.depth, "nodes": limits.nodes}
    return " ".join(["go", *time, *(f"{name} {n}" for name, n in counts.items() if n)])
