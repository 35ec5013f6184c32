"""Each game's bots, imported only when asked for."""

import os
from importlib import import_module
from typing import Any, Protocol, cast

from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import Model
from entrant.bots.user import is_class_spec, load_user_bot

GAMES = {
    "hive": "entrant.bots.hive.catalogue",
    "gomoku": "entrant.bots.gomoku.catalogue",
    "halite": "entrant.bots.halite.catalogue",
    "kore": "entrant.bots.kore.catalogue",
    "nero": "entrant.bots.nero.catalogue",
}


class Catalogue(Protocol):
    """What a module in ``GAMES`` provides."""

    BOTS: tuple[str, ...]
    DEFAULT_MODEL: str  # a path

    def make_builtin(self, config: BotConfig) -> Bot[Any, Any]: ...

    def load_model(self, path: str) -> Model:
        """Read and check a JSON model or another program's file.

        It and ``describe_model`` may take the model's options as well. A catalogue that writes
        other programs' files has ``EXPORTS``, which ``model_files`` explains.
        """

    def describe_model(self, path: str) -> dict[str, object]:
        """Check any file that ``--model`` takes, and say what it holds.

        The ``search`` of a turn-based game's JSON model has the settings that can be tuned.
        """


# What a player's file may end in, beyond every game's suffixes.
MORE_SUFFIXES = {"nero": (".txt", ".pop")}
# Games whose catalogue loads users' classes too, since not all of those are bots.
OWN_CLASSES = ("nero",)


def file_stem(path: str) -> str:
    """The name that a model or a program goes by."""
    return os.path.splitext(os.path.basename(path).removesuffix(".gz"))[0]


def catalogue(game: str) -> Catalogue:
    return cast(Catalogue, import_module(GAMES[game]))


def make_bot(game: str, config: BotConfig) -> Bot[Any, Any]:
    """Build the bot, or raise InputError with the reason why it cannot play."""
    if is_class_spec(config.bot) and game not in OWN_CLASSES:
        return load_user_bot(config)
    return catalogue(game).make_builtin(config)
