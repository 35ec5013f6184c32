"""What each target takes, and its contest's limits."""

from typing import NamedTuple

from entrant.base.errors import InputError

MB, MIB = 10**6, 1 << 20
WINDOWS, LINUX = "windows", "linux"
ZIP, TAR = ".zip", ".tar.gz"
OURS = "_bundle"  # the folder, beside the user's files, that holds everything else
MANIFEST = f"{OURS}/bundle.json"


class Target(NamedTuple):
    name: str
    game: str | None  # None takes any
    system: str
    suffix: str = ZIP
    script: str | None = None  # what the contest's own Python runs; without it, ours is packed
    in_folder: bool = False  # everything lies in one folder, not at the archive's root
    most_bytes: int = 0  # 0 is no limit
    most_memory: int = 0
    installs: bool = False  # whether it runs an install.sh first
    provided: tuple[str, ...] = ()  # packages that are there already
    pythons: tuple[str, ...] = ()  # for which packages are packed, unless the user says


_ALL = (
    # The rule says "8 MB". Read as millions of bytes, it is safe either way.
    Target("gomocup", "gomoku", WINDOWS, most_bytes=8 * MB, most_memory=350 * MIB),
    Target(
        "kaggle",
        "kore",
        LINUX,
        TAR,
        "main.py",
        most_bytes=100 * MIB,
        most_memory=6656 * MIB,
        provided=("kaggle-environments", "numpy"),
        pythons=("3.11", "3.12", "3.13"),
    ),
    Target(
        "halite",
        "halite",
        LINUX,
        ZIP,
        "MyBot.py",
        most_bytes=20 * MIB,
        most_memory=1024 * MIB,
        installs=True,
    ),
    Target("windows", None, WINDOWS, in_folder=True),
    Target("linux", None, LINUX, in_folder=True),
)
TARGETS = {target.name: target for target in _ALL}


def target_for(game: str, name: str) -> Target:
    if TARGETS[name].game not in (None, game):
        fitting = ", ".join(target.name for target in _ALL if target.game in (None, game))
        raise InputError(f"the target {name} is for {TARGETS[name].game}; {game} takes {fitting}")
    return TARGETS[name]


def contest_of(game: str) -> Target | None:
    return next((target for target in _ALL if target.game == game), None)


def size_text(count: int) -> str:
    return f"{count / MB:.2f} MB"


def limit_text(count: int) -> str:
    return f"{count // MB} MB" if count % MB == 0 else f"{count // MIB} MiB"
