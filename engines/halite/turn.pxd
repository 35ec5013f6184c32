# One turn of the game, from checked orders to the question whether it is over.

from libc.stdint cimport int64_t

from entrant.engines.halite.world cimport (
    BUILD, BUILT, NO_FAULT, NO_ORDER, NOBODY, NOT_STRICT, ORDERED, SPAWNED, STAY, WRECKED, Event,
    Player, Ship, World, add_dropoff, add_ship, dug, fare, find_ship, haul, inspire, note,
)


cdef inline void _touch(World* w, int cell) noexcept nogil:
    if not w.marks[cell]:
        w.marks[cell] = 1
        w.touched[w.touched_count] = cell
        w.touched_count += 1


cdef inline void _remove(World* w, Ship* ship) noexcept nogil:
    w.players[ship.owner].ships -= 1
    ship.owner = NOBODY


cdef inline void _unload(World* w, int cell, int64_t amount) noexcept nogil:
    """Into the sea, or into the bank of whoever has a structure there."""
    cdef int owner = w.structure[cell], i
    if owner == NOBODY:
        w.halite[cell] += amount
        w.halite_left += amount
        return
    w.players[owner].bank += amount
    w.players[owner].deposited += amount
    for i in range(w.dropoff_count):
        if w.dropoffs[i].cell == cell:
            w.dropoffs[i].deposited += amount


cdef inline void _wreck(World* w, Ship* ship) noexcept nogil:
    if ship.owner != NOBODY:
        note(w, WRECKED, ship.owner, ship.id, ship.cell, ship.cargo)
        _unload(w, ship.cell, ship.cargo)
        _remove(w, ship)


cdef inline void _sweep(World* w) noexcept nogil:
    """Drop the lost ships from the list. No cell may still name one of them."""
    cdef int i, kept = 0
    for i in range(w.ship_count):
        if w.ships[i].owner != NOBODY:
            w.ships[kept] = w.ships[i]
            w.occupant[w.ships[kept].cell] = kept
            kept += 1
    w.ship_count = kept


cdef inline void eject(World* w, int seat) noexcept nogil:
    cdef int i
    cdef Player* player = &w.players[seat]
    player.ejected, player.out, player.spawns, player.bank = True, True, False, 0
    for i in range(w.ship_count):
        if w.ships[i].owner == seat:
            w.occupant[w.ships[i].cell] = NOBODY
            _remove(w, &w.ships[i])
    _sweep(w)


cdef inline void _build(World* w, int seat) noexcept nogil:
    """In the order given, since that numbers the dropoffs."""
    cdef int i
    cdef const Event* event
    cdef Ship* ship
    for i in range(w.event_count):
        event = &w.events[i]
        if event.amount != BUILD or event.kind != ORDERED or event.player != seat:
            continue
        ship = &w.ships[find_ship(w, event.ship)]
        add_dropoff(w, w.next_dropoff, seat, ship.cell)
        _unload(w, ship.cell, ship.cargo + w.halite[ship.cell])
        w.players[seat].bank -= w.rules.dropoff_cost
        w.halite_left -= w.halite[ship.cell]
        w.halite[ship.cell], w.occupant[ship.cell] = 0, NOBODY
        _touch(w, ship.cell)
        note(w, BUILT, seat, ship.id, ship.cell, 0)
        _remove(w, ship)


cdef inline void _sail(World* w) noexcept nogil:
    cdef int i, first
    cdef Ship* ship
    for i in range(w.ship_count):
        ship = &w.ships[i]
        w.occupant[ship.cell] = NOBODY
        if ship.order == NO_ORDER:
            ship.order = STAY
        elif ship.order != STAY and ship.owner != NOBODY:
            ship.cargo -= fare(w, ship)
            ship.cell = ship.destination
            ship.x, ship.y = w.xs[ship.cell], w.ys[ship.cell]
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.owner == NOBODY:
            continue
        first = w.occupant[ship.cell]
        if first == NOBODY:
            w.occupant[ship.cell] = i
        else:
            _wreck(w, &w.ships[first])
            _wreck(w, ship)
            _touch(w, ship.cell)
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.owner == NOBODY:
            if w.occupant[ship.cell] == i:
                w.occupant[ship.cell] = NOBODY
        elif w.structure[ship.cell] == ship.owner:
            _unload(w, ship.cell, ship.cargo)
            ship.cargo = 0
            _touch(w, ship.cell)


cdef inline void _spawn(World* w, int seat) noexcept nogil:
    cdef int cell = w.players[seat].shipyard, present = w.occupant[cell]
    w.players[seat].bank -= w.rules.ship_cost
    if present != NOBODY and w.rules.old_spawns:
        _wreck(w, &w.ships[present])
        w.occupant[cell] = NOBODY
        return
    note(w, SPAWNED, seat, w.next_ship, cell, 0)
    add_ship(w, w.next_ship, seat, cell, 0)
    if present != NOBODY:
        _wreck(w, &w.ships[present])
        _wreck(w, &w.ships[w.ship_count - 1])
        w.occupant[cell] = NOBODY


cdef inline void _mine(World* w) noexcept nogil:
    cdef int i
    cdef int64_t lost, gained
    cdef Ship* ship
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.order == STAY and ship.cargo < w.rules.hold:
            lost, gained = dug(w, ship), haul(w, ship)
            w.halite[ship.cell] -= lost
            w.halite_left -= lost
            ship.cargo += gained
            w.players[ship.owner].mined += lost
            w.players[ship.owner].bonus += gained - lost
            _touch(w, ship.cell)


cdef inline bint _settle(World* w) noexcept nogil:
    """Note who is still in and who leads, and say whether the rules end the game early.

    As in the official engine, nobody drops out while the map is bare.
    """
    cdef int a, b, playing = 0
    cdef bint able
    cdef Player* player
    cdef const Player* other
    for a in range(w.seats):
        player = &w.players[a]
        able = not player.ejected and (player.ships > 0 or player.bank >= w.rules.ship_cost)
        playing += able
        if not player.out and (able or w.halite_left > 0):
            player.last_alive, player.out = w.turn, not able
    for a in range(w.seats):
        for b in range(w.seats):
            player, other = &w.players[a], &w.players[b]
            if player.last_alive == other.last_alive == w.turn and player.bank != other.bank:
                player.lead[b] = 1 if player.bank > other.bank else -1
    if w.halite_left > 0:
        return playing < min(w.seats, 2)
    for a in range(w.ship_count):
        if w.ships[a].cargo:
            return False
    return True


cdef inline void finish(World* w) noexcept nogil:
    """The survivors outlast whoever fell on the last turn."""
    cdef int i
    cdef Player* player
    w.over = True
    for i in range(w.seats):
        player = &w.players[i]
        if not player.out and (player.ships > 0 or player.bank >= w.rules.ship_cost):
            player.last_alive = w.turn


cdef inline void play_turn(World* w) noexcept nogil:
    cdef int i
    cdef bint halted = False
    w.touched_count = 0
    for i in range(w.seats):
        if w.players[i].fault != NO_FAULT:
            halted |= w.players[i].fault == NOT_STRICT
            eject(w, i)
    for i in range(w.seats):
        if not w.players[w.spawn_order[i]].ejected:
            _build(w, w.spawn_order[i])
    _sail(w)
    for i in range(w.seats):
        if w.players[w.spawn_order[i]].spawns:
            _spawn(w, w.spawn_order[i])
    _sweep(w)
    _mine(w)
    for i in range(w.touched_count):
        w.marks[w.touched[i]] = 0
    inspire(w)
    halted = _settle(w) or halted or w.turn >= w.rules.turns
    w.turn += 1
    if halted:
        finish(w)
