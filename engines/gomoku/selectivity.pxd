# How much of a search each move gets: its place in the order, its cost in depth, its reduction,
# and whether it is tried at all. search.pyx compiles it in.

from libc.math cimport log
from libc.stdint cimport int32_t, uint8_t

from entrant.engines.core.ranks cimport likeness, log_total
from entrant.engines.core.swings cimport MAX_SWING, SWING_UNIT, Estimate, swung
from entrant.engines.gomoku.evaluator cimport POLICY_UNIT
from entrant.engines.gomoku.history cimport HistoryTables
from entrant.engines.gomoku.position cimport (
    FOUR_THREES,
    FOURS,
    Move,
    Position,
    count_of,
    last_move,
    tally,
)
from entrant.engines.gomoku.recent cimport Recent, is_remote, recent_moves
from entrant.engines.gomoku.shapes cimport FOUR, THREE


cdef enum:
    DEPTH_PER_PLY = 16  # the unit of depth is a sixteenth of a ply
    SLACK_UNIT = 200
    CELL_BITS = 11  # a ranked move is its rank, then its cell
    USUAL_SPREAD = 56
    MANY_FOURS = 6  # cells on which one side can make a four

# docs/design/gomoku-search.md explains each setting.
cdef struct Settings:
    int futility
    int razoring
    int threat_margin
    int futility_swing
    int slack_swing
    int table_futility
    int futility_damping
    int damping
    int late_pruning
    int rank_pruning
    int rank_margin
    int slack_pruning
    int spread_pruning
    int late_reduction
    int rank_reduction
    int slack_reduction
    int spread_reduction
    int child_reduction
    int child_swing
    int idle_four_reduction
    int idle_four_rank
    int spare_four_calm
    int defence_cost
    int attack_cost
    int history
    int counter_rank
    int correction
    int threat_correction
    int aspiration
    int leaf_fours
    int threat_share

# What is known of a node's next move when it is pruned or reduced.
cdef struct Prospect:
    int tried  # how many moves came before it
    int gap  # how far it ranks below the best
    int slack  # see ``slack_of``
    int spread  # how many good moves the policy sees, as a logarithm; 0 is usual


cdef inline void fill_logarithms(float* logarithms) noexcept nogil:
    cdef int i
    for i in range(1, 64):
        logarithms[i] = log(i)


cdef inline void add_history(
    const Settings* settings,
    const HistoryTables* tables,
    const Position* p,
    const Move* moves,
    int count,
    int32_t* ranked,
) noexcept nogil:
    """Turn the policy's ranks into ranked moves, with the counter-move and the history."""
    cdef Move counter = tables.counter_moves[last_move(p, 0)]
    cdef const uint8_t* threats = p.threats[p.mover]
    cdef Recent recent = recent_moves(p)
    cdef int weight = settings.history
    cdef int i, rank
    for i in range(count):
        rank = ranked[i] + (tables.history[moves[i]] * weight >> 13)
        if threats[moves[i]] == FOUR and is_remote(&recent, moves[i]):
            rank -= settings.idle_four_rank
        if moves[i] == counter:
            rank += settings.counter_rank
        ranked[i] = (rank + (1 << 19)) << CELL_BITS | moves[i]


cdef inline int32_t best_below(const int32_t* ranked, int count, int32_t limit) noexcept nogil:
    """Return the next of some ranked moves, which are distinct and positive."""
    cdef int32_t best = 0
    cdef int i
    for i in range(count):
        best = max(best, ranked[i] & -<int32_t>(ranked[i] < limit))
    return best


cdef inline int spread_of(const int32_t* ranked, int count, int32_t best) noexcept nogil:
    """Return about minus the logarithm of the ``best`` move's chance, as a rank."""
    cdef int32_t total = 0
    cdef int i
    for i in range(count):
        total += likeness((best - ranked[i]) >> CELL_BITS)
    return log_total(total) - USUAL_SPREAD


cdef inline int cost_of(const Settings* settings, const Position* p, Move move) noexcept nogil:
    """Return the depth that a move uses. A threat, or the reply to one, has a cost of its own."""
    if tally(p, p.mover ^ 1) >> FOUR_THREES:
        return max(settings.defence_cost, 1)
    return max(settings.attack_cost, 1) if p.threats[p.mover][move] >= THREE else DEPTH_PER_PLY


cdef inline Estimate calmed(
    const Settings* settings, const Position* p, Estimate estimate
) noexcept nogil:
    """Lower the swings if both sides have many fours in hand, as those raise them at every node."""
    if min(count_of(tally(p, 0), FOURS), count_of(tally(p, 1), FOURS)) >= MANY_FOURS:
        estimate.fall = max(estimate.fall - settings.spare_four_calm, -<int>MAX_SWING)
        estimate.rise = max(estimate.rise - settings.spare_four_calm, -<int>MAX_SWING)
    return estimate


cdef inline int futility_margin(
    const Settings* settings, const Position* p, Estimate estimate, int depth
) noexcept nogil:
    cdef int margin = settings.futility * depth // DEPTH_PER_PLY
    if tally(p, p.mover ^ 1) >> FOUR_THREES:
        margin += settings.threat_margin
    return swung(margin, estimate.fall, settings.futility_swing)


cdef inline int razoring_margin(
    const Settings* settings, Estimate estimate, int depth
) noexcept nogil:
    cdef int margin = settings.razoring * (depth + DEPTH_PER_PLY) // DEPTH_PER_PLY
    return swung(margin, estimate.rise, settings.slack_swing)


cdef inline int slack_of(const Settings* settings, Estimate estimate, int alpha) noexcept nogil:
    """Return how far the static eval is below alpha. It counts less where the eval may swing."""
    cdef int slack = alpha - estimate.score
    return swung(slack, -(estimate.rise if slack > 0 else estimate.fall), settings.slack_swing)


cdef inline int bounded_slack(int slack) noexcept nogil:
    return max(-SLACK_UNIT, min(slack, 2 * SLACK_UNIT))


cdef inline bint is_pruned(
    const Settings* settings, const Prospect* prospect, int depth, bint pv_node
) noexcept nogil:
    """Tell whether a move comes too late, or ranks too low, to be tried."""
    cdef int move_limit = 2 + settings.late_pruning * depth // (10 * DEPTH_PER_PLY)
    cdef int gap_limit = (
        settings.rank_pruning * (depth + 2 * DEPTH_PER_PLY) // DEPTH_PER_PLY
        + settings.rank_margin
        - settings.slack_pruning * bounded_slack(prospect.slack) // SLACK_UNIT
    )
    if settings.late_pruning and prospect.tried >= move_limit << pv_node:
        return True
    gap_limit = gap_limit * (1 + pv_node) - settings.spread_pruning * prospect.spread // 100
    return settings.rank_pruning and prospect.gap > gap_limit


cdef inline int reduction_for(
    const Settings* settings,
    const float* logarithms,
    const Prospect* prospect,
    int depth,
    bint idle_four,
) noexcept nogil:
    """Return a move's late-move reduction, in units of depth."""
    cdef float scale = logarithms[min(depth // DEPTH_PER_PLY + 1, 63)] * DEPTH_PER_PLY / 100
    cdef int doubt = (
        settings.rank_reduction * prospect.gap + settings.spread_reduction * prospect.spread
    )
    cdef int reduction = <int>(scale * (
        settings.late_reduction * logarithms[min(prospect.tried + 1, 63)]
        + doubt / <float>POLICY_UNIT
    ))
    reduction += settings.idle_four_reduction * idle_four
    return reduction + settings.slack_reduction * bounded_slack(prospect.slack) // SLACK_UNIT


cdef inline int child_reduction_for(
    const Settings* settings, Estimate child, int alpha
) noexcept nogil:
    """Return a further reduction for a move, given the opponent's estimate after it."""
    cdef int slack = swung(alpha + child.score, -child.fall, settings.slack_swing)
    cdef int doubt = settings.child_swing * child.fall // SWING_UNIT
    slack = max(0, min(slack, 4 * SLACK_UNIT)) - SLACK_UNIT // 2
    return settings.child_reduction * slack // SLACK_UNIT - doubt
