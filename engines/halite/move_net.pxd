# A small net that corrects the worth of each move. It is learnt by policy gradient.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from entrant.engines.core.maths cimport logf
from entrant.engines.core.rng cimport next_random
from entrant.engines.halite.move_features cimport (
    MOVE_FEATURES, SHIP_FEATURES, Features, describe, survey_regions, unit_of,
)
from entrant.engines.halite.planner_state cimport PlannerState
from entrant.engines.halite.world cimport MOVES, can_move


cdef extern from *:
    const float TEMPERATURE "0.15f"  # the worth of one logit, in the net's units


cdef enum:
    FIRST_UNITS = 48
    SECOND_UNITS = 16


cdef struct MoveNet:
    float ship[<int>SHIP_FEATURES][<int>FIRST_UNITS]
    float move[<int>MOVE_FEATURES][<int>FIRST_UNITS]
    float first_bias[<int>FIRST_UNITS]
    float second[<int>FIRST_UNITS][<int>SECOND_UNITS]
    float second_bias[<int>SECOND_UNITS]
    float output[<int>SECOND_UNITS]


# What training needs to know of one ship's turn.
cdef struct Decision:
    Features features
    float logits[<int>MOVES]  # with the net's corrections
    float chosen  # the move that was drawn, or -1 if the ship cannot move
    float unit
    float growing  # 1 while ships are worth buying


cdef inline void _add_products(
    const float* inputs, int count, const float* weights, int units, float* sums
) noexcept nogil:
    cdef int i, unit
    for i in range(count):
        for unit in range(units):
            sums[unit] += inputs[i] * weights[i * units + unit]


cdef inline void _run(const MoveNet* net, const Features* features, float* logits) noexcept nogil:
    cdef float shared[<int>FIRST_UNITS]
    cdef float first[<int>FIRST_UNITS]
    cdef float second[<int>SECOND_UNITS]
    cdef int move, i
    memcpy(shared, net.first_bias, sizeof(shared))
    _add_products(features.ship, <int>SHIP_FEATURES, net.ship[0], <int>FIRST_UNITS, shared)
    for move in range(MOVES):
        memcpy(first, shared, sizeof(first))
        _add_products(
            features.moves[move], <int>MOVE_FEATURES, net.move[0], <int>FIRST_UNITS, first
        )
        for i in range(FIRST_UNITS):
            first[i] = max(first[i], <float>0)
        memcpy(second, net.second_bias, sizeof(second))
        _add_products(first, <int>FIRST_UNITS, net.second[0], <int>SECOND_UNITS, second)
        logits[move] = 0
        for i in range(SECOND_UNITS):
            logits[move] += max(second[i], <float>0) * net.output[i]


cdef inline int _draw(float* logits, uint64_t* random) noexcept nogil:
    """Add Gumbel noise, so that the best move is a sample from the softmax. Return that move."""
    cdef int move, best = 0
    for move in range(MOVES):
        logits[move] -= logf(-logf(((next_random(random) >> 41) + 0.5) / (1 << 23)))
        if logits[move] > logits[best]:
            best = move
    return best


cdef inline void correct_moves(
    PlannerState* p, const MoveNet* net, Decision* decisions, uint64_t* random
) noexcept nogil:
    """Add the net's corrections. With ``decisions``, also explore, and fill one for each ship."""
    cdef Features features
    cdef float logits[<int>MOVES]
    cdef float scale = TEMPERATURE * unit_of(p)
    cdef int i, move
    cdef bint free
    survey_regions(p)
    for i in range(p.w.ship_count):
        free = can_move(p.w, &p.w.ships[i])
        if p.w.ships[i].owner != p.me or not (free or decisions):
            continue
        describe(p, i, &features)
        _run(net, &features, logits)
        for move in range(MOVES):
            logits[move] += p.traces[i].worth[move] / scale
        if decisions:
            decisions.features, decisions.unit = features, unit_of(p)
            memcpy(decisions.logits, logits, sizeof(logits))
            decisions.chosen = _draw(logits, random) if free else -1
            decisions.growing = p.wants_ship
            decisions += 1
        for move in range(MOVES):
            p.traces[i].corrected[move] = logits[move] * scale
    for i in range(p.w.ship_count):  # only now, since a ship's features read its neighbours' worths
        if p.w.ships[i].owner == p.me and can_move(p.w, &p.w.ships[i]):
            memcpy(p.traces[i].worth, p.traces[i].corrected, sizeof(logits))
