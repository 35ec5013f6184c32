"""Makes, copies and fills a World."""

from libc.stdlib cimport calloc, malloc
from libc.string cimport memcpy, memset


cdef size_t _lay_out(World* w) noexcept nogil:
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


cdef bint open_world(World* w, int width, int height) noexcept nogil:
    """An empty map, or False without the memory. The caller frees ``block``."""
    cdef int x, y, cell
    cdef int* steps
    memset(w, 0, sizeof(World))
    w.width, w.height, w.cells, w.turn = width, height, width * height, 1
    w.block_bytes = _lay_out(w)
    w.block = <char*>calloc(w.block_bytes, 1)
    if not w.block:
        return False
    _lay_out(w)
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


cdef bint copy_world(World* target, const World* source) noexcept nogil:
    target[0] = source[0]
    target.block = <char*>malloc(source.block_bytes)
    if not target.block:
        return False
    _lay_out(target)
    memcpy(target.halite, source.halite, source.cells * sizeof(int64_t))
    memcpy(target.ships, source.ships, source.ship_count * sizeof(Ship))
    memcpy(target.dropoffs, source.dropoffs, source.dropoff_count * sizeof(Dropoff))
    memcpy(target.events, source.events, source.event_count * sizeof(Event))
    memcpy(
        target.touched, source.touched, source.block + source.block_bytes - <char*>source.touched
    )
    return True


cdef void add_ship(World* w, int id, int owner, int cell, int64_t cargo) noexcept nogil:
    """``id`` must be above all others, and the cell free."""
    w.ships[w.ship_count] = Ship(
        cargo, id, cell, cell, w.xs[cell], w.ys[cell], owner, False, NO_ORDER
    )
    w.occupant[cell] = w.ship_count
    w.ship_count += 1
    w.players[owner].ships += 1
    w.next_ship = max(w.next_ship, id + 1)


cdef void add_dropoff(World* w, int id, int owner, int cell) noexcept nogil:
    """The cell must have no structure."""
    w.dropoffs[w.dropoff_count] = Dropoff(0, id, owner, cell)
    w.dropoff_count += 1
    w.structure[cell] = owner
    w.next_dropoff = max(w.next_dropoff, id + 1)


cdef inline int _sightings(int offset, int radius, int side) noexcept nogil:
    """The official engine scans a square, which on a tiny map meets a cell more than once."""
    return 1 if side > 2 * radius else 1 + (radius - offset) / side + (radius + offset) / side


cdef void inspire(World* w) noexcept nogil:
    cdef int i, j, dx, dy, rivals, radius = w.rules.radius
    cdef Ship* ship
    cdef const Ship* other
    for i in range(w.ship_count if w.rules.inspiration else 0):
        ship, rivals = &w.ships[i], 0
        for j in range(w.ship_count):
            other = &w.ships[j]
            dx, dy = gap(ship.x, other.x, w.width), gap(ship.y, other.y, w.height)
            if (dx + dy <= radius) & (other.owner != ship.owner):
                rivals += _sightings(dx, radius, w.width) * _sightings(dy, radius, w.height)
                if rivals >= w.rules.company:
                    break
        ship.inspired = rivals >= w.rules.company
