"""The tree search's policy-value nets: a logit for each move, and the mover's value, -1 to 1."""

cimport cython
from libc.math cimport isfinite, logf, tanhf
from libc.stdint cimport int32_t
from libc.string cimport memset

from entrant.engines.core.buffers cimport FLOAT32_ITEMS, items_of, view_of
from entrant.engines.core.rng cimport next_random
from entrant.engines.gomoku.board cimport Board
from entrant.engines.gomoku.evaluator cimport POLICY_UNIT, SCORE_UNIT, Evaluator
from entrant.engines.gomoku.network cimport Layer, Network
from entrant.engines.gomoku.planes cimport Planes
from entrant.engines.gomoku.position cimport (
    MAX_MOVES,
    NO_MOVE,
    column_of,
    make_move,
    row_of,
    unmake_move,
)
from entrant.engines.gomoku.renju cimport is_forbidden
from entrant.engines.gomoku.threats cimport faces_five, forced_replies, open_cells, quick_win_check

from entrant.base.errors import InputError

cdef double LEAST_PROBABILITY = 1e-9


cdef float playout(Position* p, uint64_t* random) noexcept nogil:
    """Play random moves near the stones, blocking fives, until the result is plain."""
    cdef Move moves[<int>MAX_MOVES]
    cdef int start = p.stones, colour = p.mover
    cdef int result = quick_win_check(p)
    cdef int count, i
    cdef Move move
    while result == 0:
        count = forced_replies(p, moves) if faces_five(p) else open_cells(p, False, moves)
        move = NO_MOVE
        while count and move == NO_MOVE:
            i = next_random(random) % count
            if not is_forbidden(p, moves[i], p.mover):
                move = moves[i]
            count -= 1
            moves[i] = moves[count]
        if move == NO_MOVE:
            result = -faces_five(p)
            break
        make_move(p, move)
        result = quick_win_check(p)
    if p.mover != colour:
        result = -result
    while p.stones > start:
        unmake_move(p)
    return (result > 0) - (result < 0)


cdef inline int flat_index(const Position* p, Move cell) noexcept nogil:
    return row_of(cell) * p.width + column_of(cell)


cdef inline float finite_or_zero(float number) noexcept nogil:
    return number if isfinite(number) else 0


cdef class PolicyValue:
    """The base of policy-value nets. By itself it has a uniform policy, and values by playout."""

    def __cinit__(self):
        self.clock_stride = 8

    cdef float predict(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil:
        memset(logits, 0, count * sizeof(float))
        return playout(p, random)


@cython.final
cdef class EvaluatorPolicyValue(PolicyValue):
    """Takes the alpha-beta search's evaluation and move ranks."""

    cdef Evaluator evaluator

    def __init__(self, Evaluator evaluator not None):
        self.evaluator = evaluator
        self.clock_stride = 64

    cdef float predict(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil:
        cdef int32_t ranks[<int>MAX_MOVES]
        cdef int i
        self.evaluator.rank(p, moves, count, ranks)
        for i in range(count):
            logits[i] = ranks[i] / <float>POLICY_UNIT
        return tanhf(self.evaluator.score(p) / (2.0 * SCORE_UNIT))


@cython.final
cdef class CallbackPolicyValue(PolicyValue):
    """Asks ``net(planes, size, mover)`` for a float32 logit per cell, and a value or None.

    The planes are as from ``Planes.encode``.
    """

    cdef object net
    cdef Planes planes

    def __init__(self, net, Planes planes not None):
        self.net = net
        self.planes = planes
        self.everywhere = True
        self.clock_stride = 1

    def judge(self, Board board not None):
        """The net's own answer: a logit for each cell, and the mover's value or None."""
        logits, value = self.net(self.planes.encode(board), board.size, board.to_move)
        return logits.tolist(), value

    cdef float predict(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil:
        cdef float value = 0
        cdef bint valued = True
        with gil:
            try:
                valued = self.ask(p, moves, count, logits, &value)
            except BaseException as error:
                memset(logits, 0, count * sizeof(float))
                self.failure = error
                self.failed = True
        return value if valued else playout(p, random)

    cdef bint ask(
        self, Position* p, const Move* moves, int count, float* logits, float* value
    ) except -1:
        cdef const float* by_cell
        cdef int i, cells = p.width * p.height
        policy, answer = self.net(self.planes.of(p), (p.width, p.height), p.mover)
        policy = view_of(policy, FLOAT32_ITEMS, 1)
        by_cell = <const float*>items_of(policy)
        if len(policy) != cells:
            raise ValueError(f"the net gave {len(policy)} logits for {cells} cells")
        for i in range(count):
            logits[i] = by_cell[flat_index(p, moves[i])]
        value[0] = max(-1.0, min(answer or 0.0, 1.0))
        return answer is not None


@cython.final
cdef class NetworkPolicyValue(PolicyValue):
    """Reads the policy from one layer of a compiled net, and the value, if any, from another.

    A policy of ``probabilities`` that has a negative number is read as logits after all.
    """

    cdef readonly Network network
    cdef const Layer* policy
    cdef const Layer* value
    cdef bint probabilities
    cdef bint for_black  # whose value it is, if not the mover's

    def __init__(
        self, Network network not None, policy, value, bint probabilities, bint for_black
    ):
        self.network = network
        self.policy = network.layer(policy)
        cells = network.max_width * network.max_height
        if self.policy.spatial and self.policy.channels != 1:
            raise InputError(f"expected a policy of one channel, found {self.policy.channels}")
        if not self.policy.spatial and (network.any_size or self.policy.channels != cells):
            raise InputError(
                f"expected a policy with a number for each cell, found {self.policy.channels}"
            )
        if value is not None:
            self.value = network.layer(value)
            if self.value.spatial or self.value.channels != 1:
                raise InputError("expected a value of one number")
        self.probabilities = probabilities
        self.for_black = for_black
        self.everywhere = True
        self.clock_stride = 1

    def judge(self, Board board not None):
        """The net's own answer: a logit for each cell, and the mover's value or None."""
        cdef float by_cell[<int>MAX_MOVES]
        cdef int i, cells = board.position.width * board.position.height
        if not self.network.fits(board.position):
            raise ValueError("the net does not fit the board")
        value = self.ask(board.position, by_cell)
        return [by_cell[i] for i in range(cells)], value if self.value != NULL else None

    cdef float predict(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil:
        cdef float by_cell[<int>MAX_MOVES]
        cdef float value
        cdef int i
        if not self.network.fits(p):
            return PolicyValue.predict(self, p, moves, count, logits, random)
        value = self.ask(p, by_cell)
        for i in range(count):
            logits[i] = by_cell[flat_index(p, moves[i])]
        return max(-1.0, min(value, 1.0)) if self.value != NULL else playout(p, random)

    cdef float ask(self, const Position* p, float* by_cell) noexcept nogil:
        cdef int stride = self.policy.width if self.policy.spatial else 1
        cdef int i, cells = p.width * p.height
        cdef bint probabilities = self.probabilities
        cdef float value
        self.network.run(p)
        for i in range(cells):
            by_cell[i] = finite_or_zero(self.policy.values[i * stride])
            probabilities &= by_cell[i] >= 0
        for i in range(cells if probabilities else 0):
            by_cell[i] = logf(max(by_cell[i], <float>LEAST_PROBABILITY))
        value = finite_or_zero(self.value.values[0]) if self.value != NULL else 0
        return -value if self.for_black and p.mover else value
