"""Moves the paths in a player from the client's disk to a worker's copy of its files.

The copy mirrors the client's folders below one root, so relative paths need no change. The client
writes a mark where that root belongs, and the worker fills it in.
"""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Callable, Collection
from dataclasses import fields, replace
from pathlib import Path, PurePath
from typing import Any, TypeVar

from entrant.arena.player_files import lies_in
from entrant.arena.players import Player
from entrant.base.errors import InputError
from entrant.base.files import read_start

Value = TypeVar("Value")

_ROOT = "\0root\0"  # no path or word of a command can hold a null character
PYTHON = re.compile(r"python[\d.]*w?(\.exe)?")
SEPARATORS = r"""\s"',;:=<>|&()"""  # of the paths within a text


def mirrored(path: str) -> str:
    """Give the place of an absolute path below the root. A Windows drive becomes a folder."""
    anchor, *parts = PurePath(path).parts
    return "/".join(filter(None, [re.sub(r"\W", "", anchor), *parts]))


def below_root(path: str) -> str:
    """Give the path that a worker's copy will have, once it is ``settled``."""
    return f"{_ROOT}/{mirrored(os.path.abspath(path))}"


def moved(player: Player, sent: Collection[str]) -> Player:
    """Copy a player, and rewrite each absolute path in it that leads to what is sent."""

    def move(found: re.Match[str]) -> str:
        if any(lies_in(os.path.abspath(found[0]), each) for each in sent):
            return below_root(found[0]) + "/" * found[0].endswith("/")
        return found[0]

    starts = "|".join(map(re.escape, [*sorted(sent, key=len, reverse=True), "/"]))
    paths = re.compile(f"(?<![^{SEPARATORS}])(?:{starts})[^{SEPARATORS}]*")
    return _with_texts(player, lambda text: paths.sub(move, text))


def settled(value: Value, root: Path) -> Value:
    """Fill in the root, and find a player's interpreter on this machine."""
    value = _with_texts(value, lambda text: text.replace(_ROOT, str(root)))
    if isinstance(value, Player) and not value.ours:
        value.command[:1] = _launcher(value, root)
    return value


def _launcher(player: Player, root: Path) -> list[str]:
    if Path(program := player.command[0]).is_relative_to(root):
        first_line = read_start(program, 512).partition(b"\n")[0].decode(errors="replace").strip()
        names_python = first_line.startswith("#!/") and PYTHON.fullmatch(PurePath(first_line).name)
        if names_python and not os.path.exists(first_line[2:]):
            return [sys.executable, program]
        return [program]
    name = re.split(r"[/\\]", program)[-1]
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if found := shutil.which(program, path=path) or shutil.which(name, path=path):
        return [found]
    if PYTHON.fullmatch(name):
        return [sys.executable]
    raise InputError(f"{player.name} needs the program {name}, which is not installed there")


def _with_texts(value: Value, change: Callable[[str], str]) -> Value:
    """Copy a player or a bot's configuration, with a change to every text but names and keys."""
    old: Any = value
    new: Any = value
    if isinstance(old, str):
        new = change(old)
    elif isinstance(old, Player):
        names = [each.name for each in fields(old) if each.init and each.name != "name"]
        new = replace(old, **{name: _with_texts(getattr(old, name), change) for name in names})
    elif isinstance(old, dict):
        new = {key: _with_texts(each, change) for key, each in old.items()}
    elif isinstance(old, list | tuple):
        new = getattr(old, "_make", type(old))(_with_texts(each, change) for each in old)
    return new  # type: ignore[no-any-return]
