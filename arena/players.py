"""Turns ``[NAME=]SPEC`` into a named command line, and a bot into a player in this process."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from entrant.arena.in_process import Responder, line_responder
from entrant.arena.player_files import class_files, command_files
from entrant.arena.process import STDERR_TAIL_BYTES
from entrant.base.errors import InputError, quote
from entrant.bots.games import catalogue, file_stem
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.user import config_of, is_class_spec
from entrant.protocol.games import SERVER
from entrant.protocol.host.handler import Warn
from entrant.protocol.rpc.url import REMOTE_BOT, is_url, parse_url

MODEL_SUFFIXES = (".json", ".xml", ".onnx", ".gz")
SUBMISSION_SUFFIXES = (".py", ".tar.gz", ".tgz")
_NAME = r"[^=\s/\\]+"


@dataclass
class Player:
    name: str
    command: list[str]
    ours: bool  # run by entrant's own engine, whose exit status 2 means a user's mistake
    options: dict[str, str] = field(default_factory=dict)  # in the game's own protocol
    dialect: str | None = None
    folder: str = field(default_factory=os.getcwd)  # in which its command runs
    memory_mb: int = 0  # 0 is no limit
    stderr_bytes: int = STDERR_TAIL_BYTES  # how much of its end is kept
    bot: BotConfig | None = None  # what our own engine is asked to play
    binary: bool = False  # it exchanges bytes, not lines
    parameters: dict[str, float] | None = None  # while it is being tuned
    in_process: Callable[[Warn], Responder] | None = None  # makes its engine, in place of a command
    # What it is made of, as absolute paths: its program, class, imported siblings, model or
    # submission. Nothing of the system, of Python or of entrant is among them.
    files: list[str] = field(default_factory=list)


# SPEC as on the command line, or a bot or its class; with a name, as NAME=SPEC or as a pair.
PlayerSpec = str | os.PathLike[str] | tuple[str, object] | Bot[Any, Any] | type[Any]


def parse_players(game: str, texts: Sequence[PlayerSpec], seed: int) -> list[Player]:
    players: list[Player] = []
    for index, text in enumerate(texts):
        name, spec = split_name(text)
        if isinstance(spec, str):
            player = parse_spec(game, spec, seed + index)
        else:
            player = in_process_player(game, spec)
        taken = {other.name for other in players}
        if name in taken:
            raise InputError(f"two players are named {quote(name)}")
        stem = player.name = name or player.name
        for number in range(2, len(texts) + 2):
            if player.name in taken:
                player.name = f"{stem}-{number}"
        players.append(player)
    return players


def split_name(player: PlayerSpec) -> tuple[str | None, object]:
    """Return the name that a player is given, if any, and its SPEC or its bot."""
    name, spec = player if isinstance(player, tuple) else (None, player)
    if name is not None and not re.fullmatch(_NAME, name):
        raise InputError(f"the name {quote(name)} is empty, or holds a space or one of = / \\")
    if name is None and isinstance(spec, str) and not os.path.exists(spec):
        named = re.fullmatch(f"({_NAME})=(.*)", spec, re.DOTALL)
        return (named[1], named[2]) if named else (None, spec)
    return name, os.path.abspath(spec) if isinstance(spec, os.PathLike) else spec


def in_process_player(game: str, bot: object) -> Player:
    """Seat a bot, or a new one of a class, in the referee's own process."""
    config = config_of(bot)
    engine = partial(line_responder, game, config)
    return Player(config.bot.rpartition(":")[2], [], ours=True, bot=config, in_process=engine)


def parse_spec(game: str, spec: str, seed: int = 0) -> Player:
    return replace(_parse_spec(game, spec, seed), binary=bool(SERVER.of(game).pipe_flags))


def _parse_spec(game: str, spec: str, seed: int) -> Player:
    # -P keeps the current folder off the engine's import path.
    engine = [sys.executable, "-P", "-m", "entrant.cli", "engine", game, f"--seed={seed}"]
    engine += SERVER.of(game).pipe_flags
    bots = catalogue(game).bots
    if is_url(spec):
        return _remote_player(game, spec, seed, engine)
    # A command line may end in a class or a model too, but its first word is then a program.
    whole = " " not in spec or os.path.isfile(spec) or os.path.isfile(spec.rpartition(":")[0])
    if spec in bots or (whole and is_class_spec(spec)):
        name, command = spec.rpartition(":")[2], [*engine, f"--bot={spec}"]
        files = [] if spec in bots else class_files(spec, os.getcwd())
        return Player(name, command, ours=True, bot=BotConfig(spec), files=files)
    if (module := SERVER.of(game).host) and _is_submission(spec):
        host = [sys.executable, "-P", "-m", module, os.path.abspath(spec)]
        return Player(
            _submission_name(spec), host, ours=True, files=command_files(host[-1:], os.sep)
        )
    if whole and spec.lower().endswith(MODEL_SUFFIXES + catalogue(game).suffixes):
        bot, files = BotConfig(model=os.path.abspath(spec)), [os.path.abspath(spec)]
        return Player(file_stem(spec), [*engine, f"--model={spec}"], True, bot=bot, files=files)
    command = [spec] if os.path.isfile(spec) else _split(spec)
    if not shutil.which(command[0]):
        if os.access(command[0], os.X_OK) and os.path.isfile(command[0]):
            command[0] = os.path.abspath(command[0])
        else:
            raise InputError(
                f"{quote(command[0])} is not a bot ({', '.join(bots)}), a model file "
                "or a program that can be run"
            )
    return Player(file_stem(command[0]), command, False, files=command_files(command, os.getcwd()))


def _remote_player(game: str, url: str, seed: int, engine: list[str]) -> Player:
    address, options = parse_url(url)
    if "seed" not in options:
        url += f"{'&' if '?' in url else '?'}seed={seed % 2**32}"
    name = f"{options['bot']}@{address}" if "bot" in options else str(address)
    command = [*engine, f"--bot={REMOTE_BOT}", f"--model={game} {url}"]
    return Player(name, command, ours=True, bot=BotConfig(REMOTE_BOT))


def player_named(players: Sequence[Player], name: str) -> Player:
    for player in players:
        if player.name == name:
            return player
    names = ", ".join(player.name for player in players)
    raise InputError(f"no player is named {quote(name)}; they are {names}")


def _is_submission(spec: str) -> bool:
    if os.path.isdir(spec):
        return os.path.isfile(os.path.join(spec, "main.py"))
    return os.path.isfile(spec) and spec.lower().endswith(SUBMISSION_SUFFIXES)


def _submission_name(path: str) -> str:
    """Every submission has a ``main.py``, so that one goes by its folder."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.basename(folder) if name == "main.py" else name.partition(".")[0] or name


def _split(spec: str) -> list[str]:
    try:
        words = shlex.split(spec.replace("\\", "\\\\") if sys.platform == "win32" else spec)
    except ValueError as error:
        raise InputError(f"{quote(spec)}: {str(error).lower()}") from None
    if not words:
        raise InputError("a player is empty")
    return words
