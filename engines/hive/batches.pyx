"""Lists a guided NNUE's features for training, and for the net's ONNX form."""

cimport cython
from libc.stdint cimport int32_t, uint16_t
from libc.string cimport memcpy

from entrant.engines.core.buffers cimport (
    INT32_ITEMS,
    UINT16_ITEMS,
    items_of,
    view_of,
    writable_items_of,
)
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.contacts cimport (
    GUIDED_SIDE_INPUTS,
    PLACES,
    RING_CLASSES,
    select_guided_inputs,
)
from entrant.engines.hive.inputs cimport SideInputs
from entrant.engines.hive.movegen cimport generate, is_legal
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.policy cimport (
    CELL_FEATURES,
    PIECE_FEATURES,
    SUMMARY_FEATURES,
    MoveFeatures,
    select_moves,
)
from entrant.engines.hive.position cimport (
    BUGS,
    MAX_MOVES,
    PASS,
    UNDECIDED,
    Move,
    Position,
    bit,
    make_move,
    mover,
    outcome,
    piece_of,
)
from entrant.engines.hive.tables cimport ROLES

from entrant.base.errors import InputError
from entrant.engines.hive import board as boards, contacts, tables

cdef enum:
    MOVE_BITS = 0x7FFF  # of a move's code, without its flag
    TYPE_COUNT = 8

PASS_CODE = PASS
MOVE_INPUTS = {"summary": SUMMARY_FEATURES, "piece": PIECE_FEATURES, "cell": CELL_FEATURES}
MOVE_WIDTH = 2 * SUMMARY_FEATURES + PIECE_FEATURES + CELL_FEATURES + 1
_NEIGHBOUR = (2, ROLES, 4, 2, 2)
_SUMMARIES = [tables.TABLE_SHAPES[name] for name in ("queen", "siege", "gaps", "mobility")]
# The shapes of the tables that follow the policy's blank row, in the order of policy.pxd.
POLICY_TABLES = [
    tables.TABLE_SHAPES["piece"],
    tables.TABLE_SHAPES["hand"],
    (BUGS, 4, 4),
    *[contacts.CONTACT_SHAPES[name] for name in ("ring", "leaf", "stack")],
    (2, 2, PLACES),
    (2, BUGS, 4),
    (BUGS, 3, 3, 3),
    (2, RING_CLASSES),
    _NEIGHBOUR,
    (4, *_NEIGHBOUR),
    (PLACES,),
    (PLACES,),
    (BUGS, 4, 4),
    *(4 * _SUMMARIES),
]

cdef Position STARTS[TYPE_COUNT]


cdef void fill_starts() except *:
    for number, name in enumerate(boards.GAME_TYPES):
        STARTS[number] = Board(name).position


fill_starts()


cdef void for_the_mover(Position* p, uint16_t* out) noexcept nogil:
    cdef SideInputs inputs[2]
    cdef size_t size = GUIDED_SIDE_INPUTS * sizeof(uint16_t)
    select_guided_inputs(p, inputs)
    memcpy(out, inputs[mover(p)].at, size)
    memcpy(out + GUIDED_SIDE_INPUTS, inputs[mover(p) ^ 1].at, size)


@cython.final
cdef class Games:
    """Games that have passed ``require_legal``, as a row for each position.

    A row is the move that was played there, the position's ply, and its game type's number.
    """

    cdef object view
    cdef const uint16_t* rows

    def __cinit__(self, rows):
        self.view = view_of(rows, UINT16_ITEMS, 2)
        if self.view.shape[1] != 3:
            raise ValueError("a row has three numbers")
        self.rows = <const uint16_t*>items_of(self.view)

    cdef object checked(self, picks):
        picks = view_of(picks, INT32_ITEMS, 1)
        cdef const int32_t* picked = <const int32_t*>items_of(picks)
        cdef Py_ssize_t i, count = len(self.view)
        for i in range(len(picks)):
            if not 0 <= picked[i] < count or self.rows[3 * picked[i] + 1] > picked[i]:
                raise ValueError(f"the row {picked[i]} is not of a whole game")
        return picks

    cdef Move replay(self, Py_ssize_t row, Position* p) noexcept nogil:
        """Set up a row's position, and return its move."""
        cdef const uint16_t* end = self.rows + 3 * row
        cdef const uint16_t* at = end - 3 * end[1]
        cdef Move move
        p[0] = STARTS[end[2] % TYPE_COUNT]
        while at < end:
            move, at = at[0] & MOVE_BITS, at + 3
            if move == PASS or (p.on_top | p.in_hand) & bit(piece_of(move)):
                make_move(p, move)
        return end[0] & MOVE_BITS

    def inputs(self, picks, out):
        """Write the active features of the picked rows, the mover's before the opponent's."""
        picks, out = self.checked(picks), view_of(out, UINT16_ITEMS, 3)
        cdef const int32_t* picked = <const int32_t*>items_of(picks)
        cdef uint16_t* features = <uint16_t*>writable_items_of(out)
        cdef Py_ssize_t i, count = len(picks)
        cdef Position position
        if out.shape != (count, 2, GUIDED_SIDE_INPUTS):
            raise ValueError(f"the shape must be ({count}, 2, {GUIDED_SIDE_INPUTS})")
        with nogil:
            for i in range(count):
                self.replay(picked[i], &position)
                for_the_mover(&position, features + i * 2 * GUIDED_SIDE_INPUTS)

    def choices(self, picks):
        """List the policy's features for the picked rows. The stub describes the arrays."""
        picks = self.checked(picks)
        cdef const int32_t* picked = <const int32_t*>items_of(picks)
        cdef Py_ssize_t i, count = len(picks)
        cdef Position position
        cdef Move moves[MAX_MOVES]
        cdef int32_t places[MAX_MOVES]
        cdef int32_t rows[MAX_MOVES][4]
        cdef int32_t sizes[3]
        cdef MoveFeatures features
        cdef int j, legal, pieces = 0, cells = 0, listed = 0
        cdef Move played
        lists = [bytearray() for _ in range(5)]
        for i in range(count):
            played = self.replay(picked[i], &position)
            legal, sizes[2] = generate(&position, moves), -1
            if played != PASS != moves[0]:
                select_moves(&position, moves, legal, &features, places)
                for j in range(legal):
                    rows[j][0], rows[j][1] = i, pieces + (places[j] >> 16)
                    rows[j][2], rows[j][3] = cells + (places[j] & 0xFFFF), features.pairs[j]
                    if moves[j] == played:
                        sizes[2] = listed + j
            if sizes[2] < 0:
                raise ValueError(f"the row {picked[i]} has no move to learn")
            sizes[0], sizes[1] = features.piece_count, features.cell_count
            lists[0] += (<char*>features.summaries)[:sizeof(features.summaries)]
            lists[1] += (<char*>features.pieces)[:sizes[0] * sizeof(features.pieces[0])]
            lists[2] += (<char*>features.cells)[:sizes[1] * sizeof(features.cells[0])]
            lists[3] += (<char*>rows)[:legal * sizeof(rows[0])]
            lists[4] += (<char*>sizes)[:sizeof(sizes)]
            pieces, cells, listed = pieces + sizes[0], cells + sizes[1], listed + legal
        return [memoryview(each).cast(code) for each, code in zip(lists, "HHHii")]


def require_legal(str game_type not None, moves):
    """Refuse a game unless each of its move codes but the last, which is not played, is legal."""
    moves = view_of(moves, UINT16_ITEMS, 1)
    cdef const Move* codes = <const Move*>items_of(moves)
    cdef Position position = Board(game_type).position
    cdef Py_ssize_t ply
    for ply in range(len(moves) - 1):
        if outcome(&position) != UNDECIDED or not is_legal(&position, codes[ply] & MOVE_BITS):
            raise InputError(f"move {ply + 1} of a game is not legal")
        make_move(&position, codes[ply] & MOVE_BITS)


def move_codes(Board board not None):
    return [ply[0] for ply in board.plies]


def guided_inputs_of(Board board not None):
    cdef Position position = board.position
    cdef uint16_t inputs[2][<int>GUIDED_SIDE_INPUTS]
    for_the_mover(&position, inputs[0])
    return inputs


def move_inputs_of(Board board not None):
    cdef Position position = board.position
    cdef Move moves[MAX_MOVES]
    cdef int32_t places[MAX_MOVES]
    cdef MoveFeatures features
    cdef int i, count = 0 if board.over else generate(&position, moves)
    if not count or moves[0] == PASS:
        return {}
    select_moves(&position, moves, count, &features, places)
    for_pieces, for_cells = list(features.summaries[0]), list(features.summaries[1])
    return {
        spell(&position, moves[i]): for_pieces + list(features.pieces[places[i] >> 16])
        + for_cells + list(features.cells[places[i] & 0xFFFF]) + [features.pairs[i]]
        for i in range(count)
    }
