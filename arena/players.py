"""Turns ``[NAME=]SPEC`` into a named command line."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from entrant.arena.process import STDERR_TAIL_BYTES
from entrant.base.errors import InputError, quote
from entrant.bots.games import catalogue, file_stem
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.protocol.games import BINARY, HOSTS
from entrant.protocol.rpc.url import REMOTE_BOT, is_url, parse_url

MODEL_SUFFIXES = (".json", ".xml", ".onnx", ".gz")
SUBMISSION_SUFFIXES = (".py", ".tar.gz", ".tgz")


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


def parse_players(game: str, texts: Sequence[str], seed: int) -> list[Player]:
    players: list[Player] = []
    for index, text in enumerate(texts):
        named = re.fullmatch(r"([^=\s/\\]+)=(.*)", text, re.DOTALL)
        if named and os.path.exists(text):
            named = None
        player = parse_spec(game, named[2] if named else text, seed + index)
        taken = {other.name for other in players}
        if named and named[1] in taken:
            raise InputError(f"two players are named {quote(named[1])}")
        stem = player.name = named[1] if named else player.name
        for number in range(2, len(texts) + 2):
            if player.name in taken:
                player.name = f"{stem}-{number}"
        players.append(player)
    return players


def parse_spec(game: str, spec: str, seed: int = 0) -> Player:
    return replace(_parse_spec(game, spec, seed), binary=game in BINARY)


def _parse_spec(game: str, spec: str, seed: int) -> Player:
    # -P keeps the current folder off the engine's import path.
    engine = [sys.executable, "-P", "-m", "entrant.cli", "engine", game, f"--seed={seed}"]
    engine += BINARY.get(game, [])
    bots = catalogue(game).bots
    if is_url(spec):
        return _remote_player(game, spec, seed, engine)
    # A command line may end in a class or a model too, but its first word is then a program.
    whole = " " not in spec or os.path.isfile(spec) or os.path.isfile(spec.rpartition(":")[0])
    if spec in bots or (whole and is_class_spec(spec)):
        return Player(
            spec.rpartition(":")[2], [*engine, f"--bot={spec}"], ours=True, bot=BotConfig(spec)
        )
    if game in HOSTS and _is_submission(spec):
        host = [sys.executable, "-P", "-m", HOSTS[game], os.path.abspath(spec)]
        return Player(_submission_name(spec), host, ours=True)
    if whole and spec.lower().endswith(MODEL_SUFFIXES + catalogue(game).suffixes):
        bot = BotConfig(model=os.path.abspath(spec))
        return Player(file_stem(spec), [*engine, f"--model={spec}"], ours=True, bot=bot)
    command = [spec] if os.path.isfile(spec) else _split(spec)
    if not shutil.which(command[0]):
        if os.access(command[0], os.X_OK) and os.path.isfile(command[0]):
            command[0] = os.path.abspath(command[0])
        else:
            raise InputError(
                f"{quote(command[0])} is not a bot ({', '.join(bots)}), a model file "
                "or a program that can be run"
            )
    return Player(file_stem(command[0]), command, ours=False)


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
