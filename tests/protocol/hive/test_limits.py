import math

import pytest

from entrant.base.errors import InputError
from entrant.protocol.hive.limits import format_limits, parse_limits
from entrant.protocol.limits import Limits, per_move


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("time 00:00:05", Limits(5)),
        ("time 01:02:03.2500000", Limits(3723.25)),
        ("time 1.00:00:00", Limits(86400)),
        ("TIME 00:00:00", Limits(0)),
        ("seconds 0.2", Limits(0.2)),
        ("depth 4", Limits(math.inf, 4)),
        ("depthorseconds 4 0.2", Limits(0.2, 4)),
        ("nodes 100 depth 2", Limits(math.inf, 2, 100)),
        ("clock 50 increment 1", Limits(3)),
        ("clock 1 increment 10", Limits(0.5)),
    ],
)
def test_parse(text, limits):
    assert parse_limits(text) == limits


@pytest.mark.parametrize(
    "text",
    ["", "depth", "depth 1 depth 2", "depth 1.5", "seconds -1", "seconds nan", "increment 1"],
)
def test_refusals(text):
    with pytest.raises(InputError):
        parse_limits(text)


@pytest.mark.parametrize(
    ("limits", "dialect", "text"),
    [
        (Limits(0.1), "time", "time 00:00:00.100"),
        (Limits(3661), "time", "time 01:01:01"),
        (Limits(0.1), "seconds", "seconds 0.1"),
        (Limits(0.1), "whole-seconds", "time 00:00:01"),
        (Limits(depth=3), "seconds", "depth 3"),
        (Limits(0.5, 3), "seconds", "depthorseconds 3 0.5"),
    ],
)
def test_format(limits, dialect, text):
    assert format_limits(limits, dialect) == text


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("clock 50 increment 1", Limits(9, aim=3)),
        ("clock 50 increment 1 seconds 2", Limits(2)),
        ("clock 50 increment 1 seconds 4", Limits(4, aim=3)),
        ("clock 10 increment 2.6", Limits(5, aim=3)),
        ("clock 1 increment 10", Limits(0.5)),
        ("seconds 2", Limits(2)),
    ],
)
def test_a_flexible_bot_may_pass_its_share_of_a_clock(text, limits):
    assert parse_limits(text, flexible=True) == limits


def test_a_clock_is_sent_whole_or_shared_out():
    limits = Limits(depth=9, left=50, increment=1)
    assert format_limits(limits, "time") == "depth 9 clock 50.000 increment 1.000"
    assert format_limits(per_move(limits), "time") == "depth 9 time 00:00:03"
