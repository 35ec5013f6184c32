"""Credits each ship's turn with what it did for its player's lead, once the game is over.

The game is read backward, so the fate of every unit of halite is known: who mined it later, with
what bonus, and whether that cargo got home.
"""

from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from entrant.engines.halite.stakes cimport find_stakes
from entrant.engines.halite.state cimport State
from entrant.engines.halite.world cimport (
    BUILT, MAX_PLAYERS, NOBODY, WRECKED, Ship, World, company_of, distance, dug, fare, find_ship,
    haul,
)


# How much of what a ship does to other ships' gains is counted. They would have made up for the
# rest by doing something else. With 0.6 or more for all three, the net learns to play worse.
cdef extern from *:
    const float DEPLETION "0.3f"  # for the halite that it takes from them
    const float SPOILS "0.3f"  # for the halite that its wreck leaves them
    const float INSPIRING "0.5f"  # for the bonus that it gives to rivals


cdef struct Shares:
    float of[<int>MAX_PLAYERS]


# One ship in one turn.
cdef struct Entry:
    int ship
    int owner
    int row  # its number among its owner's entries
    int cell
    int end  # its cell after the turn
    int port  # the owner of a structure there, or NOBODY
    int next  # the ship's entry in the next turn, or NOBODY
    bint built
    bint wrecked
    bint barely_inspired
    float cargo
    float halite  # in its cell
    float dug
    float haul
    float fare
    Shares gifts  # the bonus that rivals would not have had without it
    Shares sunk  # the rivals' ships in its wreck
    Shares spilt  # their cargoes


cdef struct Credit:
    float reward
    float next
    float kept
    float cargo


cdef class Ledger:
    """Follows a game from ``state`` on. Call ``note`` after every turn."""

    cdef State state
    cdef Entry* entries
    cdef int count, closed, room
    cdef int rows[<int>MAX_PLAYERS]

    def __cinit__(self, State state not None):
        self.state = state
        self.note()

    def __dealloc__(self):
        free(self.entries)

    def note(self):
        cdef const World* w = &self.state.world
        cdef int i, needed = self.count + w.ship_count + 1
        cdef Entry* grown
        if needed > self.room:
            grown = <Entry*>realloc(self.entries, sizeof(Entry) * 2 * needed)
            if not grown:
                raise MemoryError
            self.entries, self.room = grown, 2 * needed
        _close(w, self.entries + self.closed, self.count - self.closed, self.count)
        self.closed = self.count
        for i in range(0 if w.over else w.ship_count):
            _open(w, &w.ships[i], self.rows[w.ships[i].owner], &self.entries[self.count])
            self.rows[w.ships[i].owner] += 1
            self.count += 1

    def credits(self, int player):
        """Return a row of four float32 values for each of a player's ships in each turn.

        They are its reward, the row of its next turn or -1, the share of a ship's future that the
        lead keeps if there is no next turn, and its cargo.
        """
        cdef const World* w = &self.state.world
        if not w.over or self.closed != self.count or not 0 <= player < w.seats:
            raise ValueError("credits are for a player of a game that was noted to its end")
        cdef Credit* credits = <Credit*>calloc(self.rows[player] + 1, sizeof(Credit))
        cdef Shares* fates = <Shares*>calloc(w.cells + 2 * w.next_ship, sizeof(Shares))
        cdef Shares lead = _lead_of(w, player)
        cdef const Entry* entry
        cdef Credit credit
        cdef int i
        try:
            if not (credits and fates):
                raise MemoryError
            for i in range(self.count - 1, -1, -1):
                entry = &self.entries[i]
                credit = _settle(entry, fates, fates + w.cells + 2 * entry.ship, &lead)
                if entry.owner == player:
                    credit.next = -1 if entry.next == NOBODY else self.entries[entry.next].row
                    credits[entry.row] = credit
            return (<char*>credits)[:self.rows[player] * sizeof(Credit)]
        finally:
            free(credits)
            free(fates)


cdef void _open(const World* w, const Ship* ship, int row, Entry* entry) noexcept:
    memset(entry, 0, sizeof(Entry))
    entry.ship, entry.owner, entry.row, entry.cell = ship.id, ship.owner, row, ship.cell
    entry.cargo, entry.halite, entry.fare = ship.cargo, w.halite[ship.cell], fare(w, ship)
    entry.dug, entry.haul = dug(w, ship), haul(w, ship)
    entry.barely_inspired = ship.inspired and company_of(w, ship) == w.rules.company


cdef void _follow(const World* w, Entry* entry, int first_next) noexcept:
    """Fill in what became of a ship in the turn that was just played."""
    cdef int i, index = find_ship(w, entry.ship)
    entry.next = NOBODY if index == NOBODY or w.over else first_next + index
    entry.end = entry.cell if index == NOBODY else w.ships[index].cell
    for i in range(w.event_count if index == NOBODY else 0):
        if w.events[i].ship == entry.ship and w.events[i].kind == WRECKED:
            entry.wrecked, entry.end = True, w.events[i].cell
        entry.built |= w.events[i].ship == entry.ship and w.events[i].kind == BUILT
    entry.port = w.structure[entry.end]
    if entry.end == entry.cell:
        entry.fare = 0
    if entry.end != entry.cell or index == NOBODY:
        entry.dug = entry.haul = 0


cdef void _close(const World* w, Entry* entries, int count, int first_next) noexcept:
    """Complete the entries of the turn that was just played."""
    cdef Entry* entry
    cdef Entry* other
    cdef int i, k
    for i in range(count):
        _follow(w, &entries[i], first_next)
    for i in range(count):
        entry = &entries[i]
        for k in range(count if entry.wrecked or (entry.barely_inspired and entry.haul) else 0):
            other = &entries[k]
            if other.owner == entry.owner:
                continue
            if entry.wrecked and other.wrecked and other.end == entry.end:
                entry.spilt.of[other.owner] += other.cargo - other.fare
                entry.sunk.of[other.owner] += 1
            elif entry.haul and distance(w, entry.cell, other.cell) <= w.rules.radius:
                other.gifts.of[entry.owner] += entry.haul - entry.dug


cdef Shares _lead_of(const World* w, int player) noexcept:
    """What one halite in each bank adds to a player's lead."""
    cdef Shares banks, lead
    cdef int i
    memset(&lead, 0, sizeof(Shares))
    for i in range(w.seats):
        banks.of[i] = w.players[i].bank
    find_stakes(w, player, banks.of, lead.of)
    for i in range(w.seats):
        lead.of[i] = 1 if i == player else -lead.of[i] / (w.seats - 1)
    return lead


cdef float _worth(const Shares* shares, const Shares* lead) noexcept:
    cdef float total = 0
    cdef int i
    for i in range(MAX_PLAYERS):
        total += shares.of[i] * lead.of[i]
    return total


cdef Credit _settle(const Entry* entry, Shares* cells, Shares* held, const Shares* lead) noexcept:
    """Credit an entry, and turn the fates after its turn into those before it.

    A fate is what one halite will come to in each bank. ``cells`` has one for each cell. ``held``
    has one for the ship's cargo, and then one for the halite that it will leave to others.
    """
    cdef Shares* cell = &cells[entry.cell]
    cdef Shares* left = held + 1
    cdef float cargo = entry.cargo - entry.fare + entry.haul, halite = max(entry.halite, <float>1)
    cdef float reward = entry.haul - entry.fare + INSPIRING * _worth(&entry.gifts, lead), spill = 0
    cdef int i
    if entry.port == entry.owner or (entry.wrecked and entry.port != NOBODY):
        memset(held, 0, sizeof(Shares))
        held.of[entry.port] = 1
    elif entry.wrecked:
        held[0] = cells[entry.end]
    if entry.next == NOBODY and entry.port != entry.owner:
        reward, spill = reward - cargo, cargo
    if entry.wrecked:
        for i in range(MAX_PLAYERS):
            spill += entry.spilt.of[i]
        reward += (SPOILS if entry.port == NOBODY else 1) * spill * _worth(held, lead)
        reward -= _worth(&entry.spilt, lead)
    if entry.end != entry.cell or entry.next == NOBODY:
        left[0] = cell[0]
    reward -= DEPLETION * entry.dug * _worth(left, lead)
    for i in range(MAX_PLAYERS):
        left.of[i] *= 1 - entry.dug / halite
        cell.of[i] += ((entry.haul - entry.fare) * held.of[i] - entry.dug * cell.of[i]) / halite
    return Credit(reward, -1, entry.built - _worth(&entry.sunk, lead), entry.cargo)
