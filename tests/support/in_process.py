"""Runs commands inside the test's process, which is far quicker than starting one."""

import io
import os
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest

from entrant.arena import executors, worker
from entrant.cli.main import main

_process_pool = executors._local_pool


def run(*arguments, stdin=""):
    """The exit status, stdout and stderr."""
    with (
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        patch("sys.stdin", io.StringIO(stdin)),
        patch.object(signal, "signal"),
    ):
        return main(list(map(str, arguments))), out.getvalue(), err.getvalue()


def entrant(*arguments, stdin="", cwd=".", env=None):
    """Does what ``engine_process.entrant`` does, but a single worker is a thread.

    Players are still processes. It does not suit an engine, a server, or a test of signals.
    """

    def pool(jobs):
        return _one_thread(jobs) if jobs == 1 else _process_pool(jobs)

    with (
        chdir(cwd),
        patch.dict(os.environ, env or {}, clear=env is not None),
        patch.object(executors, "_local_pool", pool),
    ):
        return CompletedProcess(arguments, *run(*arguments, stdin=stdin))


@pytest.fixture
def inline_workers(monkeypatch):
    monkeypatch.setattr(executors, "_local_pool", _one_thread)


class _PicklingThread(ThreadPoolExecutor):
    """Tasks and results are copied by pickle, as they are between processes."""

    def submit(self, *call):
        sent = pickle.dumps(call)

        def work():
            function, *arguments = pickle.loads(sent)
            return pickle.loads(pickle.dumps(function(*arguments)))

        return super().submit(work)


@contextmanager
def _one_thread(jobs):
    with _PicklingThread(1) as executor:
        try:
            yield executors.Pool(executor, 1)
        finally:
            executor.submit(worker.close_seats).result()
