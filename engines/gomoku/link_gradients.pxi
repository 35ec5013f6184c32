# The NNUE's layer of links, forward and backward. gradients.pyx includes it, after CellLayer.

from libc.stdint cimport int8_t
from libc.string cimport memcpy, memset

from entrant.engines.core.buffers cimport INT8_ITEMS, INT32_ITEMS
from entrant.engines.core.kernels cimport LINK_BITS, LINK_TOP, LINK_WIDTH
from entrant.engines.gomoku.links cimport LINK_ROWS, Link

cdef enum:
    UNIT_SHIFT = SUM_BITS - LINK_BITS  # from a link's unit to a cell's


@cython.final
cdef class LinkLayer:
    """Fills the last columns of the units of ``cells``, so the policy there sees them too.

    Each method goes with the one of that name in CellLayer. ``rows`` holds the mover's
    ``link_rows``, and then the opponent's, whose halves are swapped.
    """

    cdef CellLayer cells
    cdef object view  # keeps the array in place
    cdef const Link* links
    cdef const Link* end

    def __cinit__(self, CellLayer cells not None, links):
        self.cells, self.view = cells, view_of(links, INT32_ITEMS, 2)
        self.links = <const Link*>items_of(self.view)
        self.end = self.links + len(self.view)
        fits = self.view.shape[1] == 2 and cells.columns == cells.width + LINK_WIDTH
        if not fits or not self.in_order():
            raise ValueError("the links do not fit the cells")

    def activate(self, rows, sums):
        rows, sums = view_of(rows, INT8_ITEMS, 2), view_of(sums, FLOAT32_ITEMS, 2)
        cdef const int8_t* weights = <const int8_t*>items_of(rows)
        cdef CellLayer cells = self.cells
        cdef float* out = <float*>writable_items_of(sums) + cells.width
        cdef int16_t* units = cells.units + cells.width
        cdef const Link* link = self.links
        cdef int8_t received[<int>MAX_MOVES][<int>RUN]
        cdef int32_t totals[<int>RUN]
        cdef int position, count, cell, i, first = 0
        self.require(rows, [sums])
        with nogil:
            for position in range(cells.positions):
                count = cells.headers[position].cells
                memset(received, 0, count * LINK_WIDTH)
                memset(totals, 0, sizeof(totals))
                while link < self.end and link.record < first + count:
                    add_bytes(received[link.record - first], weights + link.row * LINK_WIDTH)
                    link += 1
                for cell in range(count):
                    clip_bytes(received[cell], units)
                    for i in range(LINK_WIDTH):
                        totals[i] += units[i]
                    units += cells.columns
                for i in range(LINK_WIDTH):
                    out[i] = totals[i] / <float>(1 << SUM_BITS)
                out += cells.columns
                first += count

    def add_slopes(self, sum_slopes, weights, row_slopes):
        sum_slopes = view_of(sum_slopes, FLOAT32_ITEMS, 2)
        weights = view_of(weights, FLOAT32_ITEMS, 2)
        row_slopes = view_of(row_slopes, FLOAT32_ITEMS, 2)
        cdef CellLayer cells = self.cells
        cdef const float* pool_slopes = <const float*>items_of(sum_slopes) + cells.width
        cdef const float* policy = <const float*>items_of(weights) + cells.width
        cdef float* out = <float*>writable_items_of(row_slopes)
        cdef const int16_t* units = cells.units + cells.width
        cdef const Link* link = self.links
        cdef float slopes[<int>MAX_MOVES][<int>RUN]
        cdef float slope, rank_slope
        cdef int position, count, cell, i, first = 0
        self.require(row_slopes, [sum_slopes, weights])
        with nogil:
            for position in range(cells.positions):
                count = cells.headers[position].cells
                for cell in range(count):
                    rank_slope = cells.rank_slopes[first + cell]
                    for i in range(LINK_WIDTH):
                        slopes[cell][i] = pool_slopes[i] + rank_slope * policy[i]
                    for i in range(LINK_WIDTH):
                        slope = slopes[cell][i]
                        slopes[cell][i] = slope if is_unclipped(units[i]) else 0
                    units += cells.columns
                while link < self.end and link.record < first + count:
                    add_to(out + link.row * LINK_WIDTH, slopes[link.record - first])
                    link += 1
                pool_slopes, policy = pool_slopes + cells.columns, policy + cells.columns
                first += count

    cdef require(self, table, list by_position):
        if table.shape != (2 * LINK_ROWS, LINK_WIDTH):
            raise ValueError(f"expected a table of the shape {2 * LINK_ROWS, LINK_WIDTH}")
        self.cells.require([], by_position)

    cdef bint in_order(self) noexcept:
        """Tell whether every link names a row and a record, position by position."""
        cdef const Link* link = self.links
        cdef int position, first = 0, end
        for position in range(self.cells.positions):
            end = first + self.cells.headers[position].cells
            while link < self.end and first <= link.record < end and 0 <= link.row < 2 * LINK_ROWS:
                link += 1
            first = end
        return link == self.end


cdef inline bint is_unclipped(int16_t unit) noexcept nogil:
    return <uint16_t>(unit - 1) < (LINK_TOP << UNIT_SHIFT) - 1


cdef inline void add_bytes(int8_t* sums, const int8_t* row) noexcept nogil:
    cdef int8_t total[RUN]  # so that the compiler need not fear an overlap
    cdef size_t i
    for i in range(RUN):
        total[i] = <int8_t>(sums[i] + row[i])
    memcpy(sums, total, sizeof(total))


cdef inline void clip_bytes(const int8_t* sums, int16_t* units) noexcept nogil:
    cdef int16_t wide[RUN]
    cdef size_t i
    for i in range(RUN):
        wide[i] = sums[i]
    for i in range(RUN):
        wide[i] = max(<int16_t>0, min(wide[i], <int16_t>LINK_TOP)) << UNIT_SHIFT
    memcpy(units, wide, sizeof(wide))
