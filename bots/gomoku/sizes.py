"""Which boards a bot can play on."""

from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.engines.gomoku.notation import Point


def require_fit(bot: object, config: BotConfig, size: Point) -> None:
    """Raise InputError if a built-in bot's net is for another board. A user's is not asked."""
    if not is_class_spec(config.bot) and (check := getattr(bot, "check_size", None)):
        check(size)
