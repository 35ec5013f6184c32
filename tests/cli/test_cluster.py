import json
import socket

import psutil
import pytest
from engine_process import PATIENCE
from in_process import entrant
from processes import lines_in, living, start, wait_until

distributed = pytest.importorskip("distributed")

MATCH = ["match", "gomoku", "default", "playouts", "--nodes=60", "--size=9", "--games=16", "--json"]


def test_a_killed_worker_costs_only_its_unfinished_games(tmp_path):
    loopback = "127.0.0.1:0"
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=loopback,
            worker_dashboard_address=loopback,
            scheduler_kwargs={"dashboard": False},
            local_directory=str(tmp_path / "dask"),
        ) as cluster,
        start(*MATCH, "--cluster", cluster.scheduler_address, "--out", tmp_path / "run") as run,
    ):
        victim = psutil.Process(cluster.workers[0].pid)
        wait_until(lambda: len(lines_in(tmp_path / "run" / "journal.jsonl")) > 2)
        wait_until(lambda: len(victim.children()) > 1)
        orphans = [child.pid for child in victim.children()]
        victim.kill()
        output, log = run.communicate(timeout=2 * PATIENCE)
    assert run.returncode == 0, log
    wait_until(lambda: not living(orphans))
    found, expected = json.loads(output), json.loads(entrant(*MATCH).stdout)
    for key in ("games", "pairs", "endings"):
        assert found[key] == expected[key]


def test_a_scheduler_that_is_not_there(monkeypatch):
    from entrant.arena import executors
    from entrant.base.errors import InputError

    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*closed.getsockname())
        for wrong in (address, "127.0.0.1:port"):
            with pytest.raises(InputError, match="no Dask"), executors.open_pool(1, wrong):
                pass
