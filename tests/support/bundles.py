"""Makes, alters and checks bundles as a user does."""

import json
import subprocess
import tarfile
import zipfile
from pathlib import Path

from engine_process import ENTRANT

from entrant.build.making.archive import pack

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENCE = 900  # seconds: a first bundle fetches and compiles, and may wait for another test's

IDLE_HALITE = """
import sys
input()
players = int(input().split()[0])
for _ in range(players): input()
for _ in range(int(input().split()[1])): input()
print("idle", flush=True)
while sys.stdin.readline():
    for _ in range(players):
        _, ships, dropoffs, _ = map(int, input().split())
        for _ in range(ships + dropoffs): input()
    for _ in range(int(input())): input()
    {}
    print(flush=True)
"""


def run(*arguments, **options):
    command = [*ENTRANT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


def bundle(path, game, target, *flags, **options):
    done = run("bundle", game, "--target", target, "-o", path, *flags, **options)
    assert done.returncode == 0, done.stderr
    return path


def check(game, path, *flags, **options):
    """The details of the checks that passed, and of those that failed."""
    done = run("check", game, path, "--json", *flags, **options)
    assert done.stdout, done.stderr
    findings = json.loads(done.stdout)["checks"]
    passed, failed = (
        {each["check"]: each["detail"] for each in findings if each["passed"] is wanted}
        for wanted in (True, False)
    )
    assert done.returncode == bool(failed)
    return passed, failed


def archive(path, files):
    encoded = {k: v.encode() if isinstance(v, str) else v for k, v in files.items()}
    path.write_bytes(pack(encoded, ".zip" if path.suffix == ".zip" else ".tar.gz"))
    return path


def contents(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as packed:
            return {name: packed.read(name) for name in packed.namelist()}
    with tarfile.open(path) as packed:
        return {member.name: packed.extractfile(member).read() for member in packed}
