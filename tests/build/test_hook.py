"""What the compile hook reuses. The compilers themselves are left out."""

import sysconfig
import tempfile
from pathlib import Path

import pytest

pytest.importorskip("hatchling", reason="needs the extra bundle")
pytest.importorskip("Cython", reason="needs the extra bundle")
pytest.importorskip("setuptools", reason="needs the build's requirements")

from hatchling.builders.wheel import WheelBuilder
from setuptools.command.build_ext import build_ext

from entrant.build.hook import MODULE_SUFFIX, Compiler, builds_of
from entrant.build.making.packages import canonical

pytestmark = pytest.mark.bundle

SOURCE = Path("engines/game/rules.pyx")
FILES = [SOURCE, Path("engines/game/rules.pxd"), Path("engines/core/kernels.h")]


class Counting(Compiler):
    compiled = 0

    def _translate(self, name, source):
        return source

    def _compile(self, name, c_file, more_flags):
        self.compiled += 1
        self.out.joinpath(*name.split(".")).with_suffix(MODULE_SUFFIX).touch()


def compilations(root, files=FILES, checked=False):
    for file in FILES:
        (root / file).parent.mkdir(parents=True, exist_ok=True)
    for file in files:
        (root / file).write_text(file.name)
    compiler = Counting(root, root, checked)
    assert all(module.exists() for module in compiler.build(SOURCE).values())
    return compiler.compiled


def test_each_copy_of_the_sources_has_its_own_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("ENTRANT_BUILD_CACHE", raising=False)
    assert [compilations(tmp_path / name) for name in "aab"] == [1, 0, 1]


@pytest.mark.parametrize("missing", FILES[1:], ids=str)
def test_a_shared_cache_serves_only_a_whole_copy_built_alike(tmp_path, monkeypatch, missing):
    monkeypatch.setenv("ENTRANT_BUILD_CACHE", str(tmp_path / "cache"))
    assert compilations(tmp_path / "first") == 1
    assert compilations(tmp_path / "copy") == 0
    assert compilations(tmp_path / "copy", checked=True) == 1
    assert compilations(tmp_path / "part", [file for file in FILES if file != missing]) == 1


def test_an_objects_path_does_not_hold_the_sources_root_twice(tmp_path, monkeypatch):
    """Its name repeats the source's whole path, and Windows allows 260 characters."""
    folders = []
    monkeypatch.delenv("ENTRANT_BUILD_CACHE", raising=False)
    monkeypatch.setattr(build_ext, "run", lambda command: folders.append(Path(command.build_temp)))
    Compiler(tmp_path, tmp_path, checked=False)._compile("rules", tmp_path / "rules.c", [])
    assert [folder.parent for folder in folders] == [Path(tempfile.gettempdir())]


@pytest.mark.parametrize("library", ["gnu", "musl"])
def test_the_metadata_requires_onnxruntime_only_with_glibc(library, monkeypatch):
    monkeypatch.setitem(sysconfig.get_config_vars(), "HOST_GNU_TYPE", f"x86_64-pc-linux-{library}")
    needs = WheelBuilder(str(Path(__file__).parents[2])).metadata.core.dependencies
    names = {canonical(each) for each in needs}
    assert "numpy" in names and ("onnxruntime" in names) == (library == "gnu")


WEB = {
    "engines/game/rules.pyx": (
        "from entrant.engines.core.clock cimport now\n"
        "from entrant.engines.game cimport (\n    grid,\n    moves as m,\n)\n"
        "import entrant.engines.game.search\n"
    ),
    "engines/game/rules.pxd": 'cimport entrant.engines.core.bits as bits\ninclude "part.pxi"\n',
    "engines/game/grid.pxd": "from entrant.engines.game.rules cimport Board\n",
    "engines/game/moves.pxd": "",
    "engines/game/part.pxi": "",
    "engines/core/bits.pxd": "",
    "engines/core/clock.pxd": 'cdef extern from "entrant/engines/core/platform.h":\n',
    "engines/core/platform.h": '#include "cpu.h"\n',
    "engines/core/cpu.h": "",
}
UNRELATED = ["engines/game/search.pxd", "engines/game/grid.pyx", "engines/core/layers.h"]


@pytest.mark.parametrize("edited", [*WEB, *UNRELATED])
def test_a_module_is_rebuilt_only_for_what_it_is_made_from(tmp_path, monkeypatch, edited):
    monkeypatch.delenv("ENTRANT_BUILD_CACHE", raising=False)
    for name, text in (dict.fromkeys(UNRELATED, "") | WEB).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert compilations(tmp_path, files=[]) == 1
    (tmp_path / edited).write_text(WEB.get(edited, "") + "\n")
    assert compilations(tmp_path, files=[]) == (edited in WEB)


def test_a_package_names_its_modules_that_are_built_twice():
    def places(source):
        return [place.as_posix() for place in builds_of(Path(source), with_v3=True)]

    assert places("engines/hive/search.pyx") == ["engines/hive/search", "engines/hive/_v3/search"]
    assert places("engines/gomoku/search.pyx") == ["engines/gomoku/search"]
