"""Changes one number in a JSON record, or one word in any text."""

import json
import re

ODD_WORDS = ("", "-1", "1e999", "9" * 30, "²", "null", "[]", "\0", "\n", *'(){}<>"\\;')


def numbers(value, path=()):
    """The path to each."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(inner, (*path, key))
    elif type(value) in (int, float):
        yield path


def altered(record, path, change=lambda number: number + 1):
    """The record's text. The record itself is left as it was."""
    place = record
    for key in path[:-1]:
        place = place[key]
    before, place[path[-1]] = place[path[-1]], change(place[path[-1]])
    text = json.dumps(record)
    place[path[-1]] = before
    return text.encode()


def damaged(text, random):
    """The text with a word or a run of marks replaced, by another of its own or by an odd one."""
    parts = re.split(r"(\w+)", text)
    parts[random.randrange(len(parts))] = random.choice(random.choice([parts, ODD_WORDS]))
    return "".join(parts)
