"""What guides the tree search: a logit for each move, and the mover's prospects from -1 to 1."""

cimport cython
from libc.math cimport isfinite, tanhf
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from entrant.engines.core.rng cimport next_random
from entrant.engines.gomoku.evaluator cimport POLICY_UNIT, SCORE_UNIT, Evaluator
from entrant.engines.gomoku.position cimport (
    MAX_MOVES,
    NO_MOVE,
    cell_at,
    column_of,
    last_move,
    make_move,
    row_of,
    unmake_move,
)
from entrant.engines.gomoku.renju cimport is_forbidden
from entrant.engines.gomoku.shapes cimport EMPTY, WALL
from entrant.engines.gomoku.threats cimport faces_five, forced_replies, open_cells, verdict


cdef float play_out(Position* p, uint64_t* random) noexcept nogil:
    """Play random moves near the stones, blocking fives, until the result is plain."""
    cdef Move moves[<int>MAX_MOVES]
    cdef int start = p.stones, colour = p.mover
    cdef int result = verdict(p)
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
        result = verdict(p)
    if p.mover != colour:
        result = -result
    while p.stones > start:
        unmake_move(p)
    return (result > 0) - (result < 0)


cdef inline int flat_index(const Position* p, Move cell) noexcept nogil:
    return row_of(cell) * p.width + column_of(cell)


cdef class Guide:
    """Has no model: all moves are alike, and a random playout gives the value."""

    def __cinit__(self):
        self.clock_stride = 8

    cdef float advise(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil:
        memset(logits, 0, count * sizeof(float))
        return play_out(p, random)


@cython.final
cdef class EvaluatorGuide(Guide):
    """Takes the alpha-beta search's evaluation and move ranks."""

    cdef Evaluator evaluator

    def __init__(self, Evaluator evaluator not None):
        self.evaluator = evaluator
        self.clock_stride = 64

    cdef float advise(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil:
        cdef int32_t ranks[<int>MAX_MOVES]
        cdef int i
        self.evaluator.rank(p, moves, count, ranks)
        for i in range(count):
            logits[i] = ranks[i] / <float>POLICY_UNIT
        return tanhf(self.evaluator.score(p) / (2.0 * SCORE_UNIT))


@cython.final
cdef class CallbackGuide(Guide):
    """Asks ``net(cells, size, mover, last)`` for a float32 logit per cell, and a value or None.

    ``cells`` are as from ``Board.cells``, and ``last`` is the last stone's index there, or -1.
    """

    cdef object net

    def __init__(self, net):
        self.net = net
        self.everywhere = True
        self.clock_stride = 1

    cdef float advise(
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
        return value if valued else play_out(p, random)

    cdef bint ask(
        self, Position* p, const Move* moves, int count, float* logits, float* value
    ) except -1:
        cdef const float[::1] by_cell
        cdef int i
        cells = b"".join([(p.contents + cell_at(0, i))[:p.width] for i in range(p.height)])
        last = flat_index(p, last_move(p, 0)) if p.stones else -1
        by_cell, answer = self.net(cells, (p.width, p.height), p.mover, last)
        if by_cell.shape[0] != len(cells):
            raise ValueError(f"the net gave {by_cell.shape[0]} logits for {len(cells)} cells")
        for i in range(count):
            logits[i] = by_cell[flat_index(p, moves[i])]
        value[0] = max(-1.0, min(answer or 0.0, 1.0))
        return answer is not None


@cython.final
cdef class DenseGuide(Guide):
    """Dense layers with ReLU between them, from three planes to a logit per cell.

    ``layers`` holds each one's weights, by input and then output, and its biases, as float32.
    """

    cdef list layers
    cdef int depth
    cdef const float* weights[8]
    cdef const float* biases[8]
    cdef int widths[9]
    cdef float[:, ::1] activity
    cdef bint relative  # the first plane is the mover's rather than black's

    def __init__(self, layers, bint relative):
        cdef const float[::1] weights, biases
        cdef int i
        self.layers = [(memoryview(pair[0]), memoryview(pair[1])) for pair in layers]
        if not 0 < len(self.layers) <= 8:
            raise ValueError("expected 1 to 8 layers")
        self.widths[0] = 3 * len(self.layers[len(self.layers) - 1][1])
        for i in range(len(self.layers)):
            weights, biases = self.layers[i]
            if not 0 < weights.shape[0] == <Py_ssize_t>self.widths[i] * biases.shape[0]:
                raise ValueError(f"layer {i} does not fit its input")
            self.weights[i], self.biases[i] = &weights[0], &biases[0]
            self.widths[i + 1] = biases.shape[0]
        widest = max([self.widths[i] for i in range(len(self.layers) + 1)])
        self.activity = memoryview(bytearray(8 * widest)).cast("f", (2, widest))
        self.depth = len(self.layers)
        self.relative = relative
        self.everywhere = True
        self.clock_stride = 1

    cdef float advise(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil:
        cdef int area = p.width * p.height
        cdef int first = p.mover if self.relative else 0
        cdef float* inputs
        cdef int i, layer, content
        if 3 * area != self.widths[0]:
            return Guide.advise(self, p, moves, count, logits, random)
        inputs = &self.activity[0, 0]
        memset(inputs, 0, 3 * area * sizeof(float))
        for i in range(area):
            content = p.contents[cell_at(i % p.width, i // p.width)]
            if content == EMPTY:
                inputs[2 * area + i] = 1
            elif content != WALL:
                inputs[((content - 1) ^ first) * area + i] = 1
        for layer in range(self.depth):
            self.apply(layer, &self.activity[layer & 1, 0], &self.activity[~layer & 1, 0])
        for i in range(count):
            logits[i] = self.activity[self.depth & 1, flat_index(p, moves[i])]
            if not isfinite(logits[i]):
                logits[i] = 0
        return play_out(p, random)

    cdef void apply(self, int layer, const float* inputs, float* outputs) noexcept nogil:
        """Skipping the inputs that are not positive is both the ReLU and a saving."""
        cdef int width = self.widths[layer + 1]
        cdef const float* row
        cdef float activity
        cdef int i, j
        memcpy(outputs, self.biases[layer], width * sizeof(float))
        for i in range(self.widths[layer]):
            activity = inputs[i]
            if activity > 0:
                row = self.weights[layer] + <size_t>i * width
                for j in range(width):
                    outputs[j] += activity * row[j]
