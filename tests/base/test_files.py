import gzip

import pytest

from entrant.base import files
from entrant.base.errors import InputError, quote

TEXT = "Zoë\nsecond\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        gzip.compress(TEXT.encode()),
    ],
    ids=["plain", "bom", "utf-16", "windows", "crlf", "cr", "gzip"],
)
def test_text_as_people_save_it(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert files.read_text(tmp_path / "file") == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"x" * 200, "limit"), (gzip.compress(b"x" * 9999), "limit"), (b"\x1f\x8bxx", "damaged gzip")],
    ids=["large", "large when unpacked", "damaged"],
)
def test_refusals_name_the_file(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match=f"file: .*{cause}"):
        files.read_bytes(tmp_path / "file")


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="folder: cannot write"):
        files.write_atomically(tmp_path / "folder", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_quoted_text_is_short_and_on_one_line():
    assert quote("a\\b\n\x1b") == "'a\\b??'"
    assert len(quote("x" * 1000)) < 70


def test_a_rewritten_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    files.write_atomically(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
