"""The analyst and the review of a game, with real searches and with a scripted one."""

import pytest

from entrant import api
from entrant.base.errors import IllegalMoveError, InputError
from entrant.bots.analyst import Analyst, played
from entrant.bots.interface import Progress
from entrant.bots.review import MoveReview, accuracy, review_moves, side_summary

PRUNED_WIN = (
    r"Base+MLP;InProgress;White[27];wP;bP /wP;wA1 \wP;bM /bP;wM wA1-;bQ \bM;wQ wP-;bA1 -bM;"
    r"wA1 \bA1;bB1 bM-;wA2 wM-;bB1 bP-;wA2 bB1\;bQ bM\;wQ wM/;bA2 /bQ;wA3 \wP;bA2 wQ-;wA3 bQ\;"
    r"bB2 bA2/;wA1 bB2-;bA1 bA2-;wA1 bB2/;bA1 wA3\;wB1 wA2\;bA3 \bM;wB1 wA2;bG1 bA2\;wB1 bB1;"
    r"bA3 wA2-;wL \wQ;bG1 wL-;wG1 \wP;bS1 \bM;wL bA2\;bS1 \wG1;wB1 bP;bA1 bG1/;wB1 bM;bB2 bA2;"
    r"wB1 bQ;bB2 wQ;wA3 bS1/;bB2 wM;wB2 /wB1;bA3 wA3-;wA3 \bA3;bS1 -wA3;wS1 wB2-;bL /bS1;"
    r"wA2 wB1-;bB1 \bM"
)


def analyst(game="gomoku", **limit):
    return Analyst(lambda: api.make_bot(game, hash_mb=1), **(limit or {"nodes": 2000}))


class Tree:
    """A game in which both sides always choose between a, b and c."""

    over, winner = False, None

    def __init__(self, history=()):
        self.history = list(history)

    ply = property(lambda self: len(self.history))
    to_move = property(lambda self: self.ply % 2)

    def copy(self):
        return Tree(self.history)

    def play(self, move):
        self.history.append(move)

    def legal_moves(self):
        return list("abc")

    def canonical(self, move):
        return move.lower()


def scripted(seen, moves):
    """Review under a search that sees these win rates after these moves, and otherwise 0.5."""

    class Search:
        def best_lines(self, board, turn):
            here = "".join(board.history).lower()
            rate, move = max(
                ((seen.get(here + move, 0.5), move) for move in turn.moves or "abc"),
                key=lambda pair: pair[0],
            )
            win_in = {0: -4, 1: 7}.get(rate, 0)
            return [Progress(1, 0, [move, "c"], 1, win_rate=rate, win_in=win_in)]

    return list(review_moves(Analyst(Search, nodes=1), Tree(), moves))[::-1]


@pytest.mark.parametrize(
    ("reply", "mark"), [(0.54, None), (0.55, "inaccuracy"), (0.6, "mistake"), (0.7, "blunder")]
)
def test_the_mark_follows_the_win_rate_lost(reply, mark):
    (move,) = scripted({"ba": reply}, "b")
    assert (move.win_rate, move.loss, move.mark) == (0.5, round(reply - 0.5, 4), mark)
    assert move.best == "a"


def test_the_searchs_own_choice_is_a_blunder_if_the_game_refutes_it():
    (move,) = scripted({"a": 0.6, "ab": 0.9}, "a")
    assert (move.best, move.loss, move.mark) == ("b", 0.4, "blunder")


def test_a_better_move_that_fails_in_the_same_way_is_not_given():
    (move,) = scripted({"a": 0.6, "aa": 0.9, "b": 0.55, "ba": 0.9}, "a")
    assert (move.best, move.win_rate) == ("c", 0.5)


def test_a_loss_is_charged_to_the_last_move_that_had_a_choice():
    doomed = {f"aa{move}a": 0.9 for move in "abc"}
    first, second, third = scripted(doomed, "aaa")
    assert [first.mark, second.mark, third.mark] == ["blunder", None, None]
    assert (second.win_rate, third.win_rate) == (0.9, 0.1)


def test_a_move_that_proves_better_than_the_searchs_choice_is_the_best():
    (move,) = scripted({f"c{reply}": 0.2 for reply in "abc"}, "c")
    assert (move.best, move.win_rate, move.loss) == ("c", 0.8, 0)


def test_a_position_is_proven_lost_only_if_every_move_is():
    (move,) = scripted({"a": 0.02, "b": 0.01, "c": 0.01, "aa": 1, "ba": 0.99}, "a")
    assert (move.played_win_in, move.win_in, move.best, move.mark) == (-8, 0, "b", "inaccuracy")


def test_the_best_move_is_never_marked(monkeypatch):
    monkeypatch.setattr("entrant.bots.review.MAX_TRIED_MOVES", 0)
    (move,) = scripted({"aa": 1}, "a")
    assert (move.best, move.mark, move.win_in) == ("a", None, 0)


def test_a_defence_that_the_search_does_not_like_is_found(monkeypatch):
    monkeypatch.setattr("entrant.bots.review.MAX_TRIED_MOVES", 1)
    (move,) = scripted({"a": 0.7, "b": 0.6, "c": 0.1, "aa": 1, "ba": 1}, "a")
    assert (move.best, move.mark) == ("c", "blunder")


def test_a_short_win_that_a_small_search_prunes_is_found():
    board = api.new_game("hive", position=PRUNED_WIN)
    best, other = analyst("hive", nodes=3000).best_lines(board, 2)
    assert (best.win_in, len(best.line), other.rank) == (3, 3, 1)
    for move in best.line:
        board.play(move)
    assert board.winner == 0


def test_a_forced_loss_is_a_grade_worse():
    poor = dict.fromkeys("abc", 0.07)
    assert scripted(poor | {"aa": 0.9999, "ba": 0.93}, "a")[0].mark == "inaccuracy"
    assert scripted(poor | {"aa": 1, "ba": 0.93}, "a")[0].mark == "mistake"


def test_a_missed_win_that_also_loses_is_a_blunder():
    assert scripted({"a": 1}, "b")[0].mark == "missed win"
    assert scripted({"a": 1, "ba": 1}, "b")[0].mark == "blunder"


def test_the_searchs_move_is_known_in_any_spelling():
    (move,) = scripted({"a": 0.6, "aa": 0.42}, "A")
    assert (move.played, move.best, move.line[0], move.loss) == ("A", "A", "A", 0)


@pytest.mark.parametrize("moves", ["ab", "Ab"])
def test_a_proven_win_is_not_missed_because_the_next_search_sees_less(moves):
    win, defence = scripted({"a": 1, "b": 1, "aba": 0.9}, moves)
    assert (win.best, win.mark, win.played_win_in) == (moves[0], None, 7)
    assert defence.mark is None


def test_another_winning_move_is_no_missed_win():
    (move,) = scripted({"a": 1, "b": 1}, "b")
    assert (move.mark, move.loss, move.played_win_in) == (None, 0, 7)


def test_no_move_is_marked_if_none_was_found_to_be_better(monkeypatch):
    monkeypatch.setattr("entrant.bots.review.MAX_TRIED_MOVES", 1)
    monkeypatch.setattr("entrant.bots.review.merit", lambda it: (it.win_rate, it.line[0] < "b"))
    (move,) = scripted({f"{move}a": 1 for move in "abc"}, "b")
    assert (move.best, move.loss, move.mark) == ("a", 0, None)


def test_a_slower_win_is_no_mistake():
    board = api.new_game("gomoku", position="h8a1i8a3j8a5k8a7")
    (move,) = review_moves(analyst(), board, ["o15"])
    assert (move.mark, move.loss, move.win_in, move.played_win_in) == (None, 0, 1, 3)


def test_passing_over_a_five_is_a_missed_win():
    board = api.new_game("gomoku", position="h8g8i8a1j8a5k8o1")
    (move,) = review_moves(analyst(), board, ["o15"])
    assert (move.mark, move.best, move.line) == ("missed win", "11,7", ["11,7"])


def test_a_forbidden_point_is_a_blunder():
    board = api.new_game("gomoku", variant="renju", position="h8a1i8a3j9a5j10a7")
    (move,) = review_moves(analyst(), board, ["j8"])
    assert (move.played_win_in, move.mark) == (-1, "blunder")


def test_only_the_blocks_hold_against_an_open_three():
    board = api.new_game("gomoku", position="h8a1i8a5j8")
    holding = analyst(nodes=80_000).holding_moves(board)
    assert {line.line[0] for line in holding} <= {"6,7", "10,7"}
    board = api.new_game("gomoku", position="h8h9i8i9j8")
    holding = analyst(nodes=80_000).holding_moves(board)
    assert {line.line[0] for line in holding} == {"6,7", "10,7"}
    assert [line.rank for line in holding] == [0, 1]
    assert holding[0].win_rate >= holding[1].win_rate


@pytest.mark.parametrize("limit", [{"depth": 1}, {"seconds": 0.001}, {"nodes": 1}])
def test_every_move_is_tried_under_any_limit(limit):
    board = api.new_game("hive")
    assert len(analyst("hive", **limit).holding_moves(board)) == len(board.legal_moves())


def test_a_cut_ends_the_review_with_no_hasty_verdict():
    cut = analyst()
    reviews = review_moves(cut, api.new_game("gomoku"), ["h8", "h9", "i8"])
    assert next(reviews).ply == 3
    cut.cut(0)
    assert list(reviews) == []


def test_what_cannot_be_analysed_is_refused():
    board = api.new_game("gomoku", position="h8a1i8a3j8a5k8a7")
    with pytest.raises(IllegalMoveError, match="game is over"):
        analyst().best_lines(played(board, "l8"))
    with pytest.raises(InputError, match="cannot analyse"):
        Analyst(lambda: api.make_bot("gomoku", "random")).best_lines(board)


def test_accuracy_halves_with_each_loss_and_leaves_out_a_set_opening():
    perfect = MoveReview(1, "a", "a", 0.5, 0.0, None, ["a"])
    poor = perfect._replace(loss=0.15, mark="mistake")
    moves = [perfect, poor, poor._replace(opening=True), poor._replace(seat=1)]
    assert accuracy([]) is None
    assert side_summary(moves, 0) == {
        "moves": 2,
        "accuracy": 0.75,
        "mean_loss": 0.075,
        "marks": {"inaccuracy": 0, "mistake": 1, "blunder": 0, "missed win": 0},
    }
