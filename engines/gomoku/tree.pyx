"""Monte Carlo tree search by PUCT, which keeps its tree from move to move."""

cimport cython
from libc.math cimport expf, sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from entrant.engines.core.clock cimport Deadline, SearchLimits, count_node, start_limits
from entrant.engines.gomoku.board cimport Board, spell_cell
from entrant.engines.gomoku.policy_value cimport PolicyValue
from entrant.engines.gomoku.position cimport (
    MAX_MOVES,
    NO_MOVE,
    Move,
    Position,
    cell_at,
    copy_position,
    is_full,
    make_move,
    new_position,
    unmake_move,
)
from entrant.engines.gomoku.shapes cimport BLACK_STONE
from entrant.engines.gomoku.threats cimport (
    UNFORCED,
    allowed_only,
    forced_replies,
    index_of,
    open_cells,
    quick_win_check,
)

from entrant.base.errors import InputError
from entrant.engines.gomoku.notation import parse_point

cdef enum:
    MAX_VISITS = 2_000_000_000

cdef struct Node:
    uint32_t first_child
    uint32_t visits
    float prior
    float mean  # for the side that made the move
    uint16_t children
    Move move


@cython.final
cdef class Tree:
    """A search tree, whose priors and values come from the policy-value net ``guide``.

    Half of ``megabytes`` holds the tree, and the other half takes the subtree that is reused.
    ``exploration`` is the constant of PUCT. ``caution`` is the FPU (first-play urgency) reduction:
    how much worse than its parent an unvisited move is taken to be.
    """

    cdef PolicyValue net
    cdef Position* position
    cdef Node* nodes  # the root is the first
    cdef Node* spare
    cdef uint32_t used
    cdef uint32_t capacity
    cdef float exploration
    cdef float fpu_reduction
    cdef uint64_t random

    def __cinit__(
        self, PolicyValue guide not None, int megabytes, float exploration, float caution
    ):
        self.net = guide
        self.exploration = exploration
        self.fpu_reduction = caution
        self.position = new_position()
        self.capacity = (<size_t>max(megabytes, 1) << 19) // sizeof(Node)
        self.nodes = <Node*>malloc(self.capacity * sizeof(Node))
        self.spare = <Node*>malloc(self.capacity * sizeof(Node))
        if self.nodes == NULL or self.spare == NULL:
            raise InputError(f"there is no memory for a tree of {megabytes} MB")

    def __dealloc__(self):
        free(self.position)
        free(self.nodes)
        free(self.spare)

    def clear(self, uint64_t seed):
        self.used = 0
        self.random = seed

    @property
    def visits(self):
        """The root's, those kept from earlier searches included."""
        return self.nodes[0].visits if self.used else 0

    def start(self, Board board not None):
        """Make this the root. Return its number of moves, and the plies to a plain win or 0."""
        cdef Move moves[<int>MAX_MOVES]
        cdef int count = board.choices(self.net.everywhere, moves)
        cdef Move win = board.winning_choice()
        cdef Node* node = self.find(board.position)
        if win != NO_MOVE:
            moves[0] = win
            count = 1
        copy_position(self.position, board.position)
        if node != NULL and self.has_children(node, moves, count):
            self.keep(node, 0)
        else:
            self.used = 1
            self.nodes[0] = Node(0, 1, 1, 0, 0, NO_MOVE)
            with nogil:
                self.nodes[0].mean = -self.expand(self.nodes, moves, count)
            self.raise_any_failure()
        return count, 0 if win == NO_MOVE else quick_win_check(self.position)

    def perturb(self, noise, float share):
        """Mix noise, such as Dirichlet noise, into the root's priors. Its numbers sum to 1."""
        cdef Node* first = self.nodes + self.nodes[0].first_child if self.used else NULL
        cdef int i
        for i in range(self.nodes[0].children if self.used else 0):
            first[i].prior += share * (noise[i] - first[i].prior)

    def grow(self, Deadline deadline not None, uint64_t simulations):
        """Run simulations, up to this many, and say how many there were."""
        cdef SearchLimits limits
        if not self.used:
            raise ValueError("the tree has no root")
        simulations = min(simulations, <uint64_t>MAX_VISITS - self.nodes[0].visits)
        start_limits(&limits, deadline, simulations, self.net.clock_stride)
        with nogil:
            while not self.net.failed and count_node(&limits):
                self.simulate()
        self.raise_any_failure()
        return limits.nodes

    def choices(self):
        """``(move, visits, mean)`` for each root move: the most visited first, then by prior."""
        cdef Node* first = self.nodes + self.nodes[0].first_child if self.used else NULL
        cdef int count = self.nodes[0].children if self.used else 0
        order = sorted([(-<double>first[i].visits, -first[i].prior, i) for i in range(count)])
        return [(spell_cell(first[i].move), first[i].visits, first[i].mean) for _, _, i in order]

    def line(self, str move not None):
        """Return a root move's PV: the move, and the most visited replies after it."""
        x, y = parse_point(move)
        cdef Node* node = self.child(self.nodes, cell_at(x, y)) if self.used else NULL
        cdef Node* first
        cdef int count, i
        line = [move]
        while node != NULL and node.children and node.visits > 1:
            first, count = self.nodes + node.first_child, node.children
            node = first
            for i in range(count):
                if first[i].visits > node.visits:
                    node = first + i
            line.append(spell_cell(node.move))
        return line

    cdef int raise_any_failure(self) except -1:
        if self.net.failed:
            self.net.failed = False
            self.used = 0
            raise self.net.failure
        return 0

    cdef Node* find(self, const Position* target) noexcept:
        """The node of a position that follows from the root's, or NULL."""
        cdef const Position* root = self.position
        cdef Node* node = self.nodes
        cdef int mover, stones
        cdef Move move
        if not self.used or target.stones < root.stones:
            return NULL
        if target.steps[root.stones].hash != root.steps[root.stones].hash:
            return NULL
        mover = root.mover
        for stones in range(root.stones + 1, target.stones + 1):
            move = target.steps[stones].cell
            node = self.child(node, move)
            if node == NULL or target.contents[move] != BLACK_STONE + mover:
                return NULL
            mover ^= 1
        return node if mover == target.mover else NULL

    cdef Node* child(self, const Node* node, Move move) noexcept:
        cdef uint32_t i
        for i in range(node.first_child, node.first_child + node.children):
            if self.nodes[i].move == move:
                return &self.nodes[i]
        return NULL

    cdef bint has_children(self, const Node* node, const Move* moves, int count) noexcept:
        cdef uint32_t i
        for i in range(node.first_child, node.first_child + node.children):
            if index_of(moves, count, self.nodes[i].move) == count:
                return False
        return node.children == count

    cdef void keep(self, const Node* root, uint32_t least_visits) noexcept nogil:
        """Make ``root`` the root, and forget what lies below nodes with fewer visits."""
        cdef Node* node = self.spare
        cdef uint32_t i, first
        node[0] = root[0]
        self.used = 1
        while node < self.spare + self.used:
            if node.visits < least_visits and node != self.spare:
                node.children = 0
            first, node.first_child = node.first_child, self.used
            for i in range(node.children):
                self.spare[self.used + i] = self.nodes[first + i]
            self.used += node.children
            node += 1
        self.nodes, self.spare = self.spare, self.nodes

    cdef float expand(self, Node* node, const Move* moves, int count) noexcept nogil:
        """Give a leaf its children, and return its value for the mover."""
        cdef float logits[<int>MAX_MOVES]
        cdef float value = self.net.predict(self.position, moves, count, logits, &self.random)
        cdef float top = logits[0], total = 0
        cdef int i
        for i in range(count):
            top = max(top, logits[i])
        for i in range(count):
            logits[i] = expf(logits[i] - top)
            total += logits[i]
        node.first_child = self.used
        node.children = count
        for i in range(count):
            self.nodes[self.used + i] = Node(0, 0, logits[i] / total, 0, 0, moves[i])
        self.used += count
        return value

    cdef float value_of_leaf(self, Node* leaf) noexcept nogil:
        cdef Position* p = self.position
        cdef Move moves[<int>MAX_MOVES]
        cdef int plies = quick_win_check(p)
        cdef int count
        cdef bint forced
        if plies or is_full(p):
            return (plies > 0) - (plies < 0)
        count = forced_replies(p, moves)
        forced = count != UNFORCED
        if not forced:
            count = open_cells(p, self.net.everywhere, moves)
        count = allowed_only(p, moves, count)
        return self.expand(leaf, moves, count) if count else -forced

    cdef inline Node* select(self, const Node* parent) noexcept nogil:
        cdef Node* best = self.nodes + parent.first_child
        cdef Node* node
        cdef float scale = self.exploration * sqrtf(parent.visits)
        cdef float first_play_urgency = -parent.mean - self.fpu_reduction
        cdef float top = -1e30, value, puct
        cdef uint32_t i
        for i in range(parent.first_child, parent.first_child + parent.children):
            node = &self.nodes[i]
            value = node.mean if node.visits else first_play_urgency
            puct = value + scale * node.prior / (1 + node.visits)
            if puct > top:
                top = puct
                best = node
        return best

    cdef void simulate(self) noexcept nogil:
        """Run one simulation: selection by PUCT, expansion of the leaf, and backup of its value."""
        cdef Node* path[<int>MAX_MOVES + 1]
        cdef uint32_t least_visits = 2
        cdef int depth = 0
        cdef float value
        if self.used + MAX_MOVES > self.capacity:
            while self.used > self.capacity // 2:
                self.keep(self.nodes, least_visits)
                least_visits *= 2
        path[0] = self.nodes
        while path[depth].children:
            path[depth + 1] = self.select(path[depth])
            depth += 1
            make_move(self.position, path[depth].move)
        value = self.value_of_leaf(path[depth])
        while depth >= 0:
            value = -value
            path[depth].visits += 1
            path[depth].mean += (value - path[depth].mean) / path[depth].visits
            if depth:
                unmake_move(self.position)
            depth -= 1
