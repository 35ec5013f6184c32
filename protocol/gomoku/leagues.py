"""A model for each rule and size: a ``.leagues`` file, which stands where a model would."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from entrant.base import formats
from entrant.base.errors import InputError, quote, reading
from entrant.base.settings_file import read_settings
from entrant.base.unread import warn_of_unknown
from entrant.bots.games import make_bot
from entrant.bots.gomoku.sizes import require_fit
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.user import is_class_spec
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import Point
from entrant.protocol.gomoku.rules import RULE_CODES

SUFFIX = ".leagues"
FORMAT = "entrant-leagues"
ALL = "all"


class Entry(NamedTuple):
    model: str  # a path, from the file's own folder
    options: Mapping[str, str]


def parse_key(text: str) -> str:
    """Read a league's key, ``RULE``, ``SIZE``, ``RULE-SIZE`` or ``all``, into its proper form."""
    found = re.fullmatch(r"([a-z-]*?)[-_:,]?(?:([0-9]{1,3})(?:x\2)?)?", text.strip().lower())
    rule, side = found.groups("") if found else ("", "")
    if rule == ALL and not side:
        return ALL
    if not (rule or side) or (rule and rule not in RULE_CODES) or (side and int(side) not in SIZES):
        raise InputError(
            f"{quote(text)} is not RULE, SIZE or RULE-SIZE, with a rule among "
            f"{', '.join(RULE_CODES)} and a size from {SIZES[0]} to {SIZES[-1]}"
        )
    return "-".join(filter(None, [rule, side and str(int(side))]))


def rule_and_side(key: str) -> tuple[str | None, int | None]:
    """Split a league's key, in proper form, into its rule and its board's side."""
    rule = key.rstrip("0123456789")
    side = key.removeprefix(rule)
    return (None if key == ALL else rule.rstrip("-") or None), (int(side) if side else None)


def table_text(table: Mapping[str, Entry]) -> str:
    leagues = {key: entry._asdict() for key, entry in table.items()}
    return json.dumps(
        {"format": FORMAT, "version": formats.LEAGUES.version, "leagues": leagues}, indent=1
    )


def league_configs(config: BotConfig) -> dict[str, BotConfig]:
    """Read each league's bot from a ``.leagues`` file. Any other model gives no leagues."""
    path = config.model or ""
    if not path.lower().endswith(SUFFIX):
        return {}
    fields = read_settings(path)
    with reading(path):
        fields = formats.LEAGUES.upgrade(fields if fields.get("format") == FORMAT else {})
        if not fields["leagues"]:
            raise InputError("it names no league")
        warn_of_unknown(path, fields, ("format", "version", "leagues"))
        for key, entry in fields["leagues"].items():
            warn_of_unknown(f"{path}: league {quote(key)}", entry.keys(), Entry._fields)
        return {
            parse_key(key): config._replace(
                model=os.path.join(os.path.dirname(path), entry["model"]),
                model_options={**entry.get("options", {}), **config.model_options},
            )
            for key, entry in fields["leagues"].items()
        }


class Leagues:
    """Finds the bot for a game. Only one is kept, since each may fill the memory."""

    def __init__(self, config: BotConfig) -> None:
        self._configs = league_configs(config)
        self._plain = BotConfig(
            seed=config.seed, level=config.level, strength=config.strength, varies=config.varies
        )
        self._unfit: set[tuple[str | None, Point]] = set()
        self._load(next(iter(self._configs.values()), config))
        if is_class_spec(config.bot):
            self._plain = config._replace(model=None)

    def require_size(self, size: Point) -> None:
        """Raise InputError if there is just one model, and it does not fit this board."""
        if not self._configs:
            self._check_size(size)

    def choose(self, rule: str, size: Point) -> None:
        """Switch to the most specific model that fits the board, or else to the default bot."""
        if not self._configs:
            return
        side = size[0] if size[0] == size[1] else None
        for key in f"{rule}-{side}", rule, str(side), ALL:
            config = self._configs.get(key)
            if config and (config.model, size) not in self._unfit:
                self._change(config)
                try:
                    self._check_size(size)
                    return
                except InputError:
                    self._unfit.add((config.model, size))
        self._change(self._plain)

    def _check_size(self, size: Point) -> None:
        require_fit(self.bot, self.config, size)

    def _change(self, config: BotConfig) -> None:
        if config != self.config:
            self._load(config)

    def _load(self, config: BotConfig) -> None:
        self.bot: Bot[Any, Any] = make_bot("gomoku", config)
        self.config = config
