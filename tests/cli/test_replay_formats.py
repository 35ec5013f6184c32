"""``entrant replay`` decides a file's format first, and then reports that format's fault."""

import pytest

from entrant.base.errors import InputError
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_FILE_GAMES, MAX_NESTING
from entrant.base.unread import InputWarning
from entrant.protocol.sgf import decode_sgf, tokens


@pytest.mark.parametrize("name", ["file", "file.pgn", "file.hlt"])
@pytest.mark.parametrize(
    "content",
    [
        *(b"", b"\x89PNG\r\n\x1a\n\0\0\xff\xd8", b"P6\n2 1\n255\n\0\xfe\1", b"Dear all,\n"),
        *(b"[1, 2]", b'{"a": 1}', b"(;GM[3])", b"h1 { color: red }", b"1,2,3\n", b"1\n2\n3\n"),
    ],
)
def test_an_unknown_file_gets_the_list_of_formats(run, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    status, _, err = run("replay", tmp_path / name)
    assert status == 2 and err.count("\n") == 1 and err.isascii() and "PNG" not in err
    assert all(word in err for word in ("known format", ".pgn", ".psq", ".hlt", "episodes"))


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("Base+X;;;wS1", "is not a game type"),
        ('[White "a"]\n2. wS1', "line 2: expected move 1"),
        ("(;GM[27]\n; P0[1 dropb wX N 13 .])", "line 2: 'wX' is not a piece"),
        ("(;GM[4]\n;B[h8])", "line 2: 'h8' is not a point"),
        ("Piskvorky", "line 1: 'Piskvorky' gives no size"),
        ('{"ENGINE_VERSION": "1.2", ', "not valid JSON"),
    ],
)
def test_a_damaged_file_gets_its_own_formats_fault(run, tmp_path, content, fault):
    (tmp_path / "file").write_text(content)
    status, _, err = run("replay", tmp_path / "file")
    assert status == 2 and fault in err and "known format" not in err


def values(data):
    return [token.value for token in tokens(decode_sgf(data)) if token.name in ("PB", "B")]


@pytest.mark.parametrize(
    ("declared", "codec", "name"),
    [
        ("GB2312", "gbk", "王濤"),  # the second is only in the superset
        ("Shift_JIS", "cp932", "山田能"),  # its last byte is a backslash
        ("shift-jis", "cp932", "江戸ゾ"),  # and here a bracket
        ("Big5", "cp950", "許功"),
        ("windows-1251", "cp1251", "Белые"),
        ("GB2312", "utf-8-sig", "黑棋手"),  # saved again by a text editor
        ("GB2312", "utf-16", "黑棋手"),
        ("GB2312", "utf-8", "黑棋手"),  # as declared, its last byte would swallow the bracket
        ("GB2312", "gbk", "陆平"),  # which is valid UTF-8 by chance
        ("Shift JIS", "cp932", "山田能"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_sgf_is_decoded_as_it_declares(declared, codec, name):
    assert values(f"(;PB[{name}]CA[{declared}]\r\n;B[hh])".encode(codec)) == [name, "hh"]


@pytest.mark.parametrize(
    ("declared", "codec"), [("UTF-16", "utf-8"), ("unheard-of", "utf-8"), ("UTF-8", "cp1252")]
)
def test_a_character_set_that_does_not_fit_is_named(declared, codec):
    with pytest.warns(InputWarning, match=f"cannot be decoded as 'CA.{declared}.'"):
        assert values(f"(;CA[{declared}]PB[Zoë])".encode(codec)) == ["Zoë"]


def test_each_game_of_a_collection_has_its_own_character_set():
    games = [("CA[GB2312]", "gbk"), ("GM[4]", "utf-8"), ("FF[4]CA[SJIS]", "cp932")]
    data = b"".join(f"(;{head}PB[三四五];B[hh](;W[aa]))".encode(codec) for head, codec in games)
    assert values(data) == ["三四五", "hh"] * 3


@pytest.mark.parametrize(
    "make",
    [
        lambda extra: b"(;" * (MAX_NESTING + extra),
        lambda extra: b"(;C[" + b"x" * (MAX_COMMENT_CHARS + extra) + b"])",
        lambda extra: b"()" * (MAX_FILE_GAMES + 1 if extra else 9),
    ],
)
def test_the_limits_of_sgf(make):
    assert values(make(0)) == []
    with pytest.raises(InputError, match="the limit of"):
        values(make(1))
