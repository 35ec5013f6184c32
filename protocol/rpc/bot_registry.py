"""The bots that clients may pick by name. Only the server's operator can name a file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from entrant.base.errors import InputError, quote
from entrant.base.registry import GAMES
from entrant.bots.games import catalogue, make_bot
from entrant.bots.interface import BotConfig
from entrant.bots.strength import FULL_STRENGTH
from entrant.bots.user import is_class_spec
from entrant.protocol.rpc.fields import Field, Fields, read_fields
from entrant.protocol.rpc.table import TABLE, Table


class BotRegistry:
    def __init__(self, base: BotConfig) -> None:
        """Start with only the built-in bots.

        ``base`` has the threads and the hash size of every bot, and users' bots' seed.
        """
        self._base = base
        self._added: dict[str, dict[str, BotConfig]] = {game: {} for game in TABLE.games()}

    def add(self, game: str, name: str, **choices: Any) -> None:
        """Offer a bot, and load it once to check it. ``choices`` are fields of a BotConfig.

        The first bot that is added to a game plays when a client names none.
        """
        game = self._game(game)
        if name in self._added[game]:
            raise InputError(f"two {game} bots are named {quote(name)}; use GAME:NAME=")
        config = self._base._replace(**choices)
        make_bot(game, config)
        self._added[game][name] = config

    def describe(self) -> dict[str, Any]:
        return {
            game: {
                "bots": list(self._bots(game)),
                "options": {name: field.describe() for name, field in self._fields(game).items()},
            }
            for game in self._added
        }

    def open(self, game: Any, given: Any) -> tuple[Table, BotConfig]:
        game = self._game("" if game is None else game)
        options = read_fields(given, self._fields(game), f"options of {game}")
        config = self._bots(game)[options["bot"]]._replace(
            level=options["level"].capitalize(),
            strength=options["strength"],
            varies=self._base.varies and (not given or given.get("seed") is None),
        )
        if not is_class_spec(config.bot):  # a user's module is loaded, and seeded, only once
            config = config._replace(seed=options["seed"])
        with redact_paths(config):
            return TABLE.of(game).open_table(options, config), config

    def _game(self, name: Any) -> str:
        if isinstance(name, str) and name not in self._added and name in GAMES:
            TABLE.of(name)  # which says why it is not served
        return str(Field(None, (str,), list(self._added)).read("a game", name))

    def _bots(self, game: str) -> dict[str, BotConfig]:
        added = self._added[game]
        built_in = {name: self._base._replace(bot=name) for name in catalogue(game).bots}
        return {**added, **built_in, **added}

    def _fields(self, game: str) -> Fields:
        names = list(self._bots(game))
        shared = {
            "bot": Field(names[0], (str,), names),
            "level": Field(self._base.level, (str,)),
            "strength": Field(None, (int,), range(FULL_STRENGTH + 1)),
        }
        return {**TABLE.of(game).options, **shared}


@contextmanager
def redact_paths(config: BotConfig) -> Iterator[None]:
    """Remove the server's paths from an error, before a client is told it."""
    try:
        yield
    except InputError as error:
        message = str(error)
        user_source = config.bot.rpartition(":")[0]
        for path in filter(None, (config.model, user_source)):
            message = message.replace(path, "the bot's file")
        raise type(error)(message) from None


def redacted(text: str, config: BotConfig) -> str:
    """Leave only the files' names in a traceback, and drop the folders of the bot's own files."""
    text = re.sub(r'(?<=File ")[^"\n]*[/\\]', "", text)
    for path in filter(None, (config.model, config.bot.rpartition(":")[0])):
        folder = os.path.dirname(os.path.abspath(path))
        if os.path.dirname(folder) != folder:
            text = text.replace(folder + os.sep, "")
    return text
