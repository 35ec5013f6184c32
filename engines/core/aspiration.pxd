# Aspiration windows: each depth is searched in a narrow window round the last depth's score, which
# is widened until the new score lies inside.

cdef enum:
    LAST_OPEN_DEPTH = 4
    WIDEST = 1000

cdef struct AspirationWindow:
    int alpha
    int beta
    int width
    int win  # the greatest score
    int proven  # and the least that is a proof


cdef inline AspirationWindow aspiration_window(
    int guess, int width, int depth, int win, int proven
) noexcept nogil:
    """Make the first window of a depth. A width of 0 gives the full window."""
    if width and depth > LAST_OPEN_DEPTH and -proven < guess < proven:
        return AspirationWindow(guess - width, guess + width, width, win, proven)
    return AspirationWindow(-win, win, win, win, proven)


cdef inline bint widened(AspirationWindow* window, int score, int factor) noexcept nogil:
    """Widen the window after a fail low or a fail high, and say whether there was one."""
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
