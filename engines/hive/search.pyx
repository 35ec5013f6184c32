"""One thread's alpha-beta search."""

cimport cython
from libc.math cimport log
from libc.stdint cimport UINT64_MAX, int32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from entrant.engines.core.aspiration cimport AspirationWindow, aspiration_window, widened
from entrant.engines.core.clock cimport (
    Deadline,
    SearchLimits,
    count_node,
    limit_nodes,
    start_limits,
)
from entrant.engines.core.eval_cache cimport prefetch_score
from entrant.engines.core.platform cimport atomic_load, atomic_store, prefetch
from entrant.engines.core.rng cimport scramble
from entrant.engines.core.transposition cimport (
    EXACT,
    LOWER_BOUND,
    UPPER_BOUND,
    TranspositionTable,
    TTEntry,
    bucket_of,
    probe,
    store,
)
from entrant.engines.core.watch cimport LOST, SEARCHED, SEARCHING, Stage, tell_watcher
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.evaluator cimport MAX_EVALUATION, Evaluator, score_key
from entrant.engines.hive.grid cimport GRID
from entrant.engines.hive.movegen cimport generate, is_legal
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.ordering cimport (
    HISTORY_LIMIT,
    MAX_PLY,
    HistoryTables,
    clear_histories,
    rank_moves,
    take_best,
    update_history,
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
    PROVEN,
    WIN,
    Proof,
    Repeated,
    attack_by,
    find_repeated,
    forced_win,
    is_repeated,
    new_proof,
    salt_for,
    winning_move,
)

cdef enum:
    EARLY_MOVES = 4  # the TT move, two killers and the counter-move
    MAX_MALUS_MOVES = 32  # the most moves of a node that get a history malus
    MAX_DEFERRED = 32
    ABDADA_SLOTS = 1024
    MIN_ABDADA_DEPTH = 2  # a shallower search ends too soon to be worth marking
    SETTLING_PLIES = 4  # for which reductions can hide a faster win or a longer defence
    QUEENS_PLACED = 8  # plies
    FIRST_PROOF_NODES = 100_000  # a proof that fails costs about a fifth of this

WIN_SCORE = WIN
MAX_DEPTH = MAX_PLY - 4
PLIES_TO_SETTLE = SETTLING_PLIES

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

cdef struct DeferredMove:
    Move move
    int reduction

cdef struct Frame:
    uint64_t layout
    Move played
    int pv_length
    Move pv[MAX_PLY + 1]
    Move moves[MAX_MOVES]
    int32_t ranked[MAX_MOVES]


cdef inline int score_to_tt(int score, int ply) noexcept nogil:
    """Count a win's length from this node, not from the root. A negative ``ply`` undoes it."""
    return score + ply if score >= PROVEN else score - ply if score <= -PROVEN else score


cdef inline int index_of(const Move* moves, int count, Move move) noexcept nogil:
    """The place of a move in a list, or ``count`` if it is not there."""
    cdef int i = 0
    while i < count and moves[i] != move:
        i += 1
    return i


@cython.final
cdef class SharedState:
    """The shared search state: what the threads of a search share beside the transposition table.

    A thread marks each move that it searches in the ABDADA table, and the others defer that move.
    They share the history tables without locks: an update that gets lost does no harm.
    """

    cdef int threads
    cdef uint64_t abdada_table[ABDADA_SLOTS]
    cdef HistoryTables histories


@cython.final
cdef class Searcher:
    """Principal-variation search. The caller deepens, or else ``search`` does."""

    cdef TranspositionTable tt
    cdef SharedState shared
    cdef Evaluator evaluator
    cdef Settings settings
    cdef Position position
    cdef Repeated repeated
    cdef SearchLimits limits
    cdef int root_colour
    cdef int noise
    cdef uint64_t seed
    cdef uint64_t salt  # keeps scores of searches with other draw values or noise apart
    cdef int root_score
    cdef Deadline deadline
    cdef Move root_moves[MAX_MOVES]
    cdef int root_count
    cdef bint restricted  # to the root moves, which are then searched in their order
    cdef bint narrowed  # whether those leave out some legal move
    cdef bint improved  # whether this depth has given the root a PV
    cdef uint64_t proof_due  # the nodes at which to try the exhaustive search
    cdef dict codes  # the legal root moves by their spelling, once they are needed
    cdef bint watched
    cdef object watch
    cdef object watch_error
    cdef int32_t reductions[MAX_PLY][64]  # in hundredths of a ply
    cdef Frame frames[MAX_PLY + 2]
    cdef HistoryTables* histories
    cdef Move killers[MAX_PLY + 2][2]

    def __init__(
        self, TranspositionTable hashes not None, dict settings not None, SharedState team=None
    ):
        cdef int depth, tried
        self.tt = hashes
        self.shared = SharedState() if team is None else team
        self.shared.threads += 1
        self.histories = &self.shared.histories
        self.settings = settings
        for depth in range(1, MAX_PLY):
            for tried in range(1, 64):
                self.reductions[depth][tried] = <int>(
                    self.settings.late_reduction * log(depth) * log(tried)
                )

    def clear(self):
        """Clear the history tables."""
        clear_histories(self.histories)

    def clear_count(self):
        self.limits.nodes = 0

    @property
    def nodes(self):
        """Moves made by the current or last search."""
        return self.limits.nodes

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
        """Search an unfinished game; return ``(depth, score, pv)``. A limit of 0 is no limit.

        ``noise`` is the most by which ``seed`` shifts each evaluation. A ``helper`` is an
        extra thread. ``report`` receives the same three values after each depth.
        """
        cdef int last = min(depth or MAX_DEPTH, MAX_DEPTH)
        cdef int reached = 0
        cdef bint proven = False
        self.start(board, evaluator, deadline, nodes, noise, seed)
        while reached < last and not proven:
            self.search_depth(reached + 1, self.root_score)
            if self.limits.stopped:
                break
            reached += 1
            proven = not helper and self.prove(reached, last) is not None
            if report is not None:
                report(reached, self.root_score, self.pv())
            if WIN - abs(self.root_score) + SETTLING_PLIES <= reached or self.root_count == 1:
                break
        return reached, self.root_score, self.pv()

    def start(
        self,
        Board board not None,
        Evaluator evaluator not None,
        Deadline deadline not None,
        uint64_t nodes=0,
        int noise=0,
        uint64_t seed=0,
    ):
        """Set up the root. Return its number of moves, and a score and PV without search."""
        cdef Frame* root = self.frames
        if board.over:
            raise ValueError("the game is over")
        self.position = board.position
        self.evaluator = evaluator.for_one_thread()
        self.deadline = deadline
        start_limits(&self.limits, deadline, nodes or UINT64_MAX, evaluator.clock_stride)
        self.noise = noise
        self.seed = seed
        self.root_colour = mover(&self.position)
        self.salt = salt_for(noise, self.root_colour if self.settings.contempt else 0)
        self.root_score = 0
        self.proof_due = UINT64_MAX if noise else <uint64_t>FIRST_PROOF_NODES
        self.restricted = self.narrowed = False
        self.codes = None
        self.tell(None)
        find_repeated(board, &self.repeated)
        memset(self.killers, 0, sizeof(self.killers))
        self.root_count = generate(&self.position, self.root_moves)
        root.pv[0] = winning_move(&self.position)
        if root.pv[0] == NO_MOVE:
            root.pv[0] = self.root_moves[scramble(seed) % self.root_count]
        root.pv_length = 1
        return self.root_count, self.root_score, self.pv()

    @property
    def spent(self):
        """Whether the deadline or the limit on nodes has ended the search."""
        return self.limits.stopped

    def limit(self, uint64_t nodes):
        """Change the limit on nodes, which count from ``start``. Zero is no limit."""
        limit_nodes(&self.limits, nodes or UINT64_MAX)

    def tell(self, watch):
        """Until the next ``start``, call ``watch(move, stage)`` before and after each root move."""
        self.watch = watch
        self.watched = watch is not None

    def moves(self):
        """List the root's moves."""
        return [spell(&self.position, move) for move in self.root_moves[:self.root_count]]

    def restrict(self, list moves not None):
        """Make these distinct legal moves the root's, to be searched in this order."""
        cdef int i
        if self.deadline is None or not 0 < len(moves) <= <int>MAX_MOVES:
            raise ValueError("there is no search, or no move for it")
        if self.codes is None:
            self.codes = {name: self.root_moves[i] for i, name in enumerate(self.moves())}
        for i, move in enumerate(moves):
            self.root_moves[i] = self.codes[move]
        self.root_count = len(moves)
        self.restricted, self.narrowed = True, len(moves) < len(self.codes)

    def deepen(self, int depth, int guess):
        """Search to ``depth`` plies, for a score and a PV. Returns None if a limit came first.

        ``guess`` is the last score, round which the aspiration window lies.
        """
        if self.deadline is None or not 0 < depth <= MAX_DEPTH:
            raise ValueError("there is no search, or no such depth")
        self.search_depth(depth, guess)
        return (self.root_score, self.pv()) if self.improved else None

    def prove(self, int depth, int last):
        """After a depth, look for the fastest short win, if that is due. Return it, or None.

        ``last`` is the limit on depth, which the win keeps to.
        """
        cdef bint proven = False
        if self.deadline is not None and self.proof_due != UINT64_MAX and (
            self.limits.nodes >= self.proof_due or depth == last or self.root_score >= PROVEN
        ):
            with nogil:
                proven = self.find_short_win(min((last + 1) // 2, MAX_PROOF_MOVES), depth == last)
        return (self.root_score, self.pv()) if proven else None

    cdef int search_depth(self, int depth, int guess) except -1:
        self.improved = False
        with nogil:
            self.search_root(depth, guess)
        self.evaluator.raise_any_failure()
        if self.watch_error is not None:
            error, self.watch_error = self.watch_error, None
            raise error
        return 0

    cdef void search_root(self, int depth, int guess) noexcept nogil:
        """Search one depth, in aspiration windows."""
        cdef AspirationWindow window = aspiration_window(
            guess, self.settings.aspiration, depth, WIN, PROVEN
        )
        cdef int score
        while True:
            if self.restricted:
                score = self.search_root_moves(window.alpha, window.beta, depth)
            else:
                score = self.negamax(window.alpha, window.beta, depth, 0)
            if self.limits.stopped or not widened(&window, score, 3):
                return

    cdef int search_root_moves(self, int alpha, int beta, int depth) noexcept nogil:
        """Search a restricted root. Its score is not the position's, so the TT does not get it."""
        cdef int best = -WIN
        cdef int tried, score, reduction
        cdef Move move
        self.frames[0].layout = self.position.layout
        for tried in range(self.root_count):
            move, reduction = self.root_moves[tried], 0
            if depth >= 3 and best > -PROVEN:
                reduction = (self.reductions[depth][min(tried + 1, 63)] + 50) // 100 - 1
                reduction = min(reduction, depth - 2)
            if not count_node(&self.limits):
                return 0
            score = self.try_root_move(move, alpha, beta, depth, reduction, tried == 0)
            if self.limits.stopped:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha = score
                self.update_pv(move, score, 0)
                memmove(self.root_moves + 1, self.root_moves, tried * sizeof(Move))
                self.root_moves[0] = move
                if score >= beta:
                    break
        return best

    cdef int try_root_move(
        self, Move move, int alpha, int beta, int depth, int reduction, bint first
    ) noexcept nogil:
        cdef int score
        if self.watched:
            self.announce(move, SEARCHING)
        score = self.try_move(move, alpha, beta, depth, reduction, first, 0)
        if self.watched:
            self.announce(move, LOST if score <= -PROVEN else SEARCHED)
        return score

    cdef void announce(self, Move move, Stage stage) noexcept nogil:
        if not self.limits.stopped:
            with gil:
                name = spell(&self.position, move)
                self.watch_error = tell_watcher(self.watch, name, stage, &self.limits)

    cdef list pv(self):
        cdef Position position = self.position
        cdef Move move
        pv = []
        for move in self.frames[0].pv[:self.frames[0].pv_length]:
            pv.append(spell(&position, move))
            make_move(&position, move)
        return pv

    cdef bint find_short_win(self, int max_moves, bint to_the_end) noexcept nogil:
        """Look for the fastest short win, and make it the root's move.

        A proof that outgrows the search so far is dropped, and is tried again later.
        """
        cdef SearchLimits limits = self.limits
        cdef Move move = NO_MOVE
        cdef Proof proof = new_proof(&self.repeated, &limits)
        cdef int own_moves = 0
        if not to_the_end:
            limits.max_nodes = min(limits.max_nodes, 2 * limits.nodes + FIRST_PROOF_NODES)
        limits.stride = 512
        while move == NO_MOVE and own_moves < max_moves and not limits.stopped:
            own_moves += 1
            if not self.narrowed:
                move = forced_win(&self.position, own_moves, &self.repeated, &limits)
            elif own_moves > 1:  # the search itself sees a win at once
                move = attack_by(
                    &self.position, self.root_moves, self.root_count, own_moves, &proof
                )
        self.limits.nodes = limits.nodes
        self.proof_due = 2 * limits.nodes if limits.stopped else UINT64_MAX
        if index_of(self.root_moves, self.root_count, move) == self.root_count:
            return False
        if self.root_score < WIN - (2 * own_moves - 1):
            self.root_score = WIN - (2 * own_moves - 1)
            self.frames[0].pv[0] = move
            self.frames[0].pv_length = 1
        return True

    cdef inline int draw_score(self) noexcept nogil:
        cdef int contempt = self.settings.contempt
        return -contempt if mover(&self.position) == self.root_colour else contempt

    cdef inline bint repeats(self, int ply) noexcept nogil:
        """Whether this variation has met the position already, or the game has met it twice."""
        cdef int earlier = ply - 4
        while earlier >= 0:
            if self.frames[earlier].layout == self.position.layout:
                return True
            earlier -= 2
        return is_repeated(&self.repeated, self.position.layout)

    cdef inline int evaluate(self) noexcept nogil:
        cdef int score = self.evaluator.score(&self.position)
        if self.evaluator.failed:
            self.limits.max_nodes = self.limits.next_check = 0
        if self.noise:
            score += <int>(scramble(self.position.layout ^ self.seed) % (2 * self.noise + 1))
            score = max(-MAX_EVALUATION, min(score - self.noise, MAX_EVALUATION))
        return score

    cdef inline int after_move(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        """Score the move just made, for its maker. The window is the maker's too."""
        cdef Position* p = &self.position
        cdef Outcome result = outcome(p)
        self.frames[ply].pv_length = 0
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
        """Search a move by PVS: reduced and with a null window first, then again if it is good."""
        cdef Undo undo = make_move(&self.position, move)
        cdef int score = alpha + 1
        prefetch_score(self.evaluator.cache, score_key(&self.position))
        if depth > 1:
            prefetch(bucket_of(&self.tt.table, position_hash(&self.position) ^ self.salt))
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
        cdef bint pv_node = beta - alpha > 1
        cdef int static_eval = -WIN
        cdef int score
        cdef TTEntry entry
        frame.layout = p.layout

        # 1. Static eval and reverse futility pruning: too far ahead for the remaining depth to
        # matter. It comes first because evaluating hides the wait for the TT's memory.
        if not pv_node and -PROVEN < beta < PROVEN:
            static_eval = self.evaluate()
            if (
                settings.reverse_futility
                and depth <= 6
                and static_eval - settings.reverse_futility * depth >= beta
            ):
                return static_eval

        # 2. Transposition table cut-off.
        if not probe(&self.tt.table, key, &entry):
            entry.move = NO_MOVE
        elif not pv_node and entry.depth >= depth:
            score = score_to_tt(entry.score, -ply)
            if entry.bound & (LOWER_BOUND if score >= beta else UPPER_BOUND):
                return score

        # 3. Null-move pruning: still ahead after a pass, and a shallower search.
        if (
            settings.null_move
            and static_eval >= beta
            and depth >= 2
            and p.ply >= QUEENS_PLACED
            and self.frames[ply - 1].played != PASS
            and count_node(&self.limits)
        ):
            score = self.try_move(
                PASS, beta - 1, beta, depth - 1 - depth * settings.null_move // 100, 0, True, ply
            )
            if self.limits.stopped:
                return 0
            if score >= beta:
                return min(score, static_eval)
        if ply == 0:
            entry.move = frame.pv[0]
        return self.search_moves(alpha, beta, depth, ply, key, entry.move)

    cdef inline int search_moves(
        self, int alpha, int beta, int depth, int ply, uint64_t key, Move tt_move
    ) noexcept nogil:
        cdef Position* p = &self.position
        cdef Frame* frame = &self.frames[ply]
        cdef const Settings* settings = &self.settings
        cdef bint pv_node = beta - alpha > 1
        cdef Move previous = self.frames[ply - 1].played if ply else <Move>PASS
        cdef Move* killers = self.killers[ply]
        cdef Move early_moves[EARLY_MOVES]
        cdef Move failed[MAX_MALUS_MOVES]
        cdef DeferredMove deferred[MAX_DEFERRED]
        cdef bint may_defer = depth >= MIN_ABDADA_DEPTH and self.shared.threads > 1
        cdef uint64_t move_key
        cdef int deferrals = 0, resumed = 0
        cdef int left = MAX_MOVES  # until they are generated
        cdef int allowed = MAX_MOVES
        cdef int stage = 0, ranked = 0, tried = 0, best = -WIN
        cdef int score = 0, reduction = 0
        cdef int32_t taken
        cdef Move move
        cdef TTEntry entry = TTEntry(tt_move, 0, depth, UPPER_BOUND)
        early_moves[0] = tt_move
        early_moves[1] = killers[0]
        early_moves[2] = killers[1]
        early_moves[3] = self.histories.counter_moves[previous]

        # 4. Late-move pruning: near the leaves, only the likeliest moves are searched.
        if not pv_node and settings.late_pruning:
            allowed = 1 + settings.first_moves + settings.late_pruning * depth * depth // 10

        while True:
            # 5. Staged move generation: the TT move, a killer or the counter-move often cuts off
            # before any move is generated. Deferred moves come last.
            reduction = 0
            if not left or (tried >= allowed and best > -PROVEN):
                if resumed == deferrals:
                    break
                move, reduction = deferred[resumed].move, deferred[resumed].reduction
                left, resumed = 0, resumed + 1
            elif stage < (EARLY_MOVES if settings.killers else 1):
                move = early_moves[stage]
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
                # 6. Late-move reductions, which are smaller for moves with good history.
                if depth >= 3 and best > -PROVEN:
                    reduction = self.reductions[depth][min(tried + 1, 63)]
                    reduction -= (taken >> 16) * settings.history_reduction // HISTORY_LIMIT
                    reduction = min((reduction + 50) // 100 - pv_node, depth - 2)

            # 7. ABDADA: defer a move that another thread is searching. Search any other by PVS.
            move_key = 0
            if may_defer and tried and not resumed:
                move_key = key ^ scramble(move << 8 | depth)
            if move_key and deferrals < MAX_DEFERRED and not self.start_searching(move_key):
                deferred[deferrals] = DeferredMove(move, reduction)
                deferrals += 1
                score = -WIN
            else:
                if not count_node(&self.limits):
                    pass
                elif ply:
                    score = self.try_move(move, alpha, beta, depth, reduction, tried == 0, ply)
                else:
                    score = self.try_root_move(move, alpha, beta, depth, reduction, tried == 0)
                if move_key:
                    atomic_store(&self.shared.abdada_table[move_key % ABDADA_SLOTS], 0)
            if self.limits.stopped:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha = score
                entry.move = move
                entry.bound = EXACT
                if pv_node:
                    self.update_pv(move, score, ply)
                if score >= beta:
                    # 8. Beta cut-off: update the killers and the history tables.
                    entry.bound = LOWER_BOUND
                    self.update_histories(
                        move, previous, failed, min(tried, MAX_MALUS_MOVES), depth, ply
                    )
                    break
            if tried < MAX_MALUS_MOVES:
                failed[tried] = move
            tried += 1

        # 9. Store the result in the transposition table.
        entry.score = score_to_tt(best, ply)
        store(&self.tt.table, key, entry)
        return best

    cdef inline bint start_searching(self, uint64_t move_key) noexcept nogil:
        """Mark a move in the ABDADA table, or return False if another thread has marked it."""
        cdef uint64_t* slot = &self.shared.abdada_table[move_key % ABDADA_SLOTS]
        if atomic_load(slot) == move_key:
            return False
        atomic_store(slot, move_key)
        return True

    cdef inline int rank_the_rest(self, Frame* frame, const Move* tried, int tries) noexcept nogil:
        """Rank the legal moves other than those ``tried``, which are legal, and count them."""
        cdef int count = generate(&self.position, frame.moves)
        cdef int i, place
        for i in range(tries):
            place = index_of(frame.moves, count, tried[i])
            count -= 1
            frame.moves[place] = frame.moves[count]
        rank_moves(self.histories, &self.position, frame.moves, count, frame.ranked)
        return count

    cdef inline void update_pv(self, Move move, int score, int ply) noexcept nogil:
        """Put a move before its child's PV. So even an unfinished depth improves the root's."""
        cdef Frame* frame = &self.frames[ply]
        frame.pv[0] = move
        memcpy(frame.pv + 1, frame[1].pv, frame[1].pv_length * sizeof(Move))
        frame.pv_length = frame[1].pv_length + 1
        if ply == 0:
            self.root_score = score
            self.improved = True

    cdef inline void update_histories(
        self, Move move, Move previous, const Move* failed, int failures, int depth, int ply
    ) noexcept nogil:
        """Give a history bonus to ``move``, which cut off, and a malus to the ``failed`` moves."""
        cdef Move* killers = self.killers[ply]
        cdef int bonus = min(self.settings.history * depth * depth, 1024)
        cdef int i
        if killers[0] != move:
            killers[1] = killers[0]
            killers[0] = move
        self.histories.counter_moves[previous] = move
        update_history(self.histories, &self.position, move, bonus)
        for i in range(failures):
            if failed[i] != move:  # which it is, if it was deferred
                update_history(self.histories, &self.position, failed[i], -bonus)
