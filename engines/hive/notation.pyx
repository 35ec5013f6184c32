"""UHP move notation: ``wA1 bQ/`` puts White's first ant north-east of Black's queen."""

from entrant.engines.hive.grid cimport NOWHERE, neighbour, opposite
from entrant.engines.hive.position cimport (
    NO_PIECE,
    PASS,
    Move,
    Position,
    bit,
    destination_of,
    move_of,
    piece_of,
)

from entrant.base.errors import IllegalMoveError, quote

cdef enum:
    ON_TOP = 6  # a seventh direction

cdef tuple SLOT_NAMES = (
    "Q", "S1", "S2", "B1", "B2", "G1", "G2", "G3", "A1", "A2", "A3", "M", "L", "P", "", ""
)
cdef tuple NAMES = tuple([colour + slot if slot else "" for colour in "wb" for slot in SLOT_NAMES])
cdef dict PIECES = {name.lower(): piece for piece, name in enumerate(NAMES) if name}
# What stands before and after the reference piece, by direction from it.
cdef tuple MARKS = (("", "-"), ("", "/"), ("\\", ""), ("-", ""), ("/", ""), ("", "\\"), ("", ""))
# Every target in lower case: its piece, its direction and its proper spelling.
cdef dict TARGETS = {
    before + name + after: (piece, direction, before + NAMES[piece] + after)
    for name, piece in PIECES.items()
    for direction, (before, after) in enumerate(MARKS)
}


cdef str piece_name(int piece):
    return NAMES[piece]


cdef int named_piece(str name) except -1:
    piece = PIECES.get(name.lower())
    if piece is None:
        raise IllegalMoveError(f"{quote(name)} is not a piece")
    return piece


cdef bint is_move_like(str text):
    return text.lower().partition(" ")[0] in PIECES


cdef int anchor(const Position* p, Move move, int* direction) noexcept:
    """A piece other than the mover that lies at or beside the destination, and the way from it."""
    cdef int cell = destination_of(move)
    cdef int side, piece
    cdef int beneath = NO_PIECE
    direction[0] = ON_TOP
    if p.top[cell] != NO_PIECE:
        return p.top[cell]
    for side in range(6):
        piece = p.top[neighbour(cell, opposite(side))]
        if piece == piece_of(move):
            beneath = p.below[piece]  # the last resort: some engines look only at top pieces
            direction[0] = side
        elif piece != NO_PIECE:
            direction[0] = side
            return piece
    return beneath


cdef str spell(const Position* p, Move move):
    """One spelling of a legal move, which every UHP program reads."""
    cdef int direction
    if move == PASS:
        return "pass"
    if p.ply == 0:
        return NAMES[piece_of(move)]
    reference = NAMES[anchor(p, move, &direction)]
    before, after = MARKS[direction]
    return f"{NAMES[piece_of(move)]} {before}{reference}{after}"


cdef tuple parse(const Position* p, str text):
    """The move that any spelling names, legal or not, and that spelling tidied."""
    cdef int piece, reference, direction, cell
    words = text.lower().split(None, 2)
    if words == ["pass"]:
        return PASS, "pass"
    if not 1 <= len(words) <= 2:
        raise IllegalMoveError("a move is a piece and a target, such as 'wA1 bQ/', or 'pass'")
    piece = named_piece(text.split(None, 1)[0])
    if not p.pieces & bit(piece):
        raise IllegalMoveError(f"this game type has no {NAMES[piece]}")
    if len(words) == 1:
        if p.ply > 0:
            raise IllegalMoveError("only the first move of a game has no target")
        return move_of(piece, 0), NAMES[piece]
    if words[1] not in TARGETS:
        raise IllegalMoveError(f"{quote(text.split()[1])} is not a target")
    reference, direction, target = TARGETS[words[1]]
    cell = p.cell[reference]
    if cell == NOWHERE:
        raise IllegalMoveError(f"{NAMES[reference]} is not on the board")
    if direction != ON_TOP:
        cell = neighbour(cell, direction)
    return move_of(piece, cell), f"{NAMES[piece]} {target}"
