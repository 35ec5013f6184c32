"""Which boards a bot can play on."""

from collections.abc import Iterable
from contextlib import suppress

from entrant.base.errors import InputError
from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point

USUAL_SIDE = 15


def require_fit(bot: object, config: BotConfig, size: Point) -> None:
    """Raise InputError if a built-in bot's net is for another board. A user's is not asked."""
    if not is_class_spec(config.bot) and (check := getattr(bot, "check_size", None)):
        check(size)


def fitting_size(configs: Iterable[BotConfig]) -> Point:
    """Return the usual size, or else the smallest square that all these bots' nets fit."""
    bots = []
    for config in configs:
        if config.model and not is_class_spec(config.bot):
            with suppress(InputError):  # whoever starts the bot reports that
                bots.append((make_bot("gomoku", config), config))
    for side in USUAL_SIDE, *SIZES:
        with suppress(InputError):
            for bot, config in bots:
                require_fit(bot, config, (side, side))
            return side, side
    return USUAL_SIDE, USUAL_SIDE
