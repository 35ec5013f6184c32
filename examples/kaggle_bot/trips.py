"""Straight trips, out and back."""

WAYS = {("N", "S"): (-1, 0), ("E", "W"): (0, 1), ("S", "N"): (1, 0), ("W", "E"): (0, -1)}


def richest_trip(kore: list[float], size: int, cell: int, reach: int) -> str:
    row, column = divmod(cell, size)

    def worth(way: tuple[str, str]) -> float:
        down, right = WAYS[way]
        steps = range(1, reach + 1)
        return sum(
            kore[(row + n * down) % size * size + (column + n * right) % size] for n in steps
        )

    out, back = max(WAYS, key=worth)
    return f"{out}{reach - 1}{back}"
