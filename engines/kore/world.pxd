# A board of Kore as plain data, and the small rules that bots share with the simulator.

from libc.math cimport log
from libc.stdint cimport int8_t, int16_t, uint8_t
from libc.stdlib cimport abs


cdef enum:
    MAX_PLAYERS = 4
    PLAN_CHARS = 46  # more than any count of ships can launch with
    NOBODY = -1
    HEADINGS = 4  # north, east, south and west


cdef enum OrderKind:
    IDLE
    SPAWN
    LAUNCH


cdef struct Plan:
    uint8_t at  # what comes before has been flown
    uint8_t end
    char text[<int>PLAN_CHARS]


cdef struct Order:
    OrderKind kind
    int ships
    Plan plan


cdef struct Fleet:
    double cargo
    double rate  # of mining, for ``rated`` ships
    int rated
    int ships
    int born  # its id is ``born-serial``
    int serial
    int16_t cell
    int16_t follower  # during a turn, the next fleet on its cell
    int8_t owner  # NOBODY once it is gone
    int8_t heading
    Plan plan


cdef struct Yard:
    int born
    int serial
    int cell
    int ships
    int age
    int owner  # NOBODY once it is gone


# One fleet's part in the exchange of side damage.
cdef struct Clash:
    double shares[<int>HEADINGS]
    int share_cells[<int>HEADINGS]
    int attackers[<int>HEADINGS]
    int share_count
    int attacker_count
    int strength
    int victim  # the n-th fleet to be hit, and to be owed a share, is noted in the n-th clash
    int creditor


cdef struct World:
    int size
    int cells
    int seats
    int step
    int last_step
    int convert_cost
    double spawn_cost
    double growth
    double most_regrown
    double banks[<int>MAX_PLAYERS]
    int fleet_count
    int yard_count
    int serial  # of the last id of this turn
    # The arrays are parts of one block. Fleets and yards are by player, then oldest first.
    char* block
    Fleet* fleets
    Fleet* spare_fleets
    Clash* clashes
    Yard* yards
    Yard* spare_yards
    double* kore
    int16_t* steps  # HEADINGS for each cell: where each leads
    int16_t* yard_at  # an index, or NOBODY
    int16_t* fleet_at  # during a turn; else NOBODY
    int8_t* rows
    int8_t* columns


cdef bint open_world(World* w, int size) noexcept nogil
cdef bint open_twin(World* w, const World* source) noexcept nogil
cdef void copy_world(World* w, const World* source) noexcept nogil
cdef void tidy(World* w) noexcept nogil


cdef inline int step_from(const World* w, int cell, int heading) noexcept nogil:
    return w.steps[cell * HEADINGS + heading]


cdef inline int distance(const World* w, int a, int b) noexcept nogil:
    cdef int down = abs(w.rows[a] - w.rows[b]), across = abs(w.columns[a] - w.columns[b])
    return min(down, w.size - down) + min(across, w.size - across)


cdef inline int spawn_limit(int age) noexcept nogil:
    return (
        1 + (age >= 2) + (age >= 7) + (age >= 17) + (age >= 34) + (age >= 60) + (age >= 97)
        + (age >= 147) + (age >= 212) + (age >= 294)
    )


cdef inline int plan_limit(int ships) noexcept nogil:
    return <int>(2 * log(ships)) + 1


cdef inline double mining_rate(int ships) noexcept nogil:
    return min(log(ships) / 20, 0.99)


cdef inline char letter_of(int heading) noexcept nogil:
    return (<const char*>b"NESW")[heading]


cdef inline int heading_of(char letter) noexcept nogil:
    """NOBODY for any other character."""
    cdef int heading
    for heading in range(HEADINGS):
        if letter_of(heading) == letter:
            return heading
    return NOBODY
