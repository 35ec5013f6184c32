"""What the compile hook reuses. The compilers themselves are left out."""

from pathlib import Path

import pytest

pytest.importorskip("hatchling", reason="needs the extra bundle")
pytest.importorskip("Cython", reason="needs the extra bundle")

from entrant.build.hook import MODULE_SUFFIX, Compiler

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
