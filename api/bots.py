"""Makes bots, and states to show them."""

import os
from collections.abc import Mapping
from typing import Any

from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.base.options import checked_value, integer, text_of, whole_number
from entrant.bots import games
from entrant.bots.interface import Bot, BotConfig, start_game
from entrant.bots.strength import parse_strength
from entrant.bots.user import config_of
from entrant.protocol.rpc.fields import read_fields
from entrant.protocol.rpc.table import TABLE, TurnBasedTable


def make_bot(
    game: str,
    bot: str | type[Any] = "default",
    *,
    model: str | os.PathLike[str] | None = None,
    model_options: Mapping[str, object] | None = None,
    level: str = "Max",
    strength: int | None = None,
    seed: int | None = None,
    threads: int = 1,
    hash_mb: int = 32,
) -> Bot[Any, Any]:
    """Make a bot in this process, ready for its first game.

    ``bot`` is a built-in name, a class, ``file.py:Class`` or ``package.module:Class``. The keywords
    are the flags of ``entrant engine``, and ``hash_mb`` is in megabytes. Raises InputError for a
    bot or a model that does not fit. A class gets ``model_options`` as its keyword arguments.
    A ``strength`` from 0 to 100 takes the place of the ``level``. No ``seed`` is the seed 0, except
    that a bot below full strength then varies its games.

    A search goes on until a limit of its ``Turn``, so give it one:

    >>> from entrant.api import Turn
    >>> board = new_game("gomoku", position="h8a1i8a3j8a5k8g8")
    >>> make_bot("gomoku").choose(board, Turn(seconds=0.5))
    '11,7'
    """
    config = checked_config(bot, model, model_options, 0 if seed is None else seed)._replace(
        threads=checked_value("threads", whole_number(1, MAX_THREADS), threads),
        hash_mb=checked_value("hash_mb", whole_number(1, MAX_HASH_MB), hash_mb),
        level=str(level).capitalize(),
        strength=None if strength is None else checked_value("strength", parse_strength, strength),
        varies=seed is None,
    )
    made = games.make_bot(game, config)
    start_game(made)
    return made


def new_game(game: str, **options: object) -> Any:
    """Return the start of a game, as the bot in its first seat is shown it.

    The options are those of the server's ``open``, such as ``variant``, ``size``, ``position`` and
    ``seed``. docs/reference/own-bots.md describes each game's state.

    >>> new_game("hive", variant="Base+M").legal_moves()
    ['wS1', 'wB1', 'wG1', 'wA1', 'wM']
    """
    maker = TABLE.of(game)
    plain = {key: list(each) if isinstance(each, tuple) else each for key, each in options.items()}
    given = read_fields(plain, maker.options, f"options of {game}")
    table = maker.open_table(given, BotConfig())
    return table.board if isinstance(table, TurnBasedTable) else table.question(0).state


def checked_config(
    bot: object,
    model: str | os.PathLike[str] | None,
    model_options: Mapping[str, object] | None,
    seed: int,
) -> BotConfig:
    """Describe a bot that is named, or given as a class or an object, by values from Python."""
    named = bot is None or isinstance(bot, str | os.PathLike)
    return (BotConfig(str(bot)) if named else config_of(bot))._replace(
        model=None if model is None else os.fspath(model),
        model_options={key: text_of(value) for key, value in (model_options or {}).items()},
        seed=checked_value("seed", integer, seed),
    )
