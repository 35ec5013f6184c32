"""What must never happen in the watchdog and in the engine loop."""

import subprocess
import sys
import threading
from itertools import count

import pytest
from engine_process import PATIENCE

from entrant.engines.core.clock import Deadline
from entrant.protocol.host import watchdog

# An engine whose protocol fails with an OSError, on the thread that its argument names.
FAILING_ENGINE = """
import sys
from entrant.cli.main import main
from entrant.protocol.hive.server import UhpServer
def fail(*arguments): open("/absent/book")
setattr(UhpServer, sys.argv[1], fail)
main(["engine", "hive", "--bot=random"])
"""


def interrupted_at(step):
    """Interrupt a call at this line of the watchdog's own. Return its lock, if it came so far."""
    busy, made, lines, reached = threading.Lock(), threading.Event(), count(), []

    def trace(frame, event, argument):
        if frame.f_code.co_filename != watchdog.__file__:
            return None
        made.wait()
        # While the thread holds the door, an interruption waits, and then finds that it has left.
        if event == "line" and not call._door.locked() and next(lines) == step:
            reached.append(step)
            call.abandon()
            call.interrupt()
        return trace

    threading.settrace(trace)
    try:
        call = watchdog.BotCall(lambda turn: 1 / 0, busy, Deadline(), lambda text: None)
        made.set()
        call._thread.join(PATIENCE)
    finally:
        threading.settrace(None)
    return busy if reached else None


def test_the_bot_is_freed_wherever_the_interruption_lands():
    locks = list(iter(map(interrupted_at, count()).__next__, None))
    assert len(locks) > 10
    assert [step for step, busy in enumerate(locks) if busy.locked()] == []


@pytest.mark.parametrize("method", ["_newgame", "urgency"])
def test_an_os_error_of_the_handler_is_not_taken_for_a_closed_pipe(method):
    command = [sys.executable, "-c", FAILING_ENGINE, method]
    done = subprocess.run(command, input="newgame\n", capture_output=True, text=True)
    assert (done.returncode, "/absent/book" in done.stderr) == (1, True)
