"""Each game's side of making and checking a bundle, imported only when asked for."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from entrant.arena.referee import Referee
from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig
from entrant.build.targets import Target

GAMES = {
    game: f"entrant.build.contests.{game}" for game in ("hive", "gomoku", "halite", "kore", "nero")
}


class Bout(NamedTuple):
    """One game, in which the bundle has the first seat."""

    name: str
    referee: Referee[Any]
    setup: str
    move_seconds: float  # the limit
    endings: tuple[str, ...] = ()  # of the names of executables that are meant for this game


class Contest:
    """A module in ``GAMES`` has one of these as ``CONTEST``."""

    executable = "{}"  # with the entry's name filled in
    script: str | None = None  # the first file of a bot that is a whole program
    flags: tuple[str, ...] = ()  # with which its engine plays over pipes
    opponent: tuple[str, ...] = ("--bot=random",)  # the flags of an engine that answers at once
    probes: tuple[str, ...] = ()  # the conformance checks that a bundle must pass too
    start_seconds = 30.0
    most_stderr = 0  # bytes; 0 is no limit
    chatter: str | None = None  # if only some lines may reach stdout, a pattern for them

    def bouts(self, move_seconds: float | None) -> Sequence[Bout]:
        """Whole games. ``move_seconds`` takes the place of their own time for a move."""
        raise NotImplementedError

    def rehearsals(self, models: Sequence[str]) -> Sequence[Bout]:
        """A few moves, in which a bot with these ``--model`` flags loads all that it ever will."""
        raise NotImplementedError

    def pack_models(
        self, texts: Sequence[str], config: BotConfig, target: Target
    ) -> tuple[Mapping[str, bytes], BotConfig]:
        """The files for the user's ``--model`` flags, and the bot that names one of them."""
        from entrant.build.making.models import model_files

        if len(texts) > 1:
            raise InputError("this game takes one --model")
        files = model_files(texts[0]) if texts else {}
        return files, config._replace(model=next(iter(files), None))


def contest(game: str) -> Contest:
    found: Contest = import_module(GAMES[game]).CONTEST
    return found
