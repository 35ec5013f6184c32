"""The contract for a game's side of making and checking a bundle, and the part that loads it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from entrant.arena.referee import Referee
from entrant.base.errors import InputError
from entrant.base.registry import Part
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.build.making.models import model_files
from entrant.build.targets import Target


class TrialGame(NamedTuple):
    """Describes one game that tries a bundle, which has the first seat."""

    name: str
    referee: Referee[Any]
    setup: str
    move_seconds: float  # the limit
    endings: tuple[str, ...] = ()  # of the names of executables that are meant for this game


class Bundling:
    """Says how a game's bundles are named, tried and checked, whatever their contest."""

    executable = "{}"  # with the entry's name filled in
    script: str | None = None  # the first file of a bot that is a whole program
    starter = "script_entry.py"  # packed as ``script`` where the game's host plays for such a bot
    text_models = False  # whether its own bots' models are all text or ONNX
    flags: tuple[str, ...] = ()  # with which its engine plays over pipes
    opponent: tuple[str, ...] = ("--bot=random",)  # the flags of an engine that answers at once
    self_play: bool = False  # whether copies of a bundle fill the other seats, and not our engine
    probes: tuple[str, ...] = ()  # the conformance checks that a bundle must pass too
    start_seconds = 30.0
    most_stderr = 0  # bytes; 0 is no limit
    chatter: str | None = None  # if only some lines may reach stdout, a pattern for them

    @property
    def prefix(self) -> str:
        """What the names of the game's executables begin with. It may be empty."""
        return self.executable.partition("{")[0]

    def check_games(self, move_seconds: float | None) -> Sequence[TrialGame]:
        """List the whole games of a check. ``move_seconds`` replaces their own time for a move."""
        raise NotImplementedError

    def dry_run_games(self, models: Sequence[str]) -> Sequence[TrialGame]:
        """List short games in which a bot with these ``--model`` flags loads all that it will."""
        raise NotImplementedError

    def entry_for(self, trial: TrialGame, entry: str, names: Sequence[str]) -> str:
        """Pick among a bundle's files the one that plays this game, if not the usual ``entry``."""
        return entry

    def pack_models(
        self, texts: Sequence[str], config: BotConfig, target: Target
    ) -> tuple[Mapping[str, bytes], BotConfig]:
        """Return the files for the user's ``--model`` flags, and the bot that names one of them."""
        if len(texts) > 1:
            raise InputError("this game takes one --model")
        text = self.text_models and not is_class_spec(config.bot)
        files = model_files(texts[0], text=text) if texts else {}
        return files, config._replace(model=next(iter(files), None))


BUNDLE = Part("bundle", Bundling, "entrant.build.bundling.{}", "bundles")
