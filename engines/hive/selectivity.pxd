# How much of a search each node and each move gets. search.pyx compiles it in.

from entrant.engines.core.swings cimport Estimate, swung
from entrant.engines.hive.evaluator cimport RANK_UNIT


cdef enum:
    SLACK_UNIT = 200

# docs/design/hive-search.md explains each setting. Zero turns a technique off.
cdef struct Settings:
    int history
    int killers
    int reverse_futility
    int null_move
    int late_reduction
    int late_pruning
    int first_moves
    int history_reduction
    int aspiration
    int last_cell
    int contempt
    int razoring
    int razoring_margin
    int swing_share
    int damping
    int history_rank
    int killer_rank
    int rank_pruning
    int rank_margin
    int slack_pruning
    int rank_reduction
    int slack_reduction
    int spread_share
    int correction


cdef inline int futility_margin(
    const Settings* settings, Estimate estimate, int depth
) noexcept nogil:
    return swung(settings.reverse_futility * depth, estimate.fall, settings.swing_share)


cdef inline int razoring_margin(
    const Settings* settings, Estimate estimate, int depth
) noexcept nogil:
    cdef int margin = settings.razoring * depth + settings.razoring_margin
    return swung(margin, estimate.rise, settings.swing_share)


cdef inline int damped(const Settings* settings, int static_eval, int bound) noexcept nogil:
    """Return the score of a node that is not searched, which is nearer the bound than its eval."""
    return static_eval + (bound - static_eval) * min(settings.damping, 100) // 100


cdef inline int slack_of(const Settings* settings, Estimate estimate, int alpha) noexcept nogil:
    """Return how far the static eval is below alpha. It counts less where the eval may swing."""
    cdef int slack = alpha - estimate.score
    slack = swung(slack, -(estimate.rise if slack > 0 else estimate.fall), settings.swing_share)
    return max(-SLACK_UNIT, min(slack, 2 * SLACK_UNIT))


cdef inline int most_surprise(const Settings* settings, int depth, int slack) noexcept nogil:
    """Return the surprise of the least likely move that is still tried.

    A move's surprise is how far its rank lies below the usual one.
    """
    return (
        settings.rank_margin + settings.rank_pruning * depth
        - settings.slack_pruning * slack // SLACK_UNIT
    )


cdef inline int guided_reduction(
    const Settings* settings, int logarithm, int surprise, int slack
) noexcept nogil:
    """Return what the policy adds to a move's reduction, in hundredths of a ply.

    ``logarithm`` is 100 times that of the depth.
    """
    return (
        <int>(<long long>settings.rank_reduction * surprise * logarithm // (100 * RANK_UNIT))
        + settings.slack_reduction * slack // SLACK_UNIT
    )
