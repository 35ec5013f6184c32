"""One thread's alpha-beta search: its root. node_loop.pxi searches the nodes below."""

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
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.corrections cimport correction_of, update_correction
from entrant.engines.hive.evaluator cimport MAX_EVALUATION, Evaluator, score_key
from entrant.engines.hive.grid cimport GRID
from entrant.engines.hive.movegen cimport generate, is_legal
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.ordering cimport (
    HISTORY_LIMIT,
    MAX_PLY,
    HistoryTables,
    add_policy,
    clear_histories,
    rank_moves,
    take_best,
    update_history,
    usual_rank_of,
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
from entrant.engines.hive.selectivity cimport (
    Settings,
    damped,
    futility_margin,
    guided_reduction,
    most_surprise,
    razoring_margin,
    slack_of,
)

cdef enum:
    SETTLING_PLIES = 4  # for which reductions can hide a faster win or a longer defence
    FIRST_PROOF_NODES = 100_000  # a proof that fails costs about a fifth of this

WIN_SCORE = WIN
MAX_DEPTH = MAX_PLY - 4
PLIES_TO_SETTLE = SETTLING_PLIES

include "node_loop.pxi"


@cython.final
cdef class Searcher(NodeLoop):
    """Searches the root. The caller deepens, or else ``search`` does."""

    cdef Deadline deadline
    cdef Move root_moves[MAX_MOVES]
    cdef int root_count
    cdef bint restricted  # to the root moves, which are then searched in their order
    cdef bint narrowed  # whether those leave out some legal move
    cdef uint64_t proof_due  # the nodes at which to try the exhaustive search
    cdef dict codes  # the legal root moves by their spelling, once they are needed

    def __init__(
        self, TranspositionTable hashes not None, dict settings not None, SharedState team=None
    ):
        cdef int depth, tried
        self.tt = hashes
        self.shared = SharedState() if team is None else team
        self.shared.threads += 1
        self.histories = &self.shared.histories
        self.settings = dict(self.settings, **settings)  # any that is left out stays 0
        for depth in range(1, MAX_PLY):
            self.logarithms[depth] = <int>(100 * log(depth))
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
            if best > -PROVEN:
                reduction = self.reductions[depth][min(tried + 1, 63)] - 50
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
