"""Chooses the files that go to the workers with a player."""

import ast
import mmap
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import util
from pathlib import Path
from typing import NamedTuple

from entrant.arena.cluster.relocation import PYTHON, SEPARATORS, below_root, moved
from entrant.arena.confinement import is_shared
from entrant.arena.player_files import class_files, command_files, lies_in, statements
from entrant.arena.players import Player
from entrant.base.errors import InputError
from entrant.bots.user import is_class_spec

# These are of no use without the rest of their installation, so each machine needs its own.
_INTERPRETERS = {
    *("sh", "bash", "zsh", "pypy", "pypy3", "node", "deno", "bun", "ruby", "perl", "php", "lua"),
    *("julia", "rscript", "mono", "wine", "wine64", "java", "dotnet", "cargo", "go", "npm", "uv"),
}
_SCRIPTS = (".py", ".sh", ".js", ".jar", ".rb", ".pl", ".php", ".lua", ".jl", ".exe", ".dll")
# In an ONNX file, the protobuf entry {key: "location", value: PATH} of a tensor's external data.
_ONNX_LOCATION = re.compile(rb"\n\x08location\x12([\x01-\x7f]|[\x80-\xff][\x01-\x7f])")


class Belongings(NamedTuple):
    """Lists what a player takes along. Every path is the client's, and absolute."""

    folder: str  # in which it runs
    named: frozenset[tuple[str, str]]  # where it expects each file or folder, and where that is
    homes: frozenset[str]  # the folders of its code, which hold its data files
    follows_links: bool  # within folders. A stranger's links could lead to the user's secrets


def belongings_of(player: Player) -> tuple[Belongings, Player]:
    """Find a player's files, and write the player anew with their paths below the root."""
    folder, first = os.path.abspath(player.folder), player.command[0]
    on_path = None if os.path.dirname(first) else shutil.which(first)
    program = os.path.abspath(on_path or os.path.join(folder, first))
    named, homes = set(player.files), set[str]()
    if Path(first).stem == "ssh":  # whose paths are another machine's
        named.clear()
    elif not player.sandboxed:  # which sees only its ``files``
        named.update(command_files(_words(player), folder))
        homes = {os.path.dirname(path) for path in named if _is_script(path)}
        if program in named and not on_path and not _is_interpreter(program):
            homes.add(os.path.dirname(program))
    homes.update(filter(is_shared, named))
    named = {path for path in named if not (_is_interpreter(path) or is_shared(path))}
    places = {path: path for path in named} | dict(_installed_modules(player, folder))
    copy = moved(player, [path for path in named | homes if not is_shared(path)])
    copy.folder, copy.files = below_root(folder), [*map(below_root, sorted(places))]
    copy.command[0] = below_root(program) if program in named else first
    found = Belongings(folder, frozenset(places.items()), frozenset(homes), not player.sandboxed)
    return found, copy


def files_of(belongings: Belongings) -> Iterator[tuple[str, str]]:
    """Yield each file and folder to send: the path at which the player expects it, and its own."""
    homes = [(home, home) for home in belongings.homes if not is_shared(home)]
    for place, source in [*belongings.named, *homes]:
        if not os.path.isfile(source) and not os.path.isdir(source):
            cause = "is not a plain file" if os.path.exists(source) else "no such file"
            raise InputError(f"{source}: {cause}")
        yield from _walk(place, source, belongings.follows_links)
        yield from ((path, path) for path in _onnx_weights(source))
    for _, source in belongings.named if belongings.follows_links else ():
        for path in _quoted_files(source, belongings.folder):
            yield from ((each, each) for each in (path, *_onnx_weights(path)))


def _words(player: Player) -> list[str]:
    """List the words of a command that may name files, with those of a line for a shell."""
    program, *words = player.command
    if player.ours:  # the other words of our own engine's command are no file names
        return [program, *(word for word in words if "=" in word)]
    lines = [word for flag, word in zip(player.command, words, strict=False) if flag == "-c"]
    pattern = rf"""'(.+?)'|"(.+?)"|([^{SEPARATORS}]+)"""
    return [*player.command, *("".join(word) for word in re.findall(pattern, " ".join(lines)))]


def _is_script(path: str) -> bool:
    return path.lower().endswith(_SCRIPTS) and not _is_interpreter(path)


def _is_interpreter(path: str) -> bool:
    name = os.path.basename(path).lower().removesuffix(".exe")
    known = name in _INTERPRETERS or PYTHON.fullmatch(name)
    return bool(known) and not os.path.isdir(path)


def _installed_modules(player: Player, folder: str) -> Iterator[tuple[str, str]]:
    """Find the modules that ``package.module:Class`` or ``-m`` names, for the player's folder."""
    pairs = zip(player.command, player.command[1:], strict=False)
    specs = [f"{word}:main" for flag, word in pairs if flag == "-m"]
    for spec in filter(is_class_spec, [*specs, player.bot.bot if player.bot else ""]):
        top = re.split("[.:]", spec)[0]
        if top in ("", "entrant", *sys.stdlib_module_names) or class_files(spec, folder):
            continue
        if found := util.find_spec(top):
            source = next(iter(found.submodule_search_locations or [str(found.origin)]))
            yield os.path.join(folder, os.path.basename(source)), source
        elif player.ours:
            raise InputError(f"{spec}: there is no module {top}")


def _quoted_files(source: str, folder: str) -> Iterator[str]:
    """Yield the files below a player's folder whose relative paths its Python file spells out."""
    code = statements(Path(source)) if source.endswith(".py") else []
    for node in (node for statement in code for node in ast.walk(statement)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            text = Path(node.value)
            inside = not text.anchor and not any(part.startswith(".") for part in text.parts)
            if inside and os.path.isfile(path := Path(folder, text)) and os.access(path, os.R_OK):
                yield str(path)


def _onnx_weights(path: str) -> Iterator[str]:
    """Yield the files in which an ONNX model keeps its weights, without parsing all of it."""
    if not path.lower().endswith(".onnx"):
        return
    with (
        suppress(OSError, ValueError),  # which its player will report
        open(path, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        for entry in _ONNX_LOCATION.finditer(data):
            length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(entry[1]))
            name, folder = data[entry.end() : entry.end() + length], os.path.dirname(path)
            weights = os.path.abspath(os.path.join(folder, os.fsdecode(name)))
            if os.path.isfile(weights) and lies_in(weights, folder):
                yield weights


def _walk(
    place: str, source: str, links: bool, above: tuple[str, ...] = ()
) -> Iterator[tuple[str, str]]:
    """Walk a folder, skipping circular links and files that a local player could not read."""
    if os.path.isfile(source):
        if not above or os.access(source, os.R_OK):
            yield place, source
    elif os.path.isdir(source) and (real := os.path.realpath(source)) not in above:
        yield place, source
        for name in sorted(os.listdir(source)) if os.access(source, os.R_OK) else []:
            path = os.path.join(source, name)
            if not _stays_behind(path) and (links or not os.path.islink(path)):
                yield from _walk(os.path.join(place, name), path, links, (*above, real))


def _stays_behind(path: str) -> bool:
    """Tell whether a path is no data of a bot's: hidden, a cache, an environment or a run."""
    name, marks = os.path.basename(path), ("pyvenv.cfg", "conda-meta", "journal.jsonl")
    marked = any(os.path.exists(os.path.join(path, mark)) for mark in marks)
    return name.startswith(".") or name == "__pycache__" or marked
