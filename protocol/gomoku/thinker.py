"""Asks the bot for moves, scores and openings, under the manager's clock and settings."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from entrant.base.errors import InputError, printable
from entrant.bots.interface import Bot, BotConfig, Progress
from entrant.bots.user import is_class_spec
from entrant.engines.core.clock import Deadline
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, parse_point, spell
from entrant.protocol.gomoku.budget import Budget, reserve_for
from entrant.protocol.gomoku.exclusions import Path
from entrant.protocol.gomoku.leagues import Leagues
from entrant.protocol.gomoku.messages import Display
from entrant.protocol.gomoku.places import place_on
from entrant.protocol.gomoku.settings import Settings
from entrant.protocol.host.handler import Emit, Request, Warn
from entrant.protocol.host.player import GuardedPlayer
from entrant.protocol.limits import Limits
from entrant.protocol.moves import checked_move

if TYPE_CHECKING:
    from entrant.bots.gomoku.judge import Judge
    from entrant.engines.core.transposition import TranspositionTable

GLANCE_NODES = 50_000


class Thinker:
    def __init__(self, config: BotConfig, settings: Settings, budget: Budget, warn: Warn) -> None:
        self._settings = settings
        self._budget = budget
        self._warn = warn
        self._built_in = not is_class_spec(config.bot)
        self._choices = 0
        self.has_drawn = False  # whether a search has left marks on Yixin-Board's points
        self._config = config
        self._leagues = Leagues(config)
        self._bot = self._leagues.bot
        self.player = GuardedPlayer(self._bot, warn, built_in=self._built_in)

    def check_size(self, size: Point) -> None:
        """Raise InputError if the bot's net does not fit this board."""
        self._leagues.require_size(size)

    def _limits(self, board: Board) -> Limits:
        return self._budget.limits(board.size[0] * board.size[1] - board.ply)

    def move(
        self,
        board: Board,
        request: Request,
        emit: Emit,
        lines: int,
        among: Sequence[str] = (),
        blocked: Collection[Path] = (),
    ) -> str:
        """Choose one of ``among``, or any move, that follows no ``blocked`` path to its end."""
        self._prepare(board, emit)
        barred = [path[0] for path in blocked if len(path) == 1]
        board.bar(barred)
        moves = tuple(move for move in among if parse_point(move) not in barred)
        limits = self._limits(board)._replace(lines=min(lines, len(moves) or lines), moves=moves)
        display = Display(board, self._settings, emit, limits.lines, terse=len(moves) > 1)
        self.has_drawn |= display.draws
        stand_in = None
        if len(barred) < len(blocked) and self._built_in:
            from entrant.bots.gomoku.paths import PathBlocker

            stand_in = PathBlocker(self._bot, blocked)
        move = self.player.decide(
            board.copy(),
            request,
            limits,
            reserve=reserve_for(limits.seconds),
            fallback=board.obvious_move(),
            check=lambda move: checked_move(board, move),
            on_progress=display.show if display.live else None,
            stand_in=stand_in,
            place=lambda: place_on(board),
            watch=display.mark if display.marks and self._built_in else None,
        )
        self._budget.spend(self.player.seconds)
        display.finish(self.player.progress)
        return move

    def offer(self, board: Board, request: Request, emit: Emit) -> list[str]:
        """Choose the three stones that open a game of Swap2."""
        from entrant.bots.gomoku.balance import Swap2Adviser

        self._prepare(board, emit)
        width, height = board.size
        corner = f"1,1 {width // 2},{height // 2} 1,{height - 2}"
        adviser = Swap2Adviser(self._bot, self.fresh_seed())
        return self._advise(board, request, adviser, corner).split()

    def choose_side(
        self, board: Board, request: Request, emit: Emit, *, may_add: bool = False
    ) -> str | None:
        """Choose a side: return the move with which to keep the side to move, or None to swap.

        With ``may_add``, the answer to three stones may be two moves, with a space between them.
        """
        from entrant.bots.gomoku.balance import Swap2Adviser

        def check(answer: object) -> str:
            if isinstance(answer, str) and re.fullmatch(r"SWAP|\d+,\d+ \d+,\d+", answer):
                return answer
            return checked_move(board, answer)

        self._prepare(board, emit)
        adviser = Swap2Adviser(self._bot, self.fresh_seed(), may_add=may_add)
        answer = self._advise(board, request, adviser, board.obvious_move(), check)
        return answer if "," in answer else None

    def balance(
        self,
        board: Board,
        request: Request,
        emit: Emit,
        count: int,
        target: int,
        blocked: Collection[Path],
    ) -> list[str]:
        """Find one move or two, after which the mover's score is nearest ``target``."""
        from entrant.bots.gomoku.balance import Consultant, balancing_moves, nearest_first
        from entrant.bots.gomoku.judge import after

        self._prepare(board, emit)
        spelt = {tuple(map(spell, path)) for path in blocked}
        adviser = Consultant(
            self._bot, lambda judge: " ".join(balancing_moves(judge, board, count, target, spelt))
        )
        display = Display(board, self._settings, emit)
        self.has_drawn |= display.draws

        def split(progress: Progress) -> Progress:
            return progress._replace(line=progress.line[0].split())

        board.bar([path[0] for path in blocked if len(path) == 1])
        usual = [board.obvious_move()]
        if count == 2 and not (next_board := after(board, usual)).over:
            usual += nearest_first(next_board)[:1]
        show = (lambda progress: display.show(split(progress))) if display.live else None
        answer = self._advise(board, request, adviser, " ".join(usual), on_progress=show)
        display.finish(self.player.progress and split(self.player.progress))
        return answer.split()

    def ask(
        self,
        board: Board,
        request: Request,
        emit: Emit,
        question: "Callable[[Judge], str]",
        fallback: str,
    ) -> str:
        """Answer a question that takes many searches, within the time for a move."""
        from entrant.bots.gomoku.balance import Consultant

        self._prepare(board, emit)
        return self._advise(board, request, Consultant(self._bot, question), fallback)

    def glance(
        self, board: Board, request: Request, emit: Emit, nodes: int = GLANCE_NODES
    ) -> Progress:
        """Search briefly, for a score."""
        found = [Progress(0, 0, [], 0)]

        def question(judge: "Judge") -> str:
            found.append(judge.lines(board, nodes=nodes)[0])
            return ""

        self.ask(board, request, emit, question, "")
        return found[-1]

    def fresh_seed(self) -> str:
        """Return a seed for one choice of an opening."""
        self._choices += 1
        return f"{self._config.seed}/{self._choices}"

    def hash_table(self, size: Point | None, emit: Emit) -> "TranspositionTable":
        """Return the table that the next search on a board of this size will use."""
        if size:
            self._follow_league(Board(size=size), emit)
        self._follow_settings(emit)
        if not (self._built_in and hasattr(self._bot, "hash_table")):
            raise InputError("this bot has no hash table")
        table: TranspositionTable = self._bot.hash_table()
        return table

    def _prepare(self, board: Board, emit: Emit) -> None:
        if board.over:
            raise InputError("the board is full")
        self._follow_league(board, emit)
        self._follow_settings(emit)

    def _advise(
        self,
        board: Board,
        request: Request,
        adviser: Bot[Board, str],
        fallback: str,
        check: Callable[[object], str] = str,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> str:
        limits = self._limits(board)
        answer = self.player.decide(
            board.copy(),
            request,
            limits,
            reserve=reserve_for(limits.seconds),
            fallback=fallback,
            check=check,
            on_progress=on_progress,
            stand_in=adviser,
            place=lambda: place_on(board),
        )
        self._budget.spend(self.player.seconds)
        return answer

    def _follow_league(self, board: Board, emit: Emit) -> None:
        """Switch to the model for this rule and board.

        Managers name the rule after START, so the model is chosen when a move is due.
        """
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
