import threading
import tracemalloc

import numpy as np
import pytest

from entrant.base.errors import InputError
from entrant.training.nnue import stream
from entrant.training.nnue.stream import ExampleFile, Stream
from entrant.training.run import save_arrays

FILES, ROWS, BATCH = 60, 200, 50
PASS = FILES * ROWS // 2 // BATCH


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Every second row is kept, and a buffer holds five files."""
    found = []
    for number in range(FILES):
        ids = np.arange(ROWS) + number * ROWS
        arrays = {"ids": ids, "kept": ids % 2 == 0, "bulk": np.zeros((ROWS, 500), np.uint8)}
        save_arrays(path := tmp_path / f"{number}.npz", arrays, durable=False)
        found.append(ExampleFile(path, ROWS // 2, path.stat().st_size))
    monkeypatch.setattr(stream, "BUFFER_BYTES", 5 * found[0].size)
    return found


def ids_of(examples, picks):
    return examples["ids"][picks].tolist()


def batches(files, steps, seed=1, threads=1, batch=BATCH):
    return list(Stream(files, batch, seed).batches(steps, ids_of, threads))


def test_each_pass_has_every_kept_position_once_and_mixes_the_files_anew(files):
    passes = np.array(batches(files, range(2 * PASS))).reshape(2, PASS, BATCH)
    mixes = [{frozenset(batch // ROWS) for batch in each} for each in passes]
    for each, mix in zip(passes, mixes, strict=True):
        assert sorted(each.ravel()) == list(range(0, FILES * ROWS, 2))
        assert {len(sources) for sources in mix} == {5}
        assert abs(np.corrcoef(each.ravel(), np.arange(each.size))[0, 1]) < 0.3
    assert not mixes[0] & mixes[1]


@pytest.mark.parametrize(("batch", "per_pass"), [(BATCH, PASS), (70, 84), (900, 12)])
def test_a_stream_depends_only_on_its_seed_and_starts_at_any_step(files, batch, per_pass):
    stop = per_pass + 3
    whole = batches(files, range(stop), batch=batch)
    assert {len(each) for each in whole} == {min(batch, 500)}
    for start in 1, per_pass - 1, per_pass, stop, stop + 1:
        assert batches(files, range(start, stop), threads=3, batch=batch) == whole[start:]
    assert batches(files, range(1), seed=2, batch=batch) != whole[:1]


def test_memory_holds_a_few_buffers_and_not_the_window(files):
    batches(files, range(1))  # so that nothing is imported meanwhile
    tracemalloc.start()
    try:
        batches(files, range(PASS))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6 * stream.BUFFER_BYTES == sum(file.size for file in files) / 2


def test_the_next_batches_are_made_while_the_learner_is_busy(files):
    made, before = threading.Semaphore(0), threading.active_count()
    running = Stream(files, BATCH, 1).batches(range(PASS), lambda *_: made.release(), 1)
    next(running)
    assert all(made.acquire(timeout=60) for _ in range(3))
    running.close()
    assert threading.active_count() <= before


def test_a_damaged_file_is_named(files):
    files[7].path.write_bytes(b"PK")
    with pytest.raises(InputError, match=r"7\.npz: damaged"):
        batches(files, range(PASS))
