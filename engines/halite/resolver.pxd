# The move resolver turns wishes into orders that can be paid for and that sink none of one's own
# ships, by a Hungarian assignment of ships to next cells.

from libc.math cimport isfinite
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from entrant.engines.halite.assignment cimport (
    Assignment, bid, close_assignment, end_row, open_assignment, reset_assignment,
)
from entrant.engines.halite.world cimport (
    BUILD, MOVES, NOBODY, STAY, Ship, World, building_price, can_move, step_from,
)


cdef extern from *:
    const float LIMIT "1e9f"


cdef struct MoveResolver:
    Assignment moves
    unsigned char* orders  # the result, as ``World.ships``
    int* rows
    bint spawn


cdef inline bint open_resolver(MoveResolver* resolver, int cells) noexcept nogil:
    """False without the memory. Close it in either case."""
    resolver.orders = <unsigned char*>calloc(cells, 1)
    resolver.rows = <int*>calloc(cells, sizeof(int))
    return open_assignment(&resolver.moves, cells + 1, 2 * cells + 1, (cells + 1) * MOVES) and (
        resolver.orders != NULL and resolver.rows != NULL
    )


cdef inline void close_resolver(MoveResolver* resolver) noexcept nogil:
    close_assignment(&resolver.moves)
    free(resolver.orders)
    free(resolver.rows)


cdef inline float _bounded(float worth) noexcept nogil:
    return max(-LIMIT, min(worth, LIMIT)) if isfinite(worth) else LIMIT if worth > 0 else -LIMIT


cdef inline bint _prefers_building(const float* worth) noexcept nogil:
    cdef int move
    for move in range(MOVES):
        if not worth[<int>BUILD] > worth[move]:
            return False
    return True


cdef inline void resolve_moves(
    MoveResolver* resolver,
    const World* w,
    int me,
    const float* worths,
    size_t stride,
    float spawn_worth,
    float last_call,
) noexcept nogil:
    """Give the orders with the greatest sum of worths.

    Each ship of the world has a worth for each move and for building, ``stride`` bytes after the
    ship before. In the last ``last_call`` turns, ships may pile up on their own structures,
    unless the game is strict.
    """
    cdef Assignment* a = &resolver.moves
    cdef const Ship* ship
    cdef const float* worth
    cdef int64_t bank = w.players[me].bank
    cdef int i, move, cell, row, shipyard = w.players[me].shipyard
    cdef bint piling = w.rules.turns - w.turn < last_call and not w.rules.strict
    reset_assignment(a)
    for i in range(w.ship_count):
        ship, worth = &w.ships[i], <const float*>(<const char*>worths + i * stride)
        if ship.owner != me:
            continue
        if _prefers_building(worth) and w.structure[ship.cell] == NOBODY and (
            building_price(w, ship) <= bank
        ):
            bank -= building_price(w, ship)
            resolver.orders[i] = BUILD
            continue
        for move in range(MOVES if can_move(w, ship) else 1):
            cell = step_from(w, ship.cell, move)
            if piling and w.structure[cell] == me:
                cell = w.cells + a.rows
            bid(a, cell, _bounded(worth[move]))
        resolver.rows[end_row(a)] = i
    resolver.spawn = spawn_worth > 0 and bank >= w.rules.ship_cost and not piling
    if resolver.spawn:
        bid(a, shipyard, _bounded(spawn_worth))
        bid(a, w.cells + a.rows, 0)
        end_row(a)
    for row in range(a.rows - resolver.spawn):
        resolver.orders[resolver.rows[row]] = STAY + a.won[row] - a.first_bid[row]
    resolver.spawn = resolver.spawn and a.columns[shipyard].holder == a.rows - 1
