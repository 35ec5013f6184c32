"""Halite III over msgpack-RPC."""

from collections.abc import Mapping
from typing import Any

from entrant.base.errors import IllegalMoveError, reading
from entrant.bots.interface import BotConfig, GameResult, result_for
from entrant.engines.halite.constants import DEFAULTS, PLAYER_COUNTS, require_simulated
from entrant.engines.halite.pieces import Dropoff, Ship
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State
from entrant.protocol.halite.endings import ending_of, points_of
from entrant.protocol.halite.frames import FrameReader
from entrant.protocol.halite.server import ALL_STAY, checked_orders
from entrant.protocol.rpc.fields import SEED, Field, read_size, require_known
from entrant.protocol.rpc.table import (
    Question,
    SimultaneousTable,
    TableMaker,
    View,
    require_agreement,
)

OPTIONS = {
    "seats": Field(2, (int,), PLAYER_COUNTS),
    "size": Field(None, (int, list)),
    "constants": Field({}, (dict,)),
    "position": Field(None, (dict,)),
    "seed": SEED,
}


def view_of(state: State) -> View:
    ranks = state.ranks() if state.over else None
    return {
        "over": state.over,
        "seats": len(state.players()),
        "winner": ranks and ranks.index(1),
        "ranks": ranks,
        "turn": state.turn,
        "seed": state.seed,
        "constants": state.constants,
        "halite": state.halite(),
        "players": [
            {"shipyard": player.shipyard, "bank": player.bank, "score": player.score}
            for player in state.players()
        ],
        "ships": [ship._asdict() for ship in state.ships()],
        "dropoffs": [dropoff._asdict() for dropoff in state.dropoffs()],
    }


def read_view(view: Any) -> State:
    with reading("the position"):
        players, seed = view["players"], SEED.read("seed", view.get("seed"))
        shipyards = [player["shipyard"] for player in players]
        state = State(view["halite"], shipyards, view.get("constants"), seed=seed)
        require_simulated(state.constants)
        return state.arrange(
            view["turn"],
            [player["bank"] for player in players],
            [Ship(**ship) for ship in view["ships"]],
            [Dropoff(**dropoff) for dropoff in view["dropoffs"]],
        )


class HaliteTable(SimultaneousTable):
    game = "halite"

    def __init__(self, state: State) -> None:
        self._state = state
        self.seats = self.bot_count = len(state.players())

    @property
    def over(self) -> bool:
        return self._state.over

    def observe(self) -> View:
        return view_of(self._state)

    def result(self, seat: int) -> GameResult[State]:
        state = self._state.copy()
        state.me = seat
        return result_for(seat, points_of(state), ending_of(state), state)

    def checked(self, seat: int, action: Any) -> str:
        self._state.me = seat
        return checked_orders(self._state, ALL_STAY if action is None else action)

    def step(self, actions: list[Any]) -> None:
        self._state.step(actions)

    def question(self, seat: int) -> Question:
        return _question(self._state.copy(), seat)

    def question_about(self, position: Any, seat: int) -> Question:
        return _question(read_view(position), seat)


def _question(state: State, seat: int) -> Question:
    if state.over:
        raise IllegalMoveError("the game is over in that position")
    state.me = seat
    return Question(state.copy(), ALL_STAY, lambda orders: checked_orders(state, orders))


def open_table(options: Mapping[str, Any], config: BotConfig) -> HaliteTable:
    require_known(options["constants"], DEFAULTS, "constants")
    if options["position"] is not None:
        table = HaliteTable(read_view(options["position"]))
        require_agreement(options, OPTIONS, "seats", table.seats)
        return table
    size = None if options["size"] is None else read_size(options["size"])
    return HaliteTable(new_game(options["seed"], options["seats"], size, options["constants"]))


def position_of(state: State) -> tuple[View, int]:
    return view_of(state), state.me


def read_reported(text: str) -> Question:
    reader = FrameReader(map(str.strip, text.split("\n")))
    reader.read_frame()  # the opening
    state = reader.read_frame()
    return _question(state, state.me)


def state_of(position: Any, seat: int) -> State:
    state = read_view(position)
    state.me = seat
    if position.get("over"):
        state.halt(position.get("ranks"))
    return state


TABLE = TableMaker(OPTIONS, open_table, position_of, read_reported, state_of)
