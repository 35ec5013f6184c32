# Gives each row one of the columns that it bids for, with the greatest sum of values.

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


cdef bint open_assignment(Assignment* a, int rows, int columns, int bids) noexcept nogil
cdef void close_assignment(Assignment* a) noexcept nogil
cdef void reset_assignment(Assignment* a) noexcept nogil
cdef int end_row(Assignment* a) noexcept nogil


cdef inline void bid(Assignment* a, int column, float value) noexcept nogil:
    """For the row that ``end_row`` will close. The rows so far must be able to get one each."""
    a.bids[a.bid_count] = Bid(column, value)
    a.bid_count += 1
