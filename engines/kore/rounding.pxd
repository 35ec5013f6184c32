# Python's round(x, 3), which goes by a double's exact value.

from libc.math cimport fabs
from libc.stdio cimport snprintf
from libc.stdlib cimport strtod


cdef inline double _round_by_text(double value) noexcept nogil:
    cdef char text[400]
    snprintf(text, sizeof(text), "%.3f", value)
    return strtod(text, NULL)


cdef inline double round_to_thousandths(double value) noexcept nogil:
    """For a value that is not negative."""
    cdef double scaled = value * 1000, whole = (scaled + 4503599627370496.0) - 4503599627370496.0
    cdef double high, error
    if fabs(scaled - whole) != 0.5 and scaled < 1e15:
        return whole / 1000
    if not scaled < 1e15:
        return _round_by_text(value)
    # The product may only seem to be a tie. Dekker's split gives what its rounding lost.
    high = value * 134217729.0
    high -= high - value
    error = (high * 1000 - scaled) + (value - high) * 1000
    return (whole if error == 0 else scaled + 0.5 if error > 0 else scaled - 0.5) / 1000
