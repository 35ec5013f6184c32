"""The arguments of UHP's ``bestmove``, read and written."""

import math
import re

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_SECONDS
from entrant.protocol.limits import Limits, share_of

USAGE = "bestmove takes depth N, time hh:mm:ss, seconds S, nodes N, or clock S [increment S]"
MAX_DEPTH = 60  # the deepest that the search goes
DIALECTS = ("time", "seconds", "whole-seconds")
MAX_AIMS = 3  # how many times its share of a clock an unsettled move may take

_TIME_SPAN = r"(?:(\d{1,8})\.)?(\d{1,8}):(\d{1,8}):(\d{1,8}(?:\.\d+)?)"


def parse_limits(text: str, *, flexible: bool = False) -> Limits:
    """Read the limits of ``bestmove``. Of several, the first one reached ends the search.

    For a ``flexible`` bot, the move's share of a clock is an aim, which it may pass.
    """
    words = text.lower().split()
    if words[:1] == ["depthorseconds"] and len(words) == 3:
        words = ["depth", words[1], "seconds", words[2]]
    given = dict(zip(words[::2], words[1::2], strict=False))
    if not given or 2 * len(given) != len(words):
        raise InputError(USAGE)
    seconds = min(
        [parse_seconds(given.pop(key)) for key in ("time", "seconds") if key in given],
        default=math.inf,
    )
    aim = math.inf
    if "clock" in given:
        clock, increment = parse_seconds(given.pop("clock")), given.pop("increment", "0")
        share = share_of(clock, parse_seconds(increment))
        seconds = min(seconds, MAX_AIMS * share if flexible else share, clock / 2)
        aim = share if share < seconds else math.inf
    if given.get("depth") == "0":  # MzingaViewer offers depth 0, and means an instant move
        given["depth"] = "1"
    most = {"depth": MAX_DEPTH, "nodes": 10**18}
    counts = {key: parse_count(given.pop(key), key, 1, most[key]) for key in most if key in given}
    if given:
        raise InputError(USAGE)
    return Limits(seconds, counts.get("depth", 0), counts.get("nodes", 0), aim)


def parse_count(text: str, what: str, least: int = 1, most: int = 10**18) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", text) or not least <= int(text) <= most:
        span = f"of at least {least}" if most == 10**18 else f"from {least} to {most}"
        raise InputError(f"{what} must be a whole number {span}, not {quote(text)}")
    return int(text)


def parse_seconds(text: str) -> float:
    """Read plain seconds, or a .NET TimeSpan: ``[days.]hh:mm:ss[.fraction]``."""
    if span := re.fullmatch(_TIME_SPAN, text):
        days, hours, minutes, seconds = (float(part or 0) for part in span.groups())
        return min(((days * 24 + hours) * 60 + minutes) * 60 + seconds, MAX_SECONDS)
    try:
        if 0 <= float(text) < math.inf:
            return min(float(text), MAX_SECONDS)
    except ValueError:
        pass
    raise InputError(f"{quote(text)} is not a time such as 00:00:05 or 0.2")


def format_limits(limits: Limits, dialect: str) -> str:
    words = [f"{key} {getattr(limits, key)}" for key in ("depth", "nodes") if getattr(limits, key)]
    if limits.left != math.inf:
        words.append(f"clock {limits.left:.3f} increment {limits.increment:.3f}")
    if limits.seconds == math.inf:
        return " ".join(words)
    if dialect == "seconds" and limits.depth and not limits.nodes:
        return f"depthorseconds {limits.depth} {limits.seconds:g}"
    if dialect == "seconds":
        return " ".join([*words, f"seconds {limits.seconds:g}"])
    unit = 1000 if dialect == "whole-seconds" else 1
    whole, milliseconds = divmod(math.ceil(round(limits.seconds * 1000, 3) / unit) * unit, 1000)
    span = f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"
    return " ".join([*words, f"time {span}.{milliseconds:03}" if milliseconds else f"time {span}"])
