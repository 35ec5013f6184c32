# What a bot knows and intends on one turn. Nothing is carried over to the next.

from entrant.engines.kore.projection cimport HORIZON, MAX_SITES, Projection
from entrant.engines.kore.settings cimport Settings
from entrant.engines.kore.world cimport Order, World


cdef enum:
    MAX_LEGS = 24
    MAX_CANDIDATES = 24
    FAR = 1000  # the distance to what does not exist


cdef enum Job:
    WAIT
    BUILD_SHIPS
    MINE
    RAID
    CAPTURE
    REINFORCE
    EXPAND
    JOBS


cdef struct Route:
    int legs
    int length
    unsigned char headings[<int>MAX_LEGS]
    unsigned char steps[<int>MAX_LEGS]


cdef struct Candidate:
    Job job
    float score  # 1 is the best launch in sight, and a duty is more
    float gain  # in kore
    int length
    Order order


# The plan for one of our shipyards. It has the index of its yard and of its site.
cdef struct ShipyardPlan:
    Candidate duty  # WAIT if it has none
    int free[<int>HORIZON + 1]  # ships that may be away up to and on that turn
    float slack[<int>HORIZON + 1]  # and that no attack could punish
    int held[<int>HORIZON + 1]  # ships promised to a launch on or before that turn
    float need  # from 0 to 1: how open it is


cdef struct PlannerState:
    Settings s
    const World* w
    int me
    Projection proj
    World trial
    Order* orders  # as ``World.yards``
    ShipyardPlan plans[<int>MAX_SITES]
    int plan_count  # rivals' shipyards have unused ones
    double bank  # what this turn's orders leave
    int steps_left
    int our_ships
    int their_ships  # of the strongest rival
    int our_yards
    int their_yards
    int capacity  # ships that we could spawn in a turn
    float surplus  # 1 or more when spawning cannot keep up with the bank
    float lead  # the log of our ships over theirs
    bint wants_ships
    # By cell.
    int* home  # the site of our nearest shipyard, or NOBODY
    int* home_steps
    int* rival_steps
    float* frontier  # from 0 on our side to 1 on theirs
    float* weight  # of its kore
    float* scratch
    unsigned char* visits
    # By turn and cell: the largest new fleet that could hit one of ours there.
    float* threat
    Candidate candidates[<int>MAX_CANDIDATES]
    int candidate_count


cdef inline float clamp(float value, float least, float most) noexcept nogil:
    return max(least, min(value, most))


cdef inline bint is_ours(const PlannerState* p, int yard) noexcept nogil:
    return p.w.yards[yard].owner == p.me


cdef inline void offer(PlannerState* p, const Candidate* candidate) noexcept nogil:
    if p.candidate_count < MAX_CANDIDATES:
        p.candidates[p.candidate_count] = candidate[0]
        p.candidate_count += 1
