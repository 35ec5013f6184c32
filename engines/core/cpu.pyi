from collections.abc import MutableSequence

KERNELS: tuple[str, ...]  # the paths that this processor can run, fastest first
RUNS_V3: bool

def chosen_kernels(name: str | None = None) -> str: ...
def prefer_v3(package_path: MutableSequence[str]) -> None: ...
