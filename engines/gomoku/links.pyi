LINK_SHAPE: tuple[int, int, int, int]  # the role, the outline, the enemy's grade and the step
CELL_LINKS: int  # the most that one cell sends
STEP_SORTS: tuple[int, ...]

def outline_sorts() -> list[tuple[int, int, int, int]]: ...
