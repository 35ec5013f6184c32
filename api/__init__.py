"""entrant's public Python API. docs/reference/python-api.md is its guide.

>>> from entrant import api
>>> api.play_match("gomoku", ["default", "random"], games=2, nodes=500)["players"][0]["wins"]
2
"""

from importlib import import_module
from typing import TYPE_CHECKING

from entrant.base.errors import (
    CheckFailedError,
    EngineError,
    EngineTerminatedError,
    EntrantError,
    IllegalMoveError,
    InputError,
    RulesError,
    RunError,
)
from entrant.base.registry import Game
from entrant.base.rules import Rules
from entrant.bots.interface import Bot, GameResult, Progress, Turn

if TYPE_CHECKING:
    from entrant.api.analysis import analyse, holding_moves, review_game, review_games
    from entrant.api.bots import make_bot, new_game
    from entrant.api.debugging import rerun
    from entrant.api.engines import Engine, Limit, PlayResult, open_engine
    from entrant.api.listing import GameInfo, games
    from entrant.api.matches import play_match
    from entrant.api.records import Record, read_record, read_records
    from entrant.arena.review import GameReview
    from entrant.bots.review import MoveReview
else:
    # A plug-in imports this package at each start of its engine, so the arena is loaded on demand.
    def __getattr__(name: str) -> object:
        if home := {"GameReview": "arena.review", "MoveReview": "bots.review"}.get(name):
            return getattr(import_module(f"entrant.{home}"), name)
        modules = "bots", "engines", "matches", "records", "analysis", "listing", "debugging"
        for module in modules * (name in __all__):
            found = getattr(import_module(f"{__name__}.{module}"), name, None)
            if getattr(found, "__module__", None) == f"{__name__}.{module}":
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Bot",
    "CheckFailedError",
    "Engine",
    "EngineError",
    "EngineTerminatedError",
    "EntrantError",
    "Game",
    "GameInfo",
    "GameResult",
    "GameReview",
    "IllegalMoveError",
    "InputError",
    "Limit",
    "MoveReview",
    "PlayResult",
    "Progress",
    "Record",
    "Rules",
    "RulesError",
    "RunError",
    "Turn",
    "analyse",
    "games",
    "holding_moves",
    "make_bot",
    "new_game",
    "open_engine",
    "play_match",
    "read_record",
    "read_records",
    "rerun",
    "review_game",
    "review_games",
]
