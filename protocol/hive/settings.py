"""The options that entrant's Hive engine offers, and the bot that they select."""

from collections.abc import Callable

from entrant.base.errors import InputError, printable, quote
from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.bots.hive.catalogue import CATALOGUE
from entrant.bots.interface import BotConfig
from entrant.bots.strength import FULL_STRENGTH, LEVELS, with_gui_strength
from entrant.bots.user import is_class_spec
from entrant.protocol.hive.options import BoolOption, EnumOption, IntOption, Option

MAX_LINES = 1000  # more than any position has moves
BOOK_MARGIN = "20"  # the setting ``book`` under the option OwnBook


class Settings:
    """Holds the engine's options.

    The defaults are those of the command line, so that a GUI's reset returns to them.
    """

    def __init__(self, config: BotConfig) -> None:
        self._start = config
        self._start_name = printable(config.model or config.bot).replace(";", "?")
        self.level = EnumOption("Level", config.level, list(LEVELS))
        strength = FULL_STRENGTH if config.strength is None else config.strength
        self.strength = IntOption("Strength", strength, 0, FULL_STRENGTH)
        self.model = EnumOption(
            "Model", self._start_name, CATALOGUE.bots, open_ended=not config.for_client
        )
        self.threads = IntOption("Threads", config.threads, 1, MAX_THREADS)
        self.hash_mb = IntOption("HashSizeMB", config.hash_mb, 1, MAX_HASH_MB)
        self.ponder = BoolOption("Ponder", False)
        self.report = BoolOption("ReportIntermediateBestMoves", False)
        self.repetition_draws = BoolOption("RepetitionDraw", False)
        self.queen_first = BoolOption("QueenFirst", False)
        self.overhead_ms = IntOption("MoveOverheadMs", 5, 0, 10_000)
        self.multi_pv = IntOption("MultiPV", 1, 1, MAX_LINES)
        self.report_win_rate = BoolOption("ReportWinRate", False)
        self.own_book = BoolOption("OwnBook", config.model_options.get("book", "0") != "0")
        self.all: list[Option] = [
            self.level,
            self.model,
            self.threads,
            self.hash_mb,
            self.ponder,
            self.report,
            self.repetition_draws,
            self.overhead_ms,
            self.queen_first,
            self.strength,
            self.multi_pv,
            self.report_win_rate,
            self.own_book,
        ]

    def named(self, name: str) -> Option:
        for option in self.all:
            if option.name.lower() == name.lower():
                return option
        raise InputError(f"{quote(name)} is not an option; 'options' lists them")

    def bot_config(self) -> BotConfig:
        config = self._start
        if self.model.value in CATALOGUE.bots and self.model.value != self._start_name:
            config = BotConfig(bot=self.model.value, seed=config.seed, varies=config.varies)
        elif self.model.value != self._start_name:
            config = BotConfig(model=self.model.value, seed=config.seed, varies=config.varies)
        elif is_class_spec(config.bot):  # the search options mean nothing to a user's class
            return config
        if self.own_book.value != (config.model_options.get("book", "0") != "0"):
            margin = BOOK_MARGIN if self.own_book.value else "0"
            config = config._replace(model_options={**config.model_options, "book": margin})
        return with_gui_strength(config, self.strength.value)._replace(
            level=self.level.value, threads=self.threads.value, hash_mb=self.hash_mb.value
        )


def option_checks() -> dict[str, Callable[[str], object]]:
    """Give what checks each option, but for those that a match sets as the engine's flags."""
    settings = Settings(BotConfig())
    flags = settings.level, settings.strength, settings.threads
    return {option.name.lower(): option.set for option in settings.all if option not in flags}
