"""Starts a bundle, and measures it while it runs."""

import re
import sys
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from threading import Thread

import psutil

from entrant.arena.process import PlayerProcess
from entrant.arena.sandbox import Sandbox
from entrant.build.targets import Launch
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError

HOST_SECONDS = 120.0  # for a contest's host to load, which is not the bot's time
_SAMPLE_SECONDS, _SAMPLES_A_CENSUS = 0.02, 10
_STDERR_BYTES = 16_384
_LINES_KEPT = 10_000

# Set for a whole check, so that it also holds whatever a contest starts before the bot.
SANDBOX: ContextVar[Sandbox | None] = ContextVar("sandbox", default=None)


class MeteredProcess(PlayerProcess):
    """Runs a bundle, and notes its start-up time, its peak memory and its first lines."""

    def __init__(self, launch: Launch, *, binary: bool) -> None:
        self.start_seconds: float | None = None  # until its first reply
        self.peak_bytes = 0
        self.most_processes = 1
        self.lines: list[str] = []
        self._launched = now()
        super().__init__(
            launch.command,
            folder=str(launch.folder),
            variables=launch.variables,
            stderr_bytes=_STDERR_BYTES,
            binary=binary,
            sandbox=SANDBOX.get(),
        )
        Thread(target=self._sample, daemon=True).start()
        if launch.hosted:
            with suppress(PeerError):  # the next read meets it again
                super().receive_bytes(now() + HOST_SECONDS)
            self._launched = now()

    def receive_bytes(self, until: float) -> tuple[bytes, float] | None:
        received = super().receive_bytes(until)
        if received:
            if self.start_seconds is None:
                self.start_seconds = received[1] - self._launched
                self._measure(self._family())
            if len(self.lines) < _LINES_KEPT:
                self.lines.append(received[0][:200].decode(errors="replace"))
        return received

    def close(self, *, at_once: bool = False) -> None:
        self._measure(self._family())
        super().close(at_once=at_once)

    def _sample(self) -> None:
        while self.exit_status is None:
            family = self._family()
            for _ in range(_SAMPLES_A_CENSUS):
                self._measure(family)
                if self._closed.wait(_SAMPLE_SECONDS):
                    return

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self.exit_status is None:
                first = psutil.Process(self._process.pid)
                return [first, *first.children(recursive=True)]
        return []

    def _measure(self, family: list[psutil.Process]) -> None:
        sizes = [_resident(process) for process in family]
        self.peak_bytes = max(
            self.peak_bytes, sum(size for size, _ in sizes), *(most for _, most in sizes)
        )
        self.most_processes = max(self.most_processes, sum(size > 0 for size, _ in sizes))


def _resident(process: psutil.Process) -> tuple[int, int]:
    """Return a process's resident bytes now, and their peak if the system records it."""
    with suppress(psutil.Error, OSError):
        status = (
            Path(f"/proc/{process.pid}/status").read_bytes() if sys.platform == "linux" else b""
        )
        most = re.search(rb"VmHWM:\s*(\d+) kB", status)
        return process.memory_info().rss, int(most[1]) << 10 if most else 0
    return 0, 0
