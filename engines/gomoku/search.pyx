"""One thread's alpha-beta search. The threads of a Lazy SMP search share only the TT."""

cimport cython
from libc.stdint cimport INT32_MAX, UINT64_MAX, int32_t, uint64_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy, memset

from entrant.engines.core.aspiration cimport AspirationWindow, aspiration_window, widened
from entrant.engines.core.clock cimport (
    Deadline,
    SearchLimits,
    count_node,
    limit_nodes,
    start_limits,
)
from entrant.engines.core.eval_cache cimport prefetch_score
from entrant.engines.core.platform cimport prefetch
from entrant.engines.core.swings cimport Estimate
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
from entrant.engines.gomoku.board cimport Board, spell_cell
from entrant.engines.gomoku.evaluator cimport PROVEN, WIN, Evaluator
from entrant.engines.gomoku.history cimport (
    HistoryTables,
    context_correction,
    correction_for,
    update_contexts,
    update_correction,
    update_history,
)
from entrant.engines.gomoku.position cimport (
    FOURS,
    MAX_MOVES,
    NO_MOVE,
    Move,
    Position,
    copy_position,
    hash_after,
    is_full,
    last_move,
    make_move,
    new_position,
    position_hash,
    tally,
    unmake_move,
)
from entrant.engines.gomoku.prover cimport Prover, win_by_fours, win_by_threats
from entrant.engines.gomoku.renju cimport is_forbidden
from entrant.engines.gomoku.selectivity cimport (
    CELL_BITS,
    DEPTH_PER_PLY,
    Prospect,
    Settings,
    add_history,
    best_below,
    calmed,
    child_reduction_for,
    cost_of,
    fill_logarithms,
    futility_margin,
    is_pruned,
    razoring_margin,
    reduction_for,
    slack_of,
    spread_of,
)
from entrant.engines.gomoku.shapes cimport EMPTY, FIVE, FOUR
from entrant.engines.gomoku.threats cimport (
    MAX_FORCED_PLIES,
    UNFORCED,
    faces_five,
    forced_replies,
    index_of,
    open_cells,
    quick_win_check,
)

cdef enum:
    DEPTH_PER_TT_STEP = 4  # the transposition table keeps depths in quarters of a ply
    DEEPEST = 60
    MAX_PLY = 128
    MAX_MALUS_MOVES = 16  # the most moves of a node that get a history malus
    UNEVALUATED = WIN
    UNREDUCED = -(1 << 30)  # the reduction of a move that must get its whole depth
    CLOCK_STRIDE = 256
    MAX_THREAT_DEPTH = 30
    DECIDED = 1200  # a score this far from level is not damped

MAX_DEPTH = DEEPEST

cdef struct Frame:
    Estimate estimate  # whose score is the static eval, or UNEVALUATED
    int corrected_eval
    int pv_length
    Move pv[MAX_PLY + 2]
    int32_t ranked[<int>MAX_MOVES]


cdef inline int score_to_tt(int score, int ply) noexcept nogil:
    """Count a win's length from this node, not from the root. A negative ``ply`` undoes it."""
    if abs(score) < PROVEN:
        return score
    return score + ply if score > 0 else score - ply


cdef inline int damped(int score, int beta, int percent) noexcept nogil:
    """Move a score that fails high toward beta, since the search picks out the eval's flukes."""
    if score >= PROVEN or abs(beta) >= DECIDED:
        return score
    return score - (score - beta) * min(percent, 100) // 100


cdef inline bint bounds(const TTEntry* entry, int score, int guess) noexcept nogil:
    """Whether the entry's score is surely nearer the truth than a guess is."""
    return entry.bound & (LOWER_BOUND if score > guess else UPPER_BOUND) != 0


@cython.final
cdef class Searcher:
    """Principal-variation search. The caller deepens: it asks for one depth of one PV at a time."""

    cdef TranspositionTable tt
    cdef Evaluator evaluator
    cdef Deadline deadline
    cdef Settings settings
    cdef Position* position
    cdef SearchLimits limits
    cdef Prover prover
    cdef uint64_t threat_nodes
    cdef int threat_depth
    cdef Move root_moves[<int>MAX_MOVES]
    cdef int root_count
    cdef int pv_index  # MultiPV: the root moves before this one lead better PVs
    cdef int root_score
    cdef dict codes  # the legal root moves by their spelling, once they are needed
    cdef bint watched
    cdef object watch
    cdef object watch_error
    cdef float logarithms[64]
    cdef HistoryTables histories[2]
    cdef Frame frames[MAX_PLY + 2]

    def __cinit__(
        self, TranspositionTable hashes not None, Evaluator evaluator not None, dict settings
    ):
        self.position = new_position()
        self.tt = hashes
        self.evaluator = evaluator
        memset(&self.settings, 0, sizeof(Settings))
        self.settings = {**<dict>self.settings, **settings}  # one that is left out is off
        self.frames[0].estimate.score = UNEVALUATED
        self.prover = Prover(self.position, &self.limits, &hashes.table, 0, NO_MOVE, False)
        fill_logarithms(self.logarithms)

    def __dealloc__(self):
        free(self.position)

    def clear(self):
        """Clear the history tables."""
        memset(self.histories, 0, sizeof(self.histories))

    def clear_count(self):
        self.limits.nodes = 0

    @property
    def nodes(self):
        """Moves made since ``start``."""
        return self.limits.nodes

    @property
    def spent(self):
        """Whether the deadline or the limit on nodes has ended the search."""
        return self.limits.stopped

    def start(self, Board board not None, Deadline deadline not None, uint64_t nodes=0):
        """Set up the root. Return its number of moves, and a score and PV without search."""
        cdef Frame* root = self.frames
        cdef Move win = board.winning_choice()
        cdef int32_t taken = INT32_MAX
        cdef int i
        self.root_count = board.choices(False, self.root_moves)
        copy_position(self.position, board.position)
        self.deadline = deadline
        self.codes = None
        self.tell(None)
        start_limits(&self.limits, deadline, nodes or UINT64_MAX, CLOCK_STRIDE)
        self.threat_nodes = self.threat_depth = self.pv_index = 0
        self.rank(self.root_moves, self.root_count, root.ranked)
        for i in range(self.root_count):
            taken = best_below(root.ranked, self.root_count, taken)
            self.root_moves[i] = taken % (1 << CELL_BITS)
        if win == NO_MOVE:
            self.lead_with(self.root_moves[0], self.evaluator.score(self.position))
        else:
            self.lead_with(win, WIN - quick_win_check(self.position))
        return self.root_count, self.root_score, self.pv()

    def limit(self, uint64_t nodes):
        """Change the limit on nodes, which count from ``start``. Zero is no limit."""
        limit_nodes(&self.limits, nodes or UINT64_MAX)

    def tell(self, watch):
        """Until the next ``start``, call ``watch(move, stage)`` before and after each root move."""
        self.watch = watch
        self.watched = watch is not None

    def moves(self):
        """List the root's moves."""
        return [spell_cell(cell) for cell in self.root_moves[:self.root_count]]

    def restrict(self, list moves not None):
        """Make these distinct legal moves the root's. The first is searched first."""
        cdef Move cells[<int>MAX_MOVES]
        cdef int count
        if self.deadline is None or not 0 < len(moves) <= <int>MAX_MOVES:
            raise ValueError("there is no search, or no move for it")
        if self.codes is None:
            count = open_cells(self.position, True, cells)
            self.codes = {spell_cell(cell): cell for cell in cells[:count]}
        for count, move in enumerate(moves):
            self.root_moves[count] = self.codes[move]
        self.root_count = len(moves)

    def deepen(self, int depth, int rank, int guess):
        """Search the best move after the ``rank`` best, to ``depth`` plies, for its score and PV.

        Those must have been searched just before. ``guess`` is this PV's last score, round which
        the aspiration window lies. Returns None if a limit came first.
        """
        cdef AspirationWindow window = aspiration_window(
            guess, self.settings.aspiration, depth, WIN, PROVEN
        )
        cdef int score
        if self.deadline is None or not 0 <= rank < self.root_count or not 0 < depth <= DEEPEST:
            raise ValueError("there is no such line or depth")
        self.pv_index = rank
        self.frames[0].pv_length = 0
        with nogil:
            while True:
                score = self.search_moves(
                    window.alpha, window.beta, depth * DEPTH_PER_PLY, 0, self.root_moves[rank]
                )
                if self.limits.stopped or not widened(&window, score, 2):
                    break
        if self.watch_error is not None:
            error, self.watch_error = self.watch_error, None
            raise error
        return (self.root_score, self.pv()) if self.frames[0].pv_length else None

    def prove(self, uint64_t least_nodes=0):
        """Go on with the search by threats, for its share of the nodes. Return a win, or None."""
        cdef uint64_t due = least_nodes + self.limits.nodes * self.settings.threat_share // 100
        cdef SearchLimits limits = self.limits
        cdef int plies = 0
        if self.deadline is None or due <= self.threat_nodes or quick_win_check(self.position):
            return None
        limits.max_nodes = min(limits.max_nodes, limits.nodes + due - self.threat_nodes)
        self.prover.limits = &limits
        with nogil:
            while not plies and not limits.stopped and self.threat_depth <= MAX_THREAT_DEPTH:
                plies = win_by_threats(&self.prover, self.threat_depth)
                if not plies and not limits.stopped:
                    self.threat_depth += 1 if self.prover.cut_short else <int>MAX_THREAT_DEPTH
        self.prover.limits = &self.limits
        self.threat_nodes += limits.nodes - self.limits.nodes
        self.limits.nodes = limits.nodes
        if not plies or index_of(self.root_moves, self.root_count, self.prover.move) == (
            self.root_count
        ):
            return None
        self.pv_index = 0
        self.lead_with(self.prover.move, WIN - plies)
        return self.root_score, self.pv()

    cdef list pv(self):
        return [spell_cell(cell) for cell in self.frames[0].pv[:self.frames[0].pv_length]]

    cdef void announce(self, Move move, Stage stage) noexcept nogil:
        if not self.limits.stopped:
            with gil:
                name = spell_cell(move)
                self.watch_error = tell_watcher(self.watch, name, stage, &self.limits)

    cdef void lead_with(self, Move move, int score) noexcept nogil:
        self.frames[1].pv_length = 0
        self.update_pv(move, score, 0)

    cdef inline void update_pv(self, Move move, int score, int ply) noexcept nogil:
        """Put a move before its child's PV. So even an unfinished depth improves the root's."""
        cdef Frame* frame = &self.frames[ply]
        cdef int i
        frame.pv[0] = move
        memcpy(frame.pv + 1, frame[1].pv, frame[1].pv_length * sizeof(Move))
        frame.pv_length = frame[1].pv_length + 1
        if ply == 0:
            self.root_score = score
            i = index_of(self.root_moves, self.root_count, move)
            while self.pv_index < i < self.root_count:
                self.root_moves[i], self.root_moves[i - 1] = self.root_moves[i - 1], move
                i -= 1

    cdef int negamax(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        cdef Position* p = self.position
        cdef const Settings* settings = &self.settings
        cdef bint pv_node = beta - alpha > 1
        cdef int plies = quick_win_check(p)
        cdef int lacking, margin, static_eval = 0, score = 0
        cdef bint prunable
        cdef Frame* frame = &self.frames[ply]
        cdef TTEntry entry
        frame.pv_length = 0

        # 1. The quick win check, and the other ends of a game or of the stack.
        if plies:
            return WIN - ply - plies if plies > 0 else ply - plies - WIN
        if is_full(p):
            return 0
        if ply >= MAX_PLY:
            return self.evaluator.score(p)

        # 2. Forced-move extension: blocking a five costs no depth.
        if faces_five(p):
            return self.block(alpha, beta, depth, ply)

        # 3. Quiescence search, at the horizon. With table futility, the TT is asked first.
        if depth <= 0 and not settings.table_futility:
            return self.quiescence(self.corrected_eval(ply), beta, ply)

        # 4. Mate-distance pruning: no win from here is faster than one already known.
        if alpha >= WIN - ply - 3:
            return alpha

        # 5. Transposition table cut-off. A shallower entry will do if it is far enough above beta.
        if not probe(&self.tt.table, position_hash(p), &entry):
            entry = TTEntry(NO_MOVE, 0, 0, 0)
        else:
            score = score_to_tt(entry.score, -ply)
            lacking = (depth // DEPTH_PER_TT_STEP - entry.depth) * DEPTH_PER_TT_STEP
            if not pv_node and entry.bound & (LOWER_BOUND if score >= beta else UPPER_BOUND):
                if lacking <= 0 or abs(score) >= PROVEN:
                    return score
                margin = settings.table_futility * lacking // DEPTH_PER_PLY
                if settings.table_futility and score - margin >= beta > -PROVEN:
                    return score
        if depth <= 0:
            return self.quiescence(self.corrected_eval(ply), beta, ply)

        # 6. Static eval, corrected by the correction history, or bounded better by the TT.
        prunable = not pv_node and abs(beta) < PROVEN
        frame.estimate.score = UNEVALUATED
        if prunable or settings.slack_pruning:
            static_eval = self.corrected_eval(ply)
        if prunable:
            if abs(score) < PROVEN and bounds(&entry, score, static_eval):
                static_eval = score

            # 7. Reverse futility pruning: too far ahead for the remaining depth to matter.
            margin = futility_margin(settings, p, frame.estimate, depth)
            if settings.futility and static_eval - margin >= beta:
                return damped(static_eval, beta, settings.futility_damping)

            # 8. Razoring: so far behind that only a run of fours would help.
            margin = razoring_margin(settings, frame.estimate, depth)
            if settings.razoring and static_eval + margin <= alpha:
                return self.quiescence(static_eval, beta, ply)

        # 9. Internal iterative reduction: a deep node with no TT move is searched a ply less.
        if entry.move == NO_MOVE and depth >= 4 * DEPTH_PER_PLY:
            depth -= DEPTH_PER_PLY
        return self.search_moves(alpha, beta, depth, ply, entry.move)

    cdef inline int corrected_eval(self, int ply) noexcept nogil:
        """Return the static eval plus its correction history. The frame keeps both."""
        cdef Position* p = self.position
        cdef const HistoryTables* tables = &self.histories[p.mover]
        cdef Frame* frame = &self.frames[ply]
        frame.estimate = calmed(&self.settings, p, self.evaluator.estimate(p))
        frame.corrected_eval = frame.estimate.score + context_correction(tables, p)
        frame.corrected_eval += correction_for(tables, last_move(p, 0), self.settings.correction)
        return frame.corrected_eval

    cdef inline int quiescence(self, int static_eval, int beta, int ply) noexcept nogil:
        """Score a leaf: stand pat on the static eval, unless the mover wins by fours (VCF)."""
        cdef int plies
        if static_eval >= beta or not tally(self.position, self.position.mover) >> FOURS:
            return static_eval
        plies = win_by_fours(&self.prover, self.settings.leaf_fours)
        return WIN - ply - plies if plies else static_eval

    cdef inline int block(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        """Stop a five, which costs no depth. Only caro has more than one way."""
        cdef Position* p = self.position
        cdef Move blocks[16]
        cdef int best = ply + 2 - WIN
        cdef int i, score
        for i in range(forced_replies(p, blocks)):
            if best >= beta or is_forbidden(p, blocks[i], p.mover):
                continue
            if not count_node(&self.limits):
                return 0
            self.make(blocks[i])
            score = -self.negamax(-beta, -max(alpha, best), depth, ply + 1)
            unmake_move(p)
            if score > best:
                best = score
                self.update_pv(blocks[i], score, ply)
        return best

    cdef inline void make(self, Move move) noexcept nogil:
        cdef uint64_t key = hash_after(self.position, move)
        prefetch(bucket_of(&self.tt.table, key))
        prefetch_score(self.evaluator.cache, key)
        make_move(self.position, move)

    cdef inline void rank(self, const Move* moves, int count, int32_t* ranked) noexcept nogil:
        """Rank moves by the evaluator's policy, the counter-move and the history."""
        cdef Position* p = self.position
        self.evaluator.rank(p, moves, count, ranked)
        add_history(&self.settings, &self.histories[p.mover], p, moves, count, ranked)

    cdef int generate(self, int ply, bint* forced) noexcept nogil:
        """Rank the moves in the ply's frame, and count them."""
        cdef Move moves[<int>MAX_MOVES]
        cdef int count = forced_replies(self.position, moves)
        forced[0] = count != UNFORCED
        if ply == 0:
            count = self.root_count - self.pv_index
            memcpy(moves, self.root_moves + self.pv_index, count * sizeof(Move))
        elif count == UNFORCED:
            count = open_cells(self.position, False, moves)
        self.rank(moves, count, self.frames[ply].ranked)
        return count

    cdef inline int try_move(
        self, Move move, int alpha, int beta, int depth, int reduction, bint first, int ply
    ) noexcept nogil:
        """Search a move by PVS: reduced and with a null window first, then again if it is good."""
        cdef Position* p = self.position
        cdef int threat = p.threats[p.mover][move]
        cdef int score = alpha + 1
        if ply == 0 and (threat == FIVE or is_forbidden(p, move, p.mover)):
            self.frames[1].pv_length = 0
            return WIN - 1 if threat == FIVE else 1 - WIN
        depth -= cost_of(&self.settings, p, move)
        self.make(move)
        if reduction != UNREDUCED and depth > DEPTH_PER_PLY and threat < FOUR:
            if self.settings.child_reduction and not quick_win_check(p):
                reduction += child_reduction_for(&self.settings, self.evaluator.estimate(p), alpha)
                reduction = min(reduction, depth - DEPTH_PER_PLY)
        if reduction > 0 and depth > 0:
            score = -self.negamax(-alpha - 1, -alpha, depth - reduction, ply + 1)
        if score > alpha and not first and beta - alpha > 1:
            score = -self.negamax(-alpha - 1, -alpha, depth, ply + 1)
            if score >= beta:
                unmake_move(p)
                return score
        if score > alpha:
            score = -self.negamax(-beta, -alpha, depth, ply + 1)
        unmake_move(p)
        return score

    cdef int search_moves(self, int alpha, int beta, int depth, int ply, Move move) noexcept nogil:
        """Loop over a node's moves. ``move``, from the TT, is tried before any is generated."""
        cdef Position* p = self.position
        cdef const Settings* settings = &self.settings
        cdef HistoryTables* tables = &self.histories[p.mover]
        cdef Frame* frame = &self.frames[ply]
        cdef bint pv_node = beta - alpha > 1
        cdef bint forced = False
        cdef bint spread_due = settings.spread_pruning or settings.spread_reduction
        cdef Move failed[MAX_MALUS_MOVES]
        cdef Move tt_move = move if p.contents[move] == EMPTY else <Move>NO_MOVE
        cdef TTEntry entry = TTEntry(tt_move, 0, min(depth // DEPTH_PER_TT_STEP, 255), UPPER_BOUND)
        cdef int static_eval = frame.estimate.score
        cdef bint evaluated = static_eval != UNEVALUATED
        cdef int slack = slack_of(settings, frame.estimate, alpha) if evaluated else 0
        cdef Prospect later = Prospect(0, 0, slack, 0)
        cdef int count = 0, left = -1, best = -WIN
        cdef int score, reduction, plies
        cdef int32_t taken = INT32_MAX, top = 0
        move = tt_move
        while True:
            if move != NO_MOVE and (ply == 0 or not is_forbidden(p, move, p.mover)):
                if not count_node(&self.limits):
                    return 0
                # 10. Late-move reductions, and then principal-variation search.
                reduction = UNREDUCED
                if later.tried and best > -PROVEN:
                    reduction = reduction_for(
                        settings, self.logarithms, &later, depth, p.threats[p.mover][move] == FOUR
                    )
                    reduction = min(reduction - pv_node * DEPTH_PER_PLY, depth - 2 * DEPTH_PER_PLY)
                if ply == 0 and self.watched:
                    self.announce(move, SEARCHING)
                score = self.try_move(move, alpha, beta, depth, reduction, later.tried == 0, ply)
                if ply == 0 and self.watched:
                    self.announce(move, LOST if score <= -PROVEN else SEARCHED)
                if self.limits.stopped:
                    return 0
                best = max(best, score)
                if score > alpha:
                    alpha, entry.move, entry.bound = score, move, EXACT
                    if pv_node or ply == 0:
                        self.update_pv(move, score, ply)
                    if score >= beta:
                        # 11. Beta cut-off: a history bonus, and a malus for the earlier moves.
                        entry.bound = LOWER_BOUND
                        update_history(
                            tables, last_move(p, 0), move, failed,
                            min(later.tried, MAX_MALUS_MOVES), 8 * depth,
                        )
                        break
                if later.tried < MAX_MALUS_MOVES:
                    failed[later.tried] = move
                later.tried += 1

            # 12. Staged move generation: the others only once the TT move has not cut off.
            if left < 0:
                left = count = self.generate(ply, &forced)
            if left == 0:
                break
            taken = best_below(frame.ranked, count, taken)
            left, top = left - 1, max(top, taken)
            later.gap, move = (top >> CELL_BITS) - (taken >> CELL_BITS), taken % (1 << CELL_BITS)
            if later.tried and spread_due:
                later.spread, spread_due = spread_of(frame.ranked, count, top), False

            # 13. Late-move pruning, by move count and by rank. Nothing is pruned while every move
            # so far loses, so that a loss is a proof.
            if move == tt_move:
                move = NO_MOVE
            elif ply and best > -PROVEN and is_pruned(settings, &later, depth, pv_node):
                break

        if ply == 0:
            return best
        if forced:  # the moves left out lose within this many plies
            best = max(best, ply + MAX_FORCED_PLIES - WIN)
        elif best == -WIN:  # no move is near enough
            best = 0

        # 14. Update the correction history, damp a cut-off's score, and store it in the TT.
        if evaluated:
            plies = depth // DEPTH_PER_PLY
            if abs(best) < PROVEN and bounds(&entry, best, static_eval):
                update_correction(tables, last_move(p, 0), best - static_eval, plies)
            if settings.threat_correction and bounds(&entry, best, frame.corrected_eval):
                update_contexts(
                    tables, p, best - frame.corrected_eval, plies, settings.threat_correction
                )
        if entry.bound == LOWER_BOUND:
            best = damped(best, beta, settings.damping * 32 // (32 + depth))
        entry.score = score_to_tt(best, ply)
        store(&self.tt.table, position_hash(p), entry)
        return best
