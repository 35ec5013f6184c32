from entrant.engines.hive.position cimport Move, Position


cdef str piece_name(int piece)
cdef int named_piece(str name) except -1
cdef bint is_move_like(str text)
cdef int anchor(const Position* p, Move move, int* direction) noexcept
cdef str spell(const Position* p, Move move)
cdef tuple parse(const Position* p, str text)
