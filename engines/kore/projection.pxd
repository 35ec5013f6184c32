# Projects the coming turns, if nobody gives another order, into tables by turn and cell.

from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.kore.state cimport begin_turn, end_turn
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, Fleet, Order, World, Yard, copy_world, open_twin, spawn_limit, step_from,
)


cdef enum:
    HORIZON = 40
    MAX_SITES = 256  # any more shipyards are only obstacles


# What a fleet of ours would meet on arriving at a cell.
cdef enum:
    ALLY = 1
    FOE = 2
    FIRE = 4
    OUR_YARD = 8
    THEIR_YARD = 16


# A cell that has a shipyard on some turn. The arrays are by turn, after its landings.
cdef struct Site:
    int cell
    int side[<int>HORIZON + 1]  # 1 if it is ours, -1 if a rival's, else 0
    int ships[<int>HORIZON + 1]
    float spawned[<int>HORIZON + 1]  # the most that its holder could have added


cdef struct Projection:
    World board
    int turns  # no more than the game has left
    int site_count
    Site sites[<int>MAX_SITES]  # today's shipyards come first, in their order
    int* site_at
    uint8_t* flags
    float* kore  # before that turn's mining
    int* foes  # the ships of a rival's fleet on the cell
    float* loot  # and its cargo
    int* neighbours  # our largest fleet that one rival could hit together with a fleet here


cdef inline bint open_projection(Projection* proj, const World* w) noexcept nogil:
    """False without the memory. Close it in either case."""
    cdef size_t count = (HORIZON + 1) * w.cells
    proj.site_at = <int*>calloc(w.cells, sizeof(int))
    proj.flags = <uint8_t*>calloc(count, 1)
    proj.kore = <float*>calloc(count, sizeof(float))
    proj.foes = <int*>calloc(count, sizeof(int))
    proj.loot = <float*>calloc(count, sizeof(float))
    proj.neighbours = <int*>calloc(count, sizeof(int))
    if not (
        proj.site_at and proj.flags and proj.kore and proj.foes and proj.loot and proj.neighbours
    ):
        return False
    return open_twin(&proj.board, w)


cdef inline void close_projection(Projection* proj) noexcept nogil:
    free(proj.board.block)
    free(proj.site_at)
    free(proj.flags)
    free(proj.kore)
    free(proj.foes)
    free(proj.loot)
    free(proj.neighbours)


cdef inline void _note_arrivals(Projection* proj, int turn, int me) noexcept nogil:
    """``foes`` and ``loot`` hold only where the flags say FOE."""
    cdef const World* b = &proj.board
    cdef const Fleet* fleet
    cdef int layer = turn * b.cells, i, heading, beside, cell, ships
    cdef uint8_t* flags = proj.flags + layer
    cdef int* neighbours = proj.neighbours + layer
    for i in range(b.cells):
        proj.kore[layer + i] = b.kore[i]
    for i in range(b.yard_count):
        flags[b.yards[i].cell] = OUR_YARD if b.yards[i].owner == me else THEIR_YARD
    for i in range(b.fleet_count):
        fleet = &b.fleets[i]
        if fleet.owner == NOBODY:
            continue
        flags[fleet.cell] |= ALLY if fleet.owner == me else FOE
        if fleet.owner != me:
            proj.foes[layer + fleet.cell], proj.loot[layer + fleet.cell] = fleet.ships, fleet.cargo
        for heading in range(HEADINGS if b.yard_at[fleet.cell] == NOBODY else 0):
            beside, ships = step_from(b, fleet.cell, heading), fleet.ships
            if fleet.owner != me:
                flags[beside] |= FIRE
                continue
            cell = step_from(b, beside, heading)
            neighbours[cell] = max(neighbours[cell], ships)
            cell = step_from(b, beside, (heading + 1) % HEADINGS)
            neighbours[cell] = max(neighbours[cell], ships)


cdef inline void _note_yards(Projection* proj, int turn, int me) noexcept nogil:
    cdef const World* b = &proj.board
    cdef const Yard* yard
    cdef Site* site
    cdef int i
    for i in range(b.yard_count):
        yard = &b.yards[i]
        if proj.site_at[yard.cell] == NOBODY:
            if proj.site_count == MAX_SITES:
                continue
            proj.site_at[yard.cell] = proj.site_count
            memset(&proj.sites[proj.site_count], 0, sizeof(Site))
            proj.site_count += 1
        site = &proj.sites[proj.site_at[yard.cell]]
        site.cell, site.ships[turn] = yard.cell, yard.ships
        site.side[turn] = 1 if yard.owner == me else -1
        if turn < HORIZON:
            if turn and site.side[turn] != site.side[turn - 1]:
                site.spawned[turn] = 0
            site.spawned[turn + 1] = min(
                site.spawned[turn] + spawn_limit(yard.age),
                <float>(b.banks[yard.owner] / max(b.spawn_cost, 1e-6)),
            )


cdef inline void project(
    Projection* proj, const World* w, int me, const Order* orders
) noexcept nogil:
    cdef int turn
    copy_world(&proj.board, w)
    proj.turns, proj.site_count = max(min(<int>HORIZON, w.last_step - w.step), 0), 0
    memset(proj.site_at, NOBODY, w.cells * sizeof(int))
    memset(proj.flags, 0, (proj.turns + 1) * w.cells)
    memset(proj.neighbours, 0, (proj.turns + 1) * w.cells * sizeof(int))
    _note_yards(proj, 0, me)
    for turn in range(1, proj.turns + 1):
        begin_turn(&proj.board, orders if turn == 1 else NULL)
        _note_arrivals(proj, turn, me)
        end_turn(&proj.board)
        _note_yards(proj, turn, me)
