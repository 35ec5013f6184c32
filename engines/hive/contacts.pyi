CONTACT_SHAPES: dict[str, tuple[int, ...]]  # of the tables that follow a plain net's features
GUIDED_INPUT_COUNT: int
GUIDED_INPUTS_PER_SIDE: int
