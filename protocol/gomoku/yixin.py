"""The commands that Yixin-Board adds to the protocol, for analysis and for play."""

import re

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_HASH_MB, MAX_THREADS
from entrant.bots.interface import points_for, result_for
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import parse_point, spell
from entrant.protocol.gomoku.commands import Call, Command, Session
from entrant.protocol.gomoku.game import MINE, THEIRS, Game
from entrant.protocol.gomoku.yixin_openings import OpeningCommands
from entrant.protocol.gomoku.yixin_tools import ToolCommands

DEFENCE_REACH = 2  # every move that can stop a threat, or make a four, is this near to a stone
MAX_TARGET = 30_000
# After these the GUI takes no click until a move comes, and would discard a later move instead.
AWAITED = (
    *("board", "turn", "yxnbest", "yxsearchdefend", "yxbalanceone", "yxbalancetwo"),
    *("yxswap2step2", "yxswap2step3"),
)
NO_MOVE = "-1,-1"  # which the GUI takes for the end of the game


class YixinCommands:
    def __init__(self, session: Session) -> None:
        self._session = session
        openings, tools = OpeningCommands(session), ToolCommands(session)
        self.commands: dict[str, Command] = {
            "yxshowinfo": self._showinfo,
            "yxstop": self._stop,
            "yxnbest": self._nbest,
            "yxsearchdefend": self._defend,
            "yxbalanceone": lambda call: self._balance(call, 1),
            "yxbalancetwo": lambda call: self._balance(call, 2),
            "yxblockreset": self._blockreset,
            "yxblockpathreset": self._blockpathreset,
            "yxforbid": self._forbid,
            "yxshowforbid": self._showforbid,
            "yxdraw": self._draw,
            "yxresign": self._resign,
            **openings.commands,
            **tools.commands,
        }
        self.block_commands: dict[str, Command] = {
            "yxboard": self._board,
            "yxblock": self._block,
            "yxblockundo": self._blockundo,
            "yxblockpath": self._blockpath,
            "yxblockpathundo": self._blockpathundo,
            **openings.block_commands,
            **tools.block_commands,
        }

    def after_error(self, name: str) -> list[str]:
        """Release a GUI that waits for a move where none can be made."""
        game = self._session.started
        hopeless = game is None or len(game.stones) == game.size[0] * game.size[1]
        return [NO_MOVE] if self._session.settings.greeted and name in AWAITED and hopeless else []

    def _showinfo(self, call: Call) -> list[str]:
        self._session.settings.greeted = True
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

    def _defend(self, call: Call) -> list[str]:
        """Score every move near the stones, also those that a search would not try."""
        session, game = self._session, self._session.game
        steps = range(-DEFENCE_REACH, DEFENCE_REACH + 1)
        near = {spell((x + a, y + b)) for x, y in game.stones for a in steps for b in steps}
        moves = [move for move in game.board(session.settings.rule).legal_moves() if move in near]
        return session.move_in(game, call, lines=max(len(moves), 1), among=moves)

    def _balance(self, call: Call, count: int) -> list[str]:
        if not re.fullmatch("[-+]?[0-9]{1,10}", call.arguments or "0"):
            raise InputError(f"a balance takes the score to aim for, not {quote(call.arguments)}")
        target = max(-MAX_TARGET, min(int(call.arguments or 0), MAX_TARGET))
        session, game = self._session, self._session.game
        board = game.board(session.settings.rule)
        paths = session.exclusions.paths_from(board)
        moves = session.thinker.balance(board, call.request, call.emit, count, target, paths)
        # The original GUI places only one stone.
        owners = [MINE] if session.settings.original else [MINE, THEIRS]
        for move, owner in zip(moves, owners, strict=False):
            game.add(move, owner, session.settings.rule, continuous=False)
        session.set_silently = True
        return [" ".join(moves)]

    def _block(self, call: Call) -> list[str]:
        points = call.block.points()
        self._session.exclusions.points |= {p for p in points if 0 <= min(p) <= max(p) < max(SIZES)}
        return []

    def _blockundo(self, call: Call) -> list[str]:
        self._session.exclusions.points -= set(call.block.points())
        return []

    def _blockreset(self, call: Call) -> list[str]:
        self._session.exclusions.points.clear()
        return []

    def _blockpath(self, call: Call) -> list[str]:
        """Exclude a sequence of moves from the search.

        A path may leave the board or repeat a point, as ``blockpath except`` sends them.
        """
        self._session.exclusions.add_path(tuple(call.block.points()))
        return []

    def _blockpathundo(self, call: Call) -> list[str]:
        self._session.exclusions.paths.discard(tuple(call.block.points()))
        return []

    def _blockpathreset(self, call: Call) -> list[str]:
        self._session.exclusions.paths.clear()
        return []

    def _forbid(self, call: Call) -> list[str]:
        usage = r"(add|del)\s+([0-9]{1,2})\s+([0-9]{1,2})\s+([01])"
        if not (found := re.fullmatch(usage, call.arguments.lower())):
            raise InputError(
                f"yxforbid takes add or del, row, column and 0 or 1, not {quote(call.arguments)}"
            )
        points = self._session.exclusions.forbidden[int(found[4])]
        (points.add if found[1] == "add" else points.discard)(parse_point(f"{found[2]},{found[3]}"))
        return []

    def _showforbid(self, call: Call) -> list[str]:
        board = self._session.game.board(self._session.settings.rule)
        points = board.forbidden() if board.ply % 2 == 0 else []  # only when black is to move
        return ["FORBID " + "".join(f"{x:02}{y:02}" for x, y in points) + "."]

    def _draw(self, call: Call) -> list[str]:
        """Answer the user's offer. The GUI only shows the answer, and lets the game go on."""
        board, seat = self._session.position()
        if board.over:
            return ["MESSAGE the board is full, so the game is a draw"]
        score = self._session.thinker.glance(board, call.request, call.emit).score
        if (score if board.to_move == seat else -score) > 0:
            return ["MESSAGE entrant declines the draw"]
        self._end(None, "a draw was agreed")
        return ["MESSAGE entrant accepts the draw"]

    def _resign(self, call: Call) -> list[str]:
        self._end(self._session.position()[1], "the opponent resigned")
        return ["MESSAGE you resign, and entrant wins"]

    def _end(self, winner: int | None, reason: str) -> None:
        board, seat = self._session.position()
        self._session.result = result_for(seat, points_for(winner), reason, board)
        self._session.to_ponder = None
