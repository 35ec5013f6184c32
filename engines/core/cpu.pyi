from collections.abc import MutableSequence

RUNS_V3: bool

def prefer_v3(package_path: MutableSequence[str]) -> None: ...
