"""Turns wishes into orders that can be paid for and that sink none of one's own ships."""

from libc.math cimport isfinite
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from entrant.engines.halite.assignment cimport (
    bid, close_assignment, end_row, open_assignment, reset_assignment,
)
from entrant.engines.halite.orders cimport spell_orders
from entrant.engines.halite.state cimport State
from entrant.engines.halite.world cimport (
    BUILD, MOVES, NOBODY, STAY, Ship, building_price, can_move, step_from,
)

from entrant.base.errors import InputError

cdef float LIMIT = 1e9


cdef bint open_helm(Helm* helm, int cells) noexcept nogil:
    """False without the memory. Close it in either case."""
    helm.orders = <unsigned char*>calloc(cells, 1)
    helm.rows = <int*>calloc(cells, sizeof(int))
    return open_assignment(&helm.moves, cells + 1, 2 * cells + 1, (cells + 1) * MOVES) and (
        helm.orders != NULL and helm.rows != NULL
    )


cdef void close_helm(Helm* helm) noexcept nogil:
    close_assignment(&helm.moves)
    free(helm.orders)
    free(helm.rows)


cdef inline float _bounded(float worth) noexcept nogil:
    return max(-LIMIT, min(worth, LIMIT)) if isfinite(worth) else LIMIT if worth > 0 else -LIMIT


cdef bint _prefers_building(const float* worth) noexcept nogil:
    cdef int move
    for move in range(MOVES):
        if not worth[<int>BUILD] > worth[move]:
            return False
    return True


cdef void steer(
    Helm* helm,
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
    cdef Assignment* a = &helm.moves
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
            helm.orders[i] = BUILD
            continue
        for move in range(MOVES if can_move(w, ship) else 1):
            cell = step_from(w, ship.cell, move)
            if piling and w.structure[cell] == me:
                cell = w.cells + a.rows
            bid(a, cell, _bounded(worth[move]))
        helm.rows[end_row(a)] = i
    helm.spawn = spawn_worth > 0 and bank >= w.rules.ship_cost and not piling
    if helm.spawn:
        bid(a, shipyard, _bounded(spawn_worth))
        bid(a, w.cells + a.rows, 0)
        end_row(a)
    for row in range(a.rows - helm.spawn):
        helm.orders[helm.rows[row]] = STAY + a.won[row] - a.first_bid[row]
    helm.spawn = helm.spawn and a.columns[shipyard].holder == a.rows - 1


def safe_orders(State state not None, worths, float spawn_worth=0, float last_call=0):
    cdef const World* w = &state.world
    cdef Helm helm
    cdef int i, k, stride = MOVES + 1
    cdef float* table = <float*>calloc(w.ship_count * stride + 1, sizeof(float))
    try:
        if not open_helm(&helm, w.cells + 1) or not table:
            raise MemoryError
        rows = list(worths)
        if len(rows) != w.players[state.seat].ships or any(len(row) != stride for row in rows):
            raise InputError(f"expected {stride} worths for each of the player's ships")
        rows.reverse()
        for i in range(w.ship_count):
            if w.ships[i].owner == state.seat:
                for k, worth in enumerate(rows.pop()):
                    table[i * stride + k] = worth
        steer(&helm, w, state.seat, table, stride * sizeof(float), spawn_worth, last_call)
        return spell_orders(w, state.seat, helm.orders, helm.spawn)
    finally:
        close_helm(&helm)
        free(table)
