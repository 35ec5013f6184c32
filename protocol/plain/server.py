"""The serving end of the line protocol. docs/reference/line-protocol.md defines it."""

from functools import partial

from entrant.base.errors import InputError, printable, quote
from entrant.base.limits import MAX_LINE_BYTES
from entrant.base.registry import Game
from entrant.base.version import VERSION
from entrant.bots.games import catalogue
from entrant.bots.interface import BotConfig, GameResult, Progress
from entrant.engines.plain.board import Board
from entrant.protocol.games import ServingEnd
from entrant.protocol.host.handler import Emit, Handler, Request, Urgency, Warn
from entrant.protocol.host.player import guarded_bot
from entrant.protocol.moves import BY_THE_RULES, checked_move, legal_part, place_on, result_on
from entrant.protocol.plain.limits import parse_limits

PROTOCOL_VERSION = 1
RESERVE_SECONDS = 0.005
MAX_SPARE_SECONDS = 0.1  # a large tree makes longer pauses for garbage collection
USAGE = "hello, option NAME VALUE, newgame, position MOVE..., moves, show, go LIMIT..., stop, quit"
_URGENT = {"stop": Urgency.STOP, "quit": Urgency.QUIT}


class LineServer(Handler):
    """Answers commands. Each succeeds, or leaves the game and the options as they were."""

    def __init__(self, game: str, config: BotConfig, warn: Warn) -> None:
        self._game, self._warn = game, warn
        self._board = Board(game)
        self._side = 0  # for which the bot last moved
        self._set_up(config)

    def urgency(self, line: str) -> Urgency:
        return _URGENT.get(line.lower(), Urgency.NONE)

    def game_result(self) -> GameResult[Board] | None:
        return result_on(self._board, self._side, BY_THE_RULES) if self._board.over else None

    def handle(self, request: Request, emit: Emit) -> list[str]:
        if request.too_long:
            return [f"error the line is longer than the limit of {MAX_LINE_BYTES} bytes"]
        if not (words := request.line.split()):
            return []
        try:
            return [*self._answer([words[0].lower(), *words[1:]], request, emit), "ok"]
        except InputError as error:
            return [f"error {printable(str(error))}"]

    def _answer(self, words: list[str], request: Request, emit: Emit) -> list[str]:
        match words:
            case ["hello"]:
                return self._hello()
            case ["option", name, *value] if value:
                if self._config.for_client and not self.player.built_in:
                    raise InputError("a client cannot set the keywords of a class")
                options = {**self._config.model_options, name: " ".join(value)}
                self._set_up(self._config._replace(model_options=options))
            case ["newgame"]:
                self._board = Board(self._game)
                self._begin(request)
            case ["position", *moves]:
                self._board = self._board_after(moves)
            case ["moves"]:
                return [" ".join(["moves", *self._board.legal_moves()])]
            case ["show"]:
                return [f"show {line}" for line in self._board.picture().split("\n")]
            case ["go", *limits]:
                return [f"bestmove {self._go(limits, request, emit)}"]
            case ["stop"]:
                pass  # the loop acted on it when it arrived
            case _:
                raise InputError(f"{quote(request.line)} is not one of {USAGE}")
        return []

    def _set_up(self, config: BotConfig) -> None:
        self._config, self.player = config, guarded_bot(self._game, config, self._warn)
        self._begun = False

    def _begin(self, request: Request) -> None:
        self.player.new_game(request)
        self._begun = True

    def _hello(self) -> list[str]:
        config, bots = self._config, catalogue(self._game)
        settings = bots.settings(config.model, config.bot) if self.player.built_in else {}
        values = {name: each.default for name, each in settings.items()} | {**config.model_options}
        return [
            f"protocol {PROTOCOL_VERSION}",
            f"game {self._game}",
            f"name entrant {VERSION}",
            *(f"option {name} {value}" for name, value in values.items()),
        ]

    def _board_after(self, moves: list[str]) -> Board:
        """Go on from the present position if the moves lead through it."""
        known = self._board.history
        board = self._board.copy() if moves[: len(known)] == known else Board(self._game)
        for move in moves[board.ply :]:
            board.play(move)
        return board

    def _go(self, words: list[str], request: Request, emit: Emit) -> str:
        board, limits = self._board, parse_limits(words)
        if board.over:
            raise InputError("the game is over")
        self._side = board.to_move
        if not (self._begun or self.player.built_in):  # a class is told of its first game too
            self._begin(Request(""))

        def show(found: Progress) -> None:
            if line := " ".join(legal_part(board, found.line)):
                emit(f"info depth {found.depth} score {found.score} nodes {found.nodes} pv {line}")

        return self.player.decide(
            board.copy(),
            request,
            limits,
            reserve=RESERVE_SECONDS + min(limits.seconds / 50, MAX_SPARE_SECONDS),
            fallback=board.legal_moves()[0],
            check=partial(checked_move, board),
            on_progress=show,
            place=partial(place_on, board),
        )


def for_game(game: Game) -> ServingEnd:
    return ServingEnd(partial(LineServer, game.name))
