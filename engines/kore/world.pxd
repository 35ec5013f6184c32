# A board of Kore as plain data, and the small rules that bots share with the simulator.

from libc.math cimport log
from libc.stdint cimport int16_t, int8_t, uint8_t
from libc.stdlib cimport abs, malloc
from libc.string cimport memcpy, memset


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


cdef inline size_t _lay_out(World* w) noexcept nogil:
    """Point the arrays into the block, widest items first, and return the bytes that they take.

    In a turn each shipyard may launch a fleet, and each may be replaced by a captured one.
    """
    cdef size_t cells = w.cells, start = <size_t>w.block, at = start
    w.fleets = <Fleet*>at
    w.spare_fleets = <Fleet*>(at + 2 * cells * sizeof(Fleet))
    at += 4 * cells * sizeof(Fleet)
    w.clashes = <Clash*>at
    at += 2 * cells * sizeof(Clash)
    w.yards = <Yard*>at
    w.spare_yards = <Yard*>(at + 2 * cells * sizeof(Yard))
    at += 4 * cells * sizeof(Yard)
    w.kore = <double*>at
    at += cells * sizeof(double)
    w.yard_at = <int16_t*>at
    w.fleet_at = <int16_t*>(at + cells * sizeof(int16_t))
    w.steps = <int16_t*>(at + 2 * cells * sizeof(int16_t))
    at += (2 + HEADINGS) * cells * sizeof(int16_t)
    w.rows = <int8_t*>at
    w.columns = <int8_t*>(at + cells)
    return at + 2 * cells - start


cdef inline bint _allocate(World* w, int size) noexcept nogil:
    memset(w, 0, sizeof(World))
    w.size, w.cells = size, size * size
    w.block = <char*>malloc(_lay_out(w))
    _lay_out(w)
    return w.block != NULL


cdef inline bint open_world(World* w, int size) noexcept nogil:
    """An empty board, or False without the memory. The caller frees ``block``."""
    cdef int cell, row, column
    cdef int16_t* steps
    if not _allocate(w, size):
        return False
    for cell in range(w.cells):
        row, column, steps = cell / size, cell % size, w.steps + cell * HEADINGS
        w.rows[cell], w.columns[cell], w.kore[cell] = row, column, 0
        w.yard_at[cell] = w.fleet_at[cell] = NOBODY
        steps[0] = (row + size - 1) % size * size + column
        steps[1] = row * size + (column + 1) % size
        steps[2] = (row + 1) % size * size + column
        steps[3] = row * size + (column + size - 1) % size
    return True


cdef inline bint open_twin(World* w, const World* source) noexcept nogil:
    if not _allocate(w, source.size):
        return False
    copy_world(w, source)
    return True


cdef inline void copy_header(World* w, const World* source) noexcept nogil:
    """Copy all but the arrays, into an open world of the same size."""
    cdef char* block = w.block
    w[0] = source[0]
    w.block = block
    _lay_out(w)


cdef inline size_t grid_bytes(const World* w) noexcept nogil:
    """Measure the arrays from ``kore`` on, which are copied whole."""
    return <char*>(w.columns + w.cells) - <char*>w.kore


cdef inline void copy_world(World* w, const World* source) noexcept nogil:
    """Into an open world of the same size."""
    copy_header(w, source)
    memcpy(w.fleets, source.fleets, source.fleet_count * sizeof(Fleet))
    memcpy(w.yards, source.yards, source.yard_count * sizeof(Yard))
    memcpy(w.kore, source.kore, grid_bytes(source))


cdef inline void tidy(World* w) noexcept nogil:
    """Drop what is gone, and put the rest in order by player."""
    cdef int seat, i, fleets = 0, yards = 0
    for i in range(w.yard_count):
        w.yard_at[w.yards[i].cell] = NOBODY
    for seat in range(w.seats):
        for i in range(w.fleet_count):
            if w.fleets[i].owner == seat:
                w.spare_fleets[fleets] = w.fleets[i]
                fleets += 1
        for i in range(w.yard_count):
            if w.yards[i].owner == seat:
                w.spare_yards[yards] = w.yards[i]
                w.yard_at[w.yards[i].cell] = yards
                yards += 1
    w.fleets, w.spare_fleets, w.fleet_count = w.spare_fleets, w.fleets, fleets
    w.yards, w.spare_yards, w.yard_count = w.spare_yards, w.yards, yards
