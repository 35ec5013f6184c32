"""Runs commands inside the test's process, which is far quicker than starting one."""

import io
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from entrant.arena import executors
from entrant.cli.main import main


def run(*arguments, stdin=""):
    """The exit status, stdout and stderr."""
    with (
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        patch("sys.stdin", io.StringIO(stdin)),
        patch.object(signal, "signal"),
    ):
        return main(list(map(str, arguments))), out.getvalue(), err.getvalue()


@pytest.fixture
def inline_workers(monkeypatch):
    @contextmanager
    def one_thread(jobs):
        with ThreadPoolExecutor(1) as executor:
            yield executors.Pool(executor, 1)

    monkeypatch.setattr(executors, "_local_pool", one_thread)
