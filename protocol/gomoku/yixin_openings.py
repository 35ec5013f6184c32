"""Yixin-Board's dialogues for the opening rules Swap2 and Soosorv-8."""

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING

from entrant.base.errors import InputError, quote
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import parse_point, spell
from entrant.protocol.gomoku.commands import Call, Command, Session
from entrant.protocol.gomoku.game import Game

if TYPE_CHECKING:
    from entrant.bots.gomoku.judge import Judge

MAX_OFFERS = 8


class OpeningCommands:
    """Answers each step of an opening. A step has its whole position, and needs no earlier one."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.commands: dict[str, Command] = {
            "yxswap2step1": lambda call: _moves("SWAP2", 1, session.offer(call)),
            "yxswap2step2": lambda call: self._swap2(call, step=1, stones=3),
            "yxswap2step3": lambda call: self._swap2(call, step=2, stones=5),
            "yxsoosorvstep1": self._open,
        }
        self.block_commands: dict[str, Command] = {
            "yxsoosorvstep2": self._first_swap,
            "yxsoosorvstep3": self._fourth,
            "yxsoosorvstep4": self._second_swap,
            "yxsoosorvstep5": self._offer_fifths,
            "yxsoosorvstep6": self._choose_fifth,
        }

    def _swap2(self, call: Call, step: int, stones: int) -> list[str]:
        session = self._session
        board = self._board([spell(point) for point in session.game.stones], stones)
        answer = session.thinker.choose_side(board, call.request, call.emit, may_add=True)
        if answer and " " in answer:
            points = [*session.game.stones, *map(parse_point, answer.split())]
            session.started = Game.alternating(board.size, points).swapped()  # for white's TURN
            return _moves("SWAP2", 4, answer.split())
        return [f"MESSAGE SWAP2 SWAP{step} {'NO' if answer else 'YES'}"]

    def _open(self, call: Call) -> list[str]:
        from entrant.bots.gomoku.soosorv import opening

        board, thinker = self._board([], 0), self._session.thinker
        x, y = board.size[0] // 2, board.size[1] // 2
        random, usual = Random(thinker.fresh_seed()), f"{x},{y} {x - 1},{y + 1} {x + 2},{y - 2}"
        answer = thinker.ask(
            board, call.request, call.emit, lambda judge: opening(judge, board, random), usual
        )
        return _moves("SOOSORV", 1, answer.split())

    def _first_swap(self, call: Call) -> list[str]:
        from entrant.bots.gomoku.soosorv import keeps_side

        board = self._board(_points(call), 3)
        return self._swap(call, board, 1, lambda judge: keeps_side(judge, board, 1))

    def _second_swap(self, call: Call) -> list[str]:
        from entrant.bots.gomoku.soosorv import keeps_side

        board, count = self._board(_points(call), 4), _offers(call)
        return self._swap(call, board, 2, lambda judge: keeps_side(judge, board, count))

    def _swap(
        self, call: Call, board: Board, step: int, keeps: "Callable[[Judge], bool]"
    ) -> list[str]:
        answer = self._session.thinker.ask(
            board, call.request, call.emit, lambda judge: "NO" if keeps(judge) else "YES", "NO"
        )
        return [f"MESSAGE SOOSORV SWAP{step} {answer}"]

    def _fourth(self, call: Call) -> list[str]:
        from entrant.bots.gomoku.soosorv import fourth_move

        board = self._board(_points(call), 3)
        usual = f"{board.obvious_move()} {MAX_OFFERS}"
        answer = self._session.thinker.ask(
            board, call.request, call.emit, lambda judge: fourth_move(judge, board), usual
        )
        return [f"MESSAGE SOOSORV MOVE4 {answer.replace(',', ' ')}"]

    def _offer_fifths(self, call: Call) -> list[str]:
        from entrant.bots.gomoku.soosorv import distinct_moves, fifth_moves

        board, count = self._board(_points(call), 4), _offers(call)
        answer = self._session.thinker.ask(
            board,
            call.request,
            call.emit,
            lambda judge: " ".join(fifth_moves(judge, board, count)),
            " ".join(distinct_moves(board)[:count]),
        )
        words = ["REFRESH", *(move.replace(",", " ") for move in answer.split()), "DONE"]
        return [f"MESSAGE SOOSORV MOVE5 {word}" for word in words]

    def _choose_fifth(self, call: Call) -> list[str]:
        from entrant.bots.gomoku.soosorv import weakest_offer

        points = _points(call)
        if not 1 <= len(points) - 4 <= MAX_OFFERS:
            raise InputError(f"this step needs 4 stones and 1 to {MAX_OFFERS} fifth moves")
        board = self._board(points[:4], 4)
        offers = list(dict.fromkeys(map(board.canonical, points[4:])))
        answer = self._session.thinker.ask(
            board,
            call.request,
            call.emit,
            lambda judge: weakest_offer(judge, board, offers),
            offers[0],
        )
        return [f"MESSAGE SOOSORV MOVE5C {answer.replace(',', ' ')}"]

    def _board(self, moves: list[str], count: int) -> Board:
        if len(moves) != count:
            raise InputError(f"this step needs {count} stones, not {len(moves)}")
        game = Game.alternating(self._session.game.size, list(map(parse_point, moves)))
        return game.board(self._session.settings.rule)


def _points(call: Call) -> list[str]:
    return list(map(spell, call.block.points()))


def _offers(call: Call) -> int:
    if call.arguments not in map(str, range(1, MAX_OFFERS + 1)):
        raise InputError(f"the fifth moves number 1 to {MAX_OFFERS}, not {quote(call.arguments)}")
    return int(call.arguments)


def _moves(rule: str, first: int, moves: list[str]) -> list[str]:
    numbered = enumerate(moves, first)
    return [f"MESSAGE {rule} MOVE{number} {move.replace(',', ' ')}" for number, move in numbered]
