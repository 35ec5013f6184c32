"""The serving end of the Gomocup protocol: gathers lines into commands, and runs them."""

import math
import time

from entrant.base.errors import InputError, printable, quote
from entrant.base.limits import MAX_LINE_BYTES
from entrant.bots.interface import BotConfig, GameResult
from entrant.engines.core.clock import now
from entrant.engines.gomoku.board import Board
from entrant.protocol.games import ServingEnd
from entrant.protocol.gomoku.block import Block
from entrant.protocol.gomoku.commands import Call, Session
from entrant.protocol.gomoku.free_text import FreeText
from entrant.protocol.gomoku.game import THEIRS
from entrant.protocol.gomoku.printing import guard_printing
from entrant.protocol.gomoku.settings import KEYS, info_number
from entrant.protocol.gomoku.yixin import YixinCommands
from entrant.protocol.host import head_start
from entrant.protocol.host.handler import Emit, Handler, Request, Urgency, Warn
from entrant.protocol.host.player import GuardedPlayer

_URGENT = {"yxstop": Urgency.STOP, "end": Urgency.QUIT}
_TOO_LONG = f"a line is longer than the limit of {MAX_LINE_BYTES} bytes"
_UNSEEN_LAUNCH = 1.5  # multiplies the processor time so far, which leaves out waits for the disk
_BACKLOG_SECONDS = 0.02  # to read what came while the engine loaded
_MOVE_REQUESTS = ("begin", "turn", "board", "swap2board")


class GomocupServer(Handler):
    """Answers a manager. It sends no greeting, which c-gomoku-cli would take for ABOUT's reply."""

    def __init__(self, config: BotConfig, warn: Warn) -> None:
        self._launched: float | None = now() - _UNSEEN_LAUNCH * time.process_time()
        self._session = Session(config, warn)
        self._first_reply = math.inf
        self._yixin = yixin = YixinCommands(self._session)
        self._commands = self._session.commands | yixin.commands
        self._block_commands = self._session.block_commands | yixin.block_commands
        self._block: Block | None = None
        self._text_read, self._text_handled = FreeText(), FreeText()  # one for each thread
        self._running = ""  # the command's name

    def preset(self, name: str, text: str) -> None:
        if name.lower() not in KEYS:
            raise InputError(f"{quote(name)} is not a key of INFO; they are {', '.join(KEYS)}")
        self.handle(Request(f"INFO {name} {text}"), lambda line: None)
        for complaint in self._session.settings.complaints():
            raise InputError(complaint.removesuffix(", and was ignored"))

    def urgency(self, line: str) -> Urgency:
        return _URGENT.get(self._text_read.command_in(line).lower(), Urgency.NONE)

    def handle(self, request: Request, emit: Emit) -> list[str]:
        self.player.stop_pondering()
        self._session.result = None
        try:
            reply = self._dispatch(request, emit)
        except InputError as error:
            reply = [f"ERROR {printable(str(error))}", *self._yixin.after_error(self._running)]
        if reply:
            self._first_reply = min(self._first_reply, now())
        return reply

    @property
    def player(self) -> GuardedPlayer:
        return self._session.thinker.player

    def game_result(self) -> GameResult[Board] | None:
        return self._session.result

    def idle(self) -> None:
        session = self._session
        waiting = session.to_ponder and session.to_ponder.stones == session.game.stones
        if waiting and not self._block and session.settings.count("pondering"):
            board = session.game.board(session.settings.rule, THEIRS)
            if not board.over:
                session.thinker.player.ponder(board)

    def _dispatch(self, request: Request, emit: Emit) -> list[str]:
        self._running = ""
        line = self._text_handled.command_in(request.line)
        if request.too_long:
            if self._block is None:
                raise InputError(_TOO_LONG)
            self._block.spoil(_TOO_LONG)
        word, *rest = line.split(None, 1) or [""]
        name, arguments = word.lower(), "".join(rest).strip()
        if not name:
            return []
        if self._block and name not in ("info", "yxstop"):
            if name not in ("done", *self._commands, *self._block_commands):
                self._block.add(line)
                return []
            block, self._block = self._block, None
            if name == "done":
                self._running = block.command
                run = self._block_commands[block.command]
                return run(Call(block.arguments, block, request, emit))
            emit(f"ERROR {block.command.upper()} is dropped, as it had no DONE")
        self._session.settings.yixin |= name.startswith("yx")
        self._note_launch(name, request)
        if name in self._commands:
            self._running = name
            return self._commands[name](Call(arguments, Block(name), request, emit))
        if name not in self._block_commands:
            return [f"UNKNOWN command {quote(word)}"]
        self._block = Block(name, arguments)
        return []

    def _note_launch(self, name: str, request: Request) -> None:
        """Charge the start-up to the first move, if the manager's clock is running already.

        A manager that asks for a move without waiting for OK started its clock at the launch.
        """
        if self._launched is not None and name in _MOVE_REQUESTS:
            # After an early OK, its clock may have run while the engine loaded.
            backlog = _BACKLOG_SECONDS if head_start.sent == ["OK"] else 0.0
            if request.arrived < self._first_reply + backlog:
                self._session.budget.charge_launch(request.arrived - self._launched)
            self._launched = None


_OPTIONS = {key: info_number for key in KEYS if key != "strength"}  # which a match sets as a flag
SERVER = ServingEnd(GomocupServer, options=_OPTIONS, open_ended=True, guard_printing=guard_printing)
