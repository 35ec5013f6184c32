"""The commands that Yixin-Board adds to the protocol."""

import re

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import parse_point
from entrant.protocol.gomoku.commands import Call, Command, Session
from entrant.protocol.gomoku.game import Game

# These are unknown too, but points and a DONE follow them, which must not be answered as well.
UNKNOWN_BLOCKS = ("yxblockpath", "yxquerydatabase", *(f"yxsoosorvstep{n}" for n in range(2, 7)))


class YixinCommands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.commands: dict[str, Command] = {
            "yxshowinfo": self._showinfo,
            "yxstop": self._stop,
            "yxnbest": self._nbest,
            "yxblockreset": self._blockreset,
            "yxblockpathreset": lambda call: [],  # no path is ever blocked
            "yxshowforbid": self._showforbid,
            "yxhashclear": self._hashclear,
            "yxswap2step1": self._offer,
            "yxswap2step2": lambda call: self._choose_side(call, step=1, stones=3),
            "yxswap2step3": lambda call: self._choose_side(call, step=2, stones=5),
        }
        self.block_commands: dict[str, Command] = {
            "yxboard": self._board,
            "yxblock": self._block,
            "yxblockundo": self._blockundo,
        }

    def _showinfo(self, call: Call) -> list[str]:
        return [
            f"MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}",
            f"MESSAGE INFO MAX_HASH_SIZE {(MAX_HASH_MB << 10).bit_length() - 1}",
        ]

    def _stop(self, call: Call) -> list[str]:
        self._session.to_ponder = None  # the loop ended any search when the line arrived
        return []

    def _board(self, call: Call) -> list[str]:
        self._session.started = Game(self._session.game.size, call.block.stones())
        self._session.set_silently = True
        return []

    def _nbest(self, call: Call) -> list[str]:
        if not re.fullmatch("[1-9][0-9]{0,8}", call.arguments):
            raise InputError(f"yxnbest takes a number of moves, not {quote(call.arguments)}")
        game = self._session.game
        twins = game.mirror_images() if self._session.settings.count("nbestsym") else ()
        return self._session.move_in(game, call, lines=int(call.arguments), skipped=twins)

    def _block(self, call: Call) -> list[str]:
        points = call.block.points()
        self._session.barred |= {p for p in points if 0 <= min(p) <= max(p) < max(SIZES)}
        return []

    def _blockundo(self, call: Call) -> list[str]:
        self._session.barred -= set(call.block.points())
        return []

    def _blockreset(self, call: Call) -> list[str]:
        self._session.barred.clear()
        return []

    def _showforbid(self, call: Call) -> list[str]:
        board = self._session.game.board(self._session.settings.rule)
        points = board.forbidden() if board.ply % 2 == 0 else []  # only when black is to move
        return ["FORBID " + "".join(f"{x:02}{y:02}" for x, y in points) + "."]

    def _hashclear(self, call: Call) -> list[str]:
        self._session.thinker.player.new_game(call.request)
        return []

    def _offer(self, call: Call) -> list[str]:
        points = map(parse_point, self._session.offer(call))
        return [f"MESSAGE SWAP2 MOVE{n} {x} {y}" for n, (x, y) in enumerate(points, 1)]

    def _choose_side(self, call: Call, step: int, stones: int) -> list[str]:
        session = self._session
        if len(session.game.stones) != stones:
            raise InputError(f"this step needs {stones} stones, not {len(session.game.stones)}")
        game = Game.alternating(session.game.size, list(session.game.stones))
        board = game.board(session.settings.rule)
        swaps = session.thinker.choose_side(board, call.request, call.emit) is None
        return [f"MESSAGE SWAP2 SWAP{step} {'YES' if swaps else 'NO'}"]
