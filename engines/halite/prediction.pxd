# Predicts each nearby rival's next move. The opponent model is a softmax regression, learnt online
# for each rival.

from libc.math cimport sqrtf
from libc.string cimport memset

from entrant.engines.core.maths cimport expf, logf
from entrant.engines.halite.planner_state cimport (
    HABITS, HALITE, OURS_IN_REACH, Habits, PlannerState, Trace, clamp, control,
)
from entrant.engines.halite.world cimport (
    MAX_PLAYERS, MOVES, NOBODY, STAY, Ship, World, can_move, company_of, distance, find_ship, haul,
    step_from,
)


cdef extern from *:
    const double FIRST_SQUARES "2.0"  # AdaGrad's sums start here, which damps its first steps
    const double LURE_FLOOR "20.0"  # halite added under the logarithm, so poor cells look alike
    const double HAUL_FLOOR "5.0"  # likewise, for a haul and the value of a turn
    const double LADEN "0.9"  # of a hold, above which a ship is taken to be going home
    const double LADEN_IF_HOMING "0.6"  # the same, if its last move was toward home
    const int RECALL_TURNS "10"  # the same, with fewer turns than these to spare
    const double MAX_EDGE "2.0"  # in half holds
    const double MAX_LOGIT "30.0"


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
    RAMS  # this and the next two are each followed by the same times its edge and its influence
    APPROACHES = 15
    STANDS = 18
    RAMS_WITH_EDGE = 21


cdef inline void start_habits(PlannerState* p) noexcept nogil:
    """Give each rival the weights of a usual player."""
    cdef float[<int>HABITS] usual = [
        0.6, 0.8, 0.3, -1.0, -3.0, 1.0,  # STAYS to STAYS_ON_BEST
        2.0, 0.5,  # HOMES_LADEN and HOMES_BY_CARGO
        1.0, -1.5, 1.0, -0.5,  # GOES_ON to FOLLOWS
        -2.0, 1.0, 1.0,  # RAMS
        -0.8, 0.7, 0.7,  # APPROACHES
        -0.2, 0.7, 0.7,  # STANDS
        1.0,  # RAMS_WITH_EDGE
    ]
    cdef int player, i
    for player in range(MAX_PLAYERS):
        for i in range(HABITS):
            p.habits[player].weights[i], p.habits[player].squares[i] = usual[i], FIRST_SQUARES


cdef inline int _move_between(const World* w, int start, int end) noexcept nogil:
    cdef int move
    for move in range(MOVES):
        if step_from(w, start, move) == end:
            return move
    return NOBODY


cdef inline void _learn(PlannerState* p, const Trace* trace, int move) noexcept nogil:
    """Take one AdaGrad step on the log-likelihood of the move that it made."""
    cdef Habits* habits = &p.habits[trace.owner]
    cdef float slope
    cdef int i, other
    for i in range(HABITS):
        slope = trace.features[move][i]
        for other in range(MOVES):
            slope -= trace.chance[other] * trace.features[other][i]
        habits.squares[i] += slope * slope
        habits.weights[i] += p.s.learning * slope / sqrtf(habits.squares[i])


cdef inline int _fatal_move(const PlannerState* p, const Trace* lost) noexcept nogil:
    """The move by which a rival met one of our ships that is gone too."""
    cdef const Trace* ours
    cdef int i, move
    for i in range(p.trace_count):
        ours = &p.old_traces[i]
        if ours.owner == p.me and find_ship(p.w, ours.id) == NOBODY:
            move = _move_between(p.w, lost.cell, ours.destination)
            if move != NOBODY:
                return move
    return NOBODY


cdef inline void follow_ships(PlannerState* p) noexcept nogil:
    """Carry what is known of each ship over to this turn, and learn from what the rivals did."""
    cdef const World* w = p.w
    cdef const Trace* old
    cdef Trace* trace
    cdef int i, index, move
    p.traces, p.old_traces = p.old_traces, p.traces
    for i in range(w.ship_count):
        trace = &p.traces[i]
        trace.id, trace.owner, trace.cell = w.ships[i].id, w.ships[i].owner, w.ships[i].cell
        trace.last_move, trace.destination, trace.target = NOBODY, trace.cell, trace.cell
        trace.returning = trace.predicted = False
    for i in range(p.trace_count):
        old = &p.old_traces[i]
        index = find_ship(w, old.id)
        if index == NOBODY:
            move = _fatal_move(p, old) if old.predicted else <int>NOBODY
        else:
            trace = &p.traces[index]
            move = trace.last_move = _move_between(w, old.cell, trace.cell)
            trace.returning = old.returning and w.structure[trace.cell] != trace.owner
        if old.predicted and move != NOBODY:
            _learn(p, old, move)
    p.trace_count = w.ship_count


cdef inline int _steps_home(const World* w, int owner, int cell) noexcept nogil:
    cdef int i, steps = distance(w, cell, w.players[owner].shipyard)
    for i in range(w.dropoff_count):
        if w.dropoffs[i].owner == owner:
            steps = min(steps, distance(w, cell, w.dropoffs[i].cell))
    return steps


cdef inline float _lure(const PlannerState* p, const Trace* trace, int cell) noexcept nogil:
    """How well a cell would pay a rival. Third players count as they do where it is now."""
    cdef const float* ours = p.fields[<int>OURS_IN_REACH]
    cdef bint inspired = trace.company + ours[cell] - ours[trace.cell] >= p.w.rules.company
    return logf(p.fields[<int>HALITE][cell] * (1 + p.w.rules.bonus * inspired) + LURE_FLOOR)


cdef inline void _describe_contact(
    const PlannerState* p, const Ship* ship, int move, float* features
) noexcept nogil:
    """By the one of our ships that it would least like to meet there."""
    cdef const World* w = p.w
    cdef const Ship* ours
    cdef int cell = step_from(w, ship.cell, move), way, index, kind = NOBODY
    cdef float edge = 0, influence = 0, its_influence, its_edge
    for way in range(MOVES):
        index = w.occupant[step_from(w, cell, way)]
        if index == NOBODY or w.ships[index].owner != p.me:
            continue
        ours = &w.ships[index]
        its_influence = 1 - 2 * control(p, ours, ship, cell)
        its_edge = its_influence * (ours.cargo + ship.cargo) + ours.cargo - ship.cargo
        if kind == NOBODY or its_edge < edge:
            edge, influence = its_edge, its_influence
        kind = <int>RAMS if way == STAY else <int>STANDS if move == STAY else <int>APPROACHES
        if way == STAY:
            features[<int>RAMS_WITH_EDGE] = edge > 0
            break
    if kind != NOBODY:
        features[kind], features[kind + 2] = 1, influence
        features[kind + 1] = clamp(2 * edge / w.rules.hold, -MAX_EDGE, MAX_EDGE)


cdef inline void _describe(const PlannerState* p, const Ship* ship, Trace* trace) noexcept nogil:
    cdef const World* w = p.w
    cdef int home = _steps_home(w, ship.owner, ship.cell), move, cell
    cdef float load = <float>ship.cargo / w.rules.hold, best = 0, lure
    cdef float here = _lure(p, trace, ship.cell)
    cdef bint laden = load > LADEN or p.turns_left < home + RECALL_TURNS
    cdef float* f
    if trace.last_move > STAY and load > LADEN_IF_HOMING:
        cell = step_from(w, ship.cell, ((trace.last_move - 1) ^ 1) + 1)
        laden |= _steps_home(w, ship.owner, cell) > home
    memset(trace.features, 0, sizeof(trace.features))
    for move in range(1, MOVES):
        f, cell = trace.features[move], step_from(w, ship.cell, move)
        lure = _lure(p, trace, cell)
        best = max(best, lure)
        if _steps_home(w, ship.owner, cell) < home:
            f[<int>HOMES_LADEN], f[<int>HOMES_BY_CARGO] = laden, load
        f[<int>GOES_ON] = move == trace.last_move
        f[<int>TURNS_BACK] = ((move - 1) ^ 1) + 1 == trace.last_move
        f[<int>SEEKS_HALITE] = 0 if laden else lure - here
        f[<int>FOLLOWS] = w.occupant[cell] != NOBODY and w.ships[w.occupant[cell]].owner != p.me
    f = trace.features[<int>STAY]
    f[<int>STAYS], f[<int>STAYS_AGAIN] = 1, trace.last_move == STAY
    f[<int>STAYS_FOR_HAUL] = logf(
        <float>(haul(w, ship) + HAUL_FLOOR) / (p.turn_value + HAUL_FLOOR)
    )
    f[<int>STAYS_LADEN], f[<int>STAYS_AT_HOME] = laden, home == 0
    f[<int>STAYS_ON_BEST] = 0 if laden else here - best
    for move in range(MOVES):
        _describe_contact(p, ship, move, trace.features[move])


cdef inline void predict_moves(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef const Ship* ship
    cdef Trace* trace
    cdef int i, move, k
    cdef float total, logit
    for i in range(w.ship_count):
        ship, trace = &w.ships[i], &p.traces[i]
        if ship.owner == p.me:
            continue
        trace.company = company_of(w, ship)
        for move in range(MOVES):
            trace.chance[move] = move == STAY
        if not can_move(w, ship) or (
            w.rules.radius >= 2 and p.fields[<int>OURS_IN_REACH][ship.cell] == 0
        ):
            continue
        _describe(p, ship, trace)
        trace.predicted, total = True, 0
        for move in range(MOVES):
            logit = 0
            for k in range(HABITS):
                logit += p.habits[ship.owner].weights[k] * trace.features[move][k]
            trace.chance[move] = expf(clamp(logit, -MAX_LOGIT, MAX_LOGIT))
            total += trace.chance[move]
        for move in range(MOVES):
            trace.chance[move] /= total
