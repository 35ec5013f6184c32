"""Games between searches, kept as bare move codes and scores: four bytes a position."""

from libc.stdint cimport uint64_t

from entrant.engines.core.rng cimport next_random, scramble
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.evaluator cimport MAX_EVALUATION
from entrant.engines.hive.movegen cimport generate, is_legal
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.position cimport MAX_MOVES, Move, mover

from entrant.base.errors import InputError
from entrant.engines.core.clock import Deadline

RANDOM_MOVE = 1 << 15  # a flag beside a move's code
UNSEARCHED = -32768  # as a score


cdef str random_move(Board board, uint64_t* random):
    cdef Move moves[MAX_MOVES]
    cdef int count = generate(&board.position, moves)
    return spell(&board.position, moves[next_random(random) % count])


cdef str spelt(Board board, Move move):
    if board.over or not is_legal(&board.position, move & 0x7FFF):
        raise InputError(f"move {board.position.ply + 1} of a game is not legal")
    return spell(&board.position, move & 0x7FFF)


def play_game(
    str game_type not None,
    sides,
    *,
    uint64_t seed,
    uint64_t nodes,
    int opening_plies,
    int max_plies,
    double exploration=0,
    start=(),
):
    cdef Board board = Board(game_type, repetition_draws=True)
    cdef uint64_t random = scramble(seed)
    cdef int score, colour
    cdef bint at_random
    deadline, moves, scores = Deadline(), [], []
    for move in start:
        board.play(spelt(board, move))
        moves.append(move | RANDOM_MOVE)
        scores.append(UNSEARCHED)
    while not board.over and board.position.ply < max_plies:
        colour, score, at_random = mover(&board.position), UNSEARCHED, True
        if board.position.ply >= opening_plies:
            searcher, evaluator, tt = sides[colour]
            tt.start_search()
            _, score, pv = searcher.search(board, evaluator, deadline, nodes=nodes, seed=random)
            if abs(score) > MAX_EVALUATION:
                moves.append(0)
                scores.append(score)
                return moves, scores, float((score > 0) != colour)
            at_random = next_random(&random) >> 11 < exploration * (1ULL << 53)
        board.play(random_move(board, &random) if at_random else pv[0])
        moves.append(board.plies[len(moves)][0] | RANDOM_MOVE * at_random)
        scores.append(score)
    return moves, scores, 0.5 if board.winner is None else float(board.winner == 0)


def search_again(str game_type not None, side, moves, scores, *, uint64_t nodes):
    cdef Board board = Board(game_type, repetition_draws=True)
    cdef Move move
    cdef int ply
    searcher, evaluator, tt = side
    deadline, moves, scores = Deadline(), list(moves), list(scores)
    for ply in range(len(moves)):
        proven = scores[ply] != UNSEARCHED and abs(scores[ply]) > MAX_EVALUATION
        if proven and ply == len(moves) - 1:  # a proof ended the game, with no move
            break
        move = moves[ply] & ~RANDOM_MOVE
        played = spelt(board, move)
        if scores[ply] != UNSEARCHED and not proven:
            tt.start_search()
            _, scores[ply], pv = searcher.search(board, evaluator, deadline, nodes=nodes)
            alone = board.canonical(pv[0]) != board.canonical(played)
            moves[ply] = move | RANDOM_MOVE * (alone or abs(scores[ply]) > MAX_EVALUATION)
        board.play(played)
    return moves, scores
