"""The first release's per-game commands, for ``base/old_names.py``. Nothing else imports this."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.games import BENCH
from entrant.arena.match_spec import MATCH, MatchSpec, Setups
from entrant.arena.players import Player
from entrant.arena.referee import Referee
from entrant.base import registry
from entrant.cli.arguments import add_options
from entrant.cli.match.arguments import add_game_arguments, spec_of
from entrant.cli.train import TRAINING
from entrant.cli.train.tune import add_tune
from entrant.training.tuning import TuningSpec

GAMES = {game: f"entrant.cli.{game}" for game in registry.GAMES.built_in}
OWN_FLAGS = {"nero": "entrant.cli.engine.nero"}
PLAY_GAMES = {"hive": (None, ("white", "black")), "gomoku": (None, ("black", "white"))}
REFEREE_GAMES = {"halite": import_module("entrant.cli.referee.halite")}
QUICK_GAMES, THOUGHTFUL_GAMES = (spec.arguments() for spec in BENCH.of("gomoku").arena_matches)


class GameCommands:
    def __init__(self, game: str) -> None:
        self.game, self._rules = game, (rules := MATCH.of(game))
        self.DIALECTS, self.SEATS = rules.dialects, rules.seats
        self.MOVE_SECONDS = rules.move_seconds

    def add_match_arguments(self, parser: ArgumentParser) -> None:
        add_options(parser, self._rules.options)

    def make_referee(self, args: Namespace, clock: Clock) -> Referee[Any]:
        return self._rules.referee(self._spec(args), clock, getattr(args, "entrants", ()))

    def make_setups(self, args: Namespace) -> Setups:
        return self._rules.setups(self._spec(args))

    def check_setup(self, args: Namespace, setup: str) -> str:
        return self._rules.check_setup(self._spec(args), setup)

    def add_bench_arguments(self, parser: ArgumentParser) -> None:
        add_options(parser, BENCH.of(self.game).options)

    def bench(self, args: Namespace, peer: Player | None) -> dict[str, Any]:
        return BENCH.of(self.game).run(vars(args), peer)

    def add_train_arguments(self, parser: ArgumentParser) -> None:
        parser.set_defaults(game=self.game)
        TRAINING.of(self.game).add_methods(parser)

    def _spec(self, args: Namespace) -> MatchSpec:
        return MatchSpec.of(self.game, (), vars(args))


HIVE, GOMOKU, HALITE, KORE, NERO = map(GameCommands, GAMES)


def game_parsers(
    parser: ArgumentParser, others: Mapping[str, Callable[[ArgumentParser], None]] | None = None
) -> Iterator[tuple[ArgumentParser, GameCommands]]:
    subparsers = parser.add_subparsers(dest="game", required=True)
    for commands in map(GameCommands, GAMES):
        subparser = subparsers.add_parser(commands.game, description=parser.description)
        subparser.set_defaults(commands=commands)
        yield subparser, commands
    for word, fill_in in (others or {}).items():
        fill_in(subparsers.add_parser(word, description=parser.description))


def add_playing_arguments(parser: ArgumentParser, commands: Any) -> None:
    add_game_arguments(parser, commands.game)


def clock_of(args: Namespace) -> Clock:
    return spec_of(args).time_control()


def require_plain_clock(args: Namespace) -> None:
    spec_of(args).require_plain_clock()


def add_imitation_methods(add_method: Callable[..., ArgumentParser], commands: object) -> None:
    import_module("entrant.cli.train.halite.imitation").add_imitation(add_method)


def add_methods(
    game_parser: ArgumentParser, self_play: Callable[[Namespace], Any] | None = None
) -> Callable[..., ArgumentParser]:
    def flags(spec: TuningSpec) -> Namespace:
        return Namespace(**vars(spec.match), **spec.match.game_options, **spec._asdict())

    if self_play is None:
        return add_tune(game_parser)
    return add_tune(game_parser, lambda spec: self_play(flags(spec)))
