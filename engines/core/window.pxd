# Aspiration: a depth is searched in a window round the last score, until the new one lies inside.

cdef enum:
    LAST_OPEN_DEPTH = 4
    WIDEST = 1000

cdef struct Window:
    int alpha
    int beta
    int width
    int win  # the greatest score
    int proven  # and the least that is a proof


cdef inline Window window_round(
    int guess, int width, int depth, int win, int proven
) noexcept nogil:
    """A width of 0 leaves it open."""
    if width and depth > LAST_OPEN_DEPTH and -proven < guess < proven:
        return Window(guess - width, guess + width, width, win, proven)
    return Window(-win, win, win, win, proven)


cdef inline bint widened(Window* window, int score, int factor) noexcept nogil:
    """Make room for a score that lies outside, and say whether it did."""
    cdef bint wide
    if window.alpha < score < window.beta:
        return False
    window.width *= factor
    wide = window.width > WIDEST
    if score <= window.alpha:
        score -= window.width
        window.alpha = -window.win if wide or score <= -window.proven else score
    else:
        score += window.width
        window.beta = window.win if wide or score >= window.proven else score
    return True
