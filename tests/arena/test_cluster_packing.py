"""What a player takes to a worker, and the worker's cache. No cluster is started."""

import os
import pickle
import shlex
import sys
from pathlib import Path

import pytest

from entrant.arena.cluster import cache, packing, remote
from entrant.arena.cluster.cache import Cache
from entrant.arena.players import parse_spec
from entrant.base.errors import InputError

PROGRAM = "cmd" if os.name == "nt" else "env"  # one that the system has on its PATH


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "home" / "work").mkdir(parents=True)
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "home" / "work")
    return Path.cwd()


@pytest.fixture
def send(tmp_path):
    """Returns the player as a worker has it, its files' names there, and what the user is told."""

    def send(player):
        store, said = Cache(tmp_path / "cache"), []
        parcel = packing.Packer(store, said.append).pack(tuple, ([player],))
        ((name, manifest),) = parcel.trees.items()
        store.lay_out("run", name, manifest)
        result, error = pickle.loads(remote.perform(store, "run", parcel.order))
        if error:
            raise error
        return result[0], {Path(path).name for path, file in manifest.items() if file}, said

    return send


def make(*paths, text=""):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


@pytest.mark.posix
def test_a_bots_folder_goes_but_for_what_is_no_data(send):
    make("bot/bot.py", "bot/data/book", "bot/.env", "bot/__pycache__/a.pyc", "elsewhere/weights")
    make("bot/env/pyvenv.cfg", "bot/run/journal.jsonl", "notes.txt")
    os.symlink("../elsewhere/weights", "bot/linked")
    os.symlink("..", "bot/data/circle")
    os.mkfifo("bot/pipe")
    assert send(parse_spec("gomoku", "bot/bot.py:Bot"))[1] == {"bot.py", "book", "linked"}


@pytest.mark.parametrize("sandboxed", [False, True])
def test_the_files_that_a_bots_code_quotes_go_too(send, here, sandboxed):
    make("models/book", "models/unused", "./near", ".env", "../above", "absolute")
    texts = ["./near", "models", ".env", "../above", f"{here}/absolute", "", "\0", "x" * 5000]
    make("bot/bot.py", text=f"import helper\n{texts}")
    make("bot/helper.py", text="def load():\n    return open('models/book')")
    player = parse_spec("gomoku", "bot/bot.py:Bot")
    player.sandboxed = sandboxed
    assert send(player)[1] - {"bot.py", "helper.py"} == (set() if sandboxed else {"book", "near"})


@pytest.mark.parametrize("folder", ["..", "../Downloads"])
@pytest.mark.parametrize("spec", ["{0}/bot.py:Bot", PROGRAM + " {0}/bot.py --logs={0}"])
def test_a_home_is_not_sent_whole(send, folder, spec):
    make(f"{folder}/bot.py", text="import helper")
    make(f"{folder}/helper.py", f"{folder}/diary.txt")
    _, names, said = send(parse_spec("gomoku", spec.format(folder)))
    assert names == {"bot.py", "helper.py"} and "is not sent whole" in said[-1]


@pytest.mark.posix
def test_a_sandboxed_player_takes_only_what_it_may_see(send, here):
    make("bot.py", "notes.txt", "kit/book", "kit/rival.py")
    os.symlink("../notes.txt", "kit/link")
    player = parse_spec("gomoku", "bot.py:Bot")
    player.files.append(f"{here}/kit")
    player.sandboxed, player.hidden = True, [f"{here}/kit/rival.py"]
    player, names, _ = send(player)
    assert names == {"bot.py", "book", "rival.py"}
    assert player.files == [f"{player.folder}/bot.py", f"{player.folder}/kit"]
    assert player.hidden == [f"{player.folder}/kit/rival.py"]


def test_a_program_is_proven_only_where_it_has_played(send):
    player = parse_spec("gomoku", PROGRAM)
    player.proven = True
    assert [send(player)[0].proven for _ in range(2)] == [False, True]


@pytest.mark.posix
def test_absolute_paths_lead_to_the_copies_however_they_are_spelt(send, here, tmp_path):
    make("bot/main.py", "two words/book", "tables/a")
    paths = [f"{here}/tables/../bot/main.py", f"{here}/two words/book", f"{here}/tables/"]
    others = ["/dev/null", f"{here}/bot-log", "http://host/bot"]
    words = ["/usr/bin/env", paths[0], f"--book={paths[1]}", paths[2], *others]
    player, names, _ = send(parse_spec("gomoku", shlex.join(words)))
    assert names == {"main.py", "book", "a"} and player.command[4:] == others
    for word in player.command[1:4]:
        path = Path(word.removeprefix("--book="))
        assert path.exists() and path.is_relative_to(tmp_path / "cache")
    assert player.command[3].endswith("tables/")


@pytest.mark.posix
def test_a_worker_uses_its_own_interpreters(send):
    make("env/bin/python3.99", "env/bin/deno", "bot/main.py")
    players = []
    for name in "python3.99", "deno":
        os.chmod(f"env/bin/{name}", 0o755)
        players.append(parse_spec("gomoku", f"env/bin/{name} bot/main.py"))
        os.remove(f"env/bin/{name}")
    player, names, _ = send(players[0])
    assert player.command == [sys.executable, "bot/main.py"] and names == {"main.py"}
    with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match="program deno"):
        patch.setenv("PATH", "")
        send(players[1])


@pytest.mark.posix
def test_a_script_for_a_python_that_the_worker_lacks(send):
    make("bot/run", text="#!/absent/env/bin/python3\n")
    os.chmod("bot/run", 0o755)
    assert send(parse_spec("gomoku", "bot/run"))[0].command[0] == sys.executable


def test_an_installed_package_goes_into_the_players_folder(send, monkeypatch):
    make("../site/my_pack/__init__.py", "../site/my_pack/bots.py", "../site/other.py")
    monkeypatch.syspath_prepend(os.path.abspath("../site"))
    player, names, _ = send(parse_spec("gomoku", "my_pack.bots:Bot"))
    assert names == {"__init__.py", "bots.py"} and Path(player.folder, "my_pack/bots.py").exists()


def test_a_run_keeps_to_its_first_copy(tmp_path):
    make("model.json", text="first")
    packer = packing.Packer(Cache(tmp_path / "cache"), lambda text: None)
    player = parse_spec("gomoku", "model.json")
    first = packer.pack(None, (player,)).trees
    make("model.json", text="second")
    assert packer.pack(None, (player,)).trees == first


def test_too_many_files_are_refused(send, monkeypatch):
    monkeypatch.setattr(packing, "MAX_SENT_FILES", 5)
    make("bot/bot.py", *(f"bot/data/{number}" for number in range(5)))
    with pytest.raises(InputError, match=r"Bot cannot be sent .* limit of 5 in .*bot.data"):
        send(parse_spec("gomoku", "bot/bot.py:Bot"))


def test_a_file_counts_only_when_it_is_whole_and_true(tmp_path):
    stored, worker = Cache(tmp_path / "client").add([b"abcd"]), Cache(tmp_path / "worker")
    assert worker.lacking([stored.digest]) == [stored.digest]
    with pytest.raises(OSError, match="damaged"):
        worker.receive("run", [(stored, 0, b"abcx")])
    worker.receive("run", [(stored, 0, b"ab")])
    assert worker.lacking([stored.digest]) == [stored.digest]
    worker.receive("run", [(stored, 2, b"cd")])
    assert not worker.lacking([stored.digest])
    assert worker.path(stored.digest).read_bytes() == b"abcd"


def test_a_full_cache_drops_what_is_longest_unused(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_WORKER_CACHE_BYTES", 8)
    worker = Cache(tmp_path / "worker")
    files = [worker.add([text]) for text in (b"aaaa", b"bbbb", b"cccc")]
    for moment, file in enumerate(files):
        os.utime(worker.path(file.digest), (moment, moment))
    worker.lacking([files[0].digest, "new"])
    assert [worker.path(file.digest).exists() for file in files] == [True, False, True]
