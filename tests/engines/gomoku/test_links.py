from math import prod
from random import Random

import numpy as np
import pytest
from gomoku_games import random_game, set_up

from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.inputs import inputs_of, links_of, move_code, replay_linked_inputs
from entrant.engines.gomoku.links import CELL_LINKS, LINK_SHAPE, outline_sorts
from entrant.engines.gomoku.notation import mirrored, parse_point, split_points

OWN_ROW = 8


def links_by_point(board):
    """Each link as its point, its side, and its role, sorts, enemy's grade and step."""
    points, outlines, found = list(inputs_of(board)[1]), outline_sorts(), []
    for record, row in links_of(board):
        side, role, outline, grade, step = map(int, np.unravel_index(row, (2, *LINK_SHAPE)))
        found.append((points[record], side, role, outlines[outline], grade, step))
    return found


def points(text):
    return {parse_point(each) for each in split_points(text)}


def test_a_crossing_tells_the_cells_that_would_prepare_a_four_three():
    # At h8, black makes a closed four along the row, and an open two along the column.
    board = set_up("e8f8g8 h10", "d8 a1a15o1")
    sent = [link for link in links_by_point(board) if link[3] == (5, 2, 0, 0)]
    steps = {step: {link[0] for link in sent if link[5] == step} for step in range(9)}
    assert {link[1:3] for link in sent} == {(0, 0)}
    assert steps[2] | steps[3] >= points("h7h9h11") and points("h6h12") <= steps[1]
    assert points("i8") <= steps[7] and points("h8") <= steps[OWN_ROW]


def test_a_line_that_nothing_crosses_sends_no_link():
    board = Board(size=15)
    board.set_up([((7, 7), 0)], 1)
    links = links_by_point(board)
    assert len(links) == 32 and {link[1:] for link in links} == {
        (1, 0, (sort, 0, 0, 0), 0, OWN_ROW) for sort in (1, 2)
    }


def test_the_empty_board_has_no_links():
    assert links_of(Board()) == []


@pytest.mark.parametrize("rule", RULES)
def test_links_turn_with_the_board(rule):
    board = random_game(Random(rule), (11, 11), rule, 30)
    links = links_by_point(board)
    assert sum(link[5] != OWN_ROW for link in links) > 50
    for symmetry in range(8):
        image = Board(size=11, rule=rule)
        stones = [(mirrored(point, (11, 11), symmetry), colour) for point, colour in board.stones]
        image.set_up(stones, board.to_move)
        turned = [(mirrored(point, (11, 11), symmetry), *rest) for point, *rest in links]
        assert sorted(links_by_point(image)) == sorted(turned)


def test_a_replayed_game_gives_the_boards_own_links():
    board = random_game(Random(4), (15, 15), "renju", 20)
    moves = np.array([move_code(point) for point, _ in board.stones], np.uint16)
    facts = np.array([[ply, RULES.index("renju"), 15, 0] for ply in range(20)], np.uint16)
    records, headers = np.zeros((450, 16), np.uint16), np.zeros((2, 3), np.uint16)
    links, picks = np.zeros((450 * CELL_LINKS, 2), np.int32), np.array([9, 19])
    _, count = replay_linked_inputs(moves, facts, picks, records, headers, links)
    board.undo()
    last = links[:count][links[:count, 0] >= headers[0, 2]] - [headers[0, 2], 0]
    assert list(map(tuple, last.tolist())) == links_of(board)
    assert 0 <= last[:, 1].min() < prod(LINK_SHAPE) < last[:, 1].max() < 2 * prod(LINK_SHAPE)
    with pytest.raises(ValueError, match="do not fit"):
        replay_linked_inputs(moves, facts, picks, records, headers, links[1:])
