"""The NNUE's layer of cells, forward and backward, for training on a processor.

PyTorch takes ten times as long over it, since it makes a pass through memory for every step.
"""

cimport cython
from libc.math cimport expf, logf
from libc.stdint cimport int16_t, int32_t, uint16_t
from libc.stdlib cimport free, malloc

from entrant.engines.core.buffers cimport (
    FLOAT32_ITEMS,
    INT16_ITEMS,
    UINT16_ITEMS,
    items_of,
    view_of,
    writable_items_of,
)
from entrant.engines.core.nnue cimport MAX_WIDTH, SUM_BITS
from entrant.engines.gomoku.inputs cimport CELL_FEATURES, CHOSEN, FIRST_SEAT, SEATS, Record
from entrant.engines.gomoku.position cimport MAX_MOVES
from entrant.engines.gomoku.recent cimport REPLIES

cdef enum:
    RUN = 32  # units at a time, which stay in registers
    FULL = 1 << SUM_BITS

# Of one position, as ``replay_inputs`` writes it.
cdef struct Header:
    uint16_t seats[2]
    uint16_t cells


@cython.final
cdef class CellLayer:
    """Over the positions of ``replay_inputs``. A slope is a loss's derivative.

    Call ``activate``, ``judge_moves`` and ``add_slopes`` in turn. Other threads run meanwhile.
    """

    cdef tuple views  # keep the arrays in place
    cdef const Header* headers
    cdef const Record* records
    cdef Py_ssize_t positions
    cdef int width
    cdef int columns  # of the units: the width, and more if a LinkLayer fills them
    cdef int16_t* units  # by record: the mover's, then the opponent's
    cdef float* rank_slopes  # by record

    def __cinit__(self, records, headers, room):
        """``room`` is for the units, and has a row for each record and one more."""
        records, headers = view_of(records, UINT16_ITEMS, 2), view_of(headers, UINT16_ITEMS, 2)
        room = view_of(room, INT16_ITEMS, 2)
        cdef Py_ssize_t columns = room.shape[1], width = columns - columns % (2 * RUN)
        cdef Py_ssize_t i, count = 0
        cdef bint sound = 2 * records.shape[1] == sizeof(Record) and headers.shape[1] == 3
        cdef Header header
        self.views, self.positions = (records, headers, room), len(headers)
        self.headers = <const Header*>items_of(headers)
        for i in range(self.positions if sound else 0):
            header = self.headers[i]
            sound &= max(header.seats[0], header.seats[1]) < SEATS and header.cells <= MAX_MOVES
            count += header.cells
        sound &= count == len(records) < len(room) and 0 < width <= MAX_WIDTH
        if not sound or columns % RUN:
            raise ValueError("the records, the headers and the room do not fit")
        self.records, self.width, self.columns = <const Record*>items_of(records), width, columns
        if not all_exist(self.records, count):
            raise ValueError("a record names a row or a reply that does not exist")
        self.units = <int16_t*>writable_items_of(room)
        self.rank_slopes = <float*>malloc(count * sizeof(float) + 1)
        if not self.rank_slopes:
            raise MemoryError

    def __dealloc__(self):
        free(self.rank_slopes)

    def activate(self, rows, sums):
        """``rows`` are the integer ``cell_rows``. Each position's sums of units are written."""
        rows, sums = view_of(rows, INT16_ITEMS, 2), view_of(sums, FLOAT32_ITEMS, 2)
        cdef const int16_t* feature_weights = <const int16_t*>items_of(rows)
        cdef float* out = <float*>writable_items_of(sums)
        cdef int width = self.width, half = width // 2
        cdef const Record* record = self.records
        cdef int16_t* units = self.units
        cdef int32_t totals[<int>MAX_WIDTH]
        cdef int position, start, side, i
        self.require([rows], [sums])
        with nogil:
            for position in range(self.positions):
                for i in range(width):
                    totals[i] = 0
                for _ in range(self.headers[position].cells):
                    for side in range(2):
                        for start in range(half // RUN):
                            activate_run(
                                feature_weights + start * RUN,
                                half,
                                FIRST_SEAT + self.headers[position].seats[side],
                                record.features[side],
                                FULL if record.reached else 0,
                                units + side * half + start * RUN,
                            )
                    for i in range(width):
                        totals[i] += units[i]
                    record, units = record + 1, units + self.columns
                for i in range(width):
                    out[i] = totals[i] / <float>FULL
                out += self.columns

    def judge_moves(self, weights, replies, weight_slopes, reply_slopes):
        """The summed cross-entropy of the chosen moves, and how many. Its slopes are added."""
        weights, replies = view_of(weights, FLOAT32_ITEMS, 2), view_of(replies, FLOAT32_ITEMS, 1)
        weight_slopes = view_of(weight_slopes, FLOAT32_ITEMS, 2)
        reply_slopes = view_of(reply_slopes, FLOAT32_ITEMS, 1)
        cdef const float* policy = <const float*>items_of(weights)
        cdef const float* reply_ranks = <const float*>items_of(replies)
        cdef float* policy_out = <float*>writable_items_of(weight_slopes)
        cdef float* replies_out = <float*>writable_items_of(reply_slopes)
        cdef Py_ssize_t first = 0
        cdef double loss = 0
        cdef int position, count, judged = 0
        self.require([], [weights, weight_slopes])
        if len(replies) != REPLIES or len(reply_slopes) != REPLIES:
            raise ValueError(f"there are {REPLIES} replies")
        with nogil:
            for position in range(self.positions):
                count = self.headers[position].cells
                judged += self.rank(first, count, policy, reply_ranks, &loss)
                self.add_rank_slopes(first, count, policy_out, replies_out)
                policy, policy_out = policy + self.columns, policy_out + self.columns
                first += count
        return loss, judged

    def add_slopes(self, sum_slopes, weights, row_slopes):
        """``weights`` are those of ``judge_moves``, times the slope of its loss."""
        sum_slopes = view_of(sum_slopes, FLOAT32_ITEMS, 2)
        weights = view_of(weights, FLOAT32_ITEMS, 2)
        row_slopes = view_of(row_slopes, FLOAT32_ITEMS, 2)
        cdef const float* pool_slopes = <const float*>items_of(sum_slopes)
        cdef const float* policy = <const float*>items_of(weights)
        cdef float* out = <float*>writable_items_of(row_slopes)
        cdef int columns = self.columns, half = self.width // 2
        cdef Py_ssize_t cell = 0
        cdef int position, start, side, column
        self.require([row_slopes], [sum_slopes, weights])
        with nogil:
            for position in range(self.positions):
                for _ in range(self.headers[position].cells):
                    for side in range(2):
                        for start in range(half // RUN):
                            column = side * half + start * RUN
                            add_run(
                                out + start * RUN,
                                half,
                                FIRST_SEAT + self.headers[position].seats[side],
                                self.records[cell].features[side],
                                self.units + cell * columns + column,
                                pool_slopes + column,
                                policy + column,
                                self.rank_slopes[cell],
                            )
                    cell += 1
                pool_slopes, policy = pool_slopes + columns, policy + columns

    cdef require(self, list tables, list by_position):
        shapes = [(CELL_FEATURES, self.width // 2)] * len(tables)
        shapes += [(self.positions, self.columns)] * len(by_position)
        if [each.shape for each in tables + by_position] != shapes:
            raise ValueError(f"expected arrays of the shapes {shapes}")

    cdef bint rank(
        self, Py_ssize_t first, int count, const float* weights, const float* replies, double* loss
    ) noexcept nogil:
        """Set the ranks' slopes for one position. They are zero unless it has a chosen move."""
        cdef const Record* records = self.records + first
        cdef float* ranks = self.rank_slopes + first
        cdef float top = -1e30, total = 0
        cdef int i, chosen = -1
        for i in range(count):
            ranks[i] = 0
            if records[i].candidacy == CHOSEN:
                chosen = i
        if chosen < 0:
            return False
        for i in range(count):
            if records[i].candidacy:
                ranks[i] = dot(self.units + (first + i) * self.columns, weights, self.columns)
                ranks[i] += replies[records[i].replies[0]] + replies[records[i].replies[1]]
                top = max(top, ranks[i])
        loss[0] += top - ranks[chosen]
        for i in range(count):
            if records[i].candidacy:
                ranks[i] = expf(max(ranks[i] - top, -40))  # tiny floats are slow
                total += ranks[i]
        loss[0] += logf(total)
        for i in range(count):
            ranks[i] = ranks[i] / total - (i == chosen)
        return True

    cdef void add_rank_slopes(
        self, Py_ssize_t first, int count, float* weight_slopes, float* reply_slopes
    ) noexcept nogil:
        cdef const int16_t* units
        cdef float slope
        cdef Py_ssize_t cell
        cdef int i
        for cell in range(first, first + count):
            slope, units = self.rank_slopes[cell], self.units + cell * self.columns
            if slope != 0:
                for i in range(2):
                    reply_slopes[self.records[cell].replies[i]] += slope
                slope /= FULL
                for i in range(self.columns):
                    weight_slopes[i] += slope * units[i]


include "link_gradients.pxi"


cdef bint all_exist(const Record* records, Py_ssize_t count) noexcept nogil:
    cdef uint16_t greatest[16]
    cdef Py_ssize_t i
    cdef int j
    for j in range(16):
        greatest[j] = 0
    for i in range(count):
        for j in range(16):
            greatest[j] = max(greatest[j], (<const uint16_t*>&records[i])[j])
    for j in range(14):
        if greatest[j] >= (<int>CELL_FEATURES if j < 12 else <int>REPLIES):
            return False
    return True


cdef inline void activate_run(
    const int16_t* rows, size_t half, int seat, const uint16_t* chosen, int16_t most, int16_t* units
) noexcept nogil:
    """Written out, since GCC does not vectorise a loop over the rows around this one."""
    cdef const int16_t* row[7]
    cdef int16_t sums[RUN]
    cdef size_t j
    for j in range(7):
        row[j] = rows + (seat if j == 6 else chosen[j]) * half
    for j in range(RUN):
        sums[j] = <int16_t>(
            row[0][j] + row[1][j] + row[2][j] + row[3][j] + row[4][j] + row[5][j] + row[6][j]
        )
    for j in range(RUN):
        units[j] = max(<int16_t>0, min(sums[j], most))


cdef inline void add_run(
    float* row_slopes,
    size_t half,
    int seat,
    const uint16_t* chosen,
    const int16_t* units,
    const float* sum_slopes,
    const float* weights,
    float rank_slope,
) noexcept nogil:
    cdef float slopes[RUN]
    cdef size_t j
    for j in range(RUN):
        slopes[j] = sum_slopes[j] + rank_slope * weights[j]
    for j in range(RUN):
        slopes[j] = slopes[j] if <uint16_t>(units[j] - 1) < FULL - 1 else 0  # if not clipped
    add_to(row_slopes + seat * half, slopes)
    add_to(row_slopes + chosen[0] * half, slopes)
    add_to(row_slopes + chosen[1] * half, slopes)
    add_to(row_slopes + chosen[2] * half, slopes)
    add_to(row_slopes + chosen[3] * half, slopes)
    add_to(row_slopes + chosen[4] * half, slopes)
    add_to(row_slopes + chosen[5] * half, slopes)


cdef inline void add_to(float* row, const float* slopes) noexcept nogil:
    cdef size_t j
    for j in range(RUN):
        row[j] += slopes[j]


cdef inline float dot(const int16_t* units, const float* weights, int width) noexcept nogil:
    cdef float lanes[16]
    cdef int start, j
    for j in range(16):
        lanes[j] = 0
    for start in range(width // 16):
        for j in range(16):
            lanes[j] += units[16 * start + j] * weights[16 * start + j]
    for j in range(4):
        lanes[j] = lanes[j] + lanes[j + 4] + (lanes[j + 8] + lanes[j + 12])
    return (lanes[0] + lanes[1] + (lanes[2] + lanes[3])) / FULL
