"""The files and the JSON result that the official ``halite`` program leaves after a game."""

import os
import time
from collections.abc import Callable
from itertools import count

from entrant.arena.halite.game import Game
from entrant.base.errors import InputError
from entrant.base.files import make_folder, write_atomically
from entrant.protocol.halite.recorder import ENGINE_VERSION, Json

MAP_TYPE = "fractal"


class OutputFolder:
    """Names and writes a game's files, in the working folder if their own cannot be written."""

    def __init__(self, folder: str, game: Game, warn: Callable[[str], None]) -> None:
        state = game.recorder.state
        self._folder = folder
        self._warn = warn
        self._stamp = "{}-{}-{}-{}".format(
            time.strftime("%Y%m%d-%H%M%S%z"), state.seed, *state.size
        )

    def put(self, prefix: str, suffix: str, content: str | bytes) -> str:
        try:
            return self._write(prefix, suffix, content)
        except InputError as error:
            if self._folder == os.curdir:
                raise
            self._warn(f"{error}; using the working folder")
            self._folder = os.curdir
            return self._write(prefix, suffix, content)

    def _write(self, prefix: str, suffix: str, content: str | bytes) -> str:
        """Write a file under a name that is not taken, and return its path.

        Two games on one map may end in the same second, and neither file may be lost.
        """
        make_folder(self._folder)
        for copy in count(1):
            name = f"{prefix}-{self._stamp}{f'_{copy}' if copy > 1 else ''}{suffix}"
            path = os.path.join(self._folder, name)
            try:
                open(path, "x").close()
                break
            except FileExistsError:
                continue
            except OSError as error:
                raise InputError(f"{path}: cannot write: {error.strerror}") from None
        write_atomically(path, content, durable=False)
        return path


def game_result(game: Game) -> Json:
    """Build the official JSON result of a game, still without the paths of its files."""
    state = game.recorder.state
    places = enumerate(zip(state.ranks(), state.players(), strict=True))
    return {
        "error_logs": {},
        "execution_time": game.milliseconds,
        "final_snapshot": _snapshot(game),
        "map_generator": MAP_TYPE,
        "map_height": state.size[1],
        "map_seed": state.seed,
        "map_total_halite": game.recorder.total_halite,
        "map_width": state.size[0],
        "stats": {str(n): {"rank": rank, "score": player.score} for n, (rank, player) in places},
        "terminated": {},
    }


def _snapshot(game: Game) -> str:
    state = game.recorder.state
    fields = [
        ENGINE_VERSION,
        ",".join(map(str, (MAP_TYPE, *state.size, game.recorder.map_players, state.seed))),
        "".join(f"{amount}," for row in state.halite() for amount in row),
    ]
    for number, player in enumerate(state.players()):
        ports = "".join(f"{port.id}-{port.x}-{port.y}," for port in state.dropoffs(number))
        ships = "".join(f"{s.id}-{s.x}-{s.y}-{s.cargo}," for s in state.ships(number))
        fields += [str(number), str(player.bank), "{}-{},".format(*player.shipyard) + ports, ships]
    return ";".join(fields) + ";"
