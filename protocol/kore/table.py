"""Kore over msgpack-RPC."""

from collections.abc import Mapping
from typing import Any

from entrant.base.errors import IllegalMoveError, InputError, reading
from entrant.bots.interface import BotConfig, GameResult, result_for
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.configuration import PLAYER_COUNTS, complete
from entrant.engines.kore.game import DONE, Game
from entrant.engines.kore.state import State
from entrant.protocol.channel import PeerError
from entrant.protocol.kore.lines import parse_reply, read_turns
from entrant.protocol.rpc.fields import SEED, Field, require_known
from entrant.protocol.rpc.table import (
    Question,
    SimultaneousTable,
    TableMaker,
    View,
    require_agreement,
)

OPTIONS = {
    "seats": Field(2, (int,), PLAYER_COUNTS),
    "configuration": Field({}, (dict,)),
    "position": Field(None, (dict,)),
    "seed": SEED,
}


def view_of(state: State) -> View:
    """Return the fields of Kaggle's observation that all players share, and the configuration."""
    observation = state.observation()
    shared = {key: observation[key] for key in ("step", "kore", "players")}
    return {**shared, "configuration": state.configuration}


def read_view(view: Any) -> State:
    with reading("the position"):
        return State(view, view.get("configuration"))


class KoreTable(SimultaneousTable):
    game = "kore"

    def __init__(self, state: State) -> None:
        self._game = Game(state)
        if not state.steps_left:
            self._game.statuses = [DONE] * len(state.banks())
        self.seats = self.bot_count = len(state.banks())

    @property
    def over(self) -> bool:
        return self._game.over

    def observe(self) -> View:
        game, points = self._game, self._game.points()
        return {
            "over": self.over,
            "seats": self.seats,
            "winner": points.index(1) if self.over and 1 in points else None,
            "statuses": game.statuses,
            "rewards": game.rewards,
            **view_of(game.state),
        }

    def result(self, seat: int) -> GameResult[State]:
        state = self._game.state.copy()
        state.me = seat
        return result_for(seat, self._game.points(), self._game.ending(), state)

    def checked(self, seat: int, action: Any) -> dict[str, str]:
        if isinstance(action, str):
            try:
                action = parse_reply(action)
            except PeerError as error:
                raise IllegalMoveError(f"it {error}") from None
        self._game.state.me = seat
        return self._game.state.check({} if action is None or action == [] else action)

    def step(self, actions: list[Any]) -> None:
        self._game.step(actions)

    def question(self, seat: int) -> Question:
        return _question(self._game.state.copy(), seat)

    def question_about(self, position: Any, seat: int) -> Question:
        return _question(read_view(position), seat)


def _question(state: State, seat: int) -> Question:
    if not state.steps_left:
        raise IllegalMoveError("the game is over in that position")
    state.me = seat
    return Question(state.copy(), {}, state.check)


def open_table(options: Mapping[str, Any], config: BotConfig) -> KoreTable:
    configuration = options["configuration"]
    require_known(configuration, [*complete({}), "randomSeed"], "keys of a configuration")
    if options["position"] is not None:
        table = KoreTable(read_view(options["position"]))
        require_agreement(options, OPTIONS, "seats", table.seats)
        return table
    seed = SEED._replace(default=options["seed"]).read(
        "randomSeed", configuration.get("randomSeed")
    )
    return KoreTable(new_board(seed, options["seats"], configuration))


def position_of(state: State) -> tuple[View, int]:
    return view_of(state), state.me


def read_reported(text: str) -> Question:
    for _, request in read_turns(map(str.strip, text.split("\n"))):
        state = State(*request.frame)
        return _question(state, state.me)
    raise InputError("it is empty")


def state_of(position: Any, seat: int) -> State:
    state = read_view(position)
    state.me = seat
    return state


TABLE = TableMaker(OPTIONS, open_table, position_of, read_reported, state_of)
