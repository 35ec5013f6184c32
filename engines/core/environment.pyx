"""Steps many games at once, for reinforcement learning: without the GIL, and on several threads."""

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock,
)
from cpython.ref cimport PyObject
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.core.buffers cimport (
    FLOAT32_ITEMS, INT8_ITEMS, INT64_ITEMS, ItemType, items_of, view_of, writable_items_of,
)
from entrant.engines.core.platform cimport atomic_load, atomic_store, now_ns
from entrant.engines.core.rng cimport scramble

from math import prod

from entrant.base.errors import IllegalMoveError

ARRAYS = ("board", "units", "globals")

cdef enum:
    MASK = 3  # its place among the sizes
    PIECES_PER_SHARE = 32
    # Waking a sleeping thread can take as long as a small step, so a short wait is spent spinning.
    SPIN_NS = 1_000_000


cdef void* _items(array, ItemType kind, Py_ssize_t count, list held) except? NULL:
    """Find the items of an array of any shape. They stay in place while ``held`` lives."""
    view = view_of(array, kind, array.ndim)
    if view.nbytes != count * (kind & 255):
        raise ValueError(f"expected an array of {count} items, found the shape {view.shape}")
    held.append(view)
    return <void*>items_of(view) if kind == INT64_ITEMS else writable_items_of(view)


cdef int _point(View* view, Environment game, arrays, mask, Py_ssize_t rows, list held) except -1:
    cdef float* places[3]
    for i, name in enumerate(ARRAYS):
        places[<int>i] = NULL
        if name in game.shapes:
            places[<int>i] = <float*>_items(
                arrays[name], FLOAT32_ITEMS, rows * game.sizes[<int>i], held
            )
    view.board, view.units, view.totals, view.rival_board = places[0], places[1], places[2], NULL
    view.mask = <int8_t*>_items(mask, INT8_ITEMS, rows * game.sizes[<int>MASK], held)
    return 0


cdef const int64_t* _actions(Environment game, actions, Py_ssize_t rows, list held) except NULL:
    cdef Py_ssize_t i, heads = len(game.choices), count = rows * game.rows * heads, head
    cdef const int64_t* items = <const int64_t*>_items(actions, INT64_ITEMS, count, held)
    for head in range(heads):
        i = head
        while i < count and <uint64_t>items[i] < <uint64_t>game.parts[head]:
            i += heads
        if i < count:
            raise IllegalMoveError(
                f"an action holds {items[i]} where it takes 0 to {game.parts[head] - 1}"
            )
    return items


cdef class Environment:
    """Holds one game, and turns its positions into arrays and arrays into its orders."""

    cdef int describe(self, int seats, dict shapes, int rows, tuple choices) except -1:
        self.seats, self.shapes, self.rows, self.choices = seats, shapes, rows, choices
        self.sizes = [prod(shapes.get(name, [0])) for name in ARRAYS] + [rows * sum(choices)]
        self.parts = (*choices, 0, 0, 0)[:4]
        self.learner = self.mover = self.forfeiter = EVERYONE
        return 0

    def call_back(self, rival):
        """Have ``rival.new_game(self)`` and ``rival.act(self, seat)`` play for the other seats."""
        self.rival, self.calls_back = rival, True

    def draw(self, int seat, arrays, mask):
        """Write a seat's observation into float32 ``arrays``, by name, and an int8 ``mask``."""
        cdef View view
        cdef list held = []
        if not 0 <= seat < self.seats:
            raise IllegalMoveError(f"there is no seat {seat}")
        _point(&view, self, arrays, mask, 1, held)
        self.show(seat, &view)

    def orders(self, int seat, action):
        """Write an int64 action as the game's protocol does."""
        cdef list held = []
        cdef int forfeiter = self.forfeiter
        if not 0 <= seat < self.seats or self.over:
            raise IllegalMoveError(f"seat {seat} does not act now")
        self.order(seat, _actions(self, action, 1, held))
        forfeiter, self.forfeiter = self.forfeiter, forfeiter
        if forfeiter != EVERYONE:
            raise IllegalMoveError(f"the mask forbids the action {action}")
        return self.spell(seat)

    def load(self, state):
        """Take a copy of a position, in the form in which a bot is given it."""
        raise NotImplementedError

    def state(self, int seat):
        """Return a copy of the position, as a bot in this seat is given it."""
        raise NotImplementedError

    def spell(self, int seat):
        """Write the action that has been noted for a seat as the game's protocol does."""
        raise NotImplementedError

    def take(self, int seat, orders):
        """Note a bot's action for a seat. Raises IllegalMoveError if the rules refuse it."""
        raise NotImplementedError

    cdef void show(self, int seat, View* view) noexcept nogil:
        """Where there is nothing to decide, the mask allows the first choice alone."""
        cdef bint acts = not self.over and self.mover in (EVERYONE, seat)
        cdef int8_t* mask = view.mask
        cdef int head
        if view.units:
            memset(view.units, 0, self.sizes[1] * sizeof(float))
        if view.totals:
            memset(view.totals, 0, self.sizes[2] * sizeof(float))
        memset(mask, 0, self.sizes[<int>MASK])
        for _ in range(self.rows if self.mover == EVERYONE or not acts else 0):
            head = 0
            while self.parts[head]:
                mask[0] = 1
                mask += self.parts[head]
                head += 1
        if not acts:
            view.mask = NULL
        self.observe(seat, view)

    cdef int play_on(self, bint ordered) except -1 nogil:
        """Play until the learner must act. ``ordered`` says that it just has."""
        cdef int seat
        while not self.over and (
            ordered or self.learner != EVERYONE and self.mover not in (EVERYONE, self.learner)
        ):
            for seat in range(self.seats if self.learner != EVERYONE else 0):
                if seat == self.learner or self.mover not in (EVERYONE, seat):
                    continue
                if self.calls_back:
                    with gil:
                        self.rival.act(self, seat)
                else:
                    self.oppose(seat)
            self.advance()
            ordered = False
        return 0

    cdef int begin(self, int learner) except -1 nogil:
        """Seat the players at the position that was dealt or loaded."""
        cdef int seat
        self.learner, self.forfeiter = learner, EVERYONE
        if self.calls_back:
            with gil:
                self.rival.new_game(self)
        self.play_on(False)
        for seat in range(self.seats):
            self.leads[seat] = self.lead(seat)
        return 0

    cdef double lead(self, int seat) noexcept nogil:
        cdef double best = -1e300 if self.seats > 1 else 0
        cdef int other
        for other in range(self.seats):
            if other != seat:
                best = max(best, self.worth(other))
        return self.worth(seat) - best

    cdef double result(self, int seat) noexcept nogil:
        """The share of its rivals that a seat has beaten, less the share that have beaten it."""
        cdef double total = 0, margin
        cdef int other
        if self.forfeiter != EVERYONE:
            return -1 if seat == self.forfeiter else 1
        for other in range(self.seats):
            margin = self.compare(seat, other) if other != seat else 0
            total += (margin > 0) - (margin < 0)
        return total / max(self.seats - 1, 1)

    cdef int deal(self) except -1 nogil:
        return 0

    cdef void observe(self, int seat, const View* view) noexcept nogil:
        pass

    cdef int order(self, int seat, const int64_t* action) noexcept nogil:
        return 0

    cdef int oppose(self, int seat) except -1 nogil:
        return 0

    cdef int advance(self) except -1 nogil:
        return 0

    cdef double worth(self, int seat) noexcept nogil:
        return 0

    cdef double compare(self, int seat, int other) noexcept nogil:
        return 0


cdef enum Job:
    STEP
    DEAL
    RESUME  # from loaded positions

# The columns of a step's reports.
cdef enum:
    ENDED
    ACTING
    SEAT
    ILLEGAL
    SEED
    REPORTS

REPORT_NAMES = ("terminated", "acting", "seat", "illegal", "seed")


@cython.final
cdef class Batch:
    """Steps games of one kind. Each has a row of every array, or in self-play a row for each seat.

    A step is ``prepare``, ``work`` and ``finish``, while the other threads ``assist``. A game draws
    only on its own random numbers, so it makes no difference which thread plays it.
    """

    cdef tuple games
    cdef PyObject** pointers
    cdef int count, threads, width  # the last is the number of rows for a game
    cdef int seat  # the learner's, or EVERYONE to draw one for each game
    cdef bint self_play
    cdef double shaping
    cdef bint* ended  # by game: whether its end has been reported
    cdef int* cursors  # by thread: the next game of its share
    cdef uint64_t steps  # how many have been prepared
    cdef uint64_t unfinished  # pieces of this step that a thread is playing, or has failed in
    cdef PyThread_type_lock lock  # for the cursors and ``unfinished``
    cdef Job job
    cdef View view
    cdef const int64_t* actions
    cdef float* rewards
    cdef float* results
    cdef int64_t* reports
    cdef list held

    def __cinit__(self, games, int threads, bint self_play, int seat, double shaping):
        cdef Environment game, first = games[0]
        self.games, self.count, self.threads = tuple(games), len(games), threads
        self.self_play, self.seat, self.shaping = self_play, seat, shaping
        self.width = first.seats if self_play else 1
        self.pointers = <PyObject**>calloc(self.count, sizeof(PyObject*))
        self.cursors, self.lock = <int*>calloc(threads, sizeof(int)), PyThread_allocate_lock()
        self.ended = <bint*>calloc(self.count, sizeof(bint))
        if not (self.pointers and self.ended and self.cursors and self.lock):
            raise MemoryError
        for i, game in enumerate(self.games):
            if (game.shapes, game.seats) != (first.shapes, first.seats) or seat >= game.seats:
                raise ValueError("the games of a batch must be alike, and have the learner's seat")
            self.pointers[<int>i] = <PyObject*>game

    def __dealloc__(self):
        free(self.pointers)
        free(self.ended)
        free(self.cursors)
        if self.lock:
            PyThread_free_lock(self.lock)

    def reseed(self, seeds):
        """Make each game's next start that of its seed, from which all later ones follow."""
        cdef Environment game
        for game, seed in zip(self.games, seeds):
            game.random = seed % 2 ** 64

    def prepare(self, actions, arrays, mask, rewards, reports, *, bint loaded=False):
        """Set up a step, or without ``actions`` a reset, which keeps ``loaded`` positions.

        ``rewards`` has two rows: the rewards, and the part of them that is the result.
        ``reports`` is int64, with a row for each of ``REPORT_NAMES``.
        """
        cdef Environment first = self.games[0]
        cdef Py_ssize_t rows = self.count * self.width
        cdef int thread
        self._close()
        self.held = []
        self.job = STEP if actions is not None else RESUME if loaded else DEAL
        if actions is not None:
            self.actions = _actions(first, actions, rows, self.held)
        _point(&self.view, first, arrays, mask, rows, self.held)
        self.rewards = <float*>_items(rewards, FLOAT32_ITEMS, 2 * rows, self.held)
        self.results = self.rewards + rows
        self.reports = <int64_t*>_items(reports, INT64_ITEMS, REPORTS * rows, self.held)
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        for thread in range(self.threads):
            self.cursors[thread] = self._share(thread)
        atomic_store(&self.unfinished, 0)
        PyThread_release_lock(self.lock)
        atomic_store(&self.steps, self.steps + 1)

    def work(self):
        """Play the first thread's share of the games, and then whatever is left of the others'."""
        with nogil:
            self._work(0)

    def assist(self, int thread):
        """Play another thread's share of this step, and of each step that follows soon enough."""
        cdef uint64_t step
        cdef int64_t patience
        if not 0 < thread < self.threads:
            raise ValueError("there is no such thread")
        with nogil:
            while True:
                step = atomic_load(&self.steps)
                self._work(thread)
                patience = now_ns() + SPIN_NS
                while atomic_load(&self.steps) == step and now_ns() < patience:
                    pass
                if atomic_load(&self.steps) == step:
                    break

    def finish(self):
        """Let no further game begin, wait briefly for the others, and say whether all are done.

        If they are, it lets go of the arrays. If not, every ``assist`` must have ended before the
        next ``prepare``.
        """
        cdef int64_t patience = now_ns() + SPIN_NS
        self._close()
        with nogil:
            while atomic_load(&self.unfinished) and now_ns() < patience:
                pass
        if self._close():
            return False
        self.held = None
        return True

    cdef uint64_t _close(self) noexcept nogil:
        """Leave the games that no thread has begun, and return how many pieces are unfinished."""
        cdef uint64_t unfinished
        cdef int thread
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        for thread in range(self.threads):
            self.cursors[thread] = self.count
        unfinished = self.unfinished
        PyThread_release_lock(self.lock)
        return unfinished

    cdef inline int _share(self, int thread) noexcept nogil:
        return <int64_t>self.count * thread / self.threads

    cdef int _work(self, int thread) except -1 nogil:
        cdef int piece = max(self.count / (self.threads * PIECES_PER_SHARE), 1)
        cdef int turn, share, played, i, first = 0, last = 0
        for turn in range(self.threads):
            share = (thread + turn) % self.threads
            while True:
                PyThread_acquire_lock(self.lock, WAIT_LOCK)
                played, first = first < last, self.cursors[share]
                last = self.cursors[share] = max(min(first + piece, self._share(share + 1)), first)
                atomic_store(&self.unfinished, self.unfinished - played + (first < last))
                PyThread_release_lock(self.lock)
                if first == last:
                    break
                for i in range(first, last):
                    self._play(<Environment>self.pointers[i], i)
        return 0

    cdef int _restart(self, Environment game) except -1 nogil:
        cdef int seat = self.seat
        game.seed, game.random = <uint32_t>game.random, scramble(game.random + 1)
        if self.job != RESUME:
            game.forfeiter = EVERYONE
            game.deal()
            for _ in range(game.opening):
                if not game.over:
                    game.oppose(game.mover)
                    game.advance()
        if seat == EVERYONE and not self.self_play:
            seat = below(&game.random, game.seats)
        return game.begin(seat)

    cdef int _play(self, Environment game, Py_ssize_t number) except -1 nogil:
        """Step a game, or start the next if it has ended, and fill its rows.

        A game that is over before the learner has acted still takes a step, to report its end.
        """
        cdef Py_ssize_t row, first = number * self.width, rows = self.count * self.width, length = 0
        cdef bint steps = self.job == STEP and not self.ended[number]
        cdef int seat, illegal
        cdef double lead
        cdef View view
        while game.parts[length]:
            length += 1
        for row in range(first, first + self.width):
            seat, illegal = row - first if self.self_play else game.learner, 0
            if steps and not game.over and game.mover in (EVERYONE, seat):
                illegal = game.order(seat, self.actions + row * game.rows * length)
            self.reports[ILLEGAL * rows + row] = illegal
        if not steps:
            self._restart(game)
        elif game.forfeiter != EVERYONE:
            game.over = True
        else:
            game.play_on(True)
        self.ended[number], view.board = game.over and steps, NULL
        for row in range(first, first + self.width):
            seat = row - first if self.self_play else game.learner
            self.results[row] = self.rewards[row] = game.result(seat) if self.ended[number] else 0
            if self.shaping:
                lead = game.lead(seat)
                self.rewards[row] += self.shaping * (lead - game.leads[seat])
                game.leads[seat] = lead
            self.reports[ENDED * rows + row] = self.ended[number]
            self.reports[ACTING * rows + row] = not game.over and game.mover in (EVERYONE, seat)
            self.reports[SEAT * rows + row], self.reports[SEED * rows + row] = seat, game.seed
            view.rival_board = view.board if self.width == 2 else NULL
            view.board = self.view.board + row * game.sizes[0] if self.view.board else NULL
            view.units = self.view.units + row * game.sizes[1] if self.view.units else NULL
            view.totals = self.view.totals + row * game.sizes[2] if self.view.totals else NULL
            view.mask = self.view.mask + row * game.sizes[<int>MASK]
            game.show(seat, &view)
        return 0
