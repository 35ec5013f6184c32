"""The numbers by which the protocol and its files name the rules."""

RULE_CODES = {"freestyle": 0, "standard": 1, "renju": 4, "caro": 9, "caro-overlines": 8}
EXACT_BIT, CONTINUOUS_BIT, RENJU_BIT, CARO_BIT = 1, 2, 4, 8
MAX_RULE_CODE = 15


def rule_named(code: int) -> str:
    """Name the rule of a Gomocup code. GUIs combine the bits freely, and the renju bit wins."""
    if code & RENJU_BIT:
        return "renju"
    return next(name for name, bits in RULE_CODES.items() if bits == code & (EXACT_BIT | CARO_BIT))


RULE_SPELLINGS = {str(code): rule_named(code) for code in range(MAX_RULE_CODE + 1)} | {
    name: name for name in RULE_CODES
}
