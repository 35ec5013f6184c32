"""A Dask scheduler and workers on loopback, to which the client's folder shows other files."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from importlib import util

import pytest
from processes import wait_until

import entrant

_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


def require_bubblewrap():
    trial = ["bwrap", "--dev-bind", "/", "/", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("bubblewrap is needed to hide the client's folder from the workers")


class Cluster(ExitStack):
    """Its processes run in ``client``, but find there what is in ``decoys``."""

    def __init__(self, folder):
        super().__init__()
        require_bubblewrap()
        self.folder, self.client, self.decoys = folder, folder / "client", folder / "decoys"
        self.client.mkdir()
        self.decoys.mkdir()
        self._environment = dict(os.environ)  # before a test installs a plug-in

    def start_scheduler(self, *flags, variables=None):
        """It has no entrant, since it needs none."""
        file = self.folder / "scheduler.json"
        flags = "--port=0", f"--scheduler-file={file}", *flags
        self.scheduler = self._start("scheduler", "scheduler", flags, False, variables)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, name, *flags, has_entrant=True, variables=None):
        flags = self.address, "--no-nanny", "--nthreads=1", f"--name={name}", *flags
        flags += (f"--local-directory={self.folder / name}",)
        return self._start("worker", name, flags, has_entrant, variables)

    def await_workers(self, *names):
        wait_until(lambda: all("Registered to" in self.log(name) for name in names))

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def cached(self, name):
        """Each file in a worker's cache has a new inode whenever it is sent."""
        return {p.name: p.stat().st_ino for p in (self.folder / name).glob("**/entrant/files/*")}

    def _start(self, role, name, flags, has_entrant, variables):
        command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
        command += ["--bind", self.decoys, self.client, "--chdir", self.client]
        extras = filter(None, map(util.find_spec, ["torch", "onnx"]))
        absent = [extra.submodule_search_locations[0] for extra in extras]
        for folder in absent if has_entrant else entrant.__path__:
            command += ["--tmpfs", folder]
        command += [sys.executable, "-P", "-m", f"distributed.cli.dask_{role}", *_LOOPBACK, *flags]
        environment = self._environment | (variables or {})
        with open(self.folder / f"{name}.log", "w") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        self.callback(process.wait)
        self.callback(process.kill)
        return process


def pretending(module, name, version):
    """The flag with which a scheduler or a worker reports another version."""
    return f"--preload=import {module}; {module}.{name} = '{version}'"


def make_certificates(folder):
    """Run the commands of docs/how-to/clusters.md. Returns the authority's, ours, and our key."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is needed to make the certificates")
    folder.mkdir()
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365"
    for flags in (
        "-subj /CN=authority -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign",
        "-subj /CN=member -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key"
        " -addext basicConstraints=CA:false",
    ):
        subprocess.run(f"{new} {flags}".split(), cwd=folder, check=True, capture_output=True)
    return [str(folder / name) for name in ("ca.pem", "cert.pem", "key.pem")]
