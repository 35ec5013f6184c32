"""The serving end of the Universal Hive Protocol."""

from collections.abc import Callable
from functools import partial

from entrant.base.errors import IllegalMoveError, InputError, printable, quote
from entrant.base.limits import MAX_LINE_BYTES
from entrant.bots.interface import BotConfig, GameResult, Progress
from entrant.engines.hive.board import Board
from entrant.engines.hive.perft import MAX_PERFT_DEPTH, perft
from entrant.protocol.games import ServingEnd
from entrant.protocol.hive.endings import ending_of
from entrant.protocol.hive.greeting import INFO
from entrant.protocol.hive.help import HELP
from entrant.protocol.hive.limits import parse_count, parse_limits
from entrant.protocol.hive.settings import Settings, option_checks
from entrant.protocol.host.handler import Emit, Handler, Request, Urgency, Warn
from entrant.protocol.host.player import guarded_bot
from entrant.protocol.host.watchdog import off_main_thread
from entrant.protocol.moves import checked_move, legal_part, place_on, result_on

MAX_SPARE_SECONDS = 0.05  # a long search meets more of a busy machine's pauses
_URGENT = {"stop": Urgency.STOP, "exit": Urgency.QUIT}
_WITHOUT_ARGUMENTS = ("info", "pass", "stop", "pv", "lines", "stats", "board", "exit")


class Call:
    """One command in progress."""

    def __init__(self, arguments: str, request: Request, emit: Emit) -> None:
        self.arguments = arguments
        self.request = request
        self.emit = emit


class UhpServer(Handler):
    """Answers UHP commands. Each succeeds, or leaves the game and the options as they were."""

    def __init__(self, config: BotConfig, warn: Warn) -> None:
        self._warn = warn
        self._settings = Settings(config)
        self.player = guarded_bot("hive", config, self._warn)
        self._game: Board | None = None
        self._searched: tuple[int, int] | None = None  # the position of the last bestmove
        self._best_lines: list[Progress] = []  # of that search, by rank
        self._commands: dict[str, Callable[[Call], list[str]]] = {
            name: getattr(self, f"_{name}") for name in HELP
        }

    def greeting(self) -> list[str]:
        return self.handle(Request("info"), lambda line: None)

    def preset(self, name: str, text: str) -> None:
        known = [option.name for option in self._settings.all]
        if name.lower() not in map(str.lower, known):
            raise InputError(f"{quote(name)} is not an option; they are {', '.join(known)}")
        self._set_option(name, text)
        self._settings.named(name).make_default()

    def urgency(self, line: str) -> Urgency:
        return _URGENT.get(line.lower(), Urgency.NONE)

    def handle(self, request: Request, emit: Emit) -> list[str]:
        self.player.stop_pondering()
        if request.too_long:
            return [f"err the line is longer than the limit of {MAX_LINE_BYTES} bytes", "ok"]
        if not request.line.strip():
            return []
        word, *rest = request.line.split(None, 1)
        name = word.lower()
        try:
            if name not in self._commands:
                raise InputError(f"{quote(word)} is not a command; 'help' lists them")
            if rest and name in _WITHOUT_ARGUMENTS:
                raise InputError(f"{name} takes no arguments")
            reply = self._commands[name](Call("".join(rest).strip(), request, emit))
        except InputError as error:
            kind = "invalidmove" if isinstance(error, IllegalMoveError) else "err"
            reply = [f"{kind} {printable(str(error))}"]
        return [*reply, "ok"]

    def idle(self) -> None:
        if self._settings.ponder.value and self._game and not self._game.over:
            self.player.ponder(self._game.copy())

    def game_result(self) -> GameResult[Board] | None:
        if self._game and self._game.over and self._searched:
            return result_on(self._game, self._searched[0] % 2, ending_of(self._game))
        return None

    def _current(self) -> Board:
        if self._game is None:
            raise InputError("there is no game yet; start one with 'newgame'")
        return self._game

    def _unfinished(self) -> Board:
        board = self._current()
        if board.over:
            raise InputError("the game is over")
        return board

    def _last_search(self) -> Progress:
        board = self._current()
        if self._searched != (board.ply, board.hash) or not self.player.progress:
            raise InputError("no search has reported on this position")
        return self.player.progress

    def _info(self, call: Call) -> list[str]:
        return list(INFO)

    def _help(self, call: Call) -> list[str]:
        if not call.arguments:
            return [line for lines in HELP.values() for line in lines]
        if call.arguments.lower() not in HELP:
            raise InputError(f"{quote(call.arguments)} is not a command")
        return HELP[call.arguments.lower()]

    def _newgame(self, call: Call) -> list[str]:
        self._game = Board(
            call.arguments or "Base",
            repetition_draws=self._settings.repetition_draws.value,
            queen_first=self._settings.queen_first.value,
        )
        self.player.new_game(call.request)
        return [str(self._game)]

    def _play(self, call: Call) -> list[str]:
        board = self._unfinished()
        if not call.arguments:
            raise InputError("play needs a move")
        board.play(call.arguments)
        return [str(board)]

    def _pass(self, call: Call) -> list[str]:
        board = self._unfinished()
        board.play("pass")
        return [str(board)]

    def _undo(self, call: Call) -> list[str]:
        board = self._current()
        board.undo(parse_count(call.arguments or "1", "the number of moves"))
        return [str(board)]

    def _validmoves(self, call: Call) -> list[str]:
        try:
            return [";".join(self._unfinished().legal_moves(call.arguments or None))]
        except IllegalMoveError as error:  # a misspelt piece is no move
            raise InputError(str(error)) from None

    def _bestmove(self, call: Call) -> list[str]:
        board = self._unfinished()
        limits = parse_limits(call.arguments, flexible=self.player.built_in)
        limits = limits._replace(lines=self._settings.multi_pv.value)
        reports = self._settings.report.value or limits.lines > 1
        with_rate = self._settings.report_win_rate.value
        best_lines: list[Progress] = []

        def show(progress: Progress) -> None:
            same = limits.lines == 1 and [line[:3] for line in best_lines] == [progress[:3]]
            best_lines[progress.rank :] = [progress]
            if reports and not same and (text := _spell_line(board, progress, with_rate)):
                call.emit(text)

        spare = min(limits.seconds / 100, MAX_SPARE_SECONDS)
        move = self.player.decide(
            board.copy(),
            call.request,
            limits,
            reserve=self._settings.overhead_ms.value / 1000 + spare,
            fallback=board.legal_moves()[0],
            check=partial(checked_move, board),
            on_progress=show if reports else None,
            place=partial(place_on, board),
        )
        self._searched, self._best_lines = (board.ply, board.hash), best_lines
        return [move]

    def _stop(self, call: Call) -> list[str]:
        return []  # the loop acted on it when it arrived

    def _exit(self, call: Call) -> list[str]:
        return []  # the loop never passes it on

    def _pv(self, call: Call) -> list[str]:
        return legal_part(self._current(), self._last_search().line)

    def _lines(self, call: Call) -> list[str]:
        lines = [self._last_search(), *self._best_lines[1:]]
        return list(filter(None, (_spell_line(self._current(), line, True) for line in lines)))

    def _stats(self, call: Call) -> list[str]:
        depth, score, _, nodes = self._last_search()[:4]
        return [f"depth {depth} score {score} nodes {nodes} seconds {self.player.seconds:.3f}"]

    def _board(self, call: Call) -> list[str]:
        board = self._current()
        stacks = sorted(board.stacks().items())
        return [
            "stacks " + ";".join(f"{q},{r}={' '.join(stack)}" for (q, r), stack in stacks),
            "white " + " ".join(board.hand(0)),
            "black " + " ".join(board.hand(1)),
        ]

    def _perft(self, call: Call) -> list[str]:
        board = self._current()
        for depth in range(parse_count(call.arguments, "the depth", 0, MAX_PERFT_DEPTH) + 1):
            count = off_main_thread(partial(perft, board, depth, call.request.deadline))
            if count is None:
                raise InputError(f"perft was stopped at depth {depth}")
            call.emit(f"perft({depth}) = {count}")
        return []

    def _options(self, call: Call) -> list[str]:
        match call.arguments.split(None, 2):
            case []:
                return [str(option) for option in self._settings.all]
            case [verb, name] if verb.lower() == "get":
                return [str(self._settings.named(name))]
            case [verb, name, value] if verb.lower() == "set":
                return [self._set_option(name, value.strip('"'))]
        raise InputError("use 'options', 'options get NAME' or 'options set NAME VALUE'")

    def _set_option(self, name: str, text: str) -> str:
        option = self._settings.named(name)
        old_value, old_config = str(option.value), self._settings.bot_config()
        option.set(text)
        if (config := self._settings.bot_config()) != old_config:
            try:
                self.player = guarded_bot("hive", config, self._warn)
            except InputError:
                option.set(old_value)
                raise
        if self._game:
            self._game.repetition_draws = self._settings.repetition_draws.value
        return str(option)


def _spell_line(board: Board, progress: Progress, with_rate: bool) -> str:
    """Write Mzinga's ``move;depth;score;line...``, or nothing if the move is illegal."""
    line = legal_part(board, progress.line)
    fields = [*line[:1], str(progress.depth), str(progress.score), *line]
    if with_rate and progress.win_rate is not None:
        fields.append(f"winrate {progress.win_rate:.3f}")
    return ";".join(fields) if line else ""


SERVER = ServingEnd(UhpServer, options=option_checks())
