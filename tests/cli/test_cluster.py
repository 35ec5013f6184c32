"""Workers and schedulers that come, go or do not fit. test_cluster_files.py has what is sent."""

import json
import os
import signal
import socket

import engine_process
import psutil
import pytest
from clusters import Cluster, make_certificates, pretending
from engine_process import PATIENCE
from in_process import entrant
from processes import lines_in, living, start, wait_until

from entrant.arena import executors
from entrant.base.errors import InputError

pytest.importorskip("distributed")
dask = pytest.importorskip("dask")

MATCH = ["match", "gomoku", "default", "playouts", "--nodes=60", "--size=9", "--json"]
# Tells which worker it is on, and then waits while a file of that name exists.
HELD = """
import os, pathlib, time

class Held:
    def choose(self, board, turn):
        flags, worker = pathlib.Path({!r}), os.environ.get("WORKER", "client")
        (flags / f"seen-{{worker}}").touch()
        while (flags / f"hold-{{worker}}").exists():
            time.sleep(0.05)
        return board.legal_moves()[0]
"""


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as cluster:
        yield cluster


def read_until(run, text):
    """Read stderr up to a line that holds this text."""
    lines = []
    while not lines or text not in lines[-1]:
        lines.append(run.stderr.readline())
        assert lines[-1], "".join(lines)
    return "".join(lines)


def assert_one_line(done, *parts):
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
    assert all(part in done.stderr for part in parts), done.stderr


@pytest.mark.slow
def test_workers_leave_and_join_in_mid_run(cluster, tmp_path):
    (cluster.client / "held.py").write_text(HELD.format(str(tmp_path)))
    match = ["match", "gomoku", "held.py:Held", "default", "--nodes=60", "--size=9", "--games=8"]
    for name in "ab":
        (tmp_path / f"hold-{name}").touch()
    cluster.start_scheduler()
    flags = "--json", "--cluster", cluster.address, "--out", "run"
    with start(*match, *flags, cwd=cluster.client) as run:
        read_until(run, "waiting for a worker")
        workers = []
        for name in "ab":  # the second joins a run that is under way, and is used
            workers.append(cluster.start_worker(name, variables={"WORKER": name}))
            wait_until((tmp_path / f"seen-{name}").exists)
        orphans = [c.pid for w in workers for c in psutil.Process(w.pid).children(recursive=True)]
        for worker in workers:
            worker.kill()
        log = read_until(run, "waiting for a worker")
        assert "worker a (" in log and "worker b (" in log and log.count("has left") == 2
        cluster.start_worker("c", variables={"WORKER": "c"})
        output, log = run.communicate(timeout=2 * PATIENCE)
    assert run.returncode == 0 and "Traceback" not in log, log
    wait_until(lambda: not living(orphans))
    assert len(lines_in(cluster.client / "run" / "journal.jsonl")) == 9
    expected = json.loads(entrant(*match, "--json", cwd=cluster.client).stdout)
    for key in ("games", "pairs", "endings"):
        assert json.loads(output)[key] == expected[key]


@pytest.mark.slow
def test_unfit_workers_are_named_and_spared_and_a_lost_scheduler_is_one_line(cluster, monkeypatch):
    cluster.start_scheduler()
    unfit = [
        cluster.start_worker("bare", has_entrant=False),
        cluster.start_worker("old", pretending("entrant.base.version", "VERSION", "0.0.1")),
    ]
    cluster.await_workers("bare", "old")
    monkeypatch.setattr("entrant.arena.cluster.dispatch.UNFIT_SECONDS", 0)
    done = entrant(*MATCH, "--cluster", cluster.address)
    assert done.returncode == 2 and "no worker is fit; worker " in done.stderr.splitlines()[-1]
    reasons = {line.split()[2]: line.partition("no work: ")[2] for line in done.stderr.splitlines()}
    assert reasons["bare"] == "entrant is not installed there"
    assert reasons["old"].startswith("it has entrant 0.0.1")

    cluster.start_worker("good")
    cluster.await_workers("good")
    endless = *MATCH, "--games=10000", "--cluster", cluster.address
    with start(*endless) as run:
        read_until(run, "game 2 of")
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=PATIENCE)[1].endswith("entrant: interrupted\n")
    with start(*endless) as run:
        read_until(run, "game 2 of")
        assert [worker.poll() for worker in unfit] == [None, None]
        cluster.scheduler.kill()
        output, log = run.communicate(timeout=PATIENCE)
    assert run.returncode == 2 and json.loads(output)["games"] >= 2
    lines = [line for line in log.splitlines() if not line.startswith("game ")]
    assert lines == [f"entrant: {cluster.address}: the scheduler was lost"]


@pytest.mark.slow
def test_a_scheduler_of_another_version(cluster, tmp_path):
    (record := tmp_path / "site" / "distributed-2023.1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Name: distributed\nVersion: 2023.1.0\n")
    old = pretending("distributed", "__version__", "2023.1.0")  # some releases report this instead
    cluster.start_scheduler(old, variables={"PYTHONPATH": str(record.parent)})
    done = engine_process.entrant(*MATCH, "--cluster", cluster.address)
    assert_one_line(done, "the scheduler has Dask 2023.1.0, but this machine has")


@pytest.mark.slow
def test_tls(cluster, tmp_path):
    def play(address, *files):
        names = "CA_FILE", "CLIENT__CERT", "CLIENT__KEY"
        given = {f"DASK_DISTRIBUTED__COMM__TLS__{n}": f for n, f in zip(names, files, strict=False)}
        flags = "--games=2", "--cluster", address
        return engine_process.entrant(*MATCH, *flags, env=os.environ | given)

    ours, strangers = (make_certificates(tmp_path / name) for name in ("ours", "strangers"))
    flags = f"--tls-ca-file={ours[0]}", f"--tls-cert={ours[1]}", f"--tls-key={ours[2]}"
    cluster.start_scheduler("--protocol=tls", *flags)
    cluster.start_worker("w", *flags)
    assert json.loads(play(cluster.address, *ours).stdout)["games"] == 2
    assert_one_line(play(cluster.address, *strangers), "the same authority")
    for address, files, cause in [
        (cluster.address, [], "TLS needs certificates"),
        (cluster.address, [ours[0], "absent.pem"], "absent.pem"),
        (cluster.address, [ours[0], *strangers[1:]], "the same authority"),
        (cluster.address.replace("tls:", "tcp:"), [], "write tls://"),
    ]:
        keys = (f"distributed.comm.tls.{key}" for key in ("ca-file", "client.cert", "client.key"))
        with dask.config.set(dict(zip(keys, files, strict=False))):
            assert_one_line(entrant(*MATCH, "--cluster", address), cause)


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*closed.getsockname())
        for wrong in (address, "127.0.0.1:port", address.replace("tcp", "http")):
            with pytest.raises(InputError, match="no Dask"), executors.open_pool(1, wrong):
                pass
