"""Gives a referee a command that starts a player in its own folder, settings and sandbox."""

import json
import os
import sys
from pathlib import Path

from entrant.arena.custom.players import is_command
from entrant.arena.launch import command_of
from entrant.arena.players import Player, join_command
from entrant.arena.sandbox import Sandbox
from entrant.base.errors import InputError, quote
from entrant.base.variables import OWN_PARAMETERS_VARIABLE, PARAMETERS_VARIABLE

# The starter execs the player, so that the referee's pipes and signals reach the player itself.
_STARTER = """#!{python} -IS
import os, sys
command, variables = {command!a} + sys.argv[1:], {variables!a}
os.chdir({folder!a})
variables = variables if {alone} else dict(os.environ, **variables)
if sys.platform == "win32":
    import shutil, subprocess  # Windows itself would look beside Python first, and find no .bat
    command[0] = shutil.which(command[0], path=variables.get("PATH")) or command[0]
    sys.exit(subprocess.call(command, env=variables))
import _signal
_signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
os.execvpe(command[0], command, variables)
"""
_LONGEST_SHEBANG = 120


def has_own_setting(player: Player, folder: str) -> bool:
    """Tell whether a player needs settings that a referee in ``folder`` would not give it."""
    own = player.variables or player.parameters is not None or player.sandboxed
    return bool(own) or player.folder != folder


def text_for(player: Player, folder: str, scratch: Path) -> str:
    """Return what the referee is handed: the player as typed, or a starter made in ``scratch``."""
    if player.parameters is not None and not is_command(player):
        raise InputError(f"only a command can be tuned, and {quote(player.text)} is not one")
    if not (is_command(player) and has_own_setting(player, folder)):
        return player.text
    scratch.mkdir()
    command, variables, shown = command_of(player), dict(player.variables), list(player.files)
    if player.parameters is not None:
        (path := scratch / "params.json").write_text(json.dumps(player.parameters), "utf-8")
        variables |= {PARAMETERS_VARIABLE: str(path), OWN_PARAMETERS_VARIABLE: "1"}
        shown.append(str(path))
    if player.sandboxed:
        sandbox = Sandbox(shown, player.hidden)
        command = sandbox.command(command, player.folder, str(scratch))
        variables = sandbox.variables() | variables
    script = _STARTER.format(
        python=sys.executable,
        command=command,
        variables=variables,
        folder=player.folder,
        alone=player.sandboxed,
    )
    (starter := scratch / "player").write_bytes(os.fsencode(script))
    starter.chmod(0o700)
    words = [sys.executable, "-IS", str(starter)]
    if sys.platform == "win32":  # a referee that splits it as a POSIX shell would loses backslashes
        return join_command([word.replace("\\", "/") for word in words])
    # One word suits every referee, however it splits a command.
    fits = " " not in sys.executable and len(sys.executable) < _LONGEST_SHEBANG
    return join_command(words[-1:] if fits else words)
