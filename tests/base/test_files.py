import bz2
import gzip
import lzma
from random import Random

import pytest
import zstandard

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


PACKERS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "zstd": zstandard.compress,
    "bz2": bz2.compress,
}


def test_any_text_comes_back_however_it_is_saved_packed_and_named(tmp_path):
    """Short and odd texts are those on which a statistical guess goes wrong."""
    random = Random(1)
    for _ in range(150):
        encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
        letters = "ab {}\n½é“€" + "黑Ж😀" * (encoding != "cp1252")
        text = " ".join(random.choices(letters, k=random.randrange(1, 6)))
        data = ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)
        for pack in random.choices(list(PACKERS.values()), k=random.randrange(3)):
            data = pack(data)
        (path := tmp_path / random.choice(["file", "file.gz", "file.zst"])).write_bytes(data)
        assert files.read_text(path) == files.read_own(path) == text, data


def test_an_empty_file_is_empty_text(caplog):
    assert {files.decode("".encode(name)) for name in ("utf-8", "utf-8-sig", "utf-16")} == {""}
    assert not caplog.text


def test_bytes_of_an_unknown_encoding_spoil_only_themselves():
    assert files.decode("[山田、]\n8,8".encode("shift_jis")).endswith("]\n8,8")
    assert files.decode(b"\x93a\x94 \x81\x85") == "“a” \ufffd…"
    assert files.decode("Zoë!".encode("utf-16")[:-1]) == "Zoë\ufffd"


@pytest.mark.parametrize("read", [files.read_text, files.read_own])
@pytest.mark.parametrize("packing", PACKERS)
def test_a_cut_or_swollen_file_is_refused(tmp_path, monkeypatch, packing, read):
    (path := tmp_path / "file.gz").write_bytes(PACKERS[packing](b"x" * 9999)[:-6])
    with pytest.raises(InputError, match=rf"damaged {packing} file \(it is cut short"):
        read(path)
    path.write_bytes(PACKERS[packing](b"x" * 9999))
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 9998)
    with pytest.raises(InputError, match="larger than the limit"):
        read(path)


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
