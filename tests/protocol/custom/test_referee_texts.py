import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entrant.base.errors import InputError
from entrant.protocol.custom.command import completed, filled
from entrant.protocol.custom.verdict import read_verdict


@pytest.mark.parametrize(
    ("template", "command"),
    [
        ("r {seed} {players}", ["r", "7", "a b", "{p1}; $(x)"]),
        ("r {SEED} {PLAYERS}", ["r", "7", "a b", "{p1}; $(x)"]),
        ("r -p2 {p2} --p1={p1}", ["r", "-p2", "{p1}; $(x)", "--p1=a b"]),
        ("r bots/%ALL_PLAYERS%.exe", ["r", "bots/a b.exe", "bots/{p1}; $(x).exe"]),
        ("r %P2% %P1%", ["r", "{p1}; $(x)", "a b"]),
        ("r", ["r", "-p1", "a b", "-p2", "{p1}; $(x)", "-d", "seed=7"]),
        ("r -seed {seed}", ["r", "-seed", "7", "-p1", "a b", "-p2", "{p1}; $(x)"]),
    ],
)
def test_each_player_is_one_argument_and_is_not_filled_in_again(template, command):
    assert filled(completed(template.split(), 2), ["a b", "{p1}; $(x)"], {"seed": "7"}) == command


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("r {p1}", "lacks {p2}"),
        ("r {p1} {p2} {p3}", "has {p3}"),
        ("r {p0} {p1}", "has {p0}"),
        ("r {player}", "not a placeholder"),
        ("r %DIR%/%P1% %DIR%/%P2%", "not a placeholder"),
        ("r {players} | tail", "needs a shell"),
    ],
)
def test_a_faulty_command_is_refused(template, cause):
    with pytest.raises(InputError, match=cause):
        completed(template.split(), 2)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ('noise\n{"ranks": [1, 0]}\r\n\n', [0, 1]),
        ('{\n "scores": [-1, -2.5]\n}', [1, 0]),
        ('{"ranks": [0, 0], "scores": [9, 1]}', [0.5, 0.5]),
        ('{"ranks": [0, 1], "errors": [1, 0]}', [0, 1]),
        ('{"ranks": [2, 0, 0, 3], "errors": [0, 0, 0, "crashed"]}', [1 / 3, 5 / 6, 5 / 6, 0]),
        ('[{"ranks": [0, 1]}, {"ranks": [1, 0]}, {"ranks": [1, 0]}]', [0, 1]),
    ],
)
def test_points(text, points):
    assert read_verdict(text.split("\n"), len(points)).points() == pytest.approx(points)


@pytest.mark.parametrize(
    "text",
    [
        *("", "1\n0", "[]", "[0, 1]", '{"winner": 0}', '{"ranks": [0, 1]}\nbye', "[" * 9999),
        *('{"ranks": [0]}', '{"ranks": [0, null]}', '{"ranks": [true, false]}'),
        *('{"scores": [NaN, 1]}', '{"scores": [1e999, 1]}', '{"ranks": [0, 1], "errors": [1]}'),
    ],
)
def test_nonsense_is_no_result(text):
    with pytest.raises(InputError):
        read_verdict(text.split("\n"), 2)


def test_the_figures_of_psyleague_and_cgarena_and_plain_ones():
    result = {
        "ranks": [0, 1],
        "map": "maze",
        "nodes": [5, 7],
        "test_data": {"width": 12},
        "player_data": [{"depth": "3"}, {"name": "text"}],
        "attributes": [
            {"name": "kind", "player": None, "turn": None, "value": "wet"},
            {"name": "sims", "player": 0, "turn": None, "value": "1.5"},
            {"name": "sims", "player": 1, "turn": 4, "value": "9"},
        ],
    }
    verdict = read_verdict([json.dumps(result)], 2)
    assert verdict.traits == {"map": "maze", "width": "12", "kind": "wet"}
    assert verdict.figures == {"nodes": [5, 7], "depth": [3, None], "sims": [1.5, None]}


def test_the_scores_of_a_jar():
    verdict = read_verdict(["League level: 4.", "0", "-1", "seed=5", ""], 2, plain_scores=True)
    assert verdict[:4] == ([0, -1], [False, True], [0, -1], {"seed": "5"})
    for lines in ["null", "null"], ["3", "Exception", "4"]:
        with pytest.raises(InputError, match="neither JSON nor 2 scores"):
            read_verdict(lines, 2, plain_scores=True)


KEYS = st.sampled_from(["scores", "errors", "attributes", "name", "player", "value", "x"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=50)
@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_json_is_refused_or_shares_out_one_point(fields):
    try:
        verdict = read_verdict([json.dumps({"ranks": [0, 1], **fields})], 2)
    except InputError:
        return
    assert sum(verdict.points()) == 1
    json.dumps(verdict, allow_nan=False)


@pytest.mark.parametrize("lack", ["null", "-Infinity", "NaN"])
@pytest.mark.parametrize(("key", "points"), [("scores", [1, 0, 0.5]), ("ranks", [0.5, 0, 1])])
def test_a_seat_that_failed_needs_no_number(key, points, lack):
    verdict = read_verdict([f'{{"{key}": [1, {lack}, 0], "errors": [0, 1, 0]}}'], 3)
    assert (verdict.points(), verdict.scores) == (points, None)
    with pytest.raises(InputError, match="not a list of 3 numbers"):
        read_verdict([f'{{"{key}": [1, {lack}, 0], "errors": [1, 0, 0]}}'], 3)


def test_the_result_may_follow_a_progress_bar():
    assert read_verdict(['turn 1\rturn 2\r{"ranks": [1, 0]}\r'], 2).points() == [0, 1]
