"""Outputs that are no plain file: links, FIFOs and closed pipes."""

import os
import subprocess
import sys

import pytest
from engine_process import ENTRANT, PATIENCE, entrant
from processes import Run


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs a FIFO and /dev/stdout")
def test_an_output_goes_through_a_link_a_fifo_or_stdout(tmp_path):
    (tmp_path / "game").write_text("Base;;;wA1;bG1 wA1-\n")
    (tmp_path / "link.html").symlink_to("target.html")
    assert entrant("replay", "game", "--html", "link.html", cwd=tmp_path).returncode == 0
    page = (tmp_path / "target.html").read_bytes()
    assert (tmp_path / "link.html").is_symlink() and b"<html" in page

    os.mkfifo(fifo := tmp_path / "fifo.html")
    with open(tmp_path / "copy", "wb") as copy, Run(["cat", fifo], stdout=copy):
        assert entrant("replay", "game", "--html", fifo, cwd=tmp_path).returncode == 0
        assert fifo.is_fifo()
    assert (tmp_path / "copy").read_bytes() == page

    (tmp_path / "log").write_bytes(b"before")
    with open(tmp_path / "log", "ab") as log:
        command = [*ENTRANT, "replay", "game", "--html", "/dev/stdout"]
        subprocess.run(command, cwd=tmp_path, stdout=log, check=True, timeout=PATIENCE)
    assert (tmp_path / "log").read_bytes() == b"before" + page


@pytest.mark.parametrize("words", [["replay", "game"], ["replay", "--help"]])
def test_a_reader_that_has_gone_gets_no_complaint(tmp_path, words):
    (tmp_path / "game").write_text("Base;;;wA1;bG1 wA1-\n")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as output:
        options = {"stdout": output, "stderr": subprocess.PIPE, "timeout": PATIENCE}
        buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
        done = subprocess.run([*ENTRANT, *words], cwd=tmp_path, env=buffered, **options)
    assert (done.returncode, done.stderr) == (141, b"")
