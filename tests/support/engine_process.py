"""Runs entrant's commands as a user does."""

import subprocess
import sys
import sysconfig
from pathlib import Path

from entrant.arena.process import PlayerProcess
from entrant.engines.core.clock import now

ENTRANT = [sys.executable, "-P", "-m", "entrant.cli"]
SCRIPTS = Path(sysconfig.get_path("scripts"))  # where entrant-uhp and pbrain-entrant are
PATIENCE = 60  # seconds: long enough for any machine, so that only a hang fails


def entrant(*arguments, stdin="", **options):
    command = [*ENTRANT, *map(str, arguments)]
    if stdin and not stdin.isascii():  # engines read UTF-8, which is not Windows' usual encoding
        options = {"encoding": "utf-8", **options}
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, timeout=2 * PATIENCE, **options
    )


class Engine:
    def __init__(self, game, *arguments):
        self.process = PlayerProcess([*ENTRANT, "engine", game, *map(str, arguments)])
        self.game = game
        self.banner = self.reply() if game == "hive" else []

    def line(self):
        received = self.process.receive(now() + PATIENCE)
        assert received, "the engine hangs"
        return received[0].rstrip("\r\n")

    def reply(self):
        if self.game == "hive":
            return list(iter(self.line, "ok"))
        self.messages = []
        while (line := self.line()).startswith("MESSAGE"):
            self.messages.append(line)
        return [line]

    def ask(self, command):
        self.process.send(command)
        return self.reply()

    def signal(self, number):
        self.process._process.send_signal(number)
