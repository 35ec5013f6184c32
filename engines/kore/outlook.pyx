"""Projects the board, and keeps tables of it by turn and cell."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.kore.turn cimport begin_turn, end_turn
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, Fleet, Yard, copy_world, open_twin, spawn_limit, step_from,
)


cdef bint open_outlook(Outlook* o, const World* w) noexcept nogil:
    """False without the memory. Close it in either case."""
    cdef size_t count = (HORIZON + 1) * w.cells
    o.site_at = <int*>calloc(w.cells, sizeof(int))
    o.flags = <uint8_t*>calloc(count, 1)
    o.kore = <float*>calloc(count, sizeof(float))
    o.foes = <int*>calloc(count, sizeof(int))
    o.loot = <float*>calloc(count, sizeof(float))
    o.neighbours = <int*>calloc(count, sizeof(int))
    if not (o.site_at and o.flags and o.kore and o.foes and o.loot and o.neighbours):
        return False
    return open_twin(&o.board, w)


cdef void close_outlook(Outlook* o) noexcept nogil:
    free(o.board.block)
    free(o.site_at)
    free(o.flags)
    free(o.kore)
    free(o.foes)
    free(o.loot)
    free(o.neighbours)


cdef void _note_arrivals(Outlook* o, int turn, int me) noexcept nogil:
    """``foes`` and ``loot`` hold only where the flags say FOE."""
    cdef const World* b = &o.board
    cdef const Fleet* fleet
    cdef int layer = turn * b.cells, i, heading, beside, cell, ships
    cdef uint8_t* flags = o.flags + layer
    cdef int* neighbours = o.neighbours + layer
    for i in range(b.cells):
        o.kore[layer + i] = b.kore[i]
    for i in range(b.yard_count):
        flags[b.yards[i].cell] = OUR_YARD if b.yards[i].owner == me else THEIR_YARD
    for i in range(b.fleet_count):
        fleet = &b.fleets[i]
        if fleet.owner == NOBODY:
            continue
        flags[fleet.cell] |= ALLY if fleet.owner == me else FOE
        if fleet.owner != me:
            o.foes[layer + fleet.cell], o.loot[layer + fleet.cell] = fleet.ships, fleet.cargo
        for heading in range(HEADINGS if b.yard_at[fleet.cell] == NOBODY else 0):
            beside, ships = step_from(b, fleet.cell, heading), fleet.ships
            if fleet.owner != me:
                flags[beside] |= FIRE
                continue
            cell = step_from(b, beside, heading)
            neighbours[cell] = max(neighbours[cell], ships)
            cell = step_from(b, beside, (heading + 1) % HEADINGS)
            neighbours[cell] = max(neighbours[cell], ships)


cdef void _note_yards(Outlook* o, int turn, int me) noexcept nogil:
    cdef const World* b = &o.board
    cdef const Yard* yard
    cdef Site* site
    cdef int i
    for i in range(b.yard_count):
        yard = &b.yards[i]
        if o.site_at[yard.cell] == NOBODY:
            if o.site_count == MOST_SITES:
                continue
            o.site_at[yard.cell] = o.site_count
            memset(&o.sites[o.site_count], 0, sizeof(Site))
            o.site_count += 1
        site = &o.sites[o.site_at[yard.cell]]
        site.cell, site.ships[turn] = yard.cell, yard.ships
        site.side[turn] = 1 if yard.owner == me else -1
        if turn < HORIZON:
            if turn and site.side[turn] != site.side[turn - 1]:
                site.spawned[turn] = 0
            site.spawned[turn + 1] = min(
                site.spawned[turn] + spawn_limit(yard.age),
                <float>(b.banks[yard.owner] / max(b.spawn_cost, 1e-6)),
            )


cdef void look_ahead(Outlook* o, const World* w, int me, const Order* orders) noexcept nogil:
    cdef int turn
    copy_world(&o.board, w)
    o.turns, o.site_count = max(min(<int>HORIZON, w.last_step - w.step), 0), 0
    memset(o.site_at, NOBODY, w.cells * sizeof(int))
    memset(o.flags, 0, (o.turns + 1) * w.cells)
    memset(o.neighbours, 0, (o.turns + 1) * w.cells * sizeof(int))
    _note_yards(o, 0, me)
    for turn in range(1, o.turns + 1):
        begin_turn(&o.board, orders if turn == 1 else NULL)
        _note_arrivals(o, turn, me)
        end_turn(&o.board)
        _note_yards(o, turn, me)
