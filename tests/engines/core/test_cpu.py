import platform

import pytest

from entrant.base.errors import InputError
from entrant.engines.core.cpu import KERNELS, chosen_kernels


def test_the_fastest_path_is_chosen_unless_one_is_named(monkeypatch):
    monkeypatch.delenv("ENTRANT_KERNELS", raising=False)
    assert (chosen_kernels(), KERNELS[-1]) == (KERNELS[0], "portable")
    assert ("neon" in KERNELS) == (platform.machine().lower() in ("aarch64", "arm64"))
    monkeypatch.setenv("ENTRANT_KERNELS", "portable")
    assert (chosen_kernels(), chosen_kernels(KERNELS[0])) == ("portable", KERNELS[0])


def test_a_path_that_cannot_run_here_is_refused(monkeypatch):
    monkeypatch.setenv("ENTRANT_KERNELS", "abacus")
    with pytest.raises(InputError, match=r"ENTRANT_KERNELS is .abacus., but .* portable$"):
        chosen_kernels()
