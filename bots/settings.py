"""Checks what a user asks of a built-in bot."""

from collections.abc import Collection, Mapping

from entrant.base.errors import InputError, quote
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model

MAX_SETTING = 10_000


def check_choices(
    config: BotConfig, game: str, bots: Collection[str], levels: Collection[str]
) -> None:
    if config.bot not in bots:
        known = ", ".join(bots)
        raise InputError(f"{quote(config.bot)} is not a {game} bot; use {known} or FILE.py:CLASS")
    if config.level not in levels:
        raise InputError(f"{quote(config.level)} is not a level; they are {', '.join(levels)}")


def with_settings(model: Model, defaults: Mapping[str, int], options: Mapping[str, str]) -> Model:
    """The model, keeping these search settings."""
    settings = search_settings(defaults, options)
    kept = {**model.get("search", {}), **{name: settings[name] for name in options}}
    return {**model, "search": kept} if options else model


def search_settings(defaults: Mapping[str, int], changes: Mapping[str, object]) -> dict[str, int]:
    """``defaults`` with the changes that a model file or ``--model-option`` asks for."""
    settings = dict(defaults)
    for name, value in changes.items():
        if name not in settings:
            raise InputError(f"{quote(name)} is not a setting; they are {', '.join(settings)}")
        text = str(value)
        if not (text.isdecimal() and len(text) < 10 and int(text) <= MAX_SETTING):
            raise InputError(f"{name} is a whole number up to {MAX_SETTING}, not {quote(value)}")
        settings[name] = int(text)
    return settings
