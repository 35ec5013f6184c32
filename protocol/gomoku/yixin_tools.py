"""Yixin-Board's commands for the hash table, the position database and Rapfi's own tools."""

import os
from typing import TYPE_CHECKING

from entrant.base.errors import InputError, printable
from entrant.engines.gomoku.board import CELL_COUNT, Board
from entrant.protocol.gomoku.commands import Call, Command, Session
from entrant.protocol.gomoku.free_text import COMMENT_COMMAND, FILE_COMMANDS
from entrant.protocol.gomoku.messages import lettered, summary

if TYPE_CHECKING:
    from entrant.engines.core.transposition import TranspositionTable

# There is no database, so these do nothing. Points and a DONE follow those of the second kind.
_DATABASE = ("yxsavedatabase", "yxdbcheck", "yxdbfix", *FILE_COMMANDS)
_DATABASE_BLOCKS = (
    *("yxquerydatabaseone", "yxquerydatabasetext", "yxdeletedatabaseone", "yxdeletedatabaseall"),
    *("yxsetbestmovedatabase", "yxclearbestmovedatabase", "yxedittvddatabase"),
    *("yxeditlabeldatabase", COMMENT_COMMAND),
)
BENCH_NODES = 500_000


class ToolCommands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.commands: dict[str, Command] = {
            **dict.fromkeys(_DATABASE, lambda call: []),
            "yxhashclear": self._hashclear,
            "yxhashdump": self._hashdump,
            "yxhashload": self._hashload,
            "yxshowhashusage": self._hashusage,
            # The console and the fork's toolbar send these too.
            "yxprintfeature": self._trace_search,
            "tracesearch": self._trace_search,
            "traceboard": self._trace_board,
            "bench": self._bench,
            "reloadconfig": lambda call: ["MESSAGE entrant has no configuration file to reload"],
        }
        self.block_commands: dict[str, Command] = {
            **dict.fromkeys(_DATABASE_BLOCKS, lambda call: []),
            **dict.fromkeys(("yxquerydatabaseall", "yxquerydatabaseallt"), self._query),
        }

    def _query(self, call: Call) -> list[str]:
        """Answer a database query. With its database on, the GUI's fork clears marks only then."""
        drawn, self._session.thinker.has_drawn = self._session.thinker.has_drawn, False
        return ["MESSAGE DATABASE DONE"] if drawn else []

    def _hashclear(self, call: Call) -> list[str]:
        self._session.thinker.player.new_game(call.request)
        return []

    def _hashdump(self, call: Call) -> list[str]:
        from entrant.bots.hash_file import save_table

        path = self._path(call)
        count = save_table(self._table(call), "gomoku", path)
        return [printable(f"MESSAGE saved {count} hash entries to {path}")]

    def _hashload(self, call: Call) -> list[str]:
        from entrant.bots.hash_file import load_table

        path = self._path(call)
        count = load_table(self._table(call), "gomoku", path, CELL_COUNT)
        return [printable(f"MESSAGE loaded {count} hash entries from {path}")]

    def _hashusage(self, call: Call) -> list[str]:
        table = self._table(call)
        return [f"MESSAGE hash usage {table.usage():.2%} of {table.megabytes} MB"]

    def _table(self, call: Call) -> "TranspositionTable":
        game = self._session.started
        return self._session.thinker.hash_table(game.size if game else None, call.emit)

    def _path(self, call: Call) -> str:
        if self._session.for_client:
            raise InputError("an engine on a socket reads and writes no files for its client")
        if "\0" in call.arguments:
            raise InputError("a file's name cannot hold a zero byte")
        return os.path.abspath(os.path.expanduser(call.arguments.strip('"')))

    def _trace_board(self, call: Call) -> list[str]:
        board, _ = self._session.position()
        moves = " ".join(lettered(board, [f"{x},{y}" for (x, y), _ in board.stones]))
        mover = ("black", "white")[board.to_move]
        return ["MESSAGE {}x{} {}, {} to move: {}".format(*board.size, board.rule, mover, moves)]

    def _trace_search(self, call: Call) -> list[str]:
        board, thinker = self._session.position()[0], self._session.thinker
        found = thinker.glance(board, call.request, call.emit)
        return [summary(board, found, thinker.player.seconds, letters=True)]

    def _bench(self, call: Call) -> list[str]:
        thinker = self._session.thinker
        size = self._session.game.size
        board = Board(f"{size[0] // 2},{size[1] // 2}", size=size, rule=self._session.settings.rule)
        nodes = thinker.glance(board, call.request, call.emit, BENCH_NODES).nodes
        speed = nodes / max(thinker.player.seconds, 1e-6)
        return [f"MESSAGE searched {nodes} nodes at {speed:.0f} a second"]
