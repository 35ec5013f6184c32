# A new board's kore, with the draws that the official game makes from Python's and NumPy's
# generators.

from libc.math cimport log
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from entrant.engines.core.twister cimport Twister, next_word, seed_as_python, seed_twister
from entrant.engines.kore.world cimport NOBODY, World


cdef enum:
    MAX_QUARTER = 32


cdef inline int _between(Twister* t, int least, int most) noexcept nogil:
    cdef uint32_t count = most - least + 1, drawn = count
    cdef int bits = 0
    while count >> bits:
        bits += 1
    while drawn >= count:
        drawn = next_word(t) >> (32 - bits)
    return least + drawn


cdef inline double _uniform(Twister* t) noexcept nogil:
    cdef double high = next_word(t) >> 5
    return (high * 67108864.0 + (next_word(t) >> 6)) / 9007199254740992.0


cdef inline int64_t _gumbel(Twister* t, double scale) noexcept nogil:
    cdef double chance = 1
    while chance == 1:
        chance = 1 - _uniform(t)
    return max(<int64_t>(-scale * log(-log(chance))), 0)


cdef inline void scatter_kore(World* w, uint32_t seed, double starting_kore) noexcept nogil:
    cdef int64_t grid[<int>MAX_QUARTER][<int>MAX_QUARTER]
    cdef int64_t noise[<int>MAX_QUARTER * <int>MAX_QUARTER]
    cdef int side = (w.size + 1) / 2, rich = side / 4, i, first, row, column
    cdef int64_t total = 0
    cdef Twister t
    memset(grid, 0, sizeof(grid))
    seed_as_python(&t, seed)
    for i in range(2 * side):
        first = i % 2 * (side / 2)
        row = _between(&t, first, side - 1)
        grid[row][_between(&t, first, side - 1)] = (i / 2) * (i / 2)
    seed_twister(&t, seed)
    for i in range(side * side):
        noise[i] = _gumbel(&t, 300)
    for i in range(side * side):
        row, column = i / side, i % side
        grid[row][column] *= 1 + (4 * grid[row][column] > side)
        grid[row][column] += noise[i] * (_uniform(&t) > 0.5)
    for i in range(rich * rich):
        grid[side - rich + i / rich][side - rich + i % rich] += _gumbel(&t, 500)
    for row in range(side):
        for column in range(row + 1, side - row):
            grid[row][column] = grid[column][row]
    for i in range(side * side):
        total += grid[i / side][i % side]
    for i in range(w.cells):
        row, column = w.rows[i], w.columns[i]
        w.kore[i] = 0 if w.yard_at[i] != NOBODY else <int64_t>(
            grid[min(row, w.size - 1 - row)][min(column, w.size - 1 - column)]
            * starting_kore / max(total, 1) / 4
        )
