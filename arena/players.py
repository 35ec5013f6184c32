"""Turns ``[NAME=]SPEC`` into a named command line, and a bot into a player in this process."""

import ast
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from entrant.arena.in_process import Responder, line_responder
from entrant.arena.player_files import class_files, command_files, imported_siblings, statements
from entrant.arena.process import STDERR_TAIL_BYTES
from entrant.arena.programs import which
from entrant.arena.submissions import MANIFESTS, RUNNER, is_archive, require_entry, submissions_of
from entrant.base.errors import InputError, quote
from entrant.base.registry import Part
from entrant.bots.games import CATALOGUE, catalogue, file_stem
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.user import config_of, is_class_spec
from entrant.protocol.games import SERVER
from entrant.protocol.host.handler import Warn
from entrant.protocol.rpc.url import REMOTE_BOT, is_url, parse_url

_WINDOWS_WORD = re.compile(r"""('[^']*'(?:"'"'[^']*')*)(?!\S)|((?:"[^"]*"|[^\s"])+)|(")""")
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
    parameters: Mapping[str, object] | None = None  # for the file that ENTRANT_PARAMS names
    in_process: Callable[[Warn], Responder] | None = None  # makes its engine, in place of a command
    strict: bool = False  # its first fallback forfeits the game
    full_log: bool = False  # its log is waited for, and says where ``stderr_bytes`` cut it
    # What it is made of, as absolute paths: its program, class, imported siblings, model or
    # submission. Nothing of the system, of Python or of entrant is among them.
    files: list[str] = field(default_factory=list)
    siblings: list[str] = field(default_factory=list)  # those files that only its code names
    submission: str | None = None  # the archive, folder or file that a program of ours runs
    variables: dict[str, str] = field(default_factory=dict)  # added to its environment
    sandboxed: bool = False  # then it sees its ``files``, but for those that are ``hidden``
    hidden: list[str] = field(default_factory=list)
    proven: bool = False  # it is known to start, so that a death at its start is a forfeit
    text: str = ""  # its SPEC as typed, for a referee that starts the players itself


class PlayerMaker(NamedTuple):
    """A game's own reading of a SPEC, for a game whose players are not bots or engines of ours."""

    parse: Callable[[str, str], Player]  # from the SPEC and the folder in which it runs
    names: Collection[str] = ()  # of its built-in players, which no file hides


PLAYERS = Part("players", PlayerMaker, "entrant.arena.{}.players", "players of its own")

# SPEC as on the command line, or a bot or its class; with a name, as NAME=SPEC or as a pair.
PlayerSpec = str | os.PathLike[str] | tuple[str, object] | Bot[Any, Any] | type[Any]


def parse_players(
    game: str, texts: Sequence[PlayerSpec], seed: int, folders: Mapping[str, str] = {}
) -> list[Player]:
    """Make players with distinct names. ``folders`` says by name where some of them run."""
    players: list[Player] = []
    for index, text in enumerate(texts):
        name, spec = split_name(text)
        if isinstance(spec, str):
            player = parse_spec(game, spec, seed + index, folders.get(name or ""))
        else:
            player = in_process_player(game, spec)
        taken = {other.name for other in players}
        if name in taken:
            raise InputError(f"two players are named {quote(name)}")
        stem = player.name = name or player.name
        for number in range(2, len(texts) + 2):
            if player.name in taken:
                player.name = f"{stem}-{number}"
        if name is None and player.name in folders and isinstance(spec, str):
            moved = parse_spec(game, spec, seed + index, folders[player.name])
            player = replace(moved, name=player.name)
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
    """Make a player that runs in the referee's own process, from a bot or its class."""
    if PLAYERS.exists(game):
        raise InputError(f"a player of {game} runs in a process of its own, so give it as text")
    config = config_of(bot)
    engine = partial(line_responder, game, config)
    return Player(config.bot.rpartition(":")[2], [], ours=True, bot=config, in_process=engine)


def parse_spec(game: str, spec: str, seed: int = 0, folder: str | None = None) -> Player:
    """Make a player. If it has a ``folder`` to run in, its paths are looked for there first."""
    here = os.path.abspath(folder or os.curdir)
    if folder is not None and not os.path.isdir(folder):
        raise InputError(f"{folder}: no such folder")
    if folder and spec not in built_in_players(game):
        spec = _located(spec, here)
    if PLAYERS.exists(game):
        return placed(PLAYERS.of(game).parse(spec, here), folder)
    player = placed(_parse_spec(game, spec, seed, here), folder)
    return replace(player, binary=bool(SERVER.of(game).pipe_flags))


def built_in_players(game: str) -> Collection[str]:
    """Name the players that come with a game."""
    if PLAYERS.exists(game):
        return PLAYERS.of(game).names
    return catalogue(game).bots if CATALOGUE.exists(game) else ()


def placed(player: Player, folder: str | None) -> Player:
    """Add to a player's files those that its code imports, and any ``folder`` that it runs in."""
    here = os.path.abspath(folder or os.curdir)
    whole = player.submission and os.path.isdir(player.submission)
    siblings = [] if whole else imported_siblings(player.files)
    files = dict.fromkeys([*player.files, *siblings, *[here] * bool(folder)])
    return replace(player, folder=here, files=list(files), siblings=siblings)


def _located(spec: str, folder: str) -> str:
    path = spec.rpartition(":")[0] if is_class_spec(spec) else spec
    if path == spec or path.endswith(".py"):
        for place in os.path.join(folder, path), os.path.abspath(path):
            if path and os.path.exists(place):
                return os.path.normpath(place) + spec.removeprefix(path)
    return spec


def _parse_spec(game: str, spec: str, seed: int, folder: str) -> Player:
    # -P keeps the current folder off the engine's import path.
    engine = [sys.executable, "-P", "-m", "entrant.cli", "engine", game, f"--seed={seed}"]
    engine += SERVER.of(game).pipe_flags
    bots = catalogue(game).bots
    if is_url(spec):
        return _remote_player(game, spec, seed, engine)
    # A command line may end in a class or a model too, but its first word is then a program.
    file = spec.rpartition(":")[0] if is_class_spec(spec) else spec
    whole = " " not in spec or os.path.isfile(file)
    if spec in bots or (whole and is_class_spec(spec)):
        name, command = spec.rpartition(":")[2], [*engine, f"--bot={spec}"]
        files = [] if spec in bots else class_files(spec, folder)
        return Player(name, command, ours=True, bot=BotConfig(spec), files=files)
    if player := _submission_player(game, spec, whole=whole):
        return player
    if whole and _is_model(game, spec):
        bot, files = BotConfig(model=os.path.abspath(spec)), [os.path.abspath(spec)]
        return Player(file_stem(spec), [*engine, f"--model={spec}"], True, bot=bot, files=files)
    command = [spec] if os.path.isfile(spec) else split_command(spec)
    if not which(command[0]) or (folder != os.getcwd() and os.path.dirname(command[0])):
        places = os.path.join(folder, command[0]), os.path.abspath(command[0])
        found = [*filter(None, map(which, places))]
        if not found:
            raise InputError(_advice(game, command))
        command[0] = os.path.normpath(found[0])
    return Player(file_stem(command[0]), command, False, files=command_files(command, folder))


def _is_model(game: str, word: str) -> bool:
    return word.lower().endswith(MODEL_SUFFIXES + catalogue(game).suffixes)


def _submission_player(game: str, spec: str, *, whole: bool) -> Player | None:
    path, host = os.path.abspath(spec), SERVER.of(game).host
    hosted = bool(host) and _is_submission(spec)
    if host and hosted:
        if _bot_classes(spec) and not _may_be_agent(spec):
            raise InputError(_advice(game, [spec]))
        program = [host, path]
    elif (
        (whole and is_archive(spec))
        or (os.path.isdir(spec) and not which(spec))
        or (os.path.isfile(spec) and os.path.basename(spec) in submissions_of(game).scripts)
    ):
        refuse_bare_class(spec)
        require_entry(game, path)
        program = [RUNNER, game, path, *SERVER.of(game).pipe_flags]
    else:
        return None
    name, command = _submission_name(game, path), [sys.executable, "-P", "-m", *program]
    # A contest with a host scores an agent that fails at once as it scores any other error.
    return Player(name, command, ours=hosted, proven=hosted, submission=path, files=[path])


def refuse_bare_class(path: str) -> None:
    """Raise InputError for a file that ends in a bot's class, and as a script would do nothing."""
    if (classes := _bot_classes(path)) and isinstance(statements(Path(path))[-1], ast.ClassDef):
        raise InputError(f"{path}: name its class too, as in {path}:{classes[0]}")


def _advice(game: str, words: list[str]) -> str:
    """Say what to write in place of a command whose program cannot be run."""
    first, bots = words[0], catalogue(game).bots
    if words[1:] and (first in bots or is_class_spec(first) or _is_model(game, first)):
        pairs = re.findall(r"--(?:model-option[ =])?([\w-]+)[ =]([^-\s]\S*)", " ".join(words[1:]))
        flags = " ".join(f"--option a:{key}={value}" for key, value in pairs or [("KEY", "VALUE")])
        player = join_command([f"a={first}"])
        return f"{quote(first)} takes no flags of its own; in a match, write {player} {flags}"
    if first.lower().endswith(".py") and os.path.isfile(first):
        return (
            f"{first}: name its class too, as in {first}:{[*_bot_classes(first), 'Class'][0]}; "
            f"or, if it speaks the game's protocol itself, write 'python {first}'"
        )
    hint = "; a class is written FILE.py:CLASS" * first.lower().endswith(".py")
    return (
        f"{quote(first)} is not a bot ({', '.join(bots)}), a model file "
        f"or a program that can be run{hint}"
    )


def _bot_classes(path: str) -> list[str]:
    nodes = statements(Path(path)) if path.lower().endswith(".py") else []
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    return [c.name for c in classes if any(getattr(n, "name", "") == "choose" for n in c.body)]


def _may_be_agent(path: str) -> bool:
    """Tell whether a file that has a bot's class may define a function to be called instead."""
    defining = ast.ClassDef, ast.FunctionDef, ast.Assign, ast.ImportFrom
    nodes = [node for node in statements(Path(path)) if isinstance(node, defining)]
    named = any(getattr(node, "name", "") == "agent" for node in nodes)
    return named or not isinstance(nodes[-1], ast.ClassDef)


def _remote_player(game: str, url: str, seed: int, engine: list[str]) -> Player:
    address, options = parse_url(url)
    if "seed" not in options:
        url += f"{'&' if '?' in url else '?'}seed={seed % 2**32}"
    name = f"{options['bot']}@{address}" if "bot" in options else str(address)
    command = [*engine, f"--bot={REMOTE_BOT}", f"--model={game} {url}"]
    return Player(name, command, ours=True, bot=BotConfig(REMOTE_BOT))


def in_terms_of_options(message: str, player: Player) -> str:
    """Reword an engine's advice for one who sets a player up by ``--option``."""
    return message.replace("--model-option ", f"--option {player.name}:")


def player_named(players: Sequence[Player], name: str) -> Player:
    for player in players:
        if player.name == name:
            return player
    names = ", ".join(player.name for player in players)
    raise InputError(f"no player is named {quote(name)}; they are {names}")


def _is_submission(spec: str) -> bool:
    if os.path.isdir(spec):
        return os.path.isfile(os.path.join(spec, "main.py"))
    if os.path.isfile(spec) and is_archive(spec):  # a bundle with its own Python needs no host
        from entrant.protocol.archives import member_names

        return not any(name.endswith(MANIFESTS[-1]) for name in member_names(spec))
    return os.path.isfile(spec) and spec.lower().endswith(SUBMISSION_SUFFIXES)


def _submission_name(game: str, path: str) -> str:
    """Name a submission after its file, or after its folder if every submission has that file."""
    folder, name = os.path.split(os.path.abspath(path))
    usual = name in ("main.py", *submissions_of(game).scripts)
    return os.path.basename(folder) if usual else name.partition(".")[0] or name


def split_command(spec: str) -> list[str]:
    """Split a command into words as a shell would, but expand nothing."""
    try:
        words = _windows_words(spec) if sys.platform == "win32" else shlex.split(spec)
    except ValueError as error:
        raise InputError(f"{quote(spec)}: {str(error).lower()}") from None
    if not words:
        raise InputError("a player is empty")
    return words


def join_command(words: Sequence[str]) -> str:
    """Write words as a command, with the quotes that this system's shell understands."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _windows_words(spec: str) -> list[str]:
    """Split a Windows command line, where backslashes and apostrophes can be parts of a path."""
    words = []
    for as_posix, word, stray in _WINDOWS_WORD.findall(spec):
        if stray:
            raise ValueError("no closing quotation")
        words += shlex.split(as_posix) or [word.replace('"', "")]
    return words
