"""Decides which files each player of a sandboxed run sees."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import gettempdir

from entrant.arena.player_files import lies_in
from entrant.arena.players import Player
from entrant.arena.sandbox import homes, is_private, require_bubblewrap
from entrant.arena.submissions import is_archive
from entrant.base.errors import InputError
from entrant.protocol.host.handler import Warn
from entrant.protocol.rpc.url import REMOTE_BOT

_CATCH_ALLS = ("Desktop", "Documents", "Downloads")  # in a home, they are no one bot's folder


def confine(players: Sequence[Player], warn: Warn) -> None:
    """Mark the players as sandboxed, and settle their files. Raises InputError if one cannot be."""
    require_bubblewrap()
    named = [_named(player) for player in players]
    for player, own in zip(players, named, strict=True):
        if player.in_process:
            raise InputError(
                f"{player.name} is an object of this process, which no sandbox can hold; "
                "name it as file.py:Class"
            )
        if player.bot and player.bot.bot == REMOTE_BOT:
            warn(f"{player.name} plays on its server, which --sandbox does not reach")
            continue
        for path in own:
            if not is_private(path):
                raise InputError(
                    f"--sandbox cannot show {path} to {player.name}, since it holds your home or "
                    "all temporary files; move the bot to a folder of its own"
                )
        others = [path for paths in named for path in paths if path not in own]
        siblings = [path for path in player.siblings if _is_harmless(path) and path not in others]
        player.files = [*own, *siblings, *_own_folder(own, others)]
        player.siblings, player.sandboxed = siblings, True


def keep_apart(players: Sequence[Player], run_folder: Path | None) -> None:
    """Hide its rivals' files and the run from each player, even if they lie in its own folder."""
    for player in (player for player in players if player.sandboxed):
        player.hidden = [path for other in players if other is not player for path in other.files]
        player.hidden += [str(run_folder.absolute())] if run_folder else []


def _named(player: Player) -> list[str]:
    """List the files that the user named, and not a stranger's code."""
    return [path for path in player.files if path not in player.siblings]


def _is_harmless(sibling: str) -> bool:
    """Tell whether a module that a sandboxed bot imports may be shown to it.

    An untrusted bot chooses what it imports, so its imports must expose only Python source files.
    """
    is_code = os.path.isfile(sibling) or os.path.isfile(os.path.join(sibling, "__init__.py"))
    return is_code and not os.path.islink(sibling) and os.path.dirname(sibling) not in homes()


def _own_folder(own: Sequence[str], others: Sequence[str]) -> list[str]:
    """Give the folder of a player's first file, if it is plainly for that player alone."""
    programs = [path for path in own if not (Path(path).parent.parent / "pyvenv.cfg").exists()]
    if not programs or not os.path.isfile(programs[0]) or is_archive(programs[0]):
        return []
    real = os.path.realpath(folder := os.path.dirname(programs[0]))
    foreign = map(os.path.realpath, (os.getcwd(), *others))
    return [] if is_shared(folder) or any(lies_in(path, real) for path in foreign) else [folder]


def is_shared(folder: str) -> bool:
    """Tell whether a folder is no one bot's: a home, the temporary one, or one like Downloads."""
    real, temporary = os.path.realpath(folder), os.path.realpath(gettempdir())
    catch_alls = [os.path.join(home, name) for home in homes() for name in _CATCH_ALLS]
    return real in catch_alls or lies_in(temporary, real) or not is_private(folder)
