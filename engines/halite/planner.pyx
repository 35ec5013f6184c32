"""The default bot: one turn's steps, in order, and the memory that they share."""

from libc.stdlib cimport calloc, free

from entrant.engines.halite.assignment cimport close_assignment, open_assignment
from entrant.engines.halite.economy cimport plan_dropoff, value_ships
from entrant.engines.halite.encounters cimport weigh_encounters
from entrant.engines.halite.forecast cimport follow_ships, foretell, start_habits
from entrant.engines.halite.helm cimport Helm, close_helm, open_helm, steer
from entrant.engines.halite.mind cimport FIELDS, MOST_MINERS, MOST_TARGETS, Mind, Trace
from entrant.engines.halite.orders cimport spell_orders
from entrant.engines.halite.routes cimport send_home
from entrant.engines.halite.settings cimport Settings
from entrant.engines.halite.state cimport State
from entrant.engines.halite.survey cimport survey
from entrant.engines.halite.targets cimport send_miners
from entrant.engines.halite.world cimport BUILD, NOBODY, World, step_from

from entrant.base.errors import InputError


cdef void _plan(Mind* m, Helm* helm) noexcept nogil:
    cdef const World* w = m.w
    cdef int i
    cdef float spawn_worth
    follow_ships(m)
    survey(m)
    value_ships(m)
    foretell(m)
    plan_dropoff(m)
    send_miners(m)
    send_home(m)
    weigh_encounters(m)
    spawn_worth = 1 + m.s.spawn_right * m.wage if m.wants_ship and m.can_buy else 0
    steer(helm, w, m.me, m.traces[0].worth, sizeof(Trace), spawn_worth, 2 * m.recall + 2)
    for i in range(w.ship_count):
        if w.ships[i].owner == m.me and helm.orders[i] != BUILD:
            m.traces[i].destination = step_from(w, w.ships[i].cell, helm.orders[i])


cdef class Planner:
    cdef Mind mind
    cdef Helm helm
    cdef tuple game
    cdef bint busy

    def __cinit__(self, State state not None, Settings settings):
        cdef Mind* m = &self.mind
        cdef int cells = state.world.cells, miners = min(cells, <int>MOST_MINERS), i
        self.game = state.size, state.world.seats
        m.s, m.me, m.site = settings, state.seat, NOBODY
        m.first_halite = state.world.halite_left
        m.wage = 1 + m.first_halite / max(cells, 1) / 8
        m.fields[0] = <float*>calloc(cells * FIELDS + 1, sizeof(float))
        m.queue = <int*>calloc(cells + 1, sizeof(int))
        m.miners = <int*>calloc(miners + 1, sizeof(int))
        m.traces = <Trace*>calloc(cells + 1, sizeof(Trace))
        m.old_traces = <Trace*>calloc(cells + 1, sizeof(Trace))
        if not (
            cells and m.fields[0] and m.queue and m.miners and m.traces and m.old_traces
            and open_assignment(&m.targets, miners, cells + miners, miners * MOST_TARGETS)
            and open_helm(&self.helm, cells)
        ):
            raise MemoryError
        for i in range(FIELDS):
            m.fields[i] = m.fields[0] + i * cells
        start_habits(m)

    def __dealloc__(self):
        free(self.mind.fields[0])
        free(self.mind.queue)
        free(self.mind.miners)
        free(self.mind.traces)
        free(self.mind.old_traces)
        close_assignment(&self.mind.targets)
        close_helm(&self.helm)

    def plan(self, State state not None):
        if (state.size, state.world.seats) != self.game or self.busy:
            raise InputError("a Planner serves one game, one turn at a time")
        self.busy, self.mind.w = True, &state.world
        with nogil:
            _plan(&self.mind, &self.helm)
        self.busy = False
        return spell_orders(&state.world, self.mind.me, self.helm.orders, self.helm.spawn)

    def adopt(self, Settings settings):
        self.mind.s = settings

    def habits(self, int player):
        return self.mind.habits[player % self.game[1]].weights
