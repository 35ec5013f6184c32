# A game of Halite III as plain data, and the small rules that bots share with the simulator.

from libc.stdint cimport int16_t, int64_t, int8_t, uint8_t
from libc.stdlib cimport abs, calloc, malloc
from libc.string cimport memcpy, memset


cdef enum:
    MAX_PLAYERS = 4
    MAX_SIDE = 128  # as in constants.py
    NOBODY = -1
    EVENTS_PER_SHIP = 4
    GROUP = 64  # ships whose rivals are counted at once
    MAX_GROUP_RADIUS = 10  # within which there are fewer than 256 cells


# The first five index ``World.steps``.
cdef enum:
    STAY = 0
    NORTH = 1
    SOUTH = 2
    WEST = 3
    EAST = 4
    MOVES = 5
    BUILD = 5
    SPAWN = 6
    NO_ORDER = 7


cdef enum EventKind:
    ORDERED  # ``amount`` is the order
    UNPAID  # ``amount`` is the fare
    SELF_COLLISION
    CUT_SHORT  # a ``c`` without a number, which ends the line
    BUILT
    SPAWNED
    WRECKED  # ``amount`` is the cargo


cdef enum Fault:
    NO_FAULT
    SILENT
    BAD_SYNTAX  # ``detail`` is the byte at which it was found
    NOT_OWNED  # for this and the next two, ``detail`` is the ship
    ORDERED_TWICE
    ON_STRUCTURE
    SPAWNED_TWICE
    OVERSPENT  # ``detail`` is the sum
    NOT_STRICT


cdef struct Rules:
    int64_t hold
    int64_t ship_cost
    int64_t dropoff_cost
    int move_ratio[2]  # plain, then inspired
    int extract_ratio[2]
    double bonus
    bint inspiration
    int radius
    int company  # how many rival ships inspire
    int turns
    bint strict
    bint old_spawns  # an occupied shipyard makes no ship


cdef struct Ship:
    int64_t cargo
    int id
    int cell
    int destination  # during a turn
    int16_t x
    int16_t y
    int8_t owner  # NOBODY once it is lost
    uint8_t inspired
    uint8_t order


cdef struct Dropoff:
    int64_t deposited
    int id
    int owner
    int cell


cdef struct Player:
    int64_t bank
    int64_t deposited
    int64_t mined
    int64_t bonus
    int64_t detail
    int shipyard
    int ships
    int last_alive
    int lead[MAX_PLAYERS]  # the sign of the last difference between the two banks
    Fault fault  # of the last turn
    bint spawns
    bint ejected
    bint out


cdef struct Event:
    int64_t amount
    EventKind kind
    int player
    int ship
    int cell


cdef struct World:
    Rules rules
    int width
    int height
    int cells
    int seats
    int turn  # the next to be played, from 1
    bint over
    int64_t halite_left
    int next_ship
    int next_dropoff
    Player players[MAX_PLAYERS]
    int spawn_order[MAX_PLAYERS]
    int ship_count
    int dropoff_count
    int event_count
    int touched_count
    # The arrays are parts of one block.
    char* block
    size_t block_bytes
    int64_t* halite
    Ship* ships  # by rising id
    Dropoff* dropoffs
    Event* events  # of the last turn
    int* touched  # the cells that the last turn reports
    int* occupant  # an index into ``ships``, or NOBODY
    int* steps  # MOVES for each cell: where each leads
    int16_t* xs
    int16_t* ys
    int8_t* structure  # its owner, or NOBODY
    uint8_t* marks  # scratch, all 0 between uses


cdef inline int gap(int a, int b, int side) noexcept nogil:
    cdef int straight = abs(a - b)
    return min(straight, side - straight)


cdef inline int distance(const World* w, int a, int b) noexcept nogil:
    return gap(w.xs[a], w.xs[b], w.width) + gap(w.ys[a], w.ys[b], w.height)


cdef inline int step_from(const World* w, int cell, int move) noexcept nogil:
    return w.steps[cell * MOVES + move]


cdef inline int64_t fare(const World* w, const Ship* ship) noexcept nogil:
    return w.halite[ship.cell] / w.rules.move_ratio[ship.inspired]


cdef inline bint can_move(const World* w, const Ship* ship) noexcept nogil:
    return ship.cargo >= fare(w, ship)


cdef inline int64_t dug(const World* w, const Ship* ship) noexcept nogil:
    """What its cell would lose if it stayed."""
    cdef int64_t ratio = w.rules.extract_ratio[ship.inspired]
    return min((w.halite[ship.cell] + ratio - 1) / ratio, w.rules.hold - ship.cargo)


cdef inline int64_t haul(const World* w, const Ship* ship) noexcept nogil:
    """What it would gain if it stayed."""
    cdef int64_t amount = dug(w, ship)
    if ship.inspired:
        amount = <int64_t>(amount + w.rules.bonus * amount)
    return min(amount, w.rules.hold - ship.cargo)


cdef inline int company_of(const World* w, const Ship* ship) noexcept nogil:
    """How many ships of other players are within its radius of inspiration."""
    cdef int i, company = 0
    cdef const Ship* other
    for i in range(w.ship_count):
        other = &w.ships[i]
        company += (other.owner != ship.owner) & (
            gap(ship.x, other.x, w.width) + gap(ship.y, other.y, w.height) <= w.rules.radius
        )
    return company


cdef inline int64_t building_price(const World* w, const Ship* ship) noexcept nogil:
    """What the bank must hold for it to become a dropoff."""
    return max(w.rules.dropoff_cost - ship.cargo - w.halite[ship.cell], 0)


cdef inline int find_ship(const World* w, int64_t id) noexcept nogil:
    """Its index, or NOBODY."""
    cdef int low = 0, count = w.ship_count, half
    while count > 1:
        half = count >> 1
        low += half & -<int>(w.ships[low + half].id <= id)  # a branch would be mispredicted
        count -= half
    return low if count and w.ships[low].id == id else <int>NOBODY


cdef inline void note(
    World* w, EventKind kind, int player, int ship, int cell, int64_t amount
) noexcept nogil:
    w.events[w.event_count] = Event(amount, kind, player, ship, cell)
    w.event_count += 1


cdef inline size_t lay_out(World* w) noexcept nogil:
    """Point the arrays into the block, widest items first, and return the bytes that they take."""
    cdef size_t cells = w.cells, ships = cells + 2 * MAX_PLAYERS
    cdef size_t start = <size_t>w.block, at = start
    w.halite = <int64_t*>at
    at += cells * sizeof(int64_t)
    w.ships = <Ship*>at
    at += ships * sizeof(Ship)
    w.dropoffs = <Dropoff*>at
    at += cells * sizeof(Dropoff)
    w.events = <Event*>at
    at += ships * EVENTS_PER_SHIP * sizeof(Event)
    w.touched = <int*>at
    w.occupant = <int*>(at + cells * sizeof(int))
    w.steps = <int*>(at + 2 * cells * sizeof(int))
    at += (2 + MOVES) * cells * sizeof(int)
    w.xs = <int16_t*>at
    w.ys = <int16_t*>(at + cells * sizeof(int16_t))
    at += 2 * cells * sizeof(int16_t)
    w.structure = <int8_t*>at
    w.marks = <uint8_t*>(at + cells)
    return at + 2 * cells - start


cdef inline bint open_world(World* w, int width, int height) noexcept nogil:
    """An empty map, or False without the memory. The caller frees ``block``."""
    cdef int x, y, cell
    cdef int* steps
    memset(w, 0, sizeof(World))
    w.width, w.height, w.cells, w.turn = width, height, width * height, 1
    w.block_bytes = lay_out(w)
    w.block = <char*>calloc(w.block_bytes, 1)
    if not w.block:
        return False
    lay_out(w)
    for cell in range(w.cells):
        x, y = cell % width, cell / width
        w.xs[cell], w.ys[cell] = x, y
        w.occupant[cell] = w.structure[cell] = NOBODY
        steps = w.steps + cell * MOVES
        steps[<int>STAY] = cell
        steps[<int>NORTH] = (y + height - 1) % height * width + x
        steps[<int>SOUTH] = (y + 1) % height * width + x
        steps[<int>WEST] = y * width + (x + width - 1) % width
        steps[<int>EAST] = y * width + (x + 1) % width
    return True


cdef inline bint open_like(World* target, const World* source) noexcept nogil:
    """Copy all but the arrays, which get a block of their own; or return False without memory."""
    target[0] = source[0]
    target.block = <char*>malloc(source.block_bytes)
    lay_out(target)
    return target.block != NULL


cdef inline size_t grid_bytes(const World* w) noexcept nogil:
    """Measure the arrays from ``touched`` on, which are copied whole."""
    return w.block + w.block_bytes - <char*>w.touched


cdef inline bint copy_world(World* target, const World* source) noexcept nogil:
    if not open_like(target, source):
        return False
    memcpy(target.halite, source.halite, source.cells * sizeof(int64_t))
    memcpy(target.ships, source.ships, source.ship_count * sizeof(Ship))
    memcpy(target.dropoffs, source.dropoffs, source.dropoff_count * sizeof(Dropoff))
    memcpy(target.events, source.events, source.event_count * sizeof(Event))
    memcpy(target.touched, source.touched, grid_bytes(source))
    return True


cdef inline void add_ship(World* w, int id, int owner, int cell, int64_t cargo) noexcept nogil:
    """``id`` must be above all others, and the cell free."""
    w.ships[w.ship_count] = Ship(
        cargo, id, cell, cell, w.xs[cell], w.ys[cell], owner, False, NO_ORDER
    )
    w.occupant[cell] = w.ship_count
    w.ship_count += 1
    w.players[owner].ships += 1
    w.next_ship = max(w.next_ship, id + 1)


cdef inline void add_dropoff(World* w, int id, int owner, int cell) noexcept nogil:
    """The cell must have no structure."""
    w.dropoffs[w.dropoff_count] = Dropoff(0, id, owner, cell)
    w.dropoff_count += 1
    w.structure[cell] = owner
    w.next_dropoff = max(w.next_dropoff, id + 1)


cdef inline int _sightings(int offset, int radius, int side) noexcept nogil:
    """The official engine scans a square, which on a tiny map meets a cell more than once."""
    return 1 if side > 2 * radius else 1 + (radius - offset) / side + (radius + offset) / side


cdef inline void _inspire_each(World* w) noexcept nogil:
    cdef int i, j, dx, dy, rivals, radius = w.rules.radius
    cdef Ship* ship
    cdef const Ship* other
    for i in range(w.ship_count):
        ship, rivals = &w.ships[i], 0
        for j in range(w.ship_count):
            other = &w.ships[j]
            dx, dy = gap(ship.x, other.x, w.width), gap(ship.y, other.y, w.height)
            if (dx + dy <= radius) & (other.owner != ship.owner):
                rivals += _sightings(dx, radius, w.width) * _sightings(dy, radius, w.height)
                if rivals >= w.rules.company:
                    break
        ship.inspired = rivals >= w.rules.company


cdef inline uint8_t _byte_gap(uint8_t a, uint8_t b, uint8_t side) noexcept nogil:
    cdef uint8_t straight = <uint8_t>(max(a, b) - min(a, b))
    cdef uint8_t round_the_edge = <uint8_t>(side - straight)
    return min(straight, round_the_edge)


cdef inline void _inspire_group(World* w, Ship* group, int count) noexcept nogil:
    """All is done in bytes, so that the compiler makes vector code of the inner loop."""
    cdef uint8_t xs[<int>GROUP]
    cdef uint8_t ys[<int>GROUP]
    cdef uint8_t owners[<int>GROUP]
    cdef uint8_t rivals[<int>GROUP]
    cdef uint8_t width = w.width, height = w.height, radius = w.rules.radius, x, y, owner, apart
    cdef int lanes = (count + 15) & ~15, i, j
    for i in range(GROUP):
        xs[i] = ys[i] = owners[i] = rivals[i] = 0
    for i in range(count):
        xs[i], ys[i], owners[i] = group[i].x, group[i].y, group[i].owner
    for j in range(w.ship_count):
        x, y, owner = w.ships[j].x, w.ships[j].y, w.ships[j].owner
        for i in range(lanes):
            apart = _byte_gap(xs[i], x, width) + _byte_gap(ys[i], y, height)
            rivals[i] += (apart <= radius) & (owners[i] != owner)
    for i in range(count):
        group[i].inspired = rivals[i] >= w.rules.company


cdef inline void inspire(World* w) noexcept nogil:
    cdef int first = 0
    if not w.rules.inspiration:
        return
    if w.rules.radius > MAX_GROUP_RADIUS or 2 * w.rules.radius >= min(w.width, w.height):
        _inspire_each(w)
        return
    while first < w.ship_count:
        _inspire_group(w, w.ships + first, min(w.ship_count - first, GROUP))
        first += GROUP
