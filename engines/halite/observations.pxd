# The environment's observations. docs/reference/environment-spaces.md lists them. Any change needs
# a new version in base/formats.py.

from libc.math cimport log1p
from libc.stdint cimport int8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from entrant.engines.core.environment cimport View, signed_gap
from entrant.engines.halite.world cimport (
    BUILD, EAST, MOVES, NOBODY, NORTH, SOUTH, WEST, Player, Ship, World, building_price, can_move,
    distance, step_from,
)


cdef enum:
    HALITE
    INSPIRED
    OWN  # for each side: its ships, their cargoes, and its structures
    RIVAL = OWN + 3
    PLANES = RIVAL + 3

cdef enum:
    CHOICES = 6  # the moves, and to build or spawn
    SIGHT = 3
    UNIT_FACTS = 10
    SEEN = 2 * SIGHT * (SIGHT + 1) + 1
    FEATURES = UNIT_FACTS + 2 * SEEN
    GLOBALS = 12


cdef inline bint may_build(const World* w, const Ship* ship) noexcept nogil:
    return w.structure[ship.cell] == NOBODY and (
        building_price(w, ship) <= w.players[ship.owner].bank
    )


cdef inline bint may_spawn(const World* w, int seat, int most_ships) noexcept nogil:
    cdef const Player* player = &w.players[seat]
    return not player.ejected and player.bank >= w.rules.ship_cost and player.ships < most_ships


cdef inline void _draw_board(const World* w, int seat, const View* view) noexcept nogil:
    cdef int i, cells = w.cells
    cdef size_t plane = cells * sizeof(float)
    cdef float* board = view.board
    cdef float* side
    cdef const Ship* ship
    if view.rival_board:
        memcpy(board, view.rival_board, OWN * plane)
    else:
        for i in range(cells):
            board[i] = <int>min(w.halite[i], 1000000000) * <float>0.001
        memset(board + INSPIRED * cells, 0, plane)
    memset(board + OWN * cells, 0, (PLANES - OWN) * plane)
    for i in range(w.ship_count):
        ship = &w.ships[i]
        side = board + (OWN if ship.owner == seat else RIVAL) * cells + ship.cell
        side[0], side[cells] = 1, <float>ship.cargo / w.rules.hold
        board[INSPIRED * cells + ship.cell] = ship.inspired
    for i in range(w.seats):
        board[((OWN if i == seat else RIVAL) + 2) * cells + w.players[i].shipyard] = 1
    for i in range(w.dropoff_count):
        side = board + (OWN if w.dropoffs[i].owner == seat else RIVAL) * cells
        side[2 * cells + w.dropoffs[i].cell] = 1


cdef inline void _describe_place(
    const World* w, int seat, int cell, const float* board, float* row
) noexcept nogil:
    """Where it is, the way to the nearest structure, and the cells in sight, row by row."""
    cdef int home = w.players[seat].shipyard, i, dx, dy, reach, line = cell, at
    cdef int xs[2 * <int>SIGHT + 1]
    cdef float* seen = row + UNIT_FACTS
    for i in range(w.dropoff_count):
        if w.dropoffs[i].owner == seat:
            if distance(w, cell, w.dropoffs[i].cell) < distance(w, cell, home):
                home = w.dropoffs[i].cell
    dx = signed_gap(w.xs[cell], w.xs[home], w.width)
    dy = signed_gap(w.ys[cell], w.ys[home], w.height)
    row[0], row[2], row[3] = 1, <float>w.ys[cell] / w.height, <float>w.xs[cell] / w.width
    row[7], row[8] = (dy > 0) - (dy < 0), (dx > 0) - (dx < 0)
    row[9] = (abs(dx) + abs(dy)) * <float>0.0625
    xs[<int>SIGHT] = w.xs[cell]
    for i in range(SIGHT):  # a cell of the top row is its own x
        xs[SIGHT + i + 1] = step_from(w, xs[SIGHT + i], EAST)
        xs[SIGHT - i - 1] = step_from(w, xs[SIGHT - i], WEST)
        line = step_from(w, line, NORTH)
    for dy in range(-SIGHT, SIGHT + 1):
        reach = SIGHT - abs(dy)
        for dx in range(-reach, reach + 1):
            at = line - w.xs[cell] + xs[SIGHT + dx]
            seen[0] = board[at]
            seen[<int>SEEN] = board[OWN * w.cells + at] - board[RIVAL * w.cells + at]
            seen += 1
        line = step_from(w, line, SOUTH)


cdef inline void _add_up(const World* w, int seat, float* totals) noexcept nogil:
    """Each rival figure is the greatest."""
    cdef int i, left = w.rules.turns + 1 - w.turn
    cdef float* side
    totals[0], totals[1] = (w.turn - 1) / <double>max(w.rules.turns, 1), min(left, 64) / 64.0
    totals[2], totals[3], totals[4] = w.seats * 0.25, w.height / 64.0, w.width / 64.0
    totals[5] = w.halite_left * 0.001 / w.cells
    for i in range(w.seats):
        side = totals + (6 if i == seat else 9)
        side[0] = max(side[0], <float>(log1p(<double>w.players[i].bank) * 0.1))
        side[1] = max(side[1], <float>(min(w.players[i].bank, 5000) * 0.0002))
        side[2] = max(side[2], <float>(w.players[i].ships * 0.02))


cdef inline void observe_world(const World* w, int seat, int rows, const View* view) noexcept nogil:
    """The first unit is the shipyard, and the ships follow by rising id."""
    cdef int i, move, row = 1
    cdef const Ship* ship
    cdef float* features = view.units
    cdef int8_t* mask = view.mask
    _draw_board(w, seat, view)
    _add_up(w, seat, view.totals)
    _describe_place(w, seat, w.players[seat].shipyard, view.board, features)
    features[1] = 1
    if mask:
        mask[<int>BUILD] = may_spawn(w, seat, rows - 1)
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.owner != seat or row == rows:
            continue
        features = view.units + row * FEATURES
        _describe_place(w, seat, ship.cell, view.board, features)
        features[4], features[5] = <float>ship.cargo / w.rules.hold, ship.inspired
        features[6] = can_move(w, ship)
        if mask:
            for move in range(1, MOVES):
                mask[row * CHOICES + move] = features[6] != 0
            mask[row * CHOICES + BUILD] = may_build(w, ship)
        row += 1
