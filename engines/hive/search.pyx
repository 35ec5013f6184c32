"""One thread's alpha-beta search."""

cimport cython
from libc.math cimport log
from libc.stdint cimport UINT64_MAX, int32_t, uint64_t
from libc.string cimport memcpy, memset

from entrant.engines.core.clock cimport Deadline, Meter, spend_node, start_meter
from entrant.engines.core.platform cimport atomic_load, atomic_store, prefetch
from entrant.engines.core.rng cimport scramble
from entrant.engines.core.transposition cimport (
    EXACT,
    LOWER_BOUND,
    UPPER_BOUND,
    Entry,
    TranspositionTable,
    bucket_of,
    probe,
    store,
)
from entrant.engines.core.window cimport Window, widened, window_round
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.evaluator cimport MAX_EVALUATION, Evaluator
from entrant.engines.hive.grid cimport GRID
from entrant.engines.hive.movegen cimport generate, is_legal
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.ordering cimport (
    HISTORY_LIMIT,
    MAX_PLY,
    Ordering,
    clear_ordering,
    credit,
    rank_moves,
    take_best,
)
from entrant.engines.hive.position cimport (
    BOTH_SURROUNDED,
    MAX_MOVES,
    NO_MOVE,
    PASS,
    UNDECIDED,
    Move,
    Outcome,
    Position,
    Undo,
    make_move,
    mover,
    outcome,
    position_hash,
    queen_ring,
    unmake_move,
    win_for,
)
from entrant.engines.hive.prover cimport (
    MAX_PROOF_MOVES,
    MAX_REPEATED,
    Repeated,
    forced_win,
    is_repeated,
    winning_move,
)

cdef enum:
    WIN = 30000  # less the plies that it takes
    PROVEN = WIN - 2 * MAX_PLY
    FAVOURITES = 4  # the hash move, two killers and the counter-move
    MAX_PUNISHED = 32
    CLAIMS = 1024
    CLAIMED_DEPTH = 2  # a shallower search ends too soon to be worth a claim
    QUEENS_PLACED = 8  # plies
    FIRST_PROOF_NODES = 100_000  # a proof that fails costs about a fifth of this

WIN_SCORE = WIN
MAX_DEPTH = MAX_PLY - 4

# docs/hive-search.md explains each setting. Zero turns a technique off.
cdef struct Settings:
    int history
    int killers
    int reverse_futility
    int null_move
    int late_reduction
    int late_pruning
    int first_moves
    int history_reduction
    int aspiration
    int last_cell
    int contempt

cdef struct PutOff:
    Move move
    int reduction

cdef struct Frame:
    uint64_t layout
    Move played
    int line_length
    Move line[MAX_PLY + 1]
    Move moves[MAX_MOVES]
    int32_t ranked[MAX_MOVES]


cdef inline int to_table(int score, int ply) noexcept nogil:
    """The table counts a win's length from its own position, the search from the root."""
    return score + ply if score >= PROVEN else score - ply if score <= -PROVEN else score


cdef inline int index_of(const Move* moves, int count, Move move) noexcept nogil:
    """The place of a move in a list, or ``count`` if it is not there."""
    cdef int i = 0
    while i < count and moves[i] != move:
        i += 1
    return i


@cython.final
cdef class SharedState:
    """What the threads of one search share, beside the hash table.

    A thread claims each move that it searches, and the others leave that until last (ABDADA).
    They learn one ordering, without locks: an update that gets lost does no harm.
    """

    cdef int members
    cdef uint64_t claims[CLAIMS]
    cdef Ordering ordering


@cython.final
cdef class Searcher:
    """Iterative deepening with principal-variation search."""

    cdef TranspositionTable hashes
    cdef SharedState team
    cdef Evaluator evaluator
    cdef Settings settings
    cdef Position position
    cdef Repeated repeated
    cdef Meter meter
    cdef int root_colour
    cdef int noise
    cdef uint64_t seed
    cdef uint64_t salt  # keeps scores of searches with other draw values or noise apart
    cdef int root_score
    cdef int32_t reductions[MAX_PLY][64]  # in hundredths of a ply
    cdef Frame frames[MAX_PLY + 2]
    cdef Ordering* ordering
    cdef Move killers[MAX_PLY + 2][2]

    def __init__(self, TranspositionTable hashes not None, dict settings not None, SharedState team=None):
        cdef int depth, tried
        self.hashes = hashes
        self.team = SharedState() if team is None else team
        self.team.members += 1
        self.ordering = &self.team.ordering
        self.settings = settings
        for depth in range(1, MAX_PLY):
            for tried in range(1, 64):
                self.reductions[depth][tried] = <int>(
                    self.settings.late_reduction * log(depth) * log(tried)
                )

    def clear(self):
        """Forget the move ordering learnt so far."""
        clear_ordering(self.ordering)

    def clear_count(self):
        self.meter.nodes = 0

    @property
    def nodes(self):
        """Moves made by the current or last search."""
        return self.meter.nodes

    def search(
        self,
        Board board not None,
        Evaluator evaluator not None,
        Deadline deadline not None,
        *,
        int depth=0,
        uint64_t nodes=0,
        int noise=0,
        uint64_t seed=0,
        bint helper=False,
        report=None,
    ):
        """Search an unfinished game; return ``(depth, score, line)``. A limit of 0 is no limit.

        ``noise`` is the most by which ``seed`` shifts each evaluation. A ``helper`` is an
        extra thread. ``report`` receives the same three values after each depth.
        """
        cdef int last = min(depth or MAX_DEPTH, MAX_DEPTH)
        cdef int reached = 0
        cdef int choices = self.prepare(board, evaluator, noise, seed)
        cdef uint64_t proof_due = UINT64_MAX if helper or noise else FIRST_PROOF_NODES
        cdef bint proven = False
        start_meter(&self.meter, deadline, nodes or UINT64_MAX, evaluator.clock_stride)
        while reached < last and not proven:
            depth = reached + 1
            with nogil:
                self.search_root(depth)
            evaluator.raise_any_failure()
            if self.meter.spent:
                break
            reached = depth
            if proof_due != UINT64_MAX and (
                self.meter.nodes >= proof_due or reached == last or self.root_score >= PROVEN
            ):
                with nogil:
                    proven = self.prove(min((last + 1) // 2, MAX_PROOF_MOVES), reached == last,
                                        &proof_due)
            if report is not None:
                report(reached, self.root_score, self.line())
            # Reductions can hide a faster win or a longer defence for a few more plies.
            if WIN - abs(self.root_score) + 4 <= reached or choices == 1:
                break
        return reached, self.root_score, self.line()

    cdef int prepare(self, Board board, Evaluator evaluator, int noise, uint64_t seed) except -1:
        """Set up the root with a legal move already chosen. Return the number of moves."""
        cdef Frame* root = self.frames
        cdef int count
        if board.over:
            raise ValueError("the game is over")
        self.position = board.position
        self.evaluator = evaluator.for_one_thread()
        self.noise = noise
        self.seed = seed
        self.root_colour = mover(&self.position)
        self.salt = scramble(2 * noise + (self.root_colour if self.settings.contempt else 0))
        self.root_score = 0
        self.repeated.count = 0
        seen = {self.position.layout}
        for layout in reversed(board.layouts):
            if layout in seen and self.repeated.count < MAX_REPEATED:
                self.repeated.layouts[self.repeated.count] = layout
                self.repeated.count += 1
            seen.add(layout)
        memset(self.killers, 0, sizeof(self.killers))
        count = generate(&self.position, root.moves)
        root.line[0] = winning_move(&self.position)
        if root.line[0] == NO_MOVE:
            root.line[0] = root.moves[scramble(seed) % count]
        root.line_length = 1
        return count

    cdef void search_root(self, int depth) noexcept nogil:
        cdef Window window = window_round(
            self.root_score, self.settings.aspiration, depth, WIN, PROVEN
        )
        cdef int score
        while True:
            score = self.negamax(window.alpha, window.beta, depth, 0)
            if self.meter.spent or not widened(&window, score, 3):
                return

    cdef list line(self):
        cdef Position position = self.position
        cdef Move move
        line = []
        for move in self.frames[0].line[:self.frames[0].line_length]:
            line.append(spell(&position, move))
            make_move(&position, move)
        return line

    cdef bint prove(self, int most_moves, bint to_the_end, uint64_t* due) noexcept nogil:
        """Look for the fastest short win, and make it the root's move.

        A proof that outgrows the search so far is dropped, and ``due`` says when to try again.
        """
        cdef Meter meter = self.meter
        cdef Move move = NO_MOVE
        cdef int own_moves = 0
        if not to_the_end:
            meter.max_nodes = min(meter.max_nodes, 2 * meter.nodes + FIRST_PROOF_NODES)
        meter.stride = 512
        while move == NO_MOVE and own_moves < most_moves and not meter.spent:
            own_moves += 1
            move = forced_win(&self.position, own_moves, &self.repeated, &meter)
        self.meter.nodes = meter.nodes
        due[0] = 2 * meter.nodes if meter.spent else UINT64_MAX
        if move == NO_MOVE:
            return False
        if self.root_score < WIN - (2 * own_moves - 1):
            self.root_score = WIN - (2 * own_moves - 1)
            self.frames[0].line[0] = move
            self.frames[0].line_length = 1
        return True

    cdef inline int draw_score(self) noexcept nogil:
        cdef int contempt = self.settings.contempt
        return -contempt if mover(&self.position) == self.root_colour else contempt

    cdef inline bint repeats(self, int ply) noexcept nogil:
        """Whether this line has met the position already, or the game has met it twice."""
        cdef int earlier = ply - 4
        while earlier >= 0:
            if self.frames[earlier].layout == self.position.layout:
                return True
            earlier -= 2
        return is_repeated(&self.repeated, self.position.layout)

    cdef inline int evaluate(self) noexcept nogil:
        cdef int score = self.evaluator.score(&self.position)
        if self.evaluator.failed:
            self.meter.max_nodes = self.meter.next_look = 0
        if self.noise:
            score += <int>(scramble(self.position.layout ^ self.seed) % (2 * self.noise + 1))
            score = max(-MAX_EVALUATION, min(score - self.noise, MAX_EVALUATION))
        return score

    cdef inline int after_move(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        """The score, for its maker, of the move just made. The window is the maker's too."""
        cdef Position* p = &self.position
        cdef Outcome result = outcome(p)
        self.frames[ply].line_length = 0
        if result == BOTH_SURROUNDED:
            return -self.draw_score()
        if result != UNDECIDED:
            return ply - WIN if result == win_for(mover(p)) else WIN - ply
        if self.repeats(ply):
            return -self.draw_score()
        if (
            self.settings.last_cell
            and GRID.count[queen_ring(p, mover(p) ^ 1)] == 5
            and winning_move(p) != NO_MOVE
        ):
            return ply + 1 - WIN
        if depth <= 0 or ply >= MAX_PLY:
            return -self.evaluate()
        return -self.negamax(-beta, -alpha, depth, ply)

    cdef inline int try_move(
        self, Move move, int alpha, int beta, int depth, int reduction, bint first, int ply
    ) noexcept nogil:
        """Search a move with the narrowest window and least depth that can dismiss it."""
        cdef Undo undo = make_move(&self.position, move)
        cdef int score = alpha + 1
        if depth > 1:
            prefetch(bucket_of(&self.hashes.table, position_hash(&self.position) ^ self.salt))
        self.frames[ply].played = move
        if reduction > 0:
            score = self.after_move(alpha, alpha + 1, depth - 1 - reduction, ply + 1)
        if score > alpha and not first and beta - alpha > 1 and depth > 1:
            score = self.after_move(alpha, alpha + 1, depth - 1, ply + 1)
        if score > alpha:
            score = self.after_move(alpha, beta, depth - 1, ply + 1)
        unmake_move(&self.position, move, undo)
        return score

    cdef int negamax(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        cdef Position* p = &self.position
        cdef Frame* frame = &self.frames[ply]
        cdef const Settings* settings = &self.settings
        cdef uint64_t key = position_hash(p) ^ self.salt
        cdef bint principal = beta - alpha > 1
        cdef int standing = -WIN
        cdef int score
        cdef Entry entry
        frame.layout = p.layout

        # 1. Reverse futility: too far ahead for the remaining depth to matter. It comes first
        # because evaluating hides the wait for the table's memory.
        if not principal and -PROVEN < beta < PROVEN:
            standing = self.evaluate()
            if (
                settings.reverse_futility
                and depth <= 6
                and standing - settings.reverse_futility * depth >= beta
            ):
                return standing

        # 2. The hash table.
        if not probe(&self.hashes.table, key, &entry):
            entry.move = NO_MOVE
        elif not principal and entry.depth >= depth:
            score = to_table(entry.score, -ply)
            if entry.bound & (LOWER_BOUND if score >= beta else UPPER_BOUND):
                return score

        # 3. Null move: still ahead after a pass, and a shallower search.
        if (
            settings.null_move
            and standing >= beta
            and depth >= 2
            and p.ply >= QUEENS_PLACED
            and self.frames[ply - 1].played != PASS
            and spend_node(&self.meter)
        ):
            score = self.try_move(
                PASS, beta - 1, beta, depth - 1 - depth * settings.null_move // 100, 0, True, ply
            )
            if self.meter.spent:
                return 0
            if score >= beta:
                return min(score, standing)
        if ply == 0:
            entry.move = frame.line[0]
        return self.search_moves(alpha, beta, depth, ply, key, entry.move)

    cdef inline int search_moves(
        self, int alpha, int beta, int depth, int ply, uint64_t key, Move hashed
    ) noexcept nogil:
        cdef Position* p = &self.position
        cdef Frame* frame = &self.frames[ply]
        cdef const Settings* settings = &self.settings
        cdef bint principal = beta - alpha > 1
        cdef Move previous = self.frames[ply - 1].played if ply else <Move>PASS
        cdef Move* killers = self.killers[ply]
        cdef Move favourites[FAVOURITES]
        cdef Move failed[MAX_PUNISHED]
        cdef PutOff put_off[MAX_PUNISHED]
        cdef bint shared = depth >= CLAIMED_DEPTH and self.team.members > 1
        cdef uint64_t claim
        cdef int waiting = 0, resumed = 0
        cdef int left = MAX_MOVES  # until they are generated
        cdef int allowed = MAX_MOVES
        cdef int stage = 0, ranked = 0, tried = 0, best = -WIN
        cdef int score = 0, reduction = 0
        cdef int32_t taken
        cdef Move move
        cdef Entry entry = Entry(hashed, 0, depth, UPPER_BOUND)
        favourites[0] = hashed
        favourites[1] = killers[0]
        favourites[2] = killers[1]
        favourites[3] = self.ordering.counters[previous]

        # 4. Late-move pruning: near the leaves, only the likeliest moves get a hearing.
        if not principal and settings.late_pruning:
            allowed = 1 + settings.first_moves + settings.late_pruning * depth * depth // 10

        while True:
            # 5. Ordering: a favourite often cuts off before any move is generated.
            reduction = 0
            if not left or (tried >= allowed and best > -PROVEN):
                if resumed == waiting:
                    break
                move, reduction = put_off[resumed].move, put_off[resumed].reduction
                left, resumed = 0, resumed + 1
            elif stage < (FAVOURITES if settings.killers else 1):
                move = favourites[stage]
                stage += 1
                if index_of(failed, tried, move) < tried or not is_legal(p, move):
                    continue
            elif left == MAX_MOVES:
                left = ranked = self.rank_the_rest(frame, failed, tried)
                continue
            else:
                taken = take_best(frame.ranked, ranked)
                move = frame.moves[taken & 65535]
                left -= 1
                # 6. Late-move reductions.
                if depth >= 3 and best > -PROVEN:
                    reduction = self.reductions[depth][min(tried + 1, 63)]
                    reduction -= (taken >> 16) * settings.history_reduction // HISTORY_LIMIT
                    reduction = min((reduction + 50) // 100 - principal, depth - 2)
            claim = key ^ scramble(move << 8 | depth) if shared and tried and not resumed else 0
            if claim and waiting < MAX_PUNISHED and not self.take(claim):
                put_off[waiting] = PutOff(move, reduction)
                waiting += 1
                score = -WIN
            else:
                if spend_node(&self.meter):
                    score = self.try_move(move, alpha, beta, depth, reduction, tried == 0, ply)
                if claim:
                    atomic_store(&self.team.claims[claim % CLAIMS], 0)
            if self.meter.spent:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha = score
                entry.move = move
                entry.bound = EXACT
                if principal:
                    self.extend_line(move, score, ply)
                if score >= beta:
                    entry.bound = LOWER_BOUND
                    self.learn(move, previous, failed, min(tried, MAX_PUNISHED), depth, ply)
                    break
            if tried < MAX_PUNISHED:
                failed[tried] = move
            tried += 1

        entry.score = to_table(best, ply)
        store(&self.hashes.table, key, entry)
        return best

    cdef inline bint take(self, uint64_t claim) noexcept nogil:
        cdef uint64_t* slot = &self.team.claims[claim % CLAIMS]
        if atomic_load(slot) == claim:
            return False
        atomic_store(slot, claim)
        return True

    cdef inline int rank_the_rest(self, Frame* frame, const Move* tried, int tries) noexcept nogil:
        """Rank the legal moves other than those ``tried``, which are legal, and count them."""
        cdef int count = generate(&self.position, frame.moves)
        cdef int i, place
        for i in range(tries):
            place = index_of(frame.moves, count, tried[i])
            count -= 1
            frame.moves[place] = frame.moves[count]
        rank_moves(self.ordering, &self.position, frame.moves, count, frame.ranked)
        return count

    cdef inline void extend_line(self, Move move, int score, int ply) noexcept nogil:
        """At the root this takes effect at once, so an unfinished depth still improves the move."""
        cdef Frame* frame = &self.frames[ply]
        frame.line[0] = move
        memcpy(frame.line + 1, frame[1].line, frame[1].line_length * sizeof(Move))
        frame.line_length = frame[1].line_length + 1
        if ply == 0:
            self.root_score = score

    cdef inline void learn(
        self, Move move, Move previous, const Move* failed, int failures, int depth, int ply
    ) noexcept nogil:
        """Remember that ``move`` cut off, after the ``failed`` moves did not."""
        cdef Move* killers = self.killers[ply]
        cdef int bonus = min(self.settings.history * depth * depth, 1024)
        cdef int i
        if killers[0] != move:
            killers[1] = killers[0]
            killers[0] = move
        self.ordering.counters[previous] = move
        credit(self.ordering, &self.position, move, bonus)
        for i in range(failures):
            if failed[i] != move:  # which it is, if it was put off
                credit(self.ordering, &self.position, failed[i], -bonus)
