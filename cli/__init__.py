"""The ``entrant`` command: one small module per subcommand."""

import gc

import entrant.base  # noqa: F401  # it keeps the old names working

_START_OBJECTS = 50_000  # more than an engine makes before its first reply


def _postpone_first_collection() -> None:
    """Keep the garbage collector out of the start, where it finds nothing and costs 3%."""
    usual = gc.get_threshold()

    def restore(phase: str, info: dict[str, int]) -> None:
        gc.set_threshold(*usual)
        gc.callbacks.remove(restore)

    gc.set_threshold(_START_OBJECTS)
    gc.callbacks.append(restore)


_postpone_first_collection()
