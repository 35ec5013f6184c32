import math

from entrant.engines.core.clock import Deadline, now


def test_a_deadline_only_comes_forward():
    deadline = Deadline()
    assert deadline.seconds_left == math.inf
    deadline.cut(math.inf)
    assert deadline.seconds_left == math.inf
    deadline.cut(now() + 1000)
    deadline.cut(now() + 5000)
    assert 500 < deadline.seconds_left <= 1000
    deadline.stop()
    assert deadline.seconds_left <= 0


def test_a_deadline_before_the_clock_began_has_passed():
    assert Deadline(-1.0).seconds_left < 0
