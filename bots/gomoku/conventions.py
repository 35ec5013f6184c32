"""What a net's shapes cannot tell: its planes, its point of view and the form of its policy."""

from collections.abc import Mapping

from entrant.base.errors import InputError, quote
from entrant.bots.model import OUTCOMES, is_onnx
from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.planes import PLANES, Planes

CONVENTIONS = {
    "view": ("black", "mover"),
    "output": ("probabilities", "logits"),
    "value": ("mover", "black", "waiter"),
}
# As ``notation.mirrored`` numbers them: the columns or rows are reversed, and then transposed.
MIRRORS = (
    *("none", "columns", "rows", "both"),
    *("transposed", "columns_transposed", "rows_transposed", "both_transposed"),
)
# Conversion works these into a JSON net's weights.
ONNX_CONVENTIONS = {
    "layout": ("planes_first", "planes_last"),
    "mirror": MIRRORS,
    "range": ("-1..1", "0..1"),
    "outcomes": OUTCOMES,
}
ONNX_OPTIONS = (*ONNX_CONVENTIONS, "policy_output", "value_output")
OPTIONS = (*CONVENTIONS, "planes", *ONNX_OPTIONS)


def convention(key: str, *sources: Mapping[str, object]) -> str:
    """Look a net's convention up in the first source that has it, or else take the default."""
    allowed = CONVENTIONS[key]
    value = str(next((each[key] for each in sources if key in each), allowed[0])).strip().lower()
    if value not in allowed:
        raise InputError(f"{key} is {' or '.join(allowed)}, not {quote(value)}")
    return value


def name_planes(given: str | None, view: str, count: int) -> Planes:
    usual = ["black", "white"] if view == "black" else ["mover", "waiter"]
    names = given.lower().replace(",", " ").split() if given else [*usual, "empty"][:count]
    if not given and count not in (2, 3):
        raise InputError(
            f"shapes cannot tell what its {count} planes hold; "
            f"name them from {', '.join(PLANES)} with --model-option planes=A,B, "
            "which entrant model info tries to find"
        )
    if len(names) != count or not set(names) <= set(PLANES):
        raise InputError(
            f"expected the option planes to name {count} of "
            f"{', '.join(PLANES)}, found {quote(','.join(names))}"
        )
    return Planes(names)


def planes_asked(options: Mapping[str, str], named: str) -> bool:
    """Tell whether the options overrule the planes that a file names."""
    other_view = (
        ("mover", "waiter") if convention("view", options) == "black" else ("black", "white")
    )
    clash = not set(other_view).isdisjoint(named.lower().replace(",", " ").split())
    return "planes" in options or ("view" in options and clash)


def settings_among(options: Mapping[str, str]) -> dict[str, str]:
    """Pick out the options that are settings of the search, and not conventions of the net."""
    return {key: value for key, value in options.items() if key not in OPTIONS}


def require_size(path: str, fitting: Point | None, size: Point) -> None:
    if fitting and size != fitting:
        raise InputError("{}: the net fits {}x{} boards, not {}x{}".format(path, *fitting, *size))


def refuse_json_options(path: str, options: Mapping[str, str]) -> None:
    """Refuse to convert a JSON model with options, since it has settled its conventions."""
    if options and not is_onnx(path):
        raise InputError(f"{path}: is JSON already; only an ONNX net converts with --model-option")
