# Gives each row one of the columns that it bids for, with the greatest sum of values.
#
# This is Hungarian assignment on sparse bids, by shortest augmenting paths (Jonker and Volgenant,
# 1987). A column's price is its dual variable.

from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free


cdef struct Bid:
    int column
    float value


cdef struct Column:
    double price  # what the other rows would lose without it
    double slack
    int holder  # a row, or -1
    int wooer  # the row, and its bid, by which the search reached it
    int bid
    int visit


cdef struct Assignment:
    int rows
    int bid_count
    int visits
    int* first_bid  # by row, and one past the last row
    int* won  # by row: an index into ``bids``
    int* frontier
    Bid* bids
    Column* columns


cdef inline void bid(Assignment* a, int column, float value) noexcept nogil:
    """For the row that ``end_row`` will close. The rows so far must be able to get one each."""
    a.bids[a.bid_count] = Bid(column, value)
    a.bid_count += 1


cdef inline bint open_assignment(Assignment* a, int rows, int columns, int bids) noexcept nogil:
    """False without the memory. Close it in either case."""
    cdef int i
    a.rows = a.bid_count = a.visits = 0
    a.first_bid = <int*>calloc(rows + 1, sizeof(int))
    a.won = <int*>calloc(rows + 1, sizeof(int))
    a.frontier = <int*>calloc(columns, sizeof(int))
    a.bids = <Bid*>calloc(bids + 1, sizeof(Bid))
    a.columns = <Column*>calloc(columns, sizeof(Column))
    if not (a.first_bid and a.won and a.frontier and a.bids and a.columns):
        return False
    for i in range(columns):
        a.columns[i].holder = -1
    return True


cdef inline void close_assignment(Assignment* a) noexcept nogil:
    free(a.first_bid)
    free(a.won)
    free(a.frontier)
    free(a.bids)
    free(a.columns)


cdef inline void reset_assignment(Assignment* a) noexcept nogil:
    cdef int row
    cdef Column* column
    for row in range(a.rows):  # only a held column has a price
        column = &a.columns[a.bids[a.won[row]].column]
        column.holder, column.price = -1, 0
    a.rows = a.bid_count = 0


cdef inline int end_row(Assignment* a) noexcept nogil:
    """Add the row of the latest bids, keep the assignment optimal, and return the row."""
    cdef int new = a.rows, row = new, settled = 0, reached = 0, vacant = -1, i, nearest
    cdef double base = 0, limit = INFINITY, slack
    cdef Column* column
    a.rows += 1
    a.first_bid[a.rows] = a.bid_count
    a.visits += 1
    while True:
        for i in range(a.first_bid[row], a.first_bid[row + 1]):
            column = &a.columns[a.bids[i].column]
            slack = base + column.price - a.bids[i].value
            if slack >= limit or column.visit == -a.visits:
                continue
            if column.holder < 0:
                vacant, limit = a.bids[i].column, slack
            elif column.visit != a.visits:
                column.visit, a.frontier[reached] = a.visits, a.bids[i].column
                reached += 1
            elif slack >= column.slack:
                continue
            column.slack, column.wooer, column.bid = slack, row, i
        nearest, slack = -1, limit
        for i in range(settled, reached):
            if a.columns[a.frontier[i]].slack < slack:
                nearest, slack = i, a.columns[a.frontier[i]].slack
        if nearest < 0:
            break
        a.frontier[nearest], a.frontier[settled] = a.frontier[settled], a.frontier[nearest]
        column = &a.columns[a.frontier[settled]]
        settled += 1
        column.visit, row = -a.visits, column.holder
        base = column.slack + a.bids[a.won[row]].value - column.price
    for i in range(settled):
        a.columns[a.frontier[i]].price += limit - a.columns[a.frontier[i]].slack
    while True:
        column = &a.columns[vacant]
        row = column.holder = column.wooer
        if row != new:
            vacant = a.bids[a.won[row]].column
        a.won[row] = column.bid
        if row == new:
            return new
