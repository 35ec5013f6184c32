"""The commands of the Gomocup protocol. Each succeeds, or leaves the game as it was."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.bots.interface import BotConfig, GameResult
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, parse_point, spell
from entrant.protocol.gomoku.block import Block
from entrant.protocol.gomoku.budget import Budget
from entrant.protocol.gomoku.exclusions import Exclusions
from entrant.protocol.gomoku.game import DEAD, MINE, THEIRS, Game
from entrant.protocol.gomoku.greeting import ABOUT
from entrant.protocol.gomoku.settings import Settings
from entrant.protocol.gomoku.thinker import Thinker
from entrant.protocol.host.handler import Emit, Request, Warn
from entrant.protocol.moves import result_on


class Call(NamedTuple):
    """One command in progress."""

    arguments: str
    block: Block
    request: Request
    emit: Emit


Command = Callable[[Call], list[str]]


class Session:
    """One manager's game and settings."""

    def __init__(self, config: BotConfig, warn: Warn) -> None:
        self.settings = Settings(config)
        self.budget = Budget(self.settings)
        self.thinker = Thinker(config, self.settings, self.budget, warn)
        self.for_client = config.for_client
        self.exclusions = Exclusions()
        self._last_played: Game | None = None  # the game as it stood after its own last move
        self.started: Game | None = None
        self.set_silently = False  # whether the game's "mine" only means the side to move
        self.to_ponder: Game | None = None  # the game as it stood after the last move
        self.result: GameResult[Board] | None = None  # if the last command ended the game
        self.commands: dict[str, Command] = {
            "about": self._about,
            "start": self._start,
            "rectstart": self._rectstart,
            "restart": lambda call: self._new_game(self.game.size, call),
            "info": self._info,
            "begin": lambda call: self.move_in(self.game, call),
            "turn": self._turn,
            "play": self._play,
            "takeback": self._takeback,
            "end": lambda call: [],  # the loop never passes it on
        }
        self.block_commands: dict[str, Command] = {
            "board": self._board,
            "swap2board": self._swap2board,
        }

    @property
    def game(self) -> Game:
        if self.started is None:
            raise InputError("there is no game yet; send START first")
        return self.started

    def position(self) -> tuple[Board, int]:
        """Return the board, with the side to move that the stones imply, and the engine's seat."""
        game, played = self.game, self._last_played
        mover = THEIRS if list(game.stones.values())[-1:] == [MINE] else MINE
        board = game.board(self.settings.rule, mover)
        # After a move by the user or an undo, Yixin-Board calls the side to move the engine's.
        pairs = list(zip(game.stones, played.stones, strict=False)) if played else []
        if played and pairs and all(point == earlier for point, earlier in pairs):
            return board, played.board(self.settings.rule).to_move
        return board, board.to_move if mover == MINE else 1 - board.to_move

    def move_in(
        self,
        game: Game,
        call: Call,
        lines: int = 1,
        skipped: Iterable[Point] = (),
        among: Sequence[str] = (),
    ) -> list[str]:
        """Search ``game`` for a move, play it, and make that game the current one."""
        board = game.board(self.settings.rule)
        paths = self.exclusions.paths_from(board) | {(point,) for point in skipped}
        move = self.thinker.move(board, call.request, call.emit, lines, among, paths)
        self._add(game, move, MINE)
        self.started, self.set_silently, self.to_ponder = game, False, game.copy()
        self._last_played = self.to_ponder
        return [move]

    def _add(self, game: Game, move: str, owner: int) -> None:
        rule, continuous = self.settings.rule, self.settings.continuous
        judged = self.thinker.player.takes_results and not (continuous or self.result)
        board = game.board(rule, owner) if judged else None
        game.add(move, owner, rule, continuous=continuous)
        if board is not None:
            seat = board.to_move if owner == MINE else 1 - board.to_move
            board.play(move)
            if board.over:
                self.result = result_on(board, seat, str(board.ending))

    def _about(self, call: Call) -> list[str]:
        return [ABOUT]

    def _start(self, call: Call) -> list[str]:
        numbers = _sizes(call.arguments, "START takes a size", most=2)
        self.settings.yixin |= len(numbers) == 2
        self.settings.original = len(numbers) == 2
        # Yixin-Board gives the columns first here, but the row first in every point.
        return self._new_game((numbers[-1], numbers[0]), call)

    def _rectstart(self, call: Call) -> list[str]:
        numbers = _sizes(call.arguments, "RECTSTART takes width,height", least=2, most=2)
        return self._new_game((numbers[0], numbers[1]), call)

    def _new_game(self, size: Point, call: Call) -> list[str]:
        game = Game(size)
        self.thinker.check_size(size)
        # Yixin-Board starts again for every position, and has its own command to clear the hash.
        if not (self.settings.yixin and self.started):
            self.thinker.player.new_game(call.request)
        self.started, self.set_silently = game, False
        self.budget.new_game()
        return ["OK"]

    def _info(self, call: Call) -> list[str]:
        key, *value = call.arguments.lower().split(None, 1) or [""]
        self.settings.set(key, "".join(value))
        if key == "time_left":
            self.budget.note_time_left()
        return []

    def _board(self, call: Call) -> list[str]:
        game = Game(self.game.size, call.block.stones())
        if self.settings.continuous and set(game.stones.values()) == {DEAD}:
            # qpiskvork marks every move so. Where a five has died, the other side's stones live.
            moves, game = Game.alternating(game.size, list(game.stones)), Game(game.size)
            for point, owner in moves.stones.items():
                self._add(game, spell(point), owner)
        return self.move_in(game, call)

    def _turn(self, call: Call) -> list[str]:
        game = self.game.copy()
        if self.set_silently and list(game.stones.values())[-1:] == [THEIRS]:
            game = game.swapped()
        self._add(game, call.arguments, THEIRS)
        return self.move_in(game, call)

    def _play(self, call: Call) -> list[str]:
        self._add(self.game, call.arguments, MINE)
        return [spell(parse_point(call.arguments))]

    def _takeback(self, call: Call) -> list[str]:
        self.game.take_back(call.arguments)
        return ["OK"]

    def _swap2board(self, call: Call) -> list[str]:
        game = Game.alternating(self.game.size, call.block.points())
        if len(game.stones) not in (0, 3, 5):
            raise InputError(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(game.stones)}")
        if not game.stones:
            return [" ".join(self.offer(call))]
        board = game.board(self.settings.rule)
        moves = (
            self.thinker.choose_side(board, call.request, call.emit, may_add=True) or ""
        ).split()
        for move, owner in zip(moves, (MINE, THEIRS), strict=False):
            self._add(game, move, owner)
        # After a swap or two more stones, a TURN can only be a move by white.
        self.started = game if len(moves) == 1 else game.swapped()
        return [" ".join(moves) or "SWAP"]

    def offer(self, call: Call) -> list[str]:
        """Open a Swap2 game."""
        empty = Game(self.game.size).board(self.settings.rule)
        moves = self.thinker.offer(empty, call.request, call.emit)
        self.started = Game.alternating(empty.size, list(map(parse_point, moves))).swapped()
        return moves


def _sizes(text: str, usage: str, *, least: int = 1, most: int) -> list[int]:
    words = text.replace(",", " ").split()
    if not least <= len(words) <= most or not all(re.fullmatch("[0-9]{1,9}", w) for w in words):
        raise InputError(f"{usage}, not {quote(text)}")
    return [int(word) for word in words]
