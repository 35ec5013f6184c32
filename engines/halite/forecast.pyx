"""Foretells each nearby rival's next move, by a softmax that learns its habits in play."""

from libc.math cimport expf, logf, sqrtf
from libc.string cimport memset

from entrant.engines.halite.mind cimport (
    HABITS, HALITE, OURS_IN_REACH, Habits, Trace, clamp, control,
)
from entrant.engines.halite.world cimport (
    MAX_PLAYERS, MOVES, NOBODY, STAY, Ship, World, can_move, distance, find_ship, haul, step_from,
)


cdef enum:
    STAYS
    STAYS_FOR_HAUL
    STAYS_AGAIN
    STAYS_LADEN
    STAYS_AT_HOME
    STAYS_ON_BEST
    HOMES_LADEN
    HOMES_BY_CARGO
    GOES_ON
    TURNS_BACK
    SEEKS_HALITE
    FOLLOWS
    RAMS  # this and the next two are each followed by the same times its edge, and times its grip
    APPROACHES = 15
    STANDS = 18
    RAMS_WITH_EDGE = 21


cdef float[<int>HABITS] USUAL = [
    0.6, 0.8, 0.3, -1.0, -3.0, 1.0, 2.0, 0.5, 1.0, -1.5, 1.0, -0.5,
    -2.0, 1.0, 1.0, -0.8, 0.7, 0.7, -0.2, 0.7, 0.7, 1.0,
]


cdef void start_habits(Mind* m) noexcept nogil:
    cdef int player, i
    for player in range(MAX_PLAYERS):
        for i in range(HABITS):
            m.habits[player].weights[i], m.habits[player].squares[i] = USUAL[i], 2


cdef int _move_between(const World* w, int start, int end) noexcept nogil:
    cdef int move
    for move in range(MOVES):
        if step_from(w, start, move) == end:
            return move
    return NOBODY


cdef void _learn(Mind* m, const Trace* trace, int move) noexcept nogil:
    """One step of AdaGrad."""
    cdef Habits* habits = &m.habits[trace.owner]
    cdef float slope
    cdef int i, other
    for i in range(HABITS):
        slope = trace.features[move][i]
        for other in range(MOVES):
            slope -= trace.chance[other] * trace.features[other][i]
        habits.squares[i] += slope * slope
        habits.weights[i] += m.s.learning * slope / sqrtf(habits.squares[i])


cdef int _fatal_move(const Mind* m, const Trace* lost) noexcept nogil:
    """The move by which a rival met one of our ships that is gone too."""
    cdef const Trace* ours
    cdef int i, move
    for i in range(m.trace_count):
        ours = &m.old_traces[i]
        if ours.owner == m.me and find_ship(m.w, ours.id) == NOBODY:
            move = _move_between(m.w, lost.cell, ours.destination)
            if move != NOBODY:
                return move
    return NOBODY


cdef void follow_ships(Mind* m) noexcept nogil:
    """Carry what is known of each ship over to this turn, and learn from what the rivals did."""
    cdef const World* w = m.w
    cdef const Trace* old
    cdef Trace* trace
    cdef int i, index, move
    m.traces, m.old_traces = m.old_traces, m.traces
    for i in range(w.ship_count):
        trace = &m.traces[i]
        trace.id, trace.owner, trace.cell = w.ships[i].id, w.ships[i].owner, w.ships[i].cell
        trace.last_move, trace.destination = NOBODY, trace.cell
        trace.returning = trace.foretold = False
    for i in range(m.trace_count):
        old = &m.old_traces[i]
        index = find_ship(w, old.id)
        if index == NOBODY:
            move = _fatal_move(m, old) if old.foretold else <int>NOBODY
        else:
            trace = &m.traces[index]
            move = trace.last_move = _move_between(w, old.cell, trace.cell)
            trace.returning = old.returning and w.structure[trace.cell] != trace.owner
        if old.foretold and move != NOBODY:
            _learn(m, old, move)
    m.trace_count = w.ship_count


cdef int _steps_home(const World* w, int owner, int cell) noexcept nogil:
    cdef int i, steps = distance(w, cell, w.players[owner].shipyard)
    for i in range(w.dropoff_count):
        if w.dropoffs[i].owner == owner:
            steps = min(steps, distance(w, cell, w.dropoffs[i].cell))
    return steps


cdef inline float _lure(const Mind* m, int cell) noexcept nogil:
    cdef bint inspired = m.fields[<int>OURS_IN_REACH][cell] >= m.w.rules.company
    return logf(m.fields[<int>HALITE][cell] * (1 + m.w.rules.bonus * inspired) + 20)


cdef void _describe_contact(
    const Mind* m, const Ship* ship, int move, float* features
) noexcept nogil:
    """By the one of our ships that it would least like to meet there."""
    cdef const World* w = m.w
    cdef const Ship* ours
    cdef int cell = step_from(w, ship.cell, move), way, index, kind = NOBODY
    cdef float edge = 0, grip = 0, its_grip, its_edge
    for way in range(MOVES):
        index = w.occupant[step_from(w, cell, way)]
        if index == NOBODY or w.ships[index].owner != m.me:
            continue
        ours = &w.ships[index]
        its_grip = 1 - 2 * control(m, ours, ship, cell)
        its_edge = its_grip * (ours.cargo + ship.cargo) + ours.cargo - ship.cargo
        if kind == NOBODY or its_edge < edge:
            edge, grip = its_edge, its_grip
        kind = <int>RAMS if way == STAY else <int>STANDS if move == STAY else <int>APPROACHES
        if way == STAY:
            features[<int>RAMS_WITH_EDGE] = edge > 0
            break
    if kind != NOBODY:
        features[kind], features[kind + 2] = 1, grip
        features[kind + 1] = clamp(2 * edge / w.rules.hold, -2, 2)


cdef void _describe(const Mind* m, const Ship* ship, Trace* trace) noexcept nogil:
    cdef const World* w = m.w
    cdef int home = _steps_home(w, ship.owner, ship.cell), move, cell
    cdef float load = <float>ship.cargo / w.rules.hold, here = _lure(m, ship.cell), best = 0, lure
    cdef bint laden = load > 0.9 or m.turns_left < home + 10
    cdef float* f
    if trace.last_move > STAY and load > 0.6:
        cell = step_from(w, ship.cell, ((trace.last_move - 1) ^ 1) + 1)
        laden |= _steps_home(w, ship.owner, cell) > home
    memset(trace.features, 0, sizeof(trace.features))
    for move in range(1, MOVES):
        f, cell = trace.features[move], step_from(w, ship.cell, move)
        lure = _lure(m, cell)
        best = max(best, lure)
        if _steps_home(w, ship.owner, cell) < home:
            f[<int>HOMES_LADEN], f[<int>HOMES_BY_CARGO] = laden, load
        f[<int>GOES_ON] = move == trace.last_move
        f[<int>TURNS_BACK] = ((move - 1) ^ 1) + 1 == trace.last_move
        f[<int>SEEKS_HALITE] = 0 if laden else lure - here
        f[<int>FOLLOWS] = w.occupant[cell] != NOBODY and w.ships[w.occupant[cell]].owner != m.me
    f = trace.features[<int>STAY]
    f[<int>STAYS], f[<int>STAYS_AGAIN] = 1, trace.last_move == STAY
    f[<int>STAYS_FOR_HAUL] = logf((haul(w, ship) + 5) / (m.wage + 5))
    f[<int>STAYS_LADEN], f[<int>STAYS_AT_HOME] = laden, home == 0
    f[<int>STAYS_ON_BEST] = 0 if laden else here - best
    for move in range(MOVES):
        _describe_contact(m, ship, move, trace.features[move])


cdef void foretell(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef const Ship* ship
    cdef Trace* trace
    cdef int i, move, k
    cdef float total, logit
    for i in range(w.ship_count):
        ship, trace = &w.ships[i], &m.traces[i]
        if ship.owner == m.me:
            continue
        for move in range(MOVES):
            trace.chance[move] = move == STAY
        if not can_move(w, ship) or (
            w.rules.radius >= 2 and m.fields[<int>OURS_IN_REACH][ship.cell] == 0
        ):
            continue
        _describe(m, ship, trace)
        trace.foretold, total = True, 0
        for move in range(MOVES):
            logit = 0
            for k in range(HABITS):
                logit += m.habits[ship.owner].weights[k] * trace.features[move][k]
            trace.chance[move] = expf(clamp(logit, -30, 30))
            total += trace.chance[move]
        for move in range(MOVES):
            trace.chance[move] /= total
