# The part of the search that runs at every node. search.pyx includes it, so that it can be inlined.

cdef enum:
    EARLY_MOVES = 4  # the TT move, two killers and the counter-move
    MAX_MALUS_MOVES = 32  # the most moves of a node that get a history malus
    MAX_DEFERRED = 32
    ABDADA_SLOTS = 1024
    MIN_ABDADA_DEPTH = 2  # a shallower search ends too soon to be worth marking
    QUEENS_PLACED = 8  # plies
    MAX_FUTILE_DEPTH = 6  # or twice that with a policy, under which a depth costs less

cdef struct DeferredMove:
    Move move
    int reduction

cdef struct Frame:
    uint64_t layout
    Move played
    int slack  # see ``slack_of``
    int usual_rank  # see ``usual_rank_of``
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


@cython.internal
cdef class NodeLoop:
    """Searches a node by principal-variation search."""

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
    cdef bint improved  # whether this depth has given the root a PV
    cdef bint watched
    cdef object watch
    cdef object watch_error
    cdef int32_t reductions[MAX_PLY][64]  # in hundredths of a ply
    cdef int32_t logarithms[MAX_PLY]  # in hundredths
    cdef Frame frames[MAX_PLY + 2]
    cdef HistoryTables* histories
    cdef Move killers[MAX_PLY + 2][2]

    @cython.final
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

    @cython.final
    cdef void announce(self, Move move, Stage stage) noexcept nogil:
        if not self.limits.stopped:
            with gil:
                name = spell(&self.position, move)
                self.watch_error = tell_watcher(self.watch, name, stage, &self.limits)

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

    cdef inline Estimate evaluate(self) noexcept nogil:
        cdef Estimate estimate = self.evaluator.estimate(&self.position)
        cdef int score = estimate.score
        if self.evaluator.failed:
            self.limits.max_nodes = self.limits.next_check = 0
        if self.settings.correction:
            score += correction_of(self.histories, &self.position) * self.settings.correction // 100
        if self.noise:
            score += <int>(scramble(self.position.layout ^ self.seed) % (2 * self.noise + 1))
            score -= self.noise
        estimate.score = max(-MAX_EVALUATION, min(score, MAX_EVALUATION))
        return estimate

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
            return -self.evaluate().score
        return -self.negamax(-beta, -alpha, depth, ply)

    cdef inline int try_move(
        self, Move move, int alpha, int beta, int depth, int reduction, bint first, int ply
    ) noexcept nogil:
        """Search a move by PVS: reduced and with a null window first, then again if it is good.

        The ``reduction`` is in hundredths of a ply. With a policy, it may leave no depth at all.
        """
        cdef Undo undo = make_move(&self.position, move)
        cdef int score = alpha + 1
        prefetch_score(self.evaluator.cache, score_key(&self.position))
        if depth > 1:
            prefetch(bucket_of(&self.tt.table, position_hash(&self.position) ^ self.salt))
        self.frames[ply].played = move
        reduction = min(reduction // 100, depth - 2 + self.evaluator.guided)
        if reduction > 0:
            score = self.after_move(alpha, alpha + 1, depth - 1 - reduction, ply + 1)
        if score > alpha and not first and beta - alpha > 1 and depth > 1:
            score = self.after_move(alpha, alpha + 1, depth - 1, ply + 1)
        if score > alpha:
            score = self.after_move(alpha, beta, depth - 1, ply + 1)
        unmake_move(&self.position, move, undo)
        return score

    @cython.final
    cdef int negamax(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        cdef Position* p = &self.position
        cdef Frame* frame = &self.frames[ply]
        cdef const Settings* settings = &self.settings
        cdef uint64_t key = position_hash(p) ^ self.salt
        cdef bint pv_node = beta - alpha > 1
        cdef int static_eval = -WIN
        cdef int score
        cdef Estimate estimate
        cdef TTEntry entry
        frame.layout, frame.slack = p.layout, 0

        # 1. Static eval, reverse futility pruning and razoring: too far ahead or behind for the
        # remaining depth to matter. It comes first because evaluating hides the wait for the TT.
        if not pv_node and -PROVEN < beta < PROVEN:
            estimate = self.evaluate()
            static_eval = estimate.score
            if (
                settings.reverse_futility
                and depth <= MAX_FUTILE_DEPTH << self.evaluator.guided
                and static_eval - futility_margin(settings, estimate, depth) >= beta
            ):
                return damped(settings, static_eval, beta)
            if (
                settings.razoring
                and static_eval + razoring_margin(settings, estimate, depth) <= alpha
            ):
                return damped(settings, static_eval, alpha)
            frame.slack = slack_of(settings, estimate, alpha)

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
        score = self.search_moves(alpha, beta, depth, ply, key, entry.move)

        # 11. Correction history, if the score shows on which side the static eval erred.
        if (
            settings.correction
            and static_eval != -WIN
            and not self.limits.stopped
            and (score > static_eval if score >= beta else score < static_eval)
        ):
            update_correction(self.histories, p, score - static_eval, depth)
        return score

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
                left = ranked = self.rank_the_rest(frame, failed, tried, early_moves + 1)
                continue
            else:
                taken = take_best(frame.ranked, ranked)
                move = frame.moves[taken & 65535]
                left -= 1
                if best > -PROVEN:
                    # 6. Rank pruning: the policy thinks too little of this move and the rest.
                    if ply and self.is_unlikely(frame, taken >> 16, depth, pv_node):
                        left = 0
                        continue
                    # 7. Late-move reductions.
                    reduction = self.reduction_of(frame, taken >> 16, depth, tried) - 100 * pv_node

            # 8. ABDADA: defer a move that another thread is searching. Search any other by PVS.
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
                    # 9. Beta cut-off: update the killers and the history tables.
                    entry.bound = LOWER_BOUND
                    self.update_histories(
                        move, previous, failed, min(tried, MAX_MALUS_MOVES), depth, ply
                    )
                    break
            if tried < MAX_MALUS_MOVES:
                failed[tried] = move
            tried += 1

        # 10. Store the result in the transposition table.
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

    cdef inline int rank_the_rest(
        self, Frame* frame, const Move* tried, int tries, const Move* killers
    ) noexcept nogil:
        """Rank the legal moves other than those ``tried``, which are legal, and count them."""
        cdef const Settings* settings = &self.settings
        cdef int count = generate(&self.position, frame.moves)
        cdef int32_t ranks[MAX_MOVES]
        cdef bint guided = self.evaluator.guided
        cdef int i, place
        if guided:
            self.evaluator.rank(&self.position, frame.moves, count, ranks)
            frame.usual_rank = usual_rank_of(ranks, count, settings.spread_share)
        for i in range(tries):
            place = index_of(frame.moves, count, tried[i])
            count -= 1
            frame.moves[place] = frame.moves[count]
            if guided:
                ranks[place] = ranks[count]
        rank_moves(self.histories, &self.position, frame.moves, count, frame.ranked)
        if guided:
            add_policy(
                frame.ranked, frame.moves, ranks, count, killers,
                settings.history_rank, settings.killer_rank,
            )
        return count

    cdef inline bint is_unlikely(
        self, const Frame* frame, int rank, int depth, bint pv_node
    ) noexcept nogil:
        if not (self.evaluator.guided and self.settings.rank_pruning):
            return False
        cdef int limit = most_surprise(&self.settings, depth, frame.slack) * (1 + pv_node)
        return frame.usual_rank - rank > limit

    cdef inline int reduction_of(
        self, const Frame* frame, int rank, int depth, int tried
    ) noexcept nogil:
        """Return a move's reduction in hundredths of a ply, with a half that rounds it."""
        cdef int reduction = self.reductions[depth][min(tried + 1, 63)] + 50
        if not self.evaluator.guided:
            return reduction - rank * self.settings.history_reduction // HISTORY_LIMIT
        return reduction + guided_reduction(
            &self.settings, self.logarithms[depth], frame.usual_rank - rank, frame.slack
        )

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
