"""Reads what a tuning run did."""

import json
from itertools import pairwise


def steadiness(folder, name):
    """A number's net change over all the distance that it moved, from -1 to 1.

    A tuner that drifts at random stays near 0, however large its steps are.
    """
    _, *entries = map(json.loads, (folder / "journal.jsonl").read_text().splitlines())
    steps = [b - a for a, b in pairwise(entry["values"][name] for entry in entries)]
    return sum(steps) / sum(map(abs, steps))
