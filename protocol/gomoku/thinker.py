"""Asks the bot for moves and Swap2 choices, under the manager's clock and settings."""

from collections.abc import Callable

from entrant.base.errors import InputError, printable
from entrant.bots.interface import BotConfig, Progress
from entrant.bots.user import is_class_spec
from entrant.engines.core.clock import Deadline, now
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point
from entrant.protocol.gomoku.budget import Budget, reserve_for
from entrant.protocol.gomoku.leagues import Leagues
from entrant.protocol.gomoku.messages import realtime, summary
from entrant.protocol.gomoku.places import place_on
from entrant.protocol.gomoku.settings import Settings
from entrant.protocol.host.handler import Emit, Request, Warn
from entrant.protocol.host.player import GuardedPlayer
from entrant.protocol.limits import Limits
from entrant.protocol.moves import checked_move


class Thinker:
    def __init__(self, config: BotConfig, settings: Settings, budget: Budget, warn: Warn) -> None:
        self._settings = settings
        self._budget = budget
        self._warn = warn
        self._built_in = not is_class_spec(config.bot)
        self._swap2_choices = 0
        self._config = config
        self._leagues = Leagues(config)
        self._bot = self._leagues.bot
        self.player = GuardedPlayer(self._bot, warn, built_in=self._built_in)

    def check_size(self, size: Point) -> None:
        """Raise InputError if the bot's net does not fit this board."""
        self._leagues.require_size(size)

    def _limits(self, board: Board) -> Limits:
        return self._budget.limits(board.size[0] * board.size[1] - board.ply)

    def move(self, board: Board, request: Request, emit: Emit, lines: int) -> str:
        if board.over:
            raise InputError("the board is full")
        self._follow_league(board, emit)
        self._follow_settings(emit)
        limits = self._limits(board)._replace(lines=lines)

        def show(progress: Progress) -> None:
            emit(summary(board, progress, now() - request.arrived, ranked=limits.lines > 1))
            for line in realtime(board, progress) if self._settings.yixin else []:
                emit(line)

        live = limits.lines > 1 or self._settings.count("show_detail")
        move = self.player.decide(
            board.copy(),
            request,
            limits,
            reserve=reserve_for(limits.seconds),
            fallback=board.obvious_move(),
            check=lambda move: checked_move(board, move),
            on_progress=show if live else None,
            place=lambda: place_on(board),
        )
        self._budget.spend(self.player.seconds)
        if self.player.progress and not live:
            emit(summary(board, self.player.progress, self.player.seconds))
        return move

    def offer(self, board: Board, request: Request, emit: Emit) -> list[str]:
        """Three stones for an empty board."""
        width, height = board.size
        corner = f"1,1 {width // 2},{height // 2} 1,{height - 2}"
        return self._advise(board, request, emit, corner, str).split()

    def choose_side(self, board: Board, request: Request, emit: Emit) -> str | None:
        """The move with which to stay on the side to move, or None to swap."""

        def check(answer: object) -> str:
            return "SWAP" if answer == "SWAP" else checked_move(board, answer)

        answer = self._advise(board, request, emit, board.obvious_move(), check)
        return answer if "," in answer else None

    def _advise(
        self,
        board: Board,
        request: Request,
        emit: Emit,
        fallback: str,
        check: Callable[[object], str],
    ) -> str:
        from entrant.bots.gomoku.balance import Swap2Adviser

        self._follow_league(board, emit)
        self._follow_settings(emit)
        limits = self._limits(board)
        self._swap2_choices += 1
        answer = self.player.decide(
            board.copy(),
            request,
            limits,
            reserve=reserve_for(limits.seconds),
            fallback=fallback,
            check=check,
            stand_in=Swap2Adviser(self._bot, f"{self._config.seed}/{self._swap2_choices}"),
            place=lambda: place_on(board),
        )
        self._budget.spend(self.player.seconds)
        return answer

    def _follow_league(self, board: Board, emit: Emit) -> None:
        """Managers name the rule after START, so the model is chosen when a move is due."""
        self._leagues.choose(self._settings.rule, board.size)
        if self._leagues.bot is not self._bot:
            self._bot, self._config = self._leagues.bot, self._leagues.config
            self.player = GuardedPlayer(self._bot, self._warn, built_in=self._built_in)
            self.player.new_game(Request(""))
            if self._config.model is None:
                emit("MESSAGE no model is given for this rule and size; playing without one")

    def _follow_settings(self, emit: Emit) -> None:
        complaints = self._settings.complaints()
        if self._built_in and hasattr(self._bot, "strength"):
            self._bot.strength = self._settings.strength
        config, resize = self._settings.bot_config(), getattr(self._bot, "resize", None)
        if self._built_in and resize and config != self._config:
            self._config = config  # even if it fails, so that it is not tried at every move

            def attempt() -> None:
                try:
                    resize(config.threads, config.hash_mb)
                except InputError as error:
                    complaints.append(f"{error}; the earlier settings stay")

            self.player.run_when_idle(attempt, Deadline())
        for complaint in complaints:
            emit(f"MESSAGE {printable(complaint)}")
