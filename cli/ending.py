"""How the commands that host bots leave their process."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from entrant.base.errors import EntrantError
from entrant.bots import user
from entrant.cli.main import INTERRUPTED
from entrant.protocol.host.streams import Log


@contextmanager
def loading_bots(log: Log) -> Iterator[None]:
    """Leave an error to the caller, unless a thread of the failed bot would hold up the exit."""
    before = set(threading.enumerate())
    try:
        yield
    except (EntrantError, KeyboardInterrupt):
        if all(thread.daemon for thread in set(threading.enumerate()) - before):
            raise
        with exiting(log):
            raise


@contextmanager
def exiting(log: Log) -> Iterator[None]:
    """End the process after the block, however that ends."""
    status = 0
    try:
        yield
    except EntrantError as error:
        for note in getattr(error, "__notes__", ()):
            log.warn(note)
        log.tell(str(error))
        status = error.status
    except KeyboardInterrupt:
        log.tell("interrupted")
        status = INTERRUPTED
    except SystemExit as end:
        status = end.code if isinstance(end.code, int) else int(end.code is not None)
    except Exception:
        import traceback

        log.warn(f"the engine failed:\n{traceback.format_exc().rstrip()}")
        status = 1
    log.close()
    _exit(status)


def _exit(status: int) -> NoReturn:
    if not user.loaded_modules:
        os._exit(status)  # built-in bots have nothing to save
    from entrant.protocol.host.exiting import end_process

    end_process(status, user.release_bots)
