"""Builds the pattern tables, once, at import."""


def pattern_shapes():
    """Each pattern's four shapes, highest first, in the order of a model's tables."""
    return [
        (a, b, c, d)
        for a in range(<int>SHAPES)
        for b in range(a + 1)
        for c in range(b + 1)
        for d in range(c + 1)
    ]


def pattern_threats():
    """Each pattern's threat, for any colour but renju's black."""
    return [TABLES.threats[0][pattern] for pattern in range(<int>PATTERNS)]


cdef int read_side(int contents, bint backward, int own) noexcept nogil:
    cdef int stones = 0
    cdef int i, content
    for i in range(REACH):
        content = contents >> 2 * (REACH - 1 - i if backward else i) & 3
        if content == own:
            stones |= 1 << i
        elif content != EMPTY:
            return stones | 1 << i | (0 if content == WALL else <int>BY_ENEMY)
    return stones | 1 << REACH


cdef inline int with_enemy(int side, int i) noexcept nogil:
    return side & ((1 << i) - 1) | 1 << i | BY_ENEMY


cdef inline int run_of(int side) noexcept nogil:
    cdef int run = 0
    while (side & (BY_ENEMY - 1)) >> (run + 1) and side >> run & 1:
        run += 1
    return run


cdef inline bint is_capped(int side) noexcept nogil:
    """Whether an enemy stone touches the end of the run."""
    return side & BY_ENEMY and not is_free(side, run_of(side))


cdef bint wins(int kind, int before, int after) noexcept nogil:
    cdef int run = run_of(before) + 1 + run_of(after)
    if run == 5:
        return kind < CARO_FIVE or not (is_capped(before) and is_capped(after))
    return run > 5 and (kind == FIVE_OR_MORE or kind == CARO_FIVE_OR_MORE)


cdef int ways_to_win(int kind, int before, int after) noexcept nogil:
    """Only the cells at the two ends of the run can complete it."""
    cdef int back = run_of(before), forward = run_of(after)
    return (
        <int>(is_free(before, back) and wins(kind, before | 1 << back, after))
        + <int>(is_free(after, forward) and wins(kind, before, after | 1 << forward))
    )


cdef int four_shape(int kind, int before, int after) noexcept nogil:
    """The shape of a line with two ways to win."""
    cdef int i
    if kind == RENJU_BLACK and run_of(before) + run_of(after) != 3:
        return FOUL
    for i in range(REACH):  # in caro one stone can block one way and cap the other
        if is_free(before, i) and not ways_to_win(kind, with_enemy(before, i), after):
            return CLOSED_FOUR
        if is_free(after, i) and not ways_to_win(kind, before, with_enemy(after, i)):
            return CLOSED_FOUR
    return OPEN_FOUR


cdef int find_shape(int kind, int before, int after) noexcept nogil:
    """Needs the shapes of the lines with one more stone."""
    cdef int ways[<int>SHAPES]
    cdef int i, count
    if wins(kind, before, after):
        return WINNING_RUN
    if kind == RENJU_BLACK and run_of(before) + run_of(after) >= 5:
        return FOUL
    count = ways_to_win(kind, before, after)
    if count:
        return <int>CLOSED_FOUR if count == 1 else four_shape(kind, before, after)
    for i in range(<int>SHAPES):
        ways[i] = 0
    for i in range(REACH - 1):
        if is_free(before, i):
            ways[TABLES.shapes[kind][before | 1 << i][after]] += 1
        if is_free(after, i):
            ways[TABLES.shapes[kind][before][after | 1 << i]] += 1
    if ways[<int>OPEN_FOUR]:
        return OPEN_THREE + (ways[<int>OPEN_FOUR] > 1)
    if ways[<int>CLOSED_FOUR]:
        return CLOSED_THREE + (ways[<int>CLOSED_FOUR] > 2)
    count = ways[<int>OPEN_THREE] + ways[<int>FREE_THREE]
    if count:
        return OPEN_TWO + (count > 2) + (count > 3)
    count = ways[<int>CLOSED_THREE] + ways[<int>ROOMY_THREE]
    if count:
        return CLOSED_TWO + (count > 3)
    if ways[<int>OPEN_TWO] + ways[<int>WIDE_TWO] + ways[<int>FREE_TWO]:
        return OPEN_ONE
    return CLOSED_ONE if ways[<int>CLOSED_TWO] + ways[<int>ROOMY_TWO] else DEAD


cdef int find_spoilers(int kind, int before, int after) noexcept nogil:
    cdef int shape = TABLES.shapes[kind][before][after]
    cdef int spoilers = 0
    cdef int i
    if shape < OPEN_THREE:
        return 0
    if shape == FREE_THREE:
        shape = OPEN_THREE
    for i in range(REACH):
        if is_free(before, i) and TABLES.shapes[kind][with_enemy(before, i)][after] < shape:
            spoilers |= 1 << i
        if is_free(after, i) and TABLES.shapes[kind][before][with_enemy(after, i)] < shape:
            spoilers |= 1 << (REACH + i)
    return spoilers


cdef void fill_lines() noexcept nogil:
    cdef int contents, colour, kind, before, after
    for contents in range(1024):
        for colour in range(2):
            TABLES.before[contents][colour] = read_side(contents, True, BLACK_STONE + colour)
            TABLES.after[contents][colour] = read_side(contents, False, BLACK_STONE + colour)
    for kind in range(<int>LINE_KINDS):
        for before in range(BY_ENEMY + 31, 0, -1):
            for after in range(before, 0, -1):  # a line has the same shape when it is reversed
                TABLES.shapes[kind][before][after] = find_shape(kind, before, after)
                TABLES.shapes[kind][after][before] = TABLES.shapes[kind][before][after]
        for before in range(1, BY_ENEMY + 32):
            for after in range(1, BY_ENEMY + 32):
                TABLES.spoilers[kind][before][after] = find_spoilers(kind, before, after)


cdef void describe_pattern(int pattern, int shapes) noexcept nogil:
    cdef int fours = 0, threes = 0, twos = 0, best = shapes >> 12
    cdef bint foul = False
    cdef int i, shape, threat
    for i in range(4):
        shape = shapes >> 4 * i & 15
        foul |= shape == FOUL
        fours += shape >= CLOSED_FOUR
        threes += OPEN_THREE <= shape <= FREE_THREE
        twos += OPEN_TWO <= shape <= ROOMY_THREE
    if best == WINNING_RUN:
        threat = FIVE
    elif best == OPEN_FOUR or fours > 1:
        threat = WINNING_FOUR
    elif fours:
        threat = FOUR_THREE if threes else FOUR_PLUS if twos else FOUR
    elif threes:
        threat = THREE_THREE if threes > 1 else THREE_PLUS if twos else THREE
    else:
        threat = min(twos, <int>TWO_TWO)
    TABLES.threats[0][pattern] = threat
    TABLES.threats[1][pattern] = <int>BANNED if threat != FIVE and (foul or fours > 1) else threat
    TABLES.open_threes[pattern] = threes
    TABLES.best_shapes[pattern] = best


cdef void fill_patterns() noexcept nogil:
    """Swapping two nibbles that are out of order leads to an entry that is filled already."""
    cdef int pattern = 0
    cdef int shapes, shift, difference
    for shapes in range(65536):
        if shapes >> 12 >= shapes >> 8 & 15 >= shapes >> 4 & 15 >= shapes & 15:
            describe_pattern(pattern, shapes)
            TABLES.patterns[shapes] = pattern
            pattern += 1
    for shapes in range(65535, -1, -1):
        for shift in range(0, 12, 4):
            if shapes >> (shift + 4) & 15 < shapes >> shift & 15:
                difference = (shapes >> (shift + 4) ^ shapes >> shift) & 15
                TABLES.patterns[shapes] = TABLES.patterns[shapes ^ difference * 17 << shift]
                break


fill_lines()
fill_patterns()
