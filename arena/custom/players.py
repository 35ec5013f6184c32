"""A referee's players, which are texts that it is handed: as a rule, commands."""

import os
import sys

from entrant.arena.player_files import command_files
from entrant.arena.players import Player, PlayerMaker, split_command
from entrant.arena.programs import which


def parse_player(spec: str, folder: str) -> Player:
    """Make a player of any text, since some referees take a name or a file and not a command."""
    words = [spec] if os.path.isfile(os.path.join(folder, spec)) else split_command(spec)
    files = command_files(words, folder)
    if program := find_program(words[0], folder):
        command = [program if os.path.dirname(words[0]) else words[0], *words[1:]]
        return Player(_name(words, files), command, ours=False, files=files, text=spec)
    # It is never started, and a cluster's workers need no program for a player that is ours.
    return Player(_name(words, files), [sys.executable], ours=True, files=files, text=spec)


def is_command(player: Player) -> bool:
    return not player.ours


def find_program(word: str, folder: str) -> str | None:
    """Find what a command's first word would start in that folder."""
    word = os.path.expanduser(word)
    path = os.path.normpath(os.path.join(folder, word)) if os.path.dirname(word) else word
    return which(path)


def _name(words: list[str], files: list[str]) -> str:
    """Name ``python bots/greedy.py`` after its script, and a ``main.py`` after its folder."""
    folder, file = os.path.split([*files, words[0]][0])
    stem = os.path.splitext(file)[0]
    return (os.path.basename(folder) if stem.lower() == "main" else "") or stem or "player"


PLAYERS = PlayerMaker(parse_player)
