"""Starts a player's process in its folder, with its variables, settings and sandbox."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.arena.sandbox import Sandbox
from entrant.base.options import text_of
from entrant.base.variables import OWN_PARAMETERS_VARIABLE, PARAMETERS_VARIABLE


def command_of(player: Player) -> list[str]:
    """Give a player's command, with each ``{KEY}`` that names one of its parameters filled in."""
    words = list(player.command)
    for key, value in (player.parameters or {}).items():
        words = [word.replace(f"{{{key}}}", text_of(value)) for word in words]
    return words


def takes_in_command(player: Player, key: str) -> bool:
    """Tell whether a player's command has a place for this parameter."""
    return any(f"{{{key}}}" in word for word in player.command[1:])


def start_process(
    player: Player, command: Sequence[str] | None = None, **more: Any
) -> PlayerProcess:
    """Run the player, or another ``command`` just as it would run. ``more`` is for the process."""
    if command is None:
        # On a cluster, our own programs run in the worker's Python.
        ours = player.ours or player.submission
        command = [sys.executable, *player.command[1:]] if ours else command_of(player)
        more = {"binary": player.binary, **more}
    variables, texts = dict(player.variables), {}
    if player.parameters is not None:
        texts[PARAMETERS_VARIABLE] = json.dumps(player.parameters)
        variables[OWN_PARAMETERS_VARIABLE] = "1"
    return PlayerProcess(
        command,
        folder=player.folder,
        variables=variables,
        memory_mb=player.memory_mb,
        stderr_bytes=player.stderr_bytes,
        texts=texts,
        sandbox=Sandbox(player.files, player.hidden) if player.sandboxed else None,
        **more,
    )
