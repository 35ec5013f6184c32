# A player's line of orders: its spelling, and what is refused or warned of.

from libc.stdint cimport int64_t

from entrant.engines.halite.world cimport (
    BAD_SYNTAX, BUILD, CUT_SHORT, MOVES, NO_FAULT, NO_ORDER, NOBODY, NOT_OWNED, NOT_STRICT,
    ON_STRUCTURE, ORDERED, ORDERED_TWICE, OVERSPENT, SELF_COLLISION, SPAWN, SPAWNED_TWICE, STAY,
    UNPAID, Fault, Player, Ship, World, building_price, can_move, fare, find_ship, note, step_from,
)


cdef extern from *:
    const int64_t HUGE_ID "1000000000000000LL"


cdef struct Reader:
    const char* text
    int length
    int at


cdef inline char _letter(int move) noexcept nogil:
    return (<const char*>b"onswe")[move]


cdef inline int _peek(Reader* r) noexcept nogil:
    """The next byte that is no space, or -1 at the end."""
    while r.at < r.length and (r.text[r.at] == c' ' or 9 <= r.text[r.at] <= 13):
        r.at += 1
    return <unsigned char>r.text[r.at] if r.at < r.length else -1


cdef inline bint _read_id(Reader* r, int64_t* id) noexcept nogil:
    cdef int sign = _peek(r), start
    if sign == c'+' or sign == c'-':
        r.at += 1
    start, id[0] = r.at, 0
    while r.at < r.length and c'0' <= r.text[r.at] <= c'9':
        id[0] = min(id[0] * 10 + r.text[r.at] - c'0', HUGE_ID)
        r.at += 1
    if sign == c'-':
        id[0] = -id[0]
    return r.at > start


cdef inline int _read_move(Reader* r) noexcept nogil:
    cdef int letter = _peek(r), found = 0, move
    for move in range(MOVES):  # to the end, since where to stop cannot be predicted
        found += (_letter(move) == letter) * (move + 1)
    r.at += found != 0
    return found - 1 if found else <int>NO_ORDER


cdef inline Fault _refuse(Player* player, Fault fault, int64_t detail) noexcept nogil:
    player.detail = detail
    return fault


cdef inline Fault _read(World* w, int seat, Reader* r) noexcept nogil:
    cdef Player* player = &w.players[seat]
    cdef int64_t id = 0, spent = 0
    cdef int letter = _peek(r), order, index
    cdef Ship* ship
    while letter >= 0:
        r.at += 1
        if letter == c'g':
            if player.spawns:
                return SPAWNED_TWICE
            player.spawns = True
            spent += w.rules.ship_cost
            note(w, ORDERED, seat, NOBODY, player.shipyard, SPAWN)
        elif letter == c'm' or letter == c'c':
            if _read_id(r, &id):
                order = _read_move(r) if letter == c'm' else <int>BUILD
            elif letter == c'c':
                note(w, CUT_SHORT, seat, NOBODY, player.shipyard, 0)
                break
            else:
                order = NO_ORDER
            if order == NO_ORDER:
                return _refuse(player, BAD_SYNTAX, r.at)
            index = find_ship(w, id)
            if index == NOBODY or w.ships[index].owner != seat:
                return _refuse(player, NOT_OWNED, id)
            ship = &w.ships[index]
            if ship.order != NO_ORDER:
                return _refuse(player, ORDERED_TWICE, id)
            if order == BUILD:
                if w.structure[ship.cell] != NOBODY:
                    return _refuse(player, ON_STRUCTURE, id)
                spent += building_price(w, ship)
            ship.order = order
            note(w, ORDERED, seat, ship.id, ship.cell, order)
        else:
            return _refuse(player, BAD_SYNTAX, r.at - 1)
        letter = _peek(r)
    return _refuse(player, OVERSPENT, spent) if spent > player.bank else NO_FAULT


cdef inline void _set_courses(World* w, int seat) noexcept nogil:
    """Fix each ship's destination, and note the warnings."""
    cdef int i, shipyard = w.players[seat].shipyard
    cdef Ship* ship
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.owner != seat or ship.order == BUILD:
            continue
        if ship.order != NO_ORDER and ship.order != STAY:
            if can_move(w, ship):
                ship.destination = step_from(w, ship.cell, ship.order)
            else:
                note(w, UNPAID, seat, ship.id, ship.cell, fare(w, ship))
                ship.order = STAY
        if w.marks[ship.destination] == 1:
            note(w, SELF_COLLISION, seat, ship.id, ship.destination, 0)
        w.marks[ship.destination] += 1
    if w.players[seat].spawns and w.marks[shipyard] == 1:
        note(w, SELF_COLLISION, seat, w.next_ship, shipyard, 0)
    for i in range(w.ship_count):
        w.marks[w.ships[i].destination] = 0


cdef inline void clear_orders(World* w) noexcept nogil:
    cdef int i
    w.event_count = 0
    for i in range(w.seats):
        w.players[i].fault, w.players[i].spawns = NO_FAULT, False
    for i in range(w.ship_count):
        w.ships[i].order, w.ships[i].destination = NO_ORDER, w.ships[i].cell


cdef inline void read_orders(World* w, int player, const char* text, int length) noexcept nogil:
    """Give the orders to the ships, or set the player's fault. Once per player and turn."""
    cdef Reader reader = Reader(text, length, 0)
    cdef int before = w.event_count
    cdef Fault fault = _read(w, player, &reader)
    if fault != NO_FAULT:
        w.event_count = before
    else:
        fault = _accept(w, player)
    w.players[player].fault = fault


cdef inline Fault _accept(World* w, int player) noexcept nogil:
    cdef int before = w.event_count
    _set_courses(w, player)
    return NOT_STRICT if w.rules.strict and w.event_count > before else NO_FAULT


cdef inline void hand_out(
    World* w, int player, const unsigned char* orders, bint spawn
) noexcept nogil:
    """Do what ``read_orders`` does with the line of ``spell_orders``, which must have no fault."""
    cdef int i
    cdef Ship* ship
    w.players[player].spawns = spawn
    if spawn:
        note(w, ORDERED, player, NOBODY, w.players[player].shipyard, SPAWN)
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.owner == player and orders[i] != STAY:
            ship.order = orders[i]
            note(w, ORDERED, player, ship.id, ship.cell, orders[i])
    w.players[player].fault = _accept(w, player)


cdef inline str spell_orders(const World* w, int player, const unsigned char* orders, bint spawn):
    """The line for an order per ship, of which only the player's are read."""
    cdef int i
    words = ["g"] if spawn else []
    for i in range(w.ship_count):
        if w.ships[i].owner == player and orders[i] != STAY:
            id = w.ships[i].id
            words.append(f"c {id}" if orders[i] == BUILD else f"m {id} {_letter(orders[i]):c}")
    return " ".join(words)
