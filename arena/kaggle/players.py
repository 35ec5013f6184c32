"""Reads a SPEC as a Kaggle submission, or as one of the environment's own agents."""

import os
import sys

from entrant.arena.kaggle.environment import specification
from entrant.arena.players import Player, PlayerMaker
from entrant.arena.submissions import ARCHIVE_SUFFIXES
from entrant.base.errors import InputError, quote
from entrant.base.registry import Game
from entrant.protocol.kaggle.archives import inspect_submission
from entrant.protocol.kaggle.client import BUILT_IN_FLAG
from entrant.protocol.kaggle.host import ENTRY
from entrant.protocol.kaggle.notebooks import NOTEBOOK_SUFFIX

_HOST = "entrant.protocol.kaggle.forking"
_SUFFIXES = (".py", NOTEBOOK_SUFFIX, *ARCHIVE_SUFFIXES)


def for_game(game: Game) -> PlayerMaker:
    agents = specification(game.member).agents

    def parse(spec: str, folder: str) -> Player:
        host = [sys.executable, "-P", "-m", _HOST, game.member]
        if spec in agents:
            return Player(spec, [*host, BUILT_IN_FLAG, spec], ours=True)
        path = os.path.abspath(spec)
        if os.path.isdir(path) and not os.path.isfile(os.path.join(path, ENTRY)):
            raise InputError(f"{spec}: the folder has no {ENTRY}")
        if not (os.path.isdir(path) or path.lower().endswith(_SUFFIXES)):
            raise InputError(
                f"{quote(spec)} is not a Python file, a notebook, a folder, an archive or an agent "
                f"of {game.member} ({', '.join(agents) or 'it has none'})"
            )
        inspect_submission(name := _name_of(path), spec)
        # Kaggle scores an agent that fails at once as it scores any other error.
        return Player(name, [*host, path], ours=True, proven=True, submission=path, files=[path])

    return PlayerMaker(parse, agents)


def _name_of(path: str) -> str:
    """Name a player after its file, or after its folder if the file is a plain ``main.py``."""
    folder, name = os.path.split(path)
    name = os.path.basename(folder) if name == ENTRY else name
    return name if os.path.isdir(path) else name.partition(".")[0] or name or ENTRY
