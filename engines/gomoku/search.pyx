"""One thread's alpha-beta search. The threads of a Lazy SMP search share only the hash table."""

cimport cython
from libc.math cimport log
from libc.stdint cimport UINT64_MAX, int32_t, uint8_t, uint64_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy, memset

from entrant.engines.core.clock cimport Deadline, Meter, spend_node, start_meter
from entrant.engines.core.platform cimport prefetch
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
from entrant.engines.gomoku.board cimport Board, spell_cell
from entrant.engines.gomoku.evaluator cimport POLICY_UNIT, PROVEN, WIN, Evaluator
from entrant.engines.gomoku.memory cimport Memory, likely_error, note_cutoff, note_error
from entrant.engines.gomoku.position cimport (
    FOUR_THREES,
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
from entrant.engines.gomoku.recent cimport Recent, is_remote, recent_moves
from entrant.engines.gomoku.renju cimport is_forbidden
from entrant.engines.gomoku.shapes cimport EMPTY, FIVE, FOUR, THREE
from entrant.engines.gomoku.threats cimport (
    MAX_FORCED_PLIES,
    UNFORCED,
    faces_five,
    forced_replies,
    index_of,
    open_cells,
    verdict,
)

cdef enum:
    PLY = 16  # depths are in sixteenths of a move
    TABLE_STEP = 4  # and in the table, in quarters
    DEEPEST = 60
    MAX_PLY = 128
    MAX_PUNISHED = 16
    UNEVALUATED = WIN
    SLACK_UNIT = 200
    CLOCK_STRIDE = 256
    CELL_BITS = 11  # a ranked move is its rank, then its cell
    MAX_THREAT_DEPTH = 30

MAX_DEPTH = DEEPEST

# docs/gomoku-search.md explains each setting.
cdef struct Settings:
    int futility
    int razoring
    int threat_margin
    int late_pruning
    int rank_pruning
    int late_reduction
    int rank_reduction
    int slack_reduction
    int idle_four_reduction
    int idle_four_rank
    int defence_cost
    int attack_cost
    int history
    int counter_rank
    int correction
    int aspiration
    int leaf_fours
    int threat_share

cdef struct Frame:
    int evaluation  # or UNEVALUATED
    int line_length
    Move line[MAX_PLY + 2]
    int32_t ranked[<int>MAX_MOVES]


cdef inline int to_table(int score, int ply) noexcept nogil:
    """The table counts a win's length from its own position, the search from the root."""
    if abs(score) < PROVEN:
        return score
    return score + ply if score > 0 else score - ply


cdef inline bint bounds(const Entry* entry, int score, int guess) noexcept nogil:
    """Whether the entry's score is surely nearer the truth than a guess is."""
    return entry.bound & (LOWER_BOUND if score > guess else UPPER_BOUND) != 0


cdef inline int32_t take_best(int32_t* ranked, int count) noexcept nogil:
    cdef int32_t best = ranked[0]
    cdef int i
    for i in range(1, count):
        best = max(best, ranked[i])
    i = 0
    while ranked[i] != best:
        i += 1
    ranked[i] = ranked[count - 1]
    return best


@cython.final
cdef class Searcher:
    """Iterative deepening is the caller's: it asks for one depth of one line at a time."""

    cdef TranspositionTable hashes
    cdef Evaluator evaluator
    cdef Deadline deadline
    cdef Settings settings
    cdef Position* position
    cdef Meter meter
    cdef Prover prover
    cdef uint64_t threat_nodes
    cdef int threat_depth
    cdef Move choices[<int>MAX_MOVES]
    cdef int choice_count
    cdef int first_choice  # those before it lead better lines
    cdef int root_score
    cdef float logarithms[64]
    cdef Memory memories[2]
    cdef Frame frames[MAX_PLY + 2]

    def __cinit__(self, TranspositionTable hashes not None, Evaluator evaluator not None, dict settings):
        self.position = new_position()
        self.hashes = hashes
        self.evaluator = evaluator
        self.settings = settings
        self.frames[0].evaluation = UNEVALUATED
        self.prover = Prover(self.position, &self.meter, &hashes.table, 0, NO_MOVE, False)
        for i in range(1, 64):
            self.logarithms[i] = log(i)

    def __dealloc__(self):
        free(self.position)

    def clear(self):
        """Forget what earlier searches have taught."""
        memset(self.memories, 0, sizeof(self.memories))

    def clear_count(self):
        self.meter.nodes = 0

    @property
    def nodes(self):
        """Moves made since ``start``."""
        return self.meter.nodes

    @property
    def spent(self):
        """Whether the deadline or the limit on nodes has ended the search."""
        return self.meter.spent

    def start(self, Board board not None, Deadline deadline not None, uint64_t nodes=0):
        """Set up the root. Return its number of moves, and a score and line without search."""
        cdef Frame* root = self.frames
        cdef Move win = board.winning_choice()
        cdef int i
        self.choice_count = board.choices(False, self.choices)
        copy_position(self.position, board.position)
        self.deadline = deadline
        start_meter(&self.meter, deadline, nodes or UINT64_MAX, CLOCK_STRIDE)
        self.threat_nodes = self.threat_depth = self.first_choice = 0
        self.rank(self.choices, self.choice_count, root.ranked)
        for i in range(self.choice_count):
            self.choices[i] = take_best(root.ranked, self.choice_count - i) % (1 << CELL_BITS)
        if win == NO_MOVE:
            self.lead_with(self.choices[0], self.evaluator.score(self.position))
        else:
            self.lead_with(win, WIN - verdict(self.position))
        return self.choice_count, self.root_score, self.line()

    def deepen(self, int depth, int rank, int guess):
        """The score and line of the best move after the ``rank`` best; None if a limit came first.

        Those must have been searched just before. ``guess`` is this line's last score.
        """
        cdef Window window = window_round(guess, self.settings.aspiration, depth, WIN, PROVEN)
        cdef int score
        if self.deadline is None or not 0 <= rank < self.choice_count or not 0 < depth <= DEEPEST:
            raise ValueError("there is no such line or depth")
        self.first_choice = rank
        self.frames[0].line_length = 0
        with nogil:
            while True:
                score = self.search_moves(
                    window.alpha, window.beta, depth * PLY, 0, self.choices[rank]
                )
                if self.meter.spent or not widened(&window, score, 2):
                    break
        return (self.root_score, self.line()) if self.frames[0].line_length else None

    def prove(self, uint64_t least_nodes=0):
        """Go on with the search by threats, for its share of the nodes. Return a win, or None."""
        cdef uint64_t due = least_nodes + self.meter.nodes * self.settings.threat_share // 100
        cdef Meter meter = self.meter
        cdef int plies = 0
        if self.deadline is None or due <= self.threat_nodes or verdict(self.position):
            return None
        meter.max_nodes = min(meter.max_nodes, meter.nodes + due - self.threat_nodes)
        self.prover.meter = &meter
        with nogil:
            while not plies and not meter.spent and self.threat_depth <= MAX_THREAT_DEPTH:
                plies = win_by_threats(&self.prover, self.threat_depth)
                if not plies and not meter.spent:
                    self.threat_depth += 1 if self.prover.cut_short else <int>MAX_THREAT_DEPTH
        self.prover.meter = &self.meter
        self.threat_nodes += meter.nodes - self.meter.nodes
        self.meter.nodes = meter.nodes
        if not plies or index_of(self.choices, self.choice_count, self.prover.move) == (
            self.choice_count
        ):
            return None
        self.first_choice = 0
        self.lead_with(self.prover.move, WIN - plies)
        return self.root_score, self.line()

    cdef list line(self):
        return [spell_cell(cell) for cell in self.frames[0].line[:self.frames[0].line_length]]

    cdef void lead_with(self, Move move, int score) noexcept nogil:
        self.frames[1].line_length = 0
        self.extend_line(move, score, 0)

    cdef inline void extend_line(self, Move move, int score, int ply) noexcept nogil:
        """At the root this takes effect at once, so an unfinished depth still improves the move."""
        cdef Frame* frame = &self.frames[ply]
        cdef int i
        frame.line[0] = move
        memcpy(frame.line + 1, frame[1].line, frame[1].line_length * sizeof(Move))
        frame.line_length = frame[1].line_length + 1
        if ply == 0:
            self.root_score = score
            i = index_of(self.choices, self.choice_count, move)
            while self.first_choice < i < self.choice_count:
                self.choices[i], self.choices[i - 1] = self.choices[i - 1], move
                i -= 1

    cdef int negamax(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        cdef Position* p = self.position
        cdef const Settings* settings = &self.settings
        cdef bint principal = beta - alpha > 1
        cdef int plies = verdict(p)
        cdef int standing, score = 0
        cdef Entry entry
        self.frames[ply].line_length = 0
        if plies:
            return WIN - ply - plies if plies > 0 else ply - plies - WIN
        if is_full(p):
            return 0
        if ply >= MAX_PLY:
            return self.evaluator.score(p)
        if faces_five(p):
            return self.block(alpha, beta, depth, ply)
        if depth <= 0:
            return self.settle(self.evaluate(ply), beta, ply)
        if alpha >= WIN - ply - 3:  # a faster win is known
            return alpha

        if not probe(&self.hashes.table, position_hash(p), &entry):
            entry = Entry(NO_MOVE, 0, 0, 0)
        else:
            score = to_table(entry.score, -ply)
            if (
                not principal
                and entry.bound & (LOWER_BOUND if score >= beta else UPPER_BOUND)
                and (entry.depth >= depth // TABLE_STEP or abs(score) >= PROVEN)
            ):
                return score

        self.frames[ply].evaluation = UNEVALUATED
        if not principal and abs(beta) < PROVEN:
            standing = self.evaluate(ply)
            if abs(score) < PROVEN and bounds(&entry, score, standing):
                standing = score
            # Futility: too far ahead for the remaining depth to matter.
            score = standing - settings.futility * depth // PLY
            if tally(p, p.mover ^ 1) >> FOUR_THREES:
                score -= settings.threat_margin
            if settings.futility and score >= beta:
                return standing
            # Razoring: so far behind that only a run of fours would help.
            if settings.razoring and standing + settings.razoring * (depth + PLY) // PLY <= alpha:
                return self.settle(standing, beta, ply)
        if entry.move == NO_MOVE and depth >= 4 * PLY:
            depth -= PLY
        return self.search_moves(alpha, beta, depth, ply, entry.move)

    cdef inline int evaluate(self, int ply) noexcept nogil:
        """The frame keeps the plain evaluation. The result allows for its likely error."""
        cdef Position* p = self.position
        self.frames[ply].evaluation = self.evaluator.score(p)
        return self.frames[ply].evaluation + likely_error(
            &self.memories[p.mover], last_move(p, 0), self.settings.correction
        )

    cdef inline int settle(self, int standing, int beta, int ply) noexcept nogil:
        """A leaf's score: its evaluation, unless the mover wins by fours."""
        cdef int plies
        if standing >= beta or not tally(self.position, self.position.mover) >> FOURS:
            return standing
        plies = win_by_fours(&self.prover, self.settings.leaf_fours)
        return WIN - ply - plies if plies else standing

    cdef inline int block(self, int alpha, int beta, int depth, int ply) noexcept nogil:
        """Stop a five, which costs no depth. Only caro has more than one way."""
        cdef Position* p = self.position
        cdef Move blocks[16]
        cdef int best = ply + 2 - WIN
        cdef int i, score
        for i in range(forced_replies(p, blocks)):
            if best >= beta or is_forbidden(p, blocks[i], p.mover):
                continue
            if not spend_node(&self.meter):
                return 0
            make_move(p, blocks[i])
            score = -self.negamax(-beta, -max(alpha, best), depth, ply + 1)
            unmake_move(p)
            if score > best:
                best = score
                self.extend_line(blocks[i], score, ply)
        return best

    cdef inline void rank(self, const Move* moves, int count, int32_t* ranked) noexcept nogil:
        cdef const Memory* memory = &self.memories[self.position.mover]
        cdef Move counter = memory.counters[last_move(self.position, 0)]
        cdef const uint8_t* threats = self.position.threats[self.position.mover]
        cdef Recent recent = recent_moves(self.position)
        cdef int weight = self.settings.history
        cdef int i
        self.evaluator.rank(self.position, moves, count, ranked)
        for i in range(count):
            if threats[moves[i]] == FOUR and is_remote(&recent, moves[i]):
                ranked[i] -= self.settings.idle_four_rank
            if moves[i] == counter:
                ranked[i] += self.settings.counter_rank
            ranked[i] += memory.history[moves[i]] * weight >> 13
            ranked[i] = (ranked[i] + (1 << 19)) << CELL_BITS | moves[i]

    cdef int generate(self, int ply, bint* forced) noexcept nogil:
        """Rank the moves in the ply's frame, and count them."""
        cdef Move moves[<int>MAX_MOVES]
        cdef int count = forced_replies(self.position, moves)
        forced[0] = count != UNFORCED
        if ply == 0:
            count = self.choice_count - self.first_choice
            memcpy(moves, self.choices + self.first_choice, count * sizeof(Move))
        elif count == UNFORCED:
            count = open_cells(self.position, False, moves)
        self.rank(moves, count, self.frames[ply].ranked)
        return count

    cdef inline int try_move(
        self, Move move, int alpha, int beta, int depth, int reduction, bint first, int ply
    ) noexcept nogil:
        """Search a move with the narrowest window and least depth that can dismiss it."""
        cdef Position* p = self.position
        cdef int threat = p.threats[p.mover][move]
        cdef int score = alpha + 1
        if ply == 0 and (threat == FIVE or is_forbidden(p, move, p.mover)):
            self.frames[1].line_length = 0
            return WIN - 1 if threat == FIVE else 1 - WIN
        if tally(p, p.mover ^ 1) >> FOUR_THREES:
            depth -= max(self.settings.defence_cost, 1)
        else:
            depth -= max(self.settings.attack_cost, 1) if threat >= THREE else <int>PLY
        prefetch(bucket_of(&self.hashes.table, hash_after(p, move)))
        make_move(p, move)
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

    cdef inline int reduction_for(
        self, Move move, int depth, int tried, int gap, int slack
    ) noexcept nogil:
        """``gap`` is how far its rank is below the best; ``slack``, the evaluation below alpha."""
        cdef const Settings* settings = &self.settings
        cdef float scale = self.logarithms[min(depth // PLY + 1, 63)] * PLY / 100
        cdef int reduction = <int>(scale * (
            settings.late_reduction * self.logarithms[min(tried + 1, 63)]
            + settings.rank_reduction * gap / <float>POLICY_UNIT
        ))
        if self.position.threats[self.position.mover][move] == FOUR:
            reduction += settings.idle_four_reduction
        slack = max(-SLACK_UNIT, min(slack, 2 * SLACK_UNIT))
        return reduction + settings.slack_reduction * slack // SLACK_UNIT

    cdef int search_moves(self, int alpha, int beta, int depth, int ply, Move move) noexcept nogil:
        """``move`` is tried before any is generated, if it is a move here."""
        cdef Position* p = self.position
        cdef const Settings* settings = &self.settings
        cdef Memory* memory = &self.memories[p.mover]
        cdef Move last = last_move(p, 0)
        cdef int32_t* ranked = self.frames[ply].ranked
        cdef bint principal = beta - alpha > 1
        cdef bint forced = False
        cdef Move failed[MAX_PUNISHED]
        cdef Move hashed = move if p.contents[move] == EMPTY else <Move>NO_MOVE
        cdef Entry entry = Entry(hashed, 0, min(depth // TABLE_STEP, 255), UPPER_BOUND)
        cdef int most = 2 + settings.late_pruning * depth // (10 * PLY)
        cdef int widest = settings.rank_pruning * (depth + 2 * PLY) // PLY
        cdef int evaluation = self.frames[ply].evaluation
        cdef int slack = 0 if evaluation == UNEVALUATED else alpha - evaluation
        cdef int left = -1, tried = 0, best = -WIN, top = 0, gap = 0
        cdef int score, reduction
        cdef int32_t taken
        move = hashed
        while True:
            if move != NO_MOVE and (ply == 0 or not is_forbidden(p, move, p.mover)):
                if not spend_node(&self.meter):
                    return 0
                reduction = 0
                if tried and best > -PROVEN:
                    reduction = self.reduction_for(move, depth, tried, gap, slack)
                    reduction = min(reduction - principal * PLY, depth - 2 * PLY)
                score = self.try_move(move, alpha, beta, depth, reduction, tried == 0, ply)
                if self.meter.spent:
                    return 0
                best = max(best, score)
                if score > alpha:
                    alpha = score
                    entry.move = move
                    entry.bound = EXACT
                    if principal or ply == 0:
                        self.extend_line(move, score, ply)
                    if score >= beta:
                        entry.bound = LOWER_BOUND
                        note_cutoff(memory, last, move, failed, min(tried, MAX_PUNISHED), 8 * depth)
                        break
                if tried < MAX_PUNISHED:
                    failed[tried] = move
                tried += 1
            if left < 0:
                left = self.generate(ply, &forced)
            if left == 0:
                break
            taken = take_best(ranked, left)
            left -= 1
            top = max(top, taken >> CELL_BITS)
            gap = top - (taken >> CELL_BITS)
            move = taken & ((1 << CELL_BITS) - 1)
            # Nothing is pruned while every move so far loses, so that a loss is a proof.
            if move == hashed:
                move = NO_MOVE
            elif ply and best > -PROVEN and (
                (settings.late_pruning and tried >= most << principal)
                or (settings.rank_pruning and gap > widest << principal)
            ):
                break

        if ply == 0:
            return best
        if forced:  # the moves left out lose within this many plies
            best = max(best, ply + MAX_FORCED_PLIES - WIN)
        elif best == -WIN:  # no move is near enough
            best = 0
        if evaluation != UNEVALUATED and abs(best) < PROVEN and bounds(&entry, best, evaluation):
            note_error(memory, last, best - evaluation, depth // PLY)
        entry.score = to_table(best, ply)
        store(&self.hashes.table, position_hash(p), entry)
        return best
